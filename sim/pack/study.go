package pack

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/solver"
)

// study is the plan, and all that is set beside it. A plan that was not asked for is nil.
type study struct {
	plan *layout.Plan
	// bare has no precautions, and is the plan itself if that has none. Its bound holds for all.
	bare, today *layout.Plan
	// few[k] has at most k+1 types.
	few [3]*layout.Plan
	// unlimited is the plan without quotas and pool limits.
	unlimited *layout.Plan
	autoscaler
	whatIfs
}

// together runs tasks two at a time. Each has its own results, so their order does not matter.
func together(ctx context.Context, tasks ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for _, task := range tasks {
		group.Go(func() error { return task(ctx) })
	}
	return group.Wait()
}

// into returns a task that solves a variant of the problem.
func (q *Question) into(plan **layout.Plan, budget layout.Budget, change func(*layout.Problem)) func(context.Context) error {
	return func(ctx context.Context) (err error) {
		p := *q.Problem
		change(&p)
		*plan, err = q.solve(ctx, &p, budget)
		return err
	}
}

// manyCopies is where a quick search no longer finds the best few types.
const manyCopies = 2000

func (q *Question) study(ctx context.Context, region *catalog.Region) (*study, error) {
	s, budget := &study{}, layout.Budget{Effort: q.Effort, Share: 1}
	cautious := q.Problem.Policy != (layout.Policy{})
	var tasks []func(context.Context) error
	if cautious {
		budget = budget.Part(0.4)
		tasks = append(tasks, q.into(&s.bare, budget.Part(0.6), func(p *layout.Problem) { p.Policy = layout.Policy{} }))
	}
	if err := together(ctx, append(tasks, q.into(&s.plan, budget, func(*layout.Problem) {}))...); err != nil {
		return nil, err
	}

	tasks = []func(context.Context) error{func(ctx context.Context) error { return q.studyAutoscaler(ctx, s) }}
	side := layout.Budget{Effort: solver.Quick, Share: either(q.draft, 0.2, 1)}
	if q.Effort == solver.Thorough || q.Effort == solver.Normal && q.Set().Sum()[resource.Pods] > manyCopies {
		side = layout.Budget{Effort: solver.Normal, Share: 0.3}
	}
	for k := range s.few {
		if q.comparesTypes() && int64(k+1) != q.MaxTypes && k+1 < q.typesBought(s.plan) {
			tasks = append(tasks, func(ctx context.Context) (err error) { s.few[k], err = q.withTypes(ctx, k+1, s, side); return err })
		}
	}
	if len(q.today.groups) > 0 {
		tasks = append(tasks, func(ctx context.Context) (err error) { s.today, err = q.onToday(ctx, side); return err })
	}
	if len(q.limits) > 0 && (q.comparison() == all || !s.plan.Whole()) {
		tasks = append(tasks, q.into(&s.unlimited, side, func(p *layout.Problem) { p.Limits = nil }))
	}
	if err := together(ctx, tasks...); err != nil {
		return nil, err
	}
	if q.settle(s, cautious); q.comparison() == all && s.plan.Whole() && q.priced {
		return s, together(ctx, q.whatIfTasks(s, region)...)
	}
	return s, nil
}

// someCopies is where a search for the size of node takes too long for a fleet beside the plan.
const someCopies = 400

// withTypes plans with a limit on types. A larger workload takes the plan's size of node and, for one
// type, which must suit every item, the largest too.
func (q *Question) withTypes(ctx context.Context, types int, s *study, budget layout.Budget) (best *layout.Plan, err error) {
	rungs, copies := []int64{0}, q.Set().Sum()[resource.Pods]
	if s.plan.Large() && copies > someCopies {
		rungs = slices.Compact([]int64{q.rungOf(s), either(types == 1, q.Problem.MostVCPUs, q.rungOf(s))})
	}
	if q.Effort == solver.Normal && copies <= layout.FewCopies && q.Problem.SurviveNode && types > 1 {
		budget = layout.Budget{Effort: solver.Normal, Share: 0.02} // little for the solver, but every way to build the fleet
	}
	for _, rung := range rungs {
		p := *q.Problem
		p.MaxTypes, p.Rung = types, rung
		plan, err := q.solve(ctx, &p, budget)
		if err != nil {
			return nil, err
		}
		if plan.Better(best) {
			best = plan
		}
	}
	return best, nil
}

// settle lets each plan stand for those with looser rules, where it did better than their own search.
func (q *Question) settle(s *study, cautious bool) {
	bound := s.plan.Bound
	for k, few := range s.few {
		if few != nil && k > 0 && s.few[k-1] != nil && s.few[k-1].Better(few) {
			few = s.few[k-1]
		}
		if s.few[k] = few; few != nil && few.Whole() && s.plan.Whole() && few.Better(s.plan) {
			s.plan = few
		}
	}
	for k := range s.few {
		if q.comparesTypes() && k+1 >= q.typesBought(s.plan) {
			s.few[k] = s.plan
		}
	}
	if cautious {
		bound = s.bare.Bound
	}
	if !cautious || s.plan.Whole() && s.plan.Better(s.bare) {
		s.bare = s.plan
	}
	if !slices.Equal(s.plan.Unplaced, s.bare.Unplaced) {
		bound = 0 // it was for other items
	}
	bare := *s.bare
	bare.Bound, s.bare = bound, &bare
}

// comparesTypes is false for a draft: a hasty choice of few types can cost a third too much.
func (q *Question) comparesTypes() bool { return q.comparison() != none && !q.draft }

func (q *Question) typesBought(plan *layout.Plan) int {
	types := map[string]bool{}
	for _, g := range plan.Groups {
		if c := q.Classes[g.Class]; !c.owned {
			types[c.Title()] = true
		}
	}
	return len(types)
}
