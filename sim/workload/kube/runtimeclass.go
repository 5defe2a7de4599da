package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

type runtimeClass struct {
	envelope[manifest.Opaque]
	Overhead   struct{ PodFixed corev1.ResourceList }
	Scheduling struct {
		NodeSelector map[string]string
		Tolerations  []corev1.Toleration
	}
}

func (r *reader) readRuntimeClass(o manifest.Object) error {
	var class runtimeClass
	err := o.Decode(&class)
	r.runtimes[class.Metadata.Name] = class
	return err
}

func (r *reader) applyRuntimeClass(g *group) {
	spec := g.spec
	if spec.RuntimeClassName == "" {
		return
	}
	class, found := r.runtimes[spec.RuntimeClassName]
	if !found {
		if spec.Overhead == nil {
			g.unmodelled("overhead of RuntimeClass " + spec.RuntimeClassName)
		}
		return
	}
	spec.Overhead = class.Overhead.PodFixed
	spec.NodeSelector = withDefaults(spec.NodeSelector, class.Scheduling.NodeSelector)
	spec.Tolerations = slices.Concat(spec.Tolerations, class.Scheduling.Tolerations)
}
