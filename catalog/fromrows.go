package catalog

import (
	"time"

	"github.com/headroom/headroom/catalog/db"
	"github.com/headroom/headroom/resource"
)

// region undoes newRegionRows, for rows that passed their check. It leaves Types to the caller.
func (rows *regionRows) region() *Region {
	r := &Region{Name: rows.name, Sources: make(map[SourceName]Source, len(rows.sources))}
	for _, s := range rows.sources {
		r.Sources[SourceName(s.Name)] = Source{Status: Status(s.Status), Origin: Origin(s.Origin), ReadAt: timeOf(s.ReadAt), Detail: s.Detail}
	}
	rows.fillOffers(r)
	rows.fillPrices(r)
	rows.fillUsage(r)
	rows.fillCapacity(r)
	return r
}

func (rows *regionRows) fillOffers(r *Region) {
	for _, z := range rows.zones {
		r.Zones = append(r.Zones, Zone{ID: z.ID, Name: z.Name, Kind: z.Kind, State: z.State})
	}
	r.Markets = make(map[string]Markets, len(rows.markets))
	for _, m := range rows.markets {
		r.Markets[m.InstanceType] = Markets{OnDemand: m.OnDemand, Spot: m.Spot, CapacityBlock: m.CapacityBlock}
	}
	r.Offerings = make(map[string][]string, len(rows.markets))
	for _, o := range rows.offerings {
		r.Offerings[o.InstanceType] = append(r.Offerings[o.InstanceType], o.ZoneID)
	}
	r.Interruptions = make(map[string]Interruption, len(rows.interruptions))
	for _, i := range rows.interruptions {
		r.Interruptions[i.InstanceType] = Interruption(i.Band)
	}
}

func (rows *regionRows) fillPrices(r *Region) {
	r.Prices = make(map[string]resource.Money, len(rows.prices))
	for _, p := range rows.prices {
		r.Prices[p.InstanceType] = resource.Money(p.MicroUsdPerHour)
	}
	r.SpotPrices = map[string]map[string]resource.Money{}
	for _, p := range rows.spotPrices {
		if r.SpotPrices[p.InstanceType] == nil {
			r.SpotPrices[p.InstanceType] = map[string]resource.Money{}
		}
		r.SpotPrices[p.InstanceType][p.ZoneID] = resource.Money(p.MicroUsdPerHour)
	}
	r.HyperPodPrices = make(map[string]resource.Money, len(rows.hyperPodPrices))
	for _, p := range rows.hyperPodPrices {
		r.HyperPodPrices[p.InstanceType] = resource.Money(p.MicroUsdPerHour)
	}
}

func (rows *regionRows) fillUsage(r *Region) {
	r.Quotas = make(map[string]Quota, len(rows.quotas))
	for _, q := range rows.quotas {
		r.Quotas[q.Code] = Quota{Service: q.Service, Code: q.Code, Name: q.Name, Value: q.Value, Applied: q.Applied}
	}
	for _, a := range rows.accounts {
		r.Account, r.Interfaces = a.Number, a.Interfaces
	}
	for _, u := range rows.running {
		r.Running = append(r.Running, Running{Type: u.InstanceType, Market: Market(u.Market), Reserved: u.Reserved, Count: u.Count})
	}
	for _, g := range rows.groups {
		r.HyperPod = append(r.HyperPod, HyperPodGroup{Cluster: g.Cluster, Type: g.InstanceType, Market: Market(g.Market), Count: g.Count})
	}
}

func (rows *regionRows) fillCapacity(r *Region) {
	for _, s := range rows.subnets {
		r.Subnets = append(r.Subnets, Subnet{
			ID: s.ID, VPC: s.Vpc, ZoneID: s.ZoneID, PrefixLength: s.PrefixLength, FreeAddresses: s.FreeAddresses,
			State: s.State, Public: s.Public, Shared: s.Shared, Outpost: s.Outpost,
		})
	}
	for _, c := range rows.reservations {
		r.Reservations = append(r.Reservations, Reservation{
			ID: c.ID, Type: c.InstanceType, ZoneID: c.ZoneID, State: c.State, Platform: c.Platform, Tenancy: c.Tenancy,
			Total: c.Total, Available: c.Available, Block: c.Block, Targeted: c.Targeted, Shared: c.Shared,
			Start: timeOf(c.StartsAt), End: timeOf(c.EndsAt),
		})
	}
	blocks := map[string][]PlanBlock{}
	for _, b := range rows.blocks {
		blocks[b.Arn] = append(blocks[b.Arn], PlanBlock{
			Type: b.InstanceType, ZoneID: b.ZoneID, Status: b.Status, Count: b.Count, Start: timeOf(b.StartsAt), End: timeOf(b.EndsAt),
		})
	}
	for _, p := range rows.plans {
		r.TrainingPlans = append(r.TrainingPlans, trainingPlan(p, blocks[p.Arn]))
	}
}

func trainingPlan(row db.TrainingPlan, blocks []PlanBlock) TrainingPlan {
	p := TrainingPlan{
		ARN: row.Arn, Name: row.Name, Status: row.Status, ForHyperPod: row.ForHyperpod, Total: row.Total,
		Available: row.Available, Start: timeOf(row.StartsAt), End: timeOf(row.EndsAt), Blocks: blocks,
	}
	if row.FeeKnown {
		p.Fee = new(resource.Money(row.FeeMicroUsd))
	}
	return p
}

// timeOf undoes timeText. It gives the zero time for any other text.
func timeOf(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}
