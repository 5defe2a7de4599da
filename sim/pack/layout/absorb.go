package layout

// Spare nodes come in whole sizes, and so have more room than any loss needs. A small node's work can
// often move into that room, and the node then go.

import (
	"cmp"
	"slices"

	"github.com/headroom/headroom/sim/solver"
)

// mostAbsorbing is the largest fleet, in groups, for which one node less is worth the tries.
const mostAbsorbing, absorbTries = 100, 24

// shelterCheaply is shelterAll, after doing without as many nodes as it can.
func (b *builder) shelterCheaply() {
	work, best := b.fork(), b.fork()
	best.shelterAll()
	for order, tries := work.cheapestGroups(), absorbTries; len(order) > 0 && tries > 0 && len(best.exposed) == 0 && b.ctx.Err() == nil; {
		without := work.without(order[0], best.groups)
		if order = order[1:]; without == nil {
			continue
		}
		tries--
		sheltered := without.fork()
		if sheltered.shelterAll(); len(sheltered.exposed) == 0 && sheltered.cost() < best.cost() {
			work, best, order = without, sheltered, without.cheapestGroups()
		}
	}
	*b = *best
}

// fork is clone, but for keeping what was bought and what was not placed.
func (b *builder) fork() *builder {
	f := b.clone()
	f.bought, f.unplaced, f.exposed, f.wanting = slices.Clip(b.bought), b.unplaced, slices.Clip(b.exposed), slices.Clone(b.wanting)
	return f
}

func (b *builder) cost() (cost int64) {
	for _, g := range b.bought {
		cost += g.Nodes * b.Classes[g.Class].Price
	}
	return cost
}

// cheapestGroups orders the groups whose work may move.
func (b *builder) cheapestGroups() (order []int) {
	for at, g := range b.groups {
		if !g.Owned && !slices.ContainsFunc(g.Holds, func(h solver.Holding) bool { return b.Items[h.Item].Gang != 0 }) {
			order = append(order, at)
		}
	}
	price := func(at int) int64 { return b.Classes[b.groups[at].Class].Price }
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(price(x), price(y)) })
	return order
}

// without returns the fleet less one node of a group, whose copies go first-fit on the other nodes of its
// zone, and then on the spare ones among some groups. It is nil if they do not all fit.
func (b *builder) without(at int, groups []Group) *builder {
	f, gone := b.fork(), b.groups[at]
	f.buy(gone.Class, gone.Zone, gone.Kind, -1)
	f.groups[at].Nodes--
	left := slices.SortedStableFunc(slices.Values(gone.Holds), b.largestFirst)
	for i := range b.groups {
		if g := &f.groups[i]; g.Zone == gone.Zone && g.Nodes > 0 {
			if taken := f.takeOn(*g, left); taken != nil {
				g.Nodes--
				f.groups = append(f.groups, *taken)
			}
		}
	}
	for _, g := range groups {
		// A spare above the cap on size is for one large item, and other work must not gather on it.
		if g.Spare && g.Zone == gone.Zone && b.Classes[g.Class].VCPUs <= cmp.Or(b.MostVCPUs, unbounded) && slices.Contains(b.sale, g.Class) && f.affords(g.Class, 1) {
			if taken := f.takeOn(Group{Class: g.Class, Zone: g.Zone, Kind: g.Kind, free: b.Classes[g.Class].Capacity}, left); taken != nil {
				f.buy(g.Class, g.Zone, g.Kind, 1)
				f.groups = append(f.groups, *taken)
			}
		}
	}
	if f.dropEmptied(); total(left) > 0 {
		return nil
	}
	return f
}

// takeOn returns one node of a group with as many of some copies as fit, which it takes off them; nil if none does.
func (b *builder) takeOn(g Group, copies []solver.Holding) (taken *Group) {
	for i, h := range copies {
		most := h.Copies
		if limit := b.spreadLimit(h); limit > 0 {
			most = min(most, limit-copiesOf(g.Holds, h.Item))
		}
		if n := b.Room(&g, h.Item, most); n > 0 {
			g, taken = b.with(&g, 1, []solver.Holding{{Item: h.Item, Copies: n}}, b.Items[h.Item].Kind), &g
			copies[i].Copies -= n
		}
	}
	return taken
}
