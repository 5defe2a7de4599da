package layout

import (
	"cmp"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/solver"
)

// addSpare takes the precautions. Room for growth is kept apart. The others share their room, as they
// do not happen at once. No pod that still has a node is moved for any of them.
func (b *builder) addSpare(budget Budget) error {
	if b.Growth > 0 {
		if err := b.keepGrowth(budget.Part(0.1)); err != nil {
			return err
		}
	}
	if b.SurviveZone {
		for _, zone := range b.zones {
			if err := b.surviveLossOf(zone, budget.Part(0.1)); err != nil {
				return err
			}
		}
	}
	switch {
	case !b.SurviveNode && b.Surge == 0:
	// A rough plan has slack that would hide what its spare costs. Room for growth or for a lost zone was
	// found with every node in its place.
	case budget == Rough || b.Growth > 0 || b.SurviveZone || len(b.groups) > mostAbsorbing:
		b.shelterAll()
	default:
		b.shelterCheaply()
	}
	return nil
}

// services returns the copies of services in a zone, or in all.
func (b *builder) services(zone int) []solver.Holding {
	var all []solver.Holding
	for _, g := range b.groups {
		for _, h := range g.Holds {
			if (g.Zone == zone || zone == Anywhere) && b.isService(h) {
				all = append(all, solver.Holding{Item: h.Item, Copies: h.Copies * g.Nodes})
			}
		}
	}
	return sum(all)
}

func (b *builder) expose(left []solver.Holding) {
	for _, h := range left {
		b.exposed = append(b.exposed, h.Item)
	}
}

// keepGrowth keeps room for whole copies. The part of a copy by which one item is rounded up counts
// for the smaller ones after it, so that many small services do not each get a copy too many.
func (b *builder) keepGrowth(budget Budget) error {
	for _, zone := range b.zones {
		var more []solver.Holding
		credit := map[*bool]int64{}
		for _, h := range slices.SortedStableFunc(slices.Values(b.services(zone)), b.largestFirst) {
			var like *bool
			if allowed := b.Items[h.Item].Allowed; allowed != nil {
				like = &allowed[0]
			}
			due := h.Copies*int64(b.Growth) - credit[like]
			h.Copies = resource.CeilDiv(max(0, due), int64(resource.Whole))
			credit[like], more = h.Copies*int64(resource.Whole)-due, append(more, h)
		}
		left, err := b.fill(zone, sum(more), growth, budget)
		if err != nil {
			return err
		}
		b.expose(left)
	}
	return nil
}

// stays reports whether a copy that loses its node must come back in the same zone.
func (i *Item) stays() bool { return i.Stay || i.Even || i.OnePerZone || len(i.ZoneRivals) > 0 }

// Movable reports whether the copies of a lost zone may go to others.
func (i *Item) Movable() bool {
	return !i.Stay && !i.OnePerZone && len(i.ZoneRivals) == 0 && (!i.Zonal || i.Zones.Len() > 1)
}

// surviveLossOf tries a zone's services in the other zones, and keeps the nodes which that takes.
func (b *builder) surviveLossOf(lost int, budget Budget) error {
	moved := map[int][]solver.Holding{}
	present := map[int][]solver.Holding{}
	for _, zone := range b.zones {
		present[zone] = b.services(zone)
	}
	for turn, h := range slices.SortedStableFunc(slices.Values(present[lost]), b.largestFirst) {
		if !b.Items[h.Item].Movable() {
			continue
		}
		open := b.eligible(h.Item)
		zones := b.best(open, spreadZones)
		for _, zone := range b.zones {
			if copiesOf(present[zone], h.Item) > 0 && !slices.Contains(zones, zone) {
				zones = append(zones, zone)
			}
		}
		if zones = slices.DeleteFunc(zones, func(zone int) bool { return zone == lost }); len(zones) == 0 {
			b.exposed = append(b.exposed, h.Item)
			continue
		}
		zones = slices.Concat(zones[turn%len(zones):], zones[:turn%len(zones)])
		slices.SortStableFunc(zones, func(x, y int) int { return cmp.Compare(copiesOf(present[x], h.Item), copiesOf(present[y], h.Item)) })
		for at, zone := range zones {
			moved[zone] = append(moved[zone], solver.Holding{Item: h.Item, Copies: evenPart(h.Copies, len(zones), at)})
		}
	}
	for _, zone := range b.zones {
		trial := b.clone()
		left, err := trial.fill(zone, sum(moved[zone]), rescue, budget)
		if err != nil {
			return err
		}
		b.expose(left)
		for _, g := range trial.bought {
			b.addEmpty(g)
		}
	}
	return nil
}

// addEmpty buys spare nodes.
func (b *builder) addEmpty(g Group) {
	spare := b.buy(g.Class, g.Zone, g.Kind, g.Nodes)
	spare.Spare = true
	like := func(other Group) bool {
		return other.Spare && other.Class == g.Class && other.Zone == g.Zone && other.Kind == g.Kind && len(other.Growth) == 0
	}
	if at := slices.IndexFunc(b.groups, like); at >= 0 {
		b.groups[at].Nodes += g.Nodes
	} else {
		b.groups = append(b.groups, *spare)
	}
}
