package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/sim/workload"
)

// place is where nodes could go. An empty zone is any or unknown, and a nil subnet is unknown.
type place struct {
	zone   string
	subnet *catalog.Subnet
	// name is the subnet's ID or the zone's name as given, and empty if the launch names no place.
	name string
}

func (r *run) findTypes(g *Group) {
	names := g.Spec.Types
	if reservation := r.reservation(g.Spec.Reservation); len(names) == 0 && reservation != nil {
		names = []string{reservation.Type}
	}
	for _, name := range names {
		offer, err := r.Region.FindType(name)
		switch service := g.Cluster.Service; {
		case err != nil:
			r.add(g, Fail, TypeCode, name, "", "%s: %v.", g.where(), strings.TrimSuffix(err.Error(), "?"))
		case service == workload.HyperPod && !offer.HyperPod:
			r.add(g, Fail, TypeCode, name, "Write ml."+name+".", "%s: HyperPod's types start with ml.", g.where())
		case service == workload.ParallelCluster && offer.HyperPod:
			r.add(g, Fail, TypeCode, name, "Write "+offer.Name+".", "%s: %s is SageMaker's name.", g.where(), name)
		case offer.HyperPod && !r.Region.HyperPodAccepts(offer.InstanceType):
			r.add(g, Fail, TypeCode, name, "", "HyperPod has no %s.", name)
		default:
			g.Offers = append(g.Offers, offer)
		}
	}
}

func (r *run) findPlaces(g *Group) {
	for _, id := range g.Spec.Subnets {
		p := place{name: id}
		at := slices.IndexFunc(r.Region.Subnets, func(s catalog.Subnet) bool { return strings.EqualFold(s.ID, id) })
		if at >= 0 {
			p.subnet, p.zone = &r.Region.Subnets[at], r.Region.Subnets[at].ZoneID
		} else if r.complete(catalog.SourceSubnets) {
			r.add(g, Fail, SubnetCode, id, "Check the account and the region, or try another with --subnet or --zone.", "The snapshot's account has no subnet %s in %s.", id, r.Region.Name)
		}
		if p.subnet != nil && p.subnet.State != "available" && p.subnet.State != "" {
			r.add(g, Fail, SubnetCode, id, "", "The subnet %s is %s.", id, p.subnet.State)
		}
		g.places = append(g.places, p)
	}
	for _, name := range g.Spec.Zones {
		zone, known := r.Region.FindZone(name)
		unnamed := strings.HasPrefix(name, r.Region.Name) && !slices.ContainsFunc(r.Region.Zones, func(z catalog.Zone) bool { return z.Name != "" })
		if !known && !unnamed && len(r.Region.Zones) > 0 {
			r.add(g, Fail, ZoneCode, name, "Check --region.", "%s has no zone %s.", r.Region.Name, name)
		}
		g.places = append(g.places, place{zone: zone.ID, subnet: r.roomiestSubnet(zone.ID), name: name})
	}
	if len(g.places) == 0 {
		g.places = r.anyPlaces(g)
	}
}

// roomiestSubnet prefers a private one. It is nil if the zone has none.
func (r *run) roomiestSubnet(zone string) (best *catalog.Subnet) {
	for i := range r.Region.Subnets {
		s := &r.Region.Subnets[i]
		if s.ZoneID == zone && !s.Outpost && (best == nil || best.Public && !s.Public || best.Public == s.Public && s.FreeAddresses > best.FreeAddresses) {
			best = s
		}
	}
	return best
}

// anyPlaces are the account's subnets, one to a zone and the roomiest first, for a group that names none.
func (r *run) anyPlaces(g *Group) (places []place) {
	for _, zone := range r.Region.Zones {
		p := place{zone: zone.ID, subnet: r.roomiestSubnet(zone.ID)}
		if p.subnet != nil && r.suits(g, p) && g.Cluster.Service == "" {
			places = append(places, p)
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.subnet.FreeAddresses, a.subnet.FreeAddresses) })
	if len(places) == 0 {
		return []place{{}}
	}
	return places
}

