package kube

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

const (
	capacityTypeLabel = "karpenter.sh/capacity-type"
	familyLabel       = "karpenter.k8s.aws/instance-family"
	categoryLabel     = "karpenter.k8s.aws/instance-category"
	generationLabel   = "karpenter.k8s.aws/instance-generation"
)

// pool is a Pool that awaits its node class.
type pool struct {
	workload.Pool
	classRef ref
	// inline is the node class of a Provisioner that holds its own.
	inline  *nodeClass
	kubelet *kubelet
}

type requirement struct {
	manifest.Line
	Key, Operator string
	Values        []string
	MinValues     int64
}

type constraints struct {
	Requirements []requirement
	Taints       []corev1.Taint
}

type nodePoolSpec struct {
	Weight   int64
	Limits   corev1.ResourceList
	Replicas manifest.Opaque
	Template envelope[struct {
		constraints
		NodeClassRef struct{ Kind, Name, Group string }
		// Kubelet and Resources are of v1beta1.
		Kubelet   *kubeletSpec
		Resources manifest.Opaque
	}]
}

func (r *reader) readNodePool(o *object, spec *nodePoolSpec) error {
	template := &spec.Template.Spec
	if len(template.Requirements) == 0 && template.NodeClassRef.Name == "" {
		return o.place().faultf(`NodePool %s has no "requirements" or "nodeClassRef" in the "spec" of its "template"`, o.Name)
	}
	p := pool{Pool: workload.Pool{Weight: spec.Weight, Labels: spec.Template.Metadata.Labels, Limits: poolLimits(spec.Limits)}}
	p.classRef = ref{kind: "EC2NodeClass", name: template.NodeClassRef.Name}
	if p.AutoMode = template.NodeClassRef.Kind == "NodeClass" || template.NodeClassRef.Group == "eks.amazonaws.com"; p.AutoMode {
		p.classRef.kind = "NodeClass"
	}
	return r.addPool(o, p, &template.constraints, template.Kubelet)
}

type provisionerSpec struct {
	constraints
	Weight               int64
	Labels               map[string]string
	Annotations          manifest.Opaque
	Limits               struct{ Resources corev1.ResourceList }
	KubeletConfiguration *kubeletSpec
	ProviderRef          struct{ Name string }
	Provider             *nodeClassSpec
}

func (r *reader) readProvisioner(o *object, spec *provisionerSpec) error {
	p := pool{Pool: workload.Pool{Legacy: true, Weight: spec.Weight, Labels: spec.Labels, Limits: poolLimits(spec.Limits.Resources)}}
	p.classRef = ref{kind: "AWSNodeTemplate", name: spec.ProviderRef.Name}
	if spec.Provider != nil {
		class, err := spec.Provider.resolve(o)
		if err != nil {
			return err
		}
		p.inline = &class
	}
	return r.addPool(o, p, &spec.constraints, spec.KubeletConfiguration)
}

func (r *reader) addPool(o *object, p pool, c *constraints, kubeletSpec *kubeletSpec) error {
	var faults workload.Faults
	p.Name, p.Taints = o.ref().name, c.Taints
	for _, each := range c.Requirements {
		faults.Add(each.check(o.place().on(each.Line)))
		p.Requirements = append(p.Requirements, workload.Requirement{Key: each.Key, Operator: each.Operator, Values: each.Values, MinValues: each.MinValues})
	}
	for _, taint := range c.Taints {
		if effect := string(taint.Effect); !slices.Contains(taintEffects, effect) {
			faults.Add(o.place().faultf("taint %s has the unknown effect %q%s", taint.Key, effect, suggest.HintOrAll(effect, taintEffects)))
		}
	}
	if p.Legacy {
		p.Requirements = append(p.Requirements, implicitRequirements(p.Requirements)...)
	}
	var err error
	p.kubelet, err = kubeletSpec.resolve(o.place())
	faults.Add(err)
	if i := slices.IndexFunc(r.pools, func(other pool) bool { return other.Name == p.Name && other.Legacy == p.Legacy }); i >= 0 {
		r.pools = slices.Delete(r.pools, i, i+1)
		r.notes.add(replaced, o.Kind+" "+p.Name)
	}
	r.pools = append(r.pools, p)
	return faults.Err()
}

