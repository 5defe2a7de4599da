// Package layout builds a fleet under the rules that are not about one node alone: zones, gangs, nodes
// of separate kinds, and room to lose a node or a zone. It does so in several runs of sim/solver, and
// like the solver it works in integers and knows nothing of AWS.
//
//	search.go  builds several fleets, with nodes of different sizes, and keeps the best
//	build.go   the order of the steps for one
//	zones.go   chooses the zones, and deals the copies among them
//	gang.go    gives each gang one class in one zone
//	fill.go    packs one zone, in stages that each see the room which the earlier ones left
//	spare.go   keeps room for growth and for the loss of a zone, and shelter.go for that of a node
//	absorb.go  moves small nodes' work into room that the spare nodes do not need
package layout

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/solver"
)

// Problem is items, the classes of node for them, and what the fleet must survive.
type Problem struct {
	Items   []Item
	Classes []Class
	// Limits have a weight for each class, and count only nodes that are bought.
	Limits []solver.Limit
	// MaxTypes, if not 0, limits the distinct types that are bought.
	MaxTypes int
	// Home is the zones to use before others, and Cramped those to use last. Otherwise a lower number is the better zone.
	Home, Cramped ZoneSet
	// Have is empty nodes that are there already.
	Have []Group
	Policy
}

// Policy is the precautions. The zero Policy takes none.
type Policy struct {
	// Spread puts each service evenly in three zones, with at most a third of it on one node.
	Spread bool
	// MostVCPUs, if not 0, caps the size of nodes, but for items that need more.
	MostVCPUs int64
	// Rung, if not 0, is a lower cap, and saves the search for one.
	Rung                     int64
	SurviveNode, SurviveZone bool
	// Growth is room for so much more of all services at once, and Surge of any one.
	Growth, Surge resource.Share
}

// Class is nodes that are alike, but for their zone and kind. Its first two dimensions are CPU and memory.
type Class struct {
	Capacity []int64
	Price    int64
	// Type is the same for classes of one instance type.
	Type   string
	VCPUs  int64
	Zones  ZoneSet
	OnSale bool
	// Fabric is set if the class has the network that a gang needs between accelerated nodes.
	Fabric bool
}

// Item is a solver's item, with Allowed by class, and its wider rules.
type Item struct {
	solver.Item
	*Rules
}

// Rules may be shared between items.
type Rules struct {
	// Service is set for work that gets spare room.
	Service     bool
	Accelerated bool
	// Zones is where the copies may run, and Zonal is set if the item itself narrows that.
	Zones ZoneSet
	Zonal bool
	// Even copies differ by at most one between zones, and those that Stay cannot change zone.
	Even, OnePerZone, Stay bool
	// ZoneRivals are the items with which this one shares no zone.
	ZoneRivals []int
	// Gang, if not 0, is the same for items that need one class in one zone.
	Gang int
	// Kind is that of the nodes which are bought for the item, and Joins has the kinds that it may be on.
	Kind  int
	Joins []bool
	// Side, if not 0, differs from that of the items which Joins keeps it apart from.
	Side int
}

// Anywhere is the zone of nodes whose zone does not matter.
const Anywhere = -1

// AnyKind is the kind of unused nodes, which take on that of the first item placed there.
const AnyKind = -1

// Group is like nodes that hold the same.
type Group struct {
	Class, Zone, Kind int
	Nodes             int64
	// Holds are on each node, in the order of the items. Growth is room that is kept for more.
	Holds, Growth []solver.Holding
	// Refuge, if not nil, is the free room over all the nodes that the loss of a node or a rollout may need.
	Refuge []int64
	// Owned nodes were in Problem.Have. Spare ones were bought to be kept free.
	Owned, Spare bool

	free []int64
}

// Plan is a fleet, with the nodes of Problem.Have.
type Plan struct {
	Groups []Group
	// Cost is that of the nodes bought. Without precautions, Bound is at most what any fleet would
	// cost that places the same items; with them it is 0.
	Cost, Bound int64
	Unplaced    []solver.Holding
	// Exposed are the services for which no spare room could be bought.
	Exposed []int
	// Rung is the cap on node size that was found best.
	Rung int64
}

