package main

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/headroom/headroom/resource"
)

type workerOption struct {
	Type, Limit  string
	Cores        float64
	Nodes, Start int64
	PerNode      int64    `json:"per_node"`
	Cost         *float64 `json:"usd_per_hour"`
}

type workerSizing struct {
	PerNode int64 `json:"per_node"`
	Cores   float64
	Memory  string
}

type workersResult struct {
	Request, Head        resources
	Memory               int64 `json:"memory_bytes"`
	Usable               int64 `json:"usable_bytes"`
	Options, Equivalents []workerOption
	Better, Fillings     []workerSizing
	Mix                  struct {
		Together workerOption
		Apart    []workerOption
	}
}

func workers(t *testing.T, flags string) answer[workersResult] {
	t.Helper()
	return ask[workersResult](t, "workers "+flags)
}

// pangeo is the n1-highmem-4 of pangeo-data/pangeo#799, with about 22710Mi allocatable.
const pangeo = "--framework dask-gateway --platform gke --node cpu=4,memory=26Gi,memtotal=26671716Ki "

func TestPangeoWorkers(t *testing.T) {
	for _, c := range []struct {
		flags   string
		perNode int64
		daemons bool
	}{
		{"--memory 25G", 0, false},
		{"--memory 15G", 1, false},
		{"--memory 22G", 0, true},
		{"--memory 22G --daemons none", 1, true},
		{"--memory 11G", 1, true},
		{"--memory 11G --daemons none", 2, true},
		// The handler of pangeo-cloud-federation#807 requests 95% of the limit.
		{"--memory 11G --memory-request-share 95%", 2, false},
		{"--memory 22G --memory-request-share 95%", 1, false},
		{"--memory 25G --memory-request-share 95%", 0, false},
	} {
		a := workers(t, pangeo+c.flags)
		if got := a.Result.Options[0].PerNode; got != c.perNode || (a.finding("daemons").Code != "") != c.daemons || a.OK != (got > 0) {
			t.Errorf("%s: %d to a node, want %d\n%+v", c.flags, got, c.perNode, a.Findings)
		}
	}
	a := workers(t, pangeo+"--memory 11G")
	wantIn(t, a.finding("better-size").Message, "10.7 GiB instead of 11 doubles the workers on a node")
	if len(a.Result.Equivalents) == 0 {
		t.Error("no EC2 type is shown beside the machine")
	}
}

func TestRecommendedWorkersFit(t *testing.T) {
	recommended := slices.Concat(workers(t, pangeo).Result.Fillings, workers(t, pangeo+"--memory 25G").Result.Better)
	if len(recommended) < 5 {
		t.Fatalf("too few sizes: %+v", recommended)
	}
	for _, s := range recommended {
		a := workers(t, pangeo+fmt.Sprintf("--no-head --cores %v --memory %s", s.Cores, s.Memory))
		if !a.OK || a.Result.Options[0].PerNode < s.PerNode || s.PerNode*a.Result.Request.Memory > (22710-656)*resource.MiB {
			t.Errorf("%+v: %s", s, a.Answer)
		}
	}
}

// The figures are from spark-operator's issues 817, 432 and 1542, and Spark's ResourceProfile.scala.
func TestSparkPods(t *testing.T) {
	for flags, mib := range map[string]int64{
		"512m": 896, "800m --python": 1184, "2048m": 2432, "4g": 4505, "4g --off-heap 4g": 8601, "4g --python": 5734,
		"4g --python --pyspark-memory 2g": 7782, "4g --pyspark-memory 2g": 4505, "4g --memory-overhead 100m": 4196,
	} {
		if got := workers(t, "--framework spark --types m5.4xlarge --memory "+flags).Result.Request.Memory; got != mib*resource.MiB {
			t.Errorf("%s: %d MiB, want %d", flags, got/resource.MiB, mib)
		}
	}
}

func TestSparkOnEMR(t *testing.T) {
	const emr = "--framework spark --types m5.xlarge --yarn-max-container 12288Mi --overhead-factor 18.75% --memory "
	if r := workers(t, emr+"4g").Result; r.Request.Memory != 4864*resource.MiB || r.Options[0].PerNode != 2 {
		t.Errorf("want two containers of 4864 MiB: %+v", r)
	}
	if a := workers(t, emr+"11g"); a.OK || a.finding("yarn-ceiling").Have != 12288*resource.MiB {
		t.Errorf("11g and its overhead pass the ceiling: %+v", a)
	}
}

// pangeo-data/pangeo#111 planned two workers a node, and got one.
func TestHalfTheDaskWorkers(t *testing.T) {
	a := workers(t, "--framework dask --platform gke --node cpu=4,memory=15Gi --cores 1.5 --memory 7G --count 40 --max-nodes 20")
	if o := a.Result.Options[0]; a.OK || o.PerNode != 1 || o.Start != 20 || a.finding("max-nodes").Need != 40 {
		t.Errorf("want 20 of 40: %s\n%+v", a.Answer, o)
	}
}

// ray-project/ray#21706 requested 1Gi with a limit of 5Gi.
func TestRayPlansByLimitAndIsPackedByRequest(t *testing.T) {
	a := workers(t, "--framework ray --types m5.2xlarge --memory 5Gi --memory-request-share 20%")
	if r := a.Result; r.Request.Memory != resource.GiB || r.Usable != 7*resource.GiB/2 {
		t.Errorf("want a request of 1 GiB, and 70%% of 5 GiB usable: %+v", r)
	}
	wantIn(t, a.finding("understood").Message, "what Ray plans with", "request of 1 GiB")
}