func (q requirement) check(at place) error {
	operators := []string{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"}
	values := strings.Join(q.Values, ", ")
	switch {
	case q.Key == "":
		return at.faultf(`this requirement has no "key"`)
	case !slices.Contains(operators, q.Operator):
		return at.faultf("%s: unknown operator %q%s", q.Key, q.Operator, suggest.HintOrAll(q.Operator, operators))
	case manifest.VariableHint(values) != "" && isAboutMachines(q.Key):
		return at.faultf("%s: %q decides which types can launch%s", q.Key, values, manifest.VariableHint(values))
	case q.Operator == "In" && len(q.Values) == 0:
		return at.faultf(`%s: In needs "values"`, q.Key)
	case slices.Index(operators, q.Operator) >= slices.Index(operators, "Gt"):
		if _, err := strconv.ParseUint(values, 10, 63); err != nil {
			return at.faultf("%s: %s needs one whole number, not %q", q.Key, q.Operator, values)
		}
	}
	return nil
}

// isAboutMachines tells the labels that describe an instance type or its offering from a user's own.
func isAboutMachines(key string) bool {
	return strings.Contains(key, "/instance-") || strings.HasPrefix(key, "topology.") ||
		slices.Contains([]string{capacityTypeLabel, corev1.LabelArchStable, corev1.LabelOSStable}, key)
}

// implicitRequirements are those that the AWS provider's Provisioner.SetDefaults adds.
func implicitRequirements(given []workload.Requirement) (implicit []workload.Requirement) {
	add := func(key, operator string, values []string, unless ...string) {
		if !slices.ContainsFunc(given, func(q workload.Requirement) bool { return q.Key == key || slices.Contains(unless, q.Key) }) {
			implicit = append(implicit, workload.Requirement{Key: key, Operator: operator, Values: values, Implicit: true})
		}
	}
	add(corev1.LabelOSStable, "In", []string{"linux"}, "beta.kubernetes.io/os")
	add(corev1.LabelArchStable, "In", []string{"amd64"}, "beta.kubernetes.io/arch")
	add(capacityTypeLabel, "In", []string{"on-demand"})
	typeLabels := []string{corev1.LabelInstanceTypeStable, corev1.LabelInstanceType, familyLabel, categoryLabel, generationLabel}
	add(categoryLabel, "In", []string{"c", "m", "r"}, typeLabels...)
	add(generationLabel, "Gt", []string{"2"}, typeLabels...)
	return implicit
}

// poolLimits leaves out a limit that is above the range of a Vector, as such limits are meant as none.
func poolLimits(list corev1.ResourceList) resource.Overrides {
	limits := overrides(list)
	maps.DeleteFunc(limits, func(d resource.Dim, limit resource.Threshold) bool {
		var v resource.Vector
		v[d] = limit.Amount
		return v.Check() != nil
	})
	return limits
}

// overrides keeps the resources that are modelled.
func overrides(list corev1.ResourceList) (kept resource.Overrides) {
	for name, q := range sorted(list) {
		if d, known := dimsByName[name]; known {
			kept = withDefaults(resource.Overrides{d: {Amount: amount(d, q)}}, kept)
		}
	}
	return kept
}

func (r *reader) joinPools() (pools []workload.Pool) {
	for _, p := range r.pools {
		class, found := r.nodeClasses[p.classRef]
		if p.inline != nil {
			class = *p.inline
		} else if !found && (!p.AutoMode || p.classRef.name != "default") { // EKS makes Auto Mode's default class
			r.notes.add(noNodeClass, p.Name)
		}
		p.AMIFamily, p.DiskBytes, p.LocalDisks = class.amiFamily, class.diskBytes, class.localDisks
		if k := cmp.Or(p.kubelet, class.kubelet); k != nil {
			p.MaxPods, p.PodsPerCore, p.KubeReserved, p.SystemReserved = k.maxPods, k.podsPerCore, k.kubeReserved, k.systemReserved
			p.EvictionHard, p.EvictionSoft = k.evictionHard, k.evictionSoft
		}
		pools = append(pools, p.Pool)
	}
	return pools
}
