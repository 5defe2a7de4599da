package kube

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

type metadata struct {
	Name, GenerateName, Namespace string
	UID                           string `json:"uid"`
	Labels                        map[string]string
	Annotations                   manifest.Opaque
	OwnerReferences               []struct {
		Kind, Name string
		Controller *bool
	}
}

// envelope is the top level of an object.
type envelope[Spec any] struct {
	APIVersion   manifest.Opaque `json:"apiVersion"`
	Kind, Status manifest.Opaque
	Metadata     metadata
	Spec         Spec
}

// object is one whose metadata has been decoded.
type object struct {
	manifest.Object
	metadata
}

func (o *object) ref() ref {
	return ref{namespace: o.Namespace, kind: o.Kind, name: cmp.Or(o.Name, strings.TrimSuffix(o.GenerateName, "-"))}
}

func (o *object) place() place { return placeOf(o.Object) }

// owner returns the controlling owner, or the zero ref. An owner that does not say whether it is the
// controller is taken if it is of a kind that makes pods.
func (o *object) owner() (owner ref) {
	for _, each := range o.OwnerReferences {
		if each.Controller != nil && *each.Controller {
			return ref{namespace: o.Namespace, kind: each.Kind, name: each.Name}
		}
		if each.Controller == nil && slices.Contains([]string{"ReplicaSet", "StatefulSet", "DaemonSet", "Job", "Node"}, each.Kind) {
			owner = ref{namespace: o.Namespace, kind: each.Kind, name: each.Name}
		}
	}
	return owner
}

func (o *object) annotation(key string) string { return o.Get("metadata", "annotations", key).Text }

// kind is how objects of a kind are read. Its API group is empty if it has no dot, as with "apps".
type kind struct {
	group string
	read  func(*reader, manifest.Object) error
}

// withSpec makes a kind's read function from one that takes the decoded spec.
func withSpec[Spec any](read func(*reader, *object, *Spec) error) func(*reader, manifest.Object) error {
	return func(r *reader, o manifest.Object) error {
		var e envelope[Spec]
		if err := o.Decode(&e); err != nil {
			return err
		}
		if e.Metadata.Name == "" && e.Metadata.GenerateName == "" {
			return placeOf(o).faultf(`this %s has no "name" under "metadata"`, o.Kind)
		}
		return read(r, &object{o, e.Metadata}, &e.Spec)
	}
}

var kinds = map[string]kind{
	"Pod":                     {"", withSpec((*reader).readPod)},
	"Deployment":              {"", withSpec((*reader).readReplicated)},
	"ReplicaSet":              {"", withSpec((*reader).readReplicated)},
	"ReplicationController":   {"", withSpec((*reader).readReplicated)},
	"StatefulSet":             {"", withSpec((*reader).readStatefulSet)},
	"DaemonSet":               {"", withSpec((*reader).readDaemonSet)},
	"Job":                     {"", withSpec((*reader).readJob)},
	"CronJob":                 {"", withSpec((*reader).readCronJob)},
	"HorizontalPodAutoscaler": {"", withSpec((*reader).readAutoscaler)},
	"LimitRange":              {"", withSpec((*reader).readLimitRange)},
	"PersistentVolumeClaim":   {"", withSpec((*reader).readClaim)},
	"Node":                    {"", withSpec((*reader).readNode)},
	"RuntimeClass":            {"node.k8s.io", (*reader).readRuntimeClass},
	"RayCluster":              {"ray.io", withSpec((*reader).readRayCluster)},
	"SparkApplication":        {"sparkoperator.k8s.io", withSpec((*reader).readSpark)},
	"DaskCluster":             {"kubernetes.dask.org", withSpec((*reader).readDaskCluster)},
	"DaskWorkerGroup":         {"kubernetes.dask.org", withSpec((*reader).readDaskWorkerGroup)},
	"DaskAutoscaler":          {"kubernetes.dask.org", withSpec((*reader).readDaskAutoscaler)},
	"PyTorchJob":              {"kubeflow.org", withSpec((*reader).readPyTorchJob)},
	"NodePool":                {"karpenter.sh", withSpec((*reader).readNodePool)},
	"Provisioner":             {"karpenter.sh", withSpec((*reader).readProvisioner)},
	"EC2NodeClass":            {"karpenter.k8s.aws", withSpec((*reader).readNodeClass)},
	"AWSNodeTemplate":         {"karpenter.k8s.aws", withSpec((*reader).readNodeClass)},
	"NodeClass":               {"eks.amazonaws.com", withSpec((*reader).readNodeClass)},
}

var kindNames = slices.Sorted(maps.Keys(kinds))

// takes reports whether an object of this apiVersion could be of the kind. Other projects reuse names
// such as Job and Node, in groups that always have a dot.
func (k kind) takes(apiVersion string) bool {
	group, _, _ := strings.Cut(apiVersion, "/")
	return !strings.Contains(group, ".") || group == k.group
}

func (r *reader) readObject(o manifest.Object) error {
	if hook := o.Get("metadata", "annotations", "helm.sh/hook").Text; hook == "test" || strings.HasPrefix(hook, "test-") {
		r.found.Skip(o.Kind, "is a Helm test", 1)
		return o.CheckSingle()
	}
	if k, known := kinds[o.Kind]; known && k.takes(o.APIVersion) {
		return k.read(r, o)
	}
	if err := o.CheckSingle(); err != nil {
		return err
	}
	if o.Kind == "" {
		return placeOf(o).faultf(`this is not a Kubernetes object: it has no "kind"`)
	}
	if strings.Contains(o.Kind, "{{") {
		return o.Decode(&struct{ Kind string }{})
	}
	return r.skipKind(o)
}

func (r *reader) skipKind(o manifest.Object) error {
	what, at := o.Kind, placeOf(o).on(manifest.Line(o.Get("kind").Line))
	if _, reused := kinds[o.Kind]; reused {
		what += " (" + o.APIVersion + ")"
	} else if meant := manifest.Slip(o.Kind, kindNames); meant != "" && meant != "NodeClass" && kinds[meant].takes(o.APIVersion) {
		return at.faultf("unknown kind %q; did you mean %s?", o.Kind, meant)
	} else if strings.Contains(strings.ToLower(o.Kind), "list") && o.Get("items").Shape == manifest.List {
		return at.faultf("unknown kind %q; did you mean List?", o.Kind)
	} else if strings.ContainsFunc(o.Kind, func(c rune) bool { return c > unicode.MaxASCII }) {
		return at.faultf("kind %q has letters that are not ASCII", o.Kind)
	}
	if o.Get("spec").Find(isPodTemplate) == nil {
		r.found.Skip(what, "makes no pods", 1)
		return nil
	}
	r.found.Skip(what, "is a kind that headroom does not read", 1)
	r.notes.add(unreadPods, what)
	return nil
}

// isPodTemplate knows a list of containers, the lone container of Argo Workflows, a Spark executor,
// and the bare requests that operators of databases take.
func isPodTemplate(v *manifest.Value) bool {
	switch v.Key {
	case "containers":
		return v.Shape == manifest.List && len(v.Children) > 0 && v.Children[0].Get("image").Text != ""
	case "container", "executor":
		return v.Get("image").Text != "" || v.Get("memory").Text != ""
	case "requests", "limits":
		return v.Get("cpu").Text != "" || v.Get("memory").Text != ""
	}
	return false
}
