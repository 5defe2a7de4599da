package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/sim/workload"
)

var (
	looksLikeRow = regexp.MustCompile(`[,;\t|]\s*\d[^,;\t|]*[,;\t|]\s*\d`)
	// comment does not match "#1", or a spreadsheet's "#REF!".
	comment = regexp.MustCompile(`^#+($|[ a-z])`)
)

// reading is the state of one table while its rows become items.
type reading struct {
	file    string
	table   *sheet.Table
	options workload.ReadOptions
	columns columns
	set     *workload.Set

	figures  []*figures
	timeline timeline
	faults   sheet.Faults
	// unitless marks the columns already refused for having no unit.
	unitless map[int]bool
	// rangeDropped is set if a row has both times and a range of counts.
	rangeDropped bool
}

func (r *reading) readRows(ctx context.Context) error {
	if err := r.selectRows(); err != nil {
		return err
	}
	r.prepare()
	first := len(r.set.Items)
	r.set.Items = slices.Grow(r.set.Items, len(r.table.Rows))
	for _, row := range r.table.Rows {
		if err := ctx.Err(); err != nil || r.faults.Full() {
			return errors.Join(err, r.faults.Err())
		}
		if err := r.table.CheckWidth(row); err != nil {
			r.faults.Add(&workload.FileError{File: r.file, Line: row.Line, Err: err})
			continue
		}
		r.set.Items = append(r.set.Items, workload.Item{})
		r.fill(&r.set.Items[len(r.set.Items)-1], row)
	}
	if err := r.faults.Err(); err != nil {
		return err
	}
	r.dropUnlabelledTotal(first)
	r.timeline.close(r.set.Items[first:])
	r.addNotes(r.set.Items[first:])
	return nil
}

// selectRows leaves in the table only the rows that are items.
func (r *reading) selectRows() error {
	t := r.table
	wanted, err := t.Where(r.options.Where)
	if err != nil {
		return workload.Faultf(r.file, t.Header.Line, "--where: %w", err)
	}
	r.set.Skip("row", "is above the header", int64(t.Above))
	failsWhere := "does not have " + r.options.Where
	t.Rows = slices.DeleteFunc(t.Rows, func(row sheet.Row) bool {
		switch {
		case r.isLabelledTotal(row):
			r.set.Skip("row", isTotal, 1)
		case comment.MatchString(row.Cell(0)):
			r.set.Skip("row", "is a comment", 1)
		case r.isRemark(row):
			r.set.Skip("row", "has no figures", 1)
		case !wanted(row):
			r.set.Skip("row", failsWhere, 1)
		default:
			return false
		}
		return true
	})
	if room := workload.MaxItems - len(r.set.Items); len(t.Rows) > room {
		return tooManyRows(r.file, t.Rows[room].Line)
	}
	if len(t.Rows) == 0 {
		return workload.Faultf(r.file, t.Header.Line, "the table has no rows of figures under its header")
	}
	return nil
}

// isRemark reports whether a row is a footnote or the title of a section.
func (r *reading) isRemark(row sheet.Row) bool {
	first := cmp.Or(row.Cells...)
	alone := !slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" && cell != first })
	if alone && !startsWithDigit(first) {
		// Figures in it suggest a row that was parted by another separator.
		return !looksLikeRow.MatchString(first)
	}
	return every(r.columns.read, func(c column) bool { return c.isText() || row.Cell(c.index) == "" })
}

func (r *reading) prepare() {
	var numeric []int
	for _, c := range r.columns.read {
		if !c.isText() {
			numeric = append(numeric, c.index)
		}
	}
	notation := r.table.Notation(numeric...)
	for _, c := range r.columns.read {
		if !c.isText() && !c.isTime() {
			r.figures = append(r.figures, &figures{column: c, notation: notation, decimalGB: r.options.DecimalGB, known: map[string]int64{}})
		}
	}
	// Totals are divided by the count, and a share qualifies the GPUs, so those two are read first and last.
	order := map[meaning]int{count: -1, gpuShare: 1}
	slices.SortStableFunc(r.figures, func(a, b *figures) int { return order[a.meaning] - order[b.meaning] })
	r.timeline = newTimeline(r.table, notation, r.columns)
	r.unitless = map[int]bool{}
}

func (r *reading) cellFault(row sheet.Row, c column, err error) {
	if _, noUnit := errors.AsType[unitless](err); noUnit {
		if r.unitless[c.index] {
			return
		}
		r.unitless[c.index] = true
	}
	r.faults.Add(&workload.FileError{File: r.file, Line: row.Line, Err: fmt.Errorf("column %d (%s): %w", c.index+1, c.heading, err)})
}
