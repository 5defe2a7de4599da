package sim_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/snapshots"
)

func TestEveryOptionIsExplained(t *testing.T) {
	for _, s := range sim.Simulations {
		seen := map[string]bool{}
		for _, f := range s.Scenario().Fields() {
			if f.Label == "" || !strings.HasSuffix(f.Help, ".") || seen[f.Name] {
				t.Errorf("%s --%s lacks a label or help, or is declared twice", s.Name, f.Name)
			}
			seen[f.Name] = true
		}
	}
}

func TestTheSixQuestionsHaveWorkedExamples(t *testing.T) {
	for _, name := range []string{"node", "workers", "pack", "units", "fleet", "preflight"} {
		if len(examples.Of(name)) == 0 {
			t.Errorf("%s has no example", name)
		}
	}
}

func TestExamplesRunAndSurviveTheURL(t *testing.T) {
	for _, e := range examples.All() {
		t.Run(e.Title, func(t *testing.T) {
			scenario := sim.Find(e.Simulation).Scenario()
			if err := params.Decode(scenario.Fields(), e.Query()); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(e.Query(), params.Encode(scenario.Fields())); diff != "" {
				t.Errorf("an option is unknown, or not in its plain form:\n%s", diff)
			}
			snapshot, err := snapshots.Open(t.Context(), scenario.Scope.Snapshot)
			if err != nil {
				t.Fatal(err)
			}
			r, err := sim.Run(t.Context(), snapshot, scenario)
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range r.Sections {
				for _, row := range s.Table.Rows {
					if len(row.Cells) != len(s.Table.Columns) {
						t.Fatalf("table %s has %d columns, and a row of %d", s.ID, len(s.Table.Columns), len(row.Cells))
					}
				}
			}
		})
	}
}
