package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/headroom/headroom/internal/testenv"
)

type packResult struct {
	Cost  *float64 `json:"usd_per_hour"`
	Bound *float64 `json:"lower_bound_usd_per_hour"`
	Nodes []struct {
		Type, Zone, Pool string
		Count            int64
		Items            map[string]int64
		Spare, Kept      bool
	}
	ToBuy      float64 `json:"to_buy_usd_per_hour"`
	Comparison []struct {
		Name            string
		Cost            float64 `json:"usd_per_hour"`
		Types, Unplaced int
	}
	Models []struct {
		Model string
		Cost  float64 `json:"usd_per_hour"`
	} `json:"gpu_models"`
	Savings []packSaving
	More    []struct {
		Name   string
		Copies int64
	} `json:"more_on_today"`
	Unplaced []struct {
		Name, Nearest string
		Count         int64
		Short         resources
	}
	Shares struct{ Requested, Idle, Stranded float64 }
}

type packSaving struct {
	Kind    string
	Request resources
	Saves   float64 `json:"usd_per_hour"`
}

// placed counts the copies of an item over the plan, and gives the types that they are on.
func (r packResult) placed(item string) (copies int64, types string) {
	for _, n := range r.Nodes {
		if n.Items[item] > 0 {
			copies, types = copies+n.Count*n.Items[item], types+n.Type+" "
		}
	}
	return copies, strings.TrimSpace(types)
}

func wantCost(t *testing.T, a answer[packResult], dollars float64) {
	t.Helper()
	if r := a.Result; r.Cost == nil || math.Abs(*r.Cost-dollars) > 1e-9 || *r.Bound > *r.Cost {
		t.Errorf("want $%v: %s\n%+v", dollars, a.Answer, r)
	}
}

func tempFile(tb testing.TB, name, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

const machineHeader = "instance_type,price_per_hour,alloc_cpu_m,alloc_memory_mib,alloc_pods,nvidia_gpus\n"

// onMachines is a command for types whose best plans can be worked out by hand.
func onMachines(t *testing.T) string {
	return "pack - --machines " + tempFile(t, "machines.csv", machineHeader+
		"small,1,2000,4096,10,0\nlarge,3,8000,16384,10,0\ntall,2,1000,32768,10,0\ngpu,10,4000,8192,10,1\nunpriced,,64000,65536,10,0\n")
}

func TestPackSaysWhatIsMissing(t *testing.T) {
	wantRefusal(t, headroom(t, "pack example:shop --keep-nodes"), "no nodes to keep")
	wantRefusal(t, headroom(t, "pack --resilience none"), "give files")
	wantRefusal(t, headroom(t, "pack example:shop --resilience none --vcpus 7"), "--vcpus removes the last")
}

func TestPackFindsThePlanWorkedOutByHand(t *testing.T) {
	// Four on a large node and one on a small.
	a := askWith[packResult](t, "name,count,cpu,memory\nweb,5,2,4Gi\n", onMachines(t))
	wantCost(t, a, 4)
	wantIn(t, a.Answer, "survives nothing")
	wantIn(t, a.finding("price").Message, "unpriced")
	if copies, _ := a.Result.placed("web"); copies != 5 || !a.OK || math.Abs(a.Result.Shares.Requested-1) > 1e-9 {
		t.Errorf("got %+v", a.Result)
	}
	wantCost(t, askWith[packResult](t, "name,count,cpu,memory\nweb,5,2,4Gi\n", onMachines(t)+" --types large"), 6)
}

func TestPackTellsIdleFromStranded(t *testing.T) {
	// A small node is worth 2×9+4 GiB, and each pod 9+1. A second pod fits, and then 2 GiB are left.
	s := askWith[packResult](t, "cpu,memory\n1,1Gi\n", onMachines(t)).Result.Shares
	if math.Abs(s.Requested-10.0/22)+math.Abs(s.Idle-10.0/22)+math.Abs(s.Stranded-2.0/22) > 1e-9 {
		t.Errorf("got %+v", s)
	}
}

func TestPackNamesWhatFitsNowhereAndPacksTheRest(t *testing.T) {
	a := askWith[packResult](t, "name,count,cpu,memory\nweb,1,2,4Gi\nhuge,2,9,4Gi\n", onMachines(t))
	wantCost(t, a, 1)
	u, f := a.Result.Unplaced, a.finding("unplaced")
	if a.OK || len(u) != 1 || u[0].Name != "huge" || u[0].Count != 2 || u[0].Nearest != "large" || u[0].Short.CPU != 1000 || f.Need != 9000 || f.Have != 8000 {
		t.Errorf("got %+v and %+v", u, f)
	}
	wantIn(t, f.Fix, "unpriced holds it")
	for files, want := range map[string]string{
		deployment("app", 1, "nodeSelector: {kubernetes.io/os: windows}", "cpu: 1, memory: 1Gi"): "os In windows",
		"name,cpu,memory,gpu,gpu-memory\napp,1,1Gi,1,900Gi\n":                                    "on one device",
		"name,cpu,memory,gpu\napp,1,1Gi,99\n":                                                    "NVIDIA GPUs",
	} {
		a := askWith[packResult](t, files, "pack - --resilience none")
		if wantIn(t, a.finding("unplaced").Message, want); a.OK || len(a.Result.Nodes) > 0 {
			t.Errorf("got %+v", a)
		}
	}
}

func TestPackKeepsSelectorsAndOnePerNode(t *testing.T) {
	const apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %s}}}]}}"
	const size = "cpu: 100m, memory: 100Mi"
	files := deployment("lone", 3, fmt.Sprintf(apart, "lone"), size) + deployment("shy", 1, fmt.Sprintf(apart, "lone"), size) +
		deployment("pinned", 1, "nodeSelector: {node.kubernetes.io/instance-type: tall}", size)
	a := askWith[packResult](t, files, onMachines(t))
	wantCost(t, a, 5) // a small node for each lone pod, and a tall one for the others
	if _, types := a.Result.placed("pinned"); types != "tall" {
		t.Errorf("pinned is on %q", types)
	}
}

