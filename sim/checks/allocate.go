package checks

import (
	"cmp"
	"math"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/workload"
)

// room is how many more instances an option allows, with so much of each limit gone.
func (o option) room(gone func(*limit) int64) int64 {
	room := int64(math.MaxInt64)
	for _, u := range o {
		room = min(room, max(0, u.bound()-gone(u.limit))/u.least)
	}
	return room
}

// allocate finds what each group needs of each limit, and then how many of it would launch.
func (r *run) allocate() {
	need := func(o option, n int64) {
		for _, u := range o {
			u.limit.least, u.limit.most = u.limit.least+n*u.least, u.limit.most+n*u.most
		}
	}
	for _, g := range r.Groups {
		left := g.Count
		for _, o := range g.options {
			n := min(left, o.room(func(l *limit) int64 { return l.least }))
			need(o, n)
			left -= n
		}
		// What fits nowhere goes to the first option that is not only an open reservation.
		at := slices.IndexFunc(g.options, func(o option) bool { return len(o) == 0 || o[len(o)-1].code != ReservationCode })
		if len(g.options) > 0 {
			need(g.options[max(0, at)], left)
		}
	}
	for _, minimum := range []bool{true, false} {
		for _, g := range r.Groups {
			wanted := g.Count
			if minimum {
				wanted = g.Min
			}
			for _, o := range g.options {
				if n := min(wanted-g.Launches, o.room(func(l *limit) int64 { return l.taken })); !g.blocked {
					g.Launches += n
					for _, u := range o {
						u.taken += n * u.least
					}
				}
			}
		}
	}
}

// free counts what the replaced fleet uses. Its addresses count only where its zone is given.
func (r *run) free() {
	for _, e := range r.Replaces {
		offer, err := r.Region.FindType(e.Type)
		if err != nil || len(r.Groups) == 0 {
			continue
		}
		uses := r.quotas(offer, cmp.Or(e.Market, catalog.OnDemand))
		if zone, known := r.Region.FindZone(e.Zone); known {
			g := &Group{Spec: &workload.Group{Pods: e.Pods}, Cluster: r.Groups[0].Cluster}
			uses = append(uses, r.network(g, offer, place{zone.ID, r.roomiestSubnet(zone.ID), zone.ID})...)
		}
		for _, u := range uses {
			if u.freed += e.Count * u.least; u.Used != nil && (r.Settled || u.code == SubnetCode) {
				u.freed = min(u.freed, *u.Used)
			}
			if !r.Settled || u.Left == nil {
				continue
			}
			if u.Used != nil {
				u.Used = new(*u.Used - u.freed)
			}
			u.Left, u.freed = new(*u.Left+u.freed), 0
		}
	}
}
