package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/checks"
	"github.com/headroom/headroom/sim/report"
)

// Totals is the result of a review. Its sums are over the scenarios that count and have a cost.
type Totals struct {
	USDPerMonth resource.Money `json:"usd_per_month"`
	Waste       resource.Money `json:"waste_usd_per_month"`
	Scenarios   []Row          `json:"scenarios"`
	Changes     []*Change      `json:"changes"`
	Savings     []Saving       `json:"savings"`
	Limits      []NearLimit    `json:"limits"`
	Actions     []Action       `json:"actions"`
}

// Saving is a change to one scenario.
type Saving struct {
	Scenario    string         `json:"scenario"`
	Change      string         `json:"change"`
	USDPerMonth resource.Money `json:"usd_per_month"`
}

// NearLimit is a limit, with the month in which it runs out, if it does.
type NearLimit struct {
	*Limit
	Month string `json:"runs_out,omitempty"`
}

// Action is something to do, and why.
type Action struct {
	Do  string `json:"do"`
	Why string `json:"why"`
}

// summary gathers what a review's parts find.
type summary struct {
	outline      *Outline
	all, counted []*Outcome
	comparisons  [][]*Outcome
	runways      []*Runway
	// overdrawn says why scenarios that should run together cannot.
	overdrawn []report.Finding
	warnings  []report.Finding
	Totals
}

// mostListed is how many savings and limits the summary has.
const mostListed = 5

func (s *summary) gather(ctx context.Context) (failing, unpriced []string) {
	s.Totals = Totals{Scenarios: []Row{}, Changes: []*Change{}, Savings: []Saving{}, Limits: []NearLimit{}, Actions: []Action{}}
	for _, o := range s.all {
		if c := o.change(); c != nil {
			s.Changes = append(s.Changes, c)
		}
	}
	slices.SortStableFunc(s.Changes, func(a, b *Change) int { return strings.Compare(a.verdict().Text, b.verdict().Text) })
	for _, o := range s.counted {
		s.Scenarios = append(s.Scenarios, o.row())
		if !o.OK() {
			failing, s.Actions = append(failing, o.Name), append(s.Actions, Action{o.remedy(), o.Name + " fails."})
		}
		if o.Spend == nil {
			continue
		}
		if s.runways = append(s.runways, o.runway); o.Monthly() == nil {
			unpriced = append(unpriced, o.Name)
			continue
		}
		s.USDPerMonth, s.Waste = s.USDPerMonth+*o.Monthly(), s.Waste+*cmp.Or(o.waste(), new(resource.Money(0)))
		for _, each := range o.Spend.Savings {
			s.Savings = append(s.Savings, Saving{o.Name, each.Change, each.Hourly.Over(o.hours())})
		}
	}
	for _, outcomes := range s.comparisons {
		if best := cheapestOther(outcomes); best != nil && saving(outcomes[0], best) != nil && *saving(outcomes[0], best) > 0 {
			s.Savings = append(s.Savings, Saving{outcomes[0].Name, "Change to " + best.Name, *saving(outcomes[0], best)})
		}
	}
	slices.SortStableFunc(s.Savings, func(a, b Saving) int { return cmp.Compare(b.USDPerMonth, a.USDPerMonth) })
	// A change that saves no more than one of its parts adds nothing.
	s.Savings = slices.CompactFunc(s.Savings, func(a, b Saving) bool { return a.Scenario == b.Scenario && a.USDPerMonth == b.USDPerMonth })
	s.Savings = s.Savings[:min(len(s.Savings), mostListed)]
	s.addUpLimits(ctx)
	s.gatherLimits()
	for _, each := range s.Savings[:min(len(s.Savings), 2)] {
		s.Actions = append(s.Actions, Action{"Consider: " + each.Change + ".", fmt.Sprintf("%s could cost %s a month less.", each.Scenario, each.USDPerMonth)})
	}
	return failing, unpriced
}

// remedy is the fix of the first error or, if that has none, the smallest change that the answer offers.
func (o *Outcome) remedy() string {
	var failure, change report.Finding
	for _, f := range slices.Backward(o.Findings) {
		if f.Level == report.Error {
			failure = f
		} else if f.Code == "change" {
			change = f
		}
	}
	return cmp.Or(failure.Fix, change.Fix, "Look into this: "+cmp.Or(failure.Message, o.Answer))
}

// gatherLimits keeps the worst outlook for each limit.
func (s *summary) gatherLimits() {
	var all []NearLimit
	for _, r := range s.runways {
		for _, l := range cmp.Or(r, &Runway{}).Limits {
			near := NearLimit{Limit: l}
			if l.RunsOut != nil {
				near.Month = r.Months[*l.RunsOut].Date
			}
			all = append(all, near)
		}
	}
	slices.SortStableFunc(all, func(a, b NearLimit) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.Month, "z"), cmp.Or(b.Month, "z")), cmp.Compare(b.fullness(0), a.fullness(0)))
	})
	for _, l := range all {
		if len(s.Limits) == mostListed || slices.ContainsFunc(s.Limits, func(known NearLimit) bool { return known.Name == l.Name }) {
			continue
		}
		if s.Limits = append(s.Limits, l); l.Month != "" && !slices.ContainsFunc(s.Actions, func(a Action) bool { return a.Do == l.Fix && l.Code != checks.SubnetCode }) {
			why := fmt.Sprintf("%s runs out in %s.", l.subject(), l.Month)
			if l.exceeded() {
				why = l.tooSmall()
			}
			s.Actions = append(s.Actions, Action{l.Fix, why})
		}
	}
}
