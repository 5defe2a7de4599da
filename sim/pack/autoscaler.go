package pack

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/pack/karpenter"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/solver"
)

// autoscaler is what Karpenter would buy, left to itself and with the pools that are exported.
type autoscaler struct {
	alone, exported *layout.Plan
	pools           []*poolGroup
}

// poolGroup is NodePools that differ only in their types. Karpenter tries the tiers in order.
type poolGroup struct {
	*source
	labels      labels
	accelerated bool
	// tainted keeps pods without accelerators off.
	tainted bool
	tiers   [][]int
	// planned are the classes that the plan has here, the costliest first.
	planned []int
}

// Karpenter returns what the model of Karpenter buys with pools of some classes, of which the tainted
// ones take only pods with accelerators.
func (q *Question) Karpenter(ctx context.Context, pools [][]int, tainted []bool) (*layout.Plan, error) {
	groups := make([]*poolGroup, len(pools))
	for i := range pools {
		groups[i] = &poolGroup{tainted: tainted[i], tiers: pools[i : i+1]}
	}
	return karpenter.New(q.Problem.Classes, q.karpenterPods(&layout.Plan{})).Schedule(ctx, q.karpenterPools(groups))
}

func (q *Question) hasKarpenter() bool {
	return q.Model.IsKubernetes() && q.Model.Platform() != node.HyperPod && q.Model.Platform() != "gke"
}

func (q *Question) studyAutoscaler(ctx context.Context, s *study) (err error) {
	if !q.hasKarpenter() {
		return nil
	}
	s.pools = q.plannedPools(s.plan)
	if q.comparison() == none || q.KeepNodes || len(s.pools) == 0 {
		return nil
	}
	scheduler := karpenter.New(q.Problem.Classes, q.karpenterPods(s.plan))
	try := func(groups []*poolGroup) (*layout.Plan, error) {
		return scheduler.Schedule(ctx, q.karpenterPools(groups))
	}
	if s.alone, err = try(q.usualPools(s.pools)); err != nil {
		return err
	}
	s.exported, err = q.tunePools(s.pools, try)
	return err
}

// karpenterPods keeps the zones that the plan gave to items with rules on zones. Karpenter takes none
// of the plan's own precautions.
func (q *Question) karpenterPods(plan *layout.Plan) (pods []karpenter.Pods) {
	inZones := map[int]map[int]int64{}
	for _, g := range plan.Groups {
		for _, h := range g.Holds {
			if item := q.Problem.Items[h.Item]; item.Even || item.OnePerZone || len(item.ZoneRivals) > 0 {
				if inZones[h.Item] == nil {
					inZones[h.Item] = map[int]int64{}
				}
				inZones[h.Item][g.Zone] += h.Copies * g.Nodes
			}
		}
	}
	for _, h := range q.firstDemand() {
		item := q.Problem.Items[h.Item]
		p := karpenter.Pods{Item: item.Item, Index: h.Item, Zones: layout.Only(layout.Anywhere), Side: item.Side}
		if p.Count = h.Copies; item.Zonal {
			p.Zones = item.Zones
		}
		for _, zone := range slices.Sorted(maps.Keys(inZones[h.Item])) {
			p.Count, p.Zones = inZones[h.Item][zone], layout.Only(zone)
			pods = append(pods, p)
		}
		if inZones[h.Item] == nil {
			pods = append(pods, p)
		}
	}
	return pods
}

func (q *Question) karpenterPools(groups []*poolGroup) (pools []karpenter.Pool) {
	for _, g := range groups {
		admitted := map[*rule]bool{}
		admits := func(item int) bool {
			r := q.rules[item]
			yes, known := admitted[r]
			if !known {
				yes = (!g.tainted || r.first.Accelerated()) && (g.labels == nil || q.accepts(r, g.labels))
				admitted[r] = yes
			}
			return yes
		}
		for _, tier := range g.tiers {
			pools = append(pools, karpenter.Pool{Classes: tier, Admits: admits})
		}
	}
	return pools
}

