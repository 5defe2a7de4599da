package kube

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// manyGroups is where lone pods and those of Jobs stop having items of their own. A batch cluster may
// have nothing else, and an item costs some thousands of bytes.
const manyGroups = 20_000

type podName struct{ namespace, name string }

type dumpedPod struct {
	uid   string
	group *group
}

func (r *reader) readPod(o *object, spec *podSpec) error {
	phase := corev1.PodPhase(o.Get("status", "phase").Text)
	if r.skipFinished(o, phase == corev1.PodSucceeded || phase == corev1.PodFailed) {
		return nil
	}
	g := r.newGroup(o, "", &podTemplate{o.metadata, *spec}, exactly(1))
	g.Batch = spec.RestartPolicy == corev1.RestartPolicyNever || spec.RestartPolicy == corev1.RestartPolicyOnFailure
	if phase == "" && o.UID == "" && len(o.OwnerReferences) == 0 || len(spec.Containers) == 0 {
		return r.declare(o, g)
	}
	name := podName{o.Namespace, o.Name}
	if earlier, seen := r.pods[name]; seen && o.Name != "" && sameObject(earlier.uid, o.UID) {
		r.found.Skip(o.Kind, "is listed twice", 1)
		return nil
	}
	r.classify(g, o)
	g.spec.defaultRequests()
	if err := r.describe(g); err != nil {
		return err
	}
	joined, err := r.joinGroup(g)
	if r.pods[name] = (dumpedPod{o.UID, joined}); err == nil && g.Accelerated() && spec.NodeName != "" {
		r.onGPUs = append(r.onGPUs, boundPod{joined, strings.Clone(spec.NodeName)})
	}
	return err
}

// classify settles what a pod of a dump belongs to.
func (r *reader) classify(g *group, o *object) {
	g.source = dumped
	owner := o.owner()
	// A dump is in order of name, so the pods of an owner are mostly together.
	if owner.kind != "" && (len(r.running) == 0 || r.running[len(r.running)-1] != owner) {
		r.running = append(r.running, owner)
	}
	if unit, found := operatorUnit(o); found {
		g.unit, g.Batch = unit, unit.kind == "SparkApplication" || unit.kind == "PyTorchJob"
	} else if owner.kind == "Node" || o.annotation(corev1.MirrorPodAnnotationKey) != "" {
		g.unit.kind, g.unit.name = "static pod", strings.TrimSuffix(o.Name, "-"+cmp.Or(owner.name, g.spec.NodeName))
	} else if owner.kind != "" {
		g.unit = topOwner(owner, o.Labels)
		g.Batch = g.Batch || owner.kind == "Job"
	}
	if (g.unit.kind == "Pod" || g.unit.kind == "Job") && len(r.groups) >= manyGroups {
		g.unit.name = "other " + strings.ToLower(g.unit.kind) + "s"
		r.notes.add(folded, strconv.Quote(g.unit.name))
	}
	g.daemon = g.unit.kind == "DaemonSet" || g.unit.kind == "static pod"
	if gang := gangName(o, g.unit); gang != "" {
		g.joinGang(gang)
	}
	if o.Labels["eks.amazonaws.com/fargate-profile"] != "" {
		g.unmodelled("Fargate")
	}
}

var (
	// templateHash is in the alphabet of Kubernetes's rand.SafeEncodeString.
	templateHash = regexp.MustCompile(`^(.+)-[b-df-hj-np-tv-xz24-9]{8,10}$`)
	// scheduledAt is the minutes since 1970 that end the name of a CronJob's Job, from 2017 to 2046.
	scheduledAt = regexp.MustCompile(`^(.+)-(2[5-9]|3\d)\d{6}$`)
)

// topOwner finds the object that made a pod's owner, from the way in which it names what it makes.
func topOwner(owner ref, labels map[string]string) ref {
	made := func(kind, name string) ref { return ref{namespace: owner.namespace, kind: kind, name: name} }
	switch owner.kind {
	case "ReplicaSet":
		if name, found := strings.CutSuffix(owner.name, "-"+labels["pod-template-hash"]); found {
			return made("Deployment", name)
		}
		if name, found := strings.CutSuffix(owner.name, "-"+labels["rollouts-pod-template-hash"]); found {
			return made("Rollout", name)
		}
		if parts := templateHash.FindStringSubmatch(owner.name); parts != nil {
			return made("Deployment", parts[1])
		}
	case "Job":
		if parts := scheduledAt.FindStringSubmatch(owner.name); parts != nil {
			return made("CronJob", parts[1])
		}
	}
	return owner
}

// operatorUnit knows the pods of Ray, Spark, Dask and PyTorch by the labels that their operators set.
func operatorUnit(o *object) (ref, bool) {
	labels := o.Labels
	var unit ref
	switch {
	case labels[rayNodeType] == "head":
		unit = ref{o.Namespace, "RayCluster", labels[rayCluster], "head"}
	case labels[rayNodeType] == "worker":
		unit = ref{o.Namespace, "RayCluster", labels[rayCluster], labels[rayGroup]}
	case labels[sparkRole] != "":
		unit = ref{o.Namespace, "SparkApplication", labels[sparkApp], labels[sparkRole]}
	case labels[daskComponent] == "scheduler":
		unit = ref{o.Namespace, "DaskCluster", labels[daskCluster], "scheduler"}
	case labels[daskComponent] == "worker":
		unit = daskWorkers(o.Namespace, labels[daskCluster], labels[daskGroup])
	case o.owner().kind == "PyTorchJob":
		unit = ref{o.Namespace, "PyTorchJob", o.owner().name, labels[trainingRole]}
	}
	return unit, unit.name != ""
}

// gangName returns the job that a pod must run together with, if any.
func gangName(o *object, unit ref) string {
	switch unit.kind {
	case "PyTorchJob", "TFJob", "MPIJob", "XGBoostJob", "JAXJob", "PaddleJob":
		return unit.name
	}
	return cmp.Or(o.Labels["jobset.sigs.k8s.io/jobset-name"], o.Labels["scheduling.x-k8s.io/pod-group"])
}

func (g *group) joinGang(job string) { g.Placement.Gang = defaulted(g.unit.namespace) + "/" + job }
