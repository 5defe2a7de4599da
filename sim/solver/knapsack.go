package solver

// The most valuable load for one bin: a bounded knapsack in several dimensions, by depth-first branch
// and bound (Kellerer, Pferschy and Pisinger, Knapsack Problems, chapter 9). Its bounds come from
// multipliers on the dimensions (multipliers.go) and, where those are too loose, from a table (table.go).

import (
	"slices"
)

// good is a shape that could go into the bin.
type good struct {
	shape int
	size  []int64
	most  int64
	value float64
	// weight is the size under the multipliers. ratio is the value for one unit of that and, once the
	// goods are in order, the most among this and all later ones.
	weight, ratio float64
	// gain is the most that this and all later goods are worth beyond their weight.
	gain  float64
	taken int64
}

// knapsack is working space for one search after another.
type knapsack struct {
	*model
	goods       []good
	free        []int64
	multipliers []float64
	tableau     []float64
	tables      [3]table
	tabled      int // how many of them are filled
	// keys and unordered are for sorting, as numbers sort several times faster than goods.
	keys      []int64
	unordered []good

	best      []entry
	bestValue float64
	// passed are the loads that were best for a while, in searches hard enough to need tables.
	passed [][]entry
	// floor is what a bound must pass for its branch to be searched.
	floor, slack float64
	steps        int
}

// load makes the goods of a bin from the items that have value, and returns their total.
func (k *knapsack) load(b *bin, free []int64, items []entry, values []float64, w *meter) (total float64) {
	k.goods, k.free, k.tabled, k.passed = k.goods[:0], append(k.free[:0], free...), 0, nil
	for _, e := range items {
		if value := values[e.shape]; value > 1e-12 {
			if most := k.fits(e.shape, b, free, e.n); most > 0 {
				k.goods = append(k.goods, good{shape: e.shape, size: k.shapes[e.shape].size, most: most, value: value})
				total += mul(value, float64(most))
			}
		}
	}
	w.spend(20 + 14*len(items))
	return total
}

// dropDominated removes each good for which a smaller and more valuable one can always stand in.
// The goods must have been loaded with the most valuable first.
func (k *knapsack) dropDominated(w *meter) {
	plentiful := make([][]int64, 0, 32)
	k.goods = slices.DeleteFunc(k.goods, func(g good) bool {
		if slices.ContainsFunc(plentiful, func(size []int64) bool { return holds(g.size, size) }) {
			return true
		}
		if copiesIn(k.free, g.size, g.most+1) == g.most {
			plentiful = append(plentiful, g.size)
		}
		return false
	})
	w.spend(len(k.goods) * (100 + 2*len(plentiful)))
}

// weigh takes multipliers, and returns the bound that they give on any load's value.
func (k *knapsack) weigh(multipliers []float64, w *meter) float64 {
	k.multipliers = append(k.multipliers[:0], multipliers...)
	bound := dot(multipliers, k.free)
	for i := range k.goods {
		g := &k.goods[i]
		g.weight = dot(multipliers, g.size)
		g.ratio = g.value / max(g.weight, 1e-18)
		bound += mul(max(0, g.value-g.weight), float64(g.most))
	}
	w.spend(10 + 8*len(k.goods))
	return bound
}

// order puts the best ratios first. Nearly equal ones stay as they were loaded, the largest first.
func (k *knapsack) order(w *meter) {
	const nearly, placeBits = 1e6, 20
	k.keys = k.keys[:0]
	for i := range k.goods {
		k.keys = append(k.keys, -int64(min(k.goods[i].ratio, nearly)*nearly)<<placeBits|int64(i))
	}
	slices.Sort(k.keys)
	k.goods, k.unordered = k.unordered[:0], k.goods
	for _, key := range k.keys {
		k.goods = append(k.goods, k.unordered[key&(1<<placeBits-1)])
	}
	gain, ratio := 0.0, 0.0
	for i := len(k.goods) - 1; i >= 0; i-- {
		g := &k.goods[i]
		gain, ratio = gain+mul(max(0, g.value-g.weight), float64(g.most)), max(ratio, g.ratio)
		g.gain, g.ratio = gain, ratio
	}
	w.spend(70 * len(k.goods))
}

// search looks, within so many steps, for the best load that is worth more than beat. It passes over
// loads that gain less than slack on the best. If it finishes, no load is worth more than k.floor.
func (k *knapsack) search(beat, slack float64, steps int, w *meter) (finished bool) {
	k.best, k.bestValue, k.floor, k.slack, k.steps = k.best[:0], beat, beat+slack, slack, steps
	k.descend(0, 0, dot(k.multipliers, k.free))
	w.spend((7 + 2*k.tabled) * (steps - k.steps))
	return k.steps > 0
}

func (k *knapsack) descend(from int, value, room float64) {
	if value > k.bestValue {
		k.keep(from, value)
	}
	for i := from; i < len(k.goods) && k.steps > 0; i++ {
		g := &k.goods[i]
		k.steps--
		if value+min(mul(max(room, 1e-18), g.ratio)+g.weightless(), room+g.gain) <= k.floor || k.tabled > 0 && value+k.tableBound(i) <= k.floor {
			return
		}
		n := copiesIn(k.free, g.size, g.most)
		if n == 0 {
			continue
		}
		for d, size := range g.size {
			k.free[d] -= n * size
		}
		for g.taken = n; g.taken > 0; g.taken-- {
			if k.steps -= 2; k.steps > 0 {
				k.descend(i+1, value+mul(g.value, float64(g.taken)), room-mul(g.weight, float64(g.taken)))
			}
			for d, size := range g.size {
				k.free[d] += size
			}
		}
	}
}

// weightless makes the ratio bound void where a good takes no room under the multipliers.
func (g *good) weightless() float64 {
	if g.ratio > 1e9 {
		return g.gain
	}
	return 0
}

func (k *knapsack) keep(end int, value float64) {
	k.best, k.bestValue, k.floor = k.best[:0], value, value+k.slack
	for i := range k.goods[:end] {
		if g := &k.goods[i]; g.taken > 0 {
			k.best = append(k.best, entry{g.shape, g.taken})
		}
	}
	if k.tabled > 0 {
		k.passed = append(k.passed, k.found())
	}
}

// found returns the best load, which is empty if none passed.
func (k *knapsack) found() []entry { return sortEntries(slices.Clone(k.best)) }
