package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// putSnapshot writes a copy of a built-in snapshot for sharing, which has an id of its own.
func putSnapshot(t *testing.T, builtIn, file string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	exits(t, exitYes, "snapshot share "+builtIn+" -o '"+file+"'")
}

func TestTheNextStepRunsWhenPasted(t *testing.T) {
	t.Chdir(t.TempDir())
	putSnapshot(t, "example", "our account/team, a.db")
	if err := os.Mkdir("plans", 0o700); err != nil {
		t.Fatal(err)
	}
	const question = "pack example:shop --today m5.4xlarge=9 --effort quick --snapshot 'our account/team, a.db'"
	for _, line := range []string{question, question + " --save plans/shop.yaml", "run plans/shop.yaml"} {
		o := headroom(t, line)
		_, hint, _ := strings.Cut(o.out, "Preflight this launch\nheadroom ")
		hint, _, _ = strings.Cut(hint, "\n\n")
		for part := range strings.SplitSeq("headroom "+hint, "\n") {
			if len(part) > 100 {
				t.Errorf("%s: a line is over 100 columns:\n%s", line, part)
			}
		}
		wantIn(t, exits(t, exitYes, hint), "passes every check", "while both fleets run", "Snapshot team, a.db")
	}
}

func TestAScenarioFindsItsSnapshotByIDAndThenByName(t *testing.T) {
	t.Chdir(t.TempDir())
	putSnapshot(t, "example", "team.db")
	exits(t, exitYes, "node m5.large --snapshot team.db --save s.yaml")
	if err := os.Rename("team.db", "july.db"); err != nil {
		t.Fatal(err)
	}
	putSnapshot(t, "example-earlier", "team.db")
	for _, c := range []struct {
		status       int
		want, remove string
	}{{exitYes, "Snapshot july.db of 2026-07-06", "july.db"}, {exitYes, "Snapshot team.db of 2026-06-06", "team.db"}, {exitFailed, "put that beside it", "s.yaml"}} {
		wantIn(t, exits(t, c.status, "run s.yaml"), c.want)
		if err := os.Remove(c.remove); err != nil {
			t.Fatal(err)
		}
	}
}
