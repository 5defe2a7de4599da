package pack

import (
	"fmt"
	"maps"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/workload"
)

// rule is what items with the same selectors and GPUs share, so that each type is tested once for all of them.
type rule struct {
	first *workload.Item
	// terms are the alternatives that suit the rule's labels and zones, without their requirements on zones.
	terms [][]workload.Requirement
	// labels are those that its nodes need, and that no type or pool decides.
	labels labels
	zones  layout.ZoneSet
	zonal  bool
	// models, if any, are the only accelerators that will do. anyModel is set if nothing narrows the choice.
	models   []string
	anyModel bool
	// choice is the models for sale that suit an item with anyModel.
	choice []catalog.Accelerator
	// labelled says which classes have those labels and models, and allowed which also suit the request.
	// A nil allowed is all.
	labelled, allowed []bool
	// takes is the GPUs that one copy takes, for each kind of device that can give them.
	takes []deviceTakes
}

func (r *rule) allows(t int) bool { return r.allowed == nil || r.allowed[t] }

type ruleKey struct {
	gpus        resource.Vector
	accelerated bool
	rest        string
}

func (q *Question) keyOf(item *workload.Item) ruleKey {
	key, p, need := ruleKey{gpus: node.GPUPart(item.Request), accelerated: item.Accelerated()}, &item.Placement, item.GPUs
	if len(p.NodeSelector)+len(p.HostPorts)+len(item.RanOn) > 0 || p.NodeAffinity != nil || need.Memory > 0 || need.ShareMilli > 0 || need.MIG != nil {
		key.rest = fmt.Sprintf("%#v %#v %q %q", p.Terms(), need, p.HostPorts, item.RanOn)
	}
	for _, pool := range q.Set().Pools {
		key.rest += fmt.Sprint(len(p.Untolerated(pool.Taints)) > 0)
	}
	if key.accelerated {
		key.rest += fmt.Sprint(item.Request[resource.Neuron]+item.Request[resource.NeuronCore] > 0, p.Gang)
	}
	return key
}

// shareRules gives each item its rule, and returns the distinct ones.
func (q *Question) shareRules() []*rule {
	var distinct []*rule
	known := map[ruleKey]*rule{}
	q.rules = make([]*rule, len(q.items))
	for i := range q.items {
		item := &q.items[i]
		key := q.keyOf(item)
		if known[key] == nil {
			known[key] = q.newRule(item)
			distinct = append(distinct, known[key])
		}
		q.rules[i] = known[key]
	}
	return distinct
}

// newRule takes labels and zones from the first alternative that some type can meet, and keeps the
// others that agree with it.
func (q *Question) newRule(item *workload.Item) *rule {
	r, terms := &rule{first: item}, item.Placement.Terms()
	lead := slices.IndexFunc(terms, func(term []workload.Requirement) bool {
		var possible bool
		r.labels, possible = q.labelsFor(term)
		r.zones, r.zonal = q.zones.meeting(term)
		r.terms = [][]workload.Requirement{withoutZones(term)}
		meets := func(c *Class) bool { return c.zones&r.zones != 0 && r.matches(c) }
		return possible && (slices.ContainsFunc(q.Classes, meets) || slices.ContainsFunc(q.aside, meets) || r.zones != 0 && slices.ContainsFunc(q.today.classes, r.matches))
	})
	if lead < 0 {
		r.terms = nil
		return r
	}
	alike := !slices.ContainsFunc(terms, func(term []workload.Requirement) bool {
		return fmt.Sprint(withoutZones(term)) != fmt.Sprint(r.terms[0])
	})
	for _, term := range terms[lead+1:] {
		if zones, _ := q.zones.meeting(term); alike {
			r.zones |= zones
		} else if r.zones&^zones == 0 && q.meets(r.labels, term) {
			r.terms = append(r.terms, withoutZones(term))
		}
	}
	q.implyModels(r)
	return r
}

// matches reports whether nodes of a class can have the rule's labels, and whether its pods may go there.
func (r *rule) matches(c *Class) bool {
	if p := &r.first.Placement; len(c.pool.Taints) > 0 && len(p.Untolerated(c.pool.Taints)) > 0 || len(p.HostPorts) > 0 && c.model.DaemonHasPort(c.Offer, p.HostPorts) {
		return false
	}
	return slices.ContainsFunc(r.terms, func(term []workload.Requirement) bool {
		if len(term) == 0 {
			return true
		}
		term = slices.Concat(term, r.labels.requirements(), withoutZones(c.pool.Requirements))
		return c.model.Matches(c.Offer, [][]workload.Requirement{term})
	})
}

