package solver

// The pattern LP (Gilmore and Gomory, 1961) buys fractions of patterns so as to cover every shape. It
// starts from a few patterns, and asks pricing.go for better ones until there are none.
//
// A row for each of thousands of shapes would be too slow, and small shapes do not need one. Only the
// bulkiest shapes are tracked. The rest are sand: they add one row for each dimension, covered by
// whatever patterns leave free. With nothing tracked this is the plain resource LP. Either way it is
// a relaxation, and so gives a bound.

import (
	"math"
	"slices"
)

// side is a row on the numbers of nodes: the sum of weights, by bin, is at least least.
type side struct {
	weights []float64
	least   float64
}

// relaxation is the LP of one job. Its rows are the tracked shapes, the sand and the sides, in that order.
type relaxation struct {
	*model
	job     job
	tracked []entry
	// sandScale makes each dimension's row about as large as the others; it is nil without sand.
	sandScale []float64
	sides     []side
	rhs       []float64
	lp        *simplex
	known     map[uint64]bool

	// bound is the best that any duals have given, in the LP's costs, and centre is those duals.
	bound  float64
	centre []float64
	// Any plan costs at least proved, and for each node its bin's waste.
	proved float64
	wastes []float64
	// multipliers are those that each bin's knapsack last had.
	multipliers [][]float64
}

// penalty is the LP's cost of leaving a row short by one, where the dearest node costs 1.
const penalty = 64

func (m *model) relax(j job, rows int, extra []side) *relaxation {
	r := &relaxation{model: m, job: j, tracked: j.items[:min(rows, len(j.items))], known: make(map[uint64]bool, 4*min(rows, len(j.items)))}
	for _, e := range r.tracked {
		r.rhs = append(r.rhs, float64(e.n))
	}
	if sand := j.items[len(r.tracked):]; len(sand) > 0 {
		for d := range m.dims {
			var total, largest int64
			for _, e := range sand {
				total += m.shapes[e.shape].size[d] * e.n
			}
			for b := range m.bins {
				largest = max(largest, m.bins[b].capacity[d])
			}
			r.sandScale = append(r.sandScale, 8/float64(max(1, largest)))
			r.rhs = append(r.rhs, mul(float64(total), r.sandScale[d]))
		}
	}
	for l, room := range j.room {
		s := side{least: -float64(room)}
		for b := range m.bins {
			s.weights = append(s.weights, -float64(m.bins[b].uses[l]))
		}
		r.sides = append(r.sides, s)
	}
	r.sides = append(r.sides, extra...)
	for _, s := range r.sides {
		r.rhs = append(r.rhs, s.least)
	}
	r.lp, r.multipliers = newSimplex(r.rhs, penalty), make([][]float64, len(m.bins))
	return r
}

func (r *relaxation) firstSide() int { return len(r.tracked) + len(r.sandScale) }

// start is patterns from a like LP: those that it used, and the others.
type start struct{ used, others []pattern }

// seed gives the LP some patterns, cut to the job, and enough to be feasible. It first solves with the
// used ones alone, which comes near the optimum at a small part of the cost of pricing them all.
func (r *relaxation) seed(from start, w *meter) {
	addAll := func(patterns []pattern) {
		for _, p := range patterns {
			if p.items = cut(p.items, r.tracked); len(p.items) > 0 {
				r.add(p, w)
			}
		}
	}
	if addAll(from.used); len(from.used) > 0 {
		r.lp.solve(w)
	}
	addAll(from.others)
	var onSale []int
	for b := range r.bins {
		if r.bins[b].nodesIn(r.job.room) > 0 {
			onSale = append(onSale, b)
		}
	}
	for _, e := range r.tracked {
		best, least := pattern{}, math.Inf(1)
		for _, b := range onSale {
			b0 := &r.bins[b]
			if n := r.fits(e.shape, b0, b0.capacity, e.n); n > 0 && b0.cost/float64(n) < least {
				best, least = pattern{b, []entry{{e.shape, n}}}, b0.cost/float64(n)
			}
		}
		if w.spend(12 * len(onSale)); best.items != nil {
			r.add(best, w)
		}
	}
	if r.sandScale != nil {
		for _, b := range onSale {
			r.add(pattern{bin: b}, w)
		}
	}
}

func (p pattern) hash() uint64 {
	const prime = 0x9e3779b97f4a7c15
	h := uint64(p.bin+1) * prime
	for _, e := range p.items {
		h = (h ^ h>>29 ^ uint64(e.shape)<<32 ^ uint64(e.n)) * prime
	}
	return h
}

func (r *relaxation) column(p pattern) *column {
	size := len(p.items) + len(r.sandScale) + len(r.sides)
	c := &column{cost: r.bins[p.bin].cost, pattern: &p, cells: make([]cell, 0, size)}
	put := func(row int, value float64) {
		if value != 0 {
			c.cells = append(c.cells, cell{row, value})
		}
	}
	row := 0
	for _, e := range p.items {
		for r.tracked[row].shape != e.shape {
			row++
		}
		put(row, float64(e.n))
	}
	if r.sandScale != nil {
		for d, free := range r.free(p) {
			put(len(r.tracked)+d, mul(float64(free), r.sandScale[d]))
		}
	}
	for i, s := range r.sides {
		put(r.firstSide()+i, s.weights[p.bin])
	}
	return c
}

