package solver

// This stage shrinks the problem without changing its optimum. Like items become one shape. Each
// dimension is divided by the common divisor of its sizes, and dropped if it never binds. A type goes
// if another is as large, as cheap, as welcoming and as free of limits.

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// shape is items that can stand in for each other.
type shape struct {
	size    []int64
	perNode int64
	allowed []bool // by the problem's types; nil allows all
	items   []int
	count   int64
	bulk    float64 // the size as one number, to order shapes by
}

// bin is a type that is worth buying.
type bin struct {
	typ      int
	capacity []int64
	price    int64
	cost     float64 // the price over model.unit
	uses     []int64 // of each of the model's limits
	// retired is set, in one search's own copy, once no cheaper plan than its best can have the bin.
	retired bool
}

// model is the shrunken problem, which never changes.
type model struct {
	dims   int
	shapes []shape // the bulkiest first
	bins   []bin   // the cheapest first
	room   []int64 // of each limit; paid nodes have one each
	unit   float64 // the highest price, which scales the LP's costs
	step   int64   // divides every price, and so every plan's cost

	outlines []outline // by shape
	shifts   [outlineDims]uint8
}

// entry is some copies of a shape. Lists of entries are in the order of the shapes.
type entry struct {
	shape int
	n     int64
}

// job is what is left to place, and what is left of each limit.
type job struct {
	items []entry
	room  []int64
}

func (m *model) whole() job {
	j := job{room: m.room}
	for s := range m.shapes {
		j.items = append(j.items, entry{s, m.shapes[s].count})
	}
	return j
}

// fits returns how many copies of a shape, of at most most, fit in what is free of a bin.
func (m *model) fits(s int, b *bin, free []int64, most int64) int64 {
	sh := &m.shapes[s]
	if sh.allowed != nil && !sh.allowed[b.typ] {
		return 0
	}
	return copiesIn(free, sh.size, min(most, sh.perNode))
}

func holds(free, size []int64) bool {
	free = free[:len(size)]
	var short int64
	for d, need := range size {
		short |= free[d] - need
	}
	return short >= 0
}

func copiesIn(free, size []int64, most int64) int64 {
	for d, need := range size {
		if need > free[d] {
			return 0
		}
		if need*most > free[d] {
			most = free[d] / need
		}
	}
	return most
}

// nodesIn returns how many nodes of a bin the limits have room for.
func (b *bin) nodesIn(room []int64) int64 {
	if b.retired {
		return 0
	}
	most := int64(math.MaxInt64)
	for l, use := range b.uses {
		if use > 0 {
			most = min(most, room[l]/use)
		}
	}
	return most
}

// newModel takes counts[i] copies of item i, leaving out those that fit no type that can be had.
func newModel(p *Problem, counts []int64) *model {
	m := &model{}
	m.addBins(p)
	m.addShapes(p, counts)
	if len(m.shapes) == 0 {
		return m
	}
	m.scale()
	m.dropDominated()
	m.dropSlackDimensions()
	for _, b := range m.bins {
		m.unit, m.step = max(m.unit, float64(b.price), 1), gcd(m.step, b.price)
	}
	for b := range m.bins {
		m.bins[b].cost = float64(m.bins[b].price) / m.unit
	}
	m.step = max(m.step, 1)
	m.orderShapes()
	m.outlineShapes()
	return m
}

func (m *model) addBins(p *Problem) {
	for _, limit := range p.Limits {
		m.room = append(m.room, limit.Most)
	}
	for _, typ := range p.Types {
		if typ.Paid > 0 {
			m.room = append(m.room, typ.Paid)
		}
	}
	paid := len(p.Limits)
	for t, typ := range p.Types {
		b := bin{typ: t, capacity: slices.Clone(typ.Capacity), price: typ.Price, uses: make([]int64, len(m.room))}
		for l, limit := range p.Limits {
			b.uses[l] = limit.Weights[t]
		}
		if typ.Paid > 0 {
			b.uses[paid], paid = 1, paid+1
		}
		if m.dims = len(b.capacity); b.nodesIn(m.room) > 0 {
			m.bins = append(m.bins, b)
		}
	}
	slices.SortStableFunc(m.bins, func(a, b bin) int {
		return cmp.Or(cmp.Compare(a.price, b.price), slices.Compare(b.capacity, a.capacity))
	})
}

