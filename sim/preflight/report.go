package preflight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/checks"
	"github.com/headroom/headroom/sim/launch"
	"github.com/headroom/headroom/sim/quota"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

func (q *question) report(res *Result) *report.Report {
	r := &report.Report{Result: res}
	if q.cause != nil {
		r.Add(q.cause.finding(res.Checks))
	}
	r.Add(slices.Concat(q.checkFindings(res), partialFindings(res), q.scarceFinding(res), q.assumptions(res))...)
	r.Verdict, r.Answer = q.answer(res, slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Level == report.Error }))
	var asked, launches int64
	for _, g := range res.Groups {
		asked, launches = asked+g.Count, launches+g.Launches
	}
	count := func(status checks.Status) string { return fmt.Sprint(res.Count(status)) }
	r.Figures = []report.Figure{
		{Label: "Passed", Value: fmt.Sprint(res.Count(checks.Pass) + res.Count(checks.Warn)), Note: "of " + resource.Plural(len(res.Checks), "check")},
		{Label: "Failed", Value: count(checks.Fail)}, {Label: "Not checked", Value: count(checks.Unknown)},
		{Label: "Within the known limits", Value: resource.Count(launches), Note: "of " + resource.Plural(asked, "instance")},
	}
	if len(res.Alternatives) > 0 {
		r.Sections = append(r.Sections, alternativesSection(res.Alternatives))
	}
	r.Sections, r.DefaultTable = append(r.Sections, ChecksSection(res.Checks)), "checks"
	for _, s := range []report.Section{limitsSection(res.Checks), groupsSection(res), q.gridSection(res), q.capacitySection(res)} {
		if len(s.Table.Rows) > 0 {
			r.Sections = append(r.Sections, s)
		}
	}
	var commands []string
	for _, c := range res.Checks {
		if c.Command != "" {
			commands = append(commands, strings.Replace(c.Command, " --service-code", " \\\n  --service-code", 1)+"\n")
		}
	}
	if len(commands) > 0 {
		r.Snippets = []report.Snippet{{ID: "quota-requests", Title: "Ask for the quotas", Language: "sh", Text: strings.Join(commands, "")}}
	}
	q.addSpend(r, res)
	return r
}

// checkFindings has one for each check that did not pass, but one for all zones that are unknown.
func (q *question) checkFindings(res *Result) (findings []report.Finding) {
	var zones []string
	lacksQuotas := false
	for _, c := range res.Checks {
		if c.Status == checks.Unknown && c.Code == checks.ZoneCode {
			if zones = append(zones, c.Subject); len(zones) > 1 {
				first := slices.IndexFunc(findings, func(f report.Finding) bool { return f.Level == report.Unknown && f.Code == c.Code })
				findings[first].Message = fmt.Sprintf("Not checked: the snapshot does not say whether AWS sells %s.", suggest.Some(zones))
				continue
			}
		}
		if c.Status != checks.Pass {
			findings = append(findings, c.Finding())
		}
		lacksQuotas = lacksQuotas || c.Status == checks.Unknown && c.Code == checks.QuotaCode && len(q.launch.Region.Quotas) == 0
	}
	if lacksQuotas {
		findings = append(findings, report.Finding{
			Level: report.Info, Code: "account", Message: "The snapshot has no account's quotas for " + q.launch.Region.Name + ".",
			Fix: "Take one of yours with `headroom snapshot create`.",
		})
	}
	return findings
}

// addSpend prices each group as its first type, at its full count. A training plan's fee is shared over its hours.
func (q *question) addSpend(r *report.Report, res *Result) {
	r.Spend, r.Launch = &report.Spend{Cost: new(resource.Money(0))}, launch.Request{Replaces: q.launch.Replaces}
	for _, g := range res.Groups {
		if len(g.Offers) == 0 {
			r.Spend.Cost = nil
			continue
		}
		market := cmp.Or(g.Spec.Market, catalog.OnDemand)
		price := q.launch.Region.PriceIn(g.Offers[0], market)
		if plan := q.launch.Plan(g.Spec.Plan); plan != nil {
			price = planPrice(plan)
		}
		if price == nil {
			r.Spend.Cost = nil
		} else if r.Spend.Cost != nil {
			*r.Spend.Cost += *price * resource.Money(g.Count)
		}
		r.Launch.Instances.Add(launch.Entry{Type: g.Offers[0].Title(), Count: g.Count, Market: catalog.Market(strings.TrimPrefix(string(market), "on-demand"))})
	}
	r.Clusters, r.Have, r.At = q.launch.Clusters, q.launch.Have, q.launch.At
}

