package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
)

// The points of a sweep.
const (
	usualPoints = 21
	MaxPoints   = 200
)

// SweepPoint is the answer at one value.
type SweepPoint struct {
	Value       string          `json:"value"`
	OK          bool            `json:"ok"`
	USDPerMonth *resource.Money `json:"usd_per_month"`
	Waste       *resource.Money `json:"waste_usd_per_month"`
	Nodes       int64           `json:"nodes"`
	// Cliff says what changes here, if it is more than the steady rise.
	Cliff string `json:"cliff,omitempty"`

	x       float64
	option  report.Option
	outcome *Outcome // nil if the value is refused
	refusal error
}

// sweepForm is OPTION[.KEY]=FROM..TO[/POINTS], where both ends may have a unit.
var sweepForm = regexp.MustCompile(`^([a-z-]+)(?:\.([^=]+))?=(\d{1,9}(?:\.\d+)?)([a-zA-Z%]*)\.\.(\d{1,9}(?:\.\d+)?)([a-zA-Z%]*)(?:/(\d{1,9}))?$`)

// points returns a sweep's values, each with the option that sets it.
func (o *Outcome) points() (title string, points []SweepPoint, err error) {
	parts := sweepForm.FindStringSubmatch(strings.ReplaceAll(o.scenario.Outlook.Sweep, " ", ""))
	if parts == nil {
		return "", nil, errors.New("write an option and a range, such as count=10..100, memory=4Gi..32Gi/15, fit.cpu=1..8 or edit.web:count=5..50")
	}
	name, key, unit := parts[1], parts[2], parts[6]
	from, _ := strconv.ParseFloat(parts[3], 64) // the form has numbers here
	to, _ := strconv.ParseFloat(parts[5], 64)
	count, _ := strconv.Atoi(cmp.Or(parts[7], strconv.Itoa(usualPoints)))
	var names []string
	var field params.Field
	for _, f := range o.scenario.Fields() {
		if names = append(names, f.Name); f.Name == name {
			field = f
		}
	}
	switch {
	case field.Name == "" || name == "sweep":
		return "", nil, fmt.Errorf("there is no option %q%s", name, suggest.Hint(name, names))
	case parts[4] != "" && parts[4] != unit:
		return "", nil, errors.New("give both ends in one unit")
	case to <= from || count < 2 || count > MaxPoints:
		return "", nil, fmt.Errorf("the range must rise, in 2 to %d points", MaxPoints)
	}
	whole := field.Kind == params.Number || unit == "m" || unit == "Mi" || unit == "" && from == math.Trunc(from) && to == math.Trunc(to)
	for i := range count {
		x := math.Round((from+(to-from)*float64(i)/float64(count-1))*100) / 100
		if whole {
			x = math.Round(x)
		}
		if value := resource.Decimal(x, 2) + unit; i == 0 || x > points[len(points)-1].x {
			points = append(points, SweepPoint{Value: value, x: x, option: report.Option{Name: name, Value: withKey(o.options.Get(name), name, key, value)}})
		}
	}
	title = strings.TrimSuffix(field.Label+": "+key, ": ")
	if unit != "" {
		title += " (" + unit + ")"
	}
	return title, points, nil
}

// withKey sets one key of an option that is a list of pairs, or the whole option if there is no key.
func withKey(present, option, key, value string) string {
	switch {
	case key == "":
		return value
	case option == "edit":
		return strings.TrimPrefix(present+";"+key+"="+value, ";")
	}
	pair := regexp.MustCompile(`(^|,)` + regexp.QuoteMeta(key) + `=[^,@/]*`)
	if at := pair.FindStringSubmatchIndex(present); at != nil {
		return present[:at[3]] + key + "=" + value + present[at[1]:]
	}
	return strings.TrimPrefix(present+","+key+"="+value, ",")
}

