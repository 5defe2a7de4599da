package web

import (
	"slices"
	"strings"

	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/review"
)

// term is a word that headroom uses in a sense of its own. docs/usage.md has the same table.
type term struct{ name, meaning string }

var terms = []term{
	{"Allocatable", "What a node offers to pods or tasks, after the platform's share."},
	{"Bare optimum", "The cheapest fleet found that holds the work, with no spare node and no spread over zones."},
	{"Daemons", "Pods or tasks that run on every node, such as the network agent."},
	{"Idle", "Free, and more of the same work would fit in it."},
	{"Lower bound", "A cost that no fleet for this work can go below."},
	{"Marginal", "It fits on the expected estimate of a node's memory, or on Karpenter's, but not on the safe one."},
	{"Platform", "What runs the node, such as EKS. As a share of a node: the hypervisor, the kernel and the reserves."},
	{"Spare", "Kept free on purpose, so that a node or a zone can be lost. It is not waste."},
	{"Stranded", "Free but of no use, as another resource has run out or no further pod fits."},
	{"Utilisation", "What is requested, over the advertised size of the nodes. It is not measured use."},
	{"Waste", "What is idle or stranded, or goes to daemons and the platform."},
	{"What-if", "Shown for comparison: it is not part of the spend."},
}

// termsIn looks at the sentences, and at the headings of columns and rows. A nil report is passed over.
func termsIn(reports []*report.Report) []term {
	var words []string
	for _, r := range reports {
		if r == nil {
			continue
		}
		words = append(words, r.Answer)
		for _, f := range r.Figures {
			words = append(words, f.Label, f.Note)
		}
		for _, f := range r.Findings {
			words = append(words, f.Message)
		}
		for _, s := range r.Sections {
			words = append(words, s.Title, s.Note)
			for _, c := range s.Table.Columns {
				words = append(words, c.Title)
			}
			rows, _ := s.Table.Leading()
			for _, row := range rows {
				words = append(words, row.Cells[0].Text)
			}
		}
	}
	text := strings.ToLower(strings.Join(words, "\n"))
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return !strings.Contains(text, strings.ToLower(t.name)) })
}

func reportsOf(r *review.Review) []*report.Report {
	reports := []*report.Report{r.Summary}
	for _, p := range r.Parts {
		reports = append(reports, p.Report)
	}
	return reports
}
