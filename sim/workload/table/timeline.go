package table

import (
	"fmt"
	"math"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/sim/workload"
)

// The ends of a run that a row leaves open, until the whole table has been read.
const (
	openStart = math.MinInt64
	openEnd   = math.MaxInt64
)

// timeline turns the start and end columns into runs. It has no clock unless the table has both.
type timeline struct {
	clock      *sheet.Clock
	start, end column
	// open counts the runs that close gave a start or an end.
	open int
}

func newTimeline(t *sheet.Table, notation sheet.Notation, all columns) timeline {
	if !all.has(start) || !all.has(end) {
		return timeline{}
	}
	from, to := all.find(start), all.find(end)
	return timeline{clock: t.Clock(notation, from.index, to.index), start: from, end: to}
}

// addRun gives the item its run. A row with neither time runs all the time. An error comes with its column.
func (t *timeline) addRun(item *workload.Item, row sheet.Row) (column, error) {
	if t.clock == nil {
		return column{}, nil
	}
	from, err := t.seconds(row, t.start, openStart)
	if err != nil {
		return t.start, err
	}
	to, err := t.seconds(row, t.end, openEnd)
	if err != nil {
		return t.end, err
	}
	if to < from {
		return t.end, fmt.Errorf("%q is before the start, %q", row.Cell(t.end.index), row.Cell(t.start.index))
	}
	if from != openStart || to != openEnd {
		item.Runs = []workload.Run{{Start: from, End: to, Copies: item.Count}}
	}
	return column{}, nil
}

func (t *timeline) seconds(row sheet.Row, c column, open int64) (int64, error) {
	if sheet.IsNone(row.Cell(c.index)) {
		return open, nil
	}
	return t.clock.Seconds(row, c.index, c.unit)
}

// close stretches open runs to the table's first and last times. Each lasts at least a second, so that it counts.
func (t *timeline) close(items []workload.Item) {
	var first, last int64 = math.MaxInt64, math.MinInt64
	for i := range items {
		for _, run := range items[i].Runs {
			switch {
			case run.Start == openStart:
				run.Start = run.End - 1
			case run.End == openEnd:
				run.End = run.Start + 1
			}
			first, last = min(first, run.Start), max(last, run.End)
		}
	}
	for i := range items {
		for j, run := range items[i].Runs {
			if run.Start == openStart || run.End == openEnd {
				items[i].Runs[j].Start, items[i].Runs[j].End = max(run.Start, first), min(run.End, last)
				t.open++
			}
		}
	}
}