// add puts a pattern into the LP unless it is there, and reports whether it would lower the cost.
func (r *relaxation) add(p pattern, w *meter) bool {
	w.spend(250 + 25*len(p.items))
	if h := p.hash(); !r.known[h] {
		c := r.column(p)
		r.known[h], r.lp.columns = true, append(r.lp.columns, c)
		return c.attractive(r.lp.reducedCost(c))
	}
	return false
}

// prune drops the least promising columns once there are many, as every pivot has to price them.
func (r *relaxation) prune(w *meter) {
	keep := 4*len(r.rhs) + len(r.bins) + 40
	if len(r.lp.columns) < 2*keep {
		return
	}
	var scores []float64
	score := func(c *column) float64 { return c.reduced / (c.cost + 1e-9) }
	for _, c := range r.lp.columns {
		scores = append(scores, score(c))
	}
	slices.Sort(scores)
	r.lp.columns = slices.DeleteFunc(r.lp.columns, func(c *column) bool {
		drop := !c.basic && c.pattern != nil && score(c) > scores[keep]
		if drop {
			delete(r.known, c.pattern.hash())
		}
		return drop
	})
	w.spend(100 * len(scores))
}

// start returns the LP's patterns, but for those whose reduced cost is above a share of their cost.
func (r *relaxation) start(share float64) (s start) {
	for _, c := range r.lp.columns {
		switch {
		case c.pattern == nil || len(c.pattern.items) == 0:
		case c.basic:
			s.used = append(s.used, *c.pattern)
		case c.reduced <= mul(c.cost, share):
			s.others = append(s.others, *c.pattern)
		}
	}
	return s
}

// goal says how far to take column generation.
type goal struct {
	// tolerance is the gap between the LP's cost and its bound that is close enough.
	tolerance float64
	// prove asks for that bound. Without it, generation ends when cheap searches find nothing.
	prove bool
	// enough is a bound, in the LP's costs, beyond which there is no use in going on; 0 for none.
	enough float64
	// decisive asks for that bound whenever the LP costs more than it, whatever the tolerance.
	decisive bool
	// steps is the longest search that is worth its while once the bound is near.
	steps int
	// parallel lets pricing use every lane.
	parallel bool
}

// generate alternates between the LP and pricing. Duals swing wildly in early rounds, so pricing sees
// a blend of the present ones and the best so far (Wentges, 1997).
func (r *relaxation) generate(g goal, sacks *[lanes]knapsack, w *meter) {
	const firstBlend, firstSteps, mostSteps, mostSlack = 0.6, 1500, 30_000_000, 0.003
	loosest := mostSlack
	blend, search := firstBlend, depth{steps: firstSteps}
	for round, last := 0, math.Inf(1); ; round++ {
		r.lp.solve(w)
		cost := r.lp.objective()
		tolerance := g.tolerance
		if g.decisive && cost > g.enough {
			tolerance = min(tolerance, (cost-g.enough)/cost)
		}
		if w.spent() || cost <= mul(r.bound, 1+tolerance) || g.enough > 0 && r.bound >= g.enough {
			return
		}
		r.prune(w)
		slow := last-cost < mul(cost, g.tolerance/16)
		last = cost
		found := r.swap(w)
		if found > len(r.tracked)/8 && round%3 != 0 && !slow {
			continue
		}
		duals := slices.Clone(r.lp.duals)
		for i := range r.centre {
			duals[i] += mul(blend, r.centre[i]-duals[i])
		}
		// Nothing is gained by proving more than the gap that is left.
		search.slack = max(tolerance/2, min(loosest, (cost-r.bound)/cost/8))
		if g.decisive {
			search.slack = tolerance / 2
		}
		priced, open := r.price(duals, search, g.parallel, sacks, w)
		if search.tables && !open && priced > 0 {
			blend = firstBlend
		}
		switch {
		case priced > 0 && !slow:
		case blend > 0 && r.centre != nil && priced == 0:
			blend = max(0, blend-firstBlend/2)
		case open && g.prove && !search.tables:
			search.tables = true
		case open && g.prove && search.steps >= g.steps && (g.decisive || cost <= mul(r.bound, 1+4*tolerance)):
			// Deeper searches are dear, and could gain little here.
			if priced == 0 || !g.decisive {
				r.lp.solve(w)
				return
			}
		case open && g.prove && search.steps < mostSteps:
			search.steps *= 3
		case found+priced == 0 && g.prove && search.slack > tolerance/2:
			loosest = search.slack / 4
		case found+priced == 0 || !g.prove && slow && round > 2:
			r.lp.solve(w)
			return
		}
	}
}
