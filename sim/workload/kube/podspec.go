package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

type podTemplate struct {
	Metadata metadata
	Spec     podSpec
}

// podSpec is the part of corev1.PodSpec that bears on size and placement.
type podSpec struct {
	manifest.Line
	Containers, InitContainers []container
	EphemeralContainers        manifest.Opaque
	Resources                  *resources
	Overhead                   corev1.ResourceList
	RuntimeClassName           string
	ResourceClaims             []manifest.Opaque
	RestartPolicy              corev1.RestartPolicy
	Volumes                    []volume

	NodeName                  string
	NodeSelector              map[string]string
	Affinity                  corev1.Affinity
	Tolerations               []corev1.Toleration
	TopologySpreadConstraints []corev1.TopologySpreadConstraint
	HostNetwork               bool

	// injected holds the containers that an operator adds.
	injected *podSpec
}

type container struct {
	manifest.Line
	Name          string
	Resources     resources
	RestartPolicy *corev1.ContainerRestartPolicy
	Ports         []corev1.ContainerPort
}

type resources struct {
	manifest.Line
	Requests, Limits corev1.ResourceList
}

func (r *resources) core() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: r.Requests, Limits: r.Limits}
}

func (c *container) isSidecar() bool {
	return c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// all returns every container, the init containers last.
func (s *podSpec) all() []*container {
	all := make([]*container, 0, len(s.Containers)+len(s.InitContainers))
	for _, list := range [][]container{s.Containers, s.InitContainers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// running returns the containers that last as long as the pod.
func (s *podSpec) running() []container {
	sidecars := slices.DeleteFunc(slices.Clone(s.InitContainers), func(c container) bool { return !c.isSidecar() })
	return append(sidecars, s.Containers...)
}

// core returns the pod as the resource helpers of k8s.io want it.
func (s *podSpec) core() *corev1.Pod {
	convert := func(list []container) []corev1.Container {
		converted := make([]corev1.Container, len(list))
		for i, c := range list {
			converted[i].Resources, converted[i].RestartPolicy = c.Resources.core(), c.RestartPolicy
		}
		return converted
	}
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: convert(s.Containers), InitContainers: convert(s.InitContainers), Overhead: s.Overhead}}
	if s.Resources != nil {
		pod.Spec.Resources = new(s.Resources.core())
	}
	return pod
}

// isSized reports whether any container asks for CPU or memory.
func (s *podSpec) isSized() bool {
	for _, c := range s.Containers {
		asked := withDefaults(c.Resources.Requests, c.Resources.Limits)
		if !asked.Cpu().IsZero() || !asked.Memory().IsZero() {
			return true
		}
	}
	return false
}
