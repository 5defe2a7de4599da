package pack

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/report"
)

func (q *Question) report(s *study) (r *report.Report, err error) {
	res := q.result(s.plan)
	q.setBound(res, s.plan, s.bare.Bound)
	res.Unplaced = q.explainAll(s)
	q.compare(s, res)
	q.addWhatIfs(s, res)
	r = &report.Report{Result: res, Verdict: verdict(s.plan, res)}
	r.Answer, r.Launch, r.Spend = q.answer(s, res, r.Verdict), q.launch(res), q.spend(res)
	add := func(wanted bool, section func(*Result) report.Section) {
		if wanted {
			r.Sections = append(r.Sections, section(res))
		}
	}
	if res.nodes > 0 {
		r.Figures = q.figures(s, res)
		add(len(res.Fleets) > 1, q.comparisonSection)
		add(true, q.typesSection)
		add(len(res.Savings) > 0, q.savingsSection)
		add(len(res.GPUModels) > 1, q.modelsSection)
		add(true, q.patternsSection)
		add(true, q.wasteSection)
		add(true, q.groupsSection)
		r.DefaultTable = "nodes"
	}
	if s.today != nil {
		var items []int
		res.More, items = q.moreOnToday(s.today)
		r.Sections = append(r.Sections, q.moreSection(res.More, items))
	}
	add(len(res.Unplaced) > namedUnplaced || res.nodes == 0, unplacedSection)
	r.Add(q.findings(s, res)...)
	r.Snippets, err = q.exports(s, res)
	return r, err
}

func verdict(plan *layout.Plan, res *Result) report.Verdict {
	switch {
	case !plan.Whole():
		return report.No
	case slices.ContainsFunc(res.Nodes, func(p *Pattern) bool { return p.doubtful }):
		return report.Marginal
	default:
		return report.Yes
	}
}

func (q *Question) answer(s *study, res *Result, verdict report.Verdict) string {
	noun := q.Model.Noun()
	var lost int64
	var names []string
	for _, u := range res.Unplaced {
		lost, names = lost+u.Count, append(names, u.Name)
	}
	refusal := fmt.Sprintf("No: there is no node for %s of %s.", resource.Plural(lost, noun), suggest.Some(names))
	if res.copies == 0 && lost > 0 {
		return refusal
	}
	work := resource.Plural(res.copies, noun)
	if res.At != nil {
		work = "the peaks (" + work + " at the first)"
	}
	lead := "The plan for " + work
	switch {
	case lost > 0:
		lead = refusal + " The plan for the rest"
	case verdict == report.No:
		lead = "No: there is no room for the spare nodes. Without them, the plan for " + work
	case verdict == report.Marginal:
		lead = "Marginal: the plan for " + work
	}
	text := fmt.Sprintf("%s is %s%s", lead, res.fleetText(), costClause(res.USDPerHour))
	if q.KeepNodes {
		text = fmt.Sprintf("%s is %s", lead, res.purchaseText())
	}
	switch kept := q.precautions(s); {
	case q.Problem.Policy == layout.Policy{}:
		text += res.proofText() + ". It survives nothing: there is no room to lose a node or a zone."
	case kept != "":
		text += ", with " + kept + "."
	default:
		text += "."
	}
	if f := res.fleet(exportedFleet); f != nil && f.USDPerHour != nil && f.Unplaced == 0 {
		text += fmt.Sprintf(" That takes fixed node groups: Karpenter would buy about %s/h%s.", f.USDPerHour,
			either(q.precautions(s) != "", ", and keep no spare", ""))
	}
	return text
}

// precautions words the room that the plan has for services, and is empty if it has none.
func (q *Question) precautions(s *study) string {
	p := q.Problem.Policy
	if len(s.plan.Exposed) > 0 || !slices.ContainsFunc(q.Problem.Items, func(i layout.Item) bool { return i.Service && i.Gang == 0 && i.Count > 0 }) {
		return ""
	}
	var parts []string
	if p.SurviveZone {
		parts = append(parts, either(p.SurviveNode, "to lose any one node or zone", "to lose any one zone"))
	} else if p.SurviveNode {
		parts = append(parts, "to lose any one node")
	}
	if p.Growth > 0 {
		parts = append(parts, "to grow by "+resource.PercentText(int64(p.Growth)))
	}
	if p.Surge > 0 {
		parts = append(parts, "for a surge of "+resource.PercentText(int64(p.Surge)))
	}
	if len(parts) == 0 {
		return ""
	}
	return "room " + suggest.List(parts, "and")
}

