package layout

import (
	"cmp"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/solver"
)

// stage is one run of the solver: items whose new nodes have one zone, one kind and one cap on size.
type stage struct {
	zone, kind int
	most       int64
	demand     []solver.Holding
	maxTypes   int
	purpose    purpose
}

type purpose int

const (
	work   purpose = iota
	growth         // the copies only keep room free
	rescue         // the copies have lost their nodes, and need not be spread
)

// share is what goes in one zone, and what the sketch used of each limit there.
type share struct {
	zone   int
	demand []solver.Holding
	uses   []int64
}

// fillZones holds back from each zone what the later ones will need of the limits, and tries what
// that keeps out again at the end.
func (b *builder) fillZones(shares []share, budget Budget) error {
	var all int64
	for _, s := range shares {
		all += total(s.demand)
	}
	for i := range shares {
		later := make([]int64, len(b.room))
		for _, s := range shares[i+1:] {
			addTimes(later, s.uses, 1)
		}
		for l := range later {
			later[l] = min(later[l], b.room[l])
		}
		addTimes(b.room, later, -1)
		s := &shares[i]
		left, err := b.fill(s.zone, s.demand, work, budget.Part(float64(total(s.demand))/float64(max(1, all))))
		if err != nil {
			return err
		}
		s.demand = left
		addTimes(b.room, later, 1)
	}
	for _, s := range shares {
		left, err := b.fill(s.zone, s.demand, work, Rough)
		if err != nil {
			return err
		}
		b.unplaced = append(b.unplaced, left...)
	}
	return nil
}

// fill places copies in a zone, and returns those that it could not. Special kinds and large items go
// first, so that the rest can use the room beside them.
func (b *builder) fill(zone int, demand []solver.Holding, why purpose, budget Budget) (left []solver.Holding, err error) {
	var stages []*stage
	index := map[[2]int64]*stage{}
	for _, h := range demand {
		kind, most := b.Items[h.Item].Kind, b.tier(h.Item, zone)
		key := [2]int64{int64(kind), most}
		if index[key] == nil {
			index[key] = &stage{zone: zone, kind: kind, most: most, purpose: why}
			stages = append(stages, index[key])
		}
		index[key].demand = append(index[key].demand, h)
	}
	slices.SortFunc(stages, func(x, y *stage) int { return cmp.Or(y.kind-x.kind, cmp.Compare(y.most, x.most)) })
	for _, s := range stages {
		unplaced, _, err := b.pack(*s, budget.Part(0.5/float64(len(stages))+0.5*float64(total(s.demand))/float64(total(demand))))
		if err != nil {
			return nil, err
		}
		left = append(left, unplaced...)
	}
	return sum(left), nil
}

// pack runs the solver on the classes for sale and the room on the nodes so far.
func (b *builder) pack(s stage, budget Budget) (unplaced []solver.Holding, bound int64, err error) {
	classes := slices.DeleteFunc(slices.Sorted(slices.Values(b.sale)), func(c int) bool {
		return b.Classes[c].VCPUs > s.most || !b.Classes[c].Zones.Has(s.zone)
	})
	hosts := b.hostsFor(s)
	if len(classes)+len(hosts) == 0 {
		return s.demand, 0, nil
	}
	solved, err := solver.SolveShare(b.ctx, b.pose(s, classes, hosts), budget.Effort, budget.Share)
	if err != nil {
		return nil, 0, err
	}
	for _, g := range solved.Groups {
		for i := range g.Holds {
			g.Holds[i].Item = s.demand[g.Holds[i].Item].Item
		}
		var from *Group
		if g.Type < len(classes) {
			from = b.buy(classes[g.Type], s.zone, s.kind, g.Nodes)
			from.Spare = s.purpose == growth
		} else {
			from = &b.groups[hosts[g.Type-len(classes)]]
		}
		next := b.with(from, g.Nodes, g.Holds, s.kind)
		if from.Nodes -= g.Nodes; s.purpose == growth {
			next.Holds, next.Growth = from.Holds, sum(from.Growth, g.Holds)
		}
		b.groups = append(b.groups, next)
	}
	b.dropEmptied()
	for _, u := range solved.Unplaced {
		unplaced = append(unplaced, solver.Holding{Item: s.demand[u.Item].Item, Copies: u.Copies})
	}
	return unplaced, solved.Bound, nil
}

func (b *builder) dropEmptied() {
	b.groups = slices.DeleteFunc(b.groups, func(g Group) bool { return g.Nodes == 0 })
}

