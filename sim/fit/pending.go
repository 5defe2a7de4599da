package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

// FunnelStep is what one requirement does to the types.
type FunnelStep struct {
	Requirement string `json:"requirement"`
	From        string `json:"from"`
	// Alone is how many types it would remove by itself, and Removes how many of those that are left.
	Alone   int `json:"removes_alone"`
	Removes int `json:"removes"`
	Left    int `json:"left"`
}

// funnel applies the rules in turn, and then each resource of the request.
func (q *question) funnel(t *trial) []FunnelStep {
	left := slices.Clone(t.outcomes)
	var steps []FunnelStep
	apply := func(text, from string, fails func(*outcome) bool) {
		step := FunnelStep{Requirement: text, From: from, Removes: len(left)}
		for _, o := range t.outcomes {
			if fails(o) {
				step.Alone++
			}
		}
		left = slices.DeleteFunc(left, fails)
		step.Removes, step.Left = step.Removes-len(left), len(left)
		steps = append(steps, step)
	}
	for i, r := range t.rules {
		apply(r.text, r.from, func(o *outcome) bool { return slices.Contains(o.failed, i) })
	}
	if q.pod == nil {
		return steps
	}
	isDevice := func(d resource.Dim) bool { return d.Counted() && d != resource.Pods && d != resource.Interfaces }
	from := cmp.Or(q.pod.Name, "the pod")
	devices := q.pod.Need()
	for d := range resource.NumDims {
		if !isDevice(d) {
			devices.Amounts[d] = 0
		}
	}
	if !devices.IsZero() {
		apply(devices.Phrase(), from, func(o *outcome) bool {
			for d := range o.fit.Short.All() {
				if isDevice(d) {
					return true
				}
			}
			return false
		})
	}
	for d := range resource.NumDims {
		short := func(o *outcome) bool { return o.fit.Short[d] > 0 }
		if !isDevice(d) && slices.ContainsFunc(t.outcomes, short) {
			apply(d.Phrase(q.pod.Request[d]), from, short)
		}
	}
	return steps
}

func funnelSection(steps []FunnelStep, all int) report.Section {
	s := report.Section{ID: "requirements", Title: "What each requirement removes", Note: "Instance types, with the requirements taken in turn. By itself is what one would remove without the others."}
	s.Table.Columns = []report.Column{
		{Title: "Requirement"}, {Title: "From", Detail: true},
		{Title: "Removes", Numeric: true}, {Title: "Left", Numeric: true}, {Title: "By itself", Numeric: true},
	}
	chart := report.Waterfall{Name: "Types", Unit: "Instance types"}
	bar := func(label string, from, to int, part report.Part, shown int) {
		chart.Steps = append(chart.Steps, report.WaterfallStep{
			Label: label, From: float64(from), To: float64(to), Part: part, Text: resource.Count(int64(shown)),
		})
	}
	bar("Linux types sold", 0, all, "", all)
	left := all
	for _, step := range steps {
		s.Table.Rows = append(s.Table.Rows, report.Row{Strong: step.Left == 0 && step.Removes > 0, Cells: []report.Cell{
			report.Text(step.Requirement), report.Text(step.From),
			report.Int(int64(step.Removes)), report.Int(int64(step.Left)), report.Int(int64(step.Alone)),
		}})
		bar(step.Requirement, step.Left, step.Left+step.Removes, report.Platform, -step.Removes)
		left = step.Left
	}
	bar("Left", 0, left, "", left)
	s.Charts = []report.Chart{chart}
	return s
}

// blockers words all that keeps the pod off one type.
func (t *trial) blockers(o *outcome) string {
	var parts []string
	for _, i := range o.failed {
		parts = append(parts, t.rules[i].text)
	}
	if short := o.shortfall(); !short.IsZero() {
		parts = append(parts, "short by "+o.node.Request(short).Phrase())
	}
	return strings.Join(parts, "; ")
}

// shortfall is by the estimate in use or, where that passes, by the most cautious.
func (o *outcome) shortfall() resource.Vector {
	if o.fit.Short.IsZero() {
		return o.fit.SureShort
	}
	return o.fit.Short
}

// maxChanges is how many different ways out the answer offers.
const maxChanges = 3

// smallestChanges gives the nearest type for each different set of changes, the smallest first.
func (q *question) smallestChanges(t *trial) []report.Finding {
	var findings []report.Finding
	seen := map[string]bool{}
	for _, o := range t.outcomes {
		if o.changes() > t.outcomes[0].changes() || len(findings) == maxChanges {
			break
		}
		smaller, possible := q.smaller(o)
		kind := fmt.Sprint(o.failed, o.miss > 0)
		if seen[kind] || !possible {
			continue
		}
		seen[kind] = true
		f := report.Finding{Level: report.Info, Code: "change"}
		var changes []string
		for _, i := range o.failed {
			changes = append(changes, t.rules[i].change(o.node))
			if t.rules[i].include && o.changes() == 1 {
				f.Try = report.Setting("include", q.Including(t.held[o.node.Name]))
			}
		}
		if o.miss > 0 {
			changes = append(changes, "request at most "+smaller.Phrase())
			if len(o.failed) == 0 {
				f.Try = q.resize(smaller)
			}
		}
		f.Message = fmt.Sprintf("%s%s would hold it after %s.", describe(o.node), priceClause(o.node), resource.Plural(len(changes), "change"))
		f.Fix = report.Capital(suggest.List(changes, "and")) + "."
		findings = append(findings, f)
	}
	return findings
}

func priceClause(n *node.Node) string {
	if n.Price == nil {
		return ""
	}
	return fmt.Sprintf(", at %s an hour,", n.Price)
}

