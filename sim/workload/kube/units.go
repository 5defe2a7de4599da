package kube

import (
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// unit is the groups that are counted for one workload.
type unit []*group

// chooseGroups drops each group whose pods another tells of better, and returns the rest by unit.
func (r *reader) chooseGroups() *index[unit] {
	units := &index[unit]{}
	// Running pods may not say which workload their owner is part of, but the owner does.
	var owners, covered index[bool]
	for _, owner := range r.running {
		owners.put(owner, true)
	}
	for _, g := range r.groups {
		if _, running := owners.find(g.object); running && g.source != dumped && g.unit.part == "" && g.unit.kind != "Pod" {
			covered.put(g.unit, true)
		}
	}
	for level := dumped; level <= derived; level++ {
		for _, g := range r.groups {
			if g.source == level && !g.dropped {
				isCovered, _ := covered.find(g.unit)
				r.choose(g, units, isCovered)
			}
		}
	}
	return units
}

func (r *reader) choose(g *group, units *index[unit], covered bool) {
	better, _ := units.find(g.unit)
	switch {
	case len(better) > 0 && better[0].source < g.source:
		g.dropped = true
		if better[0].source == dumped && g.source != derived {
			better.inherit(g)
		}
	case covered && g.source != dumped:
		g.dropped = true
	default:
		units.put(g.unit, append(units.exact[g.unit], g))
		return
	}
	if len(better) > 0 && better[0].source != dumped {
		r.found.Skip(g.object.kind, "is counted through another object", 1)
		return
	}
	r.found.Skip(g.object.kind, "is counted through its pods", 1)
	r.notes.add(podsCounted, g.unit.title())
}

// inherit gives dumped pods what only their controller knows.
func (u unit) inherit(controller *group) {
	for _, g := range u {
		g.object = controller.object
		if g.Team == "" {
			g.Team = controller.Team
		}
		if g.daemon {
			g.Placement.NodeAffinity = controller.Placement.NodeAffinity
		}
	}
	if !u[0].daemon && controller.unit.kind != "CronJob" {
		u.setRange(controller.counts())
	}
}

// setRange spreads a range over groups whose current counts stay. The largest is the one that grows.
func (u unit) setRange(c counts) {
	largest := slices.MaxFunc(u, func(a, b *group) int { return int(a.Count - b.Count) })
	for _, g := range u {
		g.Min, g.Max, g.Unbounded = min(c.least, g.Count), g.Count, false
		c.least, c.most = c.least-g.Min, c.most-g.Count
	}
	largest.Max += max(c.most, 0)
	if largest.Unbounded = c.unbounded; c.unbounded {
		largest.Max = largest.Count
	}
}

// addItems names the groups that are counted, and adds them to the set in the order of the files.
// It reuses the slice of ownItems.
func (r *reader) addItems(set *workload.Set, items []workload.Item) error {
	groups := slices.DeleteFunc(r.groups, func(g *group) bool { return g.dropped })
	names := workload.NewNames(set)
	var copies int64
	for _, g := range groups {
		if copies += g.Max; g.Max > resource.MaxCount {
			return g.faultf("%s has more than the limit of %s", g.unit.title(), resource.Plural(resource.MaxCount, "pod"))
		} else if copies > workload.MaxCopies {
			return g.faultf("with %s, the files can grow past the limit of %s", g.unit.title(), resource.Plural(workload.MaxCopies, "pod"))
		}
		g.Name, g.Kind = names.Take(g.unit.title(), defaulted(g.unit.namespace)), g.unit.kind
		r.complete(g)
	}
	if err := resolveApart(groups); err != nil {
		return err
	}
	items = items[:0]
	for _, g := range groups {
		if g.daemon {
			set.Daemons = append(set.Daemons, *g.Item)
		} else {
			items = append(items, *g.Item)
		}
	}
	set.AddItems(items)
	return nil
}

func (r *reader) complete(g *group) {
	if g.Team == "" {
		g.Team = defaulted(g.unit.namespace)
		if r.teamLabel != "" {
			r.notes.add(noTeamLabel, g.Name)
		}
	}
	if g.unit.kind == "DaemonSet" && g.object.kind == "Pod" {
		r.notes.add(lostAffinity, g.Name)
	}
	r.joinVolumes(g)
}
