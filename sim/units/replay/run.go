package replay

import (
	"container/heap"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// mostProvisioning is ECS's quota on a cluster's tasks in PROVISIONING.
const mostProvisioning = 500

type run struct {
	*Cluster
	*Outcome
	route  []int
	groups []*group
	all    []*instance
	events events
	now    int64
	random *rand.Rand
	// queues holds each shape's tasks in PROVISIONING, which fit on no instance. Any beyond the quota are outside.
	queues       [][]int
	provisioning int
	outside      []int
}

// Run replays every task to its end. It returns the context's error if that ends first.
func (c *Cluster) Run(ctx context.Context, p Policy) (*Outcome, error) {
	r := &run{
		Cluster: c, route: p.Route, queues: make([][]int, len(c.Shapes)), random: rand.New(rand.NewPCG(c.Seed, 7)),
		Outcome: &Outcome{Fates: make([]Fate, len(c.Tasks)), Requested: make([][Dims]float64, len(c.Types)), Idle: make([][Dims]float64, len(c.Types))},
	}
	for i := range r.Fates {
		r.Fates[i] = Fate{-1, -1}
	}
	r.start(p)
	for next, due, step := 0, c.due, 0; len(due) > 0 || len(r.events) > 0; step++ {
		if step%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var e event
		scheduled := len(due) == 0 || len(r.events) > 0 && r.events[0] < due[0]
		if scheduled {
			e = r.events[0]
		} else {
			e = due[0]
		}
		if next < len(c.Tasks) && r.arrivesBefore(c.Tasks[next].At, e) {
			r.now = c.Tasks[next].At
			r.ask(next)
			next++
			continue
		}
		if scheduled {
			heap.Pop(&r.events)
		} else if due = due[1:]; !r.onTime(e.id()) {
			continue
		}
		r.now = e.at()
		r.handle(e)
		for len(r.outside) > 0 && r.provisioning < mostProvisioning {
			task := r.outside[0]
			r.outside = r.outside[1:]
			r.ask(task)
		}
	}
	for _, in := range r.all {
		if r.Instances[in.id].Ended < 0 {
			r.end(in)
		}
	}
	return r.Outcome, nil
}

func (r *run) arrivesBefore(at int64, e event) bool {
	return at < e.at() || at == e.at() && e.kind() == ticks
}

func (r *run) schedule(at int64, kind, id int) {
	r.events = append(r.events, newEvent(at, kind, id))
	heap.Fix(&r.events, len(r.events)-1)
}

func (r *run) handle(e event) {
	switch id := e.id(); e.kind() {
	case ends:
		in, s := r.all[r.Fates[id].Instance], &r.Shapes[r.Tasks[id].Shape]
		r.change(in, s, -1)
		r.offer(in)
	case boots:
		r.all[id].group.setEmpty(r.all[id], true)
		r.offer(r.all[id])
	case timesOut:
		if r.Fates[id].At < 0 {
			r.timeOut(id)
		}
	case ticks:
		r.tick(r.groups[id])
	}
}

// ask places a task, or has it wait.
func (r *run) ask(task int) {
	shape := r.Tasks[task].Shape
	if r.route[shape] < 0 {
		r.Fates[task].At = r.now
		return
	}
	g := r.groups[r.route[shape]]
	if len(r.queues[shape]) == 0 {
		if in := g.withRoom.first(&r.Shapes[shape]); in != nil {
			r.place(task, in)
			r.index(in)
			r.notice(g)
			return
		}
	}
	if r.provisioning == mostProvisioning {
		r.outside = append(r.outside, task)
		return
	}
	if at, found := slices.BinarySearch(g.waiting, shape); !found {
		g.waiting = slices.Insert(g.waiting, at, shape)
	}
	r.queues[shape] = append(r.queues[shape], task)
	r.provisioning++
	r.schedule(r.now+r.Timeout, timesOut, task)
	r.wake(g, r.now)
}

func (r *run) timeOut(task int) {
	t := r.Tasks[task]
	g, queue := r.groups[r.route[t.Shape]], r.queues[t.Shape]
	// Any before it time out in this same second, so their order does not matter.
	queue[slices.Index(queue, task)] = queue[0]
	r.queues[t.Shape] = queue[1:]
	r.provisioning--
	if len(r.queues[t.Shape]) == 0 {
		g.waiting = slices.DeleteFunc(g.waiting, func(shape int) bool { return shape == t.Shape })
	}
	if r.Shapes[t.Shape].Retries && r.now < t.At+t.Seconds {
		r.outside = append(r.outside, task)
	} else {
		r.Fates[task].At = r.now
	}
	r.wake(g, r.now)
}

// offer gives an instance's new room to the tasks that wait, the bulkiest first.
func (r *run) offer(in *instance) {
	g := in.group
	g.waiting = slices.DeleteFunc(g.waiting, func(shape int) bool {
		queue := &r.queues[shape]
		for len(*queue) > 0 && in.takes(&r.Shapes[shape]) {
			r.place((*queue)[0], in)
			*queue, r.provisioning, g.fruitless = (*queue)[1:], r.provisioning-1, 0
		}
		return len(*queue) == 0
	})
	r.index(in)
	r.notice(g)
}

func (r *run) place(task int, in *instance) {
	t := r.Tasks[task]
	r.change(in, &r.Shapes[t.Shape], 1)
	if r.Fates[task] = (Fate{r.now, in.id}); !r.onTime(task) {
		r.schedule(r.now+t.Seconds, ends, task)
	}
}

// onTime reports whether a task started when it was asked for, and so ends when it is due.
func (r *run) onTime(task int) bool {
	return r.Fates[task].Instance >= 0 && r.Fates[task].At == r.Tasks[task].At
}

// change adds a task to an instance, or takes one off. The instance is then out of the index.
func (r *run) change(in *instance, s *Shape, by int64) {
	r.account(in)
	in.group.withRoom.drop(in)
	in.free.add(&s.Load, -by)
	if by > 0 {
		in.last, in.locks = s, append(in.locks, s.Locks...)
	} else if len(s.Locks) > 0 {
		in.locks = slices.DeleteFunc(in.locks, func(lock int) bool { return slices.Contains(s.Locks, lock) })
	}
	if in.tasks += by; in.tasks == max(0, by) {
		in.group.setEmpty(in, by < 0)
		in.group.busy += by
	}
}

// account adds up an instance's use since it last changed.
func (r *run) account(in *instance) {
	seconds := float64(r.now - in.since)
	if in.since = r.now; seconds == 0 {
		return
	}
	idle := in.free
	if in.tasks > 0 {
		if idle = (Load{}); in.takes(in.last) {
			idle.add(&in.last.Load, in.free.copies(&in.last.Load, in.last.PerInstance[in.kind]))
		}
	}
	capacity, requested, unused := &r.Types[in.kind], &r.Requested[in.kind], &r.Idle[in.kind]
	for d := range GPU + 1 {
		requested[d] += float64(seconds * float64(capacity[d]-in.free[d]))
		unused[d] += float64(seconds * float64(idle[d]))
	}
}

// index makes an instance one that tasks can find, unless it is too full for any.
func (r *run) index(in *instance) {
	if !in.free.holds(&in.group.least) {
		return
	}
	switch r.Strategy {
	case BinpackMemory:
		in.key = in.free[Memory]
	case BinpackCPU:
		in.key = in.free[CPU]
	case Spread:
		in.key = in.tasks
	case Random:
		in.key = r.random.Int64N(math.MaxInt64)
	}
	in.group.withRoom.add(in)
}
