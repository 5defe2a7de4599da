package inspect

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
)

// The functions here give one kind of a region's facts, keyed by the words that a report shows.

func listed(r *catalog.Region) map[string]bool {
	types := make(map[string]bool, len(r.Markets))
	for name := range r.Markets {
		types[name] = true
	}
	return types
}

func pool(instanceType, zone string) string {
	return instanceType + " in " + cmp.Or(zone, "an unknown zone")
}

func offerings(r *catalog.Region) map[string]bool {
	pools := make(map[string]bool, len(r.Offerings)*len(r.Zones))
	for name, zones := range r.Offerings {
		for _, zone := range zones {
			pools[pool(name, zone)] = true
		}
	}
	return pools
}

func prices(r *catalog.Region) map[string]resource.Money { return r.Prices }

func hyperPodPrices(r *catalog.Region) map[string]resource.Money {
	named := map[string]resource.Money{}
	for name, price := range r.HyperPodPrices {
		named["ml."+name] = price
	}
	return named
}

func spotPools(r *catalog.Region) map[string]resource.Money {
	pools := make(map[string]resource.Money, len(r.SpotPrices)*len(r.Zones))
	for name, zones := range r.SpotPrices {
		for zone, price := range zones {
			pools[pool(name, zone)] = price
		}
	}
	return pools
}

func interruptions(r *catalog.Region) map[string]string {
	bands := map[string]string{}
	for name, band := range r.Interruptions {
		bands[name] = band.String()
	}
	return bands
}

func quotaSource(q catalog.Quota) catalog.SourceName {
	switch q.Service {
	case "vpc":
		return catalog.SourceInterfaceQuota
	case "sagemaker":
		return catalog.SourceHyperPodQuotas
	}
	return catalog.SourceQuotas
}

// quotas are by code, since AWS renames them.
func quotas(source catalog.SourceName) func(*catalog.Region) map[string]int64 {
	return func(r *catalog.Region) map[string]int64 {
		values := map[string]int64{}
		for code, q := range r.Quotas {
			if quotaSource(q) == source {
				values[code] = q.Value
			}
		}
		return values
	}
}

func instances(r *catalog.Region) map[string]int64 {
	counts := map[string]int64{}
	for _, running := range r.Running {
		counts[running.Type+", "+string(running.Market)] += running.Count
	}
	return counts
}

func hyperPodInstances(r *catalog.Region) map[string]int64 {
	counts := map[string]int64{}
	for _, group := range r.HyperPod {
		counts["ml."+group.Type+", "+string(group.Market)] += group.Count
	}
	return counts
}

func interfaces(r *catalog.Region) map[string]int64 {
	return map[string]int64{"network interfaces": r.Interfaces}
}

// freeAddresses is by subnet, or added up by zone if IDs cannot be matched.
func freeAddresses(r *catalog.Region, byID bool) map[string]int64 {
	free := map[string]int64{}
	for _, s := range r.Subnets {
		name := "subnets"
		if byID {
			name = s.ID
		}
		free[pool(name, s.ZoneID)] += s.FreeAddresses
	}
	return free
}

// Holding is reserved capacity.
type Holding struct {
	State     string `json:"state"`
	Total     int64  `json:"total"`
	Available int64  `json:"available"`
	Ends      string `json:"ends,omitempty"` // a date; empty where several are added up
}

func (h Holding) String() string {
	text := fmt.Sprintf("%d/%d free, %s", h.Available, h.Total, strings.ToLower(h.State))
	if h.Ends != "" {
		text += " to " + h.Ends
	}
	return text
}

// holdings is by ID, or added up by what is held and its state if IDs cannot be matched.
type holdings map[string]Holding

func (all holdings) add(byID bool, id, what string, h Holding, end time.Time) {
	if !byID {
		key := what + ", " + strings.ToLower(h.State)
		all[key] = Holding{State: h.State, Total: all[key].Total + h.Total, Available: all[key].Available + h.Available}
		return
	}
	if !end.IsZero() {
		h.Ends = end.Format(time.DateOnly)
	}
	all[what+", "+id] = h
}

func reservations(r *catalog.Region, byID bool) map[string]Holding {
	all := holdings{}
	for _, c := range r.Reservations {
		what := c.Type
		if !byID {
			what = pool(c.Type, c.ZoneID)
		}
		all.add(byID, c.ID, what, Holding{State: c.State, Total: c.Total, Available: c.Available}, c.End)
	}
	return all
}

func trainingPlans(r *catalog.Region, byID bool) map[string]Holding {
	all := holdings{}
	for _, p := range r.TrainingPlans {
		all.add(byID, cmp.Or(p.Name, p.ARN), "training plan", Holding{State: p.Status, Total: p.Total, Available: p.Available}, p.End)
	}
	return all
}
