package catalog_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/headroom/headroom/catalog"
)

func share(t *testing.T, regions []*catalog.Region, o catalog.ShareOptions) (original, shared *catalog.Snapshot) {
	t.Helper()
	original = mustDecode(t, mustEncode(t, regions))
	copied, err := catalog.Share(t.Context(), original, o)
	if err != nil {
		t.Fatal(err)
	}
	return original, mustDecode(t, copied.File)
}

func east(t *testing.T, s *catalog.Snapshot) *catalog.Region {
	t.Helper()
	r, err := s.Region("us-east-1")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNothingRemovedSurvivesInTheBytes(t *testing.T) {
	regions := fixtureRegions()
	regions[1].TrainingPlans = []catalog.TrainingPlan{{ARN: "arn:plover", Name: "plover"}}
	regions[1].Types = append([]*catalog.InstanceType{{Name: "q1.preview", VCPUs: 1, MemoryMiB: 1}}, regions[1].Types...)
	regions[1].Markets = map[string]catalog.Markets{"q1.preview": {}}
	regions[0].Sources[catalog.SourceSubnets] = catalog.Source{Status: catalog.Partial, Detail: "needs ec2:DescribeSubnets: " +
		"arn:aws:sts::555566667777:assumed-role/Admin/maria in 210987654321 lost subnet-odd, old_kestrel-osprey2, plover of eu-west-1, " +
		"i-0123456789abcdef0 and 999988887777 at https://proxy.acme.example/x (10.1.2.3), from /home/maria/acme.json"}
	regions[0].Sources[catalog.SourcePrices] = catalog.Source{Status: catalog.Partial, Origin: catalog.Private, Detail: "Globex deal"}
	regions[0].Prices["c5.large"] = 0x0667788999
	original, shared := share(t, regions, catalog.ShareOptions{DropRegions: []string{"EU-west-1"}, DropPrivatePrices: true})

	for _, secret := range []string{
		"210987654321", "555566667777", "999988887777", "0a1b2c3d4e5f6", "0f1e2d3c4b5a6", "subnet-odd", "0123456789abcdef",
		"kestrel", "osprey", "plover", "maria", "acme", "10.1.2.3", "Globex", "eu-west-1", "q1.preview", original.ID,
		"\x11\x22\x33\x44\x55", "\x06\x67\x78\x89\x99", // the fee and the price, as SQLite stores integers
	} {
		if !bytes.Contains(original.File(), []byte(secret)) {
			t.Errorf("%q is not in the original, so the search proves nothing", secret)
		}
		if bytes.Contains(shared.File(), []byte(secret)) {
			t.Errorf("%q survived", secret)
		}
	}
	r := east(t, shared)
	if detail := r.Sources[catalog.SourceSubnets].Detail; !strings.HasPrefix(detail, "needs ec2:DescribeSubnets: [removed] in "+r.Account+" lost ") {
		t.Errorf("the detail became %q", detail)
	}
	if r.Sources[catalog.SourcePrices].Status != catalog.Unknown || len(r.SpotPrices) == 0 {
		t.Errorf("prices are %s, with %d public spot prices", r.Sources[catalog.SourcePrices].Status, len(r.SpotPrices))
	}
}

func TestSharingChangesOnlyIdentifiers(t *testing.T) {
	original, shared := share(t, fixtureRegions(), catalog.ShareOptions{})
	want, got := fixtureRegions()[0], east(t, shared)
	if diff := cmp.Diff(want, east(t, original), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("the original changed:\n%s", diff)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(),
		cmpopts.IgnoreFields(catalog.Region{}, "Account"), cmpopts.IgnoreFields(catalog.Subnet{}, "ID", "VPC"),
		cmpopts.IgnoreFields(catalog.Reservation{}, "ID"), cmpopts.IgnoreFields(catalog.TrainingPlan{}, "ARN", "Name"),
	); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if s := got.Subnets; s[0].VPC != s[1].VPC || s[0].VPC == s[2].VPC {
		t.Errorf("the subnets lost their grouping by VPC: %v", s)
	}
	for kind, values := range catalog.Identifiers(got) {
		if slices.ContainsFunc(values, func(v string) bool { return !catalog.IsStandIn(v) }) {
			t.Errorf("%s: %v", kind, values)
		}
	}
}

func TestStandInsDoNotDependOnWhatTheyReplace(t *testing.T) {
	other := fixtureRegions()
	other[0].Account, other[0].Subnets[2].ID, other[0].TrainingPlans[0].Name = "123412341234", "subnet-other", "merlin"
	_, a := share(t, fixtureRegions(), catalog.ShareOptions{})
	_, b := share(t, other, catalog.ShareOptions{})
	if !bytes.Equal(a.File(), b.File()) {
		t.Error("the copies differ, so a guess at an identifier could be checked")
	}
}

func TestShareRefusesRegionsItCannotHonour(t *testing.T) {
	snapshot := mustDecode(t, mustEncode(t, fixtureRegions()))
	for want, o := range map[string]catalog.ShareOptions{
		"did you mean eu-west-1": {DropRegions: []string{"eu-wset-1"}},
		"is empty":               {Regions: []string{""}},
		"no region to share":     {Regions: []string{"eu-west-1"}, DropRegions: []string{"eu-west-1"}},
	} {
		if _, err := catalog.Share(t.Context(), snapshot, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASharedCopyHasTheRowsOfOneBuiltFromNothing(t *testing.T) {
	for _, o := range []catalog.ShareOptions{{}, {Regions: []string{"us-east-1"}}, {Regions: []string{"eu-west-1"}}, {DropPrivatePrices: true}} {
		regions := fixtureRegions()
		regions[0].Sources[catalog.SourceSpotPrices] = catalog.Source{Status: catalog.Complete, Origin: catalog.Private}
		_, shared := share(t, regions, o)
		read, err := shared.Regions()
		if err != nil {
			t.Fatalf("%+v: %v", o, err)
		}
		const header = 100 // which counts the changes to a file
		if !bytes.Equal(shared.File()[header:], mustEncode(t, read)[header:]) {
			t.Errorf("%+v: the files differ", o)
		}
	}
}
