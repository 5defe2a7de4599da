package fit

import (
	"cmp"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/workload"
)

// trial is the pod against every type of one place, under one alternative of its affinity. Every
// rule is tested on every type, so that the answer can name all that block.
type trial struct {
	*place
	term  []workload.Requirement
	rules []rule
	// outcomes are the nearest first: by verdict, then by how many changes a type needs, then by
	// how much of the request it lacks, then by price.
	outcomes []*outcome
}

type outcome struct {
	node   *node.Node
	fit    node.Fit
	failed []int // indexes into the rules
	// miss is the part of the request that is lacking, summed over its resources.
	miss float64
	// unusual is set on a type that would have to be let in, and is arm64, old, burstable or metal,
	// or has another accelerator than the types that the rules allow.
	unusual bool
}

func (o *outcome) verdict() node.Verdict {
	if len(o.failed) > 0 {
		return node.No
	}
	return o.fit.Verdict
}

// changes counts what would have to change. A request that must lose half of itself or more is
// hardly the same pod, and counts as many.
func (o *outcome) changes() int {
	const drastic = 10
	switch {
	case o.miss >= 0.5:
		return len(o.failed) + drastic
	case o.miss > 0:
		return len(o.failed) + 1
	default:
		return len(o.failed)
	}
}

// slightMiss is the largest cut to a request that is a smaller change than loosening a rule.
const slightMiss = 0.1

func trueLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func compareOutcomes(a, b *outcome) int {
	distance := func(o *outcome) float64 {
		if o.miss == 0 {
			return slightMiss
		}
		return o.miss
	}
	return cmp.Or(
		cmp.Compare(gravity[a.verdict()], gravity[b.verdict()]),
		cmp.Compare(a.changes(), b.changes()),
		trueLast(a.unusual, b.unusual),
		cmp.Compare(distance(a), distance(b)),
	)
}

// trial returns that of the first place which holds the pod, or else of the one that comes nearest.
// Without a pod it tries the pool's own rules.
func (q *question) trial() *trial {
	pod := q.pod
	if pod == nil {
		pod = &workload.Item{Request: resource.Vector{resource.Pods: 1}}
	}
	var best *trial
	for _, p := range q.places {
		for _, term := range pod.Placement.Terms() {
			t := &trial{place: p, term: term, rules: p.poolRules()}
			if q.pod != nil {
				t.rules = append(t.rules, p.podRules(pod, term)...)
			}
			t.run(pod)
			if best == nil || len(t.outcomes) > 0 && compareOutcomes(t.outcomes[0], best.outcomes[0]) < 0 {
				best = t
			}
		}
	}
	return best
}

func (t *trial) run(pod *workload.Item) {
	outcomes, allowed := make([]*outcome, len(t.nodes)), map[string]bool{}
	for i, n := range t.nodes {
		o := &outcome{node: n, fit: n.Fit(pod)}
		for j, r := range t.rules {
			if !r.pass(n) {
				o.failed = append(o.failed, j)
			}
		}
		o.miss = o.fit.Miss()
		o.unusual = len(o.failed) > 0 && t.held[n.Name] != nil
		if outcomes[i] = o; len(o.failed) == 0 && len(n.Accelerators) > 0 {
			allowed[n.Accelerators[0].Model] = true
		}
	}
	for _, o := range outcomes {
		o.unusual = o.unusual || len(allowed) > 0 && len(o.node.Accelerators) > 0 && !allowed[o.node.Accelerators[0].Model]
	}
	slices.SortStableFunc(outcomes, compareOutcomes)
	t.outcomes = outcomes
}

// passing returns the outcomes in which a type passes every rule and holds the pod as planned.
func (t *trial) passing() []*outcome {
	return slices.DeleteFunc(slices.Clone(t.outcomes), func(o *outcome) bool { return len(o.failed) > 0 || o.fit.PerNode == 0 })
}