func TestPackBuysArmOnlyForItemsThatAskForIt(t *testing.T) {
	const size = "cpu: 100m, memory: 100Mi"
	a := askWith[packResult](t, deployment("arm", 1, "nodeSelector: {kubernetes.io/arch: arm64}", size)+deployment("plain", 1, "", size), "pack - --resilience none")
	for item, want := range map[string]string{"arm": "arm64", "plain": "x86_64"} {
		if _, on := a.Result.placed(item); string(testenv.Offer(t, on).Arch) != want {
			t.Errorf("%s is on %s", item, on)
		}
	}
}

func TestPackAddsOnlyTheFilesDaemonsToMachines(t *testing.T) {
	app := deployment("app", 1, "", "cpu: 2, memory: 1Gi")
	wantCost(t, askWith[packResult](t, app, onMachines(t)), 1)
	wantCost(t, askWith[packResult](t, app+daemonSet("agent", "", "cpu: 1m"), onMachines(t)), 3)
}

func TestPackNamesTheGPU(t *testing.T) {
	const files = "name,cpu,memory,gpu\ntrain,2,8Gi,1\n"
	a := askWith[packResult](t, files, "pack - --resilience none")
	wantIn(t, a.Answer, "NVIDIA T4 16 GiB")
	wantIn(t, a.finding("gpu-model").Message, "train")
	b := askWith[packResult](t, files, "pack - --resilience none --gpu-model L40S")
	if wantIn(t, b.Answer, "L40S"); b.finding("gpu-model").Message != "" {
		t.Errorf("a warning remains: %+v", b.Findings)
	}
}

func TestPackCountsASliceOnOneTypeAndAWholeGPUOnAnother(t *testing.T) {
	// The H100 of a p5.4xlarge gives seven slices, and a g6.xlarge has one whole L4.
	const question = "pack - --resilience none --mig 1g.10gb --types p5.4xlarge,g6.xlarge,c5.large"
	files := "name,count,cpu,memory,gpu-memory\nserve,8,1,1Gi,8Gi\n"
	whole, sliced := testenv.Offer(t, "g6.xlarge").Price.USD(), testenv.Offer(t, "p5.4xlarge").Price.USD()
	wantCost(t, askWith[packResult](t, files, question), min(8*whole, sliced+whole))
	wantCost(t, askWith[packResult](t, files, question+" --deny-list g6"), 2*sliced)
}

func TestPackWithoutPricesMinimisesSize(t *testing.T) {
	a := askWith[packResult](t, "cpu,memory\n3,20Gi\n", "pack - --resilience none --region eu-west-1 --types r5,m5")
	if r := a.Result; r.Cost != nil || r.Bound != nil || len(r.Nodes) != 1 || r.Nodes[0].Type != "r5.xlarge" {
		t.Errorf("got %+v", r)
	}
	wantIn(t, a.finding("price").Message, "advertised size")
}

