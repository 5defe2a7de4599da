package solver

// A small fleet cannot have the LP's fractions of nodes, and that alone can be several percent of its
// cost. Branch and price (Barnhart et al., 1998) closes this gap by splitting on how many nodes are
// bought, which leaves pricing as it is. Sizes of one family cost multiples of one price and stand in
// for each other freely, so it first splits on how many such units a family has, and then on single bins.
// The bound is the least among the branches that are still open.

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// tally is a weighted count of nodes that is a whole number in every plan.
type tally struct {
	weights []float64 // by bin
	unit    float64   // the cost of one
}

// tallies returns those of the families and of all nodes, and those of single bins.
func (m *model) tallies() (broad, single []tally) {
	const mostUnits = 128
	var units []int64
	family := make([]int, len(m.bins))
	for b, b0 := range m.bins {
		f := slices.IndexFunc(units, func(unit int64) bool {
			return unit > 0 && gcd(unit, b0.price)*mostUnits >= b0.price && gcd(unit, b0.price)*4 >= unit
		})
		if f < 0 {
			f, units = len(units), append(units, b0.price)
		}
		family[b], units[f] = f, gcd(units[f], b0.price)
	}
	for _, unit := range units {
		broad = append(broad, tally{make([]float64, len(m.bins)), float64(unit) / m.unit})
	}
	for b, b0 := range m.bins {
		broad[family[b]].weights[b] = float64(b0.price / max(1, units[family[b]]))
		single = append(single, tally{make([]float64, len(m.bins)), b0.cost + 1e-9})
		single[b].weights[b] = 1
	}
	// Families at nearly one price stand in for each other too, and so does any node for another. Splitting
	// on these tallies moves the bound most, so their units are overstated to bring them first.
	const nearly, nearFirst, allFirst = 7, 4, 10
	for f, unit := range units {
		near, members := tally{make([]float64, len(m.bins)), mul(nearFirst, broad[f].unit)}, 0
		for other, otherUnit := range units {
			if otherUnit >= unit && otherUnit <= unit+unit/nearly {
				addScaled(near.weights, 1, broad[other].weights)
				members++
			}
		}
		if members > 1 {
			broad = append(broad, near)
		}
	}
	return append(broad, tally{slices.Repeat([]float64{1}, len(m.bins)), mul(allFirst, m.bins[0].cost)}), single
}

type branch struct {
	sides    []side
	patterns start
	bound    float64
	serial   int
}

// tree is the search, which can be taken up again.
type tree struct {
	*repacker
	tracked       int
	steps         int
	job           job
	broad, single []tally
	open          branches
	// settled is the least bound among the branches that cannot be split further.
	settled float64
	made    int
}

// A tree tracks every shape if there are few. Otherwise its LPs would be too slow, and it tracks only the bulkiest.
const mostTreeRows, sandyTreeRows = 80, 16

func newTree(r *repacker, root *relaxation, steps int) *tree {
	t := &tree{repacker: r, steps: steps, job: root.job, tracked: sandyTreeRows, settled: math.Inf(1), open: branches{{}}}
	if len(root.job.items) <= mostTreeRows {
		t.tracked, t.open[0] = mostTreeRows, &branch{patterns: root.start(1), bound: root.bound}
	}
	t.broad, t.single = r.tallies()
	return t
}

// divide moves every other open branch to a second tree, for another lane.
func (t *tree) divide(r *repacker) *tree {
	other := &tree{repacker: r, steps: t.steps, tracked: t.tracked, job: t.job, broad: t.broad, single: t.single, settled: t.settled, made: t.made}
	all := t.open
	slices.SortStableFunc(all, func(a, b *branch) int { return cmp.Compare(a.bound, b.bound) })
	t.open = nil
	for i, b := range all {
		heap.Push(&[]*tree{t, other}[i%2].open, b)
	}
	return other
}

// absorb undoes divide.
func (t *tree) absorb(other *tree) {
	for _, b := range other.open {
		heap.Push(&t.open, b)
	}
	t.settled, t.made = min(t.settled, other.settled), max(t.made, other.made)
}

// bound returns the least price of any plan, given one that is known.
func (t *tree) bound(best *fleet) int64 {
	bound := t.settled
	if len(t.open) > 0 {
		bound = min(bound, t.open[0].bound)
	}
	if math.IsInf(bound, 1) {
		return best.price
	}
	return min(best.price, t.priceOf(bound))
}

