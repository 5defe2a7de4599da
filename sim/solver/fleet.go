package solver

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// pattern is what one node holds.
type pattern struct {
	bin   int
	items []entry
}

// batch is like nodes.
type batch struct {
	pattern
	nodes int64
}

// fleet is a plan in the model's terms, with what it leaves undone.
type fleet struct {
	batches []batch
	price   int64
	left    job
}

func newFleet(j job) *fleet { return &fleet{left: job{slices.Clone(j.items), slices.Clone(j.room)}} }

func (f *fleet) clone() *fleet {
	c := newFleet(f.left)
	c.batches, c.price = slices.Clone(f.batches), f.price
	return c
}

func (f *fleet) done() bool { return len(f.left.items) == 0 }

func copies(items []entry) (n int64) {
	for _, e := range items {
		n += e.n
	}
	return n
}

// better prefers a fleet that places more, and then one that costs less.
func (f *fleet) better(other *fleet) bool {
	return other == nil || cmp.Or(cmp.Compare(copies(f.left.items), copies(other.left.items)), cmp.Compare(f.price, other.price)) < 0
}

func (f *fleet) nodes() (n int64) {
	for _, b := range f.batches {
		n += b.nodes
	}
	return n
}

func find(items []entry, shape int) (int, bool) {
	// A list that has lost no shape up to this one has it at its own number.
	if shape < len(items) && items[shape].shape == shape {
		return shape, true
	}
	return slices.BinarySearchFunc(items, shape, func(e entry, s int) int { return e.shape - s })
}

// cut returns a pattern's items without those that are no longer left.
func cut(items, left []entry) []entry {
	kept := make([]entry, 0, len(items))
	for _, e := range items {
		if i, ok := find(left, e.shape); ok {
			kept = append(kept, entry{e.shape, min(e.n, left[i].n)})
		}
	}
	return kept
}

// repeats returns how many nodes of a pattern what is left can fill.
func repeats(items, left []entry) int64 {
	most := int64(math.MaxInt64)
	for _, e := range items {
		i, ok := find(left, e.shape)
		if !ok {
			return 0
		}
		most = min(most, left[i].n/e.n)
	}
	return most
}

// merge returns a + times x b.
func merge(a, b []entry, times int64) []entry {
	sum := make([]entry, 0, len(a)+len(b))
	for len(a) > 0 || len(b) > 0 {
		var e entry
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].shape < b[0].shape:
			e, a = a[0], a[1:]
		case len(a) == 0 || b[0].shape < a[0].shape:
			e, b = entry{b[0].shape, times * b[0].n}, b[1:]
		default:
			e, a, b = entry{a[0].shape, a[0].n + times*b[0].n}, a[1:], b[1:]
		}
		if e.n != 0 {
			sum = append(sum, e)
		}
	}
	return sum
}

func sortEntries(items []entry) []entry {
	slices.SortFunc(items, func(a, b entry) int { return a.shape - b.shape })
	return items
}

// buy adds up to so many nodes of a pattern, as far as items and limits go, and returns how many.
func (m *model) buy(f *fleet, p pattern, nodes int64) int64 {
	if len(p.items) == 0 {
		return 0
	}
	if nodes = min(nodes, repeats(p.items, f.left.items), m.bins[p.bin].nodesIn(f.left.room)); nodes > 0 {
		f.batches = append(f.batches, batch{p, nodes})
		m.account(f, p, nodes)
	}
	return nodes
}

// account takes what some nodes hold and use off what is left. Negative nodes give it back.
func (m *model) account(f *fleet, p pattern, nodes int64) {
	b := &m.bins[p.bin]
	f.price += b.price * nodes
	f.left.items = merge(f.left.items, p.items, -nodes)
	for l, use := range b.uses {
		f.left.room[l] -= use * nodes
	}
}

// free returns what a pattern leaves of its bin.
func (m *model) free(p pattern) []int64 {
	free := slices.Clone(m.bins[p.bin].capacity)
	for _, e := range p.items {
		for d, size := range m.shapes[e.shape].size {
			free[d] -= size * e.n
		}
	}
	return free
}

// cheapest returns the cheapest bin that holds some items and that the limits allow, or -1.
func (m *model) cheapest(items []entry, room []int64, w *meter) int {
	load := make([]int64, m.dims)
	for _, e := range items {
		if e.n > m.shapes[e.shape].perNode {
			return -1
		}
		for d, size := range m.shapes[e.shape].size {
			load[d] += size * e.n
		}
	}
	w.spend(40 + 3*len(m.bins) + 4*len(items))
	for b := range m.bins {
		b0 := &m.bins[b]
		if holds(b0.capacity, load) && b0.nodesIn(room) > 0 &&
			!slices.ContainsFunc(items, func(e entry) bool { return m.fits(e.shape, b0, b0.capacity, 1) == 0 }) {
			return b
		}
	}
	return -1
}

// shrink moves a pattern to the cheapest bin that holds it.
func (m *model) shrink(p pattern, room []int64, w *meter) pattern {
	if b := m.cheapest(p.items, room, w); b >= 0 && m.bins[b].price < m.bins[p.bin].price {
		p.bin = b
	}
	return p
}

func worth(items []entry, values []float64) (sum float64) {
	for _, e := range items {
		sum += mul(values[e.shape], float64(e.n))
	}
	return sum
}

// halve deals a fleet's nodes into two, each with half of what is left of the limits, so that both
// lanes can work on it at once.
func (m *model) halve(f *fleet, random *rand.Rand) (halves [lanes]*fleet) {
	halves[0], halves[1] = newFleet(f.left), newFleet(job{room: f.left.room})
	for l, room := range f.left.room {
		halves[0].left.room[l], halves[1].left.room[l] = room-room/2, room/2
	}
	for _, b := range f.batches {
		first := (b.nodes + int64(random.IntN(2))) / 2
		for lane, nodes := range [lanes]int64{first, b.nodes - first} {
			if nodes > 0 {
				halves[lane].batches = append(halves[lane].batches, batch{b.pattern, nodes})
				halves[lane].price += m.bins[b.bin].price * nodes
			}
		}
	}
	return halves
}

// join undoes halve, and brings like nodes together.
func join(parts ...*fleet) *fleet {
	f := &fleet{left: job{room: make([]int64, len(parts[0].left.room))}}
	index := map[uint64]int{}
	for _, part := range parts {
		f.price, f.left.items = f.price+part.price, merge(f.left.items, part.left.items, 1)
		for l, room := range part.left.room {
			f.left.room[l] += room
		}
		for _, b := range part.batches {
			if i, known := index[b.hash()]; known && f.batches[i].bin == b.bin && slices.Equal(f.batches[i].items, b.items) {
				f.batches[i].nodes += b.nodes
			} else {
				index[b.hash()], f.batches = len(f.batches), append(f.batches, b)
			}
		}
	}
	return f
}
