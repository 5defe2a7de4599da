package review

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// MaxCompared is how many scenarios fit side by side.
const MaxCompared = 6

// Row is one scenario of a comparison or a review. Money is nil if it is unknown.
type Row struct {
	Name        string          `json:"name"`
	Simulation  string          `json:"simulation"`
	OK          bool            `json:"ok"`
	Answer      string          `json:"answer"`
	USDPerMonth *resource.Money `json:"usd_per_month"`
	Waste       *resource.Money `json:"waste_usd_per_month"`
	Nodes       int64           `json:"nodes"`
	Cash        *Cash           `json:"cash,omitempty"`
	Snapshot    report.Stamp    `json:"snapshot"`
}

func (o *Outcome) row() Row {
	return Row{Name: o.Name, Simulation: o.scenario.Simulation.Name, OK: o.OK(), Answer: o.Answer, USDPerMonth: o.Monthly(), Waste: o.waste(), Nodes: o.nodes(), Snapshot: o.Snapshot}
}

// Comparison is the result of Compare, the baseline first.
type Comparison struct {
	Scenarios []Row `json:"scenarios"`
}

// Compare sets scenarios against the first. Without commitments of its own, it takes the first that any has.
func Compare(outcomes []*Outcome, commitments []workload.Commitment) (*report.Report, error) {
	if len(outcomes) < 2 || len(outcomes) > MaxCompared {
		return nil, fmt.Errorf("a comparison has 2 to %d scenarios, not %d", MaxCompared, len(outcomes))
	}
	res, base := &Comparison{}, outcomes[0]
	r := &report.Report{Result: res, Snapshot: base.Snapshot, Answer: comparisonAnswer(outcomes)}
	var names []string
	var cash []*Cash
	for _, o := range outcomes {
		if len(commitments) == 0 {
			commitments = o.commitments()
		}
	}
	for _, o := range outcomes {
		row, figure := o.row(), report.Figure{Label: o.Name, Value: report.Price(o.Monthly()).Text, Note: "a month; the baseline"}
		if o != base {
			figure.Note = "a month"
			if saved := saving(base, o); saved != nil {
				figure.Note += "; " + difference(float64(-*saved), func(x float64) string { return resource.Money(x).String() })
			}
		}
		if len(commitments) > 0 {
			row.Cash = o.cash(commitments)
			names, cash = append(names, o.Name), append(cash, row.Cash)
			r.Add(cashFinding(o.Name, cash[0], row.Cash)...)
		}
		res.Scenarios, r.Figures = append(res.Scenarios, row), append(r.Figures, figure)
	}
	for _, s := range []report.Section{figuresSection(outcomes), inputsSection(outcomes), cashSection(names, cash), findingsSection(outcomes)} {
		if len(s.Table.Rows) > 0 {
			r.Sections = append(r.Sections, s)
		}
	}
	return r, nil
}

// saving is nil unless both costs are known.
func saving(from, to *Outcome) *resource.Money {
	if from.Monthly() == nil || to.Monthly() == nil {
		return nil
	}
	return new(*from.Monthly() - *to.Monthly())
}

// cheapestOther is the one that passes and costs the least, after the baseline, or nil.
func cheapestOther(outcomes []*Outcome) (best *Outcome) {
	for _, o := range outcomes[1:] {
		if o.OK() && o.Monthly() != nil && (best == nil || *o.Monthly() < *best.Monthly()) {
			best = o
		}
	}
	return best
}

func comparisonAnswer(outcomes []*Outcome) string {
	base, best := outcomes[0], cheapestOther(outcomes)
	var failing []string
	for _, o := range outcomes {
		if !o.OK() {
			failing = append(failing, o.Name)
		}
	}
	answer := ""
	switch {
	case best == nil || base.Monthly() == nil:
		if len(failing) == 0 {
			answer = "Not all costs are known. "
		}
	case *saving(base, best) == 0:
		answer = fmt.Sprintf("%s costs the same as %s. ", best.Name, base.Name)
	default:
		saved, way := *saving(base, best), "less"
		if saved < 0 {
			saved, way = -saved, "more"
		}
		answer = fmt.Sprintf("%s costs %s a month (%s) %s than %s. ", best.Name, saved, resource.Percent(float64(saved)/float64(max(1, *base.Monthly()))), way, base.Name)
	}
	if len(failing) > 0 {
		return answer + "Failing: " + suggest.List(failing, "and") + "."
	}
	return answer + "Nothing fails."
}

func difference(by float64, text func(float64) string) string {
	switch {
	case text(max(by, -by)) == text(0):
		return "the same"
	case by > 0:
		return "+" + text(by)
	default:
		return "−" + text(-by)
	}
}

func byScenario(first string, outcomes []*Outcome, column report.Column) []report.Column {
	columns := []report.Column{{Title: first, Wrap: column.Wrap}}
	for _, o := range outcomes {
		column.Title = o.Name
		columns = append(columns, column)
	}
	return columns
}

