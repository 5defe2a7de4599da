package node

import (
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node/memtotal"
	"github.com/headroom/headroom/sim/report"
)

// slurm is Slurm as ParallelCluster configures it (aws/aws-parallelcluster-cookbook, config_renderer.py).
var slurm = &platform{
	name: Slurm, derive: deriveSlurm, noun: "job", wholeCPUs: true,
	unscheduled: []resource.Dim{resource.Disk, resource.EFA, resource.HugePages, resource.Interfaces},
	options:     []string{"schedulable-memory", "no-multithreading"},
}

const realMemoryPercent = 95

func deriveSlurm(l *ledger) {
	l.giveOutsideKubernetes()
	realMiB, why := l.MemoryMiB*realMemoryPercent/100, "ParallelCluster sets RealMemory to 95% of the advertised size."
	if l.SchedulableMemory > 0 {
		realMiB, why = min(l.MemoryMiB, int64(l.SchedulableMemory)/resource.MiB), "RealMemory is as set."
	}
	l.takeOf(Hypervisor, resource.Memory, (l.MemoryMiB-realMiB)*resource.MiB, "%s", why)
	if l.NoMultithreading {
		l.takeOf(Hypervisor, resource.CPU, (l.VCPUs-l.Cores)*resource.Core, "With multithreading off, a core is one CPU.")
	}
	l.total(Capacity)

	if seen := memtotal.Of(l.InstanceType).Expected; seen < realMiB {
		l.note(report.Warning, "real-memory", "Slurm hands out %dMi, but Linux sees only about %dMi: jobs that use all they ask for will run out.", realMiB, seen)
	}
	l.note(report.Info, "memory-scheduling", "Slurm counts memory only if EnableMemoryBasedScheduling is on. Otherwise it would put more jobs here than the memory holds.")
}

// giveOutsideKubernetes advertises the hardware for a scheduler that has no pod limit and divides no GPU.
func (l *ledger) giveOutsideKubernetes() {
	advertised := hardware(l.InstanceType)
	advertised[resource.Pods], advertised[resource.EFA] = Unlimited, 0
	if l.FractionalGPU() && l.FractionalGPUs {
		advertised[resource.SharedGPU], l.gpus.shares = 1, 1
	}
	l.give(advertised, "")
}
