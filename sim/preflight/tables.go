package preflight

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/checks"
	"github.com/headroom/headroom/sim/report"
)

const leadingRows = 16

func statusCell(status checks.Status) report.Cell {
	return report.Cell{
		Text:  map[checks.Status]string{checks.Pass: "✓ pass", checks.Warn: "! warning", checks.Unknown: "? unknown", checks.Fail: "✗ fail"}[status],
		Level: map[checks.Status]report.Level{checks.Pass: report.Good, checks.Warn: report.Warning, checks.Unknown: report.Unknown, checks.Fail: report.Error}[status],
	}
}

// ChecksSection is the checklist.
func ChecksSection(all []checks.Check) report.Section {
	s := report.Section{ID: "checks", Title: "Checklist"}
	s.Table = report.Table{Lead: leadingRows, Columns: []report.Column{
		{Title: "Result"}, {Title: "Check"}, {Title: "Of", Wrap: true}, {Title: "Need", Numeric: true}, {Title: "Left", Numeric: true}, {Title: "Why", Detail: true, Wrap: true},
	}}
	for _, c := range all {
		var need, have report.Cell
		if c.Need != nil {
			need, have = report.Int(*c.Need), report.Known(c.Have)
		}
		s.Table.Append(statusCell(c.Status), report.Text(c.Code), report.Text(c.Subject), need, have, report.Text(c.Message))
	}
	return s
}

func limitsSection(all []checks.Check) report.Section {
	s := report.Section{ID: "limits", Title: "Need against what is left", Note: "Type in what is left where you know better than the snapshot, or use --have with the key."}
	migration := slices.ContainsFunc(all, func(c checks.Check) bool { return c.Afterwards != nil })
	s.Table = report.Table{Lead: leadingRows, Columns: []report.Column{{Title: "Limit"}, {Title: "Key"}, {Title: "Unit"}, {Title: "Need", Numeric: true}, {Title: "Left", Numeric: true}}}
	if migration {
		s.Table.Columns[3].Title = "While both run"
		s.Table.Columns = append(s.Table.Columns, report.Column{Title: "Afterwards", Unit: "against now", Numeric: true})
	}
	chart := report.Stacks{Name: "Need", Unit: "Share of what is left, or of the need if that is more (%)", Max: 100, Series: []report.StackSeries{
		{Part: report.Requested, Name: "Needed"}, {Part: report.Idle, Name: "Left over"}, {Part: report.Over, Name: "Short"},
	}}
	for _, c := range all {
		if c.Key == "" {
			continue
		}
		have := report.Known(c.Have)
		if have.Edit = (&report.Edit{Option: "have", Prefix: c.Key + "=", Label: "What is left of " + c.Subject}); c.Have != nil {
			have.Edit.Value = fmt.Sprint(*c.Have)
		}
		cells := []report.Cell{report.Text(c.Subject), report.Text(c.Key), report.Text(c.Unit), report.Int(*c.Need), have}
		if migration {
			cells = append(cells, report.Int(*cmp.Or(c.Afterwards, c.Need)))
		}
		if s.Table.Append(cells...); c.Have == nil || len(chart.Categories) == leadingRows {
			continue
		}
		chart.Categories = append(chart.Categories, c.Subject)
		for i, amount := range []int64{min(*c.Need, *c.Have), max(0, *c.Have-*c.Need), max(0, *c.Need-*c.Have)} {
			chart.Series[i].Values = append(chart.Series[i].Values, 100*float64(amount)/float64(max(*c.Need, *c.Have)))
		}
	}
	if len(chart.Categories) > 0 {
		s.Charts = []report.Chart{chart}
	}
	return s
}

func groupsSection(res *Result) report.Section {
	s := report.Section{ID: "groups", Title: "What would launch", Note: "Within the limits that are known, with each group's minimum first."}
	s.Table = report.Table{Lead: leadingRows, Columns: []report.Column{
		{Title: "Group"}, {Title: "Types", Wrap: true}, {Title: "Zones", Wrap: true}, {Title: "Market"}, {Title: "Asked", Numeric: true}, {Title: "Minimum", Numeric: true}, {Title: "Would launch", Numeric: true},
	}}
	for _, g := range res.Groups {
		launches, market := report.Int(g.Launches), string(cmp.Or(g.Spec.Market, catalog.OnDemand))
		if g.Launches < g.Count {
			launches.Level = report.Error
		}
		if g.Spec.Plan != "" {
			market = "training plan"
		}
		s.Table.Append(report.Text(g.Name), report.Text(suggest.Some(g.Spec.Types)), report.Text(cmp.Or(suggest.Some(g.Zones), "any")), report.Text(market), report.Int(g.Count), report.Int(g.Min), launches)
	}
	return s
}

func alternativesSection(all []Alternative) report.Section {
	s := report.Section{ID: "alternatives", Title: "What would pass", Note: "The nearest first. Each is one change, with which no check fails."}
	s.Table.Columns = []report.Column{{Title: "Another"}, {Title: "Change", Wrap: true}, {Title: "Not checked", Numeric: true}, {Title: "Flags", Detail: true}}
	for _, a := range all {
		s.Table.Append(report.Text(a.Kind), report.Cell{Text: a.Change, Link: &report.Link{Set: a.options}}, report.Int(int64(a.Unknown)), report.Text(a.Flags))
	}
	return s
}

