package inspect

import (
	"fmt"
	"slices"
	"time"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

// staleDays is the age from which an account's usage is called out of date.
const staleDays = 30

// InfoResult describes a snapshot.
type InfoResult struct {
	AgeDays     int64        `json:"age_days"`
	Bytes       int64        `json:"bytes"`
	Types       int64        `json:"types"`
	MadeUp      bool         `json:"made_up"`
	Regions     []RegionInfo `json:"regions"`
	Identifiers []Identity   `json:"identifiers"`
	// PrivatePrices names what `share --drop-private-prices` would leave out.
	PrivatePrices []string `json:"private_prices"`
}

// RegionInfo has one entry for each of catalog.SourceNames.
type RegionInfo struct {
	Name    string       `json:"name"`
	Sources []SourceInfo `json:"sources"`
}

// SourceInfo says how one kind of fact was read, and how much of it there is.
type SourceInfo struct {
	Name   catalog.SourceName `json:"name"`
	Status catalog.Status     `json:"status"`
	Origin catalog.Origin     `json:"origin,omitempty"`
	ReadAt time.Time          `json:"read_at,omitzero"`
	Detail string             `json:"detail,omitempty"`
	Count  *int64             `json:"count"` // nil if unknown
}

// Identity is the identifiers of one kind, stand-ins apart.
type Identity struct {
	Kind   catalog.IdentifierKind `json:"kind"`
	Values []string               `json:"values"`
}

// Info checks the whole snapshot and describes it as of now.
func Info(s *catalog.Snapshot, now time.Time) (*report.Report, error) {
	regions, err := s.Regions()
	if err != nil {
		return nil, err
	}
	res := &InfoResult{
		AgeDays: days(s.TakenAt, now), Bytes: int64(len(s.File())), Types: int64(len(regions[0].Types)), MadeUp: s.MadeUp,
		Identifiers: identities(regions), PrivatePrices: PrivatePrices(regions),
	}
	for _, region := range regions {
		res.Regions = append(res.Regions, describe(region))
	}
	r := &report.Report{
		Result: res, Snapshot: stamp(s, s.RegionNames()), Answer: res.answer(s),
		Figures: []report.Figure{
			{Label: "Taken", Value: s.TakenAt.Format(time.DateOnly), Note: ageText(res.AgeDays)},
			{Label: "ID", Value: s.ID},
			{Label: "Instance types", Value: resource.Count(res.Types)},
			{Label: "File", Value: resource.SizeText(res.Bytes), Note: "every row matches its checksum"},
		},
		Sections: withRows(res.sourcesSection(), res.regionsSection(), res.identifiersSection()),
	}
	res.addFindings(r, regions, now)
	return r, nil
}

func days(from, to time.Time) int64 { return max(0, to.Unix()-from.Unix()) / (24 * 60 * 60) }

func ageText(days int64) string {
	if days == 0 {
		return "less than a day old"
	}
	return resource.Plural(days, "day") + " old"
}

func describe(r *catalog.Region) RegionInfo {
	info, sizes := RegionInfo{Name: r.Name}, counts(r)
	for _, name := range catalog.SourceNames {
		s := r.Sources[name]
		source := SourceInfo{Name: name, Status: status(r, name), Origin: s.Origin, ReadAt: s.ReadAt, Detail: s.Detail}
		if source.Status != catalog.Unknown {
			source.Count = new(sizes[name])
		}
		info.Sources = append(info.Sources, source)
	}
	return info
}

func counts(r *catalog.Region) map[catalog.SourceName]int64 {
	n := map[catalog.SourceName]int64{catalog.SourceInterfaces: r.Interfaces}
	for _, zones := range r.Offerings {
		n[catalog.SourceOfferings] += int64(len(zones))
	}
	for _, zones := range r.SpotPrices {
		n[catalog.SourceSpotPrices] += int64(len(zones))
	}
	for name, size := range map[catalog.SourceName]int{
		catalog.SourceZones: len(r.Zones), catalog.SourceTypes: len(r.Markets),
		catalog.SourcePrices: len(r.Prices), catalog.SourceInterruptions: len(r.Interruptions),
		catalog.SourceReservations: len(r.Reservations), catalog.SourceSubnets: len(r.Subnets),
		catalog.SourceHyperPodPrices: len(r.HyperPodPrices), catalog.SourceTrainingPlans: len(r.TrainingPlans),
	} {
		n[name] = int64(size)
	}
	for _, q := range r.Quotas {
		n[quotaSource(q)]++
	}
	for _, running := range r.Running {
		n[catalog.SourceInstances] += running.Count
	}
	for _, group := range r.HyperPod {
		n[catalog.SourceHyperPodUsage] += group.Count
	}
	return n
}

func identities(regions []*catalog.Region) []Identity {
	all, found := []Identity{}, catalog.Identifiers(regions...)
	for _, kind := range catalog.IdentifierKinds {
		if values := slices.DeleteFunc(found[kind], catalog.IsStandIn); len(values) > 0 {
			all = append(all, Identity{Kind: kind, Values: values})
		}
	}
	return all
}

// PrivatePrices names the kinds of price in the regions that are not public.
func PrivatePrices(regions []*catalog.Region) []string {
	kinds := []string{}
	for _, name := range catalog.PriceSources {
		if slices.ContainsFunc(regions, func(r *catalog.Region) bool { return r.Sources[name].Origin == catalog.Private }) {
			kinds = append(kinds, "a team's own "+string(name))
		}
	}
	hasFee := func(p catalog.TrainingPlan) bool { return p.Fee != nil }
	if slices.ContainsFunc(regions, func(r *catalog.Region) bool { return slices.ContainsFunc(r.TrainingPlans, hasFee) }) {
		kinds = append(kinds, "training plan fees")
	}
	return kinds
}

func (res *InfoResult) answer(s *catalog.Snapshot) string {
	complete := 0
	for i := range catalog.SourceNames {
		if !slices.ContainsFunc(res.Regions, func(r RegionInfo) bool { return r.Sources[i].Status != catalog.Complete }) {
			complete++
		}
	}
	covers := resource.Plural(len(res.Regions), "region")
	if len(res.Regions) <= 3 {
		covers = suggest.List(s.RegionNames(), "and")
	}
	return fmt.Sprintf("Snapshot %s is %s and covers %s, with %d of %d sources complete throughout.",
		s.Name, ageText(res.AgeDays), covers, complete, len(catalog.SourceNames))
}

func (res *InfoResult) addFindings(r *report.Report, regions []*catalog.Region, now time.Time) {
	if res.MadeUp {
		r.Add(report.Finding{Level: report.Warning, Code: "made-up", Message: "The sources marked made-up describe no real account."})
	}
	if age := usageAge(regions, now); age >= staleDays {
		r.Add(report.Finding{
			Level: report.Warning, Code: "stale", Fix: "Take a new snapshot before relying on what is left.",
			Message: "Usage, free addresses or spot prices are up to " + ageText(age) + ".",
		})
	}
	identity := report.Finding{Level: report.Info, Code: "anonymous", Message: "It holds no account number, and no ID or name of an account's resources."}
	if len(res.Identifiers) > 0 {
		identity = report.Finding{
			Level: report.Info, Code: "identifiers", Message: "It identifies the account.",
			Fix: "`headroom snapshot share` makes a copy with stand-ins.",
		}
	}
	r.Add(identity)
	if len(res.PrivatePrices) > 0 {
		r.Add(report.Finding{
			Level: report.Info, Code: "private-prices", Message: "It holds " + suggest.List(res.PrivatePrices, "and") + ".",
			Fix: "`headroom snapshot share --drop-private-prices` leaves them out.",
		})
	}
}

// usageAge is the age in days of the oldest real source that changes by the day.
func usageAge(regions []*catalog.Region, now time.Time) (oldest int64) {
	for _, r := range regions {
		for _, name := range []catalog.SourceName{
			catalog.SourceInstances, catalog.SourceReservations, catalog.SourceSubnets, catalog.SourceInterfaces,
			catalog.SourceHyperPodUsage, catalog.SourceTrainingPlans, catalog.SourceSpotPrices,
		} {
			if source := r.Sources[name]; status(r, name) != catalog.Unknown && source.Origin != catalog.MadeUp {
				oldest = max(oldest, days(source.ReadAt, now))
			}
		}
	}
	return oldest
}
