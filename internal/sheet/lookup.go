package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/suggest"
)

// Column returns the first column whose heading has the same Key as the one given, or -1.
func (t *Table) Column(heading string) int {
	if Key(heading) == "" {
		return -1
	}
	return Find(t.Header.Cells, []string{heading})
}

// Where reads a condition of the form HEADING=VALUE, and returns its test, which ignores letter case.
// An empty condition passes every row. One that passes none is an error.
func (t *Table) Where(condition string) (func(Row) bool, error) {
	if condition == "" {
		return func(Row) bool { return true }, nil
	}
	heading, value, paired := strings.Cut(condition, "=")
	heading, value = strings.TrimSpace(heading), strings.TrimSpace(value)
	column := t.Column(heading)
	if !paired {
		return nil, fmt.Errorf("%q is not HEADING=VALUE", condition)
	}
	if column < 0 {
		return nil, fmt.Errorf("no column is headed %q%s", heading, suggest.HintOrAll(heading, t.Header.Cells))
	}
	passes := func(row Row) bool { return strings.EqualFold(row.Cell(column), value) }
	if !slices.ContainsFunc(t.Rows, passes) {
		return nil, fmt.Errorf("no row has %q under %q%s", value, heading, suggest.Hint(value, t.Values(column)))
	}
	return passes, nil
}

// Values returns the different texts in a column, in the order of their first rows.
func (t *Table) Values(column int) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, row := range t.Rows {
		if cell := row.Cell(column); !seen[cell] {
			seen[cell] = true
			values = append(values, cell)
		}
	}
	return values
}

// Find returns the first column that has one of some headings, or -1. The headings are tried in order, by their Key.
func Find(cells, headings []string) int {
	keys := make([]string, len(cells))
	for i, cell := range cells {
		keys[i] = Key(cell)
	}
	for _, heading := range headings {
		if at := slices.Index(keys, Key(heading)); at >= 0 {
			return at
		}
	}
	return -1
}
