package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

const usualMonths = 12

func (s *summary) together(ctx context.Context, outcomes []*Outcome, e *Entry) (*report.Report, error) {
	g, _ := parseGrowth(e.Growth) // the entry has been checked
	if at := slices.IndexFunc(outcomes, func(o *Outcome) bool { return o.Spend == nil }); at >= 0 {
		answer := outcomes[at].Name + " has no fleet to add up."
		s.overdrawn = append(s.overdrawn, report.Finding{Level: report.Error, Code: "together", Message: answer})
		return &report.Report{Verdict: report.No, Answer: answer}, nil
	}
	runway, err := project(ctx, outcomes, g, cmp.Or(e.Months, usualMonths))
	if err != nil {
		return nil, err
	}
	s.runways = append(s.runways, runway)
	first, last := runway.Months[0], runway.Months[len(runway.Months)-1]
	r := &report.Report{Answer: runway.answer(), Sections: runway.sections(), Snapshot: outcomes[0].Snapshot, Result: runway}
	for _, m := range slices.Compact([]Month{first, last}) {
		r.Figures = append(r.Figures, report.Figure{Label: m.Date, Value: report.Price(m.USDPerMonth).Text, Note: "a month, on " + resource.Plural(m.Nodes, "node")})
	}
	if e.Growth != "" {
		r.Figures = append(r.Figures, report.Figure{Label: "Growth", Value: e.Growth, Note: "each month"})
	}
	r.Add(runway.findings()...)
	for _, l := range runway.Limits {
		if l.exceeded() && !l.doubtful {
			r.Verdict = report.No
			s.overdrawn = append(s.overdrawn, report.Finding{Level: report.Error, Code: l.Code, Need: &l.Needs[0], Have: &l.Have, Message: "The scenarios that run together need more than is left of " + l.title() + "."})
		}
	}
	return r, nil
}

// addUpLimits sums the scenarios that count against the limits that they share, as their spend is summed.
// Too much is only a warning, since two of them may be one fleet, such as a plan and its preflight.
func (s *summary) addUpLimits(ctx context.Context) {
	rest := slices.DeleteFunc(slices.Clone(s.counted), func(o *Outcome) bool { return o.Spend == nil })
	for len(rest) > 0 {
		first := rest[0]
		sharing := slices.DeleteFunc(slices.Clone(rest), func(o *Outcome) bool { return !o.sharesLimits(first) })
		rest = slices.DeleteFunc(rest, first.sharesLimits)
		runway, err := project(ctx, sharing, nil, 0)
		if err != nil {
			return // without growth, only on cancellation
		}
		s.runways = append(s.runways, runway)
		if len(sharing) == 1 || len(s.overdrawn) > 0 || slices.ContainsFunc(sharing, func(o *Outcome) bool { return !o.OK() }) {
			continue
		}
		for _, l := range runway.Limits {
			if l.exceeded() && !l.doubtful {
				s.warnings = append(s.warnings, report.Finding{
					Level: report.Warning, Code: l.Code, Need: &l.Needs[0], Have: &l.Have,
					Message: fmt.Sprintf("Added up, the scenarios need %s %s of %s, which has %s left.", resource.Count(l.Needs[0]), l.Unit, l.title(), resource.Count(l.Have)),
					Fix:     "Mark those that will not run beside the others as what-ifs.",
				})
			}
		}
	}
}

func (o *Outcome) sharesLimits(other *Outcome) bool {
	return o.Snapshot.ID == other.Snapshot.ID && o.Snapshot.Region == other.Snapshot.Region
}
