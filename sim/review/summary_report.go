package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

func (s *summary) report(ctx context.Context) (*report.Report, []Past) {
	failing, unpriced := s.gather(ctx)
	r := &report.Report{Result: &s.Totals, Verdict: report.Yes, DefaultTable: "scenarios"}
	if len(s.all) == 0 {
		r.Verdict, r.Answer = "", "This review has no scenarios yet."
		return r, s.outline.History
	}
	r.Snapshot = slices.MaxFunc(s.all, func(a, b *Outcome) int { return a.Snapshot.TakenAt.Compare(b.Snapshot.TakenAt) }).Snapshot
	r.Answer = fmt.Sprintf("The spend is %s a month, of which %s is waste.", s.USDPerMonth, s.Waste)
	if !slices.ContainsFunc(s.counted, func(o *Outcome) bool { return o.waste() != nil }) {
		r.Answer = fmt.Sprintf("The spend is %s a month.", s.USDPerMonth)
	}
	if len(s.counted) == 0 {
		r.Answer = "This review has only what-ifs, so nothing counts towards the spend."
	}
	if len(s.Limits) > 0 && s.Limits[0].exceeded() {
		r.Answer += " " + s.Limits[0].tooSmall()
	} else if len(s.Limits) > 0 && s.Limits[0].Month != "" {
		r.Answer += fmt.Sprintf(" %s runs out first, in %s.", s.Limits[0].subject(), s.Limits[0].Month)
	}
	for _, o := range s.counted {
		if !o.OK() {
			r.Add(report.Finding{Level: report.Error, Code: "scenario", Message: o.Name + ": " + strings.TrimPrefix(o.Answer, "No: ")})
		}
	}
	switch r.Add(s.overdrawn...); {
	case len(failing) == 1:
		r.Verdict, r.Answer = report.No, fmt.Sprintf("No: %s fails. %s", failing[0], r.Answer)
	case len(failing) > 1:
		r.Verdict, r.Answer = report.No, fmt.Sprintf("No: %d of the %d scenarios fail. %s", len(failing), len(s.counted), r.Answer)
	case len(s.overdrawn) > 0:
		r.Verdict, r.Answer = report.No, "No: the scenarios do not fit together. "+r.Answer
	}
	r.Add(s.warnings...)
	total := &s.USDPerMonth
	if len(unpriced) > 0 {
		total = nil
		r.Add(report.Finding{Level: report.Unknown, Code: "price", Message: fmt.Sprintf("The spend is without %s, whose cost is unknown.", suggest.Some(unpriced))})
	}
	if s.outline.Budget > 0 {
		holdToBudget(r, total, s.outline.Budget)
	}
	if slices.ContainsFunc(s.all, func(o *Outcome) bool { return o.Snapshot.MadeUp }) {
		r.Add(report.Finding{Level: report.Info, Code: "made-up", Message: "Some of the account's data is made up."})
	}
	now := Past{r.Snapshot.TakenAt.Format(time.DateOnly), s.USDPerMonth, s.Waste, len(failing)}
	trend := append(slices.DeleteFunc(slices.Clone(s.outline.History), func(p Past) bool { return p.Date == now.Date }), now)
	slices.SortStableFunc(trend, func(a, b Past) int { return strings.Compare(a.Date, b.Date) })
	r.Figures = s.figures(trend, slices.Index(trend, now))
	for _, section := range []report.Section{
		s.actionsSection(), changesSection(s.Changes), s.scenariosSection(), s.savingsSection(), s.limitsSection(), s.teamsSection(), trendSection(trend),
	} {
		if len(section.Table.Rows) > 0 {
			r.Sections = append(r.Sections, section)
		}
	}
	return r, trend
}

func (s *summary) figures(trend []Past, now int) []report.Figure {
	figures := []report.Figure{
		{Label: "Spend", Value: s.USDPerMonth.String(), Note: "a month"},
		{Label: "Waste", Value: s.Waste.String(), Note: resource.Percent(float64(s.Waste)/float64(max(1, s.USDPerMonth))) + " of it"},
	}
	var divided resource.Money
	for _, o := range s.counted {
		if o.waste() != nil {
			divided += *o.Monthly()
		}
	}
	if divided == 0 && s.USDPerMonth > 0 {
		figures[1].Value, figures[1].Note = report.NotKnown.Text, "no scenario has a workload"
	} else if divided < s.USDPerMonth {
		figures[1].Note = fmt.Sprintf("%s of the %s whose workload is known", resource.Percent(float64(s.Waste)/float64(divided)), divided)
	}
	if s.outline.Budget > 0 {
		figures[0].Note += ", of a budget of " + s.outline.Budget.String()
	}
	if now > 0 {
		change := report.Change(float64(s.USDPerMonth)/float64(max(1, trend[now-1].USDPerMonth)) - 1)
		figures = append(figures, report.Figure{Label: "Since " + trend[now-1].Date, Value: change.Text + "%", Note: "from " + trend[now-1].USDPerMonth.String()})
	}
	if len(s.Savings) > 0 {
		figures = append(figures, report.Figure{Label: "Largest saving", Value: s.Savings[0].USDPerMonth.String(), Note: s.Savings[0].Change})
	}
	if len(s.Limits) > 0 {
		nearest := s.Limits[0]
		f := report.Figure{Label: "Nearest limit", Value: resource.Percent(nearest.fullness(0)), Note: "of what is left of " + nearest.title()}
		if nearest.Month != "" && !nearest.exceeded() {
			f.Value, f.Note = nearest.Month, nearest.title()+" runs out"
		}
		figures = append(figures, f)
	}
	return figures
}

