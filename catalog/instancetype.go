package catalog

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// InstanceType is the part of a DescribeInstanceTypes record that bears on capacity.
type InstanceType struct {
	Name              string
	CurrentGeneration bool
	Burstable         bool
	Metal             bool
	Hypervisor        string // "nitro" or "xen"; empty on metal

	Arch           Arch
	CPUMaker       string // "Intel", "AMD", "AWS" or "Apple"
	ClockMHz       int64  // sustained; 0 where AWS gives none
	VCPUs          int64
	Cores          int64
	ThreadsPerCore int64
	MemoryMiB      int64

	Accelerators []Accelerator
	Network      Network
	Storage      Storage
}

// Arch is the 64-bit architecture of a type, in EC2's words.
type Arch string

// The architectures that EC2 sells.
const (
	X86    Arch = "x86_64"
	ARM    Arch = "arm64"
	X86Mac Arch = "x86_64_mac"
	ARMMac Arch = "arm64_mac"
)

// AcceleratorKind says which part of the API record lists a device.
type AcceleratorKind string

// The kinds of accelerator. Inferentia, which the API lists twice, is only Neuron here.
const (
	GPU       AcceleratorKind = "gpu" // NVIDIA, AMD and Habana
	Neuron    AcceleratorKind = "neuron"
	Inference AcceleratorKind = "inference"
	FPGA      AcceleratorKind = "fpga"
	Media     AcceleratorKind = "media"
)

// Accelerator is a set of like devices in one instance.
type Accelerator struct {
	Kind      AcceleratorKind
	Maker     string // as the API spells it: "NVIDIA", "AMD", "Habana"; "AWS" for Neuron
	Model     string
	Count     int64 // whole devices; 0 for a fractional GPU
	MemoryMiB int64 // of one device, or of the fraction
	Cores     int64 // NeuronCores of one device
	// ShareMilli is the thousandths of one GPU that a fractional type gets, and 0 on other types.
	ShareMilli int64
}

// Network describes the interfaces of a type.
type Network struct {
	Performance           string // AWS's prose, such as "Up to 12.5 Gigabit"
	BaselineMbps          int64  // summed over the cards
	Cards                 int64
	Interfaces            int64 // over all cards
	DefaultCardInterfaces int64
	IPv4PerInterface      int64
	EFAs                  int64
	IPv6                  bool
	EncryptionInTransit   bool
	ClusterPlacement      bool // may join a cluster placement group
}

// Storage describes the local disks of a type and its link to EBS.
type Storage struct {
	LocalGB   int64  // decimal gigabytes over all disks
	LocalKind string // "ssd" or "hdd"; empty without local disks
	LocalNVMe bool

	EBSOptimized       string // "default", "supported" or "unsupported"
	EBSBaselineMbps    int64
	EBSMaxMbps         int64
	EBSBaselineIOPS    int64
	EBSAttachments     int64  // 0 where AWS gives none
	EBSAttachmentsKind string // "dedicated", or "shared" with interfaces and local disks
}

// Family is the name before the dot, such as "p6-b200".
func (t *InstanceType) Family() string {
	family, _, _ := strings.Cut(t.Name, ".")
	return family
}

// Size is the name after the dot, such as "metal-24xl".
func (t *InstanceType) Size() string {
	_, size, _ := strings.Cut(t.Name, ".")
	return size
}

// Category is the letters that start the name: "dl" for dl1, "u" for u-6tb1.
func (t *InstanceType) Category() string {
	return t.Name[:len(t.Name)-len(strings.TrimLeftFunc(t.Name, unicode.IsLower))]
}

// Generation is the number after the category, skipping a memory size: 7 for u7i-6tb, 1 for u-6tb1.
// It is 0 for a name without one, such as mac-m4.
func (t *InstanceType) Generation() int64 {
	rest := strings.TrimPrefix(t.Family(), t.Category())
	if size, after, found := strings.Cut(rest, "tb"); found && strings.HasPrefix(size, "-") {
		rest = after
	}
	digits := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsDigit))]
	generation, _ := strconv.ParseInt(digits, 10, 64)
	return generation
}

// Mac reports whether the type runs only on a Dedicated Host, with macOS.
func (t *InstanceType) Mac() bool { return t.Arch == X86Mac || t.Arch == ARMMac }

// FractionalGPU reports whether the type gets only a part of one GPU.
func (t *InstanceType) FractionalGPU() bool {
	return len(t.Accelerators) > 0 && t.Accelerators[0].ShareMilli > 0
}

// CompareTypes orders types as people list them: by family, then from small to large.
func CompareTypes(a, b *InstanceType) int {
	return cmp.Or(
		strings.Compare(a.Family(), b.Family()),
		cmp.Compare(a.VCPUs, b.VCPUs),
		cmp.Compare(a.MemoryMiB, b.MemoryMiB),
		strings.Compare(a.Name, b.Name),
	)
}
