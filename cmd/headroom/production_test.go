package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/headroom/headroom/internal/testenv"
)

func price(t *testing.T, name string) float64 { return testenv.Offer(t, name).Price.USD() }

func TestPackSpreadsThreeReplicasByDefault(t *testing.T) {
	// Each node has room for another pod, so none is spare.
	a := askWith[packResult](t, "name,count,cpu,memory\nweb,3,100m,128Mi\n", "pack - --types m5")
	wantCost(t, a, 3*price(t, "m5.large"))
	zones := map[string]int64{}
	for _, n := range a.Result.Nodes {
		zones[n.Zone] += n.Items["web"]
	}
	if wantIn(t, a.Answer, "3 zones", "lose any one node", "Karpenter would buy"); len(zones) != 3 {
		t.Errorf("got %v", zones)
	}
}

func TestPackBuysEachPrecautionForServicesOnly(t *testing.T) {
	// One pod fills a node.
	const service, batch = "name,count,cpu,memory,batch\nweb,12,3,12Gi,false\n", "name,count,cpu,memory,batch\njob,12,3,12Gi,true\n"
	for flags, nodes := range map[string]float64{
		"--resilience none": 12, "": 13, "--survive-zone": 18, "--surge 25%": 15, "--spare 25%": 16, "--resilience none --spare 50%": 18,
	} {
		wantCost(t, askWith[packResult](t, service, "pack - --types m5.xlarge --effort quick "+flags), nodes*price(t, "m5.xlarge"))
		wantCost(t, askWith[packResult](t, batch, "pack - --types m5.xlarge --effort quick "+flags), 12*price(t, "m5.xlarge"))
	}
	// A volume ties its pod to a zone, so each zone needs its own spare.
	wantCost(t, askWith[packResult](t, "count,cpu,memory,volume\n3,3,12Gi,1Gi\n", "pack - --types m5.xlarge --discount 50%"), 3*price(t, "m5.xlarge"))
}

func dumpedNode(name, instanceType string, gpus int) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: Node\nmetadata: {name: %s, labels: {node.kubernetes.io/instance-type: %s}}\n"+
		"status: {allocatable: {cpu: 3900m, memory: 14Gi, pods: 50, nvidia.com/gpu: %d}}\n", name, instanceType, gpus)
}

func gpuPod(spec string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: Pod\nmetadata: {name: a, uid: a}\nstatus: {phase: Running}\n"+
		"spec: {%s, restartPolicy: Never, containers: [{name: c, resources: {limits: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 1}}}]}\n", spec)
}

func TestPackNeverSavesByASmallerGPU(t *testing.T) {
	nodes := dumpedNode("big", "p5.48xlarge", 8) + dumpedNode("small", "g6.xlarge", 1)
	for files, want := range map[string]string{
		nodes + gpuPod("nodeName: big"):                                             "H100",
		nodes + gpuPod("nodeName: small"):                                           "L4",
		nodes + gpuPod("nodeName: gone"):                                            "H100",
		gpuPod("nodeSelector: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB}"):     "A100",
		nodes + gpuPod("nodeSelector: {karpenter.k8s.aws/instance-gpu-name: a10g}"): "A10G",
	} {
		a := askWith[packResult](t, files, "pack - --effort quick")
		if _, on := a.Result.placed("a"); on == "" || testenv.Offer(t, on).Accelerators[0].Model != want || a.finding("gpu-model").Message != "" {
			t.Errorf("want %s: %s", want, a.Answer)
		}
	}
	const table = "name,cpu,memory,gpu,batch\na,1,1Gi,1,true\n"
	wantIn(t, askWith[packResult](t, table, "pack - --today p5.48xlarge=1").Answer, "H100 80 GiB")
	costs := map[string]float64{}
	for _, m := range askWith[packResult](t, table, "pack -").Result.Models {
		costs[m.Model] = m.Cost
	}
	if costs["NVIDIA T4 16 GiB"] != price(t, "g4dn.xlarge") || costs["NVIDIA H100 80 GiB"] != price(t, "p5.4xlarge") {
		t.Errorf("got %v", costs)
	}
}

