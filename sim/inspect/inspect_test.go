package inspect_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/inspect"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/snapshots"
)

const east = "us-east-1"

var readAt = time.Date(2026, time.May, 1, 0, 0, 0, 0, time.UTC)

func blank(status catalog.Status) *catalog.Region {
	r := &catalog.Region{Name: east, Sources: map[catalog.SourceName]catalog.Source{}}
	for _, name := range catalog.SourceNames {
		r.Sources[name] = catalog.Source{Status: status, Origin: catalog.Live, ReadAt: readAt}
	}
	return r
}

func account() *catalog.Region {
	r := blank(catalog.Complete)
	r.Account, r.Interfaces = "210987654321", 7
	r.Markets = map[string]catalog.Markets{"a1.large": {}, "b1.large": {}}
	r.Offerings = map[string][]string{"a1.large": {"az1", "az2"}, "b1.large": {"az1"}}
	r.Prices = map[string]resource.Money{"a1.large": 100}
	r.SpotPrices = map[string]map[string]resource.Money{"a1.large": {"az1": 40, "az2": 40, "az3": 40}}
	r.Quotas = map[string]catalog.Quota{"L-1": {Service: "ec2", Code: "L-1", Name: "Standard", Value: 64}}
	r.Running = []catalog.Running{{Type: "a1.large", Market: catalog.Spot, Count: 3}}
	r.Subnets = []catalog.Subnet{{ID: "subnet-1", ZoneID: "az1", FreeAddresses: 10}, {ID: "subnet-2", ZoneID: "az1", FreeAddresses: 5}}
	r.Reservations = []catalog.Reservation{{ID: "cr-1", Type: "a1.large", ZoneID: "az1", State: "active", Total: 2, Available: 2}}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func snapshot(t *testing.T, regions ...*catalog.Region) *catalog.Snapshot {
	return must(catalog.Decode(t.Context(), "a.db", must(catalog.Encode(t.Context(), regions))))
}

func shared(t *testing.T, s *catalog.Snapshot) *catalog.Snapshot {
	return must(catalog.Decode(t.Context(), "shared.db", must(catalog.Share(t.Context(), s, catalog.ShareOptions{})).File))
}

func has(r *report.Report, code string) bool {
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Code == code })
}

func change[V any](item string, kind inspect.Kind, old, now *V) inspect.Change[V] {
	return inspect.Change[V]{Region: east, Item: item, Kind: kind, Old: old, New: now}
}

