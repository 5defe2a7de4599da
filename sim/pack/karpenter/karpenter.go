// Package karpenter is a model of Karpenter's scheduler, for one batch of pods on an empty cluster. It
// follows Scheduler.Solve in kubernetes-sigs/karpenter v1.14.1: pods are taken by CPU and then memory,
// the largest first. Each joins the claim with the fewest pods that some type could still hold, or else
// opens one in the first pool that can. Price counts only at the end, when each claim gets its
// cheapest type. bench/peers measures the model against the real scheduler.
package karpenter

import (
	"slices"

	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/solver"
)

// Pods are copies of an item.
type Pods struct {
	solver.Item
	// Index is the item's number in the plan.
	Index int
	Zones layout.ZoneSet
	// Pods of different sides never share a node. Side 0 goes with any.
	Side int
}

// Pool is a NodePool.
type Pool struct {
	Classes []int
	// Admits reports whether an item accepts the pool's labels and taints.
	Admits func(item int) bool
}

// options are the classes that a claim could still become.
type options struct {
	classes []int // the cheapest first
	zones   layout.ZoneSet
	// largest are the capacities that no other exceeds in every dimension.
	largest  [][]int64
	most     []int64 // of each dimension
	narrowed map[narrowing]*options
}

type narrowing struct {
	allowed *bool
	zones   layout.ZoneSet
}

type claim struct {
	*options
	pool, side int
	load       []int64
	holds      []solver.Holding
}

// Scheduler has the pods in order, and can try them on one list of pools after another.
type Scheduler struct {
	classes []layout.Class
	pods    []Pods
	// smallest[i] is the least of each dimension among the pods from i on.
	smallest [][]int64
}

// New sorts the pods.
func New(classes []layout.Class, pods []Pods) *Scheduler {
	slices.SortStableFunc(pods, func(a, b Pods) int { return slices.Compare(b.Size[:2], a.Size[:2]) })
	s := &Scheduler{classes: classes, pods: pods, smallest: make([][]int64, len(pods))}
	for i, p := range slices.Backward(pods) {
		s.smallest[i] = slices.Clone(p.Size)
		for d := range p.Size {
			if i+1 < len(pods) {
				s.smallest[i][d] = min(p.Size[d], s.smallest[i+1][d])
			}
		}
	}
	return s
}

func (s *Scheduler) options(classes []int, zones layout.ZoneSet) *options {
	o := &options{classes: classes, zones: zones, narrowed: map[narrowing]*options{}}
	for _, c := range slices.Backward(classes) {
		capacity := s.classes[c].Capacity
		if !slices.ContainsFunc(o.largest, func(other []int64) bool { return layout.CopiesIn(other, capacity, 1) > 0 }) {
			o.largest = append(slices.DeleteFunc(o.largest, func(other []int64) bool { return layout.CopiesIn(capacity, other, 1) > 0 }), capacity)
		}
		if o.most == nil {
			o.most = slices.Clone(capacity)
		}
		for d, amount := range capacity {
			o.most[d] = max(o.most[d], amount)
		}
	}
	return o
}

func (s *Scheduler) narrow(o *options, p *Pods) *options {
	key := narrowing{zones: o.zones & p.Zones}
	if p.Allowed != nil {
		key.allowed = &p.Allowed[0]
	} else if key.zones == o.zones {
		return o
	}
	if o.narrowed[key] == nil {
		classes := slices.DeleteFunc(slices.Clone(o.classes), func(c int) bool {
			return p.Allowed != nil && !p.Allowed[c] || s.classes[c].Zones&key.zones == 0
		})
		if o.narrowed[key] = o; len(classes) < len(o.classes) || key.zones != o.zones {
			o.narrowed[key] = s.options(classes, key.zones)
		}
	}
	return o.narrowed[key]
}

func (o *options) hold(load, size []int64) bool {
next:
	for _, capacity := range o.largest {
		for d, have := range capacity {
			if load[d]+size[d] > have {
				continue next
			}
		}
		return true
	}
	return false
}

// add puts one pod on a claim, if it can go there.
func (s *Scheduler) add(c *claim, p *Pods) bool {
	last := len(c.holds) - 1
	again := last >= 0 && c.holds[last].Item == p.Index
	if again && c.holds[last].Copies == p.PerNode || p.Side != 0 && c.side != 0 && p.Side != c.side {
		return false
	}
	for d, most := range c.most {
		if c.load[d]+p.Size[d] > most {
			return false
		}
	}
	narrowed := s.narrow(c.options, p)
	if !narrowed.hold(c.load, p.Size) {
		return false
	}
	if c.options, c.side = narrowed, max(c.side, p.Side); again {
		c.holds[last].Copies++
	} else {
		c.holds = append(c.holds, solver.Holding{Item: p.Index, Copies: 1})
	}
	for d, amount := range p.Size {
		c.load[d] += amount
	}
	return true
}
