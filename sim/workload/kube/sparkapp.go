package kube

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	k8sresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
	"github.com/headroom/headroom/sim/workload/spark"
)

const (
	sparkApp  = "sparkoperator.k8s.io/app-name"
	sparkRole = "spark-role"
)

type sparkPodSpec struct {
	manifest.Line
	Cores, CoreRequest, CoreLimit, Memory, MemoryOverhead, Instances manifest.Value

	GPU *struct {
		Name     corev1.ResourceName
		Quantity int64
	} `json:"gpu"`
	Template                 podTemplate
	Sidecars, InitContainers []container
	VolumeMounts             []struct{ Name string }
	Labels, NodeSelector     map[string]string
	Affinity                 *corev1.Affinity
	Tolerations              []corev1.Toleration
	RuntimeClassName         string
	Annotations, EnvVars     manifest.Opaque
}

type sparkSpec struct {
	Type, Mode                        string
	SparkConf, MemoryOverheadFactor   manifest.Value
	HadoopConf, BatchSchedulerOptions manifest.Opaque
	NodeSelector                      map[string]string
	Volumes                           []volume
	Driver, Executor                  sparkPodSpec
	DynamicAllocation                 struct {
		Enabled                                      bool
		InitialExecutors, MinExecutors, MaxExecutors manifest.Value
	}
}

// sparkJob is an application with its settings.
type sparkJob struct {
	*sparkSpec
	sparkConf
}

func (r *reader) readSpark(o *object, spec *sparkSpec) error {
	state := o.Get("status", "applicationState", "state").Text
	if r.skipFinished(o, state == "COMPLETED" || state == "FAILED") {
		return nil
	}
	if types := []string{"Scala", "Java", "Python", "R"}; spec.Type != "" && !slices.Contains(types, spec.Type) {
		return o.place().on(manifest.Line(o.Get("spec", "type").Line)).faultf("unknown type %q%s", spec.Type, suggest.HintOrAll(spec.Type, types))
	}
	if spec.Driver.Line == 0 && spec.Executor.Line == 0 && len(spec.SparkConf.Children) == 0 {
		return o.place().faultf(`SparkApplication %s has no "driver" or "executor" in its "spec"; check the indentation`, o.Name)
	}
	job := &sparkJob{spec, sparkConf{Value: spec.SparkConf, place: o.place()}}
	var groups []*group
	// In the client modes the driver runs in a pod that the application does not make.
	if !strings.HasSuffix(spec.Mode, "client") {
		groups = append(groups, r.sparkGroup(o, job, "driver", &spec.Driver, exactly(1)))
	}
	groups = append(groups, r.sparkGroup(o, job, "executor", &spec.Executor, job.executors()))
	return cmp.Or(job.faults.Err(), r.declare(o, groups...))
}

func (r *reader) sparkGroup(o *object, job *sparkJob, role string, pod *sparkPodSpec, c counts) *group {
	g := r.newGroup(o, role, job.template(role, pod), c).label(sparkApp, o.Name, sparkRole, role)
	g.Batch, g.claims = true, job.claims(role)
	return g
}

// executors follows Spark's getDynamicAllocationInitialExecutors, and the operator's default of one.
func (j *sparkJob) executors() counts {
	instances := j.whole(j.setting(j.Executor.Instances, "spark.executor.instances"))
	dynamic, none := j.DynamicAllocation, new(int64)
	if !dynamic.Enabled && !j.enabled("spark.dynamicAllocation.enabled") {
		return exactly(orOne(instances))
	}
	least := cmp.Or(j.whole(j.setting(dynamic.MinExecutors, "spark.dynamicAllocation.minExecutors")), none)
	initial := cmp.Or(j.whole(j.setting(dynamic.InitialExecutors, "spark.dynamicAllocation.initialExecutors")), none)
	most := j.whole(j.setting(dynamic.MaxExecutors, "spark.dynamicAllocation.maxExecutors"))
	return between(*least, max(*initial, *cmp.Or(instances, none)), most)
}