// matchLabels also adds to Classes the held-back types that an item itself demands, such as arm64 ones,
// and then today's nodes. No other item goes on the held-back ones.
func (q *Question) matchLabels(rules []*rule) (home layout.ZoneSet) {
	suits := func(r *rule, c *Class) bool { return r.hasModel(c) && c.zones&r.zones != 0 && r.matches(c) }
	unusual := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool {
		return slices.ContainsFunc(q.Classes, func(c *Class) bool { return suits(r, c) })
	})
	for _, c := range q.aside {
		if c.held != nil && q.priced != unpriced(c) && slices.ContainsFunc(unusual, func(r *rule) bool { return suits(r, c) }) {
			q.Classes = append(q.Classes, c)
		}
	}
	home = q.addTodaysClasses()
	for _, r := range rules {
		r.labelled = make([]bool, len(q.Classes))
		demands := slices.Contains(unusual, r)
		for t, c := range q.Classes {
			if c.owned {
				r.labelled[t] = r.matches(c) && (len(r.first.RanOn) == 0 || r.hasModel(c))
			} else {
				r.labelled[t] = demands == (c.held != nil) && suits(r, c)
			}
		}
	}
	return home
}

// labels are a node's own, such as its team.
type labels map[string]string

func (l labels) requirements() (requirements []workload.Requirement) {
	for _, key := range slices.Sorted(maps.Keys(l)) {
		requirements = append(requirements, workload.Requirement{Key: key, Operator: "In", Values: []string{l[key]}})
	}
	return requirements
}

func (l labels) String() string {
	text := ""
	for _, key := range slices.Sorted(maps.Keys(l)) {
		text += "," + key + "=" + l[key]
	}
	return text[min(1, len(text)):]
}

// undecided reports whether nodes of one class can differ in a label, as they do in team or market.
func (q *Question) undecided(key string) bool {
	if isZoneLabel(key) {
		return false
	}
	var last *Class
	return slices.ContainsFunc(q.Classes, func(c *Class) bool {
		if c.owned || last != nil && last.source == c.source && last.accelerated() == c.accelerated() {
			return false
		}
		last = c
		values, known := c.model.Label(c.Offer, key)
		return !known || len(values) > 1
	})
}

// value is that of an undecided label on nodes with some labels.
func (q *Question) value(l labels, key string) (value string, present bool) {
	if value, present = l[key]; present {
		return value, true
	}
	value, present = map[string]string{
		capacityTypeLabel:                string(q.Market()),
		"eks.amazonaws.com/capacityType": either(q.Market() == "spot", "SPOT", "ON_DEMAND"),
	}[key]
	return value, present
}

// meets reports whether nodes with some labels meet a term's requirements on undecided ones.
func (q *Question) meets(l labels, term []workload.Requirement) bool {
	return !slices.ContainsFunc(term, func(r workload.Requirement) bool { return !r.Matches(q.value(l, r.Key)) && q.undecided(r.Key) })
}

// labelsFor returns the fewest labels that meet a term, and whether any do.
func (q *Question) labelsFor(term []workload.Requirement) (l labels, possible bool) {
	l = labels{}
	for _, r := range term {
		onKey := slices.DeleteFunc(slices.Clone(term), func(other workload.Requirement) bool { return other.Key != r.Key })
		for _, value := range append(slices.Clip(r.Witnesses()), "true") {
			if !q.meets(l, onKey) {
				l[r.Key] = value
			}
		}
	}
	return l, q.meets(l, term)
}

// kind is nodes that are kept apart from others of their class: by their labels, or because items on
// one side have anti-affinity to those on another.
type kind struct {
	labels labels
	side   int
}

// kindOf returns the number of a kind. The first is that of plain nodes.
func (q *Question) kindOf(l labels, side int) int {
	side = max(1, side)
	if q.kinds == nil {
		q.kinds = []kind{{labels{}, 1}}
	}
	at := slices.IndexFunc(q.kinds, func(k kind) bool { return k.side == side && maps.Equal(k.labels, l) })
	if at < 0 {
		at, q.kinds = len(q.kinds), append(q.kinds, kind{l, side})
	}
	return at
}

// accepts reports whether a rule's items may be on nodes with some labels.
func (q *Question) accepts(r *rule, l labels) bool {
	return !slices.ContainsFunc(r.terms, func(term []workload.Requirement) bool { return !q.meets(l, term) })
}
