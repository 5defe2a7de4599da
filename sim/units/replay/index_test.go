package replay

import (
	"math/rand/v2"
	"testing"
)

func TestTheIndexFindsWhatALookAtEveryInstanceDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	load := func(most int64) Load {
		return Load{random.Int64N(most), random.Int64N(most), random.Int64N(2), random.Int64N(2), 1}
	}
	var x index
	all := make([]instance, 6*mostListed)
	for range 20_000 {
		id := random.IntN(len(all))
		x.drop(&all[id])
		if all[id] = (instance{id: id, free: load(100), key: random.Int64N(50), priority: random.Uint32()}); random.IntN(4) > 0 {
			x.add(&all[id])
		}
		shape := &Shape{Load: load(110), PerInstance: []int64{1}}
		var want *instance
		for i := range all {
			if in := &all[i]; in.indexed && in.free.holds(&shape.Load) && (want == nil || in.key < want.key) {
				want = in
			}
		}
		if got := x.first(shape); got != want {
			t.Fatalf("for %v: got %+v, want %+v", shape.Load, got, want)
		}
	}
}
