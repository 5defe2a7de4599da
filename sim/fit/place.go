package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/candidates"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/workload"
)

// place is where a pod may go: the types of one pool or, without pools, the candidates.
type place struct {
	model *node.Model
	pool  *workload.Pool // without a name if there is none
	// nodes are every type in question, the cheapest first.
	nodes []*node.Node
	// held says which of them the default filters leave out, and why. A pool takes their place.
	held map[string]candidates.Classes
	// allowed are the nodes that the pool's own rules let through.
	allowed []*node.Node
}

func (q *question) findPlaces(model *node.Model, only catalog.Offer, oneType bool) error {
	pools := slices.Clone(q.Set().Pools)
	slices.SortStableFunc(pools, func(a, b workload.Pool) int { return cmp.Compare(b.Weight, a.Weight) })

	offers, held := []catalog.Offer{only}, map[string]candidates.Classes{}
	if !oneType {
		selection, err := q.Select(q.region, model)
		if err != nil {
			return err
		}
		offers, q.filterFindings = selection.Offers, selection.Findings
		for _, h := range selection.Held {
			offers = append(offers, h.Offer)
			held[h.Name] = h.For
		}
		slices.SortStableFunc(offers, func(a, b catalog.Offer) int {
			return cmp.Or(resource.CompareMoney(a.Price, b.Price), cmp.Compare(a.VCPUs, b.VCPUs), cmp.Compare(a.MemoryMiB, b.MemoryMiB))
		})
	}
	if len(pools) == 0 {
		pools = []workload.Pool{{}}
	}
	for i := range pools {
		p := &place{model: model.In(&pools[i]), pool: &pools[i], held: held}
		p.nodes = p.model.Nodes(offers)
		rules := p.poolRules()
		p.allowed = slices.DeleteFunc(slices.Clone(p.nodes), func(n *node.Node) bool { return !passes(rules, n) })
		q.places = append(q.places, p)
	}
	return nil
}

func (p *place) title() string { return p.pool.Kind() + " " + p.pool.Name }

// rule is one thing that can keep a pod off a type.
type rule struct {
	text, from string
	pass       func(*node.Node) bool
	// change words the least that would let a node through.
	change func(*node.Node) string
	// include is set on the rule of the default filters.
	include bool
}

func passes(rules []rule, n *node.Node) bool {
	return !slices.ContainsFunc(rules, func(r rule) bool { return !r.pass(n) })
}

// poolRules are the pool's requirements and limits.
func (p *place) poolRules() []rule {
	rules := p.labelRules(nil, p.pool.Requirements, p.title())
	for d := range resource.NumDims {
		if limit, set := p.pool.Limits[d]; set {
			rules = append(rules, rule{
				text: "limit of " + d.Phrase(limit.Amount), from: p.title(),
				pass: func(n *node.Node) bool { return n.Capacity[d] <= limit.Amount },
				change: func(n *node.Node) string {
					return fmt.Sprintf("raise the limit of %s to %s", p.title(), d.Phrase(n.Capacity[d]))
				},
			})
		}
	}
	return rules
}

// podRules are one alternative of the pod's affinity, the taints that it does not tolerate and,
// unless the pod itself asks for such a type, the default filters.
func (p *place) podRules(pod *workload.Item, term []workload.Requirement) []rule {
	rules := p.labelRules(p.pool.Requirements, term, cmp.Or(pod.Name, "the pod"))
	for _, taint := range pod.Placement.Untolerated(p.pool.Taints) {
		rules = append(rules, rule{
			text: "taint " + taint.ToString(), from: p.title(),
			pass:   func(*node.Node) bool { return false },
			change: func(*node.Node) string { return "give the pod a toleration for " + taint.ToString() },
		})
	}
	usual := func(n *node.Node) bool { return p.held[n.Name] == nil }
	if p.pool.Name == "" && len(p.held) > 0 && slices.ContainsFunc(p.nodes, func(n *node.Node) bool { return usual(n) && passes(rules, n) }) {
		rules = append(rules, rule{
			text: "current, amd64, not burstable or metal", from: "the default filters", include: true, pass: usual,
			change: func(n *node.Node) string { return "add --include " + p.held[n.Name].String() },
		})
	}
	return rules
}

// labelRules makes a rule of each requirement. One also fails where it contradicts those before it,
// as when a pool is on-demand and a pod wants spot.
func (p *place) labelRules(earlier, requirements []workload.Requirement, from string) []rule {
	all := slices.Concat(earlier, requirements)
	rules := make([]rule, len(requirements))
	for i, r := range requirements {
		at := len(earlier) + i
		shared := slices.ContainsFunc(all[:at], func(other workload.Requirement) bool { return other.Key == r.Key })
		rules[i] = rule{
			text: r.String(), from: from,
			pass: func(n *node.Node) bool {
				return p.model.Satisfies(n.Offer, r.Key, all[at:at+1]) &&
					(!shared || p.model.Satisfies(n.Offer, r.Key, all[:at+1]) || !p.model.Satisfies(n.Offer, r.Key, all[:at]))
			},
			change: func(n *node.Node) string { return p.relax(n, r, from) },
		}
		if r.Implicit {
			rules[i].from = "Karpenter's default"
		}
	}
	return rules
}

func (p *place) relax(n *node.Node, r workload.Requirement, from string) string {
	values, known := p.model.Label(n.Offer, r.Key)
	switch {
	case !known || len(values) != 1:
		return fmt.Sprintf("drop or widen %q in %s", r, from)
	case node.IsAbsent(values[0]) && p.pool.Name != "" && r.Operator == "In" && len(r.Values) > 0 && from != p.title() && !node.SetByNodes(r.Key):
		return fmt.Sprintf("give %s the label %s=%s", p.title(), r.Key, r.Values[0])
	case node.IsAbsent(values[0]) || r.Operator == "DoesNotExist":
		return fmt.Sprintf("drop %q from %s", r, from)
	case r.Implicit:
		return fmt.Sprintf("give %s a requirement on %s that allows %s", p.title(), r.Key, values[0])
	case r.Operator == "In" && len(r.Values) == 1 && from != p.title():
		return fmt.Sprintf("set %s to %s in %s", r.Key, values[0], from) // a nodeSelector takes one value
	case r.Operator == "In":
		return fmt.Sprintf("add %s to %s in %s", values[0], r.Key, from)
	case r.Operator == "NotIn":
		return fmt.Sprintf("remove %s from %s in %s", values[0], r.Key, from)
	default:
		return fmt.Sprintf("widen %q in %s to allow %s", r, from, values[0])
	}
}

// unchecked lists the labels that the pod or the pool selects on, and that nothing here decides.
func (p *place) unchecked(term []workload.Requirement, n *node.Node) []string {
	var keys []string
	for _, r := range slices.Concat(p.pool.Requirements, term) {
		ownLabel := !node.SetByNodes(r.Key) && p.pool.Name != ""
		if _, known := p.model.Label(n.Offer, r.Key); !known && !ownLabel && !slices.Contains(keys, r.Key) {
			keys = append(keys, r.Key)
		}
	}
	return keys
}
