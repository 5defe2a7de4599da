package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var noneWords = []string{"", "-", "–", "—", "n/a", "na", "none", "null", "<none>"}

// IsNone reports whether a cell says that there is nothing.
func IsNone(cell string) bool { return slices.Contains(noneWords, strings.ToLower(cell)) }

var totalLabel = regexp.MustCompile(`(?i)^[*_]*((.* |grand)?(sub-?)?totals?|totals? (\(|for |of ).*|sum|summe|gesamt)[*_: ]*$`)

// IsTotalLabel matches "Total", "Grand total:", "Total (12 services)" and Excel's "payments Total", but not "total-api".
func IsTotalLabel(cell string) bool {
	// The pattern alone would take most of the time of a long table.
	lower := strings.ToLower(cell)
	return (strings.Contains(lower, "total") || strings.Contains(lower, "sum") || strings.Contains(lower, "gesamt")) && totalLabel.MatchString(cell)
}

// IsTotal reports whether a row starts with a label for a sum.
func (r Row) IsTotal() bool { return IsTotalLabel(cmp.Or(r.Cells...)) }

// HasDigits is false for a row of units, the title of a section and most remarks.
func (r Row) HasDigits() bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool { return strings.ContainsAny(cell, "0123456789") })
}
