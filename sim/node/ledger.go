package node

import (
	"fmt"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// Stage is one total or deduction on the way from the API's figures to what pods can have.
type Stage int

// The stages, in the order in which they apply.
const (
	Nominal Stage = iota
	Hypervisor
	Capacity
	KubeReserved
	SystemReserved
	Eviction
	HugePages
	Allocatable
	Daemons
	Available
	NumStages
)

var stageTitles = [NumStages]string{
	Nominal:        "Advertised",
	Hypervisor:     "Hypervisor and kernel",
	Capacity:       "Capacity",
	KubeReserved:   "Kubelet reserve",
	SystemReserved: "System reserve",
	Eviction:       "Eviction threshold",
	HugePages:      "Huge pages",
	Allocatable:    "Allocatable",
	Daemons:        "Daemons",
	Available:      "Available",
}

func (s Stage) String() string { return stageTitles[s] }

// MarshalText writes the stage's title.
func (s Stage) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// IsTotal tells a running total from a deduction.
func (s Stage) IsTotal() bool {
	return s == Nominal || s == Capacity || s == Allocatable || s == Available
}

// Part is the part of the waste split that a deduction goes to.
func (s Stage) Part() report.Part {
	if s == Daemons {
		return report.Daemons
	}
	return report.Platform
}

// Step is a stage as it applies to one node.
type Step struct {
	Stage   Stage           `json:"name"`
	IsTotal bool            `json:"is_total"`
	Amount  resource.Vector `json:"amount"`
	Reasons []Reason        `json:"reasons,omitempty"`
}

// Reason explains a part of a step.
type Reason struct {
	Amount resource.Vector `json:"amount"`
	Text   string          `json:"text"`
}

// ledger is a platform's worksheet for one node. Reasons are worded only when explain is set, since
// a ranking derives a thousand nodes and shows none of them.
type ledger struct {
	catalog.Offer
	*Options
	pool     *workload.Pool
	measured *workload.Node // nil if the user has no node of the type
	estimate Estimate
	explain  bool

	left, nominal, capacity, allocatable resource.Vector

	gpus     sharing
	steps    []Step
	findings []report.Finding
}

// only returns a vector with one resource.
func only(d resource.Dim, n int64) (v resource.Vector) {
	v[d] = n
	return v
}

// give adds to the advertised figures.
func (l *ledger) give(amount resource.Vector, why string, args ...any) {
	l.left = l.left.Add(amount)
	l.nominal = l.nominal.Add(amount)
	l.record(Nominal, amount, why, args)
}

// take deducts from what is left.
func (l *ledger) take(stage Stage, amount resource.Vector, why string, args ...any) {
	l.left = l.left.Sub(amount)
	l.record(stage, amount, why, args)
}

// giveOf is give for one resource.
func (l *ledger) giveOf(d resource.Dim, n int64, why string, args ...any) {
	l.nominal[d] += n
	if l.left[d] += n; l.explain {
		l.record(Nominal, only(d, n), why, args)
	}
}

// takeOf is take for one resource.
func (l *ledger) takeOf(stage Stage, d resource.Dim, n int64, why string, args ...any) {
	if l.left[d] -= n; l.explain {
		l.record(stage, only(d, n), why, args)
	}
}

// total notes what is left at this point.
func (l *ledger) total(stage Stage) {
	switch stage {
	case Capacity:
		l.capacity = l.left
	case Allocatable:
		l.allocatable = l.left
	}
	if l.explain {
		l.steps = append(l.steps, Step{Stage: stage, IsTotal: true, Amount: l.left})
	}
}

func (l *ledger) record(stage Stage, amount resource.Vector, why string, args []any) {
	if !l.explain || amount.IsZero() {
		return
	}
	i := slices.IndexFunc(l.steps, func(s Step) bool { return s.Stage == stage })
	if i < 0 {
		i = len(l.steps)
		l.steps = append(l.steps, Step{Stage: stage, IsTotal: stage.IsTotal()})
	}
	step := &l.steps[i]
	step.Amount = step.Amount.Add(amount)
	if text := fmt.Sprintf(why, args...); text != "" {
		step.Reasons = append(step.Reasons, Reason{Amount: amount, Text: text})
	}
}

// note records something uncertain or surprising about this node.
func (l *ledger) note(level report.Level, code, format string, args ...any) {
	if l.explain {
		l.findings = append(l.findings, report.Finding{Level: level, Code: code, Message: fmt.Sprintf(format, args...)})
	}
}
