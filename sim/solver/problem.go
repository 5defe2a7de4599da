// Package solver finds the cheapest nodes that hold some items, and a lower bound on what any such
// nodes could cost. It is vector bin packing with several bin types, in integers, and knows nothing
// of AWS. docs/pack.md describes the method; each stage has a file:
//
//	search.go    runs the stages, and improve.go the last two in rounds
//	model.go     merges like items, and drops dominated types
//	relax.go     the pattern LP, by column generation (with simplex.go, pricing.go, swap.go, outline.go and knapsack.go)
//	bound.go     turns any duals into a valid bound, and retires the types that it rules out
//	dive.go      rounds the LP to whole nodes (with pour.go and greedy.go)
//	repack.go    improves the plan a few nodes at a time (with squeeze.go)
//	branch.go    raises the bound of small fleets by branching on node counts
//	distinct.go  keeps to a number of distinct types
//	check.go     verifies the plan, apart from all of the above
//
// Effort is counted in work and never by the clock, so the same problem gives the same plan on any
// machine and with any number of cores.
package solver

import (
	"errors"
	"fmt"
	"slices"
)

// Problem is items to place, and the types of node that can be had.
type Problem struct {
	Items  []Item
	Types  []Type
	Limits []Limit
	// MaxTypes, if not 0, limits the distinct types that are bought. Paid nodes do not count.
	MaxTypes int
}

// Item is some like things. Its Size has the same dimensions as every Capacity.
type Item struct {
	Size  []int64
	Count int64
	// Allowed says, for each type, whether the item may go on it. Nil allows all.
	Allowed []bool
	// PerNode, if not 0, caps the copies on one node.
	PerNode int64
}

// Type is a kind of node.
type Type struct {
	Capacity []int64
	Price    int64
	// Paid, if not 0, makes these nodes that are already there: so many, at no cost.
	Paid int64
}

// Limit caps a weighted sum of nodes, as a quota caps vCPUs. With one weight of 1 it caps a type.
type Limit struct {
	Weights []int64 // for each type
	Most    int64
}

// Plan is the nodes to have, and what goes on them.
type Plan struct {
	Groups []Group
	Cost   int64
	// Bound is at most the cost of any plan that places the same items.
	Bound    int64
	Unplaced []Unplaced
}

// Group is some nodes of one type that hold the same.
type Group struct {
	Type  int
	Nodes int64
	Holds []Holding // by item
}

// Holding is the copies of an item on one node.
type Holding struct {
	Item   int
	Copies int64
}

// Unplaced is copies of an item that are on no node.
type Unplaced struct {
	Item   int
	Copies int64
	// Nearest is the allowed type that lacks the least of the item, or -1 if none is allowed. Short
	// is what it lacks, which is nothing if only limits kept the item out.
	Nearest int
	Short   []int64
}

// Gap is how far above the bound the plan is, as a share of the bound.
func (p *Plan) Gap() float64 {
	if p.Cost == p.Bound {
		return 0
	}
	return float64(p.Cost-p.Bound) / float64(max(1, p.Bound))
}

// maxSum keeps every total of sizes, prices or weights well inside an int64.
const maxSum = 1 << 61

func (p *Problem) validate() error {
	var copies, largest float64
	dims := -1
	vector := func(v []int64) bool {
		if dims < 0 {
			dims = len(v)
		}
		return len(v) == dims && dims > 0 && !slices.ContainsFunc(v, func(n int64) bool { return n < 0 })
	}
	sums := map[int]float64{}
	for i, item := range p.Items {
		if !vector(item.Size) || item.Count < 0 || item.PerNode < 0 || item.Allowed != nil && len(item.Allowed) != len(p.Types) {
			return fmt.Errorf("solver: item %d has a negative number or a list of the wrong length", i)
		}
		copies += float64(item.Count)
		for d, size := range item.Size {
			sums[d] += mul(float64(size), float64(item.Count))
			largest = max(largest, sums[d])
		}
	}
	for t, typ := range p.Types {
		if !vector(typ.Capacity) || typ.Paid < 0 || typ.Price < 0 || (typ.Price == 0) != (typ.Paid > 0) {
			return fmt.Errorf("solver: type %d needs a capacity of the right length, and either a price or paid nodes", t)
		}
		largest = max(largest, mul(float64(typ.Price), copies))
	}
	for l, limit := range p.Limits {
		if len(limit.Weights) != len(p.Types) || limit.Most < 0 || slices.ContainsFunc(limit.Weights, func(w int64) bool { return w < 0 }) {
			return fmt.Errorf("solver: limit %d has a negative number or a list of the wrong length", l)
		}
	}
	if largest > maxSum || p.MaxTypes < 0 {
		return errors.New("solver: the problem's totals are too large, or MaxTypes is negative")
	}
	return nil
}

// nearestMiss fills in why an item is on no node.
func (p *Problem) nearestMiss(u *Unplaced) {
	item, least := p.Items[u.Item], 0.0
	u.Nearest = -1
	for t, typ := range p.Types {
		if item.Allowed != nil && !item.Allowed[t] {
			continue
		}
		short, miss := make([]int64, len(item.Size)), 0.0
		for d, size := range item.Size {
			if short[d] = max(0, size-typ.Capacity[d]); short[d] > 0 {
				miss += float64(short[d]) / float64(size)
			}
		}
		if u.Nearest < 0 || miss < least || miss == least && typ.Price < p.Types[u.Nearest].Price {
			u.Nearest, u.Short, least = t, short, miss
		}
	}
}
