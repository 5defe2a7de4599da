package node

import (
	"cmp"

	"github.com/headroom/headroom/resource"
)

// The kubelet's defaults on EKS's images (awslabs/amazon-eks-ami, nodeadm/internal/kubelet/config.go).
const (
	baseReserveMiB   = 255
	reserveMiBPerPod = 11
	diskReserve      = resource.GiB
	memoryEviction   = 100 * resource.MiB
	defaultDisk      = 20 * resource.GiB
	defaultMaxPods   = 110
)

// kubeletOptions are those that every Kubernetes platform heeds.
var kubeletOptions = []string{
	"max-pods", "kube-reserved", "system-reserved", "eviction-hard", "disk", "mig", "time-slices",
}

// hostNetworkPods are aws-node and kube-proxy, which need no address of their own.
const hostNetworkPods = 2

// addressPods is how many pods the VPC CNI has addresses for. Each interface keeps one for itself.
func (l *ledger) addressPods(interfaces, perSlot int64) int64 {
	switch {
	case l.bySize():
		return defaultMaxPods
	case interfaces <= 0:
		return 0
	default:
		return interfaces*(l.Network.IPv4PerInterface-1)*perSlot + hostNetworkPods
	}
}

// podInterfaces are those of the default card that pods take addresses from.
func (l *ledger) podInterfaces() int64 {
	if l.CustomNetworking {
		return l.Network.DefaultCardInterfaces - 1
	}
	return l.Network.DefaultCardInterfaces
}

// givePods sets the pod limit to the platform's own figure, unless the user or the pool sets another.
func (l *ledger) givePods(pods int64, why string, args ...any) {
	if l.MaxPods > 0 {
		pods, why, args = l.MaxPods, "The pod limit is as set.", nil
	} else if l.bySize() {
		pods, why, args = defaultMaxPods, "The pod limit is the kubelet's default.", nil
	}
	if perCore := l.pool.PodsPerCore * l.VCPUs; perCore > 0 && perCore < pods && l.pool.AMIFamily != "Bottlerocket" {
		pods, why, args = perCore, "The pod limit follows the pool's podsPerCore.", nil
	}
	l.giveOf(resource.Pods, pods, why, args...)
}

func (l *ledger) giveAddressPods(interfaces int64, where string) {
	l.givePods(l.addressPods(interfaces, 1), "Pods: %d interfaces %s × %d addresses + %d.",
		interfaces, where, l.Network.IPv4PerInterface-1, hostNetworkPods)
}

// giveDisk advertises the volume that the kubelet uses: the local disks if the pool joins them.
func (l *ledger) giveDisk(usual int64) {
	if l.pool.LocalDisks && l.Storage.LocalGB > 0 {
		l.giveOf(resource.Disk, l.Storage.LocalGB*1e9, "The local disks are joined as RAID 0.")
		return
	}
	l.giveOf(resource.Disk, cmp.Or(int64(l.Disk), usual), "")
}

// cpuLadder is 6% of the first vCPU, 1% of the second, 0.5% of the next two and 0.25% of the rest.
func cpuLadder(vcpus int64) int64 {
	return 60 + 10*min(max(vcpus-1, 0), 1) + 5*min(max(vcpus-2, 0), 2) + 5*max(vcpus-4, 0)/2
}

// reserve takes the platform's usual amount of one resource, unless another has been set.
func (l *ledger) reserve(stage Stage, d resource.Dim, usual int64, why string, args ...any) {
	set := l.KubeReserved
	switch stage {
	case SystemReserved:
		set = l.SystemReserved
	case Eviction:
		set = l.EvictionHard
	}
	if t, given := set[d]; given {
		usual, why, args = t.Of(l.capacity[d]), "%s is as set.", []any{d.Title()}
	}
	l.takeOf(stage, d, usual, why, args...)
}

// reserveKubelet takes EKS's kube-reserved, whose memory grows with a number of pods.
func (l *ledger) reserveKubelet(pods int64, which string) {
	l.reserve(KubeReserved, resource.Memory, (baseReserveMiB+reserveMiBPerPod*pods)*resource.MiB,
		"%dMi + %dMi for each of %d pods%s.", baseReserveMiB, reserveMiBPerPod, pods, which)
	l.reserveCPULadder()
	l.reserve(KubeReserved, resource.Disk, diskReserve, "")
}

func (l *ledger) reserveCPULadder() {
	l.reserve(KubeReserved, resource.CPU, cpuLadder(l.VCPUs), "60m of the first vCPU, 10m of the second, 5m of the next two and 2.5m of the rest.")
}

func (l *ledger) reserveSystem(usual resource.Vector, why string) {
	l.reserve(SystemReserved, resource.Memory, usual[resource.Memory], why)
	l.reserve(SystemReserved, resource.CPU, usual[resource.CPU], "")
	l.reserve(SystemReserved, resource.Disk, usual[resource.Disk], "")
}

// memoryAmount is worded only if it is shown.
type memoryAmount int64

func (m memoryAmount) String() string { return resource.Memory.Amount(int64(m)) }

// evict takes the hard eviction thresholds.
func (l *ledger) evict(memory, disk int64) {
	l.reserve(Eviction, resource.Memory, memory, "The kubelet evicts pods when less than %s of memory is free.", memoryAmount(memory))
	l.reserve(Eviction, resource.Disk, disk, "It keeps 10%% of the disk free.")
}

// finishKubelet takes the last deductions of a real Kubernetes node.
func (l *ledger) finishKubelet() {
	// The kubelet holds the share as a float32 (k8s.io/kubernetes, pkg/kubelet/eviction/api).
	l.evict(memoryEviction, int64(float64(l.capacity[resource.Disk])*float64(float32(0.1))))
	l.takeOf(HugePages, resource.Memory, int64(l.HugePages), "Only pods that ask for huge pages can use them.")
}