// search works on the weakest branch until the meter is spent, and returns the best fleet known.
func (t *tree) search(best *fleet, w *meter) *fleet {
	for len(t.open) > 0 && !w.spent() {
		ceiling := int64(math.MaxInt64)
		if best.done() {
			ceiling = best.price
		}
		b := heap.Pop(&t.open).(*branch)
		if t.priceOf(b.bound) >= ceiling {
			t.open = nil
			break
		}
		r := t.relax(t.job, t.tracked, b.sides)
		r.bound = b.bound
		r.seed(b.patterns, w)
		enough := min(float64(ceiling-t.step)/t.unit*(1+1e-7), penalty/2*float64(copies(t.job.items)))
		r.generate(goal{tolerance: t.tolerance / 5, prove: true, enough: enough, decisive: true, steps: t.steps}, t.sacks, w)
		b.bound = r.bound
		switch {
		case t.priceOf(r.bound) >= ceiling:
		case w.spent():
			b.patterns = r.start(1)
			heap.Push(&t.open, b)
		default:
			if found := t.split(b, r, best, w); found != nil && found.better(best) {
				best = found
			}
		}
	}
	return best
}

// split replaces a branch by two, and returns a fleet if it happens to find one.
func (t *tree) split(b *branch, r *relaxation, best *fleet, w *meter) *fleet {
	nodes := make([]float64, len(t.bins))
	for _, u := range r.solution() {
		nodes[u.bin] += u.x
	}
	on, value := mostFractional(t.broad, nodes)
	if on == nil {
		on, value = mostFractional(t.single, nodes)
	}
	w.spend(len(t.bins) * (len(t.broad) + len(t.single)))
	var found *fleet
	if t.made++; on == nil || t.made%16 == 1 {
		d := t.diver
		if best.done() {
			d.ceiling = best.price
		}
		found = d.dive(r, w)
	}
	if on == nil {
		t.settled = min(t.settled, b.bound)
		if filled := t.fill(nodes, w); filled.better(found) {
			return filled
		}
		return found
	}
	patterns := r.start(0.015)
	atMost := side{make([]float64, len(nodes)), -math.Floor(value)}
	addScaled(atMost.weights, -1, on.weights)
	for i, s := range []side{atMost, {on.weights, math.Ceil(value)}} {
		sides := slices.DeleteFunc(slices.Clone(b.sides), func(old side) bool { return slices.Equal(old.weights, s.weights) })
		heap.Push(&t.open, &branch{append(sides, s), patterns, b.bound, 2*t.made + i})
	}
	return found
}

// mostFractional returns the tally that is furthest, in cost, from a whole number, or nil.
func mostFractional(tallies []tally, nodes []float64) (on *tally, value float64) {
	most := 0.0
	for i := range tallies {
		sum := 0.0
		for b, weight := range tallies[i].weights {
			sum += mul(weight, nodes[b])
		}
		if off := math.Abs(sum - math.Round(sum)); off > 1e-4 && mul(off, tallies[i].unit) > most {
			on, value, most = &tallies[i], sum, mul(off, tallies[i].unit)
		}
	}
	return on, value
}

// branches is a heap with the weakest bound first and, among equals, the newest.
type branches []*branch

func (h branches) Len() int      { return len(h) }
func (h branches) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *branches) Push(b any)   { *h = append(*h, b.(*branch)) }

func (h branches) Less(i, j int) bool {
	return h[i].bound < h[j].bound || h[i].bound == h[j].bound && h[i].serial > h[j].serial
}

func (h *branches) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// fill tries to pack the job into so many nodes of each bin, which the LP has found to be enough.
func (t *tree) fill(nodes []float64, w *meter) *fleet {
	f, target := newFleet(t.job), int64(0)
	for b := len(nodes) - 1; b >= 0; b-- {
		for range int(math.Round(nodes[b])) {
			t.buy(f, pattern{b, t.pour(pattern{bin: b}, f.left.items, t.rates, pace{}, w)}, 1)
			target += t.bins[b].price
		}
	}
	f = t.complete(f, w)
	part := w.part(1)
	part.limit = min(part.limit, w.limit/16)
	t.repack(f, target, part)
	w.settle(part)
	return f
}