// Better reports whether a plan places more than another, protects more, or costs less.
func (p *Plan) Better(other *Plan) bool {
	rank := func(p *Plan) []int64 { return []int64{total(p.Unplaced), int64(len(p.Exposed)), p.Cost} }
	return other == nil || slices.Compare(rank(p), rank(other)) < 0
}

// Whole reports whether everything is placed and protected.
func (p *Plan) Whole() bool { return len(p.Unplaced) == 0 && len(p.Exposed) == 0 }

// Budget is a part of the solver's effort.
type Budget struct {
	Effort solver.Effort
	Share  float64
}

// Rough is enough to tell one set-up from another.
var Rough = Budget{solver.Quick, 0.1}

// Part returns a share of the budget.
func (b Budget) Part(share float64) Budget { return Budget{b.Effort, float64(b.Share * share)} }

// ZoneSet has one bit for each zone.
type ZoneSet uint64

// MaxZones is how many zones a ZoneSet can tell apart.
const MaxZones = 64

// Only is the set of one zone, or of all for Anywhere.
func Only(zone int) ZoneSet {
	if zone == Anywhere {
		return ^ZoneSet(0)
	}
	return 1 << zone
}

// Has is true of Anywhere in any set that is not empty.
func (s ZoneSet) Has(zone int) bool { return s&Only(zone) != 0 }

// Len counts the zones.
func (s ZoneSet) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the zones in order.
func (s ZoneSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros64(uint64(rest))); {
			rest &= rest - 1
		}
	}
}

func (i *Item) allows(class int) bool { return i.Allowed == nil || i.Allowed[class] }

// CanJoin reports whether the item may be on nodes of a kind.
func (i *Item) CanJoin(kind int) bool { return kind == AnyKind || kind == i.Kind || i.Joins[kind] }

// Holds reports whether an empty node of a class can take one copy of an item, in some zone.
func (p *Problem) Holds(class, item int) bool {
	c, i := &p.Classes[class], &p.Items[item]
	return i.allows(class) && c.Zones&i.Zones != 0 && CopiesIn(c.Capacity, i.Size, 1) > 0
}

// Room returns how many more copies of an item one node of a group can take, of at most so many.
func (p *Problem) Room(g *Group, item int, most int64) int64 {
	i := &p.Items[item]
	if !i.allows(g.Class) || !i.CanJoin(g.Kind) || !i.Zones.Has(g.Zone) {
		return 0
	}
	if i.PerNode > 0 {
		most = min(most, i.PerNode-copiesOf(g.Holds, item)-copiesOf(g.Growth, item))
	}
	return CopiesIn(g.free, i.Size, most)
}

// CopiesIn returns how many copies of a size, of at most so many, fit in what is free.
func CopiesIn(free, size []int64, most int64) int64 {
	for d, need := range size {
		if need > free[d] {
			return 0
		}
		if need > 0 && most > 1 {
			most = min(most, free[d]/need)
		}
	}
	return max(0, most)
}

// with returns some of a group's nodes with more on each.
func (p *Problem) with(g *Group, nodes int64, more []solver.Holding, kind int) Group {
	next := *g
	next.Nodes, next.Holds, next.free = nodes, sum(g.Holds, more), slices.Clone(g.free)
	if g.Kind == AnyKind {
		next.Kind = kind
	}
	for _, h := range more {
		addTimes(next.free, p.Items[h.Item].Size, -h.Copies)
	}
	return next
}

func addTimes(to, size []int64, times int64) {
	for d, amount := range size {
		to[d] += amount * times
	}
}

func byItem(a, b solver.Holding) int { return a.Item - b.Item }

// sum joins lists of holdings into one, in the order of the items.
func sum(lists ...[]solver.Holding) []solver.Holding {
	all := slices.Concat(lists...)
	slices.SortFunc(all, byItem)
	joined := all[:0]
	for _, h := range all {
		if last := len(joined) - 1; last >= 0 && joined[last].Item == h.Item {
			joined[last].Copies += h.Copies
		} else if h.Copies != 0 {
			joined = append(joined, h)
		}
	}
	return joined
}

func copiesOf(holds []solver.Holding, item int) int64 {
	if at, found := slices.BinarySearchFunc(holds, solver.Holding{Item: item}, byItem); found {
		return holds[at].Copies
	}
	return 0
}

func total(holds []solver.Holding) (n int64) {
	for _, h := range holds {
		n += h.Copies
	}
	return n
}
