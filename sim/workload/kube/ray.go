package kube

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	k8sresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

const (
	rayCluster  = "ray.io/cluster"
	rayNodeType = "ray.io/node-type"
	rayGroup    = "ray.io/group"
)

type rayGroupSpec struct {
	Template       podTemplate
	RayStartParams manifest.Opaque
	// Resources are Ray's logical ones, not requests.
	Resources map[string]string
}

type rayWorkerSpec struct {
	rayGroupSpec
	GroupName               string
	Replicas, MinReplicas   int64
	MaxReplicas, NumOfHosts *int64
	Suspend                 bool
}

type rayClusterSpec struct {
	Suspend, EnableInTreeAutoscaling bool
	AutoscalerOptions                struct{ Resources *resources }
	HeadGroupSpec                    rayGroupSpec
	WorkerGroupSpecs                 []rayWorkerSpec
}

func (r *reader) readRayCluster(o *object, spec *rayClusterSpec) error {
	head := r.newGroup(o, "head", &spec.HeadGroupSpec.Template, exactly(1))
	groups := []*group{head.label(rayCluster, o.Name, rayNodeType, "head", rayGroup, "headgroup")}
	for i := range spec.WorkerGroupSpecs {
		groups = append(groups, r.rayWorkers(o, &spec.WorkerGroupSpecs[i]))
	}
	if err := r.declare(o, groups...); err != nil {
		return err
	}
	if spec.EnableInTreeAutoscaling {
		asked := cmp.Or(spec.AutoscalerOptions.Resources, fixedResources("500m", "512Mi"))
		head.spec.injected = &podSpec{Containers: []container{{Name: "autoscaler", Resources: *asked}}}
	}
	if spec.Suspend {
		r.notes.add(queued, head.unit.name)
	}
	return nil
}

// rayWorkers counts as KubeRay's GetWorkerGroupDesiredReplicas does.
func (r *reader) rayWorkers(o *object, spec *rayWorkerSpec) *group {
	c, hosts := between(spec.MinReplicas, spec.Replicas, spec.MaxReplicas), orOne(spec.NumOfHosts)
	c.least, c.now, c.most = c.least*hosts, c.now*hosts, c.most*hosts
	if spec.Suspend {
		c = exactly(0)
	} else if c.most > resource.MaxCount {
		c.most, c.unbounded = c.now, true
	}
	g := r.newGroup(o, cmp.Or(spec.GroupName, "workers"), &spec.Template, c)
	if hosts > 1 {
		g.joinGang(g.unit.title())
	}
	g.spec.injected = &podSpec{InitContainers: []container{{Name: "wait-gcs-ready", Resources: *fixedResources("200m", "256Mi")}}}
	return g.label(rayCluster, o.Name, rayNodeType, "worker", rayGroup, spec.GroupName)
}

func fixedResources(cpu, memory string) *resources {
	return &resources{Limits: corev1.ResourceList{
		corev1.ResourceCPU: k8sresource.MustParse(cpu), corev1.ResourceMemory: k8sresource.MustParse(memory),
	}}
}
