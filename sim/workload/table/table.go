// Package table reads a workload from a table, one item to a row.
package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

type format struct {
	options workload.ReadOptions
	choices choices
	// read holds the items, whose names are not yet unique, and the skips and notes.
	read workload.Set
	// headings are those of all the tables read.
	headings []string
}

// New returns the format of CSV, TSV, xlsx and pasted tables.
func New(options workload.ReadOptions) workload.Format {
	return &format{options: options, choices: parseChoices(options.Columns)}
}

func (f *format) layout() sheet.Options {
	return sheet.Options{Score: f.choices.score, Headings: f.choices.positional}
}

// Claims takes a file with a header and a size under it, unless it is a document that only contains such a table.
func (f *format) Claims(head []byte) bool {
	if sheet.IsWorkbook(head) && len(head) >= workload.HeadSize {
		return bytes.Contains(head, []byte("xl/"))
	}
	t, err := sheet.Peek(head, f.layout())
	if err != nil {
		return sheet.LineOf(err) > 0
	}
	if t.InProse() {
		return false
	}
	for i, heading := range t.Header.Cells {
		if f.choices.column(heading).isSize() && slices.ContainsFunc(t.Values(i), startsWithDigit) {
			return true
		}
	}
	return false
}

func startsWithDigit(cell string) bool { return strings.IndexAny(cell, "0123456789.") == 0 }

func (f *format) Read(ctx context.Context, name string, content io.Reader) error {
	if f.choices.err != nil {
		return &workload.FileError{File: name, Err: f.choices.err}
	}
	t, err := sheet.Read(ctx, content, f.layout())
	if errors.Is(err, sheet.ErrNoHeader) {
		err = f.noHeader()
	}
	if err != nil {
		return &workload.FileError{File: name, Line: sheet.LineOf(err), Err: err}
	}
	f.headings = append(f.headings, t.Header.Cells...)
	if len(f.read.Items)+len(t.Rows) > workload.MaxItems && f.options.Where == "" {
		return tooManyRows(name, t.Rows[workload.MaxItems-len(f.read.Items)].Line)
	}
	r := &reading{file: name, table: t, options: f.options, set: &f.read}
	if r.columns, err = mapColumns(t, f.choices); err != nil {
		return &workload.FileError{File: name, Line: t.Header.Line, Err: err}
	}
	return r.readRows(ctx)
}

func tooManyRows(file string, line int) error {
	return workload.Faultf(file, line, "a workload may have at most %s rows; join like rows with a count column", resource.Count(workload.MaxItems))
}

func (f *format) noHeader() error {
	if n := len(f.choices.positional); n > 0 {
		return fmt.Errorf("the file has no header, and its first row does not have the %s that --columns names", resource.Plural(n, "cell"))
	}
	return errors.New("found no workload: a table needs a header such as name,count,cpu,memory,gpu, with CPU, memory or GPUs " +
		"among two or more known headings. Say what other headings mean with --columns HEADING=MEANING, or name the columns " +
		"of a table that has no header with --columns name,count,cpu,memory")
}

func (f *format) Finish(set *workload.Set) error {
	for _, c := range f.choices.named {
		if len(f.headings) > 0 && !slices.ContainsFunc(f.headings, c.names) {
			return fmt.Errorf("--columns: no column is headed %q%s", c.heading, suggest.HintOrAll(c.heading, f.headings))
		}
	}
	names := workload.NewNames(set)
	for i := range f.read.Items {
		item := &f.read.Items[i]
		item.Name = names.Take(item.Name, item.Team)
	}
	set.AddItems(f.read.Items)
	set.AddSkips(f.read.Skipped)
	set.Notes = append(set.Notes, f.read.Notes...)
	return nil
}