func TestPackGivesATrainingJobOneTypeWithEFA(t *testing.T) {
	const job = "apiVersion: kubeflow.org/v1\nkind: PyTorchJob\nmetadata: {name: train}\nspec:\n  pytorchReplicaSpecs:\n    Worker:\n      replicas: 9\n" +
		"      template: {spec: {containers: [{name: c, resources: {limits: {cpu: 1, memory: 4Gi, nvidia.com/gpu: 1}}}]}}\n"
	nodes := askWith[packResult](t, job, "pack - --gpu-model L4").Result.Nodes
	for _, n := range nodes {
		if n.Type != nodes[0].Type || n.Zone != nodes[0].Zone || n.Zone == "" || testenv.Offer(t, n.Type).Network.EFAs == 0 {
			t.Errorf("got %+v", nodes)
		}
	}
	wantIn(t, askWith[packResult](t, job, "pack - --types g6.xlarge").finding("unplaced").Message, "EFA")
}

func TestPackKeepsTodaysGenerationAndNodes(t *testing.T) {
	const work = "name,count,cpu,memory\nweb,5,3,12Gi\n"
	for _, n := range askWith[packResult](t, work, "pack - --today m7i.xlarge=6").Result.Nodes {
		if testenv.Offer(t, n.Type).Generation() < 7 {
			t.Errorf("the plan has %s", n.Type)
		}
	}
	today := tempFile(t, "today.csv", "Our nodes\n\nInstance type;Count\nM5.xlarge;3\nTotal;3\n")
	r := askWith[packResult](t, work, "pack - --types m5.xlarge --keep-nodes --resilience none "+today).Result
	if now := r.Comparison[0]; r.ToBuy != 2*price(t, "m5.xlarge") || now.Name != "today" || now.Unplaced != 2 || math.Abs(now.Cost-3*price(t, "m5.xlarge")) > 1e-9 {
		t.Errorf("got %+v", r)
	}
	// Each node has 3,740m for pods.
	if more := askWith[packResult](t, "name,count,cpu,memory\nweb,2,1,1Gi\n", "pack - "+today).Result.More; more[0].Copies != 7 {
		t.Errorf("got %+v", more)
	}
	wantIn(t, ask[packResult](t, "pack "+today).Answer, "3 × m5.xlarge", "$0.5760/h")
	wantRefusal(t, headroom(t, "pack "+tempFile(t, "today.csv", "type,count\nm5.large,2\nm5.large,many\n")), "today.csv:3")
}

func TestPackStaysWithinQuotas(t *testing.T) {
	// The example account has 64 of its 384 G vCPUs left, and 40 g5.2xlarge running.
	const work = "name,count,cpu,memory,gpu,batch\ninfer,20,2,8Gi,1,true\n"
	a := askWith[packResult](t, work, "pack - --snapshot example --gpu-model A10G")
	if f := a.finding("quota"); a.OK || f.Need != 80 || f.Have != 64 || a.Result.Unplaced[0].Count != 4 || !strings.Contains(f.Fix, "--desired-value 400") {
		t.Errorf("%s: %+v", a.Answer, f)
	}
	wantCost(t, askWith[packResult](t, work, "pack - --snapshot example --today g5.2xlarge=10"), 20*price(t, "g5.xlarge"))
	saves := map[string]float64{}
	for _, s := range askWith[packResult](t, work, "pack - --snapshot example").Result.Savings {
		saves[s.Kind] = s.Saves
	}
	if saves["quota"] <= 0 {
		t.Errorf("got %v", saves)
	}
}

func TestPackFollowsNodePools(t *testing.T) {
	pool := func(name, limits, spec string) string {
		return fmt.Sprintf("---\napiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: %s}\nspec: {limits: {%s}, template: {spec: {%s}}}\n", name, limits, spec)
	}
	only := func(name string) string {
		return "requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [" + name + "]}]"
	}
	cheap := pool("cheap", "", only("t4g.xlarge")+", taints: [{key: cheap, effect: NoSchedule}]")
	files := cheap + pool("main", "cpu: 8", only("m5.xlarge")) + deployment("bold", 1, "tolerations: [{operator: Exists}]", "cpu: 3, memory: 1Gi")
	a := askWith[packResult](t, files+deployment("web", 3, "", "cpu: 3, memory: 1Gi"), "pack - --resilience none")
	wantCost(t, a, price(t, "t4g.xlarge")+2*price(t, "m5.xlarge"))
	if f := a.finding("pool-limit"); a.OK || f.Need != 12 || f.Have != 8 {
		t.Errorf("got %+v", a.Findings)
	}
	wantIn(t, askWith[packResult](t, cheap+deployment("web", 1, "", "cpu: 1, memory: 1Gi"), "pack -").finding("unplaced").Message, "taint cheap")
}

