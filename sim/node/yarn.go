package node

import (
	"cmp"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

// yarn hands out the memory that its node manager is given, which EMR sets for each type.
var yarn = &platform{
	name: YARN, derive: deriveYARN, noun: "container", wholeCPUs: true,
	unscheduled: slurm.unscheduled, options: []string{"schedulable-memory"},
}

func deriveYARN(l *ledger) {
	l.giveOutsideKubernetes()
	advertised := l.left[resource.Memory]
	given := min(advertised, cmp.Or(int64(l.SchedulableMemory), advertised/4*3))
	l.takeOf(Hypervisor, resource.Memory, advertised-given, "YARN is given %s of the node.", resource.MiBText(given))
	l.total(Capacity)
	if l.SchedulableMemory == 0 {
		l.note(report.Unknown, "platform-estimate", "YARN is taken to have three quarters of the memory, as on EMR's m5.xlarge; give the real figure with --schedulable-memory.")
	}
}
