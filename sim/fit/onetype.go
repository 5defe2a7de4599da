package fit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

// Result is one type on one platform.
type Result struct {
	Type        string          `json:"type"`
	Platform    node.Platform   `json:"platform"`
	USDPerHour  *resource.Money `json:"usd_per_hour"`
	Nominal     resource.Vector `json:"nominal"`
	Capacity    resource.Vector `json:"capacity"`
	Allocatable resource.Vector `json:"allocatable"`
	Available   resource.Vector `json:"available"`
	// Largest is the largest request that is sure to fit.
	Largest resource.Vector `json:"largest_request"`
	Steps   []node.Step     `json:"steps"`
	Fit     *node.Fit       `json:"fit,omitempty"`
	Fleet   *node.Fleet     `json:"fleet,omitempty"`
	// Beside is the same type on the platforms that it is compared with.
	Beside []*Result `json:"beside,omitempty"`

	Shared

	node *node.Node
}

func (q *question) result(model *node.Model, n *node.Node) (*Result, []report.Finding) {
	steps, caveats := model.Explain(n.Offer)
	res := &Result{
		Type: n.Title(), Platform: model.Platform(), USDPerHour: n.Price,
		Nominal: n.Nominal, Capacity: n.Capacity, Allocatable: n.Allocatable, Available: n.Available,
		Largest: n.Largest(1), Steps: steps, node: n,
	}
	if q.pod != nil {
		res.Fit = new(n.Fit(q.pod))
		if res.Fit.PerNode > 0 {
			res.Fleet = new(q.scale.Fleet(n, *res.Fit, q.count))
		}
	}
	return res, caveats
}

func (q *question) oneType(offer catalog.Offer, shared Shared) (*report.Report, error) {
	t := q.trial()
	o, noun := t.outcomes[0], t.model.Noun()
	res, caveats := q.result(t.model, o.node)
	res.Shared = shared
	for _, model := range q.besideModels(t.model) {
		other, _ := q.result(model, model.Node(offer))
		res.Beside = append(res.Beside, other)
	}

	r := &report.Report{Result: res, Answer: q.answer(t.model, res), Figures: q.figures(t.model, res)}
	r.Sections = append(r.Sections, stepsSection(res))
	r.Add(slices.Concat(t.ruleFindings(o), q.offerFindings(o.node.Offer), caveats, t.uncheckedFinding())...)
	if res.Fit != nil {
		res.Item, r.Verdict = q.pod.Name, verdicts[o.verdict()]
		r.Add(q.fitFindings(o, noun)...)
		r.Add(differences(res)...)
		if len(o.failed) > 0 {
			res.Fit.Verdict, res.Fit.PerNode, res.Fit.SurePerNode, res.Fleet = node.No, 0, 0, nil
			r.Answer, r.Figures = fmt.Sprintf("No: %s cannot go on %s: %s.", q.phrase(noun), res.Type, t.blockers(o)), q.figures(t.model, res)
			r.Add(q.smallestChanges(t)...)
		}
		if o.verdict() != node.Fits && q.Type != "" {
			alternative, err := q.alternative(t.model, res.node)
			if err != nil {
				return nil, err
			}
			r.Add(alternative...)
		}
		if res.Fleet != nil {
			r.Sections, r.Spend = append(r.Sections, q.splitSection(res, noun)), node.Spend(res.Fleet.Cost, res.Fleet.Shares)
			res.node.Launch(&r.Launch, res.Fleet.Nodes, res.Fit.PerNode, "", catalog.OnDemand)
		}
	}
	if len(res.Beside) > 0 {
		r.Sections = append(r.Sections, besideSection(res))
	}
	if !res.Largest.IsZero() {
		r.Sections = append(r.Sections, sizesSection(res))
		if t.model.IsKubernetes() {
			r.Snippets = append(r.Snippets, largestSnippet(res))
		}
	}
	return r, nil
}

