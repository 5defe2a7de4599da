package main

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
)

type unitsPolicy struct {
	Name   string
	Cost   *float64           `json:"usd_per_hour"`
	Hours  map[string]float64 `json:"instance_hours"`
	Shares struct{ Requested float64 }
	Waits  struct{ Median, P95, Longest int64 } `json:"wait_seconds"`
	Tasks  int64                                `json:"stuck_tasks"`
	Stuck  []struct{ Name, Reason string }
}

type unitsResult struct {
	Weights     []struct{ Nominal, Usable int64 }
	Policies    []unitsPolicy
	Tasks       float64
	Recommended string
}

func (r unitsResult) policy(name string) unitsPolicy {
	return r.Policies[slices.IndexFunc(r.Policies, func(p unitsPolicy) bool { return p.Name == name })]
}

// replayed runs rows of name, count, cpu and memory for one hour.
func replayed(t *testing.T, rows, flags string) answer[unitsResult] {
	t.Helper()
	return askWith[unitsResult](t, "name,count,cpu,memory\n"+rows+"\n", "units - --hours 1 --unit cpu=1,memory=2Gi "+flags)
}

func TestWeightsInOneCPUAndTwoGiB(t *testing.T) {
	a := replayed(t, "web,1,1,1Gi", "--types t2.small,t2.medium,c5.xlarge,c5.2xlarge --weights c5.2xlarge=8")
	want := []struct{ Nominal, Usable int64 }{{1, 0}, {2, 1}, {4, 3}, {8, 7}}
	if f := a.finding("weight"); !slices.Equal(a.Result.Weights, want) || f.Need != 8 || f.Have != 7 {
		t.Errorf("%+v, %+v", a.Result.Weights, f)
	}
}

// aws/containers-roadmap#1797
func TestLargeTaskBehindASmallType(t *testing.T) {
	const large = "render,1,8,16Gi"
	r := replayed(t, large, "--types t2.small,c5.4xlarge").Result
	for name, stuck := range map[string]int64{"ecs-today": 1, "ecs-reported": 1, "weighted": 0, "large-only": 0, "group-per-size": 0} {
		if p := r.policy(name); p.Tasks != stuck || stuck > 0 && r.Recommended == name {
			t.Errorf("%+v, and %s is recommended", p, r.Recommended)
		}
	}
	if today, reported := r.policy("ecs-today").Hours, r.policy("ecs-reported").Hours; len(today) > 0 || reported["t2.small"] == 0 || len(reported) > 1 {
		t.Errorf("today nothing launches, and as reported only the first type: %v, %v", today, reported)
	}
	if p := replayed(t, "hook,1,0.25,128Mi", "--types t2.small,c5.4xlarge").Result.policy("large-only"); p.Hours["c5.4xlarge"] < 1 || p.Shares.Requested > 0.25/16 {
		t.Errorf("one small task should waste a large instance: %+v", p)
	}
	a := replayed(t, large, "--types t2.small,c5.2xlarge")
	wantIn(t, a.Answer, "render runs under no EC2 policy", "c5.2xlarge is short by", "memory")
	for _, p := range a.Result.Policies {
		if (p.Tasks == 0) != (p.Name == "fargate") || a.OK {
			t.Errorf("%+v", p)
		}
	}
}

// Instances boot in 120 s. An empty one goes 900 s after the minute in which it is first seen.
func TestReplaysByHand(t *testing.T) {
	for _, c := range []struct {
		rows, flags, policy, kind string
		seconds, longest          int64
	}{
		// Two launch from zero. One goes at 120 + 900, and the other at 120 + 3600 + 900.
		{"a,1,1,1Gi", "--types c5.large", "ecs-today", "c5.large", 1020 + 4620, 120},
		{"a,1,1,1Gi", "--types c5.large", "weighted", "c5.large", 4620, 120},
		// At half the target both stay, and then go a minute apart.
		{"a,1,1,1Gi", "--types c5.large --target-capacity 50", "ecs-today", "c5.large", 4620 + 4680, 120},
		{"a,1,1,1Gi", "--types c5.large --min-size 1", "ecs-today", "c5.large", 3600, 0},
		// The third task waits out the warm-up. The first two instances are empty from 3720, and the three go a minute apart.
		{"a,3,2,1Gi", "--types c5.large", "ecs-today", "c5.large", 4620 + 4680 + 4740 - 300, 420},
		// A unit costs less in the larger type, which Auto Scaling takes although the smaller would do.
		{"a,1,1,1Gi", "--types c5.xlarge,c5.2xlarge", "asg-weighted", "c5.2xlarge", 4620, 120},
		{"a,1,1,1Gi", "--types c5.xlarge,c5.2xlarge", "weighted", "c5.xlarge", 4620, 120},
		{"a,4,1,1Gi", "--types c5.xlarge,c5.2xlarge", "weighted", "c5.2xlarge", 4620, 120},
	} {
		p := replayed(t, c.rows, c.flags).Result.policy(c.policy)
		if len(p.Hours) != 1 || math.Round(p.Hours[c.kind]*3600) != float64(c.seconds) || p.Waits.Longest != c.longest {
			t.Errorf("%+v: got %v s, %+v", c, p.Hours[c.kind]*3600, p)
		}
	}
	if w := replayed(t, "a,5,2,1Gi", "--types c5.large --max-step 1").Result.policy("ecs-today").Waits; w.Median != 420 || w.Longest != 1020 {
		t.Errorf("after the first two, one should start every 300 s: %+v", w)
	}
	full := replayed(t, "a,2,2,1Gi", "--types c5.large --max-size 1").Result.policy("ecs-today")
	if full.Tasks != 1 || !strings.Contains(full.Stuck[0].Reason, "maximum") {
		t.Errorf("%+v", full)
	}
}