// suits reports whether a place may sell one of a group's types, in the zone of its plan or reservation.
func (r *run) suits(g *Group, p place) bool {
	if held := r.heldZones(g); p.zone != "" && len(held) > 0 && !slices.Contains(held, p.zone) {
		return false
	}
	return slices.ContainsFunc(g.Offers, func(o catalog.Offer) bool { return r.sold(o, p) != Fail })
}

func (r *run) sold(o catalog.Offer, p place) Status {
	switch {
	case o.Unsold:
		return Fail
	case len(o.Zones) == 0:
		return Unknown
	case slices.Contains(o.Zones, p.zone) || p.zone == "" && p.name == "":
		return Pass
	case p.zone != "":
		return Fail
	case !slices.ContainsFunc(r.Region.Zones, func(z catalog.Zone) bool { return z.Kind == "availability-zone" && !slices.Contains(o.Zones, z.ID) }):
		return Pass // whichever zone it is
	default:
		return Unknown
	}
}

func (r *run) zoneTitles(ids []string, conjunction string) string {
	titles := make([]string, len(ids))
	for i, id := range ids {
		titles[i] = r.Region.ZoneTitle(id)
	}
	return suggest.List(titles, conjunction)
}

func (r *run) placeTitle(p place) string {
	switch {
	case p.zone == "":
		return cmp.Or(p.name, r.Region.Name)
	case strings.HasPrefix(p.name, "subnet-"):
		return fmt.Sprintf("%s, the zone of %s", r.Region.ZoneTitle(p.zone), p.name)
	default:
		return r.Region.ZoneTitle(p.zone)
	}
}

// inMarket reports whether a type is sold in a market. HyperPod has markets of its own.
func (r *run) inMarket(o catalog.Offer, market catalog.Market) bool {
	m, listed := r.Region.Markets[o.Name]
	return !listed || o.HyperPod || map[catalog.Market]bool{catalog.OnDemand: m.OnDemand, catalog.Spot: m.Spot, catalog.CapacityBlock: m.CapacityBlock}[market]
}

// checkSold makes one check of each type and place. Where a group has several, one is enough to launch.
func (r *run) checkSold(g *Group) {
	failure := Fail
	for _, o := range g.Offers {
		if r.inMarket(o, g.market()) && slices.ContainsFunc(g.places, func(p place) bool { return r.sold(o, p) != Fail }) {
			failure = Warn
		}
	}
	for _, o := range g.Offers {
		if !r.inMarket(o, g.market()) && !o.Unsold && g.Cluster.Service != workload.ParallelCluster {
			r.add(g, failure, TypeCode, o.Title(), "Choose another with --market.", "%s is not sold as %s.", o.Title(), g.market())
		}
		for _, p := range g.places {
			if p.name == "" && len(g.places) > 1 {
				p = place{}
			}
			subject := o.Title() + " in " + cmp.Or(p.zone, p.name, r.Region.Name)
			switch status := r.sold(o, p); {
			case o.Unsold:
				r.add(g, failure, ZoneCode, subject, "Choose another type or region.", "No zone of %s sells %s.", r.Region.Name, o.Title())
			case status == Fail:
				r.add(g, failure, ZoneCode, subject, "Use a subnet in "+r.zoneTitles(o.Zones, "or")+".", "%s is not sold in %s.", o.Title(), r.placeTitle(p))
			case len(o.Zones) == 0:
				r.add(g, Unknown, ZoneCode, subject, "Take a snapshot of the region.", "Not checked: the snapshot lacks the zones that sell %s.", o.Title())
			case status == Unknown:
				r.add(g, Unknown, ZoneCode, subject, "Name a zone by its ID, as with --zone, or use a snapshot of your account.", "Not checked: the snapshot does not say which zone %s is, and %s is sold only in %s.",
					p.name, o.Title(), r.zoneTitles(o.Zones, "and"))
			case p.zone == "":
				r.add(g, Pass, ZoneCode, subject, "", "Sold in %s.", r.zoneTitles(o.Zones, "and"))
			default:
				r.add(g, Pass, ZoneCode, subject, "", "Sold in %s.", r.placeTitle(p))
			}
		}
	}
}
