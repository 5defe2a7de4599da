package kube

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/sim/workload"
)

// digest is a hash of all that must be equal for two things to be one.
type digest [sha256.Size]byte

func digestOf[T any](alike T) (digest, error) {
	text, err := json.Marshal(&alike, json.Deterministic(true), json.OmitZeroStructFields(true))
	return sha256.Sum256(text), err
}

// keys returns the digests of a dumped pod's Item, and of its group. All the pods of a daemon are one
// group, because every group of daemons is charged to every node.
func (g *group) keys() (item, whole digest, err error) {
	unit := [4]string{g.unit.namespace, g.unit.kind, g.unit.name, g.unit.part}
	if g.daemon {
		whole, err = digestOf(unit)
		return whole, whole, err
	}
	item, itemErr := digestOf(struct {
		Team            string
		Batch           bool
		Request         []int64
		MIG, Unmodelled []string
		Placement       workload.Placement
	}{g.Team, g.Batch, g.Request[:], g.GPUs.MIG, g.Unmodelled, g.Placement})
	whole, err = digestOf(struct {
		Unit   [4]string
		Item   digest
		Claims int
		Apart  []corev1.PodAffinityTerm
	}{unit, item, len(g.claims), g.apart})
	return item, whole, cmp.Or(itemErr, err)
}

// joinGroup counts a pod in the group of those like it, and returns that group.
func (r *reader) joinGroup(pod *group) (*group, error) {
	itemKey, key, err := pod.keys()
	if err != nil {
		return nil, pod.faultf("%w", err)
	}
	g, found := r.podGroups[key]
	if !found {
		pod.Item = cmp.Or(r.podItems[itemKey], pod.Item)
		r.podItems[itemKey], r.podGroups[key], r.groups = pod.Item, pod, append(r.groups, pod)
		return pod, nil
	}
	if g.more++; g.Request != pod.Request {
		g.Request = g.Request.Max(pod.Request)
		r.notes.add(unevenDaemon, g.unit.name)
	}
	return g, nil
}

// ownItems gives each group an Item of its own, which it may then change. They lie in one slice, in
// the order of the groups, so that they need not be copied again for the set.
func (r *reader) ownItems() []workload.Item {
	r.podGroups, r.podItems = nil, nil
	items := make([]workload.Item, len(r.groups))
	for i, g := range r.groups {
		items[i] = *g.Item
		g.Item = &items[i]
		if g.Unmodelled = slices.Clip(g.Unmodelled); g.source == dumped {
			g.setCounts(exactly(1 + g.more))
		}
	}
	return items
}
