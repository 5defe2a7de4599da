package solver

// Pricing finds patterns that are worth more, at the LP's duals, than their bins cost. Small changes
// to the patterns in use are cheap and find most of them. A knapsack for each bin finds the rest, and
// bounds what any pattern is worth.

import (
	"math"
	"slices"
)

// prices are duals as pricing needs them.
type prices struct {
	// values are by shape: its dual, less what the room that it takes is worth to sand.
	values []float64
	// valued are the tracked shapes that have a value, the highest first.
	valued []entry
	// sand is what a unit of each dimension is worth to sand.
	sand []float64
	// costs are by bin, with the duals of the sides.
	costs []float64
	// demand is the worth of the whole job, and sides that of the sides' right-hand sides.
	demand, sides float64
}

func (r *relaxation) prices(duals []float64) prices {
	p := prices{values: make([]float64, len(r.shapes)), sand: make([]float64, r.dims), costs: make([]float64, len(r.bins))}
	for b := range r.bins {
		p.costs[b] = r.bins[b].cost
	}
	for i := len(duals) - 1; i >= 0; i-- {
		dual := max(0, duals[i])
		switch {
		case i >= r.firstSide():
			p.sides += mul(dual, r.rhs[i])
			addScaled(p.costs, -dual, r.sides[i-r.firstSide()].weights)
			continue
		case i >= len(r.tracked):
			p.sand[i-len(r.tracked)] = mul(dual, r.sandScale[i-len(r.tracked)])
		default:
			s := r.tracked[i].shape
			p.values[s] = dual - dot(p.sand, r.shapes[s].size)
		}
		p.demand += mul(dual, r.rhs[i])
	}
	p.valued = byValue(slices.DeleteFunc(slices.Clone(r.tracked), func(e entry) bool { return p.values[e.shape] <= 1e-12 }), p.values)
	return p
}

// swap tries each pattern in use with one copy taken out and the room refilled, and returns how many
// better patterns that gave.
func (r *relaxation) swap(w *meter) (found int) {
	p := r.prices(r.lp.duals)
	x := exchange{offered: p.valued, values: p.values, held: make([]int64, len(r.shapes))}
	for _, c := range slices.Clone(r.lp.basis) {
		if c.pattern == nil || len(c.pattern.items) == 0 {
			continue
		}
		better := *c.pattern
		for range 3 {
			change := r.bestSwap(better, x, w)
			if change == nil {
				break
			}
			better.items = merge(better.items, change, 1)
		}
		if r.add(better, w) {
			found++
		}
	}
	return found
}

// depth is how hard the knapsacks search.
type depth struct {
	steps  int
	tables bool
	// slack is the gain, as a share of a bin's cost, that is not worth proving absent.
	slack float64
}

// price searches every bin at some duals, and takes the bound that they give. It returns how many
// patterns would lower the LP's cost, and whether some search was cut short.
func (r *relaxation) price(duals []float64, d depth, parallel bool, sacks *[lanes]knapsack, w *meter) (found int, open bool) {
	p := r.prices(duals)
	most, best, cutShort := make([]float64, len(r.bins)), make([][][]entry, len(r.bins)), make([]bool, len(r.bins))
	search := func(k *knapsack, first, stride int, w *meter) {
		for b := first; b < len(r.bins); b += stride {
			most[b], best[b], cutShort[b] = r.priceBin(k, b, &p, d, w)
		}
	}
	if parallel {
		w.together(1, func(lane int, w *meter) { search(&sacks[lane], lane, lanes, w) })
	} else {
		search(&sacks[0], 0, 1, w)
	}
	bound, theta := r.lagrangian(&p, most)
	if bound > r.bound {
		r.bound, r.centre = bound, duals
	}
	if bound > r.proved {
		r.proved, r.wastes = bound, most
		for b := range most {
			r.wastes[b] = max(0, p.costs[b]-mul(theta, most[b]))
		}
	}
	for b := range best {
		if p.costs[b] < 0 && !r.bins[b].retired {
			best[b] = append(best[b], nil)
		}
		for _, items := range best[b] {
			if r.add(pattern{b, items}, w) {
				found++
			}
		}
	}
	return found, slices.Contains(cutShort, true)
}

// priceBin returns the most that a pattern of one bin can be worth, and the best loads that it found among
// those worth more than the bin costs.
func (r *relaxation) priceBin(k *knapsack, b int, p *prices, d depth, w *meter) (most float64, loads [][]entry, cutShort bool) {
	b0 := &r.bins[b]
	if b0.nodesIn(r.job.room) == 0 {
		return 0, nil, false
	}
	empty := dot(p.sand, b0.capacity)
	beat, slack := p.costs[b]-empty, mul(b0.cost, d.slack)
	most = k.load(b0, b0.capacity, p.valued, p.values, w)
	if most > beat && r.multipliers[b] != nil {
		most = min(most, k.weigh(r.multipliers[b], w))
	}
	if most > beat && len(k.goods) > 0 {
		r.multipliers[b] = k.relaxed(w)
		most = min(most, k.weigh(r.multipliers[b], w))
	}
	if most <= beat+slack || len(k.goods) == 0 {
		return empty + most, nil, false
	}
	k.dropDominated(w)
	k.order(w)
	const untabled, mostLoads = 20_000, 8
	steps := d.steps
	if d.tables {
		steps = untabled
	}
	finished := k.search(max(0, beat), slack, steps, w)
	if len(k.best) > 0 {
		loads = [][]entry{k.found()}
	}
	if !finished && d.tables && !w.spent() {
		most = min(most, k.tabulate(d.steps, w))
		finished = k.search(k.bestValue, slack, max(d.steps, 2*untabled), w)
		loads = append(loads, k.passed[max(0, len(k.passed)-mostLoads):]...)
	}
	if finished {
		most = min(most, k.floor)
	}
	return empty + math.Max(most, 0), loads, !finished
}