// dask/dask-jobqueue#252 asked for 24GB, and saw --mem=23G.
func TestDaskOnSlurm(t *testing.T) {
	wantIn(t, headroom(t, "workers --framework dask --platform slurm --types r5.4xlarge --cores 8 --memory 24GB").out, "22.35 GiB", "--mem=23G")
}

func TestWorkerLimitsAreNamed(t *testing.T) {
	// Three workers of 2 cores fit 8 vCPUs less what is reserved, so 30 need 10 nodes.
	const fleet = "--types m5.2xlarge --cores 2 --memory 4Gi --count 30 "
	for flags, want := range map[string]workerOption{
		"":                            {Start: 30},
		"--max-nodes 4":               {Start: 12, Limit: "the pool maximum"},
		"--max-nodes 4 --max-cpu 20":  {Start: 6, Limit: "the cluster's CPU cap"},
		"--max-memory 100Gi":          {Start: 9, Limit: "the cluster's memory cap"},
		"--max-nodes 10 --max-cpu 80": {Start: 30},
	} {
		if o := workers(t, fleet+flags).Result.Options[0]; o.Start != want.Start || o.Limit != want.Limit || math.Abs(*o.Cost-10*0.384) > 1e-9 {
			t.Errorf("%s: %+v, want %+v", flags, o, want)
		}
	}
	free := workers(t, fleet+"--count 90000 --snapshot example").finding("quota").Have
	if o := workers(t, fleet+"--count 90000 --snapshot example").Result.Options[0]; free == 0 || o.Start != free/8*3 {
		t.Errorf("%d vCPUs are free: %+v", free, o)
	}
}

func TestSchedulerTakesRoom(t *testing.T) {
	const three = "--framework dask --types m5.2xlarge --cores 2.5 --memory 4GiB --count 3"
	if with, without := workers(t, three).Result.Options[0], workers(t, three+" --no-head").Result.Options[0]; with.Nodes != 2 || without.Nodes != 1 {
		t.Errorf("7.5 vCPUs fit one node, and 8.5 do not: %+v, %+v", with, without)
	}
}

func TestRatioFindsItsFamily(t *testing.T) {
	for perCore, family := range map[string]byte{"1.5GiB": 'c', "3.4GiB": 'm', "7GiB": 'r'} {
		options := workers(t, "--framework dask --count 100 --cores 1 --memory-per-core "+perCore).Result.Options
		if options[0].Type[0] != family || *options[0].Cost > *options[1].Cost {
			t.Errorf("%s: %+v, then %+v", perCore, options[0], options[1])
		}
	}
	if r := workers(t, "--framework dask --total-memory 60GiB").Result; r.Memory != 10*resource.GiB {
		t.Errorf("ten workers that spill at 60%% need 10 GiB each: %d", r.Memory)
	}
	if o := workers(t, "--gpus 1 --cores 3 --memory 12Gi --types g5.xlarge,g5.2xlarge,m5.xlarge").Result.Options; len(o) != 2 || o[0].Type != "g5.xlarge" {
		t.Errorf("want the two GPU types: %+v", o)
	}
}

func TestWorkersOnSpotCostWhatAPlanDoes(t *testing.T) {
	const spot = " --types m5.xlarge --snapshot example --usage-class spot"
	plan := askWith[packResult](t, "count,cpu,memory\n10,1,4Gi\n", "pack - --resilience none"+spot).Result
	if o := workers(t, "--memory 4Gi"+spot).Result.Options[0]; *o.Cost != *plan.Cost || *o.Cost >= 4*0.192 {
		t.Errorf("the workers cost $%v, and the plan $%v", *o.Cost, *plan.Cost)
	}
}

func TestKindsFillEachOthersGaps(t *testing.T) {
	mix := workers(t, "--types m7i.2xlarge --memory 20Gi --also cores=6,memory=6Gi,count=10").Result.Mix
	if mix.Together.Nodes != 10 || mix.Apart[0].Nodes != 10 || mix.Apart[1].Nodes != 10 {
		t.Errorf("each kind takes a node to itself, and one of each share one: %+v", mix)
	}
}

func TestWorkerMistakes(t *testing.T) {
	for flags, want := range map[string]string{
		"--framework dask-gateway --memory 25":      "did you mean 25G?",
		"--framework dask --memory 25":              "did you mean 25GiB?",
		"--framework jupyterhub --memory 4GB":       "did you mean 4G?",
		"--memory 25":                               "25Gi",
		"--framework spark --memory 4g --cores 1.5": "whole cores",
		"--memory 4Gi --memory-per-core 2Gi":        "not both",
		"--memory 4Gi --yarn-max-container 12Gi":    "--framework spark",
		"--memory 4Gi --also cpus=2":                "cores, memory and count",
		"--framework ray":                           "give a worker's memory",
	} {
		wantRefusal(t, headroom(t, "workers "+flags), want)
	}
}

func TestEachPointOfASweepCostsWhatItDoesAlone(t *testing.T) {
	const question = "workers --memory 1G --count 50 "
	// The first option leaves the nodes as they are, and the second changes them.
	for _, option := range []string{"cores", "max-pods"} {
		var swept struct {
			Outlook struct {
				Sweep []struct {
					Value string
					Nodes int64
				}
			}
		}
		if err := json.Unmarshal([]byte(headroom(t, question+"--format json --sweep "+option+"=5..13/3").out), &swept); err != nil || len(swept.Outlook.Sweep) != 3 {
			t.Fatal(swept, err)
		}
		for _, point := range swept.Outlook.Sweep {
			alone := ask[struct{ Options []struct{ Nodes int64 } }](t, question+"--"+option+" "+point.Value)
			if want := alone.Result.Options[0].Nodes; point.Nodes != want {
				t.Errorf("--%s %s: %d nodes in the sweep, and %d alone", option, point.Value, point.Nodes, want)
			}
		}
	}
}
