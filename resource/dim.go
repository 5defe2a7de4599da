package resource

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/headroom/headroom/internal/suggest"
)

// Dim is one kind of resource: an index into a Vector.
type Dim int

// CPU is in millicores, and Memory, Disk and HugePages in bytes; the rest are counts.
const (
	CPU Dim = iota
	Memory
	Pods
	Disk
	GPU // whole NVIDIA GPUs
	AMDGPU
	Gaudi
	Neuron
	NeuronCore
	EFA
	HugePages  // of 2Mi
	Interfaces // network interfaces for ECS tasks in awsvpc mode
	SharedGPU  // a time-slice of a GPU, or the part that a fractional type has
	MIG1g      // MIG slices, by their sevenths of a GPU; Request.MIG has their memory
	MIG2g
	MIG3g
	MIG4g
	MIG7g
	NumDims
)

type measure int

const (
	counted measure = iota
	millicores
	bytes
)

var dims = [NumDims]struct {
	key        string // in flags
	jsonKey    string
	kubernetes string
	noun       string // in sentences
	measure    measure
	aliases    []string
}{
	CPU:        {"cpu", "cpu_milli", "cpu", "CPU", millicores, []string{"cpus", "vcpu", "vcpus", "cores"}},
	Memory:     {"memory", "memory_bytes", "memory", "memory", bytes, []string{"mem", "ram"}},
	Pods:       {"pods", "pods", "pods", "pod slot", counted, nil},
	Disk:       {"disk", "disk_bytes", "ephemeral-storage", "disk", bytes, []string{"storage"}},
	GPU:        {"gpu", "gpus", "nvidia.com/gpu", "NVIDIA GPU", counted, []string{"gpus"}},
	AMDGPU:     {"amd-gpu", "amd_gpus", "amd.com/gpu", "AMD GPU", counted, nil},
	Gaudi:      {"gaudi", "gaudis", "habana.ai/gaudi", "Gaudi", counted, nil},
	Neuron:     {"neuron", "neurons", "aws.amazon.com/neuron", "Neuron device", counted, nil},
	NeuronCore: {"neuroncore", "neuron_cores", "aws.amazon.com/neuroncore", "NeuronCore", counted, nil},
	EFA:        {"efa", "efas", "vpc.amazonaws.com/efa", "EFA", counted, nil},
	HugePages:  {"hugepages", "hugepages_bytes", "hugepages-2Mi", "huge pages", bytes, []string{"hugepages-2mi"}},
	Interfaces: {"interfaces", "interfaces", "", "task interface", counted, []string{"eni", "enis"}},
	SharedGPU:  {"shared-gpu", "shared_gpus", "nvidia.com/gpu.shared", "GPU share", counted, nil},
	MIG1g:      {"mig-1g", "mig_1g", "", "1g MIG slice", counted, nil},
	MIG2g:      {"mig-2g", "mig_2g", "", "2g MIG slice", counted, nil},
	MIG3g:      {"mig-3g", "mig_3g", "", "3g MIG slice", counted, nil},
	MIG4g:      {"mig-4g", "mig_4g", "", "4g MIG slice", counted, nil},
	MIG7g:      {"mig-7g", "mig_7g", "", "7g MIG slice", counted, nil},
}

var errUnknownResource = errors.New("unknown resource")

// ParseDim finds a resource by its key, its Kubernetes name or a common other name.
func ParseDim(name string) (Dim, error) {
	for d := range dims {
		if info := &dims[d]; name == info.key || name == info.kubernetes && name != "" || slices.Contains(info.aliases, name) {
			return Dim(d), nil
		}
	}
	return 0, unknownDimError(name)
}

// unknownDimError is worded only if it is shown, as a table's reader tries every heading as a resource.
type unknownDimError string

func (name unknownDimError) Error() string {
	keys := make([]string, NumDims)
	for d := range dims {
		keys[d] = dims[d].key
	}
	return fmt.Sprintf("%v %q%s", errUnknownResource, string(name), suggest.HintOrAll(string(name), keys))
}

func (unknownDimError) Unwrap() error { return errUnknownResource }

// Key is the resource's name in flags.
func (d Dim) Key() string { return dims[d].key }

// MarshalText writes the key.
func (d Dim) MarshalText() ([]byte, error) { return []byte(d.Key()), nil }

// Kubernetes is the resource's name in a manifest, and is empty if it has no fixed one.
func (d Dim) Kubernetes() string { return dims[d].kubernetes }

// Counted reports whether the resource comes in whole pieces.
func (d Dim) Counted() bool { return dims[d].measure == counted }

// Noun names the resource inside a sentence: "memory", "pod slots".
func (d Dim) Noun() string {
	if d.Counted() {
		return dims[d].noun + "s"
	}
	return dims[d].noun
}

// Title names the resource at the head of a column or a sentence.
func (d Dim) Title() string { return strings.ToUpper(d.Noun()[:1]) + d.Noun()[1:] }

// Parse reads an amount of the resource as a person types it.
func (d Dim) Parse(s string) (int64, error) {
	switch dims[d].measure {
	case millicores:
		return ParseCPU(s)
	case bytes:
		return ParseBytes(s)
	default:
		return ParseCount(s)
	}
}

// Text writes an amount exactly, in a form that Parse reads back.
func (d Dim) Text(n int64) string {
	switch dims[d].measure {
	case millicores:
		return CPUText(n)
	case bytes:
		return BytesText(n)
	default:
		return strconv.FormatInt(n, 10)
	}
}

// Amount writes an amount for reading: as Text does, but a size is in Mi unless it is whole Gi.
func (d Dim) Amount(n int64) string {
	if dims[d].measure == bytes && n%GiB != 0 {
		return MiBText(n)
	}
	return d.Text(n)
}

// Phrase writes an amount with its noun: "690Gi memory", "8 Gaudis".
func (d Dim) Phrase(n int64) string {
	if d.Counted() {
		return Plural(n, dims[d].noun)
	}
	return d.Amount(n) + " " + d.Noun()
}

// Unit is the unit in which tables and charts give the resource; Scaled converts to it.
func (d Dim) Unit() string {
	return [...]string{counted: "", millicores: "m", bytes: "Mi"}[dims[d].measure]
}

// Scaled converts an amount to Unit.
func (d Dim) Scaled(n int64) float64 {
	if dims[d].measure == bytes {
		return InMiB(n)
	}
	return float64(n)
}

// Floor rounds a size down to whole Mi, so that it can be pasted as a request. Other amounts are kept.
func (d Dim) Floor(n int64) int64 {
	if dims[d].measure == bytes {
		return n / MiB * MiB
	}
	return n
}