func wantChanges(t *testing.T, r *report.Report, want inspect.DiffResult) {
	t.Helper()
	if diff := cmp.Diff(&want, r.Result, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(want, "Old", "Regions", "Gaps")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDiffFindsEachKindOfChange(t *testing.T) {
	later := account()
	later.Markets = map[string]catalog.Markets{"a1.large": {}, "c1.large": {}}
	later.Offerings = map[string][]string{"a1.large": {"az1"}, "c1.large": {"az1"}}
	later.Prices["a1.large"] = 90
	later.SpotPrices["a1.large"] = map[string]resource.Money{"az1": 60, "az2": 30, "az4": 1}
	later.Quotas["L-1"] = catalog.Quota{Service: "ec2", Code: "L-1", Name: "Renamed", Value: 128}
	later.Running, later.Reservations[0].Available, later.Subnets[1].FreeAddresses = nil, 1, 4

	type money = resource.Money
	wantChanges(t, must(inspect.Diff(snapshot(t, account()), snapshot(t, later), "")), inspect.DiffResult{
		Types:     []inspect.Change[bool]{change("b1.large", inspect.Removed, new(true), nil), change("c1.large", inspect.Added, nil, new(true))},
		Offerings: []inspect.Change[bool]{change("a1.large in az2", inspect.Removed, new(true), nil)},
		Prices:    []inspect.Change[money]{change("a1.large", inspect.Changed, new(money(100)), new(money(90)))},
		Spot: []inspect.SpotSummary{{
			Region: east, Pools: 2, Rose: 1, Fell: 1, Added: 1, Removed: 1, Median: (0.5 - 0.25) / 2,
			Largest: new(change("a1.large in az1", inspect.Changed, new(money(40)), new(money(60)))),
		}},
		Quotas: []inspect.QuotaChange{{Change: change("L-1", inspect.Changed, new(int64(64)), new(int64(128))), Name: "Renamed"}},
		Usage:  []inspect.Change[int64]{change("a1.large, spot", inspect.Removed, new(int64(3)), nil)},
		Reservations: []inspect.Change[inspect.Holding]{change("a1.large, cr-1", inspect.Changed,
			&inspect.Holding{State: "active", Total: 2, Available: 2}, &inspect.Holding{State: "active", Total: 2, Available: 1})},
		FreeAddresses: []inspect.Change[int64]{change("subnet-2 in az1", inspect.Changed, new(int64(5)), new(int64(4)))},
	})
}

func TestWhatWasNotReadIsNeitherAddedNorRemoved(t *testing.T) {
	full := snapshot(t, account())
	for _, gappy := range []*catalog.Region{blank(catalog.Unknown), blank(catalog.Partial), {Name: east}} {
		for _, sides := range [][2]*catalog.Snapshot{{full, snapshot(t, gappy)}, {snapshot(t, gappy), full}} {
			r := must(inspect.Diff(sides[0], sides[1], ""))
			wantChanges(t, r, inspect.DiffResult{})
			// Zones are compared through their offerings.
			if gaps := r.Result.(*inspect.DiffResult).Gaps; len(gaps) != len(catalog.SourceNames)-1 || !has(r, "not-compared") {
				t.Errorf("the gaps are %v", gaps)
			}
		}
	}
}

func TestPartialSourceComparesPricesButNotTotals(t *testing.T) {
	later := blank(catalog.Partial)
	later.Prices = map[string]resource.Money{"a1.large": 110}
	later.Running = []catalog.Running{{Type: "a1.large", Market: catalog.Spot, Count: 1}}
	wantChanges(t, must(inspect.Diff(snapshot(t, account()), snapshot(t, later), east)), inspect.DiffResult{
		Prices: []inspect.Change[resource.Money]{change("a1.large", inspect.Changed, new(resource.Money(100)), new(resource.Money(110)))},
	})
}

func TestStandInsAreComparedByTotals(t *testing.T) {
	later := account()
	later.Subnets = later.Subnets[1:]
	r := must(inspect.Diff(snapshot(t, account()), shared(t, snapshot(t, later)), ""))
	wantChanges(t, r, inspect.DiffResult{
		FreeAddresses: []inspect.Change[int64]{change("subnets in az1", inspect.Changed, new(int64(15)), new(int64(5)))},
	})
	if !has(r, "stand-ins") || has(r, "accounts") {
		t.Errorf("got %v", r.Findings)
	}
}

func TestRegionOnOneSideIsNotCompared(t *testing.T) {
	west := account()
	west.Name = "us-west-2"
	both, one := snapshot(t, account(), west), snapshot(t, account())
	wantChanges(t, must(inspect.Diff(both, one, "")), inspect.DiffResult{OnlyOld: []string{"us-west-2"}})
	if r := must(inspect.Diff(one, both, "US-west-2")); !strings.HasPrefix(r.Answer, "Nothing could be compared") {
		t.Errorf("got %q", r.Answer)
	}
	if _, err := inspect.Diff(one, both, "us-wset-2"); err == nil || !strings.Contains(err.Error(), "us-west-2") {
		t.Errorf("got %v", err)
	}
}

func TestExampleDiffFillsEveryTable(t *testing.T) {
	r := must(inspect.Diff(must(snapshots.Open(t.Context(), "example-earlier")), must(snapshots.Open(t.Context(), "example")), ""))
	for _, id := range strings.Fields("quotas usage reservations addresses types offerings prices spot interruptions not-compared") {
		s, err := r.Section(id)
		if err != nil || s.Table.Lead == 0 || len(s.Table.Rows[0].Cells) != len(s.Table.Columns) {
			t.Errorf("%s: got %v (%v)", id, s.Table.Columns, err)
		}
	}
}

func TestInfoTellsAgeAndIdentifiers(t *testing.T) {
	original, now := snapshot(t, account()), readAt.Add(45*24*time.Hour+time.Hour)
	r := must(inspect.Info(original, now))
	res := r.Result.(*inspect.InfoResult)
	if diff := cmp.Diff([]inspect.Identity{
		{Kind: catalog.AccountNumber, Values: []string{"210987654321"}},
		{Kind: catalog.SubnetID, Values: []string{"subnet-1", "subnet-2"}},
		{Kind: catalog.ReservationID, Values: []string{"cr-1"}},
	}, res.Identifiers); diff != "" || res.AgeDays != 45 || !has(r, "stale") {
		t.Errorf("%d days old, with %v\n%s", res.AgeDays, r.Findings, diff)
	}
	if r := must(inspect.Info(shared(t, original), readAt)); !has(r, "anonymous") || has(r, "stale") {
		t.Errorf("the shared copy: %v", r.Findings)
	}
}

func TestInfoOfThirtyRegionsIsShort(t *testing.T) {
	r := must(inspect.Info(must(snapshots.Bundled()), readAt))
	// Prices take two rows, for the one region that has them and for the rest.
	if rows := must(r.Section("sources")).Table.Rows; len(rows) != len(catalog.SourceNames)+1 {
		t.Errorf("got %d rows", len(rows))
	}
	if cells := must(r.Section("regions")).Table.Rows[0].Cells; cells[len(cells)-1] != report.NotKnown {
		t.Errorf("reservations that were not read show as %q", cells[len(cells)-1].Text)
	}
}
