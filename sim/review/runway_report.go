package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/checks"
	"github.com/headroom/headroom/sim/report"
)

func (r *Runway) when(l *Limit) string {
	return fmt.Sprintf("in %s, after %s", r.Months[*l.RunsOut].Date, resource.Plural(*l.RunsOut, "month"))
}

// tooSmall is for a limit that is exceeded from the start.
func (l *Limit) tooSmall() string {
	if l.doubtful {
		return l.subject() + " may be too small already."
	}
	return l.subject() + " is too small already."
}

func (l *Limit) title() string {
	if l.Code == checks.QuotaCode {
		return "the quota " + l.Name
	} else if strings.HasPrefix(l.Name, "subnet-") {
		return l.Name
	}
	return "the " + l.Name
}

// subject is the title at the start of a sentence, where a subnet's ID keeps its spelling.
func (l *Limit) subject() string {
	if title := l.title(); title != l.Name {
		return report.Capital(title)
	}
	return l.Name
}

func (r *Runway) answer() string {
	end := r.Months[len(r.Months)-1]
	switch out := len(r.Limits) > 0 && r.Limits[0].RunsOut != nil; {
	case out && *r.Limits[0].RunsOut == 0:
		return r.Limits[0].tooSmall()
	case out:
		return fmt.Sprintf("At this growth, %s runs out first, %s.", r.Limits[0].title(), r.when(r.Limits[0]))
	case !r.growing:
		return "Together they fit every known limit."
	case len(r.Limits) == 0:
		return fmt.Sprintf("At this growth there are %s by %s, and no limit is known.", resource.Plural(end.Nodes, "node"), end.Date)
	default:
		return fmt.Sprintf("At this growth, no known limit runs out by %s.", end.Date)
	}
}

// mostWarnings is how many limits that run out get a finding.
const mostWarnings = 3

func (r *Runway) findings() (findings []report.Finding) {
	last := len(r.Months) - 1
	for _, l := range r.Limits[:min(len(r.Limits), mostWarnings)] {
		if l.RunsOut == nil {
			break
		}
		f := report.Finding{Level: report.Warning, Code: "runway", Fix: l.Fix, Message: fmt.Sprintf("%s runs out %s.", l.subject(), r.when(l))}
		if l.exceeded() {
			f.Message = l.tooSmall()
		}
		if l.Needs[last] > l.Have {
			f.Need, f.Have = &l.Needs[last], &l.Have
			f.Message += fmt.Sprintf(" It has %s %s for this, and the need in %s is %s.", resource.Count(l.Have), l.Unit, r.Months[last].Date, resource.Count(l.Needs[last]))
		}
		findings = append(findings, f)
	}
	if len(r.unknown) > 0 {
		findings = append(findings, report.Finding{Level: report.Unknown, Code: "runway", Message: fmt.Sprintf("The snapshot does not say what is left of: %s.", suggest.Some(r.unknown))})
	}
	return findings
}

// farExceeded is the multiple of a limit above which an even scale would flatten the lines that near theirs.
const farExceeded = 4

func (r *Runway) limitsSection() report.Section {
	s := report.Section{ID: "runway", Title: "When each limit runs out", Note: "The fleet keeps its mix of types, and comes on top of what the snapshot has running, less the nodes that it replaces."}
	last := len(r.Months) - 1
	s.Table = report.Table{Lead: 8, Columns: []report.Column{
		{Title: "Limit", Wrap: true}, {Title: "Runs out"}, {Title: "Unit"}, {Title: "Left", Numeric: true}, {Title: "Need", Unit: "now", Numeric: true}, {Title: "Need", Unit: r.Months[last].Date, Numeric: true},
	}}
	chart := report.Curves{Name: "Limits", X: report.Axis{Title: "Months from " + r.Months[0].Date, Whole: true, Tight: true}, Y: report.Axis{Title: "Need, of what is left (%)"}}
	if last == 0 {
		s.Title, s.Table.Columns = "Need against each limit", s.Table.Columns[:5]
	}
	chart.Guide = report.PointGroup{Name: "The limit", Points: []report.Point{{Y: 100}, {X: float64(last), Y: 100}}}
	for _, l := range r.Limits {
		out := report.Cell{Text: "lasts", Level: report.Good}
		if l.exceeded() {
			out = report.Cell{Text: "already", Level: report.Error}
		} else if l.RunsOut != nil {
			out = report.Cell{Text: r.Months[*l.RunsOut].Date, Level: report.Warning}
		}
		cells := []report.Cell{report.Text(l.Name), out, report.Text(l.Unit), report.Int(l.Have), report.Int(l.Needs[0]), report.Int(l.Needs[last])}
		s.Table.Append(cells[:len(s.Table.Columns)]...)
		if line := (report.PointGroup{Name: l.Name}); len(chart.Lines) < 5 && l.Needs[last] > 0 {
			for m := range l.Needs {
				line.Points = append(line.Points, report.Point{X: float64(m), Y: 100 * l.fullness(m)})
				chart.Y.Log = chart.Y.Log || l.fullness(m) > farExceeded
			}
			chart.Lines = append(chart.Lines, line)
		}
	}
	if chart.Y.Log {
		chart.Y.Title = "Need, of what is left (%, log scale)"
		for i, line := range chart.Lines {
			chart.Lines[i].Points = slices.DeleteFunc(line.Points, func(p report.Point) bool { return p.Y == 0 })
		}
	}
	if last > 0 && len(chart.Lines) > 0 {
		s.Charts = []report.Chart{chart}
	}
	return s
}

func (r *Runway) sections() (sections []report.Section) {
	if len(r.Limits) > 0 {
		sections = append(sections, r.limitsSection())
	}
	s := report.Section{ID: "growth", Title: "Nodes and cost by month"}
	s.Table = report.Table{Folded: r.growing, Columns: []report.Column{{Title: "Month"}, {Title: "Nodes", Numeric: true}, money("Cost")}}
	chart := report.Lines{
		Name: "Growth", X: report.Axis{Title: "Months from " + r.Months[0].Date, Whole: true, Tight: true},
		Left: report.Line{Name: "Nodes", Part: report.Requested}, Right: report.Line{Name: "Cost (USD a month)", Part: report.Spare},
	}
	for m, month := range r.Months {
		s.Table.Append(report.Text(month.Date), report.Int(month.Nodes), report.Price(month.USDPerMonth))
		if chart.Left.Points = append(chart.Left.Points, report.Point{X: float64(m), Y: float64(month.Nodes)}); month.USDPerMonth != nil {
			chart.Right.Points = append(chart.Right.Points, report.Point{X: float64(m), Y: month.USDPerMonth.USD()})
		}
	}
	if r.growing {
		s.Charts = []report.Chart{chart}
	}
	return append(sections, s)
}
