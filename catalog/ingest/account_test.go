package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/catalog/ingest"
	"github.com/headroom/headroom/catalog/ingest/fakeaws"
	"github.com/headroom/headroom/resource"
)

// accountActions gives a source that each action is needed for.
var accountActions = map[string]catalog.SourceName{
	"ec2:DescribeSubnets":              catalog.SourceSubnets,
	"ec2:DescribeInstances":            catalog.SourceInstances,
	"ec2:DescribeSpotInstanceRequests": catalog.SourceInstances,
	"ec2:DescribeCapacityReservations": catalog.SourceReservations,
	"ec2:DescribeSpotPriceHistory":     catalog.SourceSpotPrices,
	"ec2:DescribeNetworkInterfaces":    catalog.SourceInterfaces,
	"sagemaker:ListClusters":           catalog.SourceHyperPodUsage,
	"sagemaker:DescribeCluster":        catalog.SourceHyperPodUsage,
	"sagemaker:ListTrainingPlans":      catalog.SourceTrainingPlans,
	listApplied:                        catalog.SourceInterfaceQuota,
	listDefaults:                       catalog.SourceHyperPodQuotas,
	getProducts:                        catalog.SourceHyperPodPrices,
}

func march(day int) time.Time { return time.Date(2027, time.March, day, 11, 30, 0, 0, time.UTC) }

func wantNoSecrets(t *testing.T, r *catalog.Region) {
	t.Helper()
	for _, word := range []string{"secret", "casey", "127.0.0.1", "444455556666"} {
		if text := fmt.Sprintf("%+v", r); strings.Contains(text, word) {
			t.Errorf("%q is in %s", word, text)
		}
	}
}

func wantSampleAccount(t *testing.T, r *catalog.Region) {
	t.Helper()
	same(t, "sources, which are all but the advisor's", len(catalog.SourceNames)-1, len(r.Sources))
	for name, source := range r.Sources {
		same(t, string(name), catalog.Source{Status: catalog.Complete, Origin: catalog.Live, ReadAt: source.ReadAt}, source)
	}
	same(t, "account", "111122223333", r.Account)
	wantSampleEC2(t, r)
	wantSampleSageMaker(t, r)
	wantNoSecrets(t, r)
}

func wantSampleEC2(t *testing.T, r *catalog.Region) {
	t.Helper()
	same(t, "subnets", []catalog.Subnet{
		{ID: "subnet-0a", VPC: "vpc-01", ZoneID: "use1-az6", PrefixLength: 24, FreeAddresses: 200, State: "available", Public: true},
		{ID: "subnet-0b", VPC: "vpc-01", ZoneID: "use1-az1", State: "available"},
		{ID: "subnet-0c", VPC: "vpc-02", ZoneID: "use1-az1", PrefixLength: 20, FreeAddresses: 4091, State: "pending", Shared: true, Outpost: true},
	}, r.Subnets)
	same(t, "running", []catalog.Running{
		{Type: "c5.xlarge", Market: catalog.OnDemand, Count: 2},
		{Type: "c5.xlarge", Market: catalog.OnDemand, Reserved: true, Count: 1},
		{Type: "c5.xlarge", Market: catalog.Spot, Count: 2},
		{Type: "p4d.24xlarge", Market: catalog.CapacityBlock, Reserved: true, Count: 1},
		{Type: "t2.small", Market: catalog.OnDemand, Count: 1},
	}, r.Running)
	december := time.Date(2026, time.December, 1, 8, 0, 0, 0, time.UTC)
	same(t, "reservations", []catalog.Reservation{
		{ID: "cr-0a", Type: "c5.xlarge", ZoneID: "use1-az1", State: "active", Platform: "Linux/UNIX", Tenancy: "default", Total: 4, Available: 3, Start: december},
		{
			ID: "cr-0b", Type: "p4d.24xlarge", ZoneID: "use1-az6", State: "scheduled", Platform: "Linux/UNIX", Tenancy: "default",
			Total: 8, Block: true, Targeted: true, Start: march(1), End: march(8),
		},
		{
			ID: "cr-0c", Type: "c5.metal", ZoneID: "use1-az6", State: "active", Platform: "Windows", Tenancy: "dedicated",
			Total: 2, Available: 2, Targeted: true, Shared: true, Start: december,
		},
	}, r.Reservations)
	same(t, "spot prices", map[string]map[string]resource.Money{"c5.xlarge": {"use1-az1": 61_000, "use1-az6": 58_300}}, r.SpotPrices)
	same(t, "prices", samplePrices, r.Prices)
	same(t, "interfaces", 4, r.Interfaces)
	same(t, "their quota", catalog.Quota{Service: "vpc", Code: "L-DF5E4CA3", Name: "Network interfaces per Region", Value: 5000}, r.Quotas["L-DF5E4CA3"])
}

