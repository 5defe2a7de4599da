package main

import (
	"math"
	"slices"
	"strings"
	"testing"
)

type nodeResult struct {
	Type                             string
	Price                            *float64 `json:"usd_per_hour"`
	Capacity, Allocatable, Available resources
	Largest                          resources `json:"largest_request"`
	Fit                              struct {
		Verdict       string
		PerNode       int64 `json:"per_node"`
		Short         resources
		BeforeDaemons resources `json:"short_before_daemons"`
	}
}

type rankedOption struct {
	Type, Accelerators string
	PerNode            int64 `json:"per_node"`
	Nodes              int64
	Cost               *float64 `json:"usd_per_hour"`
	Shares             struct{ Requested float64 }
}

type rankingResult struct {
	RankedBy string `json:"ranked_by"`
	Options  []rankedOption
}

// The figures are those of aws/karpenter-provider-aws issue 3316, and of Karpenter's tables.
func TestGaudiPodDependsOnTheKarpenterVersion(t *testing.T) {
	const question = "node dl1.24xlarge --fit memory=690Gi,gaudi=8 --platform "
	old := ask[nodeResult](t, question+"karpenter-0.22")
	if r := old.Result; old.OK || r.Fit.Verdict != "no" || r.Allocatable.Memory != 694632*mib ||
		r.Fit.BeforeDaemons.Memory != 11928*mib || r.Fit.Short.Memory != (11928+120)*mib {
		t.Errorf("karpenter-0.22: %+v", r)
	}
	if f := old.finding("short-memory"); f.Need != 690<<30 || f.Have != (694632-120)*mib || f.Fix == "" {
		t.Errorf("the shortfall is given as %+v", f)
	}
	wantIn(t, old.finding("platform-differs").Message, "718987Mi", "2942 pods", "737 pods", "every network card")

	current := ask[nodeResult](t, question+"karpenter")
	if r := current.Result; !current.OK || r.Fit.PerNode != 1 || r.Allocatable.Memory != 718987*mib || r.Capacity.Memory != 727449*mib {
		t.Errorf("karpenter: %+v", r)
	}
}

func TestEveryShortfallIsNamed(t *testing.T) {
	a := ask[nodeResult](t, "node m5.large --fit cpu=2,memory=8Gi,gpu=1,disk=30Gi")
	for _, code := range []string{"short-cpu", "short-memory", "short-gpu", "short-disk"} {
		if a.finding(code).Level != "error" {
			t.Errorf("no %s in %+v", code, a.Findings)
		}
	}
}

func TestMarginalIsNotOK(t *testing.T) {
	a := ask[nodeResult](t, "node c5.large --platform karpenter --fit cpu=1600m,memory=2980Mi")
	if a.OK || a.Result.Fit.Verdict != "marginal" || a.finding("other-type").Message == "" {
		t.Errorf("got %+v", a)
	}
}

func TestNamesAreForgiven(t *testing.T) {
	if a := ask[nodeResult](t, "node ' P5.48XLARGE ' --region ' US-EAST-1'"); a.Result.Type != "p5.48xlarge" || *a.Result.Price != 55.04 {
		t.Errorf("got %+v", a.Result)
	}
	if a := ask[nodeResult](t, "node ml.p5.48xlarge"); a.Result.Price != nil || a.Result.Capacity.GPUs != 8 || a.finding("price").Level != "unknown" {
		t.Errorf("ml.p5.48xlarge must have the specification and not the price: %+v", a)
	}
}

func TestRankingIsByTheCostOfWholeNodes(t *testing.T) {
	// $0.17 and $0.34 an hour. Three pods of 1.2 CPU fill a c5.xlarge, and six a c5.2xlarge.
	a := ask[rankingResult](t, "node --fit cpu=1200m,memory=1Gi --count 7 --types c5.2xlarge,c5.xlarge")
	if o := a.Result.Options; len(o) != 2 || o[0].Type != "c5.xlarge" || o[0].Nodes != 3 || *o[0].Cost != 0.51 || *o[1].Cost != 0.68 {
		t.Fatalf("got %+v", o)
	}
	if want := 7 * (1.2*9 + 1) / (3 * (4*9 + 8)); math.Abs(a.Result.Options[0].Shares.Requested-want) > 1e-9 {
		t.Errorf("utilisation is %v, want %v", a.Result.Options[0].Shares.Requested, want)
	}
}

func TestRankingLeavesOutFalseSavings(t *testing.T) {
	a := ask[rankingResult](t, "node --fit cpu=1,memory=2Gi --count 10")
	for _, o := range a.Result.Options {
		for _, unwanted := range []string{"t3", "c6g.", "m4.", "mac", "c5.metal"} {
			if strings.HasPrefix(o.Type, unwanted) {
				t.Errorf("%s is ranked by default", o.Type)
			}
		}
	}
	wantIn(t, a.finding("left-out").Message, "arm64")

	gpu := ask[rankingResult](t, "node --fit gpu=1")
	wantIn(t, gpu.Answer, "NVIDIA T4 16 GiB")
	if slices.ContainsFunc(gpu.Result.Options, func(o rankedOption) bool {
		return !strings.Contains(o.Accelerators, "NVIDIA") || strings.HasPrefix(o.Type, "g6f")
	}) {
		t.Errorf("a type without a whole NVIDIA GPU is ranked: %+v", gpu.Result.Options)
	}
}

func TestARegionWithoutPricesRanksByWaste(t *testing.T) {
	const question = "node --fit cpu=2,memory=7Gi --count 20 --region eu-west-1"
	a := ask[rankingResult](t, question)
	wantIn(t, a.Answer, "ranked by waste")
	for i, o := range a.Result.Options {
		if o.Cost != nil || i > 0 && o.Shares.Requested > a.Result.Options[i-1].Shares.Requested {
			t.Fatalf("option %d is %+v", i, o)
		}
	}
	if b := ask[rankingResult](t, question+" --prices-from us-east-1"); b.Result.RankedBy != "cost" || b.finding("prices-borrowed").Level != "warning" {
		t.Errorf("with borrowed prices: %s, %+v", b.Answer, b.Findings)
	}
}

func TestNothingFitsNamesTheNearestMiss(t *testing.T) {
	a := ask[rankingResult](t, "node --fit gpu=9")
	if f := a.finding("short-gpu"); a.OK || f.Need != 9 || f.Have != 8 {
		t.Errorf("got %+v", a)
	}
}

func TestAnOptionWithoutEffectIsNamed(t *testing.T) {
	wantIn(t, ask[nodeResult](t, "node m5.large --platform karpenter --prefix-delegation").finding("option-unused").Message, "--prefix-delegation")
}

func TestReservationsLargerThanTheNodeLeaveNothingAllocatable(t *testing.T) {
	type result struct {
		Allocatable struct {
			Memory int64 `json:"memory_bytes"`
		}
		Fit struct{ Verdict string }
	}
	a := askWith[result](t, "", "node t3.nano --kube-reserved memory=4Gi --daemons none --fit cpu=100m")
	if a.Result.Allocatable.Memory != 0 || a.Result.Fit.Verdict != "no" || a.finding("overdrawn").Level != "warning" {
		t.Errorf("%+v", a)
	}
}
