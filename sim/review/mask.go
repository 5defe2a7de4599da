package review

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/report"
)

// identifierForms find what ties a text to an account, whether or not a snapshot has it. The group that
// matches starts the stand-in.
const identifierForms = `(arn):aws[a-z-]*:[^\s"',;]*[\w/]|\b(subnet|vpc|cr|sg|fs|i|eni|vol|lt)-[0-9a-f]{8,17}\b|\b\d{12}\b`

// Mask replaces the identifiers of accounts throughout a review, each with one stand-in.
func (r *Review) Mask() {
	forms := identifierForms
	for _, o := range r.outcomes {
		plans := catalog.Identifiers(o.scenario.Region())[catalog.PlanName]
		for _, c := range o.Clusters {
			for _, g := range c.Groups {
				plans = append(plans, g.Plan[strings.LastIndex(g.Plan, "/")+1:])
			}
		}
		for _, name := range plans {
			if form := `|\b` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\b`; name != "" && !strings.Contains(forms, form) {
				forms += form
			}
		}
	}
	pattern, standIns, counts := regexp.MustCompile("(?i)"+forms), map[string]string{}, map[string]int{}
	pattern.Longest()
	mask := func(text string) string {
		return pattern.ReplaceAllStringFunc(text, func(found string) string {
			if found = strings.ToLower(found); standIns[found] == "" {
				kind := "plan"
				if parts := pattern.FindStringSubmatch(found); parts[1]+parts[2] != "" {
					kind = parts[1] + parts[2]
				} else if strings.Trim(found, "0123456789") == "" {
					kind = "account"
				}
				counts[kind]++
				standIns[found] = fmt.Sprintf("%s-standin-%d", kind, counts[kind])
				standIns[standIns[found]] = standIns[found]
			}
			return standIns[found]
		})
	}
	r.Name, r.Sources, r.Summary = mask(r.Name), mask(r.Sources), r.Summary.Reworded(mask)
	for i := range r.Parts {
		p := &r.Parts[i]
		if p.Title, p.Note = mask(p.Title), mask(p.Note); p.Report != nil {
			p.Report = p.Report.Reworded(mask)
		}
	}
	if len(standIns) > 0 {
		r.Summary.Add(report.Finding{Level: report.Info, Code: "stand-ins", Message: "Names with \"standin\" take the place of the account's own identifiers, which --identifiers keeps."})
	}
}
