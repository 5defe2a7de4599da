package solver

// A revised primal simplex with a dense inverse (Chvátal, Linear Programming, chapter 7), for
//
//	minimise c·x  subject to  Ax ≥ b, x ≥ 0.
//
// Columns can be added between solves, and the duals are always at hand: the two things that column
// generation needs and that gonum's simplex does not give. Its rounding errors can cost quality but
// never validity, since bound.go trusts no duals and check.go no plan.

import "math"

// column is one variable. Those without a pattern are each row's surplus and penalty.
type column struct {
	cells   []cell
	cost    float64
	reduced float64
	basic   bool
	pattern *pattern
}

type cell struct {
	row   int
	value float64
}

type simplex struct {
	columns []*column
	basis   []*column
	x       []float64   // of the basis
	inverse [][]float64 // by column
	duals   []float64
	ray     []float64
}

const (
	// optimality is the reduced cost, as a share of a column's cost, that is not worth a pivot.
	optimality = 1e-7
	// leastPivot keeps the inverse from blowing up.
	leastPivot = 1e-7
)

// newSimplex starts from the basis that meets each row by paying its penalty.
func newSimplex(rhs []float64, penalty float64) *simplex {
	m := len(rhs)
	s := &simplex{x: make([]float64, m), duals: make([]float64, m), ray: make([]float64, m)}
	cells := make([]float64, m*m)
	for r, b := range rhs {
		surplus := &column{cells: []cell{{r, -1}}}
		start := surplus
		s.columns = append(s.columns, surplus)
		if b > 0 {
			start = &column{cells: []cell{{r, 1}}, cost: penalty}
			s.columns = append(s.columns, start)
		}
		start.basic = true
		s.basis, s.inverse = append(s.basis, start), append(s.inverse, cells[r*m:(r+1)*m])
		s.inverse[r][r] = start.cells[0].value
		// Slightly unequal right-hand sides keep the simplex from cycling.
		s.x[r] = math.Abs(b) + mul(1e-8, float64(1+r*7919%101)/101)
	}
	return s
}

func (s *simplex) reducedCost(c *column) float64 {
	// Two sums, as each addition would otherwise wait for the last.
	duals, cells, even, odd := s.duals, c.cells, 0.0, 0.0
	for ; len(cells) >= 2; cells = cells[2:] {
		even, odd = even+mul(duals[cells[0].row], cells[0].value), odd+mul(duals[cells[1].row], cells[1].value)
	}
	if len(cells) > 0 {
		even += mul(duals[cells[0].row], cells[0].value)
	}
	return c.cost - (even + odd)
}

func (c *column) attractive(reduced float64) bool { return reduced < -mul(optimality, c.cost)-1e-12 }

func (s *simplex) objective() (sum float64) {
	for i, c := range s.basis {
		sum += mul(c.cost, s.x[i])
	}
	return sum
}

// solve pivots until no column is attractive, or until the meter is spent.
func (s *simplex) solve(w *meter) {
	m := len(s.basis)
	for r, inverse := range s.inverse {
		s.duals[r] = 0
		for i, c := range s.basis {
			s.duals[r] += mul(c.cost, inverse[i])
		}
	}
	w.spend(m * m)
	// Between looks at every column, pivots choose among those that were attractive at the last.
	var shortlist []*column
	for pivots := 0; pivots < 50*m+100 && (pivots%16 != 15 || !w.spent()); pivots++ {
		var enter *column
		if pivots%8 != 0 {
			enter, shortlist = s.choose(shortlist, shortlist[:0], w)
		}
		if enter == nil {
			enter, shortlist = s.choose(s.columns, shortlist[:0], w)
		}
		if enter == nil || !s.pivot(enter, w) {
			return
		}
	}
}

// choose returns the most attractive of some columns for its cost, and adds all that are to a list.
func (s *simplex) choose(columns, attractive []*column, w *meter) (*column, []*column) {
	var best *column
	most, work := 0.0, 0
	for _, c := range columns {
		if c.basic {
			continue
		}
		work += 9 + len(c.cells)
		if c.reduced = s.reducedCost(c); c.attractive(c.reduced) {
			attractive = append(attractive, c)
			if score := -c.reduced / (c.cost + 0.02); score > most {
				best, most = c, score
			}
		}
	}
	w.spend(work)
	return best, attractive
}

func (s *simplex) pivot(enter *column, w *meter) bool {
	clear(s.ray)
	for _, each := range enter.cells {
		addScaled(s.ray, each.value, s.inverse[each.row])
	}
	leave, step := -1, math.Inf(1)
	for i, rate := range s.ray {
		if rate > leastPivot {
			if ratio := max(0, s.x[i]) / rate; ratio < step || ratio == step && rate > s.ray[leave] {
				leave, step = i, ratio
			}
		}
	}
	if leave < 0 {
		return false
	}
	addScaled(s.x, -step, s.ray)
	s.x[leave] = step
	updated := len(enter.cells) + 6
	for r, inverse := range s.inverse {
		if t := inverse[leave] / s.ray[leave]; math.Abs(t) > 1e-13 {
			addScaled(inverse, -t, s.ray)
			inverse[leave] = t
			s.duals[r] += mul(enter.reduced, t)
			updated++
		}
	}
	w.spend(updated * (len(s.ray)/2 + 12))
	s.basis[leave].basic, enter.basic, s.basis[leave] = false, true, enter
	return true
}

// addScaled is where the simplex spends its time, and is unrolled for that reason.
func addScaled(to []float64, factor float64, from []float64) {
	for len(to) >= 4 && len(from) >= 4 {
		to[0] += mul(factor, from[0])
		to[1] += mul(factor, from[1])
		to[2] += mul(factor, from[2])
		to[3] += mul(factor, from[3])
		to, from = to[4:], from[4:]
	}
	for i := range to {
		to[i] += mul(factor, from[i])
	}
}
