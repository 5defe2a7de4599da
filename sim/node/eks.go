package node

import (
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

var (
	realOptions = slices.Concat(kubeletOptions, []string{"hugepages"})
	eksOptions  = slices.Concat(realOptions, []string{"managed-group", "custom-networking", "prefix-delegation"})

	eks = &platform{
		name: EKS, daemons: eksDaemons, options: eksOptions, peers: Platforms{Karpenter},
		derive: func(l *ledger) { l.deriveAmazonLinux(al2023FileSystemLoss) },
	}
	eksAL2 = &platform{
		name: "eks-al2", daemons: eksDaemons, options: eksOptions, peers: Platforms{EKS},
		derive: func(l *ledger) { l.deriveAmazonLinux(al2FileSystemLoss) },
	}
	bottlerocket = &platform{name: "bottlerocket", derive: deriveBottlerocket, daemons: eksDaemons, options: eksOptions, peers: Platforms{EKS}}
	// Auto Mode runs its networking and storage outside pods.
	eksAuto  = &platform{name: "eks-auto", derive: deriveAutoMode, options: realOptions, peers: Platforms{EKS}}
	hyperPod = &platform{name: HyperPod, derive: deriveHyperPod, daemons: eksDaemons, options: realOptions, peers: Platforms{EKS}}
)

// What partitions and the file system take, from the capacity that nodes with a 20Gi volume report.
const (
	al2FileSystemLoss    = defaultDisk - 20959212*resource.KiB
	al2023FileSystemLoss = defaultDisk - 20893676*resource.KiB
)

// prefixAddresses is the size of the /28 that takes the place of one address.
const prefixAddresses = 16

// boot goes from the advertised figures, but for pods, to the capacity of a real node.
func (l *ledger) boot(disk, fileSystemLoss int64) {
	l.giveHardware(hardware(l.InstanceType))
	l.giveDisk(disk)
	l.giveOf(resource.HugePages, int64(l.HugePages), "")
	l.bootLinux()
	l.takeOf(Hypervisor, resource.Disk, fileSystemLoss, "The file system is a little smaller than its volume.")
	l.total(Capacity)
}

// deriveAmazonLinux reserves for the pods that the interfaces allow, whatever limit is then set.
func (l *ledger) deriveAmazonLinux(fileSystemLoss int64) {
	l.giveEKSPods()
	l.boot(defaultDisk, fileSystemLoss)
	l.reserveForAddresses()
	l.reserveSystem(resource.Vector{}, "")
	l.finishKubelet()
}

func (l *ledger) reserveForAddresses() {
	l.reserveKubelet(l.addressPods(l.Network.DefaultCardInterfaces, 1), ", counting the interfaces of the default card")
}

// deriveBottlerocket follows bottlerocket-os/bottlerocket-core-kit, sources/api/schnauzer.
func deriveBottlerocket(l *ledger) {
	l.giveEKSPods()
	l.boot(defaultDisk, al2023FileSystemLoss)
	l.reserveKubelet(l.nominal[resource.Pods], ", the node's limit")
	l.reserveSystem(resource.Vector{}, "")
	l.finishKubelet()
}

// deriveAutoMode rests on one published c6a.large, which had 27 pods and 81854Mi of disk, and kept
// 150m and 75Mi more than EKS's formula does.
func deriveAutoMode(l *ledger) {
	const disk = 80 * resource.GiB
	pods := l.addressPods(l.Network.DefaultCardInterfaces, 1) - hostNetworkPods
	l.givePods(min(pods, defaultMaxPods), "Pods: the default card has %d addresses for them, and Auto Mode allows %d.", pods, defaultMaxPods)
	l.boot(disk, disk-81854*resource.MiB)
	l.reserveKubelet(l.nominal[resource.Pods], ", the node's limit")
	l.reserveSystem(resource.Vector{resource.CPU: 150, resource.Memory: 75 * resource.MiB}, "For the services that Auto Mode runs outside pods.")
	l.finishKubelet()
	l.note(report.Unknown, "platform-estimate", "AWS does not publish Auto Mode's reservations. These follow one observed node; give your own with `kubectl get nodes -o json`.")
}

// deriveHyperPod gives pods the addresses of one interface. The SageMaker guide's table lists no
// type above 49.
func deriveHyperPod(l *ledger) {
	const mostPods = 49
	l.givePods(min(l.Network.IPv4PerInterface-1, mostPods), "HyperPod gives pods the addresses of one interface.")
	l.boot(defaultDisk, al2023FileSystemLoss)
	l.reserveForAddresses()
	l.reserveSystem(resource.Vector{}, "")
	l.finishKubelet()
	l.note(report.Unknown, "platform-estimate", "HyperPod's reservations and disk are taken to be those of EKS, and its own agents are not counted; give your nodes and DaemonSets for the real figures.")
}

// giveEKSPods follows max-pods-calculator.sh, which allows prefixes only under the Nitro hypervisor.
func (l *ledger) giveEKSPods() {
	most := int64(defaultMaxPods)
	if l.VCPUs > 30 {
		most = 250
	}
	switch addresses := l.addressPods(l.podInterfaces(), 1); {
	case l.PrefixDelegation && l.Hypervisor == "nitro":
		addresses = l.addressPods(l.podInterfaces(), prefixAddresses)
		l.givePods(min(addresses, most), "Prefixes give addresses for %d pods, and EKS caps this size at %d.", addresses, most)
	case l.ManagedGroup && addresses > most:
		l.givePods(most, "There are addresses for %d pods, but a managed node group caps this size at %d.", addresses, most)
	default:
		l.giveAddressPods(l.podInterfaces(), "on the default card")
		if l.MaxPods > addresses {
			l.note(report.Warning, "addresses", "The VPC CNI has addresses for only %d pods here; the rest need prefix delegation or another CNI.", addresses)
		}
	}
}
