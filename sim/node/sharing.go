package node

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

// migModel is the profiles of one GPU (NVIDIA/gpu-operator, assets/state-mig-manager/0400_configmap.yaml).
type migModel struct {
	model     string
	memoryMiB int64 // as the EC2 API gives it; the two A100s differ only in this
	// profiles are in the order of migSlices; an empty one does not exist.
	profiles [len(migSlices)]string
	// usablePercent is the least that a slice has of the decimal gigabytes in its name. nvidia-smi
	// shows 9.75 GiB for an H100's 1g.10gb, but only 16 GiB for an H200's 1g.18gb.
	usablePercent int64
}

// migSlices is how many slices of each profile one GPU gives.
var migSlices = [...]int64{7, 4, 3, 2, 1, 1}

var migModels = []migModel{
	{"A100", 40960, [...]string{"1g.5gb", "1g.10gb", "2g.10gb", "3g.20gb", "4g.20gb", "7g.40gb"}, 100},
	{"A100", 81920, [...]string{"1g.10gb", "1g.20gb", "2g.20gb", "3g.40gb", "4g.40gb", "7g.80gb"}, 100},
	{"H100", 81920, [...]string{"1g.10gb", "1g.20gb", "2g.20gb", "3g.40gb", "4g.40gb", "7g.80gb"}, 100},
	{"H200", 144384, [...]string{"1g.18gb", "1g.35gb", "2g.35gb", "3g.71gb", "4g.71gb", "7g.141gb"}, 95},
	{"B200", 183359, [...]string{"1g.23gb", "1g.45gb", "2g.45gb", "3g.90gb", "4g.90gb", "7g.180gb"}, 95},
	{"B300", 275040, [...]string{"1g.34gb", "1g.67gb", "2g.67gb", "3g.135gb", "4g.135gb", "7g.269gb"}, 95},
	{"RTX PRO Server 6000", 98304, [...]string{"", "1g.24gb", "", "2g.48gb", "4g.96gb", ""}, 95},
}

func migModelOf(t *catalog.InstanceType) *migModel {
	i := slices.IndexFunc(migModels, func(m migModel) bool {
		return len(t.Accelerators) > 0 && m.model == t.Accelerators[0].Model && m.memoryMiB == t.Accelerators[0].MemoryMiB
	})
	if i < 0 {
		return nil
	}
	return &migModels[i]
}

func (m *migModel) names() []string {
	return slices.DeleteFunc(slices.Clone(m.profiles[:]), func(name string) bool { return name == "" })
}

// split returns the slices that a layout makes of one GPU, which are none if the GPU lacks it.
func (m *migModel) split(layout MIGLayout) (slicesOf resource.Request) {
	counts := [len(migSlices)]int64{}
	if i := slices.Index(m.profiles[:], string(layout)); i >= 0 {
		counts[i] = migSlices[i]
	} else if layout == balanced && m.profiles[0] != "" {
		counts = [...]int64{2, 0, 1, 1, 0, 0}
	}
	for i, count := range counts {
		if count > 0 {
			_ = slicesOf.AddMIG(m.profiles[i], count) // the table's names are valid
		}
	}
	return slicesOf
}

// MIGProfiles lists the profiles of a type's GPUs, from the smallest.
func MIGProfiles(t *catalog.InstanceType) []string {
	if m := migModelOf(t); m != nil {
		return m.names()
	}
	return nil
}

// MIGLayout is how each GPU is split, as an option: into slices of one profile, or all-balanced.
type MIGLayout string

const balanced MIGLayout = "all-balanced"

// UnmarshalText takes a profile, also with the "all-" of NVIDIA's configuration names.
func (l *MIGLayout) UnmarshalText(text []byte) error {
	name := strings.TrimPrefix(strings.ToLower(string(text)), "all-")
	var known []string
	for i := range migModels {
		known = append(known, migModels[i].names()...)
	}
	switch slices.Sort(known); {
	case name == "balanced":
		*l = balanced
	case slices.Contains(known, name):
		*l = MIGLayout(name)
	default:
		return fmt.Errorf("no EC2 GPU has the MIG profile %q%s", text, suggest.Hint(name, append(slices.Compact(known), string(balanced))))
	}
	return nil
}

// sharing is how a node's GPUs are divided.
type sharing struct {
	mig []string // profiles, from the smallest
	// shares is how many of resource.SharedGPU make one device, or the fraction of one.
	shares int64
}

