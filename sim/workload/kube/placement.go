package kube

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/headroom/headroom/sim/workload"
)

func (g *group) setPlacement(spec *podSpec) error {
	g.Placement.HostPorts = hostPorts(spec)
	g.Placement.Tolerations = g.tolerations(spec)
	g.setNodeSelector(spec)
	if rules := spec.Affinity.PodAffinity; rules != nil && len(rules.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		g.unmodelled("required pod affinity")
	}
	if err := cmp.Or(g.setNodeAffinity(spec.Affinity.NodeAffinity), g.setApart(spec.Affinity.PodAntiAffinity), g.setSpread(spec.TopologySpreadConstraints)); err != nil {
		return g.on(spec.Line).faultf("a placement rule of %s is not valid: %w", g.unit.title(), err)
	}
	return nil
}

// hostPorts knows that on the host's network, every port is a host port.
func hostPorts(spec *podSpec) []string {
	var ports []string
	for _, c := range spec.running() {
		for _, port := range c.Ports {
			if spec.HostNetwork {
				port.HostPort = cmp.Or(port.HostPort, port.ContainerPort)
			}
			if port.HostPort > 0 {
				ports = append(ports, fmt.Sprintf("%s/%d", cmp.Or(port.Protocol, corev1.ProtocolTCP), port.HostPort))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

func tolerate(key string, effect corev1.TaintEffect) corev1.Toleration {
	return corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect}
}

var (
	// Admission gives these to every pod, for a time; they do not affect where it goes.
	everyPodTolerates = []corev1.Toleration{
		tolerate(corev1.TaintNodeNotReady, corev1.TaintEffectNoExecute),
		tolerate(corev1.TaintNodeUnreachable, corev1.TaintEffectNoExecute),
	}
	// From AddOrUpdateDaemonPodTolerations in the DaemonSet controller.
	daemonsTolerate = slices.Concat(everyPodTolerates, []corev1.Toleration{
		tolerate(corev1.TaintNodeDiskPressure, corev1.TaintEffectNoSchedule),
		tolerate(corev1.TaintNodeMemoryPressure, corev1.TaintEffectNoSchedule),
		tolerate(corev1.TaintNodePIDPressure, corev1.TaintEffectNoSchedule),
		tolerate(corev1.TaintNodeUnschedulable, corev1.TaintEffectNoSchedule),
	})
)

func (g *group) tolerations(spec *podSpec) (kept []corev1.Toleration) {
	all := spec.Tolerations
	if g.daemon {
		all = slices.Concat(all, daemonsTolerate)
		if spec.HostNetwork {
			all = append(all, tolerate(corev1.TaintNodeNetworkUnavailable, corev1.TaintEffectNoSchedule))
		}
	}
	seen := map[corev1.Toleration]bool{}
	for _, t := range all {
		if !seen[t] && (g.daemon || !slices.Contains(everyPodTolerates, t)) {
			kept, seen[t] = append(kept, t), true
		}
	}
	return kept
}

// unpin records that a rule naming single nodes was dropped, since a plan has no such nodes.
func (g *group) unpin() {
	if !g.daemon || g.source != dumped {
		g.unmodelled("pinning to named nodes")
	}
}

func (g *group) setNodeSelector(spec *podSpec) {
	if _, pinned := spec.NodeSelector[corev1.LabelHostname]; pinned || spec.NodeName != "" && g.source != dumped {
		delete(spec.NodeSelector, corev1.LabelHostname)
		g.unpin()
	}
	if len(spec.NodeSelector) > 0 {
		g.Placement.NodeSelector = spec.NodeSelector
	}
}

func (g *group) setNodeAffinity(affinity *corev1.NodeAffinity) error {
	if affinity == nil || affinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}
	var terms []corev1.NodeSelectorTerm
	anyNode := false
	for _, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		kept := slices.DeleteFunc(slices.Clone(term.MatchExpressions), func(e corev1.NodeSelectorRequirement) bool {
			return e.Key == corev1.LabelHostname && (e.Operator == corev1.NodeSelectorOpIn || e.Operator == corev1.NodeSelectorOpNotIn)
		})
		if len(kept) < len(term.MatchExpressions) || len(term.MatchFields) > 0 {
			g.unpin()
			// Terms are alternatives, so one with nothing left lets every node through.
			anyNode = anyNode || len(kept) == 0
		}
		terms = append(terms, corev1.NodeSelectorTerm{MatchExpressions: kept})
	}
	if anyNode {
		return nil
	}
	if len(terms) == 0 {
		return fmt.Errorf("required node affinity has no %q", "nodeSelectorTerms")
	}
	g.Placement.NodeAffinity = &corev1.NodeSelector{NodeSelectorTerms: terms}
	_, err := nodeaffinity.NewNodeSelector(g.Placement.NodeAffinity)
	return err
}

func (g *group) setSpread(constraints []corev1.TopologySpreadConstraint) error {
	for _, c := range constraints {
		if c.WhenUnsatisfiable == corev1.ScheduleAnyway || c.LabelSelector == nil {
			continue
		}
		if c.TopologyKey == "" || c.MaxSkew < 1 {
			return fmt.Errorf("a spread constraint needs a %q and a %q of at least 1", "topologyKey", "maxSkew")
		}
		selector, err := metav1.LabelSelectorAsSelector(c.LabelSelector)
		if err != nil {
			return err
		}
		if !selector.Matches(g.labels) {
			g.unmodelled("spread over other pods")
			continue
		}
		if c.MinDomains != nil && *c.MinDomains > 1 {
			g.unmodelled("minDomains of a spread")
		}
		g.Placement.Spread = append(g.Placement.Spread, workload.Spread{TopologyKey: c.TopologyKey, MaxSkew: int64(c.MaxSkew)})
	}
	return nil
}
