package pack

import (
	"fmt"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/internal/testenv"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// randomItem has each rule by chance. Rivals are among the items before it.
func randomItem(random *rand.Rand, i int) workload.Item {
	chance := func(in int) bool { return random.IntN(in) == 0 }
	item := workload.Item{
		Name: fmt.Sprint("item", i), Origin: workload.Kubernetes, Batch: chance(4), Count: 1 + random.Int64N(7),
		Request: resource.Vector{resource.CPU: 100 << random.IntN(7), resource.Memory: 256 * resource.MiB << random.IntN(8), resource.Pods: 1},
	}
	p := &item.Placement
	if chance(8) {
		item.Count *= 9
	}
	if chance(30) {
		item.Request[resource.CPU], item.Count = 70*resource.Core, 2
	}
	if chance(8) {
		item.Request[resource.GPU] = 1
	}
	if chance(5) {
		item.Volumes = make([]workload.Volume, 1+random.IntN(9))
	}
	if chance(7) {
		p.HostPorts = []string{fmt.Sprint("TCP/", 80+random.IntN(2))}
	}
	switch random.IntN(12) {
	case 0, 1:
		p.NodeSelector = map[string]string{"team": fmt.Sprint("team", random.IntN(2))}
	case 2:
		p.NodeSelector = map[string]string{zoneIDLabel: fmt.Sprint("use1-az", 1+random.IntN(2))}
	case 3:
		p.NodeSelector = map[string]string{"karpenter.k8s.aws/instance-cpu-manufacturer": "intel"}
	}
	switch random.IntN(14) {
	case 0, 1:
		p.Apart = []workload.Apart{{TopologyKey: corev1.LabelHostname, Self: true}}
	case 2, 3:
		p.Apart = []workload.Apart{{TopologyKey: corev1.LabelHostname, Self: chance(2), Others: []string{fmt.Sprint("item", random.IntN(i+1)-1)}}}
	case 4:
		if p.NodeSelector[zoneIDLabel] == "" {
			p.Apart, item.Count = []workload.Apart{{TopologyKey: corev1.LabelTopologyZone, Self: true}}, min(item.Count, 3)
		}
	case 5, 6:
		p.Spread = []workload.Spread{{TopologyKey: corev1.LabelTopologyZone, MaxSkew: 1}}
	case 7:
		p.Spread = []workload.Spread{{TopologyKey: corev1.LabelHostname, MaxSkew: 2}}
	case 8:
		p.Gang, item.Batch = item.Name, true
	}
	item.Min, item.Max = item.Count, item.Count
	return item
}

func TestRandomPlansKeepEveryRule(t *testing.T) {
	// These two have a spare node above the cap on size, beside small nodes whose work would fit on it.
	seeds := []uint64{425, 661}
	for seed := range uint64(120) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 8))
		p := load(t, "name,cpu,memory\nplaceholder,1,1Gi\n")
		p.Set().Items, p.Compare = nil, none
		for i := range 2 + random.IntN(9) {
			p.Set().Items = append(p.Set().Items, randomItem(random, i))
		}
		p.Resilience = either(seed%3 == 0, none, production)
		p.SurviveZone, p.DedicatedGPUs = seed%7 == 1, seed%4 == 1
		p.MaxTypes, p.Spare = either[int64](seed%5 == 2, 3, 0), either(seed%6 == 4, resource.Whole/4, 0)
		if seed%8 == 5 {
			p.KeepNodes = p.Today.UnmarshalText([]byte("m5.2xlarge=4,c5.xlarge=2")) == nil
		}
		r, err := p.Run(t.Context(), nil, testenv.Region(t))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !r.OK() {
			t.Errorf("seed %d: %s %+v", seed, r.Answer, r.Findings)
			continue
		}
		for _, fault := range check(t, p, r.Result.(*Result)) {
			t.Errorf("seed %d: %s", seed, fault)
		}
	}
}

// Without this the checker might pass anything.
func TestCheckerMissesTheSpareNodes(t *testing.T) {
	p := load(t, "name,count,cpu,memory\nweb,9,3,12Gi\n")
	p.Types = []string{"m5.xlarge"}
	r, err := p.Run(t.Context(), nil, testenv.Region(t))
	if err != nil {
		t.Fatal(err)
	}
	res := r.Result.(*Result)
	if faults := check(t, p, res); len(faults) > 0 || res.nodes != 10 {
		t.Fatalf("%d nodes: %v", res.nodes, faults)
	}
	for _, pattern := range res.Nodes {
		pattern.Count = either(pattern.Spare, 0, pattern.Count)
	}
	if len(check(t, p, res)) < 9 {
		t.Error("a plan without its spare passed")
	}
}
