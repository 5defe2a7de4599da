package workers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

const leadingOptions = 10

// ranking answers "my work needs this much": each type with its best size, by the cost of whole nodes.
func (q *question) ranking() *report.Report {
	var options []*Option
	for _, n := range q.nodes {
		var best *Option
		for _, s := range q.sizes {
			if o := q.option(n, s); o.Nodes > 0 && (best == nil || q.compare(o, best) < 0) {
				best = o
			}
		}
		if best != nil {
			options = append(options, best)
		}
	}
	if len(options) == 0 {
		return q.nothingFits()
	}
	slices.SortStableFunc(options, q.compare)
	best := options[0]
	r := &report.Report{Result: q.result(best.size, options), Figures: q.figures(best), Snippets: q.framework.snippets(q, []size{best.size})}
	if r.Verdict, r.Answer = q.verdict(best); r.Verdict == report.Yes {
		r.Answer = q.bestAnswer(best)
	}
	r.Add(slices.Concat(q.blocks(best), q.daemonFindings(best), q.understood(best.size), q.rankingFindings(options))...)
	if q.sketch {
		return r
	}
	r.Sections = []report.Section{q.optionsSection("ranking", "Machines, the best first", options), q.gridSection(q.nodes, best.size), q.nodeSection(best)}
	return r
}

func (q *question) bestAnswer(o *Option) string {
	fleet := fmt.Sprintf("%d × %s", o.Nodes, o.Type)
	if len(o.node.Accelerators) > 0 {
		fleet += " (" + o.node.AcceleratorText() + ")"
	}
	workers := fmt.Sprintf("%s of %s", q.workers(q.Count), o.size)
	switch {
	case o.Cost == nil:
		return fmt.Sprintf("%s wastes the least for %s. Prices are unknown, so machines are ranked by waste.", fleet, workers)
	case len(q.sizes) > 1:
		return fmt.Sprintf("%s with %s is the cheapest for each core, at %s an hour in all.", fleet, workers, o.Cost)
	default:
		return fmt.Sprintf("%s is the cheapest for %s, at %s an hour.", fleet, workers, o.Cost)
	}
}

func (q *question) nothingFits() *report.Report {
	s := q.sizes[0]
	r := &report.Report{Verdict: report.No, Result: q.result(s, nil), Answer: "No: no type passes the filters."}
	if len(q.nodes) == 0 {
		return r
	}
	nearest := q.option(slices.MinFunc(q.nodes, func(a, b *node.Node) int {
		request := q.request(s)
		return cmp.Or(cmp.Compare(q.fit(a, request).Miss(), q.fit(b, request).Miss()), resource.CompareMoney(a.Price, b.Price))
	}), s)
	r.Verdict, r.Answer = q.verdict(nearest)
	r.Answer += fmt.Sprintf(" It is the nearest of %s.", resource.Plural(len(q.nodes), "type"))
	r.Add(slices.Concat(q.blocks(nearest), q.betterFindings(nearest, q.better(nearest)), q.understood(s))...)
	return r
}

func (q *question) rankingFindings(options []*Option) []report.Finding {
	var findings []report.Finding
	best := options[0]
	if len(q.region.Prices) == 0 {
		findings = append(findings, report.NoPrices(q.region.Name))
	}
	if q.account.Room(best.node.Offer, q.filter.Market()).Instances == nil {
		findings = append(findings, report.Finding{Level: report.Unknown, Code: "quota", Message: "The snapshot does not say how much quota is left for " + best.Type + "."})
	}
	cheapest := slices.MinFunc(options, func(a, b *Option) int { return resource.CompareMoney(a.costPerCore(), b.costPerCore()) })
	if cheapest.Start < q.Count && best.Start == q.Count && resource.CompareMoney(cheapest.costPerCore(), best.costPerCore()) < 0 {
		findings = append(findings, report.Finding{Level: report.Info, Code: "limited", Message: fmt.Sprintf("%d × %s would cost %s an hour, but for %s.",
			cheapest.Nodes, cheapest.Type, cheapest.Cost, cheapest.Limit)})
	}
	if q.GPUs > 0 && slices.ContainsFunc(options, func(o *Option) bool { return o.node.Accelerators[0].Title() != best.node.Accelerators[0].Title() }) {
		findings = append(findings, report.Finding{
			Level: report.Warning, Code: "gpu-model", Message: "No GPU model is named, so the ranking takes all as equal. They differ in speed and memory.",
			Fix: "Check that " + best.node.Accelerators[0].Title() + " will do, or name another with --gpu-model.",
		})
	}
	return findings
}

func (q *question) optionsSection(id, title string, options []*Option) report.Section {
	s := report.Section{ID: id, Title: title}
	number := func(title, unit string, detail bool) report.Column {
		return report.Column{Title: title, Unit: unit, Numeric: true, Detail: detail}
	}
	s.Table = report.Table{Lead: leadingOptions, Columns: []report.Column{
		{Title: "Type"}, number("Cores", "each", false), number("Per node", "", false), number("Nodes", "", false), number("Start", "", false),
		number("Cost", "USD/h", false), number("Utilisation", "%", false), number("Stranded", "%", true), number("Physical", "cores", true),
		{Title: "Processor or GPU", Detail: true}, number("Each", "USD/h", true),
	}}
	var names []string
	var shares []node.Shares
	for i, o := range options {
		start, link := report.Int(o.Start), q.use(o.size)
		if o.Start < q.Count {
			start.Level = report.Error
		}
		link.Set = append(link.Set, report.Option{Name: "types", Value: o.Type}, report.Option{Name: "node"})
		if q.model.Platform() == "gke" {
			link.Set = append(link.Set, report.Option{Name: "platform"})
		}
		s.Table.Rows = append(s.Table.Rows, report.Row{Strong: i == 0, Cells: []report.Cell{
			{Text: o.Type, Link: link}, report.Number(o.Cores, 3), report.Int(o.PerNode), report.Int(o.Nodes), start,
			report.Price(o.Cost), report.Percent(o.Shares.Requested), report.Percent(o.Shares.Stranded), report.Int(o.node.Cores),
			report.Text(cmp.Or(o.node.AcceleratorText(), o.node.ProcessorText())), report.Price(o.CostPerWorker),
		}})
		if i < leadingOptions {
			names, shares = append(names, o.Type), append(shares, o.Shares)
		}
	}
	s.Charts = []report.Chart{node.SharesChart("Utilisation", "Share of the nodes' worth (%)", names, shares)}
	return s
}
