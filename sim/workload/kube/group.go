package kube

import (
	"cmp"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// source ranks the evidence for some pods. Of the groups of one unit, only the best kind is counted.
type source uint8

const (
	dumped   source = iota // the pods themselves
	declared               // the object that a person writes
	implied                // a Dask cluster's default workers, which the operator copies to a worker group
	derived                // an object that a controller made, such as a Deployment's ReplicaSet
)

// group is pods that are alike, on their way to being an Item.
type group struct {
	// Item is shared among dumped groups that are alike but for their unit, until ownItems.
	*workload.Item
	place
	// unit is the workload that the pods belong to, the same whichever object tells of them.
	unit   ref
	source source
	// object declares the group; uid is that of its copy in a cluster.
	object ref
	uid    string

	// more counts the pods of dumps that have joined the first, until ownItems.
	more int64

	daemon bool
	// dropped is set on a group that is counted through another.
	dropped bool
	// spec is the template, until it has been admitted.
	spec   *podSpec
	labels podLabels
	claims []claim
	apart  []corev1.PodAffinityTerm

	used    [2]float64 // sums of CPU and memory
	samples float64
}

// counts are the copies of a group.
type counts struct {
	least, now, most int64
	unbounded        bool
}

func exactly(n int64) counts { return counts{least: n, now: n, most: n} }

// between holds now within a range. Operators write the largest int32 for no maximum, and so any
// maximum above what a cluster could run is taken for none.
func between(least, now int64, most *int64) counts {
	c := counts{least: least, now: max(now, least)}
	if most == nil || *most > resource.MaxCount {
		c.most, c.unbounded = c.now, true
		return c
	}
	c.least, c.now, c.most = min(least, *most), min(c.now, *most), *most
	return c
}

func (g *group) counts() counts { return counts{g.Min, g.Count, g.Max, g.Unbounded} }

func (g *group) setCounts(c counts) {
	g.Min, g.Count, g.Max, g.Unbounded = c.least, c.now, c.most, c.unbounded
}

func orOne(n *int64) int64 { return *cmp.Or(n, new(int64(1))) }

// newGroup starts a group of the object. part tells apart the roles of an object that has several.
func (r *reader) newGroup(o *object, part string, template *podTemplate, c counts) *group {
	g := &group{Item: &workload.Item{}, place: o.place(), object: o.ref(), uid: o.UID, source: declared, spec: &template.Spec}
	g.labels = packLabels(template.Metadata.Labels)
	g.unit = g.object
	g.unit.part = part
	g.Origin = workload.Kubernetes
	g.Team = cmp.Or(g.labels.Get(r.teamLabel), o.Labels[r.teamLabel])
	g.setCounts(c)
	return g
}

// label adds the labels, in pairs, that a controller puts on its pods; rules may select them.
func (g *group) label(pairs ...string) *group {
	for i := 0; i < len(pairs); i += 2 {
		g.labels.set(pairs[i], pairs[i+1])
	}
	return g
}

// withDefaults returns a new map of the given entries, and of the defaults for the keys that they lack.
func withDefaults[M ~map[K]V, K comparable, V any](given, defaults M) M {
	merged := make(M, len(given)+len(defaults))
	maps.Copy(merged, defaults)
	maps.Copy(merged, given)
	return merged
}

// declare adds the groups of an object, in place of those of an earlier copy of it.
func (r *reader) declare(o *object, groups ...*group) error {
	for _, g := range groups {
		if len(g.spec.Containers) == 0 {
			return g.on(g.spec.Line).faultf(`%s %s has no "containers" in its pod's "spec"; check the indentation`, o.Kind, g.unit.title())
		}
	}
	r.groups = append(r.groups, groups...)
	if o.Name == "" {
		return nil
	}
	at := o.ref().in(defaulted(o.Namespace))
	for _, earlier := range r.declared[at] {
		if earlier.dropped = sameObject(earlier.uid, o.UID); earlier.dropped {
			r.notes.add(replaced, o.Kind+" "+o.Name)
		}
	}
	r.declared[at] = groups
	return nil
}

// sameObject tells, by their UIDs, whether two objects of one name are one, or are of two clusters.
func sameObject(a, b string) bool { return a == b || a == "" || b == "" }
