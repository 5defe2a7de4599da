package report

// Chart is the data of one chart: a Waterfall, Stacks, Scatter, Lines, Curves or HeatMap. It says nothing of how to draw.
type Chart interface {
	// Caption names the chart among the others of its section.
	Caption() string
}

// Part is a share of a node in the waste split. Each has one colour, everywhere.
type Part string

// The parts of a node, in the order in which they stack. They add up to its nominal size.
const (
	Requested Part = "requested"
	Spare     Part = "spare"
	Idle      Part = "idle"
	Stranded  Part = "stranded"
	Daemons   Part = "daemons"
	Platform  Part = "platform"
)

// Over is no part of a node: it is use, or need, beyond what there is.
const Over Part = "over"

// Undivided is the cost of a fleet whose work is not known.
const Undivided Part = "undivided"

// Waterfall leads from one total to another by deductions.
type Waterfall struct {
	Name  string
	Unit  string
	Steps []WaterfallStep
}

// WaterfallStep is one bar: a total standing on zero, or a deduction. A total has no Part.
type WaterfallStep struct {
	Label    string
	From, To float64
	Text     string
	Part     Part
}

// Caption implements Chart.
func (w Waterfall) Caption() string { return w.Name }

// Stacks is one bar for each category, divided among the series.
type Stacks struct {
	Name       string
	Unit       string
	Max        float64 // the end of the axis; 0 follows the data
	Categories []string
	Series     []StackSeries
}

// StackSeries has one value for each category.
type StackSeries struct {
	Part Part
	// Name is set where one part is divided among several series, which then get shades of its colour.
	// A series with no part gets a colour of its own.
	Name   string
	Values []float64
	// Outlined series are drawn with a gap around them, so that several alike can be counted.
	Outlined bool
}

// Caption implements Chart.
func (s Stacks) Caption() string { return s.Name }

// Scatter plots named points, in groups, over guide lines.
type Scatter struct {
	Name   string
	X, Y   Axis
	Groups []PointGroup
	Guides []PointGroup
}

// Axis is a scale with its unit in the title. Points on a Log axis must be above zero.
type Axis struct {
	Title string
	Log   bool
	// Whole axes have ticks only at whole numbers.
	Whole bool
	// Tight axes span only the data.
	Tight bool
}

// PointGroup is points of one colour, or the ends of a guide line.
type PointGroup struct {
	Name   string
	Points []Point
}

// Point is one dot.
type Point struct {
	Name string
	X, Y float64
}

// Caption implements Chart.
func (s Scatter) Caption() string { return s.Name }

// Lines is two lines over one axis, each with its own scale, and a mark at the present value unless that is 0.
type Lines struct {
	Name        string
	X           Axis
	Left, Right Line
	Mark        float64
}

// Line is named with its unit. Its points are in the order of X.
type Line struct {
	Name   string
	Part   Part
	Points []Point
}

// Caption implements Chart.
func (l Lines) Caption() string { return l.Name }

// HeatMap is percentages on a grid. Its section's table has the same rows, and the same columns after
// a first of headings; a click on a cell follows the link of the table's.
type HeatMap struct {
	Name          string
	X, Y          Axis
	Columns, Rows []string
	Cells         []HeatCell
	// The mark is on the present choice. There is none if either is negative.
	MarkRow, MarkColumn int
}

// HeatCell is one cell that has a value.
type HeatCell struct {
	Row, Column int
	Value       float64
}

// Caption implements Chart.
func (h HeatMap) Caption() string { return h.Name }

// Curves is lines on one scale, with their points in the order of X. The guide, if it has points, is
// what they are measured against.
type Curves struct {
	Name  string
	X, Y  Axis
	Lines []PointGroup
	Guide PointGroup
	// Marks are named places on X.
	Marks []Point
	// Dotted marks each point.
	Dotted bool
}

// Caption implements Chart.
func (c Curves) Caption() string { return c.Name }
