package commitments_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/commitments"
)

func read(t *testing.T, text string) ([]workload.Commitment, error) {
	format, set := commitments.New(), &workload.Set{}
	if !format.Claims([]byte(text)) {
		t.Errorf("not claimed:\n%s", text)
	}
	if err := format.Read(t.Context(), "c.csv", strings.NewReader(text)); err != nil {
		return nil, err
	}
	err := format.Finish(set)
	return set.Commitments, err
}

func TestTablesAsPeopleWriteThem(t *testing.T) {
	want := []workload.Commitment{
		{Kind: workload.Reserved, Covers: "m5.4xlarge", Count: 3, Hourly: 484_000},
		{Kind: workload.InstancePlan, Covers: "c5", Hourly: 2 * resource.Dollar, Discount: resource.Whole * 40 / 100},
		{Kind: workload.ComputePlan, Hourly: 1_200_000, Discount: resource.Whole * 27 / 100},
	}
	for _, text := range []string{
		"kind,covers,count,usd_per_hour,discount\nreserved-instances,m5.4xlarge,3,0.484,\ninstance-savings-plan,c5,,2,40%\ncompute-savings-plan,,,1.20,27%\n",
		"Type;Instance type;Quantity;Hourly rate;Discount\nRI;M5.4xlarge;3;0,484;\nEC2 Instance Savings Plan;c5;;$2;40\nCompute SP;;;1,20;0,27\nTotal;;3;;\n",
		"kind,covers,count,usd_per_hour,discount\n-,-,-,USD,%\nRI,m5.4xlarge,3,0.484,n/a\nEC2Instance,c5,-,2,40%\nCompute SP,,$-,1.2,27%\n",
		"Savings Plan type,Instance family,Count,Commitment,Discount\nReserved,m5.4xlarge,3,0.484,\nEC2Instance,c5,,2,40%\nCompute,,,1.2,27 %\n",
	} {
		if got, err := read(t, text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v, %v from:\n%s", got, err, text)
		}
	}
}

func TestAnIncompleteRowIsRefusedAtItsLine(t *testing.T) {
	for row, want := range map[string]string{
		"compute savings plan,,,1,": "its discount", "reserved,,1,1,": "that it covers", "reserved,m5.large,,1,": "a count",
		"reserved,m5.large,1,,": "an amount", "SageMaker savings plan,,,1,20%": "the kind is",
	} {
		_, err := read(t, "kind,covers,count,usd_per_hour,discount\nreserved,m5.large,1,0.06,\n"+row+"\n")
		if text := fmt.Sprint(err); !strings.Contains(text, "c.csv:3:") || !strings.Contains(text, want) {
			t.Errorf("%s: %v, want %q", row, err, want)
		}
	}
}

func TestOtherTablesAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"instance type,count,type\nm5.large,2,reserved\n", "name,type,count,cpu\nweb,reserved,1,1\n",
		"type,count,hourly\nm5.large,2,0.096\n", "name,kind,cpu\nreserved,Deployment,1\n", "type,cpu,memory,hourly\ncompute,8,16Gi,0.3\n",
	} {
		if commitments.New().Claims([]byte(text)) {
			t.Errorf("claimed:\n%s", text)
		}
	}
}

func TestAnIncompleteTableNamesWhatItLacks(t *testing.T) {
	for text, want := range map[string]string{
		"kind,covers,count,usd_per_hour,discount\n":             "c.csv:1: this table of commitments has no rows",
		"kind,usd_per_hour,discount\n":                          "no rows",
		"covers,count,usd_per_hour\nm5.large,1,0.06\n":          "c.csv:1: this table of commitments has no column kind",
		"kind,covers,count\nreserved,m5.large,1\n":              "no column usd_per_hour",
		"kind,discount\ncompute-savings-plan,20%\n":             "no column usd_per_hour",
		"kind,usd_per_hour\ncompute-savings-plan,1\n":           "c.csv:2: a Savings Plan needs its discount",
		"kind,covers,count,usd_per_hour\nRI,m5.large,1,1,484\n": "c.csv:2: the row has 5 cells",
	} {
		if _, err := read(t, text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("kind;covers;count;usd_per_hour;discount\nRI;m5.large;3;0,484;\nCompute SP;;;$1.200,5;27\n")
	f.Fuzz(func(t *testing.T, text string) {
		format, set := commitments.New(), &workload.Set{}
		if !format.Claims([]byte(text)) || format.Read(t.Context(), "f", strings.NewReader(text)) != nil {
			return
		}
		if err := errors.Join(format.Finish(set), set.Check()); err != nil {
			t.Errorf("a fault was left for later, when its line is lost: %v", err)
		}
	})
}
