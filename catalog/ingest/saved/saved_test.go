package saved

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
)

const (
	plansFile = `{"TrainingPlanSummaries": [{"TrainingPlanArn": "arn:aws:sagemaker:us-east-1:111122223333:training-plan/p",
		"TrainingPlanName": "p", "Status": "Active", "StartTime": 1767225600.25, "EndTime": "2026-01-31T19:00:00-05:00"}]}`
	advisorFile = `{"ranges": [{"index": 0, "label": "<5%"}, {"index": 7, "label": ">20%"}], "spot_advisor": {
		"us-east-1": {"Linux": {"c5.xlarge": {"s": 60, "r": 7}, "m5.xlarge": {"s": 60, "r": 0}}, "Windows": {"c5.xlarge": {"r": 0}}},
		"eu-west-1": {"Linux": {"c5.xlarge": {"r": 0}}}}}`
)

var refusals = []struct{ name, text, problem, command string }{
	{"token", `{"Subnets": [], "NextToken": "eyJ"}`, "cut short", "describe-subnets"},
	{"token in prices", `{"FormatVersion": "aws_v1", "PriceList": ["{\"pricePerUnit AmazonSageMaker"], "NextToken": "A"}`, "cut short", "AmazonSageMaker"},
	{"token in defaults", strings.Replace(quotaFile("", "L-417A185B", 0), "{", `{"NextToken": "A",`, 1), "cut short", "list-aws-default-service-quotas"},
	{"broken off", typesFile("c5.xlarge")[:60], "cut short", "describe-instance-types "},
	{"bare array", `[` + subnet("subnet-1", 9) + `]`, "--query", "describe-subnets"},
	{"array of arrays", `[["subnet-1", 9]]`, "--query", "describe-subnets"},
	{"renamed key", `{"plans": [{"TrainingPlanName": "p"}]}`, "--query", "list-training-plans"},
	{"picked members", `{"InstanceTypes": [{"InstanceType": "c5.xlarge", "vcpus": 4}]}`, "--query", "describe-instance-types "},
	{"names alone", `{"InstanceTypes": ["c5.xlarge"]}`, "--query", "describe-instance-types "},
	{"flat instances", `{"Reservations": [{"InstanceId": "i-1"}]}`, "--query", "describe-instances"},
	{"quota without ARN", `{"Quotas": [{"QuotaCode": "L-417A185B", "Value": 8}]}`, "--query", "list-service-quotas"},
	{"table", "----------------------\r\n|   DescribeSubnets  |\r\n+--------------------+", "--output table", "describe-subnets"},
	{"table of quotas", "---------------------\n| ListServiceQuotas |\n+---+\n| QuotaCode | Value |\n| L-417A185B | 8 | HyperPod |", "--output table", "--service-code sagemaker"},
	{"text", "INSTANCETYPEOFFERINGS\tc5.xlarge\tuse1-az1\tavailability-zone-id\n", "--output text", "describe-instance-type-offerings"},
	{"queried text", "subnet-0a1b\tus-east-1a\t251\n", "--output text", "describe-subnets"},
	{"yaml", "CapacityReservations:\n- AvailabilityZone: us-east-1a\n", "--output yaml", "describe-capacity-reservations"},
	{"fenced", "```json\n" + zonesFile + "\n```", "other text before", "describe-availability-zones"},
	{"fenced, with the words of a header", "```\n" + `{"Quotas": [{"a": 1, "QuotaCode": "", "Value": 8}], "b": ["", "Quota code", "Value"]}` + "\n```", "other text before", "list-service-quotas"},
	{"error", "\nAn error occurred (UnauthorizedOperation) when calling the DescribeInstances operation: no", "error from AWS", "describe-instances"},
	{"by region", `{"InstanceTypeOfferings": [{"InstanceType": "c5.xlarge", "LocationType": "region", "Location": "us-east-1"}]}`, "not by zone", "availability-zone-id"},
	{"zone names alone", offeringsFile("c5.xlarge@us-east-1a"), "names differ", "describe-availability-zones"},
	{"no region", typesFile("c5.xlarge"), "names no region", "--region"},
	{"empty", " \n", "is empty", ""},
	{"prose", "Dear all,\nhello.", "is not saved AWS output", "--commands"},
	{"other service", `{"offerCode": "AmazonS3", "products": {}}`, "AmazonS3", "AmazonEC2"},
	{"unknown band", strings.Replace(advisorFile, `"r": 7`, `"r": 3`, 1), "band 3", ""},
}