func wantSampleSageMaker(t *testing.T, r *catalog.Region) {
	t.Helper()
	quotas := map[string]int64{}
	for code, quota := range r.Quotas {
		if quota.Service == "sagemaker" {
			quotas[code] = quota.Value
		}
	}
	same(t, "HyperPod quotas", map[string]int64{
		"L-8762A75F": 8, "L-F742E2D7": 2, "L-00000012": 1, "L-2CE978FC": 20, "L-3308CCC7": 30, "L-97A2C724": 0, "L-9EF527CA": 256, "L-867702E6": 25,
	}, quotas)
	same(t, "HyperPod prices", map[string]resource.Money{"p5.48xlarge": 66_048_000}, r.HyperPodPrices)
	same(t, "HyperPod usage", []catalog.HyperPodGroup{
		{Cluster: 1, Type: "c5.xlarge", Market: catalog.Spot, Count: 3},
		{Cluster: 1, Type: "g5.xlarge", Market: catalog.OnDemand, Count: 2},
		{Cluster: 1, Type: "g6.xlarge", Market: catalog.OnDemand, Count: 5},
		{Cluster: 1, Type: "p4d.24xlarge", Market: catalog.OnDemand, Count: 4},
		{Cluster: 1, Type: "p5.48xlarge", Market: catalog.OnDemand, Count: 1},
		{Cluster: 2, Type: "p4d.24xlarge", Market: catalog.OnDemand, Count: 1},
	}, r.HyperPod)
	const arn = "arn:aws:sagemaker:us-east-1:111122223333:training-plan/"
	same(t, "training plans", []catalog.TrainingPlan{
		{ARN: arn + "jobs", Name: "jobs", Status: "Failed"},
		{
			ARN: arn + "spring", Name: "spring", Status: "Scheduled", ForHyperPod: true, Total: 4, Available: 3,
			Fee: new(resource.Money(12_345_670_000)), Start: march(1), End: march(15),
			Blocks: []catalog.PlanBlock{
				{Type: "p4d.24xlarge", ZoneID: "use1-az6", Status: "Scheduled", Count: 4, Start: march(1), End: march(8)},
				{Type: "p4d.24xlarge", ZoneID: "use1-az1", Status: "Scheduled", Count: 4, Start: march(8), End: march(15)},
			},
		},
	}, r.TrainingPlans)
}

func TestAccountIsReadThroughEmptyPagesAndThrottling(t *testing.T) {
	server := fakeaws.Start(t, fakeaws.Sample())
	for action := range accountActions {
		server.Fail(action, fakeaws.Fault{Kind: fakeaws.Throttled, After: 1, Times: 5})
	}
	wantSampleAccount(t, read(t, server.URL, "us-east-1"))
	same(t, "calls for two pages of subnets, two empty ones and five refusals", 9, server.Calls("ec2:DescribeSubnets"))
}

func TestOrderOfRecordsDoesNotMatter(t *testing.T) {
	account := fakeaws.Sample()
	east := account["us-east-1"]
	east.Subnets, east.Reservations = append(east.Subnets, east.Subnets[0]), append(east.Reservations, east.Reservations[0])
	for _, records := range [][]string{east.Subnets, east.Reservations, east.Instances, east.SpotPrices} {
		slices.Reverse(records)
	}
	slices.Reverse(east.Clusters)
	slices.Reverse(east.TrainingPlans)
	wantSampleAccount(t, read(t, fakeaws.Start(t, account).URL, "us-east-1"))
}

