package solver

// Any duals that are not negative give a lower bound, once it is known what a pattern of each bin can
// at most be worth (Lagrangian relaxation; Lübbecke and Desrosiers, "Selected Topics in Column
// Generation", 2005). Scale the duals of the items by θ. Every plan then costs at least
//
//	θ·demand + sides − Σ nodes(b) · max(0, θ·most(b) − cost(b))
//
// where nodes(b) is the most nodes of bin b that a plan can have: no more than the limits allow, nor
// than there are items. This is concave in θ, so its best is where some bin's term turns on. For bins
// without limits that is Farley's bound (1990).

import (
	"cmp"
	"math"
	"slices"
)

// floatSlack is far above the relative error of the sums here and in the knapsacks. It is taken off
// in the safe direction.
const floatSlack = 1e-9

// lagrangian returns the bound, and its θ.
func (r *relaxation) lagrangian(p *prices, most []float64) (value, theta float64) {
	type term struct{ nodes, worth, cost float64 }
	items := copies(r.job.items)
	value, slope := p.sides-mul(math.Abs(p.sides), floatSlack), mul(p.demand, 1-floatSlack)
	var terms []term
	for b := range r.bins {
		t := term{float64(min(items, r.bins[b].nodesIn(r.job.room))), mul(most[b], 1+floatSlack), p.costs[b] - mul(r.bins[b].cost, floatSlack)}
		if t.cost <= 0 {
			value, slope = value+mul(t.nodes, t.cost), slope-mul(t.nodes, t.worth)
		} else if t.worth > 0 && t.nodes > 0 {
			terms = append(terms, t)
		}
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.cost/a.worth, b.cost/b.worth) })
	for _, t := range terms {
		if slope <= 0 {
			break
		}
		next := t.cost / t.worth
		value, theta, slope = value+mul(slope, next-theta), next, slope-mul(t.nodes, t.worth)
	}
	if slope > 0 {
		// The bound grows for ever, so no plan exists. Any θ will show that well enough.
		return value + mul(slope, max(1, theta)), theta + max(1, theta)
	}
	return value, theta
}

// retire takes from the search each bin of which one node wastes more than the gap that is left
// (reduced-cost fixing). Later bounds then hold only for plans that are cheaper than the best.
func (s *search) retire(r *relaxation) {
	if !s.best.done() {
		return
	}
	for b, waste := range r.wastes {
		inUse := func(each batch) bool { return each.bin == b }
		if s.priceOf(r.proved+waste) > s.best.price && !slices.ContainsFunc(s.best.batches, inUse) {
			s.bins[b].retired = true
		}
	}
}

// priceOf turns a bound in the LP's costs into the least price that a plan can have.
func (m *model) priceOf(bound float64) int64 {
	price := min(mul(mul(max(0, bound), m.unit), 1-floatSlack), maxSum)
	return int64(math.Ceil(price/float64(m.step))) * m.step
}
