package solver

// What is left of the work goes in rounds, each of which gives every lane a task and then keeps the best.
// A small fleet is repacked in one lane while the other branches. A large one is halved between them.

import (
	"math/rand/v2"
	"slices"
)

const (
	rounds = 24
	// longestRound gives a thorough search more rounds, and so more fresh starts, rather than longer ones.
	longestRound = 100 * millisecond
	// smallFleet is the most nodes for which whole nodes matter enough to branch.
	smallFleet = 250
)

type improver struct {
	*search
	root      *relaxation
	repackers [lanes]repacker
	tree      *tree // nil for a large fleet
	// stalled counts the rounds since the plan last got cheaper.
	round, stalled int
}

func (s *search) improve(root *relaxation, g *guide, w *meter) {
	im := &improver{search: s, root: root}
	for lane := range im.repackers {
		im.repackers[lane].diver = s.diver(lane, g, remainderRows)
		im.repackers[lane].random = rand.New(rand.NewPCG(uint64(lane), 1))
	}
	if s.best.nodes() <= smallFleet {
		im.tree = newTree(&im.repackers[1], root, s.steps)
	}
	for ; !s.closed() && !w.spent() && len(s.best.batches) > 0; im.round++ {
		before := s.best.price
		s.retire(root)
		im.runRound(w)
		if im.stalled++; s.best.price < before {
			im.stalled = 0
		}
		if im.tree != nil && s.best.done() {
			s.bound = max(s.bound, im.tree.bound(s.best))
		}
	}
}

// trees returns the tree for each lane that is to branch in this round.
func (im *improver) trees() (trees [lanes]*tree) {
	t := im.tree
	// A tree that is far behind the bound has nothing to add to it.
	if t == nil || len(t.open) == 0 || im.round > 0 && t.priceOf(t.open[0].bound) <= im.bound-im.bound/200 {
		return trees
	}
	// Once repacking has stalled, it gets only one round in four.
	if trees[1] = t; im.stalled > 1 && im.round%4 != 0 {
		trees[0] = t.divide(&im.repackers[0])
	}
	return trees
}

func (im *improver) runRound(w *meter) {
	trees := im.trees()
	// A search that has stalled starts again from new dives, every other round.
	afresh := im.stalled > 2 && im.round%2 == 0
	halved := trees[1] == nil && !afresh && im.best.nodes() > smallFleet/4
	parts := [lanes]*fleet{im.best.clone(), im.best.clone()}
	if halved {
		parts = im.halve(im.best, im.repackers[0].random)
	}
	saving := im.best.price - im.target()
	w.together(min(1, float64(min(w.limit/rounds, longestRound)+1)/float64(w.limit-w.used)), func(lane int, w *meter) {
		if w.spend(1000); trees[lane] != nil {
			parts[lane] = trees[lane].search(parts[lane], w)
			return
		}
		target := parts[lane].price - saving
		if afresh {
			d, part := im.repackers[lane].diver, w.part(0.5)
			d.rows = min(len(im.root.tracked), im.rows)
			parts[lane] = d.dive(im.root, part)
			w.settle(part)
		}
		im.repackers[lane].repack(parts[lane], target, w)
	})
	if trees[0] != nil {
		im.tree.absorb(trees[0])
	}
	if halved {
		im.best = join(parts[:]...)
		return
	}
	for _, f := range slices.Backward(parts[:]) {
		// An equal one is taken too, which moves the search along.
		if !im.best.better(f) {
			im.best = join(f)
		}
	}
}