func TestFargateRoundsUp(t *testing.T) {
	for rows, want := range map[string]float64{
		"a,1,0.25,128Mi": 0.25*0.04048 + 0.5*0.004445,
		"a,2,3,2Gi":      2 * (4*0.04048 + 8*0.004445),
		"a,1,1,31Gi":     8*0.04048 + 32*0.004445,
	} {
		if p := replayed(t, rows, "--types r5.4xlarge").Result.policy("fargate"); math.Abs(*p.Cost-want) > 1e-6 {
			t.Errorf("%s: $%v, want $%v", rows, *p.Cost, want)
		}
	}
}

func TestPatternsMakeTheirTasks(t *testing.T) {
	// A hundred at a time, for an hour each, over a day. The wave averages 60% of its peak.
	for pattern, want := range map[string]float64{"at-once": 100, "steady": 2400, "daily": 1440, "bursts": 400} {
		if got := replayed(t, "a,100,1,1Gi", "--types c5.4xlarge --hours 24 --pattern "+pattern).Result.Tasks; math.Abs(got-want) > want/20 {
			t.Errorf("%s makes %v tasks, want about %v", pattern, got, want)
		}
	}
}

func TestUnitsExportOnlyValidWeights(t *testing.T) {
	out := headroom(t, "units example:tasks --unit cpu=1,memory=2Gi --types t2.small,c5.xlarge,c5.4xlarge").out
	var policy struct {
		LaunchTemplate struct {
			Overrides []struct{ InstanceType, WeightedCapacity string }
		}
	}
	_, text, _ := strings.Cut(out, "no capacity provider manages\n")
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&policy); err != nil {
		t.Fatal(err, out)
	}
	if got := policy.LaunchTemplate.Overrides; len(got) != 2 || got[0].InstanceType != "c5.xlarge" || got[0].WeightedCapacity != "3" {
		t.Errorf("%+v", got)
	}
}

func TestUnitsMistakes(t *testing.T) {
	for flags, want := range map[string]string{
		"--unit pods=1":                                      "cpu, memory and gpu",
		"--weights c5.large=2":                               "need the unit",
		"--unit cpu=1 --weights c5.large=0":                  "1 to 999",
		"--unit cpu=1 --types c5.large --weights m5.large=2": "not in the list",
		"--unit cpu=1 --task-weights rendr=2":                "render",
		"--types c5*,m5*":                                    "the limit is 20",
		"--pattern steady --hours 8760 --task-minutes 1":     "1,000,000 tasks",
	} {
		wantRefusal(t, headroom(t, "units example:tasks "+flags), want)
	}
}

func TestFargateIsPricedOnlyWhereItsRatesAreKnown(t *testing.T) {
	const elsewhere = "--snapshot example --region us-west-2"
	unknown := replayed(t, "web,1,1,2Gi", elsewhere)
	if cost := unknown.Result.policy("fargate").Cost; cost != nil || unknown.Result.Recommended == "fargate" || unknown.finding("fargate-rates").Level != "unknown" {
		t.Errorf("without rates: %v, and %s is recommended", cost, unknown.Result.Recommended)
	}
	for flags, want := range map[string]float64{
		"": 0.04048 + 2*0.004445,
		elsewhere + " --fargate-vcpu 0.05 --fargate-gb 0.005": 0.06,
	} {
		if cost := replayed(t, "web,1,1,2Gi", flags).Result.policy("fargate").Cost; cost == nil || math.Abs(*cost-want) > 1e-6 {
			t.Errorf("%q: %v, want %v", flags, cost, want)
		}
	}
}
