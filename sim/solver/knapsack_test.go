package solver

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The bound rests on the knapsack, and tiny problems never reach its tables.
func TestKnapsackBoundsAndSearchAgainstEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 16))
	w := &meter{ctx: t.Context(), limit: math.MaxInt64}
	for range 400 {
		b := bin{capacity: []int64{20_000 + random.Int64N(30_000), 100 + random.Int64N(300), random.Int64N(9)}}
		m := &model{dims: 3}
		var items []entry
		var values []float64
		for s := range 3 + random.IntN(6) {
			size := []int64{3000 + random.Int64N(12_000), random.Int64N(120), random.Int64N(3)}
			m.shapes = append(m.shapes, shape{size: size, perNode: math.MaxInt64})
			items = append(items, entry{s, 1 + random.Int64N(9)})
			values = append(values, dot([]float64{1e-5, 1e-3, 0.05}, size)*(0.8+0.4*random.Float64()))
		}
		var enumerate func(i int, free [3]int64) float64
		enumerate = func(i int, free [3]int64) (best float64) {
			for n := int64(0); i < len(items) && n <= items[i].n && min(free[0], free[1], free[2]) >= 0; n++ {
				best = max(best, float64(n)*values[i]+enumerate(i+1, free))
				for d, size := range m.shapes[i].size {
					free[d] -= size
				}
			}
			return best
		}
		want := enumerate(0, [3]int64(b.capacity))

		k := &knapsack{model: m}
		if k.load(&b, b.capacity, byValue(items, values), values, w); len(k.goods) == 0 {
			continue
		}
		linear := k.weigh(k.relaxed(w), w)
		k.dropDominated(w)
		k.order(w)
		plainFinished, plain := k.search(0, 0, 1e7, w), k.bestValue
		tabled := k.tabulate(0, w)
		finished := k.search(0, 0, 1e7, w)
		if min(linear, tabled) < want-1e-12 || !finished || !plainFinished || math.Abs(plain-want) > 1e-12 || math.Abs(worth(k.found(), values)-want) > 1e-12 {
			t.Fatalf("the best load is worth %v; bounds %v and %v, searches %v and %v", want, linear, tabled, plain, k.bestValue)
		}
	}
}
