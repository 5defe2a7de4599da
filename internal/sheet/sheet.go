// Package sheet reads tables as people save and paste them: separated text, Markdown, aligned text and
// xlsx. It finds the header and keeps each row's line. What the columns mean is for the caller to say.
package sheet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/headroom/headroom/resource"
)

// Limits on one file.
const (
	MaxBytes = 128 << 20 // of text, or of a workbook once unpacked
	MaxRows  = 1 << 20   // as in Excel
	MaxCells = 32 << 20
	// maxRowSize bounds the bytes of a line of text, and the tags of a row of a workbook. A row is cut up
	// whole, before its cells can be counted.
	maxRowSize = 1 << 20
)

const (
	// headerLines is how far down the header may be.
	headerLines = 50
	// headerDepth is how far below a line that could be the header a better one is looked for, as under
	// a row of group names. It is small so that a second table never hides the first.
	headerDepth = 3
)

// ErrNoHeader is returned for a file in which no row is a header, and which Options.Headings does not fit.
var ErrNoHeader = errors.New("no header was found")

// ErrNotUTF8 is returned for text in another encoding. Its bytes do not say which, so any reading could change a name.
var ErrNotUTF8 = errors.New(`this line is not UTF-8, as in a file saved as Windows-1252; save the file as UTF-8 (in Excel, "CSV UTF-8" or xlsx)`)

// Options tell Read which table to look for.
type Options struct {
	// Score rates a row as the header: 0 if it is not one, and otherwise the more the better.
	Score func(cells []string) int
	// Headings name the columns of a file in which no row scores. Its first row must have as many cells.
	Headings []string
	// Separator is one to try besides tab, comma, semicolon, bar and spaces.
	Separator string
}

// Table is the rows under a header. Rows that are empty, draw a line or repeat the header are left out.
type Table struct {
	// Header has Line 0 if it came from Options.Headings.
	Header Row
	Rows   []Row
	// Above counts the rows over the header, such as a title.
	Above int
	// Separator is what parts the cells: Spaces for aligned text, and empty for a workbook.
	Separator string
	// Sheet names the sheet of a workbook that was read, and OtherSheets the later ones that have a header.
	Sheet       string
	OtherSheets []string

	// dated marks the columns that a workbook shows as dates, and epoch is its day 0 in seconds since 1970.
	dated map[int]bool
	epoch int64
}

// Spaces is the Separator of aligned text.
const Spaces = " "

// InProse reports whether the table may be only a part of a document or a script.
func (t *Table) InProse() bool { return t.Above > 0 && (t.Separator == "|" || t.Separator == Spaces) }

// Row is the cells of one line of text or one row of a sheet, without space around them.
type Row struct {
	Line  int // from 1
	Cells []string
}

// Cell returns the text in a column. It is empty past the row's end, and for a negative column.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Read finds the table in UTF-8 text or an xlsx workbook. LineOf gives the line of its errors.
func Read(ctx context.Context, r io.Reader, options Options) (*Table, error) {
	var content bytes.Buffer
	if _, err := content.ReadFrom(io.LimitReader(r, MaxBytes+1)); err != nil {
		return nil, err
	}
	switch {
	case content.Len() > MaxBytes:
		return nil, fmt.Errorf("the file is over the limit of %s for a table; split it", resource.SizeText(MaxBytes))
	case IsWorkbook(content.Bytes()):
		return readWorkbook(ctx, content.Bytes(), options, math.MaxInt)
	case bytes.HasPrefix(content.Bytes(), []byte(compoundFile)):
		return nil, errors.New("the file is an old .xls workbook, or has a password; save it as plain .xlsx or CSV")
	default:
		return readText(ctx, content.String(), options)
	}
}

// Peek finds the header and the first rows in the head of a file, to tell what kind of table it holds.
// It lets bytes that are not UTF-8 pass, so that Read can refuse them once the kind is known.
func Peek(head []byte, options Options) (*Table, error) {
	const enoughLines, enoughBytes = 4 * headerLines, 16 << 10
	if IsWorkbook(head) {
		return readWorkbook(context.Background(), head, options, enoughLines)
	}
	return readText(context.Background(), strings.ToValidUTF8(string(head[:min(len(head), enoughBytes)]), "?"), options)
}

// CheckWidth refuses a row whose cells may have slid into the wrong columns: one that goes past the
// header or, in aligned text, stops short of it.
func (t *Table) CheckWidth(row Row) error {
	have, want := len(row.Cells), len(t.Header.Cells)
	switch {
	case t.Separator == Spaces && have != want:
		return fmt.Errorf("the row has %s and the header has %d; line the columns up, or part them with commas", resource.Plural(have, "cell"), want)
	case t.Separator != "" && have > want && !isBlank(row.Cells[want:]):
		return fmt.Errorf("the row has %d cells and the header has %d; does a cell hold a %q?", have, want, t.Separator)
	}
	return nil
}

// findHeader returns the index of the header among the first rows and its score, which is 0 if there is none.
func findHeader(rows []Row, score func([]string) int) (index, best int) {
	last := headerLines
	for i := 0; i < len(rows) && i < last; i++ {
		if s := score(rows[i].Cells); s > best {
			if best == 0 {
				last = i + 1 + headerDepth
			}
			index, best = i, s
		}
	}
	return index, best
}

// fits reports whether headings can name the cells of a first row.
func fits(headings, cells []string) bool {
	return len(headings) > 0 && len(cells) >= len(headings) && isBlank(cells[len(headings):])
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// collector gathers rows within the limits.
type collector struct {
	rows  []Row
	cells int
}

// add tidies a row and keeps it if it holds anything.
func (c *collector) add(ctx context.Context, line int, cells []string) error {
	if c.cells += len(cells); len(c.rows) >= MaxRows || c.cells > MaxCells {
		return &lineError{line, fmt.Errorf("the table is over the limit of %s rows or %s cells; split it", resource.Count(MaxRows), resource.Count(MaxCells))}
	}
	if tidy(cells); !isBlank(cells) {
		c.rows = append(c.rows, Row{line, cells})
	}
	return ctx.Err()
}

// setRows takes the rows under the header, without any that repeat it, as files joined end to end do.
func (t *Table) setRows(rows []Row) {
	t.Rows = slices.DeleteFunc(rows, func(row Row) bool { return slices.Equal(row.Cells, t.Header.Cells) })
}