func TestUnusableFilesAreNamedWithTheCommandThatWorks(t *testing.T) {
	for _, c := range refusals {
		_, err := attempt(t, Options{}, c.text)
		if err == nil || !strings.HasPrefix(err.Error(), "1: ") || !strings.Contains(err.Error(), c.problem) || !strings.Contains(err.Error(), c.command) {
			t.Errorf("%s: got %v, want the file, %q and %q", c.name, err, c.problem, c.command)
		}
	}
}

func TestFilesThatDisagreeAreRefused(t *testing.T) {
	west := strings.ReplaceAll(zonesFile, "us-east-1", "us-west-2")
	base := smallBase(t, quotaFile("111122223333", "L-417A185B", 8))
	for want, attempted := range map[string]func() (*Result, error){
		"one account": func() (*Result, error) {
			return attempt(t, inEast, quotaFile("111122223333", "L-417A185B", 8), `{"Account": "444455556666"}`)
		},
		"the base of account":    func() (*Result, error) { return attempt(t, over(base), quotaFile("444455556666", "L-417A185B", 8)) },
		"are of us-west-2":       func() (*Result, error) { return attempt(t, inEast, west, typesFile("c5.xlarge")) },
		"not those of us-east-1": func() (*Result, error) { return attempt(t, over(base), offeringsFile("c5.xlarge@usw2-az1")) },
		"nothing to import":      func() (*Result, error) { return attempt(t, inEast, `{"Account": "444455556666"}`) },
	} {
		if _, err := attempted(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEncodingsAndDatesDoNotReachTheID(t *testing.T) {
	want := build(t, Options{}, zonesFile)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(zonesFile, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	later := savedAt.AddDate(0, 1, 0)
	for _, text := range []string{"\ufeff" + zonesFile, utf16} {
		importer := New(Options{})
		if err := importer.Add(t.Context(), File{Modified: later, Content: strings.NewReader(text)}); err != nil {
			t.Fatal(err)
		}
		result, err := importer.Finish()
		if err != nil {
			t.Fatal(err)
		}
		if got := store(t, result.Regions...); got.ID != want.ID || !got.TakenAt.Equal(later) {
			t.Errorf("got %s of %v, want %s of %v", got.ID, got.TakenAt, want.ID, later)
		}
	}
}

func TestEpochAndOffsetTimes(t *testing.T) {
	plan := east(t, build(t, Options{}, plansFile)).TrainingPlans[0]
	if !plan.Start.Equal(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)) || !plan.End.Equal(time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)) {
		t.Errorf("the plan runs from %v to %v", plan.Start, plan.End)
	}
}

func TestOfferingsByZoneNameJoinTheZones(t *testing.T) {
	r := east(t, build(t, inEast, offeringsFile("c5.xlarge@us-east-1a"), zonesFile, typesFile("c5.xlarge")))
	if diff := cmp.Diff([]string{"use1-az6"}, r.Offerings["c5.xlarge"]); diff != "" {
		t.Error(diff)
	}
}

func TestNarrowedListsAreNotComplete(t *testing.T) {
	both, all := typesFile("c5.xlarge", "m5.xlarge"), offeringsFile("c5.xlarge@use1-az1", "m5.xlarge@use1-az6")
	for _, c := range []struct {
		name             string
		coverage         Coverage
		files            []string
		types, offerings catalog.Status
	}{
		{"they agree", Checked, []string{both, all}, catalog.Complete, catalog.Complete},
		{"one type offered", Checked, []string{both, offeringsFile("c5.xlarge@use1-az1", "c5.xlarge@use1-az6")}, catalog.Complete, catalog.Partial},
		{"one zone", Checked, []string{both, offeringsFile("c5.xlarge@use1-az1", "m5.xlarge@use1-az1")}, catalog.Complete, catalog.Partial},
		{"one type described", Checked, []string{typesFile("c5.xlarge"), all}, catalog.Partial, catalog.Complete},
		{"said to be filtered", Filtered, []string{both, all}, catalog.Partial, catalog.Partial},
		{"said to be whole", Whole, []string{both, offeringsFile("c5.xlarge@use1-az1")}, catalog.Complete, catalog.Complete},
	} {
		s := east(t, build(t, Options{Region: "us-east-1", Coverage: c.coverage}, append(c.files, zonesFile)...)).Sources
		if s[catalog.SourceTypes].Status != c.types || s[catalog.SourceOfferings].Status != c.offerings {
			t.Errorf("%s: types are %+v and offerings %+v", c.name, s[catalog.SourceTypes], s[catalog.SourceOfferings])
		}
	}
}

func TestNarrowedOfferingsWipeOnlyWhatTheyShowIsGone(t *testing.T) {
	base := smallBase(t)
	both := []string{"use1-az1", "use1-az6"}
	for file, want := range map[string]map[string][]string{
		offeringsFile("c5.xlarge@use1-az1"):                       {"c5.xlarge": both, "m5.xlarge": both},
		offeringsFile("c5.xlarge@use1-az1", "m5.xlarge@use1-az6"): {"c5.xlarge": {"use1-az1"}, "m5.xlarge": {"use1-az6"}},
	} {
		r := east(t, build(t, over(base), file, typesFile("c5.xlarge")))
		if diff := cmp.Diff(want, r.Offerings); diff != "" || len(r.Markets) != 2 || r.Sources[catalog.SourceOfferings].Status != catalog.Complete {
			t.Errorf("%d types, %+v:\n%s", len(r.Markets), r.Sources[catalog.SourceOfferings], diff)
		}
	}
	if diff := cmp.Diff(east(t, smallBase(t)), east(t, base)); diff != "" {
		t.Errorf("the base was changed:\n%s", diff)
	}
}

func TestSubnetsOfTheBaseStayUnlessTheFilesAreWhole(t *testing.T) {
	base := smallBase(t, listOf("Subnets", subnet("subnet-1", 100), subnet("subnet-2", 200)))
	file := listOf("Subnets", subnet("subnet-2", 7))
	r := east(t, build(t, over(base), file))
	if len(r.Subnets) != 2 || r.Subnets[0].FreeAddresses != 100 || r.Subnets[1].FreeAddresses != 7 || r.Sources[catalog.SourceSubnets].Status != catalog.Partial {
		t.Errorf("got %+v, %+v", r.Subnets, r.Sources[catalog.SourceSubnets])
	}
	r = east(t, build(t, Options{Base: base, Coverage: Whole}, file))
	if len(r.Subnets) != 1 || r.Sources[catalog.SourceSubnets].Status != catalog.Complete {
		t.Errorf("whole: got %+v, %+v", r.Subnets, r.Sources[catalog.SourceSubnets])
	}
}

func TestAnAppliedQuotaBeatsADefault(t *testing.T) {
	applied, byDefault := quotaFile("111122223333", "L-417A185B", 768), quotaFile("", "L-417A185B", 0)
	for name, snapshot := range map[string]*catalog.Snapshot{
		"default last":         build(t, Options{}, applied, byDefault),
		"default first":        build(t, Options{}, byDefault, applied),
		"default over a base":  build(t, over(smallBase(t, applied)), byDefault),
		"the later file's own": build(t, Options{}, quotaFile("111122223333", "L-417A185B", 96), applied),
	} {
		if q := east(t, snapshot).Quotas["L-417A185B"]; q.Value != 768 || !q.Applied {
			t.Errorf("%s: got %+v", name, q)
		}
	}
	r := east(t, build(t, Options{}, byDefault))
	if r.Quotas["L-417A185B"].Applied || r.Sources[catalog.SourceQuotas].Status != catalog.Partial {
		t.Errorf("defaults alone: got %+v, %+v", r.Quotas, r.Sources)
	}
}

func TestUsageIsCountedOnceAndAFilteredCountReplacesNoWholeOne(t *testing.T) {
	base := smallBase(t, instancesFile("i-1", "i-2"), instancesFile("i-2", "i-3"))
	for want, snapshot := range map[int64]*catalog.Snapshot{
		3: build(t, Options{Base: base, Coverage: Filtered}, instancesFile("i-1")),
		1: build(t, over(base), instancesFile("i-1")),
	} {
		if running := east(t, snapshot).Running; len(running) != 1 || running[0].Count != want {
			t.Errorf("got %+v, want %d", running, want)
		}
	}
}

func TestAClusterThatWasNotDescribedLeavesUsageUnknown(t *testing.T) {
	r := east(t, build(t, Options{}, listOf("ClusterSummaries", `{"ClusterArn": "arn:aws:sagemaker:us-east-1:111122223333:cluster/a"}`)))
	if s := r.Sources[catalog.SourceHyperPodUsage]; s.Status != catalog.Unknown || !strings.Contains(s.Detail, "describe-cluster") {
		t.Errorf("got %+v", s)
	}
}

func TestNoIDTagOrCallerIsKept(t *testing.T) {
	result, err := attempt(t, inEast, instancesFile("i-0abc123"), `{"UserId": "AIDACASEY", "Account": "111122223333", "Arn": "`+
		`arn:aws:iam::111122223333:user/casey"}`)
	if err != nil {
		t.Fatal(err)
	}
	file, err := catalog.Encode(t.Context(), result.Regions)
	if err != nil || !bytes.Contains(file, []byte("c5.xlarge")) {
		t.Fatalf("the instance is not counted: %v", err)
	}
	for _, secret := range []string{"i-0abc123", "payroll-db", "casey", "AIDACASEY"} {
		if bytes.Contains(file, []byte(secret)) {
			t.Errorf("the file holds %s", secret)
		}
	}
}

func TestAdvisorBandsGoByLabelAndAddNoRegion(t *testing.T) {
	snapshot := build(t, Options{Base: smallBase(t)}, advisorFile)
	if diff := cmp.Diff(map[string]catalog.Interruption{"c5.xlarge": 4, "m5.xlarge": 0}, east(t, snapshot).Interruptions); diff != "" || len(snapshot.RegionNames()) != 1 {
		t.Errorf("regions %v:\n%s", snapshot.RegionNames(), diff)
	}
}

func TestOwnPricesLieOverTheRest(t *testing.T) {
	base := smallBase(t, bulkJSON(0))
	for _, text := range []string{
		"type,price\nc5.xlarge,0.12\nm5.xlarge,\n",
		"Our prices\n\nRegion;Instance Type;List price;Negotiated price (USD/h)\nus-east-1;C5.XLARGE;0,17;0,12\n",
		"| API name | Monthly cost |\n|---|---|\n| c5.xlarge | $87.60 |\n",
		"instance_type\tusd_per_hour\nc5.xlarge\t0.12\n",
	} {
		r := east(t, build(t, over(base), text))
		s := r.Sources[catalog.SourcePrices]
		if diff := cmp.Diff(map[string]resource.Money{"c5.xlarge": 120_000, "m5.xlarge": 192_000}, r.Prices); diff != "" || s.Origin != catalog.Private {
			t.Errorf("%q: %+v\n%s", text, s, diff)
		}
	}
	r := east(t, build(t, over(base), "type,price\nml.c5.xlarge,0.2"))
	if r.HyperPodPrices["c5.xlarge"] != 200_000 || r.Prices["c5.xlarge"] != 170_000 || r.Sources[catalog.SourcePrices].Origin != catalog.Imported {
		t.Errorf("a HyperPod price gave %v and %v", r.HyperPodPrices, r.Prices)
	}
}

func TestPricesStayPrivateWhileAnyOfTheTeamsRemains(t *testing.T) {
	base := build(t, over(smallBase(t, typesFile("r5.xlarge"))), "type,price\nr5.xlarge,0.2")
	if s := east(t, build(t, over(base), bulkJSON(0))).Sources[catalog.SourcePrices]; s.Origin != catalog.Private {
		t.Errorf("got %+v", s)
	}
}

func TestOwnQuotas(t *testing.T) {
	base := smallBase(t, quotaFile("", "L-1216C47A", 5))
	for _, text := range []string{
		"code,value\nL-417A185B,\"1,152\"\n", "class,market,quota\nP,on-demand,1152\n", "Quota,Limit\nP on-demand,1152\n",
		"Quota name,Applied account-level quota value,AWS default quota value\nP on-demand,1152,0\n",
	} {
		r := east(t, build(t, over(base), text))
		if q := r.Quotas["L-417A185B"]; q.Value != 1152 || !q.Applied || len(r.Quotas) != 2 || r.Sources[catalog.SourceQuotas].Origin != catalog.Private {
			t.Errorf("%q: got %+v", text, r.Quotas)
		}
	}
}

func TestTableFaultsNameTheLine(t *testing.T) {
	base := smallBase(t)
	for text, want := range map[string]string{
		"type,price\nc5.xlarg,1":                   `1: line 2: unknown instance type "c5.xlarg"; did you mean c5.xlarge?`,
		"type,price\nc5.xlarge,1\nc5.xlarge,2":     "1: line 3: c5.xlarge has the price",
		"type,price\nc5.xlarge,0":                  "1: line 2: the price is \"0\"",
		"type,price\nc5.xlarge,-1":                 "1: line 2: ",
		"type,price\nc5.xlarge,1e9":                "1: line 2: ",
		"type,price\nc5.xlarge,€0.10":              "1: line 2: ",
		"type,price\nc5.xlarge,0,17":               "1: line 2: the row has 3 cells",
		"type,price,currency\nc5.xlarge,1,EUR":     "1: line 2: the currency",
		"type,market,price\nc5.xlarge,spot,1":      "1: line 2: the market",
		"type,price,cost\nc5.xlarge,1,2":           `1: line 1: the columns "price" and "cost"`,
		"region,type,price\nVirginia,c5.xlarge,1":  `1: line 2: "Virginia" is not the name of a region`,
		"region,type,price\nus-eats-1,c5.xlarge,1": "did you mean us-east-1?",
		"quota,value\nP spot,8\nQ spot,8":          `1: line 3: "Q spot" is not a known quota`,
		"quota,value\nP spot,lots":                 "1: line 2: ",
	} {
		if _, err := attempt(t, over(base), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnImpossibleValueIsTracedToItsFile(t *testing.T) {
	result, err := attempt(t, inEast, zonesFile, listOf("Subnets", subnet("subnet-1", -4)), typesFile("c5.xlarge"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err = catalog.Encode(t.Context(), result.Regions); err == nil {
		t.Fatal("a subnet with -4 free addresses was stored")
	}
	if err := result.Blame(t.Context(), err); !strings.HasPrefix(err.Error(), "2: ") {
		t.Errorf("got %v", err)
	}
}

func TestACancelledImportStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := New(inEast).Add(ctx, File{Content: strings.NewReader(zonesFile), Found: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheManualHasTheScript(t *testing.T) {
	page, err := os.ReadFile("../../../docs/snapshot-import.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(page), "```sh\n"+Script()+"```") {
		t.Errorf("docs/snapshot-import.md must have this block:\n%s", Script())
	}
}

func FuzzImport(f *testing.F) {
	for _, c := range refusals {
		f.Add(c.text)
	}
	for _, text := range []string{
		zonesFile, plansFile, advisorFile, instancesFile("i-1"), quotaFile("", "L-417A185B", 1), listOf("Subnets", subnet("subnet-1", 1)),
		bulkJSON(0), bulkCSV(0), "type,price\nc5.xlarge,0.1\n", "class;market;limit\nP;spot;1.152\n",
	} {
		f.Add(text)
	}
	options := over(smallBase(f))
	f.Fuzz(func(t *testing.T, text string) {
		result, err := attempt(t, options, text)
		switch {
		case err == nil && len(result.Regions[0].Types) < 2:
			t.Error("the base's types were lost")
		case err != nil && !strings.HasPrefix(err.Error(), "1: ") && !strings.Contains(err.Error(), "nothing to import"):
			t.Errorf("the fault names no file: %v", err)
		}
	})
}

func TestInAFolderOnlyATableMustBeUTF8(t *testing.T) {
	for text, refused := range map[string]bool{"type,price,note\nc5.xlarge,0.1,caf\xe9\n": true, "\x89PNG\r\n\x1a\n": false} {
		err := New(inEast).Add(t.Context(), File{Name: "f", Content: strings.NewReader(text), Found: true})
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "f: line 2: this line is not UTF-8") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestUnitsAndTotalsAreNoPrices(t *testing.T) {
	prices := east(t, build(t, over(smallBase(t)), "type,price\n,USD\nc5.xlarge,0.25\nTotal,0.25\n")).Prices
	if len(prices) != 1 || prices["c5.xlarge"] != 250_000 {
		t.Errorf("the prices are %v", prices)
	}
}
