package solver

// Repacking is a large neighbourhood search (Shaw, 1998): free a few nodes, wasteful ones more often,
// place their items anew, and keep the result unless it costs more. Results of equal cost are kept
// too, which moves the search along. Some tries use the greedy, which is quick; some free more
// nodes and dive, which sees further; and some squeeze (squeeze.go).

import (
	"slices"
)

type repacker struct {
	diver
	moves []move
	held  []int64
}

// move is one kind of try, with what it has lately cost and saved.
type move struct {
	try         func(*fleet, *meter)
	work, saved float64
}

// repack improves a fleet in place until the meter is spent or its price is down to the target. Each
// move gets a part of the work, and more the more it has saved.
func (r *repacker) repack(f *fleet, target int64, w *meter) {
	if r.moves == nil {
		r.moves = []move{
			{try: func(f *fleet, w *meter) { r.try(f, 2+r.random.IntN(5), r.regreedy, w) }},
			{try: func(f *fleet, w *meter) { r.try(f, 3+r.random.IntN(14), r.redive, w) }},
			{try: r.squeeze},
		}
	}
	for !w.spent() && (f.price > target || !f.done()) && len(f.batches) > 0 {
		floor := (r.moves[0].saved+r.moves[1].saved+r.moves[2].saved)/5 + 1e-9
		next := &r.moves[0]
		for i := range r.moves {
			if m := &r.moves[i]; m.work/(m.saved+floor) < next.work/(next.saved+floor) {
				next = m
			}
		}
		work, price := w.used, f.price
		next.try(f, w)
		next.work, next.saved = next.work+float64(w.used-work+100), next.saved+float64(max(0, price-f.price))
	}
	for i := range r.moves {
		r.moves[i].work, r.moves[i].saved = r.moves[i].work/2, r.moves[i].saved/2
	}
}

// placer places a job for less than a ceiling, or returns nil.
type placer func(j job, ceiling int64, w *meter) *fleet

func (r *repacker) try(f *fleet, nodes int, place placer, w *meter) {
	chosen := r.choose(f, nodes, w)
	r.replace(f, chosen, r.release(f, chosen), place, w)
}

// release returns what some nodes hold, with what the fleet has left undone, and their price negated.
func (r *repacker) release(f *fleet, chosen []int) *fleet {
	freed := &fleet{left: job{f.left.items, slices.Clone(f.left.room)}}
	for _, c := range chosen {
		r.account(freed, f.batches[c].pattern, -1)
	}
	return freed
}

// replace places what was freed and, unless that is worse, puts it in the place of the chosen nodes.
func (r *repacker) replace(f *fleet, chosen []int, freed *fleet, place placer, w *meter) bool {
	ceiling := 1 - freed.price
	if !f.done() {
		ceiling = 0
	}
	again := place(freed.left, ceiling, w)
	w.spend(300 + 40*len(freed.left.items))
	if again == nil || (&fleet{price: -freed.price, left: f.left}).better(again) {
		return false
	}
	for _, c := range chosen {
		f.batches[c].nodes--
	}
	f.batches = append(slices.DeleteFunc(f.batches, func(b batch) bool { return b.nodes == 0 }), again.batches...)
	f.price, f.left = f.price+freed.price+again.price, again.left
	w.spend(2 * len(f.batches))
	return true
}

// choose returns the batches of the nodes to free, with repeats.
func (r *repacker) choose(f *fleet, nodes int, w *meter) []int {
	var chosen []int
	for range nodes {
		rivals := 1
		if r.random.IntN(2) == 0 {
			rivals += r.random.IntN(min(len(f.batches), 40))
		}
		best, most := -1, 0.0
		for range rivals {
			c := r.random.IntN(len(f.batches))
			b := &f.batches[c]
			w.spend(15 + 2*len(b.items))
			if waste := r.bins[b.bin].cost - worth(b.items, r.values); (best < 0 || waste > most) && count(chosen, c) < b.nodes {
				best, most = c, waste
			}
		}
		if best >= 0 {
			chosen = append(chosen, best)
		}
	}
	return chosen
}

func count(list []int, x int) (n int64) {
	for _, each := range list {
		if each == x {
			n++
		}
	}
	return n
}

func (r *repacker) regreedy(j job, ceiling int64, w *meter) *fleet {
	g := r.greedy
	g.ceiling = ceiling
	return g.complete(newFleet(j), w)
}

func (r *repacker) redive(j job, ceiling int64, w *meter) *fleet {
	if len(j.items) == 0 {
		return newFleet(j)
	}
	d := r.diver
	d.ceiling = ceiling
	rows := d.rows
	if len(j.items) > rows {
		rows = r.random.IntN(2) * rows / 2
	}
	relaxed := r.relax(j, rows, nil)
	relaxed.seed(start{}, w)
	share := w.part(0.5)
	relaxed.generate(goal{tolerance: d.tolerance}, d.sacks, share)
	w.settle(share)
	if ceiling > 0 && r.priceOf(relaxed.bound) >= ceiling {
		return nil
	}
	return d.dive(relaxed, w)
}
