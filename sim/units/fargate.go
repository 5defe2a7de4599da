package units

import (
	"cmp"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/units/replay"
)

// fargateSizes are from the ECS Developer Guide, "Invalid CPU or memory errors": millicores, and the
// memory in MiB that may go with them.
var fargateSizes = []struct {
	cpu    int64
	memory []int64
}{
	{250, []int64{512, 1024, 2048}},
	{500, gibs(1, 4, 1)},
	{1000, gibs(2, 8, 1)},
	{2000, gibs(4, 16, 1)},
	{4000, gibs(8, 30, 1)},
	{8000, gibs(16, 60, 4)},
	{16_000, gibs(32, 120, 8)},
	{32_000, []int64{60 << 10, 120 << 10, 244 << 10}},
}

func gibs(from, to, step int64) (mibs []int64) {
	for gib := from; gib <= to; gib += step {
		mibs = append(mibs, gib<<10)
	}
	return mibs
}

// fargateSize is the smallest that holds a load.
func fargateSize(l replay.Load) (cpu, memory int64, found bool) {
	for _, size := range fargateSizes {
		for _, mib := range size.memory {
			if size.cpu >= l[replay.CPU] && mib*resource.MiB >= l[replay.Memory] {
				return size.cpu, mib * resource.MiB, true
			}
		}
	}
	return 0, 0, false
}

// The rates for Linux on x86 in us-east-1, from aws.amazon.com/fargate/pricing. Snapshots hold none.
const (
	fargateRegion                = "us-east-1"
	fargateVCPU   resource.Money = 40_480
	fargateGB     resource.Money = 4_445
)

// knowsFargate is false where the built-in rates would be set against another region's prices for EC2.
func (q *question) knowsFargate() bool {
	return cmp.Or(q.region.PricesFrom, q.region.Name) == fargateRegion || q.FargateCPU > 0 && q.FargateMemory > 0
}

// fargate bills each task by the second, and for a minute at least. What rounding adds is stranded.
func (q *question) fargate() *Policy {
	p := &Policy{Name: "fargate", Deployable: true, Hours: map[string]float64{}, Stuck: []Stuck{}}
	perVCPU, perGB := float64(cmp.Or(q.FargateCPU, fargateVCPU)), float64(cmp.Or(q.FargateMemory, fargateGB))
	rate := func(cpu, memory int64) float64 {
		return (float64(resource.InCores(cpu)*perVCPU) + float64(resource.InGiB(memory)*perGB)) / hour
	}
	billed := make([]int64, len(q.Shapes))
	for _, task := range q.Tasks {
		billed[task.Shape] += max(60, task.Seconds)
	}
	requested := 0.0
	for shape, k := range q.kinds {
		l := q.Shapes[shape].Load
		cpu, memory, found := fargateSize(l)
		switch {
		case k.tasks == 0:
		case l[replay.GPU] > 0:
			p.Stuck = append(p.Stuck, Stuck{k.title(), k.tasks, "Fargate has no GPUs"})
		case !found:
			p.Stuck = append(p.Stuck, Stuck{k.title(), k.tasks, "no Fargate size holds it"})
		default:
			p.worth += float64(float64(billed[shape]) * rate(cpu, memory))
			requested += float64(k.seconds * rate(l[replay.CPU], l[replay.Memory]))
		}
	}
	for _, stuck := range p.Stuck {
		p.StuckTasks += stuck.Tasks
	}
	if p.worth > 0 {
		p.Shares.Requested, p.Shares.Stranded = requested/p.worth, 1-requested/p.worth
	}
	q.setCost(p, q.knowsFargate())
	return p
}