// gridSection also has the nearest equivalents of a type that a zone of the launch lacks.
func (q *question) gridSection(res *Result) report.Section {
	s, region := report.Section{ID: "zones", Title: "Types by zone", Note: "Brackets mark the zones of the launch."}, q.launch.Region
	zones := slices.DeleteFunc(slices.Clone(region.Zones), func(z catalog.Zone) bool { return z.Kind != "availability-zone" && z.Kind != "" })
	s.Table = report.Table{Lead: leadingRows, Columns: []report.Column{{Title: "Type"}}}
	for _, z := range zones {
		s.Table.Columns = append(s.Table.Columns, report.Column{Title: z.ID, Unit: z.Name})
	}
	rows := map[string]int{}
	add := func(o catalog.Offer, used []string) {
		if _, shown := rows[o.Title()]; !shown && len(o.Zones) > 0 || o.Unsold && !shown {
			rows[o.Title()] = len(s.Table.Rows)
			s.Table.Append(append([]report.Cell{report.Text(o.Title())}, make([]report.Cell, len(zones))...)...)
		} else if !shown {
			return
		}
		for i, z := range zones {
			cell, sold := &s.Table.Rows[rows[o.Title()]].Cells[i+1], slices.Contains(o.Zones, z.ID)
			switch {
			case slices.Contains(used, z.ID) && sold:
				*cell = report.Cell{Text: "[sold]", Level: report.Good}
			case slices.Contains(used, z.ID):
				*cell = report.Cell{Text: "[not sold]", Level: report.Error}
			case cell.Text == "" && sold:
				*cell = report.Text("sold")
			case cell.Text == "":
				*cell = report.Text("–")
			}
		}
	}
	for _, g := range res.Groups {
		for _, o := range g.Offers {
			if add(o, g.Zones); slices.ContainsFunc(g.Zones, func(id string) bool { return !slices.Contains(o.Zones, id) }) {
				like := equivalents(region, o)
				for _, other := range like[:min(len(like), mostOfAKind)] {
					add(other, nil)
				}
			}
		}
	}
	return s
}

// planPrice is the fee for one instance and hour.
func planPrice(p *catalog.TrainingPlan) *resource.Money {
	var hours int64
	for _, b := range p.Blocks {
		hours += b.Count * int64(b.End.Sub(b.Start)/time.Hour)
	}
	if p.Fee == nil || hours <= 0 {
		return nil
	}
	return new(*p.Fee / resource.Money(hours))
}

// capacitySection sets the ways to get each scarce type side by side.
func (q *question) capacitySection(res *Result) report.Section {
	s, region := report.Section{ID: "capacity", Title: "Ways to get the large accelerators"}, q.launch.Region
	s.Table.Columns = []report.Column{
		{Title: "Type"}, {Title: "Way", Wrap: true}, {Title: "Price", Unit: "USD/h", Numeric: true}, {Title: "Held for you", Numeric: true}, {Title: "Terms", Prose: true, Wrap: true},
	}
	for _, o := range scarceOffers(res, false) {
		add := func(way report.Cell, price *resource.Money, held report.Cell, terms string) {
			s.Table.Append(report.Text(o.Title()), way, report.Price(price), held, report.Text(terms))
		}
		none := func(way string, source catalog.SourceName, since int, terms string) {
			if held := report.NotKnown; len(s.Table.Rows) == since {
				if region.Sources[source].Status == catalog.Complete {
					held = report.Int(0)
				}
				add(report.Text(way), nil, held, terms)
			}
		}
		add(report.Text("On demand"), o.Price, report.Int(0), "Paid while it runs. No promise of capacity, or that nodes are close together.")
		rows := len(s.Table.Rows)
		for i, p := range region.TrainingPlans {
			for _, b := range p.Blocks {
				if b.Type == o.Name && q.launch.At.Before(b.End) {
					way := report.Cell{Text: "Training plan " + p.Name}
					if o.HyperPod {
						way.Link = &report.Link{Set: []report.Option{{Name: "training-plan", Value: p.Name}, {Name: "market"}}}
					}
					add(way, planPrice(&region.TrainingPlans[i]), report.Int(b.Count), fmt.Sprintf("Paid up front; for SageMaker, in %s until %s.", region.ZoneTitle(b.ZoneID), b.End.Format(time.DateOnly)))
				}
			}
		}
		none("Training plan", catalog.SourceTrainingPlans, rows, "For SageMaker: fixed dates in one zone, paid up front at a quoted price.")
		rows = len(s.Table.Rows)
		for _, v := range region.Reservations {
			if v.Type == o.Name && !o.HyperPod && checks.Covers(time.Time{}, v.End, q.launch.At) {
				price := o.Price
				if v.Block {
					price = nil
				}
				add(report.Cell{Text: "Reservation " + v.ID, Link: report.Setting("reservation", v.ID)}, price, report.Int(v.Available), fmt.Sprintf("Paid whether used or not; %s, in %s.", v.State, region.ZoneTitle(v.ZoneID)))
			}
		}
		none("Reservation", catalog.SourceReservations, rows, "Paid whether used or not. For HyperPod, or at length, it comes through AWS's account team.")
	}
	return s
}
