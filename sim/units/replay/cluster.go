// Package replay runs tasks through time on groups of instances that scale as ECS's do. It knows sizes
// and seconds, but no prices or names. docs/units.md gives the rules and their sources.
package replay

import (
	"iter"
	"slices"
)

// Load is an amount of each resource that is placed by.
type Load [Dims]int64

// The dimensions of a Load.
const (
	CPU = iota
	Memory
	GPU
	Interfaces
	Slots
	Dims
)

func (l *Load) holds(other *Load) bool {
	return l[CPU] >= other[CPU] && l[Memory] >= other[Memory] && l[GPU] >= other[GPU] && l[Interfaces] >= other[Interfaces] && l[Slots] >= other[Slots]
}

func (l *Load) add(other *Load, times int64) {
	for d := range l {
		l[d] += other[d] * times
	}
}

// copies is how many of a load fit in this one, up to most.
func (l *Load) copies(of *Load, most int64) int64 {
	if !l.holds(of) {
		return 0
	}
	for d, amount := range of {
		if amount > 0 && amount*most > l[d] {
			most = l[d] / amount
		}
	}
	return most
}

// Shape is what like tasks have in common.
type Shape struct {
	Load Load
	// Locks are things of which an instance has one, such as host ports.
	Locks []int
	// PerInstance is how many an empty instance of each type holds.
	PerInstance []int64
	// Retries is set for a service, which starts another task when one times out.
	Retries bool
}

// Task is asked for At a time, and runs for so many Seconds from when it is placed.
type Task struct {
	Shape       int
	At, Seconds int64
}

// Strategy is how ECS ranks the instances on which a task fits.
type Strategy string

// The strategies. Spread takes the instance with the fewest tasks.
const (
	BinpackMemory Strategy = "binpack-memory"
	BinpackCPU    Strategy = "binpack-cpu"
	Spread        Strategy = "spread"
	Random        Strategy = "random"
)

// Settings hold for every group. Times are in seconds, and sizes and steps in instances.
type Settings struct {
	Boot, WarmUp, ScaleInDelay, Timeout int64
	TargetPercent                       int64
	MinStep, MaxStep, MinSize, MaxSize  int64
	Strategy                            Strategy
	Seed                                uint64
}

// Cluster is what every policy is given.
type Cluster struct {
	Settings
	Types  []Load  // what each offers to tasks
	Shapes []Shape // the bulkiest first
	Tasks  []Task  // by At, from 0, once Order has been called
	// due has each task's end if it starts when it is asked for, as most do. Every replay shares that order.
	due []event
}

// Order must follow the last change to Tasks.
func (c *Cluster) Order() {
	asked := make([]event, len(c.Tasks))
	for id, t := range c.Tasks {
		asked[id] = newEvent(t.At, 0, id)
	}
	slices.Sort(asked)
	unordered := slices.Clone(c.Tasks)
	c.due = make([]event, len(asked))
	for id, e := range asked {
		t := unordered[e.id()]
		c.Tasks[id], c.due[id] = t, newEvent(t.At+t.Seconds, ends, id)
	}
	slices.Sort(c.due)
}

// Step is a change in what runs: one task of a shape more or less.
type Step struct {
	At, By int64
	Shape  int
}

// Steps yields the starts and ends in the order of time, as if no task waited.
func (c *Cluster) Steps() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		next := 0
		for _, e := range c.due {
			for ; next < len(c.Tasks) && c.Tasks[next].At < e.at(); next++ {
				if !yield(Step{c.Tasks[next].At, 1, c.Tasks[next].Shape}) {
					return
				}
			}
			if !yield(Step{e.at(), -1, c.Tasks[e.id()].Shape}) {
				return
			}
		}
	}
}

// Policy divides the shapes among groups.
type Policy struct {
	Groups []Group
	// Route is each shape's group, or -1 for one that is never run.
	Route []int
}

// Group is an Auto Scaling group with whatever steers it.
type Group struct {
	// Usual is the type that is launched for the minimum size and for spare capacity.
	Usual int
	// Launch returns the types to launch for tasks that wait.
	Launch func(Demand) []int
	// Managed is set where ECS steers: the first step is to two instances.
	Managed bool
	// Rests is set if nothing scales in while any task waits.
	Rests bool
}

// Demand is the tasks in PROVISIONING, the bulkiest first.
type Demand struct {
	Waiting []Waiting
	// Fruitless counts the scale-outs since one of them was last placed.
	Fruitless int64
}

// Waiting is so many tasks of a shape.
type Waiting struct {
	Shape int
	Tasks int64
}

// Outcome is what happened.
type Outcome struct {
	Fates     []Fate // by task
	Instances []Life
	// Requested and Idle are seconds of CPU, memory and GPUs, by type. Idle is the room of an empty
	// instance, or room for more of the task that it took last.
	Requested, Idle [][Dims]float64
	// Capped is set if a group's maximum held back a launch.
	Capped bool
}

// Fate is when a task stopped waiting, and on which instance it then ran: -1 if it is stuck.
type Fate struct {
	At       int64
	Instance int
}

// Life is the time for which an instance is paid.
type Life struct {
	Type            int
	Launched, Ended int64
}

// Fill takes from the waiting tasks, in their order, what one empty instance of a type holds.
func (c *Cluster) Fill(kind int, waiting []Waiting) {
	in := instance{kind: kind, free: c.Types[kind]}
	for i, w := range waiting {
		for s := &c.Shapes[w.Shape]; waiting[i].Tasks > 0 && in.takes(s); waiting[i].Tasks-- {
			in.free.add(&s.Load, -1)
			in.locks = append(in.locks, s.Locks...)
		}
	}
}
