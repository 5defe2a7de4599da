package solver

// Diving rounds the LP to whole nodes: buy the whole part of its solution, or else its largest
// fractions, pour sand into them, and solve the LP of what is left (Sadykov et al., "Primal Heuristics
// for Branch and Price", 2019). The last nodes are where rounding costs most, so the greedy is tried
// on the remainder at each step, and the best of all these plans is kept.

import (
	"cmp"
	"slices"
)

// diver holds the settings of a dive.
type diver struct {
	greedy
	sacks *[lanes]knapsack
	// rows is how many shapes the LPs of the remainders track.
	rows      int
	tolerance float64
	parallel  bool
}

// dive returns the best fleet that it finds from a solved relaxation, or nil if none is under the ceiling.
func (d diver) dive(r *relaxation, w *meter) *fleet {
	var best *fleet
	f := newFleet(r.job)
	for {
		bought := d.round(r, f, w)
		last := !bought || f.done() || w.spent()
		if last || len(f.left.items) <= mostGoods {
			if whole := d.complete(f, w); whole != nil && whole.better(best) {
				if best = whole; whole.done() {
					d.ceiling = whole.price
				}
			}
		}
		if last {
			return best
		}
		patterns := r.start(1)
		r = d.relax(f.left, d.rows, nil)
		r.seed(patterns, w)
		share := w.part(0.3)
		r.generate(goal{tolerance: d.tolerance, parallel: d.parallel && len(r.tracked) > 30}, d.sacks, share)
		w.settle(share)
		if d.ceiling > 0 && f.price+d.priceOf(r.bound) >= d.ceiling {
			return best
		}
	}
}

type portion struct {
	pattern
	x float64
}

func (r *relaxation) solution() []portion {
	var used []portion
	for i, c := range r.lp.basis {
		if c.pattern != nil && r.lp.x[i] > 1e-6 {
			used = append(used, portion{*c.pattern, r.lp.x[i]})
		}
	}
	return used
}

// round buys nodes from the LP's solution, and reports whether it bought any.
func (d *diver) round(r *relaxation, f *fleet, w *meter) bool {
	used := r.solution()
	var wanted []batch
	for _, u := range used {
		if nodes := int64(u.x + 1e-6); nodes > 0 {
			wanted = append(wanted, batch{u.pattern, nodes})
		}
	}
	if len(wanted) == 0 {
		rank := make(map[uint64]float64, len(used))
		for _, u := range used {
			if rank[u.hash()] = u.x; d.random != nil {
				rank[u.hash()] += mul(0.3, d.random.Float64())
			}
		}
		slices.SortStableFunc(used, func(a, b portion) int { return cmp.Compare(rank[b.hash()], rank[a.hash()]) })
		for _, u := range used[:min(len(used), 1+len(used)/10)] {
			wanted = append(wanted, batch{u.pattern, 1})
		}
	}
	before := len(f.batches)
	if r.sandScale != nil {
		d.pourInto(wanted, r, f, w)
		return len(f.batches) > before
	}
	for _, b := range wanted {
		if d.buy(f, b.pattern, b.nodes) == 0 && len(f.batches) == before {
			d.buy(f, d.shrink(pattern{b.bin, cut(b.items, f.left.items)}, f.left.room, w), 1)
		}
		w.spend(100 + 6*len(f.left.items))
	}
	return len(f.batches) > before
}

// pourInto buys the wanted nodes with sand in them. It takes turns between the patterns, so that each
// has its pick of the sand.
func (d *diver) pourInto(wanted []batch, r *relaxation, f *fleet, w *meter) {
	rates := r.prices(r.lp.duals).sand
	if dot(rates, r.shapes[r.job.items[len(r.tracked)].shape].size) == 0 {
		rates = d.rates
	}
	firstSand := r.job.items[len(r.tracked)].shape
	pace := d.paceOf(r.job.items[len(r.tracked):], wanted)
	turns := int64(max(64, len(f.left.items)/256))
	done := make([]int64, len(wanted))
	for turn := int64(1); turn <= turns; turn++ {
		held := f.holdBack(firstSand, int(turns-turn)/3+1)
		for i, b := range wanted {
			for due := (b.nodes*turn + turns/2) / turns; done[i] < due && w.ctx.Err() == nil; {
				p := pattern{b.bin, cut(b.items, f.left.items)}
				at, _ := find(f.left.items, firstSand)
				p.items = merge(p.items, d.pour(p, f.left.items[at:], rates, pace, w), 1)
				if len(p.items) == 0 {
					break
				}
				p = d.shrink(p, f.left.room, w)
				done[i] += max(1, d.buy(f, p, min(due-done[i], max(1, repeats(p.items, f.left.items)/2))))
				w.spend(4 * len(f.left.items))
			}
		}
		f.left.items = merge(f.left.items, held, 1)
	}
}

// mostSand is the most shapes that are poured from at once. Pouring a node reads them all, so that
// time would otherwise grow with nodes times shapes.
const mostSand = 3000

// holdBack leaves an even sample of plentiful sand to be placed, one shape in every stride, and returns the rest.
func (f *fleet) holdBack(firstSand, stride int) (held []entry) {
	at, _ := find(f.left.items, firstSand)
	sand := f.left.items[at:]
	if len(sand) <= mostSand {
		return nil
	}
	f.left.items = slices.Clone(f.left.items[:at])
	for i, e := range sand {
		if i%stride == 0 {
			f.left.items = append(f.left.items, e)
		} else {
			held = append(held, e)
		}
	}
	return held
}