func TestDeniedSourceNamesItsActionAndNotTheCaller(t *testing.T) {
	for action, source := range accountActions {
		t.Run(action, func(t *testing.T) {
			server := fakeaws.Start(t, fakeaws.Sample())
			server.Fail(action, fakeaws.Fault{Kind: fakeaws.Denied})
			r := read(t, server.URL, "us-east-1", catalog.SourceZones, source)
			status := catalog.Unknown
			if action == "ec2:DescribeSpotInstanceRequests" || action == listDefaults {
				status = catalog.Partial
			}
			wantSource(t, r, source, status, "allow the IAM action "+action)
			wantNoSecrets(t, r)
		})
	}
}

func TestListingThatBreaksOffIsPartial(t *testing.T) {
	server := fakeaws.Start(t, fakeaws.Sample())
	server.Fail("ec2:DescribeNetworkInterfaces", fakeaws.Fault{Kind: fakeaws.Absent, After: 2})
	r := read(t, server.URL, "us-east-1", catalog.SourceInterfaces)
	wantSource(t, r, catalog.SourceInterfaces, catalog.Partial, "HTTP 500")
	same(t, "interfaces", fakeaws.PageSize, r.Interfaces)
}

func TestAnEmptyAccountIsKnownToBeEmpty(t *testing.T) {
	r := read(t, fakeaws.Start(t, fakeaws.Sample()).URL, "us-west-2")
	for _, name := range []catalog.SourceName{catalog.SourceInstances, catalog.SourceSubnets, catalog.SourceHyperPodUsage, catalog.SourceTrainingPlans} {
		wantSource(t, r, name, catalog.Complete, "")
	}
	wantSource(t, r, catalog.SourceHyperPodPrices, catalog.Unknown, "nothing for this region")
}

func TestWithoutTheAccountNumberNothingIsShared(t *testing.T) {
	server := fakeaws.Start(t, fakeaws.Sample())
	server.Fail("sts:GetCallerIdentity", fakeaws.Fault{Kind: fakeaws.Denied})
	r := read(t, server.URL, "us-east-1", catalog.SourceZones, catalog.SourceReservations)
	wantSource(t, r, catalog.SourceReservations, catalog.Complete, "none is marked as shared")
	same(t, "another account's reservation is marked", false, r.Reservations[2].Shared)
}

func TestRecordsInAnUnknownZoneAreLeftOut(t *testing.T) {
	names := []catalog.SourceName{catalog.SourceSubnets, catalog.SourceReservations, catalog.SourceSpotPrices, catalog.SourceTrainingPlans}
	r := read(t, fakeaws.Start(t, fakeaws.Sample()).URL, "us-east-1", names...)
	for _, name := range names {
		wantSource(t, r, name, catalog.Partial, "known zone")
	}
}

func TestApplyLeavesOtherSourcesAndTheBaseAlone(t *testing.T) {
	base := read(t, fakeaws.Start(t, fakeaws.Sample()).URL, "us-east-1")
	facts := ingest.NewFacts("us-east-1")
	imported := catalog.Source{Status: catalog.Complete, Origin: catalog.Imported}
	facts.Sources[catalog.SourceHyperPodQuotas], facts.Sources[catalog.SourcePrices] = imported, imported
	facts.AddPrices(map[string]string{"instanceType": "c5.xlarge"}, []ingest.Rate{{Unit: "Hrs", USD: "0.2"}})
	facts.AddPrices(map[string]string{"instanceType": "ml.c5.xlarge"}, []ingest.Rate{{Unit: "Hrs", USD: "0.3"}})
	facts.AddPrices(map[string]string{"instanceType": "t2.small", "regionCode": "us-west-2"}, []ingest.Rate{{Unit: "Hrs", USD: "0.4"}})
	facts.AddPrices(map[string]string{"instanceType": "c5.metal"}, []ingest.Rate{{Unit: "Quantity", USD: "900"}})

	r := *base
	facts.Apply(&r)
	same(t, "prices", map[string]resource.Money{"c5.xlarge": 200_000}, r.Prices)
	same(t, "quotas, of which three are EC2's and one is VPC's", 4, len(r.Quotas))
	same(t, "source", imported, r.Sources[catalog.SourcePrices])
	same(t, "subnets", base.Subnets, r.Subnets)
	wantSampleAccount(t, base)
}
