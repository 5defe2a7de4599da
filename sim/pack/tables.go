package pack

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

const (
	leadingRows = 12
	// namedHoldings is how many items a pattern's row names. The JSON has them all.
	namedHoldings = 6
)

func (q *Question) copiesTitle() string { return report.Capital(q.Model.Noun()) + "s" }

func (q *Question) typesSection(res *Result) report.Section {
	s := report.Section{ID: "nodes", Title: "Nodes by type"}
	s.Table.Columns = []report.Column{
		{Title: "Type"}, {Title: "Nodes", Numeric: true}, {Title: q.copiesTitle(), Numeric: true},
		{Title: "Cost", Unit: "USD/h", Numeric: true}, {Title: "Utilisation", Unit: "%", Numeric: true},
		{Title: "Hardware", Detail: true, Wrap: true},
	}
	for _, total := range res.types {
		cost := report.NotKnown
		if !unpriced(total.Class) {
			cost = report.Price(q.money(total.weight))
		}
		s.Table.Append(report.Text(q.classTitle(total.Class)), report.Int(total.nodes), report.Int(total.copies), cost,
			report.Percent(total.worth.Requested/float64(total.weight)), report.Text(hardwareText(total.Node)))
	}
	if len(res.types) > 1 {
		s.Table.Rows = append(s.Table.Rows, report.Row{Strong: true, Cells: []report.Cell{
			report.Text("Total"), report.Int(res.nodes), report.Int(res.copies), report.Price(res.USDPerHour), report.Percent(res.Shares.Requested), {},
		}})
	}
	return s
}

func (q *Question) classTitle(c *Class) string {
	switch {
	case c.owned && q.KeepNodes:
		return c.Title() + " (kept)"
	case len(q.Set().Pools) > 1 && !c.owned:
		return c.Title() + " (" + c.pool.Name + ")"
	default:
		return c.Title()
	}
}

func (q *Question) groupsSection(res *Result) report.Section {
	s := report.Section{ID: "groups", Title: "Node groups"}
	s.Table = report.Table{Folded: true, Columns: []report.Column{
		{Title: "Type"}, {Title: "Zone"}, {Title: "Market"}, {Title: "Pool"}, {Title: "Labels"}, {Title: "Nodes", Numeric: true},
		{Title: "Of them spare", Numeric: true}, {Title: "To buy", Numeric: true}, {Title: "Price", Unit: "USD/h", Numeric: true},
	}}
	for _, g := range q.nodeGroups(res) {
		s.Table.Append(report.Text(g.Type), report.Text(cmp.Or(g.Zone, "any")), report.Text(string(g.Market)), report.Text(g.Pool), report.Text(g.Labels.String()),
			report.Int(g.nodes), report.Int(g.spare), report.Int(either(g.Kept, 0, g.nodes)), report.Price(g.class.Price))
	}
	return s
}

func hardwareText(n *node.Node) string {
	text := resource.Plural(n.VCPUs, "vCPU") + ", " + resource.SizeText(n.Nominal[resource.Memory])
	if len(n.Accelerators) > 0 {
		text += ", " + n.AcceleratorText()
	}
	return text
}

func (q *Question) patternsSection(res *Result) report.Section {
	s := report.Section{ID: "patterns", Title: "What sits on each node", Note: "CPU and memory are the share of what the node has available."}
	s.Table = report.Table{Lead: leadingRows, Columns: []report.Column{
		{Title: "Pattern"}, {Title: "Type"}, {Title: "Zone"}, {Title: "Nodes", Numeric: true},
		{Title: "CPU", Unit: "%", Numeric: true}, {Title: "Memory", Unit: "%", Numeric: true}, {Title: "Each holds", Prose: true, Wrap: true},
	}}
	for i, p := range res.Nodes {
		full := func(d resource.Dim) report.Cell {
			return report.Percent(float64(p.split.Requested[d]) / float64(max(1, p.class.Available[d])))
		}
		s.Table.Append(report.Int(int64(i+1)), report.Text(q.classTitle(p.class)), report.Text(cmp.Or(p.Zone, "any")), report.Int(p.Count),
			full(resource.CPU), full(resource.Memory), report.Text(q.holdingsText(p)))
	}
	for _, d := range []resource.Dim{resource.CPU, resource.Memory, resource.GPU} {
		if chart := q.patternsChart(res.Nodes[:min(len(res.Nodes), leadingRows)], d); len(chart.Categories) > 0 {
			s.Charts = append(s.Charts, chart)
		}
	}
	return s
}