func (s *summary) actionsSection() report.Section {
	section := report.Section{ID: "actions", Title: "Actions"}
	section.Table.Columns = []report.Column{{Title: "Why", Wrap: true}, {Title: "Do", Wrap: true, Code: true}}
	for _, a := range s.Actions {
		section.Table.Append(report.Text(a.Why), report.Text(a.Do))
	}
	return section
}

func (s *summary) scenariosSection() report.Section {
	section := report.Section{ID: "scenarios", Title: "Spend by scenario", Charts: splitChart(s.counted)}
	section.Table.Columns = []report.Column{{Title: "Scenario", Wrap: true}, {Title: "Answer"}, {Title: "Nodes", Numeric: true}, money("Cost"), money("Waste")}
	for _, o := range s.counted {
		cost, waste := report.Price(o.Monthly()), report.Price(o.waste())
		if o.Spend == nil {
			cost, waste = report.Cell{}, report.Cell{}
		}
		section.Table.Append(report.Text(o.Name), verdictCell(o.Report), report.Int(o.nodes()), cost, waste)
	}
	if len(s.counted) > 1 {
		section.Table.Rows = append(section.Table.Rows, report.Row{Strong: true, Cells: []report.Cell{report.Text("Total"), {}, {}, report.Price(&s.USDPerMonth), report.Price(&s.Waste)}})
	}
	return section
}

func (s *summary) savingsSection() report.Section {
	section := report.Section{ID: "savings", Title: "The largest savings", Note: "Each is for one change alone, and they do not add up."}
	section.Table.Columns = []report.Column{{Title: "Scenario", Wrap: true}, {Title: "Change", Wrap: true}, money("Saves")}
	for _, each := range s.Savings {
		section.Table.Append(report.Text(each.Scenario), report.Text(each.Change), report.Price(&each.USDPerMonth))
	}
	return section
}

func (s *summary) limitsSection() report.Section {
	section := report.Section{ID: "limits", Title: "The nearest limits", Note: "Scenarios of one snapshot and region are added up. What is left includes what the nodes that they replace give back."}
	section.Table.Columns = []report.Column{
		{Title: "Limit", Wrap: true}, {Title: "Runs out"}, {Title: "Need", Unit: "now", Numeric: true}, {Title: "Left", Numeric: true}, {Title: "Unit"}, {Title: "Share", Unit: "%", Numeric: true},
	}
	for _, l := range s.Limits {
		out := report.Cell{Text: l.Month, Level: report.Warning}
		if l.exceeded() {
			out = report.Cell{Text: "already", Level: report.Error}
		} else if l.Month == "" {
			out = report.Cell{Text: "lasts", Level: report.Good}
		}
		section.Table.Append(report.Text(l.Name), out, report.Int(l.Needs[0]), report.Int(l.Have), report.Text(l.Unit), report.Percent(l.fullness(0)))
	}
	return section
}

func (s *summary) teamsSection() report.Section {
	if section := teamsSection(s.counted); len(section.Table.Rows) > 1 {
		return section
	}
	return report.Section{}
}

func trendSection(trend []Past) (s report.Section) {
	if len(trend) < 2 {
		return s
	}
	s = report.Section{ID: "trend", Title: "Trend over the reviews", Note: "Each is dated by its snapshot."}
	s.Table = report.Table{Folded: len(trend) > usualMonths, Columns: []report.Column{{Title: "Date"}, money("Spend"), money("Waste"), {Title: "Failing", Numeric: true}}}
	chart := report.Stacks{Name: "Trend", Unit: "Cost (USD a month)", Series: []report.StackSeries{{Part: report.Requested, Name: "Not waste"}, {Part: report.Stranded, Name: "Waste"}}}
	for i, p := range trend {
		if s.Table.Append(report.Text(p.Date), report.Price(&p.USDPerMonth), report.Price(&p.Waste), report.Int(int64(p.Failing))); i >= len(trend)-usualMonths {
			chart.Categories = append(chart.Categories, p.Date)
			chart.Series[0].Values, chart.Series[1].Values = append(chart.Series[0].Values, (p.USDPerMonth-p.Waste).USD()), append(chart.Series[1].Values, p.Waste.USD())
		}
	}
	s.Charts = []report.Chart{chart}
	return s
}
