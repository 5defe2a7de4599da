package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/quota"
	"github.com/headroom/headroom/sim/workload"
)

// limit is something that instances use up.
type limit struct {
	quota.Balance
	code, key string
	// least and most are the ends of what the launch needs. They differ where the pods are unknown.
	least, most int64
	// freed is what the replaced fleet gives back, and taken what the nodes that would launch use.
	freed, taken int64
}

// Keys of limits that have no quota code or ID.
const (
	AddressesKey  = "addresses"
	PerClusterKey = "per-cluster"
)

// Key is the plain form of a limit's name, with a vCPU quota as its code.
func Key(name string) string {
	if code, _, known := quota.FindCode(name); known && !strings.HasPrefix(name, "ml.") {
		name = code
	}
	return strings.Join(strings.Fields(strings.ToLower(name)), "-")
}

// limit returns the limit of a key, with the user's own figure in place of the snapshot's.
func (r *run) limit(code, key string, b quota.Balance) *limit {
	key = strings.ToLower(strings.ReplaceAll(key, " ", "-"))
	if at := slices.IndexFunc(r.limits, func(l *limit) bool { return l.key == key && l.Name == b.Name }); at >= 0 {
		return r.limits[at]
	}
	have, typed := r.Have[key]
	if !typed && code == SubnetCode {
		have, typed = r.Have[AddressesKey]
	}
	if typed {
		b.Left, b.Default = &have, false
	}
	r.limits = append(r.limits, &limit{Balance: b, code: code, key: key})
	return r.limits[len(r.limits)-1]
}

// use is what one instance takes of a limit.
type use struct {
	*limit
	least, most int64
}

// option is one way to launch an instance of a group.
type option []use

func (r *run) findOptions(g *Group, cluster int) {
	r.checkSold(g)
	named, h := r.named(g)
	offers := slices.Clone(g.Offers)
	if g.Cluster.Service == workload.ParallelCluster {
		// Any type may fill the whole resource, so the quota must do for the largest.
		slices.SortStableFunc(offers, func(a, b catalog.Offer) int { return cmp.Compare(b.VCPUs, a.VCPUs) })
	}
	var hopeless []option
	for _, p := range g.places {
		if p.zone != "" && p.name != "" {
			g.Zones = append(g.Zones, p.zone)
		}
		for _, o := range offers {
			all := r.optionsFor(g, o, p, named, cluster)
			if r.sold(o, p) == Fail || !r.inMarket(o, g.market()) || h.zone != "" && p.zone != "" && h.zone != p.zone {
				hopeless = append(hopeless, all...)
			} else {
				g.options = append(g.options, all...)
			}
		}
	}
	if len(g.options) == 0 {
		g.options, g.blocked = hopeless, true
	}
}

func (r *run) optionsFor(g *Group, o catalog.Offer, p place, named *limit, cluster int) (options []option) {
	base := r.network(g, o, p)
	if named != nil {
		base = append(base, use{named, 1, 1})
	}
	switch {
	case o.HyperPod:
		b := r.account.PerCluster()
		if len(r.Clusters) > 1 {
			b.Name += fmt.Sprint(", cluster ", cluster+1)
		}
		base = append(base, use{r.limit(QuotaCode, PerClusterKey, b), 1, 1})
	case named != nil:
		return []option{base} // a reservation holds its own quota
	case g.market() == catalog.OnDemand:
		for _, open := range r.openReservations(o, p) {
			options = append(options, append(slices.Clip(base), use{open, 1, 1}))
		}
	}
	return append(options, append(slices.Clip(base), r.quotas(o, g.market())...))
}

func (r *run) quotas(o catalog.Offer, market catalog.Market) (uses []use) {
	balances := r.account.Room(o, market).Quotas
	for i, b := range balances {
		key := b.Code
		if o.HyperPod && i == 0 {
			key = strings.TrimPrefix(b.Name, "HyperPod ")
		}
		uses = append(uses, use{r.limit(QuotaCode, key, b), b.Takes(o), b.Takes(o)})
	}
	if len(balances) == 0 && market != catalog.CapacityBlock && r.inMarket(o, market) {
		r.add(nil, Unknown, QuotaCode, o.Title(), "", "Not checked: headroom knows no quota for %s %s.", market, o.Title())
	}
	return uses
}

// bound is what is left or, where only the limit is known, the most that could be.
func (l *limit) bound() int64 { return *cmp.Or(l.Left, l.Limit, new(int64(math.MaxInt64))) }
