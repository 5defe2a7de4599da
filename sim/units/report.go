package units

import (
	"fmt"
	"slices"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

// Result is the weights, and how each policy fares.
type Result struct {
	Unit     resource.Vector `json:"unit"`
	Weights  []Weight        `json:"weights"`
	Tasks    int             `json:"tasks"`
	Hours    float64         `json:"hours"`
	Policies []*Policy       `json:"policies"`
	// Recommended is the cheapest policy that can be deployed and runs every task, if there is one.
	Recommended string          `json:"recommended,omitempty"`
	Bound       *resource.Money `json:"lower_bound_usd_per_hour"`
}

// recommended is nil if no policy that can be deployed runs every task. Without its rates or EC2's
// prices, Fargate is only a last resort.
func (q *question) recommended(s *study) (best *Policy) {
	for _, p := range s.policies {
		if p.Deployable && p.StuckTasks == 0 && (best == nil || p.worth < best.worth && (q.priced && p.Cost != nil || p.outcome != nil)) {
			best = p
		}
	}
	return best
}

func (q *question) report(s *study) (*report.Report, error) {
	best, weighted := q.recommended(s), s.find("weighted")
	res := &Result{Unit: s.weighing.unit, Weights: s.weighing.types, Tasks: len(q.Tasks), Hours: float64(q.span) / hour, Policies: s.policies}
	if q.priced {
		res.Bound = q.hourly(q.bound())
	}
	r := &report.Report{Result: res}
	if best != nil {
		res.Recommended = best.Name
		q.addSpend(r, best)
		r.Figures = append(r.Figures, q.costFigure("Best today: "+best.Name, best))
	}
	r.Verdict, r.Answer = q.answer(s, best)
	if weighted.StuckTasks == 0 {
		r.Figures = append(r.Figures, q.costFigure("Weighted, a what-if", weighted))
	}
	origin := "as given"
	if q.Unit.IsZero() {
		origin = "the cheapest of those tried"
	}
	r.Figures = append(r.Figures,
		report.Figure{Label: "Stuck under ecs-today", Value: resource.Count(s.find("ecs-today").StuckTasks), Note: "of " + resource.Plural(len(q.Tasks), "task") + " in " + duration(q.span)},
		report.Figure{Label: "One unit", Value: s.weighing.unit.Phrase(), Note: origin})
	r.Add(slices.Concat(q.stuckFindings(s), q.weightFindings(s.weighing), q.findings(s, best), q.notes, q.model.Findings())...)

	r.Sections = []report.Section{q.policiesSection(s, best, res.Bound), meaningsSection(s)}
	if stuck := stuckSection(s); len(stuck.Table.Rows) > 0 {
		r.Sections = append(r.Sections, stuck)
	}
	r.Sections = append(r.Sections, q.timeSection(s), q.weightsSection(s.weighing), q.tasksSection(s.weighing), q.hoursSection(s))
	if len(s.trials) > 1 && q.priced {
		r.Sections = append(r.Sections, unitsSection(s))
	}
	if len(weighted.outcome.Instances) > 0 {
		r.Sections = append(r.Sections, q.instanceSection(weighted))
	}
	var err error
	r.Snippets, err = q.snippets(s, best)
	return r, err
}

// costFigure gives the total in place of a month where the tasks span under a day, as boot and
// scale-in then weigh too much to multiply.
func (q *question) costFigure(label string, p *Policy) report.Figure {
	figure := report.CostFigure(label, p.Cost)
	if p.Total != nil && q.span < day {
		figure = report.Figure{Label: label, Value: figure.Value, Note: p.Total.String() + " in all"}
	}
	return figure
}

func (q *question) answer(s *study, best *Policy) (report.Verdict, string) {
	tasks, weighted := resource.Plural(len(q.Tasks), "task"), s.find("weighted")
	var ec2 string
	if at := slices.IndexFunc(q.kinds, func(k *kind) bool { return k.tasks > 0 && !q.runnable(slices.Index(q.kinds, k)) }); at >= 0 {
		ec2 = fmt.Sprintf("%s runs under no EC2 policy, as %s.", q.kinds[at].title(), q.whyStuck(weighted, at))
	}
	switch {
	case ec2 != "" && best != nil && best.Cost == nil:
		return report.No, fmt.Sprintf("No: %s Only Fargate runs every task.", ec2)
	case ec2 != "" && best != nil:
		return report.No, fmt.Sprintf("No: %s Only Fargate runs every task, at %s an hour.", ec2, best.Cost)
	case ec2 != "":
		return report.No, "No: " + ec2
	case best == nil:
		nearest := slices.MinFunc(slices.DeleteFunc(slices.Clone(s.policies), func(p *Policy) bool { return !p.Deployable }), compare)
		return report.No, fmt.Sprintf("No: no policy that can be deployed runs every task. The nearest is %s, with %s of %s stuck.", nearest.Name, resource.Count(nearest.StuckTasks), tasks)
	case q.priced && best.Cost == nil:
		return report.Yes, fmt.Sprintf("Of what can be deployed today, only Fargate runs all %s. Its cost here is unknown.", tasks)
	case !q.priced:
		return report.Yes, fmt.Sprintf("Of what can be deployed today, %s wastes the least on %s. Prices are unknown.", best.Name, tasks)
	}
	answer := fmt.Sprintf("Of what can be deployed today, %s is the cheapest for %s, at %s an hour: %s.", best.Name, tasks, best.Cost, meanings[best.Name])
	if best.Waits.Median > longWait {
		answer += fmt.Sprintf(" Half of the tasks wait %s or more for an instance.", resource.Plural(best.Waits.Median/60, "minute"))
	}
	switch change := weighted.worth/best.worth - 1; {
	case weighted.StuckTasks > 0:
	case change < -0.005:
		answer += fmt.Sprintf(" Weighted packing, which ECS does not offer, would cost %s less.", resource.Percent(-change))
	default:
		answer += " Weighted packing, which ECS does not offer, would save nothing."
	}
	return report.Yes, answer
}

func (q *question) stuckFindings(s *study) []report.Finding {
	today := s.find("ecs-today")
	if today.StuckTasks == 0 {
		return nil
	}
	return []report.Finding{{Level: report.Warning, Code: "stuck", Message: fmt.Sprintf("One group of these types leaves %s stuck. For %s, %s.",
		resource.Count(today.StuckTasks)+" of "+resource.Plural(len(q.Tasks), "task"), today.Stuck[0].Name, today.Stuck[0].Reason)}}
}

func (q *question) findings(s *study, best *Policy) (findings []report.Finding) {
	add := func(level report.Level, code, fix, format string, args ...any) {
		findings = append(findings, report.Finding{Level: level, Code: code, Fix: fix, Message: fmt.Sprintf(format, args...)})
	}
	if len(q.region.Prices) == 0 {
		findings = append(findings, report.NoPrices(q.region.Name))
	} else if !q.priced {
		add(report.Unknown, "no-price", "", "A listed type has no price, so EC2's costs are unknown.")
	}
	if !q.knowsFargate() {
		add(report.Unknown, "fargate-rates", "Give --fargate-vcpu and --fargate-gb.", "Fargate's rates in %s are unknown, so its cost is not compared.", q.region.Name)
	}
	if best != nil && best.outcome == nil && len(q.Set().Daemons) > 0 {
		add(report.Warning, "fargate-daemons", "", "Fargate runs no daemon services. Their work would need a container in each task, which is not in its cost.")
	}
	var selective []string
	for _, item := range q.Set().Items {
		if len(item.Placement.NodeSelector) > 0 || item.Placement.NodeAffinity != nil {
			selective = append(selective, item.Name)
		}
	}
	if len(selective) > 0 {
		add(report.Unknown, "not-planned", "", "The replay does not apply the selectors of %s.", suggest.Some(selective))
	}
	if tried := s.bestTrial(); tried.weighing != s.weighing && tried.StuckTasks == 0 && tried.worth < 0.99*s.find("weighted").worth {
		add(report.Info, "better-unit", "Use --unit "+tried.unit.String()+".", "A unit of %s would make weighted %s cheaper.",
			tried.unit.Phrase(), resource.Percent(1-tried.worth/s.find("weighted").worth))
		findings[len(findings)-1].Try = report.Setting("unit", tried.unit.String())
	}
	const managed = "ECS Managed Instances is AWS's nearest thing to weighted, but its algorithm is not published."
	if weighted := s.find("weighted"); q.ManagedFee > 0 && weighted.Cost != nil && weighted.StuckTasks == 0 {
		add(report.Info, "managed-instances", "", "%s If it packed as well, it would cost %s an hour with its fee.", managed, *weighted.Cost+resource.Money(q.ManagedFee.Of(int64(*weighted.Cost))))
	} else {
		add(report.Info, "managed-instances", "Give its fee with --managed-fee for an estimate.", "%s", managed)
	}
	return findings
}

func duration(seconds int64) string {
	if seconds <= 3*day {
		return resource.Decimal(float64(seconds)/hour, 1) + " h"
	}
	return resource.Decimal(float64(seconds)/day, 1) + " days"
}

// meanings has each policy in plain words.
var meanings = map[string]string{
	"ecs-today":      "one group of all the listed types, scaled as ECS documents",
	"ecs-reported":   "the same group, scaled as users have seen ECS do it",
	"large-only":     "one group of the largest type",
	"group-per-size": "a group of one type for each size of task",
	"asg-weighted":   "one group with Auto Scaling's own weights",
	"weighted":       "one group that launches the type closest to what waits",
	"fargate":        "AWS's own machines, billed by the task",
}

func meaningsSection(s *study) report.Section {
	section := report.Section{ID: "meanings", Title: "What each policy is"}
	section.Table.Columns = []report.Column{{Title: "Policy"}, {Title: "Runs tasks on", Wrap: true}}
	for _, p := range s.policies {
		section.Table.Append(report.Text(p.Name), report.Text(meanings[p.Name]))
	}
	return section
}

// longWait is a median wait, in seconds, that is part of the answer.
const longWait = 300

func (q *question) policiesSection(s *study, best *Policy, bound *resource.Money) report.Section {
	section := report.Section{
		ID: "policies", Title: "Policies",
		Note: "ECS does not support weights. A policy with stuck tasks costs less only by leaving work undone. Fargate's start-up is not modelled.",
	}
	detail := func(c report.Column) report.Column { c.Detail = true; return c }
	section.Table.Columns = []report.Column{
		{Title: "Policy"}, {Title: "Deployable"}, number("Stuck", "tasks"), number("Cost", "USD/h"), number("Utilisation", "%"),
		number("Median wait", "s"), number("p95", "s"), number("Longest", "s"), detail(number("Idle", "%")), detail(number("Stranded", "%")),
	}
	var names, costed []string
	var shares, money []node.Shares
	// Those that run every task come first, so that no other is taken for the cheapest.
	for _, p := range slices.SortedStableFunc(slices.Values(s.policies), compare) {
		stuck, name := report.Int(p.StuckTasks), p.Name
		if p.StuckTasks > 0 {
			stuck.Level, name = report.Error, fmt.Sprintf("%s (%s stuck)", p.Name, resource.Count(p.StuckTasks))
		}
		waits := []report.Cell{report.Int(p.Waits.Median), report.Int(p.Waits.P95), report.Int(p.Waits.Longest)}
		if p.outcome == nil || p.StuckTasks == int64(len(q.Tasks)) {
			waits = make([]report.Cell, len(waits))
		}
		deployable := report.No
		if p.Deployable {
			deployable = report.Yes
		}
		section.Table.Rows = append(section.Table.Rows, report.Row{Strong: p == best, Cells: slices.Concat([]report.Cell{
			report.Text(p.Name), report.Text(string(deployable)), stuck, report.Price(p.Cost), report.Percent(p.Shares.Requested),
		}, waits, []report.Cell{report.Percent(p.Shares.Idle), report.Percent(p.Shares.Stranded)})})
		names, shares = append(names, name), append(shares, p.Shares)
		if p.Cost != nil && p.StuckTasks == 0 {
			costed, money = append(costed, name), append(money, node.Shares{})
			node.AddShares(&money[len(money)-1], p.Shares, p.Cost.USD())
		}
	}
	section.Charts = []report.Chart{node.SharesChart("Utilisation", "Share of the cost (%)", names, shares)}
	if len(costed) > 1 {
		section.Charts = append(section.Charts, node.PartsChart("Cost", "Cost of the policies that run every task (USD/h)", costed, money))
	}
	if bound != nil {
		row := make([]report.Cell, len(section.Table.Columns))
		row[0], row[3] = report.Text("EC2 bound (loose)"), report.Price(bound)
		section.Table.Append(row...)
	}
	return section
}

func stuckSection(s *study) report.Section {
	section := report.Section{ID: "stuck", Title: "Stuck tasks"}
	section.Table = report.Table{Lead: 8, Columns: []report.Column{{Title: "Policy"}, {Title: "Task"}, number("Stuck", "tasks"), {Title: "Reason", Prose: true}}}
	// Policies take turns, so that the leading rows have each one's bulkiest.
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, p := range s.policies {
			if turn < len(p.Stuck) {
				more = true
				section.Table.Append(report.Text(p.Name), report.Text(p.Stuck[turn].Name), report.Int(p.Stuck[turn].Tasks), report.Text(p.Stuck[turn].Reason))
			}
		}
	}
	return section
}

func (q *question) hoursSection(s *study) report.Section {
	section := report.Section{ID: "hours", Title: "Instance-hours by type"}
	section.Table.Columns = []report.Column{{Title: "Type"}}
	onEC2 := slices.DeleteFunc(slices.Clone(s.policies), func(p *Policy) bool { return p.outcome == nil })
	for _, p := range onEC2 {
		section.Table.Columns = append(section.Table.Columns, number(p.Name, ""))
	}
	for _, title := range q.titles() {
		cells := []report.Cell{report.Text(title)}
		for _, p := range onEC2 {
			cells = append(cells, report.Number(p.Hours[title], 1))
		}
		section.Table.Append(cells...)
	}
	return section
}
