package kube

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	k8sresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

// nodeClassSpec has the fields of EC2NodeClass, of AWSNodeTemplate and of Auto Mode's NodeClass.
type nodeClassSpec struct {
	manifest.Line
	AMIFamily        string `json:"amiFamily"`
	AMISelectorTerms []struct {
		Alias string
		Tags  manifest.Opaque
	} `json:"amiSelectorTerms"`
	BlockDeviceMappings []blockDevice
	InstanceStorePolicy string
	EphemeralStorage    struct{ Size k8sresource.Quantity }
	Kubelet             *kubeletSpec
	Tags                manifest.Opaque
}

type blockDevice struct {
	DeviceName string
	RootVolume bool
	EBS        struct{ VolumeSize k8sresource.Quantity } `json:"ebs"`
}

type nodeClass struct {
	amiFamily  string
	diskBytes  int64
	localDisks bool
	kubelet    *kubelet
}

// podDevices are the volumes that hold images and scratch space, by AMI family.
var podDevices = map[string]string{
	"AL2": "/dev/xvda", "AL2023": "/dev/xvda", "Bottlerocket": "/dev/xvdb", "Ubuntu": "/dev/sda1", "Windows": "/dev/sda1", "Custom": "",
}

func (r *reader) readNodeClass(o *object, spec *nodeClassSpec) error {
	class, err := spec.resolve(o)
	r.nodeClasses[ref{kind: o.Kind, name: o.Name}] = class
	return err
}

func (s *nodeClassSpec) resolve(o *object) (class nodeClass, err error) {
	at := o.place().on(s.Line)
	families, written := slices.Sorted(maps.Keys(podDevices)), s.family(o.Kind)
	i := slices.IndexFunc(families, func(family string) bool {
		return strings.EqualFold(written, family) || family == "Windows" && strings.HasPrefix(strings.ToLower(written), "windows")
	})
	if i < 0 {
		return class, at.faultf("unknown AMI family %q%s", written, cmp.Or(manifest.VariableHint(written), suggest.HintOrAll(written, families)))
	}
	class.amiFamily, class.localDisks = families[i], s.InstanceStorePolicy == "RAID0"
	class.diskBytes = amount(resource.Disk, s.disk(class.amiFamily))
	if class.diskBytes > resource.MaxBytes || class.diskBytes > 0 && class.diskBytes < resource.GiB/2 {
		return class, at.faultf("a volume of %s bytes is outside what EBS offers; write its size with a unit, as in 100Gi", resource.Count(class.diskBytes))
	}
	class.kubelet, err = s.Kubelet.resolve(at)
	return class, err
}

func (s *nodeClassSpec) family(kind string) string {
	alias := ""
	for _, term := range s.AMISelectorTerms {
		alias, _, _ = strings.Cut(cmp.Or(alias, term.Alias), "@")
	}
	byDefault := map[string]string{"EC2NodeClass": "Custom", "NodeClass": "Bottlerocket"}
	return cmp.Or(s.AMIFamily, alias, byDefault[kind], "AL2")
}

// disk picks the volume as ephemeralStorage does in the AWS provider's instancetype package.
func (s *nodeClassSpec) disk(family string) k8sresource.Quantity {
	devices := s.BlockDeviceMappings
	i := slices.IndexFunc(devices, func(d blockDevice) bool { return d.RootVolume && !d.EBS.VolumeSize.IsZero() })
	if i < 0 && family == "Custom" {
		i = len(devices) - 1
	} else if i < 0 {
		i = slices.IndexFunc(devices, func(d blockDevice) bool { return d.DeviceName == podDevices[family] })
	}
	if i < 0 {
		return s.EphemeralStorage.Size
	}
	return devices[i].EBS.VolumeSize
}
