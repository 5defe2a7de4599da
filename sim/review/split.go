package review

import (
	"cmp"
	"maps"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

// teamsSection adds up the outcomes. What has no team goes under the scenario's name.
func teamsSection(outcomes []*Outcome) report.Section {
	s := report.Section{ID: "teams", Title: "Cost and waste by team", Note: "A node's cost goes to the teams on it, by what they request. Spare nodes are shared by all."}
	s.Table = report.Table{Lead: 12, Columns: []report.Column{{Title: "Team"}, money("Cost"), money("Waste"), {Title: "Share", Unit: "%", Numeric: true}}}
	totals, all := map[string]report.TeamShare{}, 0.0
	for _, o := range outcomes {
		if o.Monthly() == nil {
			continue
		}
		teams, monthly := o.Spend.Teams, float64(*o.Monthly())
		if all += monthly; len(teams) == 0 {
			teams = map[string]report.TeamShare{"": {Cost: 1, Waste: o.Spend.Waste()}}
		}
		for name, share := range teams {
			name = cmp.Or(name, "(no team)")
			totals[name] = report.TeamShare{Cost: totals[name].Cost + float64(share.Cost*monthly), Waste: totals[name].Waste + float64(share.Waste*monthly)}
		}
	}
	chart := report.Stacks{Name: "By team", Unit: "Cost (USD a month)", Series: []report.StackSeries{{Part: report.Requested, Name: "Requested or spare"}, {Part: report.Stranded, Name: "Waste"}}}
	for _, name := range slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(cmp.Compare(totals[b].Cost, totals[a].Cost), cmp.Compare(a, b)) }) {
		cost, waste := resource.Money(totals[name].Cost), resource.Money(max(0, totals[name].Waste))
		if s.Table.Append(report.Text(name), report.Price(&cost), report.Price(&waste), report.Percent(totals[name].Cost/max(1, all))); len(chart.Categories) < s.Table.Lead {
			chart.Categories = append(chart.Categories, name)
			chart.Series[0].Values, chart.Series[1].Values = append(chart.Series[0].Values, (cost-waste).USD()), append(chart.Series[1].Values, waste.USD())
		}
	}
	s.Charts = []report.Chart{chart}
	return s
}

// splitChart has a bar of a month's cost for each outcome that has one.
func splitChart(outcomes []*Outcome) []report.Chart {
	chart := report.Stacks{Name: "Waste split", Unit: "Cost (USD a month)"}
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool { return o.Monthly() == nil })
	for _, part := range append(node.PartNames[:], report.Undivided) {
		series := report.StackSeries{Part: part}
		for _, o := range outcomes {
			share := o.Spend.Parts[part]
			if part == report.Undivided && o.Spend.Parts == nil {
				share = 1
			}
			series.Values = append(series.Values, float64(share*o.Monthly().USD()))
		}
		if slices.ContainsFunc(series.Values, func(v float64) bool { return v > 0 }) {
			chart.Series = append(chart.Series, series)
		}
	}
	for _, o := range outcomes {
		chart.Categories = append(chart.Categories, o.Name)
	}
	if len(outcomes) == 0 {
		return nil
	}
	return []report.Chart{chart}
}