func (q *question) answer(model *node.Model, res *Result) string {
	where, noun := fmt.Sprintf("%s on %s", res.Type, res.Platform), model.Noun()
	if res.Fit == nil {
		return summary(where, res)
	}
	short := func(v resource.Vector) string { return res.node.Request(v).Phrase() }
	switch {
	case res.Fit.Verdict == node.Fits:
		return fmt.Sprintf("Yes: %s holds %s.", where, q.copies(res.Fit.PerNode, noun))
	case res.Fit.Verdict == node.Marginal && model.IsGuess():
		return fmt.Sprintf("Marginal: %s accepts %s on %s, but the real node may be short by %s.",
			res.Platform, q.phrase(noun), res.Type, short(res.Fit.SureShort))
	case res.Fit.Verdict == node.Marginal:
		return fmt.Sprintf("Marginal: %s fits %s as expected, but is short by %s on the safe estimate.",
			q.phrase(noun), where, short(res.Fit.SureShort))
	case len(res.Fit.Unsuitable) > 0:
		return fmt.Sprintf("No: %s has no GPU or slice that will do for %s.", where, q.phrase(noun))
	}
	answer := fmt.Sprintf("No: %s is short by %s for %s", where, short(res.Fit.Short), q.phrase(noun))
	switch before := res.Fit.ShortBeforeDaemons; {
	case before == res.Fit.Short:
		return answer + "."
	case before.IsZero():
		return answer + "; it would fit but for the daemons."
	default:
		return fmt.Sprintf("%s, and by %s before daemons.", answer, short(before))
	}
}

// summary is the answer when no pod is given.
func summary(where string, res *Result) string {
	if lack := res.Available.Lacks(resource.Vector{resource.Pods: 1}); !lack.IsZero() {
		return fmt.Sprintf("%s has no room for a pod: reservations and daemons leave it short of %s.", where, lack.Phrase())
	}
	memory := res.Allocatable[resource.Memory]
	parts := []string{
		fmt.Sprintf("%s of memory (%s of %s)", resource.MiBText(memory), resource.SizeText(memory), resource.SizeText(res.Nominal[resource.Memory])),
		resource.CPU.Phrase(res.Allocatable[resource.CPU]),
	}
	if pods := res.Allocatable[resource.Pods]; pods != node.Unlimited {
		parts = append(parts, resource.Plural(pods, "pod"))
	}
	return fmt.Sprintf("%s has %s allocatable.", where, suggest.List(parts, "and"))
}

func (q *question) figures(model *node.Model, res *Result) []report.Figure {
	n := res.node
	memory := n.Allocatable[resource.Memory]
	memoryNote := fmt.Sprintf("%s of %s advertised",
		resource.Percent(float64(memory)/float64(n.Nominal[resource.Memory])), resource.SizeText(n.Nominal[resource.Memory]))
	if n.Sure[resource.Memory] != n.Hoped[resource.Memory] && !model.IsGuess() && memory > 0 {
		daemons := memory - n.Available[resource.Memory]
		memoryNote = fmt.Sprintf("%s safe, %s expected",
			resource.MiBText(n.Sure[resource.Memory]+daemons), resource.MiBText(n.Hoped[resource.Memory]+daemons))
	}
	figures := []report.Figure{
		{Label: "Allocatable memory", Value: resource.MiBText(memory), Note: memoryNote},
		{Label: "Allocatable CPU", Value: resource.CPUText(n.Allocatable[resource.CPU]), Note: "of " + resource.Plural(n.VCPUs, "vCPU")},
	}
	if res.Fleet == nil && model.IsKubernetes() {
		figures = append(figures, report.Figure{
			Label: "Pods", Value: resource.Count(n.Allocatable[resource.Pods]),
			Note: resource.Count(n.Available[resource.Pods]) + " after daemons",
		})
	} else if res.Fleet != nil {
		var binding []string
		for _, d := range n.Binding(*res.Fit) {
			binding = append(binding, d.Noun())
		}
		if len(binding) == 0 {
			binding = []string{q.pod.Placement.OnePerNode()}
		}
		figures = append(figures, report.Figure{
			Label: "Per node", Value: resource.Count(res.Fit.PerNode), Note: "limited by " + suggest.List(binding, "and"),
		})
	}
	if len(n.Accelerators) > 0 {
		count, device, _ := strings.Cut(n.AcceleratorText(), " × ")
		figures = append(figures, report.Figure{Label: "Accelerators", Value: count, Note: device})
	}
	if res.Fleet != nil && q.count > 1 {
		label := fmt.Sprintf("%s for %s", resource.Plural(res.Fleet.Nodes, "node"), resource.Plural(q.count, model.Noun()))
		return append(figures, report.CostFigure(label, res.Fleet.Cost))
	}
	return append(figures, report.CostFigure("On-demand price", n.Price))
}
