package kube

import (
	"github.com/headroom/headroom/sim/workload"

	corev1 "k8s.io/api/core/v1"
	helpers "k8s.io/component-helpers/resource"
)

// admitAll turns each template into the pod that the API server would store, and describes that.
func (r *reader) admitAll() error {
	var faults workload.Faults
	for _, g := range r.groups {
		if g.source != dumped && !g.dropped && !faults.Full() {
			faults.Add(r.admit(g))
		}
	}
	return faults.Err()
}

// admit keeps the API server's order: defaults, then admission plugins, then validation.
func (r *reader) admit(g *group) error {
	ranges := r.limitRanges[defaulted(g.unit.namespace)]
	g.spec.setDefaults(ranges)
	// An operator's own containers would make a pod of unknown size pass for a small one.
	if added := g.spec.injected; added != nil && g.spec.isSized() {
		added.setDefaults(ranges)
		g.spec.Containers, g.spec.InitContainers = append(g.spec.Containers, added.Containers...), append(g.spec.InitContainers, added.InitContainers...)
	}
	r.applyRuntimeClass(g)
	if err := validate(g, ranges); err != nil {
		return err
	}
	return r.describe(g)
}

func (s *podSpec) setDefaults(ranges []limitRange) {
	s.defaultRequests()
	for _, each := range ranges {
		each.fill(s)
	}
}

// defaultRequests gives what has a limit and no request its request, as SetDefaults_Pod does.
func (s *podSpec) defaultRequests() {
	for _, c := range s.all() {
		for name := range c.Resources.Limits {
			if _, requested := c.Resources.Requests[name]; !requested {
				c.Resources.Requests = withDefaults(c.Resources.Requests, c.Resources.Limits)
				break
			}
		}
	}
	if s.Resources == nil || len(s.Resources.Limits) == 0 {
		return
	}
	defaults := s.Resources.Limits.DeepCopy()
	for name, sum := range s.containerRequests() {
		if name == corev1.ResourceCPU || name == corev1.ResourceMemory {
			defaults[name] = sum
		}
	}
	s.Resources.Requests = withDefaults(s.Resources.Requests, defaults)
}

func (s *podSpec) containerRequests() corev1.ResourceList {
	return helpers.AggregateContainerRequests(s.core(), helpers.PodResourcesOptions{})
}