// mostHosts is how many groups with work on them one stage may add to. Each is a row of the solver's LP.
const mostHosts = 32

// hostsFor returns the groups with room for something of a stage: all empty ones, and the roomiest others.
func (b *builder) hostsFor(s stage) []int {
	var empty, used []int
	for at := range b.groups {
		g := &b.groups[at]
		switch {
		case s.zone != Anywhere && g.Zone != s.zone:
		case !slices.ContainsFunc(s.demand, func(h solver.Holding) bool { return b.Room(g, h.Item, 1) > 0 }):
		case len(g.Holds)+len(g.Growth) == 0:
			empty = append(empty, at)
		default:
			used = append(used, at)
		}
	}
	worth := func(at int) float64 { return float64(b.freeWorth(&b.groups[at]) * float64(b.groups[at].Nodes)) }
	slices.SortStableFunc(used, func(x, y int) int { return cmp.Compare(worth(y), worth(x)) })
	return append(empty, used[:min(len(used), mostHosts)]...)
}

// freeWorth is the part of a node's price that its free CPU and memory stand for, going by the scarcer.
func (b *builder) freeWorth(g *Group) float64 {
	c := &b.Classes[g.Class]
	share := func(d int) float64 { return float64(g.free[d]) / float64(max(1, c.Capacity[d])) }
	return float64(float64(c.Price) * min(share(0), share(1)))
}

// pose states a stage for the solver. Its types are the classes, and then the hosts.
func (b *builder) pose(s stage, classes, hosts []int) *solver.Problem {
	p := &solver.Problem{MaxTypes: s.maxTypes, Items: make([]solver.Item, len(s.demand))}
	for _, c := range classes {
		p.Types = append(p.Types, solver.Type{Capacity: b.Classes[c].Capacity, Price: b.tilted(c)})
	}
	for _, at := range hosts {
		p.Types = append(p.Types, solver.Type{Capacity: b.groups[at].free, Paid: b.groups[at].Nodes})
	}
	for l, limit := range b.Limits {
		weights := make([]int64, len(p.Types))
		for t, c := range classes {
			weights[t] = limit.Weights[c]
		}
		p.Limits = append(p.Limits, solver.Limit{Weights: weights, Most: b.room[l]})
	}

	type listKey struct {
		allowed *bool
		rules   *Rules
	}
	lists := map[listKey][]bool{}
	for at, h := range s.demand {
		item := &b.Items[h.Item]
		key := listKey{rules: item.Rules}
		if item.Allowed != nil {
			key.allowed = &item.Allowed[0]
		}
		allowed, known := lists[key]
		if !known {
			allowed = b.allowedTypes(item, classes, hosts)
			lists[key] = allowed
		}
		perNode := item.PerNode
		if limit := b.spreadLimit(h); limit > 0 && s.purpose == work && s.kind != AnyKind {
			perNode = min(cmp.Or(perNode, unbounded), limit)
		}
		for t, host := range hosts {
			g := &b.groups[host]
			if perNode > 0 && copiesOf(g.Holds, h.Item)+copiesOf(g.Growth, h.Item) > 0 {
				if allowed = slices.Clone(allowed); allowed == nil {
					allowed = slices.Repeat([]bool{true}, len(p.Types))
				}
				allowed[len(classes)+t] = false
			}
		}
		if perNode >= h.Copies {
			perNode = 0 // which lets the solver merge the item with like ones
		}
		p.Items[at] = solver.Item{Size: item.Size, Count: h.Copies, Allowed: allowed, PerNode: perNode}
	}
	return p
}

// spreadLimit is the most copies of a service that the policy lets one node have, or 0 for any number.
func (b *builder) spreadLimit(h solver.Holding) int64 {
	if !b.Spread || !b.isService(h) {
		return 0
	}
	return resource.CeilDiv(b.Items[h.Item].Count, spreadZones)
}

// allowedTypes is nil if the item may go on all.
func (b *builder) allowedTypes(item *Item, classes, hosts []int) []bool {
	allowed := make([]bool, 0, len(classes)+len(hosts))
	for _, c := range classes {
		allowed = append(allowed, item.allows(c) && b.Classes[c].Zones&item.Zones != 0)
	}
	for _, at := range hosts {
		g := &b.groups[at]
		allowed = append(allowed, item.allows(g.Class) && item.CanJoin(g.Kind) && item.Zones.Has(g.Zone))
	}
	if !slices.Contains(allowed, false) {
		return nil
	}
	return allowed
}
