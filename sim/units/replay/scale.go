package replay

// A group is looked at on the minute, as CapacityProviderReservation is published, but only in those
// minutes in which something could follow.

import (
	"math"
	"slices"

	"github.com/headroom/headroom/resource"
)

const (
	minute = 60
	never  = math.MaxInt64
)

type group struct {
	Group
	id       int
	withRoom index
	// least is the least of each resource that a task needs.
	least Load
	// size counts instances from their launch, and busy those with tasks. empty are the others that have booted.
	size, busy int64
	empty      []*instance
	waiting    []int // shapes, in order
	fruitless  int64
	// tickAt is the next look, and lowSince the first of the readings in a row that were under the target.
	tickAt, warmUntil, lowSince int64
}

func (r *run) start(p Policy) {
	for id, each := range p.Groups {
		g := &group{Group: each, id: id, tickAt: never, lowSince: never}
		for d := range g.least {
			g.least[d] = math.MaxInt64
			for shape, to := range p.Route {
				if to == id {
					g.least[d] = min(g.least[d], r.Shapes[shape].Load[d])
				}
			}
		}
		r.groups = append(r.groups, g)
		// The minimum is there from the start.
		for range r.MinSize {
			in := r.launch(g, g.Usual)
			g.setEmpty(in, true)
			r.index(in)
		}
	}
}

func (g *group) setEmpty(in *instance, empty bool) {
	if empty {
		in.emptyAt, g.empty = len(g.empty), append(g.empty, in)
		return
	}
	last := g.empty[len(g.empty)-1]
	g.empty[in.emptyAt], last.emptyAt = last, in.emptyAt
	g.empty = g.empty[:len(g.empty)-1]
}

// desired is the size that target tracking steers to when so many instances are needed.
func (r *run) desired(needed int64) int64 {
	return max(r.MinSize, min(r.MaxSize, resource.CeilDiv(100*needed, r.TargetPercent)))
}

// wake has the group looked at on the first whole minute from a time.
func (r *run) wake(g *group, at int64) {
	if at = resource.CeilDiv(at, minute) * minute; at < g.tickAt {
		g.tickAt = at
		r.schedule(at, ticks, g.id)
	}
}

// notice wakes a group whose next reading would differ from its last.
func (r *run) notice(g *group) {
	desired := r.desired(g.busy)
	if len(g.waiting) > 0 || desired > g.size || (desired < g.size) != (g.lowSince != never) {
		r.wake(g, r.now)
	}
}

func (r *run) tick(g *group) {
	if r.now != g.tickAt {
		return
	}
	if g.tickAt = never; len(g.waiting) == 0 {
		g.fruitless = 0
	}
	desired := r.desired(g.busy)
	if len(g.waiting) > 0 || desired > g.size {
		if r.now < g.warmUntil {
			g.lowSince = never
			r.wake(g, g.warmUntil)
			return
		}
		if r.scaleOut(g) {
			g.lowSince, g.warmUntil = never, r.now+max(r.WarmUp, r.Boot, 1)
			r.wake(g, g.warmUntil)
			return
		}
	}
	if desired >= g.size || g.Rests && len(g.waiting) > 0 {
		g.lowSince = never
		return
	}
	if g.lowSince = min(g.lowSince, r.now); r.now < g.lowSince+r.ScaleInDelay {
		r.wake(g, g.lowSince+r.ScaleInDelay)
		return
	}
	// Under half of the group goes in one minute.
	for range min(g.size-desired, int64(len(g.empty)), max(1, (g.size-1)/2)) {
		in := g.empty[len(g.empty)-1]
		g.setEmpty(in, false)
		g.withRoom.drop(in)
		r.end(in)
	}
	r.wake(g, r.now+1)
}

// scaleOut launches what the policy and the target ask for, and reports whether that was anything.
func (r *run) scaleOut(g *group) bool {
	if g.size == r.MaxSize {
		r.Capped = true
		return false
	}
	var kinds []int
	if len(g.waiting) > 0 {
		demand := Demand{Fruitless: g.fruitless}
		for _, shape := range g.waiting {
			demand.Waiting = append(demand.Waiting, Waiting{shape, int64(len(r.queues[shape]))})
		}
		kinds = g.Launch(demand)
	}
	count := r.desired(g.busy) - g.size
	if len(kinds) > 0 {
		step := max(r.MinStep, min(r.MaxStep, int64(len(kinds))))
		if count = r.desired(g.size+step) - g.size; g.Managed && g.size == 0 {
			count = min(2, r.MaxSize)
		}
		r.Capped = r.Capped || g.size+step > r.MaxSize
		kinds = kinds[:min(int64(len(kinds)), step, count)]
	}
	if count <= 0 {
		return false
	}
	for _, kind := range append(kinds, slices.Repeat([]int{g.Usual}, int(count)-len(kinds))...) {
		r.schedule(r.now+r.Boot, boots, r.launch(g, kind).id)
	}
	g.fruitless++
	return true
}

func (r *run) launch(g *group, kind int) *instance {
	in := &instance{id: len(r.all), kind: kind, group: g, free: r.Types[kind], since: r.now, priority: r.random.Uint32()}
	r.all, r.Instances = append(r.all, in), append(r.Instances, Life{kind, r.now, -1})
	g.size++
	return in
}

func (r *run) end(in *instance) {
	r.account(in)
	r.Instances[in.id].Ended = r.now
	in.group.size--
}
