package layout

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/headroom/headroom/sim/solver"
)

// attempt is one way to build a fleet.
type attempt struct {
	rung   int64
	budget Budget
	// tilt, if not 0, seeds a change to the prices that the solver sees, so that it chooses other types.
	tilt uint64
}

// Solve returns the cheapest fleet that it finds for the demand, which is in the order of the items.
func Solve(ctx context.Context, p *Problem, demand []solver.Holding, budget Budget) (*Plan, error) {
	if p.Rung > 0 || !p.SurviveNode || p.MostVCPUs == 0 || !slices.ContainsFunc(demand, p.isService) {
		return p.withinLimits(ctx, demand, attempt{rung: cmp.Or(p.Rung, p.MostVCPUs, unbounded), budget: budget})
	}
	trial := Rough
	if p.MaxTypes > 0 {
		trial = Budget{solver.Quick, 1} // a rough choice of types is far from the best
	}
	tried, err := p.descend(ctx, demand, trial)
	if err != nil {
		return nil, err
	}
	best := tried[0]
	if budget == trial {
		return best, nil
	}
	for _, a := range attempts(tried, budget, total(demand)) {
		plan, err := p.withinLimits(ctx, demand, a)
		if err != nil {
			return nil, err
		}
		if plan.Better(best) {
			best = plan
		}
	}
	return best, nil
}

// descend returns plans for ever smaller nodes, the best first. These lose more to reservations and need
// less spare, so it goes down while the spare matters.
func (p *Problem) descend(ctx context.Context, demand []solver.Holding, trial Budget) (tried []*Plan, err error) {
	for rung, worse := p.MostVCPUs, 0; tried == nil || rung >= 2 && worse < 2; rung /= 2 {
		plan, err := p.withinLimits(ctx, demand, attempt{rung: rung, budget: trial})
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(append(tried, nil), plan.Better)
		if tried = slices.Insert(tried, at, plan); at == 0 {
			worse = 0
		} else if tried[0].Better(plan) {
			worse++
		}
		if plan.Whole() && plan.Large() && p.spareCost(plan) <= plan.Cost/50 {
			break
		}
	}
	return tried, nil
}

// FewCopies is the most for which a rough plan is about as good as any, so that tilts of them are tried.
const FewCopies = 100

const tilts = 32

// attempts spends a budget on the rungs whose rough plans came near the best. What the spare costs turns on
// how the nodes happen to be filled, so the fewer they are, the more it pays to try several ways.
func attempts(tried []*Plan, budget Budget, copies int64) (all []attempt) {
	best := tried[0]
	near := func(plan *Plan, part int64) bool { return plan.Cost <= best.Cost+best.Cost/part }
	switch {
	case budget.Effort == solver.Quick && best.Large():
		return nil
	case budget.Effort != solver.Quick && best.Large() && len(tried) > 1 && near(tried[1], 25):
		return []attempt{{rung: best.Rung, budget: budget.Part(0.6)}, {rung: tried[1].Rung, budget: budget.Part(0.6)}}
	case budget.Effort == solver.Quick || best.Large():
		return []attempt{{rung: best.Rung, budget: budget}}
	}
	var rungs []int64
	for _, plan := range tried {
		if near(plan, 8) {
			rungs = append(rungs, plan.Rung, max(2, plan.Rung*3/4))
		}
	}
	rungs = slices.Compact(rungs)
	for _, rung := range rungs {
		all = append(all, attempt{rung: rung, budget: budget.Part(0.5 / float64(len(rungs)))}, attempt{rung: rung, budget: Budget{solver.Quick, 0.3}})
	}
	for i := 0; i < tilts && copies <= FewCopies; i++ {
		all = append(all, attempt{rungs[i%len(rungs)], Budget{solver.Quick, 0.15}, uint64(i + 1)})
	}
	return all
}

// tilted returns a class's price as the solver is to see it: up to a quarter more.
func (b *builder) tilted(class int) int64 {
	price := b.Classes[class].Price
	if b.tilt == 0 {
		return price
	}
	return price + price/100*int64(rand.NewPCG(b.tilt, uint64(class)).Uint64()%25)
}