func TestPackCoversEveryPeakAndEveryItem(t *testing.T) {
	// CPU peaks on a large node, which is too small for the memory that peaks later on a tall one.
	const peaks = "name,cpu,memory,gpu,start,end\nwide,8,1Gi,0,0,10\ndeep,1,30Gi,0,10,20\nlater,8,1Gi,0,20,30\n"
	a := askWith[packResult](t, peaks, onMachines(t))
	if wantCost(t, a, 5); *a.Result.Bound != 3 {
		t.Errorf("the bound is %v, and the dearer peak alone costs 3", *a.Result.Bound)
	}
	// Two small nodes hold the only peak. The straggler needs a large one, which also holds the peak.
	const straggler = "name,count,cpu,memory,start,end\npair,2,2,4Gi,0,10\nstraggler,1,3,1Gi,10,20\n"
	wantCost(t, askWith[packResult](t, straggler, onMachines(t)), 3)
}

func TestPackKeepsToMaxTypes(t *testing.T) {
	wantCost(t, askWith[packResult](t, "count,cpu,memory\n5,2,4Gi\n", onMachines(t)+" --max-types 1"), 5)
	const timed = "name,cpu,memory,gpu,start,end\nweb,2,4Gi,0,0,10\ntrain,1,1Gi,1,10,20\n"
	wantCost(t, askWith[packResult](t, timed, onMachines(t)+" --max-types 1"), 10)
}

func TestPackNamesTheLineOfABadMachine(t *testing.T) {
	for table, want := range map[string]string{
		machineHeader + "a,1,2 cores,4096,10,0\n":             "machines.csv:2: alloc_cpu_m",
		machineHeader + "a,0,2000,4096,10,0\n":                "machines.csv:2: price_per_hour",
		machineHeader + "a,1,2000,4096,,0\n":                  "machines.csv:2: alloc_pods",
		machineHeader + "a,1,2000,4096,9,0\nA,1,2000,1,9,0\n": "machines.csv:3: a is also on line 2",
		"instance_type,price_per_hour\na,1\n":                 "alloc_cpu_m is missing",
		machineHeader:                                         "no machine",
	} {
		wantRefusal(t, headroom(t, "pack example:shop --machines "+tempFile(t, "machines.csv", table)), want)
	}
}

// The plan is checked against the corpus's own files, and its cost against HiGHS's bound.
func TestPackHoldsOnTheCorpus(t *testing.T) {
	machines := map[string]testenv.Row{}
	for _, row := range testenv.CorpusRows(t, "packing/nodes-us-east-1.csv") {
		machines[row["instance_type"]] = row
	}
	const name, highsBound, bestKnown = "packing/workloads/openb-100.csv", 92.5482, 92.8164
	r := ask[packResult](t, "pack --effort quick --machines "+testenv.Corpus(t, "packing/nodes-us-east-1.csv")+" "+testenv.Corpus(t, name)).Result
	if *r.Cost < highsBound || *r.Bound > bestKnown {
		t.Errorf("a cost of %v and a bound of %v", *r.Cost, *r.Bound)
	}
	items := testenv.CorpusRows(t, name)
	for _, item := range items {
		item["cpu"], item["memory"] = strings.TrimSuffix(item["cpu"], "m"), strings.TrimSuffix(item["memory"], "Mi")
		if copies, _ := r.placed(item["name"]); copies != item.Int("count") {
			t.Errorf("%d copies of %v", copies, item)
		}
	}
	for _, n := range r.Nodes {
		for request, column := range map[string]string{"cpu": "alloc_cpu_m", "memory": "alloc_memory_mib", "gpu": "nvidia_gpus"} {
			var sum int64
			for _, item := range items {
				sum += n.Items[item["name"]] * item.Int(request)
			}
			if sum > machines[n.Type].Int(column) {
				t.Errorf("%s is over-filled in %s by %v", n.Type, request, n.Items)
			}
		}
	}
}

func BenchmarkPack(b *testing.B) {
	binary := buildBinary(b)
	for _, c := range []struct{ rows, shapes int }{{2500, 2500}, {150_000, 200}} {
		var table strings.Builder
		table.WriteString("name,cpu,memory\n")
		for row := range c.rows {
			random := rand.New(rand.NewPCG(1, uint64(row%c.shapes)))
			fmt.Fprintf(&table, "pod%dx,%dm,%dMi\n", row, 50+random.IntN(2000), 64+random.IntN(8000))
		}
		file := tempFile(b, "pods.csv", table.String())
		b.Run(fmt.Sprint(c.rows, "-rows"), func(b *testing.B) {
			benchmarkProcess(b, binary, "pack", file, "--resilience", "none", "--effort", "quick")
		})
	}
}
