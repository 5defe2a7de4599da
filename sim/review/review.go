package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/sim/report"
)

// Review is an Outline with its answers.
type Review struct {
	Name string
	// Sources names the snapshots that the scenarios ran on.
	Sources string
	Summary *report.Report
	// Parts follow the outline's sections, and end with the assumptions.
	Parts []Part

	outcomes map[string]*Outcome
	trend    []Past
}

// Part is a Markdown note or a report.
type Part struct {
	Title  string
	Note   string
	Report *report.Report
	// File is that of the part's scenario, if it has one.
	File string
}

// Outcomes returns the scenarios by their files.
func (r *Review) Outcomes() map[string]*Outcome { return r.outcomes }

func sources(outcomes []*Outcome) string {
	var names []string
	for _, o := range outcomes {
		names = append(names, o.Snapshot.Name+" of "+o.Snapshot.TakenAt.Format(time.DateOnly))
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) == 1 {
		return "the snapshot " + names[0]
	}
	return "the snapshots " + suggest.Some(names)
}

// Build runs each scenario once, two at a time. One that cannot be answered fails the review, and does not
// stop it, as a newer snapshot may have dropped its type or region. A file that cannot be read does.
func (f *Folder) Build(ctx context.Context, outline *Outline) (*Review, error) {
	var names []string
	for i := range outline.Sections {
		for _, name := range outline.Sections[i].files() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) > MaxSections {
		return nil, fmt.Errorf("a review has at most %d scenarios", MaxSections)
	}
	outcomes, errs := make([]*Outcome, len(names)), make([]error, len(names))
	var group errgroup.Group
	group.SetLimit(2)
	for i, name := range names {
		group.Go(func() error {
			if ctx.Err() == nil {
				outcomes[i], errs[i] = f.run(ctx, name, true)
			}
			return ctx.Err()
		})
	}
	if err := cmp.Or(group.Wait(), errors.Join(errs...)); err != nil {
		return nil, err
	}
	r := &Review{Name: cmp.Or(outline.Name, "Capacity review"), outcomes: map[string]*Outcome{}}
	for i, name := range names {
		r.outcomes[name] = outcomes[i]
	}
	s := &summary{outline: outline, all: outcomes}
	for i := range outline.Sections {
		part, err := r.part(ctx, &outline.Sections[i], s)
		if err != nil {
			return nil, fmt.Errorf("section %d: %w", i+1, err)
		}
		r.Parts = append(r.Parts, part)
	}
	r.Summary, r.trend = s.report(ctx)
	if len(outcomes) > 0 {
		r.Sources, r.Parts = sources(outcomes), append(r.Parts, assumptions(outcomes))
	}
	return r, nil
}

func (r *Review) part(ctx context.Context, e *Entry, s *summary) (part Part, err error) {
	var outcomes []*Outcome
	var names []string
	for _, name := range e.files() {
		outcomes, names = append(outcomes, r.outcomes[name]), append(names, r.outcomes[name].Name)
	}
	switch {
	case e.Scenario != "":
		part = Part{Title: names[0], File: e.Scenario}
		part.Report = brief(outcomes[0].Report, e.Tables)
		err = s.checkTables(outcomes[0], e.Tables)
		if !e.WhatIf && !slices.Contains(s.counted, outcomes[0]) {
			s.counted = append(s.counted, outcomes[0])
		}
	case len(e.Compare) > 0:
		part.Title = names[0] + " against " + suggest.List(names[1:], "and")
		part.Report, err = Compare(outcomes, s.outline.Commitments)
		s.comparisons = append(s.comparisons, outcomes)
	case len(e.Together) > 0:
		part.Title = "Together: " + suggest.Some(names)
		part.Report, err = s.together(ctx, outcomes, e)
	default:
		part.Note = e.Note
	}
	part.Title = cmp.Or(e.Title, part.Title)
	return part, err
}

// briefTables is how many of a scenario's tables a review shows unless it names them.
const briefTables = 2

// brief returns a copy of a report with what a meeting needs: no files to paste, and no plain information.
func brief(whole *report.Report, tables []string) *report.Report {
	r := *whole
	r.Snippets, r.Next, r.Sections, r.Result = nil, nil, nil, nil
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Level == report.Info || f.Code == "changed" })
	for _, id := range tables {
		if s, err := whole.Section(id); err == nil {
			r.Sections = append(r.Sections, s)
		}
	}
	if len(r.Sections) == 0 {
		r.Sections = slices.DeleteFunc(slices.Clone(whole.Sections), func(s report.Section) bool { return s.ID == "teams" })
		r.Sections = r.Sections[:min(len(r.Sections), briefTables)]
	}
	return &r
}

// checkTables warns of each table that is asked for and missing. Which tables there are depends on the
// answer, so a slip is taken as certain only if the scenario passes and has a table of nearly that name.
func (s *summary) checkTables(o *Outcome, tables []string) error {
	var ids []string
	for _, section := range o.Sections {
		ids = append(ids, section.ID)
	}
	for _, id := range tables {
		_, err := o.Section(id)
		if err == nil {
			continue
		} else if o.OK() && len(suggest.Closest(id, ids)) > 0 {
			return err
		}
		f := report.Finding{Level: report.Warning, Code: "table", Message: fmt.Sprintf("%s has no table %q: it is misspelt, or goes with another answer.", o.Name, id)}
		if len(ids) > 0 {
			f.Fix = "This one has " + suggest.List(ids, "and") + "."
		}
		s.warnings = append(s.warnings, f)
	}
	return nil
}

// assumptions states the data and the inputs of each scenario, and what holds for all.
func assumptions(outcomes []*Outcome) Part {
	s := report.Section{ID: "assumptions", Title: "Snapshots and inputs", Note: "Options that are not listed have their defaults."}
	s.Table.Columns = []report.Column{{Title: "Scenario", Wrap: true}, {Title: "Snapshot"}, {Title: "Date"}, {Title: "Region"}, {Title: "Hours", Unit: "a month", Numeric: true}, {Title: "Inputs", Prose: true, Wrap: true}}
	for _, o := range outcomes {
		inputs := o.inputs()
		words := slices.DeleteFunc([]string{inputs["question"], inputs["workload"], inputs["files"]}, func(word string) bool { return word == "" })
		for _, name := range slices.Sorted(maps.Keys(inputs)) {
			if strings.HasPrefix(name, "--") {
				words = append(words, name+" "+inputs[name])
			}
		}
		name := o.Snapshot.Name + " " + o.Snapshot.ID[:min(8, len(o.Snapshot.ID))]
		if o.Snapshot.MadeUp {
			name += " (made up)"
		}
		s.Table.Append(report.Text(o.Name), report.Text(name), report.Text(o.Snapshot.TakenAt.Format(time.DateOnly)), report.Text(o.Snapshot.Region), report.Int(o.hours()), report.Text(strings.Join(words, "; ")))
	}
	return Part{Title: "Assumptions", Report: &report.Report{
		Answer: "Costs are for instances alone, at the snapshot's Linux prices, without storage or traffic. Work that starts and ends is priced over its time. " +
			"Waste is what is idle or stranded, or goes to daemons and the platform. No check promises that AWS has the capacity.",
		Sections: []report.Section{s},
	}}
}
