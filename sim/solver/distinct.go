package solver

// A limit on distinct types makes the choice of types a search of its own. Each subset is rated by a
// small LP. Few subsets are all rated, and the least of their bounds is then a bound on the whole. Of
// many, a local search rates those that one exchange at a time leads to, and the bound is that of the
// problem without the limit. The best rated are solved in full.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	mostSubsets = 200 // that are all rated
	ratingRows  = 24
)

type subset struct {
	bins   []int // in order, without those that are paid for
	rating float64
	bound  int64
}

// chooser is the search for a subset.
type chooser struct {
	*model
	most    int
	hurried bool
	sacks   [lanes]knapsack
	// bought are the bins that have a price, those on which the plan without the limit spends most first.
	bought []int
	rated  map[string]*subset
}

func (m *model) solveDistinct(most int, s settings, w *meter) (*fleet, int64) {
	c := &chooser{model: m, most: most, hurried: s.hurried, rated: map[string]*subset{}}
	for b := range m.bins {
		if m.bins[b].price > 0 {
			c.bought = append(c.bought, b)
		}
	}
	if most == 0 || len(c.bought) <= most || len(m.shapes) == 0 {
		return m.solve(s, w)
	}
	share := w.part(0.3)
	best, bound := m.solve(s, share)
	w.settle(share)
	spend := make([]int64, len(m.bins))
	for _, b := range best.batches {
		spend[b.bin] += m.bins[b.bin].price * b.nodes
	}
	slices.SortStableFunc(c.bought, func(a, b int) int { return cmp.Compare(spend[b], spend[a]) })
	if spend[c.bought[most]] > 0 {
		best = nil
	}

	share = w.part(0.4)
	exhaustive := (!s.hurried || most == 1) && c.rateAll(share)
	if !exhaustive {
		c.exchange(share)
	}
	w.settle(share)
	subsets := slices.SortedFunc(maps.Values(c.rated), func(a, b *subset) int {
		return cmp.Or(cmp.Compare(a.rating, b.rating), slices.Compare(a.bins, b.bins))
	})
	least := int64(math.MaxInt64)
	for _, each := range subsets {
		if hopeless := best != nil && best.done() && max(bound, each.bound) >= best.price; !hopeless && (best == nil || !w.spent()) {
			share = w.part(0.25)
			if f := c.solveSubset(each, s, share); f.better(best) {
				best = f
			}
			w.settle(share)
		}
		least = min(least, each.bound)
	}
	if exhaustive {
		bound = max(bound, least)
	}
	return best, bound
}

// only returns the model with some bins and the paid ones, and where each of its bins came from.
func (m *model) only(bins []int) (*model, []int) {
	sub, origins := *m, []int(nil)
	sub.bins = nil
	for b := range m.bins {
		if m.bins[b].price == 0 || slices.Contains(bins, b) {
			sub.bins, origins = append(sub.bins, m.bins[b]), append(origins, b)
		}
	}
	return &sub, origins
}

func (c *chooser) solveSubset(each *subset, s settings, w *meter) *fleet {
	sub, origins := c.only(each.bins)
	f, bound := sub.solve(s, w)
	each.bound = max(each.bound, bound)
	for i := range f.batches {
		f.batches[i].bin = origins[f.batches[i].bin]
	}
	return f
}

func (c *chooser) rate(bins []int, w *meter) *subset {
	bins = slices.Sorted(slices.Values(bins))
	key := fmt.Sprint(bins)
	if c.rated[key] == nil {
		sub, _ := c.only(bins)
		homeless := mul(penalty, float64(sub.homeless()))
		if c.hurried && homeless > 0 {
			c.rated[key] = &subset{bins: bins, rating: mul(homeless, maxSum)}
			return c.rated[key]
		}
		c.sacks[0].model = sub
		r := sub.relax(sub.whole(), ratingRows, nil)
		own := &meter{ctx: w.ctx, limit: millisecond}
		r.seed(start{}, own)
		r.generate(goal{tolerance: 0.005}, &c.sacks, own)
		w.spend(int(own.used) + 20*len(c.shapes))
		c.rated[key] = &subset{bins, r.lp.objective() + homeless, sub.priceOf(r.bound)}
	}
	return c.rated[key]
}

// homeless counts the copies that fit no bin, which the LP overlooks among its sand.
func (m *model) homeless() (n int64) {
	for s := range m.shapes {
		if !slices.ContainsFunc(m.bins, func(b bin) bool { return m.fits(s, &b, b.capacity, 1) > 0 }) {
			n += m.shapes[s].count
		}
	}
	return n
}

// rateAll rates every subset of the full size if there are few, and reports whether it did.
func (c *chooser) rateAll(w *meter) bool {
	subsets := 1
	for i := range min(c.most, len(c.bought)-c.most) {
		if subsets = subsets * (len(c.bought) - i) / (i + 1); subsets > mostSubsets {
			return false
		}
	}
	var extend func(bins, rest []int)
	extend = func(bins, rest []int) {
		if len(bins) == c.most {
			c.rate(bins, w)
			return
		}
		for i := 0; len(rest)-i >= c.most-len(bins); i++ {
			extend(append(bins, rest[i]), rest[i+1:])
		}
	}
	extend(nil, c.bought)
	return true
}

// exchange starts from the bins that the plan without the limit spends most on. It goes on past its
// meter only while the best subset leaves something with no bin to go on.
func (c *chooser) exchange(w *meter) {
	best := c.rate(c.bought[:c.most], w)
	for improved := true; improved; {
		improved = false
		for _, in := range c.bought {
			if w.spent() {
				if sub, _ := c.only(best.bins); sub.homeless() == 0 || w.ctx.Err() != nil {
					return
				}
			}
			from := best.bins
			for out := 0; out < len(from) && !slices.Contains(from, in); out++ {
				bins := slices.Clone(from)
				bins[out] = in
				if other := c.rate(bins, w); other.rating < best.rating {
					best, improved = other, true
				}
			}
		}
	}
}