// patternsChart divides one resource of each pattern among its largest items, and the other parts.
func (q *Question) patternsChart(patterns []*Pattern, d resource.Dim) report.Stacks {
	const mostNamed = 6
	var names []string
	var shares []node.Shares
	var taken []map[int]float64
	sum := map[int]float64{}
	for i, p := range patterns {
		if p.class.Nominal[d] == 0 {
			continue
		}
		names, shares = append(names, fmt.Sprintf("%d. %s × %d", i+1, p.Type, p.Count)), append(shares, p.class.SharesOf(p.split, d))
		taken = append(taken, map[int]float64{})
		for _, h := range p.holds {
			share := float64(p.class.Fit(&q.items[h.Item]).Takes[d]*h.Copies) / float64(p.class.Nominal[d])
			taken[len(taken)-1][h.Item], sum[h.Item] = share, sum[h.Item]+share
		}
	}
	var series []report.StackSeries
	for _, item := range slices.SortedFunc(maps.Keys(sum), func(a, b int) int { return cmp.Or(cmp.Compare(sum[b], sum[a]), a-b) }) {
		if len(series) == mostNamed || sum[item] == 0 {
			break
		}
		each := report.StackSeries{Name: q.items[item].Name, Outlined: true}
		for row := range shares {
			each.Values, shares[row].Requested = append(each.Values, 100*taken[row][item]), shares[row].Requested-taken[row][item]
			if shares[row].Requested < 1e-9 {
				shares[row].Requested = 0
			}
		}
		series = append(series, each)
	}
	chart := node.SharesChart(d.Title(), "Share of the node's "+d.Noun()+" (%)", names, shares)
	if len(chart.Series) > 0 && chart.Series[0].Part == report.Requested {
		chart.Series[0].Name = "Other items"
	}
	chart.Series = append(series, chart.Series...)
	return chart
}

func (q *Question) holdingsText(p *Pattern) string {
	switch {
	case p.Spare:
		return "nothing: it is spare"
	case len(p.holds) == 0:
		return "nothing"
	}
	var words []string
	rest := p.copies
	for _, h := range p.holds[:min(len(p.holds), namedHoldings)] {
		words, rest = append(words, fmt.Sprintf("%d × %s", h.Copies, q.items[h.Item].Name)), rest-h.Copies
	}
	if rest > 0 {
		words = append(words, "and "+resource.Plural(rest, "other "+q.Model.Noun()))
	}
	return strings.Join(words, ", ")
}

func (q *Question) wasteSection(res *Result) report.Section {
	s := report.Section{
		ID: "waste", Title: "Where the money goes",
		Note: "Idle would hold more of what is on the node, and stranded would not. One vCPU weighs as 9 GiB; accelerators carry the rest of the price.",
	}
	s.Table.Columns = []report.Column{
		{Title: "Part"}, {Title: "Share", Unit: "%", Numeric: true},
		{Title: "Cost", Unit: "USD/h", Numeric: true}, {Title: "Cost", Unit: "USD/month", Numeric: true},
	}
	for i, share := range res.Shares.List() {
		hourly, monthly := report.NotKnown, report.NotKnown
		if res.USDPerHour != nil {
			cost := resource.Money(*share * float64(*res.USDPerHour))
			hourly, monthly = report.Price(&cost), report.Monthly(&cost)
		}
		if *share > 0 {
			s.Table.Append(report.Text(report.Capital(string(node.PartNames[i]))), report.Percent(*share), hourly, monthly)
		}
	}
	if s.Charts = q.wasteCharts(res); res.USDPerHour == nil {
		s.Title = "Where the capacity goes"
	}
	return s
}

// wasteCharts show the costliest types.
func (q *Question) wasteCharts(res *Result) []report.Chart {
	types := res.types[:min(len(res.types), leadingRows)]
	names, dollars, shares := make([]string, len(types)), make([]node.Shares, len(types)), make([]node.Shares, len(types))
	for i, total := range types {
		names[i] = q.classTitle(total.Class)
		node.AddShares(&dollars[i], total.worth, 1/float64(resource.Dollar))
		node.AddShares(&shares[i], total.worth, 1/float64(total.weight))
	}
	byShare := node.SharesChart("Share", "Share of the nodes (%)", append([]string{"All nodes"}, names...), append([]node.Shares{res.Shares}, shares...))
	if res.USDPerHour == nil {
		return []report.Chart{byShare}
	}
	return []report.Chart{node.PartsChart("Cost", "Cost (USD/h)", names, dollars), byShare}
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