func (q *question) answer(res *Result, hasErrors bool) (report.Verdict, string) {
	var open, others []string
	for _, c := range res.Checks {
		if c.Status == checks.Unknown && c.Need != nil {
			open = append(open, needOf(c))
		} else if c.Status == checks.Unknown {
			others = append(others, c.Subject)
		}
	}
	open = append(open, others...) // amounts first, as only the first few are named
	region, failed := q.launch.Region.Name, res.Count(checks.Fail)
	switch {
	case failed > 0:
		answer := "No: " + lowerFirst(res.Checks[0].Message)
		if failed > 1 {
			answer += fmt.Sprintf(" In all, %d checks fail.", failed)
		}
		if len(res.Alternatives) > 0 {
			answer += fmt.Sprintf(" The nearest change that passes: %s.", lowerFirst(res.Alternatives[0].Change))
		}
		return report.No, answer
	case hasErrors:
		return report.No, "No: the launch does not use the reserved capacity that you named."
	case len(open) > 0 && q.Strict:
		return report.No, fmt.Sprintf("No, as --strict asks: in %s the launch needs what is not checked, %s.", region, suggest.Some(open))
	case len(open) > 0:
		return "", fmt.Sprintf("Nothing known stops the launch in %s, but some limits are not checked. It needs %s.", region, suggest.Some(open))
	default:
		return report.Yes, fmt.Sprintf("Yes: the launch passes every check in %s. That is no promise that AWS has the capacity.", region)
	}
}

// needOf words what a launch needs of one limit.
func needOf(c checks.Check) string {
	subject := c.Subject
	switch {
	case c.Unit == quota.Interfaces:
		return resource.Plural(*c.Need, "network interface")
	case c.Code == checks.QuotaCode:
		subject = "the quota " + subject
	case strings.HasPrefix(subject+" ", "subnet "):
		subject = "a " + subject
	}
	return fmt.Sprintf("%s %s of %s", resource.Count(*c.Need), c.Unit, subject)
}

func lowerFirst(s string) string {
	if word, _, _ := strings.Cut(s, " "); slices.Contains([]string{"The", "No", "A", "Run"}, word) {
		return strings.ToLower(s[:1]) + s[1:]
	}
	return s
}

// partialFindings say what becomes of a group that cannot have all its instances.
func partialFindings(res *Result) (findings []report.Finding) {
	for _, g := range res.Groups {
		if g.Launches == g.Count || g.Launches == 0 || len(findings) == mostOfAKind {
			continue
		}
		then := "That is short of its minimum of " + resource.Count(g.Min)
		switch hyperPod := g.Cluster.Service == workload.HyperPod; {
		case hyperPod && !g.Cluster.Continuous:
			then = "Without continuous provisioning the whole cluster then rolls back"
		case hyperPod && g.Launches < g.Min:
			then += ", so the group rolls back after three hours"
		case g.Cluster.Service == "":
			then = "The rest are refused"
		case g.Launches >= g.Min:
			then = "That meets its minimum of " + resource.Count(g.Min)
		}
		findings = append(findings, report.Finding{
			Level: report.Warning, Code: "partial", Need: &g.Min, Have: &g.Launches,
			Message: fmt.Sprintf("%s of the %s of %s would launch. %s.", resource.Count(g.Launches), resource.Plural(g.Count, "instance"), g.Name, then),
		})
	}
	return findings
}

// scarce reports whether a type is one of the large accelerated ones, which AWS is often out of.
func scarce(o catalog.Offer) bool {
	return len(o.Accelerators) > 0 && (o.Accelerators[0].Count >= 8 || o.Category() == "p")
}

func scarceOffers(res *Result, unreserved bool) (offers []catalog.Offer) {
	for _, g := range res.Groups {
		for _, o := range g.Offers {
			known := slices.ContainsFunc(offers, func(other catalog.Offer) bool { return other.Title() == o.Title() })
			if scarce(o) && !known && (!unreserved || g.Spec.Plan+g.Spec.Reservation == "") {
				offers = append(offers, o)
			}
		}
	}
	return offers
}

func (q *question) scarceFinding(res *Result) []report.Finding {
	var names []string
	for _, o := range scarceOffers(res, true) {
		names = append(names, o.Title())
	}
	if len(names) == 0 {
		return nil
	}
	return []report.Finding{{
		Level: report.Warning, Code: "capacity", Message: fmt.Sprintf("AWS often has no %s free, whatever the checks say.", suggest.Some(names)),
		Fix: "A training plan or a reservation holds the capacity.",
	}}
}