func costClause(cost *resource.Money) string {
	if cost == nil {
		return ", of unknown cost"
	}
	return " at " + cost.String() + "/h"
}

func (res *Result) fleetText() string {
	text := resource.Plural(res.nodes, "node") + " of " + resource.Plural(len(res.typeNames()), "type")
	if len(res.types) == 1 {
		text = resource.Count(res.nodes) + " × " + res.Nodes[0].Type
	}
	if models := res.deviceModels(); len(models) > 0 {
		text += " (with " + suggest.List(models, "and") + ")"
	}
	if res.zones != 0 {
		text += " in " + resource.Plural(res.zones.Len(), "zone")
	}
	return text
}

func (res *Result) purchaseText() string {
	bought := &Result{}
	for _, total := range res.types {
		if !total.owned {
			bought.types, bought.Nodes, bought.nodes = append(bought.types, total), append(bought.Nodes, total.patterns...), bought.nodes+total.nodes
		}
	}
	kept := "today's " + resource.Plural(res.nodes-bought.nodes, "node")
	if bought.nodes == 0 {
		return kept + ", and nothing to buy"
	}
	return fmt.Sprintf("%s, and %s to buy%s", kept, bought.fleetText(), costClause(res.ToBuy))
}

// deviceModels names the plan's accelerators with their memory.
func (res *Result) deviceModels() []string {
	var models []string
	for _, total := range res.types {
		if model := modelOf(total.InstanceType); model != "" && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}

func (res *Result) proofText() string {
	best := either(res.USDPerHour == nil, "smallest", "cheapest")
	if res.Gap == 0 {
		return fmt.Sprintf(", proved the %s possible", best)
	}
	return fmt.Sprintf(", proved within %s of the %s possible", gapText(res.Gap), best)
}

// gapText rounds up, so that it never claims more than was proved.
func gapText(gap float64) string { return resource.Decimal(math.Ceil(gap*1e4)/100, 2) + "%" }

func (q *Question) figures(s *study, res *Result) []report.Figure {
	figures := []report.Figure{report.CostFigure("Cost", res.USDPerHour)}
	if res.OverTime != nil {
		figures[0] = report.Figure{Label: "Cost", Value: figures[0].Value, Note: "at the peak"}
		figures = append(figures, report.CostFigure("Over time, if nodes follow the work", res.OverTime))
	}
	if today := res.fleet(todayFleet); today != nil && today.USDPerHour != nil && res.USDPerHour != nil && len(q.today.strange) == 0 {
		difference, figure := *res.USDPerHour-*today.USDPerHour, report.Figure{Label: "Today", Value: today.USDPerHour.String() + "/h"}
		figures = append(figures, figure.WithMonth("the plan "+either(difference <= 0, "saves", "adds")+" %s a month", max(difference, -difference)))
	}
	if bare := res.fleet(bareFleet); bare != nil && bare.weight > 0 && bare.Unplaced == 0 && s.plan.Whole() {
		figure := report.Figure{Label: "Price of resilience", Value: "+" + resource.Percent(float64(res.weight)/float64(bare.weight)-1), Note: "over the bare optimum"}
		if bare.USDPerHour != nil {
			figure.Note += " of " + bare.USDPerHour.String() + "/h"
		}
		figures = append(figures, figure)
	}
	bound := report.Figure{Label: "Lower bound", Value: report.CostFigure("", res.LowerBound).Value}
	if bound.Note = "proved gap " + gapText(res.Gap); q.Problem.Policy != (layout.Policy{}) {
		bound.Note = "for any fleet at all"
	}
	var spare int64
	for _, p := range res.Nodes {
		spare += either(p.Spare, p.Count, 0)
	}
	nodes := report.Figure{Label: "Nodes", Value: resource.Count(res.nodes), Note: resource.Plural(len(res.typeNames()), "type")}
	nodes.Note = strings.TrimSuffix(nodes.Note+"; "+resource.Count(spare)+" spare", "; 0 spare")
	return append(figures, bound, nodes, report.Figure{Label: "Utilisation", Value: resource.Percent(res.Shares.Requested), Note: "requested over advertised"})
}
