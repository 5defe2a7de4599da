package review

import (
	"cmp"
	"context"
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
