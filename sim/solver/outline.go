package solver

import "math/bits"

// outline is the first four dimensions of a size in one word, each rounded down to 15 bits. One
// subtraction compares them all (Lamport, "Multiple Byte Processing with Full-Word Instructions", 1975),
// which rules out most of what does not fit.
type outline uint64

const (
	outlineDims = 4
	guardBits   = 0x8000_8000_8000_8000
)

// mayHold is true whenever the room holds the size, and seldom otherwise.
func (room outline) mayHold(size outline) bool { return ((room|guardBits)-size)&guardBits == guardBits }

// outlineOf takes a size or a room that some bin holds.
func (m *model) outlineOf(size []int64) (o outline) {
	for d, amount := range size[:min(len(size), outlineDims)] {
		o = o<<16 | outline(amount>>m.shifts[d])
	}
	return o
}

func (m *model) outlineShapes() {
	for d := range min(m.dims, outlineDims) {
		for _, b := range m.bins {
			m.shifts[d] = max(m.shifts[d], uint8(max(0, bits.Len64(uint64(b.capacity[d]))-15)))
		}
	}
	m.outlines = make([]outline, len(m.shapes))
	for s := range m.shapes {
		m.outlines[s] = m.outlineOf(m.shapes[s].size)
	}
}
