package web

import (
	"cmp"
	"fmt"
	"math"

	"github.com/a-h/templ"
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/headroom/headroom/sim/report"
)

// Colours are named by their CSS variables, which static/charts.js resolves for the theme in use.
// Users' text must reach ECharts only as names and data, never inside a formatter.

// Heights, in pixels.
const (
	barRowHeight  = 30
	barMargins    = 56
	legendHeight  = 30
	scatterHeight = 340
)

// drawing is a chart as ECharts options.
type drawing struct {
	Options any `json:"options"`
	Height  int `json:"height"`
	// Canvas is for charts with so many marks that SVG would be slow.
	Canvas bool `json:"canvas,omitempty"`
}

// chartJSON returns the drawing of a chart for a data attribute. go-echarts' own Render does not escape.
func chartJSON(chart report.Chart) (string, error) {
	switch c := chart.(type) {
	case report.Waterfall:
		return templ.JSONString(drawWaterfall(c))
	case report.Stacks:
		return templ.JSONString(drawStacks(c))
	case report.Scatter:
		return templ.JSONString(drawScatter(c))
	case report.Lines:
		return templ.JSONString(drawLines(c))
	case report.Curves:
		return templ.JSONString(drawCurves(c))
	case report.HeatMap:
		return templ.JSONString(drawHeatMap(c))
	default:
		return "", fmt.Errorf("no drawing for a chart of type %T", chart)
	}
}

func partColor(part report.Part) string { return "var(--" + string(part) + ")" }

// tidy drops the digits that a tooltip should not show.
func tidy(x float64) float64 {
	if math.Abs(x) < 1 {
		return math.Round(x*1e4) / 1e4
	}
	return math.Round(x*100) / 100
}

func horizontalBars(unit string, categories []string, axisEnd any, legend bool) *charts.Bar {
	top := "4"
	if legend {
		top = fmt.Sprint(legendHeight + 4)
	}
	bar := charts.NewBar()
	bar.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: "value", Name: unit, NameLocation: "middle", NameGap: 28, Max: axisEnd}),
		charts.WithYAxisOpts(opts.YAxis{Type: "category", Data: categories, Inverse: opts.Bool(true)}),
		charts.WithGridOpts(opts.Grid{Left: "4", Right: "72", Top: top, Bottom: "46"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(legend), Type: "scroll", Top: "0", Left: "0"}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(legend), Trigger: "axis", AxisPointer: &opts.AxisPointer{Type: "shadow"}}),
	)
	return bar
}

var stacked = charts.WithBarChartOpts(opts.BarChart{Stack: "all", BarCategoryGap: "32%"})

func drawWaterfall(c report.Waterfall) drawing {
	var labels []string
	var gaps, bars []opts.BarData
	for _, step := range c.Steps {
		color := "var(--total)"
		if step.Part != "" {
			color = partColor(step.Part)
		}
		labels = append(labels, step.Label)
		gaps = append(gaps, opts.BarData{Value: step.From})
		bars = append(bars, opts.BarData{
			Name: step.Text, Value: step.To - step.From,
			// The border keeps a deduction of a hundredth of a percent in sight.
			ItemStyle: &opts.ItemStyle{Color: color, BorderColor: color, BorderWidth: 1},
		})
	}
	bar := horizontalBars(c.Unit, labels, nil, false)
	bar.AddSeries("", gaps, stacked, charts.WithItemStyleOpts(opts.ItemStyle{Color: "transparent"}))
	bar.AddSeries(c.Name, bars, stacked,
		charts.WithLabelOpts(opts.Label{Show: opts.Bool(true), Position: "right", Formatter: "{b}", Color: "var(--text)"}))
	bar.Validate()
	return drawing{Options: bar.JSON(), Height: len(labels)*barRowHeight + barMargins}
}

func drawStacks(c report.Stacks) drawing {
	var axisEnd any
	if c.Max > 0 {
		axisEnd = c.Max
	}
	bar := horizontalBars(c.Unit, c.Categories, axisEnd, true)
	shades := map[report.Part]float32{}
	for s, series := range c.Series {
		data := make([]opts.BarData, len(series.Values))
		for i, v := range series.Values {
			data[i].Value = tidy(v)
		}
		name := cmp.Or(series.Name, report.Capital(string(series.Part)))
		style := opts.ItemStyle{Color: partColor(series.Part), Opacity: opts.Float(1 / (1 + shades[series.Part]))}
		if series.Part == "" {
			style.Color = fmt.Sprintf("var(--item-%d)", s%seriesColors)
		}
		if series.Outlined {
			style.BorderColor, style.BorderWidth = "var(--surface)", 1.5
		} else {
			shades[series.Part] += 0.7
		}
		bar.AddSeries(name, data, stacked, charts.WithItemStyleOpts(style))
	}
	bar.Validate()
	return drawing{Options: bar.JSON(), Height: len(c.Categories)*barRowHeight + barMargins + legendHeight}
}

// seriesColors is how many --series-N and --item-N variables the style sheet has.
const seriesColors = 6

const mostSVGPoints = 200

func drawScatter(c report.Scatter) drawing {
	scatter := charts.NewScatter()
	scatter.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: scale(c.X), Name: c.X.Title, NameLocation: "middle", NameGap: 28}),
		charts.WithYAxisOpts(opts.YAxis{Type: scale(c.Y), Name: c.Y.Title, NameLocation: "middle", NameGap: 52}),
		charts.WithGridOpts(opts.Grid{Left: "72", Right: "24", Top: "44", Bottom: "46"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true), Top: "0", Left: "0"}),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: "item"}),
	)
	points := 0
	for i, group := range c.Groups {
		if points += len(group.Points); len(group.Points) == 0 {
			continue
		}
		data := make([]opts.ScatterData, len(group.Points))
		for j, p := range group.Points {
			data[j] = opts.ScatterData{Name: p.Name, Value: [2]float64{tidy(p.X), tidy(p.Y)}}
		}
		scatter.AddSeries(group.Name, data, charts.WithItemStyleOpts(opts.ItemStyle{
			Color: fmt.Sprintf("var(--series-%d)", i%seriesColors), Opacity: opts.Float(0.75),
		}))
	}
	guides := charts.NewLine()
	for i, guide := range c.Guides {
		data := make([]opts.LineData, len(guide.Points))
		for j, p := range guide.Points {
			data[j].Value = [2]float64{p.X, p.Y}
		}
		guides.AddSeries(guide.Name, data,
			charts.WithLineChartOpts(opts.LineChart{ShowSymbol: opts.Bool(false), Symbol: "none"}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: "transparent"}),
			charts.WithLineStyleOpts(opts.LineStyle{Color: "var(--muted)", Width: 1.25, Type: []string{"dotted", "dashed", "solid"}[i%3]}))
	}
	scatter.Overlap(guides)
	scatter.Validate()
	return drawing{Options: scatter.JSON(), Height: scatterHeight, Canvas: points > mostSVGPoints}
}
