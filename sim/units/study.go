package units

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/headroom/headroom/resource"
)

// study is every replay that an answer rests on.
type study struct {
	weighing *weighing
	policies []*Policy
	// trials are the units that were tried under the weighted policy.
	trials []trial
}

type trial struct {
	*weighing
	*Policy
}

func (s *study) find(name string) *Policy {
	return s.policies[slices.IndexFunc(s.policies, func(p *Policy) bool { return p.Name == name })]
}

// replayAll runs policies side by side, as far as the question has slots.
func (q *question) replayAll(ctx context.Context, policies ...*policy) ([]*Policy, error) {
	results := make([]*Policy, len(policies))
	var group errgroup.Group
	for i, p := range policies {
		q.slots <- struct{}{}
		group.Go(func() error {
			defer func() { <-q.slots }()
			outcome, err := q.Cluster.Run(ctx, p.Policy)
			if err == nil {
				results[i] = q.measure(p, outcome)
			}
			return err
		})
	}
	return results, group.Wait()
}

// replays is how many run at a time, so that memory stays that of two.
const replays = 2

func (q *question) study(ctx context.Context) (*study, error) {
	s := &study{}
	for _, unit := range q.unitsToTry() {
		w, err := q.weigh(unit)
		if err != nil {
			return nil, err
		}
		s.trials = append(s.trials, trial{weighing: w})
	}
	q.slots = make(chan struct{}, replays)
	var unweighted, weighted []*Policy
	var group errgroup.Group
	group.Go(func() (err error) { unweighted, err = q.replayUnweighted(ctx); return err })
	group.Go(func() (err error) { weighted, err = q.replayWeighted(ctx, s); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	s.policies = slices.Concat(unweighted, weighted, []*Policy{q.fargate()})
	return s, nil
}

func (q *question) replayUnweighted(ctx context.Context) ([]*Policy, error) {
	fixed, err := q.replayAll(ctx, q.ecsToday(), q.ecsReported(), q.largeOnly())
	if err != nil {
		return nil, err
	}
	split, err := q.bestSplit(ctx, fixed[2])
	return append(fixed, split), err
}

// replayWeighted runs the trials, chooses the study's unit, and returns the two policies that use it.
func (q *question) replayWeighted(ctx context.Context, s *study) ([]*Policy, error) {
	var policies []*policy
	for _, t := range s.trials {
		policies = append(policies, q.weighted(t.weighing))
	}
	results, err := q.replayAll(ctx, policies...)
	if err != nil {
		return nil, err
	}
	for i := range s.trials {
		s.trials[i].Policy = results[i]
	}
	chosen := s.trials[0]
	if q.Unit.IsZero() {
		chosen = s.bestTrial()
	}
	s.weighing = chosen.weighing
	results, err = q.replayAll(ctx, q.asgWeighted(s.weighing))
	return append(results, chosen.Policy), err
}

func (s *study) bestTrial() trial {
	return slices.MinFunc(s.trials, func(a, b trial) int { return compare(a.Policy, b.Policy) })
}

// unitsToTry starts with the user's. The others have from 1 to 16 GiB for a vCPU, in a unit of one vCPU
// or, for small tasks, of a quarter; and for GPU tasks there is one GPU alone.
func (q *question) unitsToTry() (units []resource.Vector) {
	add := func(unit resource.Vector) {
		if !unit.IsZero() && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	if add(q.Unit); len(q.Weights)+len(q.TaskWeights) > 0 {
		return units
	}
	sizes := []int64{resource.Core}
	if slices.ContainsFunc(q.kinds, func(k *kind) bool { return k.Request[resource.CPU] < resource.Core }) {
		sizes = append(sizes, resource.Core/4)
	}
	for _, cpu := range sizes {
		for _, ratio := range []int64{2, 4, 8, 1, 16} {
			add(resource.Vector{resource.CPU: cpu, resource.Memory: ratio * resource.GiB * cpu / resource.Core})
		}
	}
	if q.kinds[0].Request[resource.GPU] > 0 {
		add(resource.Vector{resource.GPU: 1})
	}
	return units
}

// splitWork is how many tasks may be replayed in search of a split, beyond the first two replays.
const splitWork = 50_000

// bestSplit starts from a group for every type, and drops one type at a time while that saves money.
// Each set of types is tried with both ways to assign tasks. It is never worse than one large group.
func (q *question) bestSplit(ctx context.Context, large *Policy) (*Policy, error) {
	tried, left := map[string]bool{}, 2+splitWork/len(q.Tasks)
	var best *Policy
	for sets := [][]int{q.wholeList()}; len(sets) > 0; {
		var policies []*policy
		for _, types := range sets {
			for _, dense := range []bool{false, true} {
				assigned := q.assign(types, dense)
				loses := false
				for shape, t := range assigned {
					loses = loses || t < 0 && q.runnable(shape)
				}
				if key := fmt.Sprint(assigned); !tried[key] && !loses && left > 0 {
					tried[key], left, policies = true, left-1, append(policies, q.perSize(assigned))
				}
			}
		}
		results, err := q.replayAll(ctx, policies...)
		if err != nil {
			return nil, err
		}
		if len(results) == 0 || best != nil && compare(slices.MinFunc(results, compare), best) >= 0 {
			break
		}
		best, sets = slices.MinFunc(results, compare), nil
		for _, list := range best.policy.lists {
			sets = append(sets, slices.DeleteFunc(slices.Concat(best.policy.lists...), func(t int) bool { return t == list[0] }))
		}
	}
	if compare(large, best) < 0 {
		best = new(*large)
		best.Name = "group-per-size"
	}
	return best, nil
}
