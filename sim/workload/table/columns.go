package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/internal/suggest"
)

const maxColumns = 1000

// columns are the headings of one table, in its order. No two that are read have the same meaning.
type columns struct {
	read   []column
	unread []column
}

// find returns the column with a meaning. If there is none its index is -1, where every row is empty.
func (all columns) find(m meaning) column {
	for _, c := range all.read {
		if c.meaning == m {
			return c
		}
	}
	return column{index: -1}
}

func (all columns) has(m meaning) bool { return all.find(m).index >= 0 }

// mapColumns decides what each column of a table holds. It takes a row of units off the table.
func mapColumns(t *sheet.Table, chosen choices) (columns, error) {
	if len(t.Header.Cells) > maxColumns {
		return columns{}, fmt.Errorf("the table has more than the limit of %d columns", maxColumns)
	}
	var found []column
	for i, heading := range t.Header.Cells {
		c := chosen.column(heading)
		if c.meaning == kind && c.rank != chosenRank && !every(t.Values(i), isKind) {
			c = column{heading: heading, meaning: ignored}
		}
		if c.index = i; heading != "" || len(t.Values(i)) > 0 {
			found = append(found, c)
		}
	}
	takeUnitsRow(t, found)
	mapped, err := dropRivals(found)
	if err != nil {
		return columns{}, err
	}
	return mapped, mapped.check(t)
}

func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(v T) bool { return !test(v) })
}

// takeUnitsRow reads a first row such as ",,cores,GiB" as part of the header.
func takeUnitsRow(t *sheet.Table, found []column) {
	if len(t.Rows) == 0 {
		return
	}
	withUnits, isUnits := slices.Clone(found), false
	for i, c := range found {
		cell := t.Rows[0].Cell(c.index)
		if cell == "" || cell == "-" || c.meaning == ignored || c.isText() {
			continue
		}
		as := understand(string(c.meaning) + " " + cell)
		if as.meaning != c.meaning || c.unit != "" && as.unit != c.unit {
			return
		}
		withUnits[i].unit, isUnits = as.unit, true
	}
	if isUnits {
		copy(found, withUnits)
		t.Rows = t.Rows[1:]
	}
}

// dropRivals keeps one column for each meaning.
func dropRivals(found []column) (columns, error) {
	var mapped columns
	for _, c := range found {
		outranked := slices.ContainsFunc(found, func(o column) bool { return o.meaning == c.meaning && o.rank < c.rank })
		switch first := mapped.find(c.meaning); {
		case c.meaning == ignored || outranked || first.index >= 0 && c.isText():
			mapped.unread = append(mapped.unread, c)
		case first.index < 0:
			mapped.read = append(mapped.read, c)
		case sheet.Key(first.heading) == sheet.Key(c.heading):
			return columns{}, fmt.Errorf("columns %d and %d are both headed %q; rename one", first.index+1, c.index+1, c.heading)
		default:
			return columns{}, fmt.Errorf("both %q and %q give the %s; leave one out with %s", first.heading, c.heading, c.meaning, flag(c.heading+"=ignore"))
		}
	}
	return mapped, nil
}

// lookalikes match the Key of a heading that was not understood, but may well have the meaning.
var lookalikes = map[meaning]*regexp.Regexp{
	cpu:    regexp.MustCompile(`cpu|cores`),
	memory: regexp.MustCompile(`mem($|[^b])|^ram`),
	gpu:    regexp.MustCompile(`gpu|accelerator`),
	count:  regexp.MustCompile(`replica|^count($|[^r])|copies|instances|pods|nodes|servers|scale|^num(ber)?$`),
	start:  regexp.MustCompile(`^(creat|submit|launch|from$)`),
	end:    regexp.MustCompile(`^(delet|complet|terminat|until$|to$)`),
}

// lookalike returns an unread column that may have a meaning that no column has.
func (all columns) lookalike(m meaning) (column, bool) {
	for _, c := range all.unread {
		key := sheet.Key(c.heading)
		mistyped := c.meaning == ignored && len(m) > 4 && len(key) >= len(m)-1 && len(suggest.Closest(key, []string{string(m)})) > 0
		if !all.has(m) && (c.meaning == ignored || c.meaning == name) && c.rank != chosenRank && (mistyped || lookalikes[m].MatchString(key)) {
			return c, true
		}
	}
	return column{}, false
}

func (all columns) check(t *sheet.Table) error {
	if !slices.ContainsFunc(all.read, column.isSize) {
		return errors.New("no column gives CPU, memory or GPUs")
	}
	for _, m := range []meaning{cpu, memory, count, gpu} {
		if c, found := all.lookalike(m); found && all.wouldChange(m, t.Values(c.index)) {
			return fmt.Errorf("no column plainly gives the %s. If %q does, say %s; if not, %s",
				m, c.heading, flag(c.heading+"="+string(m)), flag(c.heading+"=ignore"))
		}
	}
	return nil
}

// wouldChange reports whether some cells could have a meaning, and would then give other items than its default does.
func (all columns) wouldChange(m meaning, cells []string) bool {
	cells = slices.DeleteFunc(cells, sheet.IsNone)
	areFigures := every(cells, func(cell string) bool { return strings.Trim(cell, "0123456789., ") == "" })
	areAll := func(n string) bool { return every(cells, func(cell string) bool { return cell == n }) }
	switch m {
	case count:
		return areFigures && !all.has(least) && !areAll("1") && !numbersRows(cells)
	case gpu:
		return areFigures && !all.has(gpuShare) && !all.has(gpuMemory) && !areAll("0")
	default:
		return true
	}
}

// numbersRows reports whether cells are 1, 2, 3 and so on.
func numbersRows(cells []string) bool {
	for i, cell := range cells {
		if cell != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

// flag writes a --columns option as it would be typed in a shell.
func flag(value string) string {
	if strings.ContainsFunc(value, func(r rune) bool {
		return sheet.Key(string(r)) != strings.ToLower(string(r)) && !strings.ContainsRune("=,_-.", r)
	}) {
		value = strconv.Quote(value)
	}
	return "--columns " + value
}

// label names a column in a message.
func (c column) label() string {
	if c.heading == "" {
		return "column " + strconv.Itoa(c.index+1)
	}
	return strconv.Quote(c.heading)
}

// describe words how the columns were read.
func (all columns) describe() string {
	var read, unread []string
	for _, c := range all.read {
		as := string(c.meaning)
		if c.total {
			as += " of all copies"
		}
		if c.unit != "" {
			as += " in " + c.unit
		}
		if strings.EqualFold(as, c.heading) {
			read = append(read, as)
		} else {
			read = append(read, c.label()+" as "+as)
		}
	}
	for _, c := range all.unread {
		unread = append(unread, c.label())
	}
	if len(unread) == 0 {
		return fmt.Sprintf("read %s.", suggest.List(read, "and"))
	}
	return fmt.Sprintf("read %s. Ignored %s.", suggest.List(read, "and"), suggest.List(unread, "and"))
}
