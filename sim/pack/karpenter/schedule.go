package karpenter

import (
	"cmp"
	"context"
	"slices"

	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/solver"
)

// batch is one run of the scheduler.
type batch struct {
	*Scheduler
	// By pool: what a new claim could become, and whether the present item may go there.
	starts   []*options
	admitted []bool
	all      []*claim
	// open has the claims by their number of pods. Each list is tried from its end, which has the claim
	// that grew last; of claims with one pod, the oldest.
	open [][]*claim
}

// sweepEvery is after how many items the claims that can take no more are set aside.
const sweepEvery = 8

// Schedule returns what Karpenter would buy with the pools, which it tries in order.
func (s *Scheduler) Schedule(ctx context.Context, pools []Pool) (*layout.Plan, error) {
	plan, b := &layout.Plan{}, &batch{Scheduler: s, admitted: make([]bool, len(pools)), open: make([][]*claim, 2)}
	for _, pool := range pools {
		byPrice := func(x, y int) int { return cmp.Compare(s.classes[x].Price, s.classes[y].Price) }
		b.starts = append(b.starts, s.options(slices.SortedStableFunc(slices.Values(pool.Classes), byPrice), layout.Only(layout.Anywhere)))
	}
	for i := range s.pods {
		p := &s.pods[i]
		for at, pool := range pools {
			b.admitted[at] = pool.Admits(p.Index)
		}
		if left := b.claimFor(ctx, p, b.join(p)); left > 0 {
			plan.Unplaced = append(plan.Unplaced, solver.Holding{Item: p.Index, Copies: left})
		}
		for pods := 0; pods < len(b.open) && i%sweepEvery == 0; pods++ {
			b.open[pods] = slices.DeleteFunc(b.open[pods], func(c *claim) bool { return !c.hold(c.load, s.smallest[i]) })
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	for _, c := range b.all {
		class := c.classes[slices.IndexFunc(c.classes, func(class int) bool { return layout.CopiesIn(s.classes[class].Capacity, c.load, 1) > 0 })]
		plan.Groups = append(plan.Groups, layout.Group{Class: class, Zone: layout.Anywhere, Nodes: 1, Holds: c.holds})
		plan.Cost += s.classes[class].Price
	}
	return plan, nil
}

func (b *batch) file(c *claim, pods int) {
	for len(b.open) <= pods {
		b.open = append(b.open, nil)
	}
	b.open[pods] = append(b.open[pods], c)
}

// join puts an item's pods on the open claims, and returns how many they all refuse.
func (b *batch) join(p *Pods) (left int64) {
	left = p.Count
	for pods := 1; pods < len(b.open) && left > 0; pods++ {
		list := b.open[pods]
		// The claims that refuse close up from kept to the end.
		untried, kept := len(list), len(list)
		for untried > 0 && left > 0 {
			untried--
			if c := list[untried]; b.admitted[c.pool] && b.add(c, p) {
				b.file(c, pods+1)
				left--
			} else {
				kept--
				list[kept] = c
			}
		}
		b.open[pods] = slices.Delete(list, untried, kept)
	}
	return left
}

// claimFor opens claims for pods that every other has refused, and returns how many no pool takes.
func (b *batch) claimFor(ctx context.Context, p *Pods, left int64) int64 {
	var single []*claim
	for left > 0 && ctx.Err() == nil {
		c := &claim{load: make([]int64, len(p.Size))}
		for ; c.pool < len(b.starts); c.pool++ {
			if c.options = b.starts[c.pool]; b.admitted[c.pool] && b.add(c, p) {
				break
			}
		}
		if c.holds == nil {
			break
		}
		pods := 1
		for left--; left > 0 && b.add(c, p); left-- {
			pods++
		}
		if b.all = append(b.all, c); pods == 1 {
			single = append(single, c)
		} else {
			b.file(c, pods)
		}
	}
	slices.Reverse(single)
	b.open[1] = slices.Insert(b.open[1], 0, single...)
	return left
}
