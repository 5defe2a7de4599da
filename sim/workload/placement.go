package workload

import (
	"maps"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
)

// Placement is the rules on where copies may run. Rules that are only preferences are not kept.
type Placement struct {
	NodeSelector map[string]string `json:"node_selector,omitempty"`
	// NodeAffinity holds the required terms, without any that name single nodes.
	NodeAffinity *corev1.NodeSelector `json:"node_affinity,omitempty"`
	Tolerations  []corev1.Toleration  `json:"tolerations,omitempty"`
	Apart        []Apart              `json:"apart,omitempty"`
	Spread       []Spread             `json:"spread,omitempty"`
	HostPorts    []string             `json:"host_ports,omitempty"` // "TCP/8080", sorted
	// Gang names the job of which this item is a part, if its copies must run together across
	// nodes, as in distributed training. Items of one job have the same Gang.
	Gang string `json:"gang,omitempty"`
}

// Apart is anti-affinity: a copy shares no topology domain with a copy that the rule selects.
type Apart struct {
	TopologyKey string `json:"topology_key"` // such as corev1.LabelHostname
	// Self is set if the rule applies among the item's own copies.
	Self bool `json:"self,omitempty"`
	// Others are the names of the other items that the rule selects.
	Others []string `json:"others,omitempty"`
}

// Spread keeps the item's copies even over the domains of a topology.
type Spread struct {
	TopologyKey string `json:"topology_key"`
	MaxSkew     int64  `json:"max_skew"`
}

// Terms returns the node selector and the affinity as alternatives: a node must meet every
// requirement of at least one. There is always at least one, which may be empty.
func (p *Placement) Terms() [][]Requirement {
	var selector []Requirement
	for _, key := range slices.Sorted(maps.Keys(p.NodeSelector)) {
		selector = append(selector, Requirement{Key: key, Operator: "In", Values: []string{p.NodeSelector[key]}})
	}
	if p.NodeAffinity == nil || len(p.NodeAffinity.NodeSelectorTerms) == 0 {
		return [][]Requirement{selector}
	}
	var terms [][]Requirement
	for _, term := range p.NodeAffinity.NodeSelectorTerms {
		all := slices.Clone(selector)
		for _, e := range term.MatchExpressions {
			all = append(all, Requirement{Key: e.Key, Operator: string(e.Operator), Values: e.Values})
		}
		terms = append(terms, all)
	}
	return terms
}

// Untolerated returns the taints that keep the item off a node.
func (p *Placement) Untolerated(taints []corev1.Taint) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(t corev1.Taint) bool {
		return t.Effect == corev1.TaintEffectPreferNoSchedule || scheduling.TolerationsTolerateTaint(logr.Discard(), p.Tolerations, &t, true)
	})
}

// OnePerNode names the rule that keeps two copies off one node, and is empty if there is none.
func (p *Placement) OnePerNode() string {
	switch {
	case len(p.HostPorts) > 0:
		return "its host port"
	case slices.ContainsFunc(p.Apart, func(a Apart) bool { return a.Self }):
		return "anti-affinity"
	default:
		return ""
	}
}
