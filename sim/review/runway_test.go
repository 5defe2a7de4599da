package review_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/headroom/headroom/sim/report"
)

func TestTheRunwayChartHoldsALimitThatIsFarExceeded(t *testing.T) {
	// Of 640 vCPUs, 400 nodes of 16 are 1,000%, and 20 are 50%. Both double.
	for instances, want := range map[string]struct {
		first float64
		log   bool
	}{"m5.4xlarge=400": {1000, true}, "m5.4xlarge=20": {50, false}} {
		chart := must(run(t, launching(instances, "growth: 100%", "months: 1")).Section("runway")).Charts[0].(report.Curves)
		line := chart.Lines[slices.IndexFunc(chart.Lines, func(l report.PointGroup) bool { return l.Name == "Standard on-demand" })]
		if chart.Y.Log != want.log || math.Abs(line.Points[0].Y-want.first) > 1e-6 || math.Abs(line.Points[1].Y-2*want.first) > 1e-6 {
			t.Errorf("%s: %+v on %+v", instances, line, chart.Y)
		}
	}
}

func TestRunwayAgainstAReservation(t *testing.T) {
	// The reservation has one of its two instances free, and no end. One node at 100% is 1, 2, 4.
	o := run(t, launching("p4d.24xlarge=1", "reservation: cr-0e000000000000101", "growth: 100%", "months: 2"))
	runway := outlookOf(o).Runway
	if l := limitOf(&runway, "reservation"); l.Have != 1 || !slices.Equal(l.Needs, []int64{1, 2, 4}) || *l.RunsOut != 1 || !o.OK() {
		t.Errorf("%+v: %s", l, o.Answer)
	}
	wantIn(t, o.Answer, "the reservation cr-0e000000000000101 runs out first, in 2026-08")
}

func TestRunwayEndsWithATrainingPlan(t *testing.T) {
	// The plan holds eight until 2026-08-01. Two nodes at 1% are three at most, so only its end can stop them.
	o := run(t, launching("ml.p5.48xlarge=2", "region: us-west-2", "training-plan: example-pretraining", "growth: 1%", "months: 3"))
	runway := outlookOf(o).Runway
	if l := limitOf(&runway, "training plan"); l.Have != 8 || *l.RunsOut != 1 || slices.Max(l.Needs) != 3 || !strings.Contains(l.Fix, "reserve anew") {
		t.Errorf("%+v", l)
	}
	if text := strings.Join(strings.Fields(written(o.Write, "text")), " "); strings.Contains(text, "It has 8 instances") {
		t.Errorf("the plan is said to be too small, and it has only ended:\n%s", text)
	}
}

func TestRunwayAgainstAPoolsLimit(t *testing.T) {
	// Each pod or worker fills an m5.xlarge of 4 vCPUs. Four nodes at 50% are 4, 6, 9 and 13.5, so 14.
	f := files{
		"w.csv":     "name,count,cpu,memory\nweb,4,3,8Gi\n",
		"pool.yaml": "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: main}\nspec: {limits: {cpu: 36}, template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]}}}\n",
		"pack":      scenario("pack", "types: m5.xlarge", "resilience: none", "growth: 50%", "months: 3") + "files: [w.csv, pool.yaml]\n",
		"workers":   scenario("workers", "types: m5.xlarge", "cores: 3", "memory: 8Gi", "count: 4", "max-nodes: 8", "growth: 50%", "months: 3"),
	}
	for file, want := range map[string]struct {
		name          string
		have, runsOut int64
		needs         []int64
	}{
		"pack":    {"limit", 36, 3, []int64{16, 24, 36, 56}},
		"workers": {"pool maximum", 8, 2, []int64{4, 6, 9, 14}},
	} {
		runway := outlookOf(must(f.on("").Run(t.Context(), file))).Runway
		l := limitOf(&runway, want.name)
		sameShare := func(got, need int64) bool { return got*want.have == need*l.Have } // in whatever unit
		if *l.RunsOut != want.runsOut || !slices.EqualFunc(l.Needs, want.needs, sameShare) || !strings.HasPrefix(l.Fix, fmt.Sprint("Raise it to ", want.needs[3])) {
			t.Errorf("%s: %+v, want %+v", file, l, want)
		}
	}
}

func TestTheSummaryAddsUpWhatItCounts(t *testing.T) {
	// Of the 640 vCPUs that are left, 400 and 256 fit one at a time.
	f := files{"a": launching("m5.4xlarge=25"), "b": launching("m5.4xlarge=16")}
	for whatIf, need := range map[string]int64{"false": 656, "true": 400} {
		r, totals := build(t, f.on(""), "sections: [{scenario: a}, {scenario: b, what_if: "+whatIf+"}]")
		warned := strings.Contains(written(r.Summary.Write, "text"), "Added up, the scenarios need 656 vCPUs")
		if l := totals.Limits[0]; l.Needs[0] != need || l.Have != 640 || warned != (need > 640) || !r.Summary.OK() {
			t.Errorf("what_if %s: %+v: %+v", whatIf, l.Limit, r.Summary.Findings)
		}
	}
}

func TestReplacedNodesGiveBackNoMoreThanTheSubnetHolds(t *testing.T) {
	// The zone's subnet is a /24, of which AWS keeps five addresses. Each old node would give back 60.
	runway := outlookOf(run(t, scenario("preflight", "launch: m5.xlarge=1@use1-az6/9pods", "replaces: m5.4xlarge=4@use1-az6", "growth: 1%"))).Runway
	if l := limitOf(&runway, "subnet-"); l.Have != 251 {
		t.Errorf("%d addresses are left, want 251", l.Have)
	}
}
