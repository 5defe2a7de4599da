package node

import (
	"slices"
	"strings"
	"sync"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

// ecs is ECS on EC2. The agent registers every vCPU and MemTotal in whole Mi (aws/amazon-ecs-agent,
// ecs-agent/api/ecs/client/ecs_client.go).
var ecs = &platform{
	name: ECS, derive: deriveECS, noun: "task",
	unscheduled: []resource.Dim{resource.Disk, resource.EFA, resource.HugePages},
	options:     []string{"eni-trunking", "ecs-reserved-memory"},
}

func deriveECS(l *ledger) {
	l.giveOutsideKubernetes()
	l.giveTaskInterfaces()
	l.bootLinux()
	l.takeOf(Hypervisor, resource.Memory, l.left[resource.Memory]%resource.MiB, "")
	l.total(Capacity)
	l.takeOf(SystemReserved, resource.Memory, int64(l.ECSReservedMemory), "ECS_RESERVED_MEMORY is as set.")
}

func (l *ledger) giveTaskInterfaces() {
	plain := l.Network.Interfaces - 1
	if l.bySize() {
		l.giveOf(resource.Interfaces, Unlimited, "")
		return
	}
	trunked, known := trunkedTasks(l.InstanceType)
	switch {
	case l.ENITrunking && trunked > 0:
		l.giveOf(resource.Interfaces, trunked, "Tasks in awsvpc mode: %d with trunking.", trunked)
		return
	case l.ENITrunking && known:
		l.note(report.Warning, "trunking", "%s does not support interface trunking.", l.Name)
	case l.ENITrunking:
		l.note(report.Unknown, "trunking", "The task limit of %s with trunking is unknown, so the limit without it is used.", l.Name)
	case trunked > plain:
		l.note(report.Info, "trunking", "In awsvpc mode %s holds %s, whatever their size. With --eni-trunking it holds %d.", l.Name, resource.Plural(plain, "task"), trunked)
	}
	l.giveOf(resource.Interfaces, plain, "Tasks in awsvpc mode: one for each interface but the first.")
}

// trunkLadder gives a family's task limit by size. Each step holds from its number of vCPUs upwards.
type trunkLadder struct {
	families string
	steps    [][2]int64 // vCPUs, tasks
}

// trunkLadders are rules derived from the table in the Amazon ECS Developer Guide of April 2023
// (awsdocs/amazon-ecs-developer-guide, CC BY-SA 4.0). The API does not give these limits.
var trunkLadders = []trunkLadder{
	{"c5 c5d c5a c5ad m5 m5a m5ad m5d m5n r5 r5a r5ad r5d c6g c6gd c6gn c7g m6g m6gd m7g r6g r6gd r7g g5g im4gn is4gen p3",
		[][2]int64{{1, 4}, {2, 10}, {4, 20}, {8, 40}, {16, 60}, {64, 120}}},
	{"a1 x2gd", [][2]int64{{1, 10}, {4, 20}, {8, 40}, {16, 60}, {64, 120}}},
	{"c6a m6a r6a c6i c6id c6in m6i m6id m6idn m6in r6i r6id r6idn r6in inf2",
		[][2]int64{{2, 10}, {4, 20}, {8, 40}, {16, 60}, {32, 90}, {48, 120}}},
	{"dl1 p4d p4de hpc6a hpc6id x2idn r5b r5dn", [][2]int64{{64, 120}}},
	{"g4ad mac2 u-3tb1 u-6tb1 u-18tb1 u-24tb1", [][2]int64{{1, 12}}},
	{"g5", [][2]int64{{4, 6}, {8, 19}, {16, 40}, {32, 90}, {48, 120}}},
	{"i4i", [][2]int64{{4, 8}, {8, 28}, {16, 58}, {32, 118}, {64, 248}, {128, 498}}},
	{"m5zn x2iezn", [][2]int64{{2, 14}, {4, 31}, {8, 64}, {12, 98}, {16, 120}}},
	{"trn1", [][2]int64{{8, 19}, {128, 120}}},
	{"trn1n", [][2]int64{{128, 242}}},
	{"vt1", [][2]int64{{12, 40}, {24, 60}, {96, 120}}},
	{"x2iedn", [][2]int64{{4, 13}, {8, 29}, {16, 60}, {32, 120}}},
}

// The same guide's exceptions: what it calls unsupported, and sizes of the families above that it omits.
var (
	noTrunking = strings.Fields(`c5n d3 d3en g3 g3s g4dn i3 i3en inf1 m5dn mac1 r5n u-9tb1 u-12tb1 z1d
		a1.metal c5.metal c5d.metal m5.metal r5.metal r5d.metal r5.8xlarge p3dn.24xlarge`)
	unlistedSizes = strings.Fields(`c5ad.8xlarge i4i.12xlarge i4i.24xlarge m5n.24xlarge m5n.metal m5zn.12xlarge m5zn.metal
		r5b.24xlarge r5b.metal r5dn.24xlarge r5dn.metal u-6tb1.112xlarge`)

	trunkSteps = sync.OnceValue(func() map[string][][2]int64 {
		steps := map[string][][2]int64{}
		for _, ladder := range trunkLadders {
			for family := range strings.FieldsSeq(ladder.families) {
				steps[family] = ladder.steps
			}
		}
		return steps
	})
)

// trunkedTasks returns a type's task limit with trunking: 0 if it has none or if that is not known.
func trunkedTasks(t *catalog.InstanceType) (tasks int64, known bool) {
	if slices.Contains(noTrunking, t.Name) || slices.Contains(noTrunking, t.Family()) {
		return 0, true
	}
	for _, step := range trunkSteps()[t.Family()] {
		if t.VCPUs >= step[0] && !slices.Contains(unlistedSizes, t.Name) {
			tasks = step[1]
		}
	}
	return tasks, tasks > 0
}
