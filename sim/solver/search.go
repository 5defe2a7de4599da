package solver

import "slices"

// The stages in order: pour by the resource LP, generate patterns and dive, then improve. Each is
// skipped once the plan is close enough to the bound.

// search is the state of one solve.
type search struct {
	*model
	settings
	sacks [lanes][lanes]knapsack
	best  *fleet
	bound int64
}

func (s *search) offer(f *fleet) {
	if f != nil && f.better(s.best) {
		s.best = f
	}
}

// target is the price at which to stop. A few nodes are worth closing the gap on entirely.
func (s *search) target() int64 {
	if s.gap < efforts[Normal].gap && s.best.nodes() < 30 {
		return s.bound
	}
	return s.bound + int64(mul(float64(s.bound), s.gap))
}

func (s *search) closed() bool { return s.best.done() && s.best.price <= s.target() }

// mayStop lets a search with only a share of its effort end on a poured plan that is near the bound.
func (s *search) mayStop(w *meter) bool {
	return s.hurried && w.used > w.limit/2 && s.best.done() && s.best.price < s.bound+s.bound/16
}

func (s *search) diver(lane int, g *guide, rows int) diver {
	return diver{greedy: greedy{model: s.model, guide: g, sack: &s.sacks[lane][0], steps: 300, hurried: s.hurried}, sacks: &s.sacks[lane], rows: rows, tolerance: max(s.tolerance, 0.001)}
}

// remainderRows is how many shapes are tracked in LPs that are solved many times.
const remainderRows = 40

// solve returns the best fleet that it finds, and a bound on one that places everything.
func (m *model) solve(settings settings, w *meter) (*fleet, int64) {
	whole := m.whole()
	if len(whole.items) == 0 {
		return newFleet(whole), 0
	}
	m = new(*m)
	m.bins = slices.Clone(m.bins)
	s := &search{model: m, settings: settings}
	for i := range s.sacks {
		for j := range s.sacks[i] {
			s.sacks[i][j].model = m
		}
	}

	// The resource LP and its poured plan are enough where items are small beside nodes.
	r := m.relax(whole, 0, nil)
	r.seed(start{}, w)
	r.lp.solve(&meter{ctx: w.ctx, limit: maxSum})
	r.price(slices.Clone(r.lp.duals), depth{}, false, &s.sacks[0], w)
	g := r.guide(nil, &s.sacks[0][0], w)
	s.bound = m.priceOf(r.bound)
	share := w.part(0.15)
	s.offer(s.diver(0, g, remainderRows).dive(r, share))
	w.settle(share)

	// Of many shapes, twice as many are tracked each time, for as long as that raises the bound.
	rows := s.rows
	if len(m.shapes) > min(rows, efforts[Normal].rows) {
		rows = firstRows
	}
	for resources := r; !s.closed() && w.ctx.Err() == nil && !s.mayStop(w); rows *= 2 {
		before := s.bound
		s.retire(r)
		r, g = s.generate(resources, r, rows, g, w)
		if rows >= min(len(m.shapes), mostRows) || s.bound-before < (s.best.price-before)/20 || w.used > w.limit/2 {
			break
		}
	}
	s.improve(r, g, w)
	if s.best.done() {
		s.bound = min(s.bound, s.best.price)
	}
	return s.best, s.bound
}

const firstRows, mostRows = 64, 1024

// generate solves the pattern LP, starting from the resource LP's duals and the patterns of the last
// LP, and dives from it.
func (s *search) generate(resources, last *relaxation, rows int, g *guide, w *meter) (*relaxation, *guide) {
	r := s.relax(resources.job, rows, nil)
	r.bound = resources.bound
	for _, e := range r.tracked {
		r.centre = append(r.centre, dot(g.rates, s.shapes[e.shape].size))
	}
	if r.sandScale != nil {
		r.centre = append(r.centre, resources.lp.duals[:s.dims]...)
	}
	r.centre = append(r.centre, resources.lp.duals[s.dims:]...)
	var patterns []pattern
	for _, u := range last.solution() {
		patterns = append(patterns, u.pattern)
	}
	for _, b := range s.best.batches {
		patterns = append(patterns, b.pattern)
	}
	r.seed(start{others: patterns}, w)

	// Where pouring came close, the bound is already good and repacking has more to give.
	share := w.part(0.55)
	if s.best.price < s.bound+s.bound/40 {
		share = w.part(0.2)
	}
	r.generate(goal{tolerance: s.tolerance, prove: true, steps: s.steps, parallel: true, enough: float64(s.best.price) / s.unit / (1 + s.gap)}, &s.sacks[0], share)
	w.settle(share)
	s.bound = max(s.bound, s.priceOf(r.bound))
	s.retire(r)
	g = r.guide(g.rates, &s.sacks[0][0], w)
	if !s.closed() {
		var dived [lanes]*fleet
		w.together(0.3, func(lane int, w *meter) {
			d := s.diver(lane, g, rows)
			if lane > 0 {
				d.rows = remainderRows
			}
			dived[lane] = d.dive(r, w)
		})
		s.offer(dived[0])
		s.offer(dived[1])
	}
	return r, g
}
