package checks

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/quota"
	"github.com/headroom/headroom/sim/workload"
)

const addressUnit = "addresses"

// keptByAWS is the addresses of each subnet that nothing can have.
const keptByAWS = 5

// network is the addresses and the interfaces of a node.
func (r *run) network(g *Group, o catalog.Offer, p place) option {
	if g.Cluster.Service == workload.HyperPod && p.name == "" && g.Cluster.Platform != "eks" {
		return nil // without a VpcConfig the nodes are in SageMaker's own network
	}
	least, most := footprint(g, o, max(1, g.Spec.Pods)), footprint(g, o, cmp.Or(g.Spec.Pods, resource.MaxCount))
	if r.Addresses > 0 {
		least.addresses, most.addresses = r.Addresses, r.Addresses
	}
	b, key := quota.Balance{Name: cmp.Or(p.name, "subnet"), Unit: addressUnit}, AddressesKey
	switch {
	case p.subnet != nil:
		b.Name, b.Left, key = fmt.Sprintf("%s in %s", p.subnet.ID, p.zone), &p.subnet.FreeAddresses, p.subnet.ID
		if prefix := p.subnet.PrefixLength; prefix >= 16 && prefix <= 28 {
			b.Used = new(max(0, 1<<(32-prefix)-keptByAWS-p.subnet.FreeAddresses))
		}
	case strings.HasPrefix(p.name, "subnet-"):
		key = p.name
	case p.name != "":
		b.Name, key = "subnet in "+cmp.Or(p.zone, p.name), cmp.Or(p.zone, p.name)
		if r.complete(catalog.SourceSubnets) && p.zone != "" {
			b.Left, b.Name = new(int64(0)), b.Name+" (there is none)"
		}
	}
	subnet, interfaces := r.limit(SubnetCode, key, b), r.account.Interfaces()
	return option{{subnet, least.addresses, most.addresses}, {r.limit(QuotaCode, interfaces.Code, interfaces), least.interfaces, most.interfaces}}
}

type network struct{ addresses, interfaces int64 }

// footprint follows SageMaker's figures for a p5, which has 32 cards. On EKS the CNI keeps a whole
// interface warm (aws/amazon-vpc-cni-k8s, docs/eni-and-ip-target.md).
func footprint(g *Group, o catalog.Offer, pods int64) network {
	cards, each, slots := max(1, o.Network.Cards), max(2, o.Network.IPv4PerInterface), max(1, o.Network.DefaultCardInterfaces)
	switch platform := g.Cluster.Platform; {
	case platform == "slurm":
		return network{cards, cards}
	case o.HyperPod:
		return network{each + cards - 1, cards}
	case platform == "ecs":
		tasks := min(slots-1, g.Spec.Pods) // those in awsvpc mode
		return network{1 + tasks, 1 + tasks}
	case node.Platform(platform).OutsideKubernetes():
		return network{1, 1}
	default:
		interfaces := min(slots, resource.CeilDiv(pods, each-1)+1)
		return network{interfaces * each, interfaces}
	}
}

// SmallestCIDR is the longest prefix with so many addresses, beside those that AWS keeps. It is 0
// if even a /16 has too few.
func SmallestCIDR(addresses int64) int {
	if prefix := min(28, 32-bits.Len64(uint64(addresses+keptByAWS-1))); prefix >= 16 {
		return prefix
	}
	return 0
}
