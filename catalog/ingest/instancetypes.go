package ingest

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/headroom/headroom/catalog"
)

func (f *Facts) setTypes(r *catalog.Region) outcome {
	r.Types, r.Markets = nil, map[string]catalog.Markets{}
	var unusable, impossible []string
	for i := range f.Types {
		t := instanceType(&f.Types[i])
		if t.Name == "" || t.VCPUs <= 0 || t.MemoryMiB <= 0 || t.Arch == "" {
			unusable = append(unusable, cmp.Or(t.Name, "a record without a name"))
			continue
		}
		if !isPossible(&f.Types[i]) {
			impossible = append(impossible, t.Name)
			continue
		}
		if _, repeated := r.Markets[t.Name]; repeated {
			continue
		}
		classes := f.Types[i].SupportedUsageClasses
		r.Markets[t.Name] = catalog.Markets{
			OnDemand:      slices.Contains(classes, ec2types.UsageClassTypeOnDemand),
			Spot:          slices.Contains(classes, ec2types.UsageClassTypeSpot),
			CapacityBlock: slices.Contains(classes, ec2types.UsageClassTypeCapacityBlock),
		}
		r.Types = append(r.Types, t)
	}
	slices.SortFunc(r.Types, catalog.CompareTypes)
	result := outcome{count: len(r.Types)}
	result.leftOut("no vCPUs, memory or architecture", unusable)
	result.leftOut("a figure that is negative or too large", impossible)
	return result
}

// isPossible checks the figures that are converted, added up or replaced on their way into a snapshot,
// whose own checks would thus not see them as they came.
func isPossible(info *ec2types.InstanceTypeInfo) bool {
	const mostGHzOrGbps = 100_000
	within := func(x *float64, most float64) bool { return orZero(x) >= 0 && orZero(x) <= most }
	net := orZero(info.NetworkInfo)
	possible := within(orZero(info.ProcessorInfo).SustainedClockSpeedInGhz, mostGHzOrGbps) && whole(net.MaximumNetworkCards) >= 0
	for _, card := range net.NetworkCards {
		possible = possible && within(card.BaselineBandwidthInGbps, mostGHzOrGbps)
	}
	for _, gpu := range orZero(info.GpuInfo).Gpus {
		possible = possible && within(gpu.GpuPartitionSize, 1) && whole(gpu.Count) >= 0
	}
	return possible
}

func instanceType(info *ec2types.InstanceTypeInfo) *catalog.InstanceType {
	processor, vcpus := orZero(info.ProcessorInfo), orZero(info.VCpuInfo)
	return &catalog.InstanceType{
		Name:              string(info.InstanceType),
		CurrentGeneration: aws.ToBool(info.CurrentGeneration),
		Burstable:         aws.ToBool(info.BurstablePerformanceSupported),
		Metal:             aws.ToBool(info.BareMetal),
		Hypervisor:        string(info.Hypervisor),
		Arch:              arch(processor.SupportedArchitectures),
		CPUMaker:          aws.ToString(processor.Manufacturer),
		ClockMHz:          thousandths(processor.SustainedClockSpeedInGhz),
		VCPUs:             whole(vcpus.DefaultVCpus),
		Cores:             whole(vcpus.DefaultCores),
		ThreadsPerCore:    whole(vcpus.DefaultThreadsPerCore),
		MemoryMiB:         aws.ToInt64(orZero(info.MemoryInfo).SizeInMiB),
		Accelerators:      accelerators(info),
		Network:           network(info),
		Storage:           storage(info),
	}
}

// arch skips i386, which some old types list before x86_64.
func arch(supported []ec2types.ArchitectureType) catalog.Arch {
	for _, a := range supported {
		if a != ec2types.ArchitectureTypeI386 {
			return catalog.Arch(a)
		}
	}
	return ""
}