// forSale returns the classes of a pool that pass a test.
func (q *Question) forSale(from *source, keep func(*Class) bool) (classes []int) {
	for t, c := range q.Classes {
		if q.Problem.Classes[t].OnSale && c.source == from && keep(c) {
			classes = append(classes, t)
		}
	}
	return classes
}

// usualPools are the user's own or, for each set of labels, those of Karpenter's introduction: the c, m
// and r families after generation 2, and a tainted pool of accelerators. A last one takes the rest.
func (q *Question) usualPools(planned []*poolGroup) (groups []*poolGroup) {
	for _, c := range q.Classes {
		if c.pool.Name != "" && !slices.ContainsFunc(groups, func(g *poolGroup) bool { return g.source == c.source }) {
			groups = append(groups, &poolGroup{source: c.source, tiers: [][]int{q.forSale(c.source, func(*Class) bool { return true })}})
		}
	}
	for _, p := range planned {
		if p.pool.Name != "" || slices.ContainsFunc(groups, func(g *poolGroup) bool { return maps.Equal(g.labels, p.labels) }) {
			continue
		}
		add := func(tainted bool, keep func(*Class) bool) {
			groups = append(groups, &poolGroup{source: p.source, labels: p.labels, tainted: tainted, tiers: [][]int{q.forSale(p.source, keep)}})
		}
		add(false, func(c *Class) bool {
			return slices.Contains([]string{"c", "m", "r"}, c.Category()) && c.Generation() > 2
		})
		add(true, (*Class).accelerated)
		add(false, func(*Class) bool { return true })
	}
	return groups
}

// plannedPools has one pool for the plan's types of each source, set of labels and sort. An item that the
// plan has only beside accelerators also gets its cheapest plain type.
func (q *Question) plannedPools(plan *layout.Plan) (groups []*poolGroup) {
	add := func(class int, l labels) {
		c := q.Classes[class]
		at := slices.IndexFunc(groups, func(g *poolGroup) bool {
			return g.source == c.source && g.accelerated == c.accelerated() && maps.Equal(g.labels, l)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, &poolGroup{source: c.source, labels: l, accelerated: c.accelerated()})
		}
		if !slices.Contains(groups[at].planned, class) {
			groups[at].planned = append(groups[at].planned, class)
		}
	}
	spend := make([]int64, len(q.Classes))
	for _, g := range plan.Groups {
		if !q.Classes[g.Class].owned {
			spend[g.Class] += g.Nodes * q.Problem.Classes[g.Class].Price
			add(g.Class, q.kinds[max(0, g.Kind)].labels)
		}
	}
	for _, h := range q.firstDemand() {
		q.addPlainHome(h, groups, add)
	}
	rank := func(g *poolGroup) int { return 2*len(g.labels) + either(g.accelerated, 1, 0) }
	slices.SortStableFunc(groups, func(a, b *poolGroup) int { return rank(a) - rank(b) })
	for _, g := range groups {
		slices.SortStableFunc(g.planned, func(a, b int) int { return cmp.Compare(spend[b], spend[a]) })
		g.tiers = [][]int{g.planned}
	}
	return groups
}

func (q *Question) addPlainHome(h solver.Holding, groups []*poolGroup, add func(int, labels)) {
	r := q.rules[h.Item]
	holds := func(class int) bool { return q.Problem.Holds(class, h.Item) }
	if q.KeepNodes || q.Problem.Items[h.Item].Accelerated || !slices.ContainsFunc(groups, func(g *poolGroup) bool { return g.accelerated }) ||
		slices.ContainsFunc(groups, func(g *poolGroup) bool {
			return !g.accelerated && maps.Equal(g.labels, r.labels) && slices.ContainsFunc(g.planned, holds)
		}) {
		return
	}
	best := -1
	for t, class := range q.Problem.Classes {
		if class.OnSale && !q.Classes[t].accelerated() && holds(t) && (best < 0 || class.Price < q.Problem.Classes[best].Price) {
			best = t
		}
	}
	if best >= 0 {
		add(best, r.labels)
	}
}