func figuresSection(outcomes []*Outcome) report.Section {
	s := report.Section{ID: "compared", Title: "Side by side", Note: "Money is for a month. In brackets is the difference from the first.", Charts: splitChart(outcomes)}
	s.Table.Columns = byScenario("Figure", outcomes, report.Column{Numeric: true, Wrap: true})
	verdicts := []report.Cell{report.Text("Answer")}
	for _, o := range outcomes {
		verdicts = append(verdicts, verdictCell(o.Report))
	}
	s.Table.Append(verdicts...)
	add := func(title string, text func(float64) string, value func(*Outcome) *float64) {
		cells, base, some := []report.Cell{report.Text(title)}, value(outcomes[0]), false
		for i, o := range outcomes {
			cell := report.NotKnown
			if x := value(o); x != nil {
				if cell, some = (report.Cell{Text: text(*x), Value: *x, IsNumber: true}), some || *x != 0; i > 0 && base != nil {
					cell.Text += " (" + difference(*x-*base, text) + ")"
				}
			}
			cells = append(cells, cell)
		}
		if some {
			s.Table.Rows = append(s.Table.Rows, report.Row{Cells: cells, Strong: title == "Cost"})
		}
	}
	dollars := func(x float64) string { return resource.Money(math.Round(x * float64(resource.Dollar))).String() }
	amount := func(of func(*Outcome) *resource.Money) func(*Outcome) *float64 {
		return func(o *Outcome) *float64 {
			if m := of(o); m != nil {
				return new(m.USD())
			}
			return nil
		}
	}
	add("Cost", dollars, amount((*Outcome).Monthly))
	add("Nodes", func(x float64) string { return resource.Count(int64(x)) }, func(o *Outcome) *float64 { return new(float64(o.nodes())) })
	add("Utilisation (%)", func(x float64) string { return resource.Decimal(x, 1) }, func(o *Outcome) *float64 {
		if o.Spend == nil || o.Spend.Parts == nil {
			return nil
		}
		return new(100 * o.Spend.Parts[report.Requested])
	})
	add("Waste", dollars, amount((*Outcome).waste))
	for _, part := range node.PartNames {
		add("Of the cost, "+string(part), dollars, amount(func(o *Outcome) *resource.Money {
			return o.part(func(s *report.Spend) float64 { return s.Parts[part] })
		}))
	}
	return s
}

// inputs are the options that are set, with the data and a digest of the workload.
func (o *Outcome) inputs() map[string]string {
	inputs := map[string]string{"question": o.scenario.Simulation.Title, "snapshot": o.Snapshot.Name + " of " + o.Snapshot.TakenAt.Format(time.DateOnly), "region": o.Snapshot.Region}
	for name := range o.options {
		if !slices.Contains(ownKeys, name) && name != "region" {
			inputs["--"+name] = o.options.Get(name)
		}
	}
	if set := o.scenario.Workload(); set != nil && len(set.Files) > 0 {
		inputs["files"] = suggest.Some(set.Files)
		if sum := set.Sum(); len(set.Items) > 0 {
			inputs["workload"] = fmt.Sprintf("%s, with %s CPU and %s", resource.Plural(sum[resource.Pods], set.Noun()), resource.Decimal(resource.InCores(sum[resource.CPU]), 1), resource.SizeText(sum[resource.Memory]))
		}
	}
	return inputs
}

func inputsSection(outcomes []*Outcome) report.Section {
	s := report.Section{ID: "inputs-that-differ", Title: "Inputs that differ"}
	s.Table.Columns = byScenario("Input", outcomes, report.Column{Wrap: true})
	all, inputs := map[string]string{}, make([]map[string]string, len(outcomes))
	for i, o := range outcomes {
		inputs[i] = o.inputs()
		maps.Copy(all, inputs[i])
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		cells := []report.Cell{report.Text(name)}
		for _, each := range inputs {
			cells = append(cells, report.Text(cmp.Or(each[name], "not set")))
		}
		if slices.ContainsFunc(inputs, func(each map[string]string) bool { return each[name] != inputs[0][name] }) {
			s.Table.Append(cells...)
		}
	}
	return s
}

// findingsSection has the errors and warnings that a scenario has and the baseline lacks, and those that go.
func findingsSection(outcomes []*Outcome) report.Section {
	s := report.Section{ID: "findings-that-differ", Title: "Findings that differ"}
	s.Table = report.Table{Lead: 12, Columns: []report.Column{{Title: "Scenario", Wrap: true}, {Title: "Change"}, {Title: "Finding", Wrap: true}}}
	for _, o := range outcomes[1:] {
		only := func(in, notIn *Outcome, word string, level func(report.Level) report.Level) {
			for _, f := range in.Findings {
				same := func(other report.Finding) bool {
					return other.Message == f.Message || word == "gone" && other.Code == f.Code && other.Level == f.Level
				}
				if f.Level != report.Info && !slices.ContainsFunc(notIn.Findings, same) {
					s.Table.Append(report.Text(o.Name), report.Cell{Text: string(f.Level) + ", " + word, Level: level(f.Level)}, report.Text(f.Message))
				}
			}
		}
		only(o, outcomes[0], "new", func(l report.Level) report.Level { return l })
		only(outcomes[0], o, "gone", func(report.Level) report.Level { return report.Good })
	}
	return s
}