func (t *trial) missesSection() report.Section {
	s := report.Section{ID: "misses", Title: "Nearest misses"}
	s.Table.Columns = []report.Column{
		{Title: "Type"}, {Title: "Blocked by", Wrap: true}, {Title: "Price", Unit: "USD/h", Numeric: true}, {Title: "Accelerators", Detail: true},
	}
	for _, o := range t.outcomes[:min(len(t.outcomes), leadingOptions)] {
		s.Table.Append(typeCell(o.node.Title()), report.Text(t.blockers(o)), report.Price(o.node.Price), report.Text(o.node.AcceleratorText()))
	}
	return s
}

// reportPending answers for a pod that no type holds.
func (q *question) reportPending(r *report.Report, t *trial, funnel []FunnelStep) {
	r.Verdict = report.No
	if len(t.outcomes) == 0 {
		r.Answer = fmt.Sprintf("No: no type that %s sells passes the filters.", q.region.Name)
		return
	}
	subject := "no candidate type holds " + q.phrase(t.model.Noun())
	if t.pool.Name != "" {
		subject = fmt.Sprintf("%s stays pending in %s", q.phrase("pod"), t.title())
	}
	// The nearest type that the rules allow says more than one which they do not.
	i := slices.IndexFunc(t.outcomes, func(o *outcome) bool { return len(o.failed) == 0 })
	switch {
	case i < 0:
		last := funnel[slices.IndexFunc(funnel, func(s FunnelStep) bool { return s.Left == 0 })]
		r.Answer = fmt.Sprintf("No: %s. %q, from %s, removes the last %s.", subject, last.Requirement, last.From, resource.Plural(last.Removes, "type"))
		r.Add(t.ruleFindings(t.outcomes[0])...)
	case t.outcomes[i].fit.Verdict == node.Marginal:
		r.Verdict = report.Marginal
		r.Answer = fmt.Sprintf("Marginal: %s fits %s as expected, but no type on the safe estimate.", q.phrase(t.model.Noun()), t.outcomes[i].node.Title())
	default:
		r.Answer = fmt.Sprintf("No: %s. The nearest type allowed, %s, is %s.", subject, t.outcomes[i].node.Title(), t.blockers(t.outcomes[i]))
	}
	if i >= 0 {
		sizes := q.fitFindings(t.outcomes[i], t.model.Noun())
		for j := range sizes {
			sizes[j].Fix, sizes[j].Try = "", nil // the changes below give them
		}
		r.Add(sizes...)
	}
	if len(q.places) > 1 {
		r.Answer += fmt.Sprintf(" None of the %d pools takes it, and this one comes nearest.", len(q.places))
	}
	r.Add(q.smallestChanges(t)...)
	r.Sections = append(r.Sections, funnelSection(funnel, len(t.outcomes)), t.missesSection())
}

// ruleFindings names each rule that keeps the pod off one type.
func (t *trial) ruleFindings(o *outcome) []report.Finding {
	var findings []report.Finding
	for _, i := range o.failed {
		r := t.rules[i]
		findings = append(findings, report.Finding{
			Level: report.Error, Code: "requirement",
			Message: fmt.Sprintf("%s is ruled out by %q, from %s.", o.node.Title(), r.text, r.from),
		})
	}
	return findings
}

// poolFindings checks what a pool demands of its types together, and of all the pod's copies.
func (q *question) poolFindings(t *trial, passing []*outcome) []report.Finding {
	var findings []report.Finding
	for _, r := range t.pool.Requirements {
		values := map[string]bool{}
		for _, o := range passing {
			labels, _ := t.model.Label(o.node.Offer, r.Key)
			for _, value := range labels {
				if r.Matches(value, !node.IsAbsent(value)) {
					values[value] = true
				}
			}
		}
		if have := int64(len(values)); have > 0 && have < r.MinValues {
			findings = append(findings, report.Finding{
				Level: report.Error, Code: "min-values", Need: &r.MinValues, Have: &have,
				Message: fmt.Sprintf("%s demands %d values of %s, and the types that hold the pod have %d.", t.title(), r.MinValues, r.Key, have),
				Fix:     fmt.Sprintf("Lower its minValues to %d.", have),
			})
		}
	}
	for d := range resource.NumDims {
		limit, set := t.pool.Limits[d]
		if !set {
			continue
		}
		least := int64(math.MaxInt64)
		for _, o := range passing {
			least = min(least, resource.CeilDiv(q.count, o.fit.PerNode)*o.node.Capacity[d])
		}
		if least > limit.Amount {
			findings = append(findings, report.Finding{
				Level: report.Error, Code: "pool-limit", Need: &least, Have: &limit.Amount,
				Message: fmt.Sprintf("%s need nodes with %s on the type that takes least, and %s stops at %s.",
					resource.Plural(q.count, "pod"), d.Phrase(least), t.title(), d.Amount(limit.Amount)),
				Fix: fmt.Sprintf("Raise the limit to %s, plus what the pool already runs.", d.Amount(least)),
			})
		}
	}
	return findings
}

// uncheckedFinding says which labels the answer takes on trust.
func (t *trial) uncheckedFinding() []report.Finding {
	if len(t.outcomes) == 0 {
		return nil
	}
	keys := t.unchecked(t.term, t.outcomes[0].node)
	if len(keys) == 0 {
		return nil
	}
	return []report.Finding{{
		Level: report.Unknown, Code: "labels",
		Message: fmt.Sprintf("Nothing here decides %s, so nodes are taken to be labelled as asked.", suggest.Some(keys)),
	}}
}