func TestPackAdviceSavesWhatItSays(t *testing.T) {
	for kind, work := range map[string]string{
		"usage":    "name,count,cpu,memory,memory used\nweb,40,1,12Gi,2Gi\n",
		"stranded": "name,count,cpu,memory\nweb,40,1,7500Mi\n",
	} {
		const question = "pack - --resilience none --types m5.xlarge"
		r := askWith[packResult](t, work, question).Result
		i := slices.IndexFunc(r.Savings, func(s packSaving) bool { return s.Kind == kind && s.Saves > 0 })
		if i < 0 {
			t.Fatalf("no %s among %+v", kind, r.Savings)
		}
		wantCost(t, askWith[packResult](t, work, fmt.Sprint(question, " --edit web:memory=", r.Savings[i].Request.Memory)), *r.Cost-r.Savings[i].Saves)
	}
}

func TestPackExportsThePlan(t *testing.T) {
	const question = "pack example:shop --effort quick --snapshot example"
	var config struct {
		Groups []struct {
			Type  string   `yaml:"instanceType"`
			Zones []string `yaml:"availabilityZones"`
			Nodes int64    `yaml:"desiredCapacity"`
		} `yaml:"managedNodeGroups"`
	}
	if err := yaml.Unmarshal([]byte(headroom(t, question+" --export eksctl").out), &config); err != nil {
		t.Fatal(err)
	}
	var cost float64
	for _, g := range config.Groups {
		if cost += float64(g.Nodes) * price(t, g.Type); !strings.HasPrefix(g.Zones[0], "us-east-1") {
			t.Errorf("got %+v", g)
		}
	}
	wantCost(t, ask[packResult](t, question), cost)
	if a := askWith[packResult](t, headroom(t, question+" --export nodepools").out, "pack - example:shop --effort quick --snapshot example"); !a.OK || a.Result.Nodes[0].Pool == "" {
		t.Errorf("with its own pools: %s", a.Answer)
	}
	wantRefusal(t, headroom(t, question+" --export nodepool"), "did you mean nodepools")
}

func TestPackKeepsWorkOnTodaysNodesWhereNoPoolWouldTakeIt(t *testing.T) {
	const pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: gpu}\n" +
		"spec: {template: {spec: {requirements: [], nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: gpu}, taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}}}\n"
	a := askWith[packResult](t, "name,count,cpu,memory\nweb,6,1,1Gi\n", "pack - --today m5.2xlarge=3 --keep-nodes "+tempFile(t, "pool.yaml", pool))
	if wantCost(t, a, 3*price(t, "m5.2xlarge")); !a.OK {
		t.Error(a.Answer)
	}
}

func TestPackOnTheExampleIsNoDearerThanWithFewerTypes(t *testing.T) {
	cost := func(flags string) float64 {
		return *ask[packResult](t, "pack example:shop --compare none "+flags).Result.Cost
	}
	plan := cost("")
	for _, flags := range []string{"--max-types 2", "--max-types 3", "--max-node-vcpus 8"} {
		if narrower := cost(flags); narrower < plan {
			t.Errorf("the plan costs %v, and %v with %s", plan, narrower, flags)
		}
	}
}

func TestPackUsesTheZonesWhoseSubnetsHaveRoom(t *testing.T) {
	// The example account's subnets have 2,870, 3,105, 640 and 187 free addresses in az1, az2, az4 and az6.
	var zones []string
	for _, n := range askWith[packResult](t, "name,count,cpu,memory\nweb,3,1,1Gi\n", "pack - --snapshot example --types m5").Result.Nodes {
		zones = append(zones, n.Zone)
	}
	if slices.Sort(zones); !slices.Equal(slices.Compact(zones), []string{"use1-az1", "use1-az2", "use1-az4"}) {
		t.Errorf("got %v", zones)
	}
}
