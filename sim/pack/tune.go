package pack

import (
	"cmp"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/solver"
)

// mostTrials bounds the runs of the model in the search for pools, and the pods over all those runs.
func (q *Question) mostTrials() int64 {
	trials := map[solver.Effort]int64{solver.Quick: 24, solver.Normal: 80, solver.Thorough: 400}[q.Effort]
	var pods int64
	for _, h := range q.firstDemand() {
		pods += h.Copies
	}
	return max(4, min(trials, trials*5000/max(1, pods)))
}

// tunePools changes one group at a time, and keeps each change with which Karpenter buys less.
func (q *Question) tunePools(groups []*poolGroup, try func([]*poolGroup) (*layout.Plan, error)) (best *layout.Plan, err error) {
	trials := q.mostTrials()
	attempt := func(g *poolGroup, tainted bool, tiers [][]int) {
		if trials--; err != nil || trials < 0 {
			return
		}
		before := *g
		g.tainted, g.tiers = tainted, tiers
		var plan *layout.Plan
		// Of two that cost the same, the one with fewer pools is kept, and a taint is.
		if plan, err = try(groups); err == nil && (plan.Better(best) || !best.Better(plan) && tainted && !before.tainted) {
			best = plan
		} else {
			*g = before
		}
	}
	attempt(groups[0], false, groups[0].tiers)
	for _, g := range groups {
		if g.accelerated && len(g.pool.Taints) == 0 {
			attempt(g, true, g.tiers)
		}
	}
	for _, g := range slices.Backward(groups) {
		for _, tiers := range q.tierings(g, g.planned) {
			attempt(g, g.tainted, tiers)
		}
	}
	for _, g := range slices.Backward(groups) {
		if others := q.otherRatios(g); len(others) > 0 {
			for _, tiers := range q.tierings(g, slices.Concat(g.planned, others)) {
				attempt(g, g.tainted, tiers)
			}
		}
	}
	for _, g := range slices.Backward(groups) {
		for _, class := range slices.Backward(g.planned) {
			fewer := slices.DeleteFunc(slices.Clone(g.tiers[0]), func(t int) bool { return q.Classes[t].Family() == q.Classes[class].Family() })
			if len(fewer) > 0 && len(fewer) < len(g.tiers[0]) {
				attempt(g, g.tainted, slices.Concat([][]int{fewer}, g.tiers[min(1, len(g.tiers)-1):]))
			}
		}
	}
	return best, err
}

// otherRatios has the cheapest class for a vCPU in each of the c, m and r categories that the plan does
// without. Karpenter does not mix pods as a plan does, and may need them.
func (q *Question) otherRatios(g *poolGroup) (classes []int) {
	perVCPU := func(t int) int64 { return q.Problem.Classes[t].Price / max(1, q.Classes[t].VCPUs) }
	for _, category := range []string{"c", "m", "r"} {
		inCategory := func(c *Class) bool { return c.Category() == category && c.held == nil }
		if g.accelerated || q.MaxTypes > 0 || slices.ContainsFunc(g.planned, func(t int) bool { return inCategory(q.Classes[t]) }) {
			continue
		}
		if sold := q.forSale(g.source, inCategory); len(sold) > 0 {
			classes = append(classes, slices.MinFunc(sold, func(a, b int) int { return cmp.Compare(perVCPU(a), perVCPU(b)) }))
		}
	}
	return classes
}

// tierings are the lists of pools worth trying, with the families of some classes. Karpenter fills a node
// until no type of its pool is larger, so a first pool of small types keeps it from nodes that it cannot
// fill evenly.
func (q *Question) tierings(g *poolGroup, classes []int) (all [][][]int) {
	largest := q.Problem.MostVCPUs
	families := map[string]bool{}
	for _, t := range classes {
		families[q.Classes[t].Family()], largest = true, max(largest, q.Classes[t].VCPUs)
	}
	kin := q.forSale(g.source, func(c *Class) bool {
		return families[c.Family()] && (c.VCPUs <= largest || q.Problem.MostVCPUs == 0) && q.MaxTypes == 0
	})
	if len(kin) == 0 {
		kin = g.planned
	}
	all = append(all, [][]int{kin})
	first := func(keep func(*Class) bool) {
		tier := slices.DeleteFunc(slices.Clone(kin), func(t int) bool { return !keep(q.Classes[t]) })
		if len(tier) > 0 && len(tier) < len(kin) && !slices.ContainsFunc(all, func(known [][]int) bool { return slices.Equal(known[0], tier) }) {
			all = append(all, [][]int{tier, kin})
		}
	}
	lead := q.Classes[g.planned[0]]
	first(func(c *Class) bool { return c.Family() == lead.Family() && c.VCPUs <= lead.VCPUs })
	for _, vcpus := range []int64{32, 16, 64, 8, 96, 4} {
		if g.accelerated {
			first(func(c *Class) bool { return c.VCPUs <= vcpus && c.Nominal[resource.GPU] <= 1 })
		} else {
			first(func(c *Class) bool { return c.VCPUs <= vcpus })
		}
	}
	return all
}
