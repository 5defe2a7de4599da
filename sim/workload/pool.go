package workload

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/resource"
)

// Pool is a Karpenter NodePool or Provisioner, joined with its node class.
type Pool struct {
	Name   string `json:"name"`
	Weight int64  `json:"weight,omitempty"`
	// Legacy is set for a v1alpha5 Provisioner.
	Legacy bool `json:"legacy,omitempty"`
	// AutoMode is set if the node class is that of EKS Auto Mode.
	AutoMode bool `json:"auto_mode,omitempty"`

	Requirements []Requirement     `json:"requirements,omitempty"`
	Labels       map[string]string `json:"labels,omitempty"`
	Taints       []corev1.Taint    `json:"taints,omitempty"` // without startup taints, which go away
	// Limits cap the sum of the capacity of the pool's nodes.
	Limits resource.Overrides `json:"limits,omitempty"`

	// AMIFamily is "AL2", "AL2023", "Bottlerocket", "Ubuntu", "Windows" or "Custom"; empty if the node
	// class was not among the files.
	AMIFamily string `json:"ami_family,omitempty"`
	// DiskBytes is the volume that holds images and scratch space; 0 for the default.
	DiskBytes int64 `json:"disk_bytes,omitempty"`
	// LocalDisks is set by instanceStorePolicy RAID0.
	LocalDisks     bool               `json:"local_disks,omitempty"`
	MaxPods        int64              `json:"max_pods,omitempty"`
	PodsPerCore    int64              `json:"pods_per_core,omitempty"`
	KubeReserved   resource.Overrides `json:"kube_reserved,omitempty"`
	SystemReserved resource.Overrides `json:"system_reserved,omitempty"`
	EvictionHard   resource.Overrides `json:"eviction_hard,omitempty"`
	EvictionSoft   resource.Overrides `json:"eviction_soft,omitempty"`
}

// Kind is the name of the pool's Kubernetes kind.
func (p *Pool) Kind() string {
	if p.Legacy {
		return "Provisioner"
	}
	return "NodePool"
}
