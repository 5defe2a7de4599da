package sheet

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/headroom/headroom/resource"
)

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// sepLine is how a file tells Excel its separator.
	sepLine     = regexp.MustCompile(`(?i)^"?sep=(.)"?\n`)
	colourCodes = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// layout is one way to cut a line into cells.
type layout struct {
	separator string
	split     func(line string) []string
}

// longestHeader keeps a file that is one long line from being cut up in every layout.
const longestHeader = 1 << 16

func readText(ctx context.Context, text string, options Options) (*Table, error) {
	text = lineEnds.Replace(text)
	if _, valid, err := transform.String(encoding.UTF8Validator, text); err != nil {
		if strings.Contains(text, "\x00") {
			return nil, ErrNoHeader // an archive or a picture, to which advice on encodings does not apply
		}
		return nil, &lineError{1 + strings.Count(text[:valid], "\n"), ErrNotUTF8}
	}
	if strings.Contains(text, "\x1b") {
		text = colourCodes.ReplaceAllString(text, "")
	}
	layouts := layoutsWith(options.Separator)
	if m := sepLine.FindStringSubmatch(text[:min(len(text), 16)]); m != nil {
		layouts, text = []layout{separatedBy(m[1])}, text[len(m[0])-1:]
	}
	lines := strings.SplitN(text, "\n", headerLines+1)
	table, chosen := findLayout(lines[:min(len(lines), headerLines)], layouts, options.Score)
	if table == nil {
		table, chosen = fitLayout(lines[:min(len(lines), headerLines)], layouts, options.Headings)
	}
	if table == nil {
		return nil, ErrNoHeader
	}
	for _, line := range lines[:table.Header.Line] {
		text = text[min(len(line)+1, len(text)):]
	}
	if table.Separator == Spaces {
		chosen = table.underRuler(chosen, lines)
	}
	rows, err := chosen.rows(ctx, text, table.Header.Line)
	if err != nil {
		return nil, err
	}
	table.setRows(rows)
	return table, nil
}

func layoutsWith(extra string) []layout {
	layouts := []layout{separatedBy("\t"), separatedBy(","), separatedBy(";"), separatedBy("|")}
	if extra != "" {
		layouts = append(layouts, separatedBy(extra))
	}
	return append(layouts, layout{Spaces, splitAtGaps}, layout{Spaces, strings.Fields})
}

// findLayout returns the layout in which the first lines have the best header, and a table with that header.
func findLayout(lines []string, layouts []layout, score func([]string) int) (table *Table, chosen layout) {
	best := 0
	for _, l := range layouts {
		rows := l.sample(lines)
		// Any title or heading falls into words, so spaces are the last resort.
		if index, s := findHeader(rows, score); s > best && (table == nil || l.separator != Spaces) {
			best, chosen = s, l
			table = &Table{Header: rows[index], Above: index, Separator: l.separator}
		}
	}
	return table, chosen
}

// fitLayout returns the first layout in which the first row has a cell for each heading.
func fitLayout(lines []string, layouts []layout, headings []string) (*Table, layout) {
	// Cutting by position keeps empty cells, so it goes before cutting at spaces.
	if i := slices.IndexFunc(layouts, func(l layout) bool { return l.separator == Spaces }); i >= 0 {
		layouts = slices.Insert(layouts, i, inSpans(spansOf(lines...)))
	}
	for _, l := range layouts {
		if rows := l.sample(lines); len(rows) > 0 && fits(headings, rows[0].Cells) {
			return &Table{Header: Row{Cells: headings}, Separator: l.separator}, l
		}
	}
	return nil, layout{}
}

// sample cuts each line by itself, so that a stray quote in a title does not swallow the header.
func (l layout) sample(lines []string) []Row {
	var rows []Row
	for i, line := range lines {
		if len(line) <= longestHeader && !isDrawn(line) {
			if cells := tidy(l.split(line)); !isBlank(cells) {
				rows = append(rows, Row{i + 1, cells})
			}
		}
	}
	return rows
}

// isQuoting reports whether a separator is one of CSV's. The tools that write others escape nothing, so there
// a quote cannot be trusted to close.
func isQuoting(separator string) bool {
	return separator == "," || separator == ";" || separator == "\t"
}

func separatedBy(separator string) layout {
	if !isQuoting(separator) {
		return layout{separator, func(line string) []string { return unquote(strings.Split(line, separator)) }}
	}
	return layout{separator, func(line string) []string {
		cells, err := newCSV(line, separator).Read()
		if err != nil {
			return strings.Split(line, separator)
		}
		return cells
	}}
}

// unquote takes off quotes that enclose a whole cell, in place.
func unquote(cells []string) []string {
	for i, cell := range cells {
		if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cells[i] = cell[1 : len(cell)-1]
		}
	}
	return cells
}

func newCSV(text, separator string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = rune(separator[0]), -1, separator != "\t"
	return r
}

// rows cuts up the text that follows some lines.
func (l layout) rows(ctx context.Context, text string, linesAbove int) ([]Row, error) {
	number := linesAbove
	for line := range strings.Lines(text) {
		if number++; len(line) > maxRowSize {
			return nil, &lineError{number, fmt.Errorf("the line is over the limit of %s for a row", resource.SizeText(maxRowSize))}
		}
	}
	var c collector
	if isQuoting(l.separator) {
		err := c.addCSV(ctx, text, l.separator, linesAbove)
		return c.rows, err
	}
	for line := range strings.SplitSeq(text, "\n") {
		if linesAbove++; isDrawn(line) {
			continue
		}
		if err := c.add(ctx, linesAbove, l.split(line)); err != nil {
			return nil, err
		}
	}
	return c.rows, nil
}

func (c *collector) addCSV(ctx context.Context, text, separator string, linesAbove int) error {
	r := newCSV(text, separator)
	for {
		start := r.InputOffset()
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		var line int
		if bad, failed := errors.AsType[*csv.ParseError](err); !failed {
			line, _ = r.FieldPos(0)
		} else if line = bad.StartLine; bad.Line == line && errors.Is(err, csv.ErrBareQuote) {
			// A quote inside a cell, as in 27" screen, is harmless. LazyQuotes for the whole file
			// would also let an unclosed quote swallow the rows after it.
			lazy := newCSV(text[start:r.InputOffset()], separator)
			lazy.LazyQuotes = true
			cells, _ = lazy.Read()
		} else {
			return &lineError{linesAbove + line, errors.New("a quoted cell is not closed, or has text after its closing quote")}
		}
		if len(cells) == 1 && isDrawn(cells[0]) {
			continue
		}
		if err := c.add(ctx, linesAbove+line, cells); err != nil {
			return err
		}
	}
}

// isDrawn reports whether a line is blank, a rule or a Markdown code fence.
func isDrawn(line string) bool {
	return strings.HasPrefix(line, "```") || strings.TrimLeft(line, "-=+|: \t") == ""
}

// tidy strips the cells of what cannot be seen at their ends, in place.
func tidy(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, func(r rune) bool {
			return r <= ' ' || r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
		})
	}
	return cells
}
