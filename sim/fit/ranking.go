package fit

import (
	"fmt"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/candidates"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

// leadingOptions is how many types the chart and the first view of the table hold.
const leadingOptions = 10

// Ranking is the types that hold a pod, best first, and what removed the others.
type Ranking struct {
	Platform node.Platform   `json:"platform"`
	Pool     string          `json:"pool,omitempty"`
	Request  resource.Vector `json:"request"`
	Count    int64           `json:"count"`
	// RankedBy is "cost", or "waste" when no option has a price.
	RankedBy     string       `json:"ranked_by"`
	Options      []*Option    `json:"options"`
	Requirements []FunnelStep `json:"requirements"`
	Devices      []Piece      `json:"devices,omitempty"`
	Shared
}

func (q *question) ranking(shared Shared) *report.Report {
	t := q.trial()
	res := &Ranking{
		Platform: t.model.Platform(), Pool: t.pool.Name, Count: q.count, RankedBy: "cost",
		Options: []*Option{}, Requirements: q.funnel(t), Shared: shared,
	}
	r := &report.Report{Result: res}
	r.Add(t.uncheckedFinding()...)
	if q.pod == nil {
		r.Answer = fmt.Sprintf("%s allows %s of %s in %s.", t.title(), resource.Count(int64(len(t.allowed))),
			resource.Plural(len(t.nodes), "type"), q.region.Name)
		r.Sections = []report.Section{funnelSection(res.Requirements, len(t.nodes))}
		return r
	}

	res.Request, res.Item, res.Devices = q.pod.Request, q.pod.Name, q.pieces(t)
	if res.Options = q.rank(t.passing()); len(res.Options) == 0 {
		q.reportPending(r, t, res.Requirements)
	} else {
		q.reportRanked(r, t, res)
	}
	if len(res.Devices) > 0 {
		r.Sections = slices.Insert(r.Sections, min(1, len(r.Sections)), piecesSection(res.Devices))
	}
	return r
}

func (q *question) reportRanked(r *report.Report, t *trial, res *Ranking) {
	best, noun := res.Options[0], t.model.Noun()
	r.Verdict, r.Spend = verdicts[best.Verdict], node.Spend(best.Cost, best.Shares)
	best.node.Launch(&r.Launch, best.Nodes, best.PerNode, "", catalog.OnDemand)
	fleet, pods := fmt.Sprintf("%d × %s", best.Nodes, describe(best.node)), q.copies(q.count, noun)
	if t.pool.Name != "" {
		pods += " in " + t.title()
	}
	if best.Cost != nil {
		r.Answer = fmt.Sprintf("%s is the cheapest for %s, at %s an hour.", fleet, pods, best.Cost)
	} else {
		res.RankedBy = "waste"
		r.Answer = fmt.Sprintf("%s wastes the least for %s. Prices are unknown, so types are ranked by waste.", fleet, pods)
	}
	if blocks := q.poolFindings(t, t.passing()); len(blocks) > 0 {
		r.Verdict, r.Answer = report.No, "No: "+blocks[0].Message+" Otherwise "+r.Answer
		r.Add(blocks...)
	} else if best.Verdict == node.Marginal {
		r.Answer = "Marginal: no type is sure to hold the " + noun + ". " + r.Answer
		r.Add(q.smallestChanges(t)...)
	}
	r.Figures = []report.Figure{
		{Label: "Best type", Value: best.Type, Note: fmt.Sprintf("of %s that fit", resource.Count(int64(len(res.Options))))},
		{Label: "Nodes", Value: resource.Count(best.Nodes), Note: "each holds " + resource.Plural(best.PerNode, noun)},
		{Label: "Utilisation", Value: resource.Percent(best.Shares.Requested), Note: "requested over advertised, by cost"},
		report.CostFigure("On-demand cost", best.Cost),
	}
	_, caveats := t.model.Explain(best.node.Offer)
	r.Add(slices.Concat(q.fitFindings(best.outcome, noun), q.priceFindings(res.Options), q.armFinding(t, best), caveats)...)
	if best.node.Unsold {
		r.Add(q.offerFindings(best.node.Offer)...)
	}

	r.Sections = []report.Section{q.optionsSection("ranking", "Types ranked by "+res.RankedBy, res.Options)}
	if byModel := bestOfEachModel(res.Options); len(byModel) > 1 && deviceModel(best.node) != "" {
		if len(res.Devices) == 0 {
			r.Sections = append(r.Sections, q.optionsSection("models", "The best for each accelerator model", byModel))
		}
		r.Add(report.Finding{
			Level: report.Warning, Code: "gpu-model",
			Message: fmt.Sprintf("The request names no model, so the ranking takes any of %d as equal. They differ in speed and memory.", len(byModel)),
			Fix:     "Check that " + deviceModel(best.node) + " will do, or name another with --gpu-model.",
		})
	}
	if t.pool.Name != "" || len(t.term) > 0 {
		r.Sections = append(r.Sections, funnelSection(res.Requirements, len(t.nodes)))
	}
}

func bestOfEachModel(ranked []*Option) []*Option {
	seen := map[string]bool{"": true}
	var best []*Option
	for _, o := range ranked {
		if name := deviceModel(o.node); !seen[name] {
			seen[name] = true
			best = append(best, o)
		}
	}
	return best
}

func (q *question) priceFindings(options []*Option) []report.Finding {
	var unpriced []string
	for _, o := range options {
		if o.Cost == nil {
			unpriced = append(unpriced, o.Type)
		}
	}
	switch {
	case len(q.region.Prices) == 0:
		return []report.Finding{report.NoPrices(q.region.Name)}
	case len(unpriced) > 0:
		return []report.Finding{{
			Level: report.Unknown, Code: "price",
			Message: fmt.Sprintf("The snapshot has no price for %s, so that comes last in the ranking.", suggest.Some(unpriced)),
		}}
	}
	return nil
}

// armFinding says what arm64 would save. The other kinds that are left out by default are not
// mentioned, since an older or throttled processor is no saving.
func (q *question) armFinding(t *trial, best *Option) []report.Finding {
	arm := candidates.Classes{"arm64"}
	ranked := q.rank(slices.DeleteFunc(slices.Clone(t.outcomes), func(o *outcome) bool {
		onlyHeld := len(o.failed) == 1 && t.rules[o.failed[0]].include && slices.Equal(t.held[o.node.Name], arm)
		return !onlyHeld || o.fit.Verdict != node.Fits || deviceModel(o.node) != deviceModel(best.node)
	}))
	if len(ranked) == 0 || best.Cost == nil || resource.CompareMoney(ranked[0].Cost, best.Cost) >= 0 {
		return nil
	}
	other := ranked[0]
	return []report.Finding{{
		Level: report.Info, Code: "left-out", Fix: "Add --include arm64.", Try: report.Setting("include", q.Including(arm)),
		Message: fmt.Sprintf("If the images run on arm64, %d × %s costs %s an hour, %s less.",
			other.Nodes, other.Type, other.Cost, resource.Percent(1-float64(*other.Cost)/float64(*best.Cost))),
	}}
}

func typeCell(name string) report.Cell {
	return report.Cell{Text: name, Link: report.Setting("type", name)}
}

func (q *question) optionsSection(id, title string, options []*Option) report.Section {
	s := report.Section{ID: id, Title: title}
	accelerated := deviceModel(options[0].node) != ""
	hardware := report.Column{Title: "Processor"}
	if accelerated {
		hardware.Title = "Accelerators"
	}
	s.Table = report.Table{Lead: leadingOptions, Columns: []report.Column{
		{Title: "Type"}, hardware,
		{Title: "Per node", Numeric: true}, {Title: "Nodes", Numeric: true},
		{Title: "Cost", Unit: "USD/h", Numeric: true},
		{Title: "Utilisation", Unit: "%", Numeric: true},
		{Title: "Idle", Unit: "%", Numeric: true, Detail: true},
		{Title: "Stranded", Unit: "%", Numeric: true, Detail: true},
		{Title: "Overhead", Unit: "%", Numeric: true, Detail: true},
	}}
	var names []string
	var shares []node.Shares
	for i, o := range options {
		what, perNode := o.node.ProcessorText(), report.Int(o.PerNode)
		if accelerated {
			what = o.Accelerators
		}
		if o.Verdict == node.Marginal {
			perNode.Text, perNode.Level = perNode.Text+" (marginal)", report.Warning
		}
		s.Table.Rows = append(s.Table.Rows, report.Row{Strong: i == 0, Cells: []report.Cell{
			typeCell(o.Type), report.Text(what), perNode, report.Int(o.Nodes), report.Price(o.Cost),
			report.Percent(o.Shares.Requested), report.Percent(o.Shares.Idle), report.Percent(o.Shares.Stranded),
			report.Percent(o.Shares.Platform + o.Shares.Daemons),
		}})
		if i < leadingOptions {
			names, shares = append(names, o.Type), append(shares, o.Shares)
		}
	}
	s.Charts = []report.Chart{node.SharesChart("Utilisation", "Share of the nodes' worth (%)", names, shares)}
	if priced := options[:len(names)]; !slices.ContainsFunc(priced, func(o *Option) bool { return o.Cost == nil }) {
		s.Charts = slices.Insert(s.Charts, 0, costChart(names, priced))
	}
	return s
}

func costChart(names []string, options []*Option) report.Chart {
	dollars := make([]node.Shares, len(options))
	for i, o := range options {
		node.AddShares(&dollars[i], o.Shares, o.Cost.USD())
	}
	return node.PartsChart("Cost", "Cost (USD/h)", names, dollars)
}
