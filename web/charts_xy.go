package web

import (
	"fmt"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

const (
	linesHeight   = 280
	heatRowHeight = 26
)

func scale(a report.Axis) string {
	if a.Log {
		return "log"
	}
	return "value"
}

func leastStep(a report.Axis) float64 {
	if a.Whole {
		return 1
	}
	return 0
}

// ends returns where an axis starts and stops, or nil to follow the data from zero.
func ends(a report.Axis) (least, most any) {
	if a.Tight {
		least, most = "dataMin", "dataMax"
	}
	return least, most
}

func xAxis(a report.Axis) charts.GlobalOpts {
	least, most := ends(a)
	return charts.WithXAxisOpts(opts.XAxis{Type: "value", Name: a.Title, NameLocation: "middle", NameGap: 28, MinInterval: leastStep(a), Min: least, Max: most})
}

// marked draws a named vertical line at each point.
func marked(points ...report.Point) []charts.SeriesOpts {
	items := make([]opts.MarkLineNameXAxisItem, len(points))
	for i, p := range points {
		items[i] = opts.MarkLineNameXAxisItem{Name: p.Name, XAxis: tidy(p.X)}
	}
	return []charts.SeriesOpts{charts.WithMarkLineNameXAxisItemOpts(items...), charts.WithMarkLineStyleOpts(opts.MarkLineStyle{
		Symbol: []string{"none", "none"}, LineStyle: &opts.LineStyle{Color: "var(--muted)"},
		Label: &opts.Label{Show: opts.Bool(true), Formatter: "{b}", Color: "var(--text)"},
	})}
}

func drawLines(c report.Lines) drawing {
	line := charts.NewLine()
	line.SetGlobalOptions(
		xAxis(c.X),
		charts.WithYAxisOpts(opts.YAxis{Type: "value", Name: c.Left.Name, NameLocation: "middle", NameGap: 36, MinInterval: 1}),
		charts.WithGridOpts(opts.Grid{Left: "56", Right: "64", Top: "52", Bottom: "46"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true), Top: "0", Left: "0", Icon: "roundRect"}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: "axis"}),
	)
	line.ExtendYAxis(opts.YAxis{Type: "value", Name: c.Right.Name, NameLocation: "middle", NameGap: 42, SplitLine: &opts.SplitLine{Show: opts.Bool(false)}})
	for axis, each := range []report.Line{c.Left, c.Right} {
		data := make([]opts.LineData, len(each.Points))
		for i, p := range each.Points {
			data[i].Value = [2]float64{tidy(p.X), tidy(p.Y)}
		}
		options := []charts.SeriesOpts{
			charts.WithLineChartOpts(opts.LineChart{YAxisIndex: axis, ShowSymbol: opts.Bool(false)}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: partColor(each.Part)}),
		}
		if axis == 0 && c.Mark != 0 {
			options = append(options, marked(report.Point{Name: "Yours", X: c.Mark})...)
		}
		line.AddSeries(each.Name, data, options...)
	}
	line.Validate()
	return drawing{Options: line.JSON(), Height: linesHeight}
}

// labelRoom is the pixels that the longest number on the Y axis needs, with its commas.
func labelRoom(lines []report.PointGroup) int {
	const least, perCharacter = 56, 10
	var top float64
	for _, line := range lines {
		for _, p := range line.Points {
			top = max(top, p.Y)
		}
	}
	return max(least, perCharacter*len(resource.Count(int64(2*top))))
}

func drawCurves(c report.Curves) drawing {
	least, most := ends(c.Y)
	marks, gap := marked(c.Marks...), labelRoom(c.Lines)
	line := charts.NewLine()
	line.SetGlobalOptions(
		xAxis(c.X),
		charts.WithYAxisOpts(opts.YAxis{Type: scale(c.Y), Name: c.Y.Title, NameLocation: "middle", NameGap: gap, Min: least, Max: most}),
		charts.WithGridOpts(opts.Grid{Left: strconv.Itoa(gap + 20), Right: "24", Top: "60", Bottom: "46"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true), Top: "0", Left: "0", Icon: "roundRect"}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: "axis"}),
	)
	add := func(group report.PointGroup, color, dash string) {
		data := make([]opts.LineData, len(group.Points))
		for i, p := range group.Points {
			data[i].Value = [2]float64{tidy(p.X), tidy(p.Y)}
		}
		line.AddSeries(group.Name, data, append(marks, charts.WithLineChartOpts(opts.LineChart{ShowSymbol: opts.Bool(c.Dotted)}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: color}), charts.WithLineStyleOpts(opts.LineStyle{Type: dash, Width: 1.75}))...)
		marks = nil
	}
	for i, group := range c.Lines {
		add(group, fmt.Sprintf("var(--series-%d)", i%seriesColors), "solid")
	}
	if len(c.Guide.Points) > 0 {
		add(c.Guide, "var(--text)", "dashed")
	}
	line.Validate()
	return drawing{Options: line.JSON(), Height: linesHeight}
}

func drawHeatMap(c report.HeatMap) drawing {
	heat := charts.NewHeatMap()
	heat.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: "category", Data: c.Columns, Name: c.X.Title, NameLocation: "middle", NameGap: 28}),
		charts.WithYAxisOpts(opts.YAxis{Type: "category", Data: c.Rows, Name: c.Y.Title, NameLocation: "middle", NameGap: 40}),
		charts.WithGridOpts(opts.Grid{Left: "60", Right: "8", Top: "6", Bottom: "46"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(false)}),
		charts.WithVisualMapOpts(opts.VisualMap{
			Show: opts.Bool(false), Min: 30, Max: 100, InRange: &opts.VisualMapInRange{Color: []string{"var(--heat-low)", "var(--heat-high)"}},
		}),
	)
	data := make([]opts.HeatMapData, len(c.Cells))
	for i, cell := range c.Cells {
		data[i].Value = [3]float64{float64(cell.Column), float64(cell.Row), cell.Value}
	}
	options := []charts.SeriesOpts{
		charts.WithLabelOpts(opts.Label{Show: opts.Bool(true), Color: "var(--text)"}),
		charts.WithItemStyleOpts(opts.ItemStyle{BorderColor: "var(--surface)", BorderWidth: 1.5}),
	}
	if c.MarkRow >= 0 && c.MarkColumn >= 0 {
		options = append(options,
			charts.WithMarkPointNameCoordItemOpts(opts.MarkPointNameCoordItem{
				Name: "Yours", Coordinate: []any{c.MarkColumn, c.MarkRow},
				ItemStyle: &opts.ItemStyle{Color: "transparent", BorderColor: "var(--stranded)", BorderWidth: 2.5},
			}),
			charts.WithMarkPointStyleOpts(opts.MarkPointStyle{Symbol: []string{"circle"}, SymbolSize: heatRowHeight + 2, Label: &opts.Label{Show: opts.Bool(false)}}))
	}
	heat.AddSeries(c.Name, data, options...)
	heat.Validate()
	return drawing{Options: heat.JSON(), Height: len(c.Rows)*heatRowHeight + barMargins}
}
