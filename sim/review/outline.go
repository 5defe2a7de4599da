package review

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/headroom/headroom/internal/yamldoc"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// Outline is a review as a file: what it shows, in order.
type Outline struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	// Budget is for a month of the scenarios that are no what-ifs.
	Budget      resource.Money        `json:"budget_usd_per_month,omitempty"`
	Commitments []workload.Commitment `json:"commitments,omitempty"`
	Sections    []Entry               `json:"sections"`
	History     []Past                `json:"history,omitempty"`
}

// Entry has one of Note, Scenario, Compare and Together. Scenarios are named by their files.
type Entry struct {
	Note     string   `json:"note,omitempty"`
	Scenario string   `json:"scenario,omitempty"`
	Compare  []string `json:"compare,omitempty"`
	Together []string `json:"together,omitempty"`

	Title string `json:"title,omitempty"`
	// A WhatIf scenario adds nothing to the spend, and cannot fail the review. Tables are those to show of it.
	WhatIf bool     `json:"what_if,omitempty"`
	Tables []string `json:"tables,omitempty"`
	// Growth and Months are for scenarios that run Together.
	Growth string `json:"growth,omitempty"`
	Months int64  `json:"months,omitempty"`
}

// Past is the totals of an earlier review.
type Past struct {
	Date        string         `json:"date"`
	USDPerMonth resource.Money `json:"usd_per_month"`
	Waste       resource.Money `json:"waste_usd_per_month"`
	Failing     int            `json:"failing"`
}

// Limits on a review.
const (
	MaxSections = 200
	maxMonths   = 120
)

func (e *Entry) files() []string {
	return slices.DeleteFunc(slices.Concat([]string{e.Scenario}, e.Compare, e.Together), func(name string) bool { return name == "" })
}

// Check says what is wrong with an entry.
func (e *Entry) Check() error {
	_, err := parseGrowth(e.Growth)
	switch kinds := min(1, len(e.Note)) + min(1, len(e.Scenario)) + min(1, len(e.Compare)) + min(1, len(e.Together)); {
	case kinds != 1:
		return errors.New("a section has one of note, scenario, compare and together")
	case slices.Contains(e.Compare, "") || slices.Contains(e.Together, ""):
		return errors.New("a scenario's name is empty")
	case len(e.Compare) == 1 || len(e.Compare) > MaxCompared:
		return fmt.Errorf("a comparison has 2 to %d scenarios", MaxCompared)
	case len(e.Together) > MaxSections || e.Months < 0 || e.Months > maxMonths:
		return fmt.Errorf("at most %d scenarios run together, for at most %d months", MaxSections, maxMonths)
	case len(e.Together) == 0 && (e.Growth != "" || e.Months != 0):
		return errors.New("growth and months go with together")
	}
	return err
}

// IsOutline tells a review's file from a scenario's.
func IsOutline(text []byte) bool { return outlineMark.Match(text) }

var outlineMark = regexp.MustCompile(`(\A\x{feff}?|[\r\n])"?sections"?\s*:`)

// ParseOutline reads a review. The name is for errors.
func ParseOutline(name string, text []byte) (*Outline, error) {
	o := &Outline{}
	doc, err := parse(name, text, o)
	if err != nil {
		return nil, err
	}
	if len(o.Sections) > MaxSections {
		return nil, doc.Errorf([]string{"sections"}, "a review has at most %d sections", MaxSections)
	}
	for i := range o.Sections {
		if err := o.Sections[i].Check(); err != nil {
			return nil, doc.Errorf([]string{"sections", strconv.Itoa(i)}, "%w", err)
		}
	}
	for i := range o.Commitments {
		if err := o.Commitments[i].Check(); err != nil {
			return nil, doc.Errorf([]string{"commitments", strconv.Itoa(i)}, "%w", err)
		}
	}
	for i, past := range o.History {
		if _, err := time.Parse(time.DateOnly, past.Date); err != nil {
			return nil, doc.Errorf([]string{"history", strconv.Itoa(i)}, "%q is not a date such as 2027-03-01", past.Date)
		}
	}
	return o, nil
}

// YAML writes the file, with the comments of the one that it replaces.
func (o *Outline) YAML(replaces []byte) ([]byte, error) { return yamldoc.Encode(o, replaces) }

// Record adds a review's totals to the history, in place of any of the same date.
func (o *Outline) Record(r *Review) { o.History = r.trend }