// giveHardware advertises the API's figures, with the GPUs divided as the options say.
func (l *ledger) giveHardware(advertised resource.Vector) {
	gpus := advertised[resource.GPU]
	var slicesOf resource.Request
	if model := migModelOf(l.InstanceType); model != nil && l.MIG != "" {
		slicesOf = model.split(l.MIG)
	}
	switch {
	case !slicesOf.IsZero():
		advertised[resource.GPU], l.gpus.mig = 0, slicesOf.GPUs.MIG
		l.give(slicesOf.Amounts.Times(gpus), "Each of %d GPUs gives %s.", gpus, slicesOf.Phrase())
	case l.FractionalGPU() && l.FractionalGPUs:
		l.gpus.shares = max(1, l.TimeSlices)
		l.giveOf(resource.SharedGPU, l.gpus.shares, "The GPU is a part of one L4.")
	case gpus > 0 && l.TimeSlices > 0:
		advertised[resource.GPU], l.gpus.shares = 0, l.TimeSlices
		l.giveOf(resource.SharedGPU, gpus*l.TimeSlices, "Each of %d GPUs is offered %d times.", gpus, l.TimeSlices)
		l.note(report.Warning, "time-slices", "Time-slicing divides neither memory nor speed: the pods on one GPU share both, unprotected.")
	}
	if l.MIG != "" && gpus > 0 && slicesOf.IsZero() {
		l.note(report.Warning, "mig", "The GPUs of %s stay whole, as they have no MIG layout %s.", l.Name, l.MIG)
	}
	l.give(advertised, "")
}

// DeviceMemory returns the memory behind one unit of a resource, in bytes, or 0 if it has none that is known.
func (n *Node) DeviceMemory(d resource.Dim) int64 {
	if profile := (resource.Request{GPUs: resource.GPUNeed{MIG: n.gpus.mig}}).Profile(d); profile != "" {
		percent := int64(95)
		if model := migModelOf(n.InstanceType); model != nil {
			percent = model.usablePercent
		}
		gigabytes, _ := strconv.ParseInt(strings.TrimSuffix(profile[len("1g."):], "gb"), 10, 64) // a valid profile
		return gigabytes * 1e9 * percent / 100
	}
	if len(n.Accelerators) == 0 || n.Nominal[d] == 0 {
		return 0
	}
	switch memory := n.Accelerators[0].MemoryMiB * resource.MiB; d {
	case resource.GPU, resource.AMDGPU, resource.Gaudi:
		return memory
	case resource.SharedGPU:
		return memory / n.gpus.shares
	default:
		return 0
	}
}

// gpuDims are the resources that GPU memory can be asked of, with the smallest pieces first.
var gpuDims = []resource.Dim{
	resource.MIG1g, resource.MIG2g, resource.MIG3g, resource.MIG4g, resource.MIG7g, resource.SharedGPU,
	resource.GPU, resource.AMDGPU, resource.Gaudi,
}

// resolve returns what a request takes of this node, and the resources of which the node's kind
// will not do for it.
func (n *Node) resolve(need resource.Request) (takes resource.Vector, unsuitable []resource.Dim) {
	takes = n.platform.schedules(need.Amounts)
	if need.GPUs.Memory > 0 && !slices.ContainsFunc(gpuDims, func(d resource.Dim) bool { return takes[d] > 0 }) {
		takes[n.pieceFor(need.GPUs.Memory)] = 1
	}
	// A shared GPU is advertised under the name of a whole one.
	if takes[resource.GPU] == 1 && n.gpus.shares > 0 {
		takes[resource.GPU], takes[resource.SharedGPU] = 0, 1
	}
	if takes[resource.SharedGPU] > 0 && n.gpus.shares > 0 {
		device := n.Accelerators[0]
		shares := max(resource.CeilDiv(need.GPUs.ShareMilli*n.gpus.shares, cmp.Or(device.ShareMilli, 1000)),
			resource.CeilDiv(need.GPUs.Memory*n.gpus.shares, max(1, device.MemoryMiB*resource.MiB)))
		if shares > n.gpus.shares {
			return takes, []resource.Dim{resource.SharedGPU}
		}
		takes[resource.SharedGPU] = max(takes[resource.SharedGPU], shares)
	}
	for _, d := range gpuDims {
		if takes[d] == 0 || d == resource.SharedGPU {
			continue
		}
		if profile := need.Profile(d); n.DeviceMemory(d) < need.GPUs.Memory || profile != "" && !slices.Contains(n.gpus.mig, profile) {
			unsuitable = append(unsuitable, d)
		}
	}
	return takes, unsuitable
}

// pieceFor returns the smallest kind of MIG slice that has so much memory, else the largest kind,
// else the whole GPU.
func (n *Node) pieceFor(memory int64) resource.Dim {
	piece := resource.GPU
	for _, profile := range n.gpus.mig {
		if piece, _ = resource.MIGDim(profile); n.DeviceMemory(piece) >= memory {
			break
		}
	}
	return piece
}
