package solver

// A swap takes a copy or two out of a pattern and refills the room with offered items, from the most
// valuable down. It is the cheap step of both pricing and squeezing.

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// exchange is what a pattern may swap with.
type exchange struct {
	offered []entry // the most valuable first
	values  []float64
	// held is working space by shape, all zero between swaps.
	held []int64
	// pooled is set if the offered copies are besides the pattern's own, and not a total that includes them.
	pooled bool
	// random, if set, adds tries that take out two copies.
	random *rand.Rand
}

func byValue(items []entry, values []float64) []entry {
	slices.SortStableFunc(items, func(a, b entry) int { return cmp.Compare(values[b.shape], values[a.shape]) })
	return items
}

// bestSwap returns the change to a pattern that gains the most, or nil if none gains.
func (m *model) bestSwap(p pattern, x exchange, w *meter) []entry {
	b, free := &m.bins[p.bin], m.free(p)
	for _, e := range p.items {
		x.held[e.shape] = e.n
	}
	var change, trial []entry
	most, room, looked := mul(b.cost, optimality)+1e-12, make([]int64, m.dims), 0
	try := func(out ...int) {
		copy(room, free)
		gain := 0.0
		trial = trial[:0]
		for _, s := range out {
			for d, size := range m.shapes[s].size {
				room[d] += size
			}
			gain, trial = gain-x.values[s], append(trial, entry{s, -1})
		}
		outlines, left := m.outlines, m.outlineOf(room)
		for _, in := range x.offered {
			if !left.mayHold(outlines[in.shape]) || slices.Contains(out, in.shape) {
				continue
			}
			sh := &m.shapes[in.shape]
			if !x.pooled {
				in.n -= x.held[in.shape]
			}
			if n := m.fits(in.shape, b, room, min(in.n, sh.perNode-x.held[in.shape])); n > 0 {
				for d, size := range sh.size {
					room[d] -= n * size
				}
				gain, trial = gain+mul(x.values[in.shape], float64(n)), append(trial, entry{in.shape, n})
				left = m.outlineOf(room)
			}
		}
		if looked += 30 + len(x.offered); gain > most {
			most, change = gain, append(change[:0], trial...)
		}
	}
	try()
	for i, e := range p.items {
		try(e.shape)
		if x.random != nil && i > 0 {
			try(e.shape, p.items[x.random.IntN(i)].shape)
		}
	}
	for _, e := range p.items {
		x.held[e.shape] = 0
	}
	w.spend(150 + 2*looked)
	return sortEntries(change)
}
