package review

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/launch"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// Outcome is a scenario with its answer.
type Outcome struct {
	*report.Report
	Name string

	scenario *sim.Scenario
	snapshot *catalog.Snapshot
	options  url.Values
	// runway is nil unless the scenario has growth.
	runway *Runway
	// saved is the scenario's file, if it has one, and reread its files as they are now.
	saved  *Saved
	reread *workload.Set
}

// Answer runs a scenario, and adds what its outlook asks for. For a sweep, its files must open more than once.
func Answer(ctx context.Context, snapshot *catalog.Snapshot, s *sim.Scenario) (*Outcome, error) {
	if s.Outlook.Sweep != "" {
		// A slip in the sweep should not wait for the answer.
		if _, _, err := (&Outcome{scenario: s}).points(); err != nil {
			return nil, &params.Error{Name: "sweep", Err: err}
		}
	}
	o, err := answerAlone(ctx, snapshot, s)
	if err != nil {
		return nil, err
	}
	var results struct {
		Sweep  []SweepPoint `json:"sweep,omitempty"`
		Runway *Runway      `json:"runway,omitempty"`
	}
	if s.Outlook.Growth != "" && o.Spend != nil {
		growth, err := parseGrowth(s.Outlook.Growth)
		if err == nil {
			o.runway, err = project(ctx, []*Outcome{o}, growth, s.Outlook.Months)
		}
		if err != nil {
			return nil, &params.Error{Name: "growth", Err: err}
		}
		// A No has already said what is too small.
		if results.Runway = o.runway; o.Verdict != report.No || !slices.ContainsFunc(o.runway.Limits, (*Limit).exceeded) {
			o.Answer += " " + o.runway.answer()
		}
		o.Add(o.runway.findings()...)
		o.lead(o.runway.sections()...)
	}
	if s.Outlook.Sweep != "" && !s.IsDraft() {
		section, points, err := o.sweep(ctx)
		if err != nil {
			return nil, err
		}
		results.Sweep = points
		o.lead(section)
	}
	if results.Sweep != nil || results.Runway != nil {
		o.Outlook = results
	}
	if teams := teamsSection([]*Outcome{o}); len(teams.Table.Rows) > 1 {
		o.Sections = slices.Insert(o.Sections, min(2, len(o.Sections)), teams)
	}
	if commitments := o.commitments(); len(commitments) > 0 && o.Spend != nil {
		o.addCash(commitments)
	}
	return o, nil
}

func answerAlone(ctx context.Context, snapshot *catalog.Snapshot, s *sim.Scenario) (*Outcome, error) {
	r, err := sim.Run(ctx, snapshot, s)
	if err != nil {
		return nil, err
	}
	o := &Outcome{Report: r, Name: s.Simulation.Title, scenario: s, snapshot: snapshot, options: s.Query()}
	if len(r.Sections) > 0 {
		r.DefaultTable = cmp.Or(r.DefaultTable, r.Sections[0].ID)
	}
	if budget := s.Outlook.Budget; budget > 0 {
		holdToBudget(r, o.Monthly(), budget)
	}
	return o, nil
}

// lead puts sections first, the first of which CSV then holds.
func (o *Outcome) lead(sections ...report.Section) {
	o.Sections, o.DefaultTable = slices.Insert(o.Sections, 0, sections...), sections[0].ID
}

// holdToBudget also fails a cost that is unknown, since a gate must not open for want of a price.
func holdToBudget(r *report.Report, monthly *resource.Money, budget resource.Money) {
	f := report.Finding{Level: report.Error, Code: "budget", Message: fmt.Sprintf("The cost is unknown, so the budget of %s a month cannot be checked.", budget)}
	if monthly != nil && *monthly <= budget {
		return
	} else if monthly != nil {
		f.Message = fmt.Sprintf("The cost of %s a month is over the budget of %s.", monthly, budget)
		f.Need, f.Have = new(int64(*monthly/resource.Dollar)), new(int64(budget/resource.Dollar))
	}
	if r.Add(f); r.OK() {
		r.Answer = "No: t" + f.Message[1:] + " " + strings.TrimPrefix(r.Answer, "Yes: ")
	}
	r.Verdict = report.No
}

// Files names those that the workload was read from.
func (o *Outcome) Files() []string { return cmp.Or(o.scenario.Workload(), &workload.Set{}).Files }

func (o *Outcome) hours() int64 { return cmp.Or(o.scenario.Outlook.Hours, resource.HoursPerMonth) }

// Monthly is the cost over the scenario's running hours, and nil if it is unknown or nothing is bought.
func (o *Outcome) Monthly() *resource.Money {
	if o.Spend == nil || o.Spend.Cost == nil {
		return nil
	}
	return new(o.Spend.Cost.Over(o.hours()))
}

func (o *Outcome) part(share func(*report.Spend) float64) *resource.Money {
	if o.Monthly() == nil || o.Spend.Parts == nil {
		return nil
	}
	return new(resource.Money(float64(*o.Monthly()) * share(o.Spend)))
}

func (o *Outcome) waste() *resource.Money { return o.part((*report.Spend).Waste) }

// mix is the launch by type and market.
func (o *Outcome) mix() (mix launch.List) {
	for _, e := range o.Launch.Instances {
		mix.Add(launch.Entry{Type: e.Type, Count: e.Count, Market: e.Market})
	}
	return mix
}

func (o *Outcome) nodes() (n int64) {
	for _, e := range o.Launch.Instances {
		n += e.Count
	}
	return n
}

func (o *Outcome) price(e launch.Entry) *resource.Money {
	offer, err := o.scenario.Region().FindType(e.Type)
	if err != nil {
		return nil
	}
	return o.scenario.Region().PriceIn(offer, cmp.Or(e.Market, catalog.OnDemand))
}

// prices are those of the launch, by type, with "/spot" where that is the market.
func (o *Outcome) prices() map[string]resource.Money {
	prices := map[string]resource.Money{}
	for _, e := range o.mix() {
		if price := o.price(e); price != nil {
			prices[strings.TrimSuffix(e.Type+"/"+string(e.Market), "/")] = *price
		}
	}
	return prices
}

func verdictCell(r *report.Report) report.Cell {
	unknown := slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Level == report.Unknown && f.Need != nil })
	switch {
	case r.Verdict == report.No:
		return report.Cell{Text: "✗ fails", Level: report.Error}
	case !r.OK():
		return report.Cell{Text: "! " + string(r.Verdict), Level: report.Warning}
	case unknown && r.Verdict == "":
		return report.Cell{Text: "? not checked", Level: report.Unknown}
	default:
		return report.Cell{Text: "✓ passes", Level: report.Good}
	}
}

func money(title string) report.Column {
	return report.Column{Title: title, Unit: "USD/month", Numeric: true}
}
