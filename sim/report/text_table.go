package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/mitchellh/go-wordwrap"

	"github.com/headroom/headroom/resource"
)

// maxCellWidth keeps one long name from pushing every other column off the screen. A column that wraps
// may be squeezed to leastWrapWidth.
const maxCellWidth, leastWrapWidth = 44, 26

func (t *textWriter) table(s Section) {
	columns := s.Table.Columns
	rows, hidden := s.Table.Leading()

	// Titles take one line and units a second, which keeps numeric columns narrow.
	lines := [][]string{make([]string, len(columns)), make([]string, len(columns))}
	for c, column := range columns {
		lines[0][c], lines[1][c] = Printable(column.Title), Printable(column.Unit)
	}
	for _, row := range rows {
		line := make([]string, len(columns))
		for c, cell := range row.Cells {
			if line[c] = Printable(cell.Text); !columns[c].Wrap {
				line[c] = runewidth.Truncate(line[c], maxCellWidth, "…")
			}
		}
		lines = append(lines, line)
	}
	widths := make([]int, len(columns))
	for _, line := range lines {
		for c, text := range line {
			widths[c] = max(widths[c], runewidth.StringWidth(text))
		}
	}
	shown, dropped := fitColumns(columns, widths)
	for i, line := range lines {
		switch {
		case i < 2:
			t.row(line, columns, shown, widths, faint)
		case rows[i-2].Strong:
			t.row(line, columns, shown, widths, bold)
		default:
			t.row(line, columns, shown, widths, "")
		}
	}

	var left []string
	if hidden > 0 {
		left = append(left, resource.Plural(hidden, "more row"))
	}
	if dropped > 0 {
		left = append(left, resource.Plural(dropped, "more column"))
	}
	if len(left) > 0 {
		t.paragraph("", fmt.Sprintf("%s with --format csv --table %s", strings.Join(left, " and "), s.ID), faint)
	}
	t.prose(columns, rows)
}

// row writes a row on as many lines as its tallest cell takes.
func (t *textWriter) row(cells []string, columns []Column, shown, widths []int, code string) {
	wrapped, height := make([][]string, len(cells)), 1
	for _, c := range shown {
		if wrapped[c] = cells[c : c+1]; runewidth.StringWidth(cells[c]) > widths[c] {
			for line := range strings.SplitSeq(wordwrap.WrapString(cells[c], uint(widths[c])), "\n") {
				wrapped[c] = append(slices.Clip(wrapped[c]), strings.Split(runewidth.Wrap(line, widths[c]), "\n")...)
			}
			wrapped[c] = wrapped[c][1:]
		}
		height = max(height, len(wrapped[c]))
	}
	for line := range height {
		parts := make([]string, len(shown))
		for j, c := range shown {
			if line < len(wrapped[c]) {
				parts[j] = wrapped[c][line]
			}
			if columns[c].Numeric {
				parts[j] = runewidth.FillLeft(parts[j], widths[c])
			} else {
				parts[j] = runewidth.FillRight(parts[j], widths[c])
			}
		}
		if text := strings.TrimRight(strings.Join(parts, columnGap), " "); text != "" {
			t.WriteString(t.paint(text, code) + "\n")
		}
	}
}

// fitColumns returns the columns to print, and how many had to give way: Detail ones first, and last of
// all any, from the right. It narrows the widest columns of text until the rest fit.
func fitColumns(columns []Column, widths []int) (shown []int, dropped int) {
	total := func(squeezed bool) int {
		sum := -len(columnGap)
		for _, c := range shown {
			if sum += widths[c] + len(columnGap); squeezed && columns[c].Wrap {
				sum -= max(0, widths[c]-leastWrapWidth)
			}
		}
		return sum
	}
	for c, column := range columns {
		if !column.Prose {
			shown = append(shown, c)
		}
	}
	for i := len(shown) - 1; i >= 0 && total(true) > textWidth; i-- {
		if columns[shown[i]].Detail {
			shown, dropped = slices.Delete(shown, i, i+1), dropped+1
		}
	}
	give := func(c int) int {
		switch {
		case columns[c].Numeric && !columns[c].Wrap:
			return 0
		case columns[c].Wrap && widths[c] > leastWrapWidth:
			return widths[c] + maxCellWidth
		}
		return widths[c] - leastWrapWidth/2
	}
	for total(false) > textWidth {
		if c := slices.MaxFunc(shown, func(a, b int) int { return give(a) - give(b) }); give(c) > 0 {
			widths[c] = min(widths[c], textWidth) - 1
		} else {
			shown, dropped = shown[:len(shown)-1], dropped+1
		}
	}
	return shown, dropped
}

func (t *textWriter) prose(columns []Column, rows []Row) {
	c := slices.IndexFunc(columns, func(column Column) bool { return column.Prose })
	if c < 0 {
		return
	}
	for _, row := range rows {
		if text := row.Cells[c].Text; text != "" {
			t.paragraph("  - ", row.Cells[0].Text+": "+text, faint)
		}
	}
}
