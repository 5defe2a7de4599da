package workload

import (
	"fmt"
	"time"

	"github.com/headroom/headroom/resource"
)

// Origin is the scheduler that an item was written for.
type Origin string

// A table's rows could be for any scheduler.
const (
	Kubernetes Origin = "kubernetes"
	ECS        Origin = "ecs"
	Slurm      Origin = "slurm"
	Table      Origin = "table"
)

// Item is some pods, tasks or jobs that are alike.
type Item struct {
	// Name is short and for people: "frontend", "ray/workers". It is unique within a Set.
	Name   string `json:"name"`
	Kind   string `json:"kind"` // "Deployment", "task definition", "job", "row"
	Origin Origin `json:"origin"`
	Team   string `json:"team,omitempty"`
	Batch  bool   `json:"batch,omitempty"` // runs to completion; otherwise it is a service

	// Min <= Count <= Max. For an item with Runs, all three are the copies over all its runs.
	Count int64 `json:"count"`
	Min   int64 `json:"min"`
	Max   int64 `json:"max"`
	// Unbounded is set if the item may grow without limit. Max is then only Count.
	Unbounded bool `json:"unbounded,omitempty"`

	// Request is that of one copy, and includes its one pod slot.
	Request resource.Vector  `json:"request"`
	GPUs    resource.GPUNeed `json:"gpu_need,omitzero"`
	// Usage is what one copy really uses, in CPU and memory. A zero amount is unknown.
	Usage resource.Vector `json:"usage,omitzero"`

	// RanOn are the instance types under its GPUs, where a dump has both the pods and their nodes.
	RanOn []string `json:"ran_on,omitempty"`

	Volumes   []Volume  `json:"volumes,omitempty"`
	Placement Placement `json:"placement,omitzero"`
	// Runs say when the copies run. An item without them runs all the time.
	Runs []Run `json:"runs,omitempty"`
	// Unmodelled names what the item asks for that headroom does not check: "example.com/fpga",
	// "required pod affinity", "memberOf constraint".
	Unmodelled []string `json:"unmodelled,omitempty"`
}

// Need returns the request of one copy, whole.
func (i *Item) Need() resource.Request { return resource.Request{Amounts: i.Request, GPUs: i.GPUs} }

// Accelerated reports whether the item asks for a GPU or another accelerator, or for a part of one.
func (i *Item) Accelerated() bool {
	for d := range i.Request.All() {
		if d.Counted() && d != resource.Pods && d != resource.Interfaces && d != resource.EFA {
			return true
		}
	}
	return i.GPUs.Memory > 0 || i.GPUs.ShareMilli > 0
}

// Attachments counts the volumes that tie a copy to one zone, and take a slot on its node.
func (i *Item) Attachments() (n int64) {
	for _, v := range i.Volumes {
		if !v.Shared {
			n++
		}
	}
	return n
}

// Unsized reports whether the item requests neither CPU nor memory, so that any fit would be a guess.
func (i *Item) Unsized() bool { return i.Request[resource.CPU] == 0 && i.Request[resource.Memory] == 0 }

// Run is a time in which some copies run, from Start up to but not including End. Both are in
// seconds: since 1970 where the file gave dates, and otherwise as given.
type Run struct {
	Start  int64 `json:"start"`
	End    int64 `json:"end"`
	Copies int64 `json:"copies"`
}

// Volume is a persistent volume that each copy attaches.
type Volume struct {
	Bytes int64  `json:"bytes,omitempty"` // 0 if the claim was not among the files
	Class string `json:"class,omitempty"`
	// Shared is set for a claim that many nodes may mount, which takes no attachment.
	Shared bool `json:"shared,omitempty"`
}

// Noun is what one copy of the set's items is called.
func (s *Set) Noun() string {
	switch s.Origin() {
	case ECS:
		return "task"
	case Slurm:
		return "job"
	default:
		return "pod"
	}
}

// Origin is the scheduler of the set's items. Rows of tables go with any, and a mix is Kubernetes.
func (s *Set) Origin() Origin {
	origin := Table
	for _, items := range [][]Item{s.Items, s.Daemons} {
		for i := range items {
			if each := items[i].Origin; origin == Table {
				origin = each
			} else if each != Table && each != origin {
				return Kubernetes
			}
		}
	}
	return origin
}

// When words a time of a run: a date if it is after 2001, and otherwise the time from the start.
func When(seconds int64) string {
	const firstDate, day = 1_000_000_000, 24 * 60 * 60
	at := time.Unix(seconds, 0).UTC()
	if seconds >= firstDate {
		return at.Format("on 2006-01-02 at 15:04")
	}
	return fmt.Sprintf("on day %d at %s", seconds/day+1, at.Format("15:04"))
}
