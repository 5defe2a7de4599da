package node

import (
	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node/memtotal"
	"github.com/headroom/headroom/sim/report"
)

// gpuMakers maps the API's spelling of a maker to the resource that its device plugin advertises.
var gpuMakers = map[string]resource.Dim{"NVIDIA": resource.GPU, "AMD": resource.AMDGPU, "Habana": resource.Gaudi}

// hardware returns the API's figures for a type. Fractional GPUs, whose Count is 0, are not in it.
func hardware(t *catalog.InstanceType) resource.Vector {
	v := resource.Vector{
		resource.CPU:    t.VCPUs * resource.Core,
		resource.Memory: t.MemoryMiB * resource.MiB,
		resource.EFA:    t.Network.EFAs,
	}
	for _, a := range t.Accelerators {
		if d, known := gpuMakers[a.Maker]; known && a.Kind == catalog.GPU {
			v[d] += a.Count
		} else if a.Kind == catalog.Neuron {
			v[resource.Neuron] += a.Count
			v[resource.NeuronCore] += a.Count * a.Cores
		}
	}
	return v
}

// bootLinux takes the memory that is gone before Linux reports its total.
func (l *ledger) bootLinux() {
	if l.takeKnownLoss() {
		return
	}
	e := memtotal.Of(l.InstanceType)
	total, basis := e.Safe, "measured instances of this family"
	if l.estimate == Expected {
		total = e.Expected
	}
	switch {
	case l.bySize():
		basis = "EC2's machines"
		l.note(report.Unknown, "memory-estimate", "The machine's memory is estimated. Add memtotal, from /proc/meminfo, to --node for the exact figure.")
	case !e.Measured:
		basis = "similar families"
		l.note(report.Unknown, "memory-estimate", "No %s has been measured, so its memory is estimated from similar families.", l.Family())
	}
	l.takeOf(Hypervisor, resource.Memory, (l.MemoryMiB-total)*resource.MiB,
		"Linux sees %dMi as expected and %dMi to be safe, going by %s.", e.Expected, e.Safe, basis)
}

// takeKnownLoss takes what the user's own machine loses, and reports whether that is known.
func (l *ledger) takeKnownLoss() bool {
	var total int64
	switch {
	case l.bySize():
		total = l.Machine.memTotal
	case l.measured != nil:
		total = l.measured.Capacity[resource.Memory]
	}
	if total > 0 {
		l.takeOf(Hypervisor, resource.Memory, l.left[resource.Memory]-total, "Linux sees %s on your own machine.", resource.MiBText(total))
	}
	return total > 0
}