func (m *model) addShapes(p *Problem, counts []int64) {
	index := map[string]int{}
	var key []byte
	for i, item := range p.Items {
		fits := func(b bin) bool {
			return (item.Allowed == nil || item.Allowed[b.typ]) && holds(b.capacity, item.Size)
		}
		if counts[i] == 0 || !slices.ContainsFunc(m.bins, fits) {
			continue
		}
		key, _ = binary.Append(key[:0], binary.LittleEndian, item.Size) // integers and flags always encode
		key, _ = binary.Append(key, binary.LittleEndian, item.Allowed)
		s, known := index[string(key)]
		// A cap is on one item's copies, so an item that has one stands alone.
		if !known || item.PerNode > 0 {
			s = len(m.shapes)
			m.shapes = append(m.shapes, shape{size: slices.Clone(item.Size), allowed: item.Allowed, perNode: cmp.Or(item.PerNode, math.MaxInt64)})
			if item.PerNode == 0 {
				index[string(key)] = s
			}
		}
		m.shapes[s].items = append(m.shapes[s].items, i)
		m.shapes[s].count += counts[i]
	}
}

// scale divides each dimension by its sizes' common divisor, and cuts capacities to the total asked for.
func (m *model) scale() {
	for d := range m.dims {
		var divisor, total int64
		for _, s := range m.shapes {
			divisor, total = gcd(divisor, s.size[d]), total+s.size[d]*s.count
		}
		divisor = max(divisor, 1)
		for _, s := range m.shapes {
			s.size[d] /= divisor
		}
		for _, b := range m.bins {
			b.capacity[d] = min(b.capacity[d], total) / divisor
		}
	}
}

func (m *model) dropDominated() {
	var rules [][]bool
	seen := map[*bool]bool{}
	for _, s := range m.shapes {
		if s.allowed != nil && !seen[&s.allowed[0]] {
			seen[&s.allowed[0]], rules = true, append(rules, s.allowed)
		}
	}
	var kept []bin
	for _, b := range m.bins {
		dominates := func(other bin) bool {
			return holds(other.capacity, b.capacity) && holds(b.uses, other.uses) &&
				!slices.ContainsFunc(rules, func(allowed []bool) bool { return allowed[b.typ] && !allowed[other.typ] })
		}
		if !slices.ContainsFunc(kept, dominates) && m.holdsAny(&b) {
			kept = append(kept, b)
		}
	}
	m.bins = kept
}

func (m *model) holdsAny(b *bin) bool {
	for s := range m.shapes {
		if m.fits(s, b, b.capacity, 1) > 0 {
			return true
		}
	}
	return false
}

// dropSlackDimensions removes a dimension if, in every bin, another fills up first whatever goes in.
func (m *model) dropSlackDimensions() {
	for d := m.dims - 1; d >= 0 && m.dims > 1; d-- {
		// most[e] is the most of d that any shape takes for one unit of e.
		most := make([]float64, m.dims)
		var total int64
		for _, s := range m.shapes {
			total += s.size[d] * s.count
			for e := range most {
				if s.size[d] > 0 {
					most[e] = max(most[e], float64(s.size[d])/float64(s.size[e]))
				}
			}
		}
		binds := func(b bin) bool {
			for e := range most {
				if e != d && mul(most[e], float64(b.capacity[e]))*(1+1e-9) <= float64(b.capacity[d]) {
					return false
				}
			}
			return b.capacity[d] < total
		}
		if slices.ContainsFunc(m.bins, binds) {
			continue
		}
		m.dims--
		for s := range m.shapes {
			m.shapes[s].size = slices.Delete(m.shapes[s].size, d, d+1)
		}
		for b := range m.bins {
			m.bins[b].capacity = slices.Delete(m.bins[b].capacity, d, d+1)
		}
	}
}

// orderShapes rates a shape by the share that it takes of each dimension at that dimension's
// lowest price.
func (m *model) orderShapes() {
	rates := make([]float64, m.dims)
	for d := range rates {
		rates[d] = math.Inf(1)
		for _, b := range m.bins {
			if b.capacity[d] > 0 {
				rates[d] = min(rates[d], max(b.cost, 1e-6)/float64(b.capacity[d]))
			}
		}
		if math.IsInf(rates[d], 1) {
			rates[d] = 0
		}
	}
	for s := range m.shapes {
		m.shapes[s].bulk = dot(rates, m.shapes[s].size) + 1e-12
	}
	slices.SortStableFunc(m.shapes, func(a, b shape) int { return cmp.Compare(b.bulk, a.bulk) })
}
