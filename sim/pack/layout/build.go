package layout

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/headroom/headroom/sim/solver"
)

const unbounded = math.MaxInt64

func (p *Problem) isService(h solver.Holding) bool {
	return p.Items[h.Item].Service && p.Items[h.Item].Gang == 0
}

// Large reports whether one node more or less matters little to a fleet.
func (p *Plan) Large() bool {
	var nodes int64
	for _, g := range p.Groups {
		nodes += g.Nodes
	}
	return nodes >= 30
}

func (p *Problem) spareCost(plan *Plan) (cost int64) {
	for _, g := range plan.Groups {
		if g.Spare {
			cost += g.Nodes * p.Classes[g.Class].Price
		}
	}
	return cost
}

// builder is a fleet under construction.
type builder struct {
	*Problem
	ctx  context.Context
	rung int64
	tilt uint64
	// sale has the classes that may be bought, the smallest first, and room is what is left of each limit.
	sale []int
	room []int64
	// zones are those in question, the best first.
	zones []int

	groups   []Group
	bought   []Group
	unplaced []solver.Holding
	exposed  []int
	// wanting is what the spare nodes that the limits refused would have used of each.
	wanting []int64
}

func (p *Problem) builder(ctx context.Context, a attempt) *builder {
	b := &builder{Problem: p, ctx: ctx, rung: a.rung, tilt: a.tilt, wanting: make([]int64, len(p.Limits))}
	for c := range p.Classes {
		if p.Classes[c].OnSale {
			b.sale = append(b.sale, c)
		}
	}
	slices.SortStableFunc(b.sale, func(x, y int) int { return cmp.Compare(p.Classes[x].VCPUs, p.Classes[y].VCPUs) })
	for _, limit := range p.Limits {
		b.room = append(b.room, limit.Most)
	}
	for _, g := range p.Have {
		b.groups = append(b.groups, Group{Class: g.Class, Zone: g.Zone, Kind: g.Kind, Nodes: g.Nodes, Owned: true, free: p.Classes[g.Class].Capacity})
	}
	return b
}

// withinLimits builds a fleet. If the work leaves too little of a limit for the spare nodes, it builds
// again with that much held back.
func (p *Problem) withinLimits(ctx context.Context, demand []solver.Holding, a attempt) (best *Plan, err error) {
	held := make([]int64, len(p.Limits))
	for range 3 {
		b := p.builder(ctx, a)
		plan, err := b.build(demand, held, a.budget)
		if err != nil {
			return nil, err
		}
		if plan.Better(best) {
			best = plan
		}
		if len(plan.Unplaced) > 0 || !slices.ContainsFunc(b.wanting, func(n int64) bool { return n > 0 }) {
			break
		}
		for l := range held {
			held[l] = min(p.Limits[l].Most, held[l]+b.wanting[l])
		}
	}
	return best, nil
}

func (b *builder) build(demand []solver.Holding, held []int64, budget Budget) (*Plan, error) {
	addTimes(b.room, held, -1)
	zoned := slices.ContainsFunc(demand, func(h solver.Holding) bool {
		i := &b.Items[h.Item]
		return i.Zonal || i.Even || i.OnePerZone || len(i.ZoneRivals) > 0 || (b.Spread || b.SurviveZone) && b.isService(h)
	})
	staged := b.MostVCPUs > 0 || slices.ContainsFunc(demand, func(h solver.Holding) bool {
		return b.Items[h.Item].Gang != 0 || b.Items[h.Item].Kind != b.Items[demand[0].Item].Kind
	})
	var bound int64
	var err error
	if zoned || staged {
		bound, err = b.inSteps(demand, zoned, budget)
	} else if len(demand) > 0 {
		b.zones = []int{Anywhere}
		s := stage{zone: Anywhere, kind: b.Items[demand[0].Item].Kind, most: unbounded, demand: demand, maxTypes: b.MaxTypes}
		b.unplaced, bound, err = b.pack(s, budget)
		b.keepToTypesOf(b.bought)
	}
	if err != nil {
		return nil, err
	}
	addTimes(b.room, held, 1)
	if err := b.addSpare(budget); err != nil {
		return nil, err
	}
	plan := &Plan{Groups: b.groups, Cost: b.cost(), Unplaced: sum(b.unplaced), Exposed: slices.Compact(slices.Sorted(slices.Values(b.exposed))), Rung: b.rung}
	if b.Policy == (Policy{}) {
		plan.Bound = bound
	}
	return plan, b.ctx.Err()
}

