package solver

import (
	"context"
	"fmt"
)

// Effort is how much work a search may do.
type Effort string

// The efforts.
const (
	Quick    Effort = "quick"
	Normal   Effort = "normal"
	Thorough Effort = "thorough"
)

type settings struct {
	// work is the most for any problem, and workPerCopy keeps small ones from taking it all.
	work, workPerCopy int64
	// rows is the most shapes that the LP tracks from the start.
	rows int
	// gap is close enough to stop at, and tolerance is the same for the LP alone.
	gap, tolerance float64
	// steps is goal.steps.
	steps int
	// hurried is set for a small share of an effort, whose stages must not run far past their meters.
	hurried bool
}

const millisecond = 1_000_000

var efforts = map[Effort]settings{
	Quick:    {work: 70 * millisecond, workPerCopy: millisecond / 20, rows: 128, gap: 0.008, tolerance: 0.004, steps: 10_000},
	Normal:   {work: 520 * millisecond, workPerCopy: 20 * millisecond, rows: 160, gap: 0.001, tolerance: 0.0006, steps: 40_000},
	Thorough: {work: 6000 * millisecond, workPerCopy: 200 * millisecond, rows: 320, gap: 0.0002, tolerance: 0.0001, steps: 1_000_000},
}

// Solve returns a checked plan. Items that fit no type, or that the limits keep out, are in its
// Unplaced, and the rest are still packed. It returns the context's error if that ends first.
func Solve(ctx context.Context, p *Problem, effort Effort) (*Plan, error) {
	return SolveShare(ctx, p, effort, 1)
}

// SolveShare is Solve with a share of the effort's work, for a problem that is one part of a question.
func SolveShare(ctx context.Context, p *Problem, effort Effort, share float64) (*Plan, error) {
	s, known := efforts[effort]
	if !known {
		return nil, fmt.Errorf("solver: unknown effort %q", effort)
	}
	if err := p.validate(); err != nil {
		return nil, err
	}
	counts := make([]int64, len(p.Items))
	var total int64
	for i, item := range p.Items {
		counts[i], total = item.Count, total+item.Count
	}
	w := &meter{ctx: ctx, limit: int64(mul(share, float64(min(s.work, s.workPerCopy*min(total+20, s.work)))))}
	s.hurried = share < 1 && w.limit < 10*millisecond
	m := newModel(p, counts)
	best, bound := m.solveDistinct(p.MaxTypes, s, w)
	plan := m.plan(p, best)
	if !best.done() {
		// That bound was for items which the plan lacks.
		for _, u := range plan.Unplaced {
			counts[u.Item] -= u.Copies
		}
		w.limit += w.limit / 4
		placed := newModel(p, counts)
		var other *fleet
		if other, bound = placed.solveDistinct(p.MaxTypes, s, w); other.done() && other.price < best.price {
			plan = placed.plan(p, other)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	plan.Bound = bound
	if err := Check(p, plan); err != nil {
		return nil, fmt.Errorf("solver: a fault in headroom gave a wrong plan: %w", err)
	}
	return plan, nil
}
