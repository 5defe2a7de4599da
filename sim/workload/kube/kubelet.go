package kube

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	k8sresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

type kubeletSpec struct {
	manifest.Line
	MaxPods, PodsPerCore         int64
	KubeReserved, SystemReserved corev1.ResourceList
	EvictionHard, EvictionSoft   map[string]string
}

type kubelet struct {
	maxPods, podsPerCore                                     int64
	kubeReserved, systemReserved, evictionHard, evictionSoft resource.Overrides
}

// resolve returns nil for settings that are absent.
func (s *kubeletSpec) resolve(at place) (*kubelet, error) {
	if s == nil {
		return nil, nil
	}
	hard, hardErr := thresholds(s.EvictionHard)
	soft, softErr := thresholds(s.EvictionSoft)
	k := &kubelet{s.MaxPods, s.PodsPerCore, overrides(s.KubeReserved), overrides(s.SystemReserved), hard, soft}
	if err := cmp.Or(hardErr, softErr, checkOverrides(k.kubeReserved, k.systemReserved, hard, soft)); err != nil {
		return nil, at.on(s.Line).faultf("kubelet: %w", err)
	}
	return k, nil
}

func checkOverrides(all ...resource.Overrides) error {
	var largest resource.Vector
	for _, each := range all {
		for d, threshold := range each {
			largest[d] = max(largest[d], threshold.Amount)
		}
	}
	return largest.Check()
}

// thresholds keeps the two eviction signals that are taken from what is allocatable.
func thresholds(signals map[string]string) (kept resource.Overrides, err error) {
	for _, signal := range []struct {
		name string
		dim  resource.Dim
	}{{"memory.available", resource.Memory}, {"nodefs.available", resource.Disk}} {
		text, given := signals[signal.name]
		if !given {
			continue
		}
		var t resource.Threshold
		if strings.HasSuffix(text, "%") {
			t.Millionths, err = resource.ParsePercent(text)
		} else {
			var q k8sresource.Quantity
			q, err = manifest.Quantity(text)
			t.Amount = amount(signal.dim, q)
		}
		if err != nil {
			return nil, err
		}
		kept = withDefaults(resource.Overrides{signal.dim: t}, kept)
	}
	return kept, nil
}
