package web

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/review"
)

// shown keeps the latest full answers, so that saving, downloading or pinning one does not work it out again.
type shown struct {
	outcomes *lru.Cache[asked, review.Outcome]
}

// asked decides an answer, since the name of a page's file follows from its content.
type asked struct {
	address  string
	snapshot *catalog.Snapshot
}

func askedBy(scenario *sim.Scenario, snapshot *catalog.Snapshot) asked {
	return asked{address(scenario.Simulation.Name, scenario.Query()), snapshot}
}

// newShown has room for two tabs with a baseline each. An answer holds its workload, which may be large.
func newShown() shown {
	outcomes, _ := lru.New[asked, review.Outcome](4) // fails only on a size below 1
	return shown{outcomes}
}

func (s shown) has(scenario *sim.Scenario, snapshot *catalog.Snapshot) bool {
	return s.outcomes.Contains(askedBy(scenario, snapshot))
}

// answer always runs the scenario.
func (s shown) answer(ctx context.Context, snapshot *catalog.Snapshot, scenario *sim.Scenario) (*review.Outcome, error) {
	o, err := review.Answer(ctx, snapshot, scenario)
	if err == nil && !scenario.IsDraft() {
		s.outcomes.Add(askedBy(scenario, snapshot), *o)
	}
	return o, err
}

// recall runs it only if its answer is not kept. The outcome is the caller's, but its report is shared.
func (s shown) recall(ctx context.Context, snapshot *catalog.Snapshot, scenario *sim.Scenario) (*review.Outcome, error) {
	if o, kept := s.outcomes.Get(askedBy(scenario, snapshot)); kept {
		return &o, nil
	}
	return s.answer(ctx, snapshot, scenario)
}