// inSteps sketches a fleet without the wider rules, which gives a bound, the types and a guide to the
// zones. It then places the gangs, and fills each zone.
func (b *builder) inSteps(demand []solver.Holding, zoned bool, budget Budget) (bound int64, err error) {
	start, sketching := b.clone(), Rough
	if b.Policy == (Policy{}) || b.MaxTypes > 0 {
		budget = budget.Part(0.5)
		sketching = budget
	} else if budget == Rough {
		sketching = Rough.Part(0.1)
	}
	sketch := start
	if zoned || b.MaxTypes > 0 || b.Policy == (Policy{}) {
		if sketch, bound, err = start.sketch(demand, sketching); err != nil {
			return 0, err
		}
	}
	b.keepToTypesOf(sketch.bought)
	b.rankZones(sketch.groups)
	shares := b.deal(b.placeGangs(demand, zoned), sketch, zoned)
	if err := b.fillZones(shares, budget); err != nil {
		return 0, err
	}
	if b.Policy == (Policy{}) && !slices.Equal(sum(b.unplaced), sum(sketch.unplaced)) {
		// That bound was for other items than the fleet holds.
		missing := slices.Clone(b.unplaced)
		for i := range missing {
			missing[i].Copies *= -1
		}
		_, bound, err = start.sketch(sum(demand, missing), Rough)
	}
	return bound, err
}

// sketch packs a copy of the fleet as if there were one zone and one kind of node.
func (b *builder) sketch(demand []solver.Holding, budget Budget) (sketch *builder, bound int64, err error) {
	s := stage{zone: Anywhere, kind: AnyKind, most: b.rung, demand: demand, maxTypes: b.MaxTypes}
	for _, h := range demand {
		s.most = max(s.most, b.tier(h.Item, Anywhere))
	}
	if b.Spread && b.MaxTypes > 0 {
		// The few types should be ones that three zones sell.
		sketch = b.clone()
		sketch.sale = slices.DeleteFunc(slices.Clone(b.sale), func(c int) bool { return b.Classes[c].Zones.Len() < spreadZones })
		if sketch.unplaced, bound, err = sketch.pack(s, budget); err != nil || len(sketch.unplaced) == 0 || len(sketch.sale) == len(b.sale) {
			return sketch, bound, err
		}
	}
	sketch = b.clone()
	sketch.unplaced, bound, err = sketch.pack(s, budget)
	return sketch, bound, err
}

// keepToTypesOf takes all other types off sale, if there is a limit on types.
func (b *builder) keepToTypesOf(groups []Group) {
	if b.MaxTypes == 0 {
		return
	}
	chosen := map[string]bool{}
	for _, g := range groups {
		chosen[b.Classes[g.Class].Type] = true
	}
	if len(chosen) > 0 {
		b.sale = slices.DeleteFunc(slices.Clone(b.sale), func(c int) bool { return !chosen[b.Classes[c].Type] })
	}
}

// clone returns a fleet that can be changed apart, with nothing bought yet.
func (b *builder) clone() *builder {
	c := *b
	c.groups, c.room, c.bought, c.unplaced = slices.Clone(b.groups), slices.Clone(b.room), nil, nil
	return &c
}

// buy accounts for new nodes, and returns them empty.
func (b *builder) buy(class, zone, kind int, nodes int64) *Group {
	b.release(class, -nodes)
	g := Group{Class: class, Zone: zone, Kind: kind, Nodes: nodes, free: b.Classes[class].Capacity}
	b.bought = append(b.bought, g)
	return &g
}

// affords reports whether the limits leave room for some nodes.
func (b *builder) affords(class int, nodes int64) bool {
	for l, limit := range b.Limits {
		if nodes*limit.Weights[class] > b.room[l] {
			return false
		}
	}
	return true
}

// tier is the cap on the size of an item's nodes in a zone: the rung, doubled as often as the item needs.
func (b *builder) tier(item, zone int) int64 {
	if b.rung == unbounded {
		return unbounded
	}
	at := slices.IndexFunc(b.sale, func(c int) bool { return b.Holds(c, item) && b.Classes[c].Zones.Has(zone) && b.affords(c, 1) })
	most := b.rung
	for at >= 0 && most < b.Classes[b.sale[at]].VCPUs {
		if most >= b.MostVCPUs {
			return unbounded
		}
		most = min(2*most, b.MostVCPUs)
	}
	return most
}