// sweep answers at each value, with the least effort that the simulation has.
func (o *Outcome) sweep(ctx context.Context) (report.Section, []SweepPoint, error) {
	title, points, err := o.points()
	if err != nil {
		return report.Section{}, nil, &params.Error{Name: "sweep", Err: err}
	}
	var group errgroup.Group
	group.SetLimit(2)
	for i := range points {
		group.Go(func() error {
			p := &points[i]
			s, err := o.scenario.With(p.option)
			if err == nil && ctx.Err() == nil {
				s.Sketch()
				p.outcome, err = answerAlone(ctx, o.snapshot, s)
			}
			if p.refusal = err; p.outcome != nil {
				p.OK, p.USDPerMonth, p.Waste, p.Nodes = p.outcome.OK(), p.outcome.Monthly(), p.outcome.waste(), p.outcome.nodes()
				p.outcome.Sections, p.outcome.Result = nil, nil // two hundred whole answers could be large
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return report.Section{}, nil, err
	}
	if !slices.ContainsFunc(points, func(p SweepPoint) bool { return p.outcome != nil }) {
		return report.Section{}, nil, params.Errorf("sweep", "no value is accepted: %v", points[0].refusal)
	}
	markCliffs(points)
	section := sweepSection(title, points)
	if slices.ContainsFunc(o.scenario.Fields(), func(f params.Field) bool { return f.Name == "effort" }) {
		section.Note += " Each point is a quick plan."
	}
	return section, points, nil
}

// mostCliffs is how many jumps in cost are marked.
const mostCliffs = 4

// markCliffs marks where the verdict turns, and the largest steps of those over twice the mean.
func markCliffs(points []SweepPoint) {
	steps, mean := make([]float64, len(points)), 0.0
	for i := 1; i < len(points); i++ {
		before, p := &points[i-1], &points[i]
		if before.USDPerMonth != nil && p.USDPerMonth != nil {
			steps[i] = math.Abs(float64(*p.USDPerMonth - *before.USDPerMonth))
			mean += steps[i] / float64(len(points)-1)
		}
		if p.OK != before.OK {
			if p.Cliff = "fails"; p.OK {
				p.Cliff = "passes"
			}
		}
	}
	for range mostCliffs {
		i := slices.Index(steps, slices.Max(steps))
		if steps[i] <= 2*mean || steps[i] < 0.02*float64(*points[i-1].USDPerMonth) {
			return
		}
		change := report.Change(float64(*points[i].USDPerMonth)/float64(max(1, *points[i-1].USDPerMonth)) - 1)
		points[i].Cliff, steps[i] = cmp.Or(points[i].Cliff, change.Text+"%"), 0
	}
}

func sweepSection(title string, points []SweepPoint) report.Section {
	s := report.Section{ID: "sweep", Title: "Sweep: " + title, Note: "A cliff is where the answer turns, or the cost jumps."}
	s.Table = report.Table{Lead: usualPoints, Columns: []report.Column{
		{Title: "Value", Numeric: true}, {Title: "Answer"}, money("Cost"), money("Waste"), {Title: "Nodes", Numeric: true}, {Title: "Cliff"}, {Title: "Fleet", Detail: true, Wrap: true},
	}}
	chart := report.Curves{
		Name: "Cost and waste", X: report.Axis{Title: title, Tight: true}, Y: report.Axis{Title: "USD a month"}, Dotted: true,
		Lines: []report.PointGroup{{Name: "Cost"}, {Name: "Waste"}},
	}
	for _, p := range points {
		value := report.Cell{Text: p.Value, Value: p.x, IsNumber: true, Link: &report.Link{Set: []report.Option{p.option}}}
		if p.outcome == nil {
			s.Table.Append(value, report.Cell{Text: "refused", Level: report.Error}, report.Cell{}, report.Cell{}, report.Cell{}, report.Text(p.Cliff), report.Text(p.refusal.Error()))
			continue
		}
		s.Table.Rows = append(s.Table.Rows, report.Row{Strong: p.Cliff != "", Cells: []report.Cell{
			value, verdictCell(p.outcome.Report), report.Price(p.USDPerMonth), report.Price(p.Waste), report.Int(p.Nodes), report.Text(p.Cliff), report.Text(mixText(p.outcome)),
		}})
		for line, amount := range []*resource.Money{p.USDPerMonth, p.Waste} {
			if amount != nil {
				chart.Lines[line].Points = append(chart.Lines[line].Points, report.Point{X: p.x, Y: amount.USD()})
			}
		}
		if p.Cliff != "" {
			name := p.Cliff
			// The labels of cliffs that are close together would overlap, so the last has them all.
			if last := len(chart.Marks) - 1; last >= 0 && p.x-chart.Marks[last].X < (points[len(points)-1].x-points[0].x)/12 {
				name, chart.Marks[last].Name = chart.Marks[last].Name+", "+name, " "
			}
			chart.Marks = append(chart.Marks, report.Point{Name: name, X: p.x})
		}
	}
	if len(chart.Lines[0].Points) > 0 {
		s.Charts = []report.Chart{chart}
	}
	return s
}

func mixText(o *Outcome) string {
	var words []string
	for _, e := range o.mix() {
		words = append(words, fmt.Sprintf("%s × %s", resource.Count(e.Count), e.Type))
	}
	if len(words) > 2 {
		words = append(words[:2], "…")
	}
	return strings.Join(words, ", ")
}
