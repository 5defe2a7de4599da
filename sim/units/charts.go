package units

import (
	"cmp"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

const samples = 144

// series is the mean of something in each of some equal steps of time.
type series struct {
	step int64
	// partial is what falls in a step alone, and whole is the change in what covers it and all later ones.
	partial, whole [samples + 1]float64
}

func (s *series) add(from, to, amount int64) {
	s.from(from, float64(amount))
	s.from(to, -float64(amount))
}

func (s *series) from(at int64, amount float64) {
	if i := at / s.step; i < samples {
		s.partial[i] += amount * float64((i+1)*s.step-at) / float64(s.step)
		s.whole[i+1] += amount
	}
}

func (s *series) line(name string, unit int64) report.PointGroup {
	line, level := report.PointGroup{Name: name}, 0.0
	for i := range int64(samples) {
		level += s.whole[i]
		line.Points = append(line.Points, report.Point{X: float64(i*s.step) / float64(unit), Y: max(0, level+s.partial[i])})
	}
	return line
}

func (q *question) timeSection(s *study) report.Section {
	axis, unit := report.Axis{Title: "Hours"}, int64(hour)
	if q.span > 3*day {
		axis, unit = report.Axis{Title: "Days"}, day
	}
	step := resource.CeilDiv(q.span, samples)
	demanded := series{step: step}
	for _, task := range q.Tasks {
		demanded.add(task.At, task.At+task.Seconds, s.weighing.shapes[task.Shape])
	}
	units := report.Curves{Name: "Units", X: axis, Y: report.Axis{Title: "Units provided"}, Guide: demanded.line("demanded", unit)}
	waiting := report.Curves{Name: "Waiting", X: axis, Y: report.Axis{Title: "Tasks waiting"}}
	section := report.Section{ID: "time", Title: "Over time", Note: "Means over steps of " + resource.Plural(resource.CeilDiv(step, 60), "minute") + "."}
	section.Note += " Tasks are placed by real resources, so fewer units than demanded can be enough."
	section.Table = report.Table{Folded: true, Columns: []report.Column{number(axis.Title, ""), number("Demanded", "units")}}
	lines := []report.PointGroup{units.Guide}
	for _, p := range s.policies {
		if p.outcome == nil {
			continue
		}
		provided, waits := series{step: step}, series{step: step}
		for _, life := range p.outcome.Instances {
			provided.add(life.Launched, life.Ended, s.weighing.types[life.Type].Weight)
		}
		for i, fate := range p.outcome.Fates {
			waits.add(q.Tasks[i].At, fate.At, 1)
		}
		both := []report.PointGroup{provided.line(p.Name, unit), waits.line(p.Name, unit)}
		units.Lines, waiting.Lines, lines = append(units.Lines, both[0]), append(waiting.Lines, both[1]), append(lines, both...)
		section.Table.Columns = append(section.Table.Columns, number(p.Name, "units"), number(p.Name, "waiting"))
	}
	for i, point := range units.Guide.Points {
		cells := []report.Cell{report.Number(point.X, 2)}
		for _, line := range lines {
			cells = append(cells, report.Number(line.Points[i].Y, 1))
		}
		section.Table.Append(cells...)
	}
	section.Charts = []report.Chart{units, waiting}
	return section
}

func unitsSection(s *study) report.Section {
	section := report.Section{ID: "units", Title: "What the unit does to the cost", Note: "Under the weighted policy."}
	section.Table = report.Table{Lead: 5, Columns: []report.Column{{Title: "Unit"}, number("Cost", "USD/h"), number("Utilisation", "%"), number("Stuck", "tasks")}}
	chart := report.Curves{Name: "Cost", X: report.Axis{Title: "Memory for one vCPU (GiB)"}, Y: report.Axis{Title: "Cost (USD/h)"}, Dotted: true}
	for _, t := range slices.SortedStableFunc(slices.Values(s.trials), func(a, b trial) int { return compare(a.Policy, b.Policy) }) {
		section.Table.Rows = append(section.Table.Rows, report.Row{Strong: t.weighing == s.weighing, Cells: []report.Cell{
			{Text: t.unit.Phrase(), Link: report.Setting("unit", t.unit.String())}, report.Price(t.Cost), report.Percent(t.Shares.Requested), report.Int(t.StuckTasks),
		}})
	}
	for _, t := range s.trials {
		cpu := t.unit[resource.CPU]
		if cpu == 0 {
			continue
		}
		name := "Units of " + resource.CPU.Phrase(cpu)
		at := slices.IndexFunc(chart.Lines, func(l report.PointGroup) bool { return l.Name == name })
		if at < 0 {
			at, chart.Lines = len(chart.Lines), append(chart.Lines, report.PointGroup{Name: name})
		}
		line := &chart.Lines[at]
		line.Points = append(line.Points, report.Point{X: resource.InGiB(t.unit[resource.Memory]) / resource.InCores(cpu), Y: t.Cost.USD()})
		slices.SortStableFunc(line.Points, func(a, b report.Point) int { return cmp.Compare(a.X, b.X) })
	}
	section.Charts = []report.Chart{chart}
	return section
}

// instanceSection draws the instance that cost the most, halfway through its life.
func (q *question) instanceSection(p *Policy) report.Section {
	const mostDrawn = 8
	id, most := 0, int64(0)
	for i, life := range p.outcome.Instances {
		if cost := (life.Ended - life.Launched) * int64(q.prices[life.Type]); cost > most {
			id, most = i, cost
		}
	}
	life := p.outcome.Instances[id]
	n, at, copies := q.nodes[life.Type], (life.Launched+life.Ended)/2, make([]int64, len(q.Shapes))
	for i, fate := range p.outcome.Fates {
		if fate.Instance == id && fate.At <= at && at < fate.At+q.Tasks[i].Seconds {
			copies[q.Tasks[i].Shape]++
		}
	}
	section := report.Section{ID: "instance", Title: "One " + n.Title() + " under " + p.Name, Note: "The instance that cost the most, " + duration(at) + " into the replay."}
	section.Table = report.Table{Lead: mostDrawn, Columns: []report.Column{
		{Title: "Task"}, number("Copies", ""), report.AmountColumn("CPU", resource.CPU), report.AmountColumn("Memory", resource.Memory),
	}}
	dims := slices.DeleteFunc([]resource.Dim{resource.CPU, resource.Memory, resource.GPU}, func(d resource.Dim) bool { return n.Nominal[d] == 0 })
	var placed, drawn resource.Vector
	var tasks []report.StackSeries
	for shape, count := range copies {
		if count == 0 {
			continue
		}
		takes := toVector(q.Shapes[shape].Load).Times(count)
		section.Table.Append(report.Text(q.kinds[shape].title()), report.Int(count), report.Amount(resource.CPU, takes[resource.CPU]), report.Amount(resource.Memory, takes[resource.Memory]))
		if placed = placed.Add(takes); len(tasks) < mostDrawn {
			each := report.StackSeries{Part: report.Requested, Name: q.kinds[shape].Name}
			for _, d := range dims {
				each.Values = append(each.Values, 100*float64(takes[d])/float64(n.Nominal[d]))
			}
			tasks, drawn = append(tasks, each), drawn.Add(takes)
		}
	}
	split := n.Split(placed, resource.Vector{})
	split.Requested, split.Idle, split.Stranded = placed.Sub(drawn), split.Stranded, resource.Vector{}
	var names []string
	var shares []node.Shares
	for _, d := range dims {
		names, shares = append(names, d.Title()), append(shares, n.SharesOf(split, d))
	}
	chart := node.SharesChart("Instance", "Share of the advertised size (%)", names, shares)
	chart.Series = append(tasks, chart.Series...)
	section.Charts = []report.Chart{chart}
	return section
}