func accelerators(info *ec2types.InstanceTypeInfo) (all []catalog.Accelerator) {
	device := func(kind catalog.AcceleratorKind, maker, model *string, count, memoryMiB *int32) catalog.Accelerator {
		return catalog.Accelerator{
			Kind: kind, Maker: aws.ToString(maker), Model: aws.ToString(model), Count: whole(count), MemoryMiB: whole(memoryMiB),
		}
	}
	for _, d := range orZero(info.GpuInfo).Gpus {
		gpu := device(catalog.GPU, d.Manufacturer, d.Name, d.Count, orZero(d.MemoryInfo).SizeInMiB)
		// A whole GPU may have a partition size too, of 1.
		if share := thousandths(d.GpuPartitionSize); share > 0 && share < 1000 {
			gpu.Count, gpu.ShareMilli = 0, share
		}
		all = append(all, gpu)
	}
	neurons := orZero(info.NeuronInfo).NeuronDevices
	for _, d := range neurons {
		neuron := device(catalog.Neuron, aws.String("AWS"), d.Name, d.Count, orZero(d.MemoryInfo).SizeInMiB)
		neuron.Cores = whole(orZero(d.CoreInfo).Count)
		all = append(all, neuron)
	}
	for _, d := range orZero(info.InferenceAcceleratorInfo).Accelerators {
		kind := catalog.Inference
		if aws.ToString(d.Manufacturer) == "AWS" {
			// Inferentia is listed here too, and only here in records from before NeuronInfo.
			if len(neurons) > 0 {
				continue
			}
			kind = catalog.Neuron
		}
		all = append(all, device(kind, d.Manufacturer, d.Name, d.Count, orZero(d.MemoryInfo).SizeInMiB))
	}
	for _, d := range orZero(info.FpgaInfo).Fpgas {
		all = append(all, device(catalog.FPGA, d.Manufacturer, d.Name, d.Count, orZero(d.MemoryInfo).SizeInMiB))
	}
	for _, d := range orZero(info.MediaAcceleratorInfo).Accelerators {
		all = append(all, device(catalog.Media, d.Manufacturer, d.Name, d.Count, orZero(d.MemoryInfo).SizeInMiB))
	}
	return all
}

func network(info *ec2types.InstanceTypeInfo) catalog.Network {
	net := orZero(info.NetworkInfo)
	n := catalog.Network{
		Performance:           aws.ToString(net.NetworkPerformance),
		Cards:                 max(1, whole(net.MaximumNetworkCards)),
		Interfaces:            whole(net.MaximumNetworkInterfaces),
		DefaultCardInterfaces: whole(net.MaximumNetworkInterfaces),
		IPv4PerInterface:      whole(net.Ipv4AddressesPerInterface),
		EFAs:                  whole(orZero(net.EfaInfo).MaximumEfaInterfaces),
		IPv6:                  aws.ToBool(net.Ipv6Supported),
		EncryptionInTransit:   aws.ToBool(net.EncryptionInTransitSupported),
		ClusterPlacement:      slices.Contains(orZero(info.PlacementGroupInfo).SupportedStrategies, ec2types.PlacementGroupStrategyCluster),
	}
	for _, card := range net.NetworkCards {
		n.BaselineMbps += thousandths(card.BaselineBandwidthInGbps)
		if whole(card.NetworkCardIndex) == whole(net.DefaultNetworkCardIndex) && card.MaximumNetworkInterfaces != nil {
			n.DefaultCardInterfaces = whole(card.MaximumNetworkInterfaces)
		}
	}
	return n
}

func storage(info *ec2types.InstanceTypeInfo) catalog.Storage {
	local, ebs := orZero(info.InstanceStorageInfo), orZero(info.EbsInfo)
	link := orZero(ebs.EbsOptimizedInfo)
	s := catalog.Storage{
		LocalGB:            aws.ToInt64(local.TotalSizeInGB),
		LocalNVMe:          local.NvmeSupport == ec2types.EphemeralNvmeSupportRequired || local.NvmeSupport == ec2types.EphemeralNvmeSupportSupported,
		EBSOptimized:       string(ebs.EbsOptimizedSupport),
		EBSBaselineMbps:    whole(link.BaselineBandwidthInMbps),
		EBSMaxMbps:         whole(link.MaximumBandwidthInMbps),
		EBSBaselineIOPS:    whole(link.BaselineIops),
		EBSAttachments:     whole(ebs.MaximumEbsAttachments),
		EBSAttachmentsKind: string(ebs.AttachmentLimitType),
	}
	if len(local.Disks) > 0 {
		s.LocalKind = string(local.Disks[0].Type)
	}
	return s
}