// template builds the pod as Spark and then the operator's webhook do.
func (j *sparkJob) template(role string, pod *sparkPodSpec) *podTemplate {
	t := pod.Template
	t.Metadata.Labels = withDefaults(pod.Labels, withDefaults(j.under("spark.kubernetes."+role+".label."), t.Metadata.Labels))
	spec := &t.Spec
	spec.Line = pod.Line
	if len(spec.Containers) == 0 {
		spec.Containers = []container{{Name: role}}
	}
	main := max(slices.IndexFunc(spec.Containers, func(c container) bool { return c.Name == "spark-kubernetes-"+role }), 0)
	j.setResources(role, pod, &spec.Containers[main].Resources)
	spec.Containers, spec.InitContainers = append(spec.Containers, pod.Sidecars...), append(spec.InitContainers, pod.InitContainers...)
	for _, selector := range []map[string]string{j.under("spark.kubernetes.node.selector."), j.NodeSelector, j.under("spark.kubernetes." + role + ".node.selector."), pod.NodeSelector} {
		spec.NodeSelector = withDefaults(selector, spec.NodeSelector)
	}
	spec.Affinity = *cmp.Or(pod.Affinity, &spec.Affinity)
	spec.Tolerations = append(spec.Tolerations, pod.Tolerations...)
	spec.RuntimeClassName = cmp.Or(pod.RuntimeClassName, spec.RuntimeClassName)
	for _, v := range j.Volumes {
		if slices.Contains(pod.VolumeMounts, struct{ Name string }{v.Name}) {
			spec.Volumes = append(spec.Volumes, v)
		}
	}
	return &t
}

// setResources replaces the CPU and memory of the main container, and adds its GPUs.
func (j *sparkJob) setResources(role string, pod *sparkPodSpec, into *resources) {
	cores := j.quantity(j.setting(pod.CoreRequest, "spark.kubernetes."+role+".request.cores"))
	cores = cmp.Or(cores, j.quantity(j.setting(pod.Cores, "spark."+role+".cores")), k8sresource.NewQuantity(1, k8sresource.DecimalSI))
	memory := *k8sresource.NewQuantity(j.memory(role, pod).Pod(), k8sresource.BinarySI)
	into.Line = pod.Line
	into.Requests = withDefaults(corev1.ResourceList{corev1.ResourceCPU: *cores, corev1.ResourceMemory: memory}, into.Requests)
	into.Limits = withDefaults(corev1.ResourceList{corev1.ResourceMemory: memory}, into.Limits)
	if limit := j.quantity(j.setting(pod.CoreLimit, "spark.kubernetes."+role+".limit.cores")); limit != nil {
		into.Limits[corev1.ResourceCPU] = *limit
	}
	if gpus := j.quantity(j.key("spark." + role + ".resource.gpu.amount")); gpus != nil {
		vendor := cmp.Or(j.Get("spark."+role+".resource.gpu.vendor").Text, "nvidia.com")
		into.Limits[corev1.ResourceName(vendor+"/gpu")] = *gpus
	}
	if pod.GPU != nil && pod.GPU.Quantity > 0 {
		into.Limits[pod.GPU.Name] = *k8sresource.NewQuantity(pod.GPU.Quantity, k8sresource.DecimalSI)
	}
}

func (j *sparkJob) memory(role string, pod *sparkPodSpec) spark.Memory {
	prefix := "spark." + role + "."
	m := spark.DefaultMemory(j.Type == "Python" || j.Type == "R")
	m.Heap = *cmp.Or(j.size(j.setting(pod.Memory, prefix+"memory"), resource.MiB), &m.Heap)
	m.Overhead = j.size(j.setting(pod.MemoryOverhead, prefix+"memoryOverhead"), resource.MiB)
	m.MinOverhead = *cmp.Or(j.size(j.key(prefix+"minMemoryOverhead"), resource.MiB), &m.MinOverhead)
	shared := j.setting(j.MemoryOverheadFactor, "spark.kubernetes.memoryOverheadFactor")
	m.Factor = *cmp.Or(j.factor(j.key(prefix+"memoryOverheadFactor")), j.factor(shared), &m.Factor)
	if role == "executor" && j.enabled("spark.memory.offHeap.enabled") {
		m.OffHeap = *cmp.Or(j.size(j.key("spark.memory.offHeap.size"), 1), &m.OffHeap)
	}
	if role == "executor" && j.Type == "Python" {
		m.PySpark = *cmp.Or(j.size(j.key("spark.executor.pyspark.memory"), resource.MiB), &m.PySpark)
	}
	return m
}

// claims returns the volumes that Spark itself mounts. It makes one for each pod if the name is OnDemand.
func (j *sparkJob) claims(role string) (claims []claim) {
	for _, member := range j.Children {
		options, isClaim := strings.CutSuffix(member.Key, "claimName")
		if !isClaim || !strings.HasPrefix(options, "spark.kubernetes."+role+".volumes.persistentVolumeClaim.") {
			continue
		}
		c := claim{name: member.Text, own: workload.Volume{Class: j.Get(options + "storageClass").Text}}
		if size := j.quantity(j.Get(options + "sizeLimit")); size != nil {
			c.own.Bytes = amount(resource.Disk, *size)
		}
		claims = append(claims, c)
	}
	return claims
}
