package node

import (
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
)

// Karpenter decides from its own guess at a node, before one exists. Both versions follow
// aws/karpenter-provider-aws: pkg/providers/instancetype/types.go at v1.14.1, and
// pkg/cloudprovider/instancetype.go at v0.22.1. Like Karpenter, they let memory go below zero, and
// know nothing of huge pages: only the real node, which decides what is marginal, has them.
var (
	karpenter = &platform{
		name: Karpenter, derive: deriveKarpenter, daemons: eksDaemons, guess: true, peers: Platforms{EKS, Karpenter022},
		options: slices.Concat(realOptions, []string{"vm-overhead", "custom-networking"}),
	}
	karpenter022 = &platform{
		name: Karpenter022, derive: deriveKarpenter022, daemons: eksDaemons, guess: true, peers: Platforms{Karpenter, EKS},
		options: slices.Concat(realOptions, []string{"vm-overhead"}),
	}
)

// gravitonCMA is the contiguous memory that the kernel sets aside on arm64.
const gravitonCMA = 64 * resource.MiB

func deriveKarpenter(l *ledger) {
	l.giveGuess(hardware(l.InstanceType), l.podInterfaces(), "on the default card")
	// Karpenter learns the capacity of a type from its first node.
	if !l.takeKnownLoss() {
		if l.Arch == catalog.ARM {
			l.takeOf(Hypervisor, resource.Memory, gravitonCMA, "Graviton sets 64Mi aside first.")
		}
		l.guessVMOverhead()
	}
	l.total(Capacity)

	l.guessKubeReserved(l.Network.DefaultCardInterfaces, "the default card")
	l.reserveSystem(resource.Vector{}, "")
	l.evict(memoryEviction, resource.CeilDiv(l.capacity[resource.Disk], 10))
}

func deriveKarpenter022(l *ledger) {
	advertised := hardware(l.InstanceType)
	advertised[resource.EFA], advertised[resource.NeuronCore] = 0, 0
	if l.Category() != "inf" {
		advertised[resource.Neuron] = 0 // it reads InferenceAcceleratorInfo, which lacks Trainium
	}
	l.giveGuess(advertised, l.Network.Interfaces, "on all cards")
	l.guessVMOverhead()
	l.total(Capacity)

	l.guessKubeReserved(l.Network.Interfaces, "every network card")
	l.reserveSystem(resource.Vector{resource.CPU: 100, resource.Memory: 100 * resource.MiB, resource.Disk: resource.GiB},
		"This version keeps 100m, 100Mi and 1Gi of disk for the system.")
	before := l.left[resource.Memory]
	l.evict(memoryEviction, 0)
	if soft, given := l.pool.EvictionSoft[resource.Memory]; given && l.pool.AMIFamily != "Bottlerocket" {
		extra := soft.Of(l.capacity[resource.Memory]) - (before - l.left[resource.Memory])
		l.takeOf(Eviction, resource.Memory, max(0, extra), "This version keeps the soft threshold free where it is the larger.")
	}
}

func (l *ledger) giveGuess(advertised resource.Vector, interfaces int64, where string) {
	l.giveHardware(advertised)
	if l.pool.AMIFamily == "Windows" {
		l.giveDisk(50 * resource.GiB)
		l.givePods(defaultMaxPods, "Windows nodes take %d pods.", defaultMaxPods)
		return
	}
	l.giveDisk(defaultDisk)
	l.giveAddressPods(interfaces, where)
}

func (l *ledger) guessVMOverhead() {
	overheadMiB := l.VMOverhead.Of(l.left[resource.Memory] / resource.MiB)
	l.takeOf(Hypervisor, resource.Memory, overheadMiB*resource.MiB,
		"Karpenter assumes that %s of memory is lost, on every type.", resource.PercentText(int64(l.VMOverhead)))
}

func (l *ledger) guessKubeReserved(interfaces int64, where string) {
	if family := l.pool.AMIFamily; family == "Bottlerocket" || family == "Windows" {
		l.reserveKubelet(l.nominal[resource.Pods], ", the node's limit")
		return
	}
	l.reserveKubelet(l.addressPods(interfaces, 1), ", counting the interfaces of "+where)
}
