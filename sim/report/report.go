// Package report is the one form that every simulation's answer takes, and its rendering as text,
// CSV, Markdown and JSON. Pages and exports are drawn from the same values.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/launch"
	"github.com/headroom/headroom/sim/workload"
)

// Report is an answer, then why.
type Report struct {
	Verdict Verdict
	Answer  string // one sentence, or two
	// Incomplete is set by MarkIncomplete.
	Incomplete bool
	Figures    []Figure
	Findings   []Finding
	Sections   []Section
	// DefaultTable is the section that CSV holds unless another is named. If empty, it is the first.
	DefaultTable string
	Snippets     []Snippet
	// Next are the questions that follow from this answer, which a page offers.
	Next     []Next
	Snapshot Stamp
	// Launch is the instances that the answer would buy, if any.
	Launch launch.Request
	// Clusters, if any, are the launch in full, with its subnets and reserved capacity.
	Clusters []workload.Cluster
	// Have and At are the figures that the user typed for the checks of Clusters, and their date.
	Have map[string]int64
	At   time.Time
	// Spend is nil if the answer buys nothing.
	Spend *Spend
	// Result is the simulation's typed result, which scripts read as JSON.
	Result any
	// Outlook is the same for a sweep or a runway.
	Outlook any
}

// Verdict is the answer in one word.
type Verdict string

// The zero Verdict means that there was nothing to judge.
const (
	Yes      Verdict = "yes"
	No       Verdict = "no"
	Marginal Verdict = "marginal"
	// Unproved takes the place of Yes when the input was incomplete.
	Unproved Verdict = "incomplete"
)

// OK is true when the answer is yes, or there was nothing to judge.
func (r *Report) OK() bool { return r.Verdict == Yes || r.Verdict == "" }

// MarkIncomplete says that the answer rests on input with gaps, and so is never a yes.
func (r *Report) MarkIncomplete() {
	r.Incomplete, r.Answer = true, "Incomplete: "+strings.TrimPrefix(r.Answer, "Yes: ")
	if r.Verdict == Yes {
		r.Verdict = Unproved
	}
}

// Stamp names the data that an answer rests on.
type Stamp struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Region  string    `json:"region"`
	TakenAt time.Time `json:"taken_at"`
	MadeUp  bool      `json:"made_up,omitempty"`
}

// StampOf names a region of a snapshot.
func StampOf(s *catalog.Snapshot, region string) Stamp {
	return Stamp{ID: s.ID, Name: s.Name, Region: region, TakenAt: s.TakenAt, MadeUp: s.MadeUp}
}

func (s Stamp) String() string {
	return fmt.Sprintf("Snapshot %s of %s, %s", s.Name, s.TakenAt.Format(time.DateOnly), s.Region)
}

// Figure is one key number.
type Figure struct {
	Label, Value, Note string

	// These are set by WithMonth.
	format string
	hourly resource.Money
}

// Level is the weight of a finding.
type Level string

// The levels, from the gravest.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Unknown Level = "unknown"
	Info    Level = "info"
)

// Good is no level of a finding: it colours a cell that passed.
const Good Level = "good"

var levels = []Level{Error, Warning, Unknown, Info}

// Finding is one thing that blocks, threatens or qualifies the answer.
type Finding struct {
	Level   Level  `json:"level"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Need    *int64 `json:"need,omitempty"`
	Have    *int64 `json:"have,omitempty"`
	// Try applies the fix on a page.
	Try *Link `json:"-"`
}

// Add records findings, keeping the gravest first and otherwise the order given.
func (r *Report) Add(findings ...Finding) {
	r.Findings = append(r.Findings, findings...)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return slices.Index(levels, a.Level) - slices.Index(levels, b.Level)
	})
}

// Link leads to a simulation, keeping the present options that it shares and setting others.
type Link struct {
	Simulation string // empty for the present one
	Set        []Option
}

// Next is a question to go on to.
type Next struct {
	// Command, if set, asks it in a POSIX shell.
	Command string
	Title   string
	Link    Link
}

// Option is a value for an option, by the option's name. An empty value restores the default.
type Option struct{ Name, Value string }

// Setting returns a link that changes one option of the present simulation.
func Setting(name, value string) *Link { return &Link{Set: []Option{{name, value}}} }

// Section is a table with the charts that are drawn from it. Several charts are views of one subject.
type Section struct {
	ID     string
	Title  string
	Note   string
	Charts []Chart
	Table  Table
}

// Section finds a section by its ID. The empty ID names the default.
func (r *Report) Section(id string) (Section, error) {
	id = cmp.Or(id, r.DefaultTable)
	var ids []string
	for _, s := range r.Sections {
		if s.ID == id || id == "" {
			return s, nil
		}
		ids = append(ids, s.ID)
	}
	if len(ids) == 0 {
		return Section{}, fmt.Errorf("this answer has no table: %s", r.Answer)
	}
	return Section{}, fmt.Errorf("this answer has no table %q%s", id, suggest.HintOrAll(id, ids))
}

// Snippet is text to paste into another tool.
type Snippet struct {
	// ID names the snippet for --export. Most have none.
	ID       string
	Title    string
	Language string
	Text     string
	// Long snippets are folded on a page, and only named in a terminal.
	Long bool
}

// Snippet finds a snippet by its ID.
func (r *Report) Snippet(id string) (Snippet, error) {
	var ids []string
	for _, s := range r.Snippets {
		if s.ID == id {
			return s, nil
		} else if s.ID != "" {
			ids = append(ids, s.ID)
		}
	}
	if len(ids) == 0 {
		return Snippet{}, fmt.Errorf("this answer has nothing to export: %s", r.Answer)
	}
	return Snippet{}, fmt.Errorf("this answer has no export %q%s", id, suggest.HintOrAll(id, ids))
}

// CostFigure shows an hourly cost with its month, or that it is unknown.
func CostFigure(label string, hourly *resource.Money) Figure {
	if hourly == nil {
		return Figure{Label: label, Value: "unknown"}
	}
	return Figure{Label: label, Value: hourly.String() + "/h"}.WithMonth("%s a month", *hourly)
}

// NoPrices is the finding for a region of which the snapshot holds no price.
func NoPrices(region string) Finding {
	return Finding{
		Level: Unknown, Code: "price",
		Message: "The snapshot has no prices for " + region + ".",
		Fix:     "Take a snapshot of that region, or borrow another region's prices with --prices-from.",
	}
}
