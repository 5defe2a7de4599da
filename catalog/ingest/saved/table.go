package saved

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/internal/suggest"
)

// table is a team's own prices or quotas. Its rows are read last, against the types and quotas of the rest.
type table struct {
	*sheet.Table
	columns
	notation sheet.Notation
}

// noTableError is why no table was found in a file, such as an archive that is not a workbook.
type noTableError struct{ error }

func (e noTableError) Unwrap() error { return e.error }

// readTable takes no table from within a script or a document, unless the user named the file.
func readTable(ctx context.Context, content io.Reader, found bool) (*table, error) {
	t, err := sheet.Read(ctx, content, sheet.Options{Score: scoreHeader})
	switch line := sheet.LineOf(err); {
	case line > 0:
		return nil, lineError(line, err)
	case err != nil:
		return nil, noTableError{err}
	case found && t.InProse():
		return nil, errUnknown
	}
	c := findColumns(t.Header.Cells)
	switch {
	case c.clash != nil:
		return nil, lineError(t.Header.Line, c.clash)
	case len(t.Rows) == 0:
		return nil, lineError(t.Header.Line, errors.New("the table has no rows"))
	}
	read := &table{Table: t, columns: c}
	read.notation = t.Notation(read.figureColumn())
	return read, nil
}

func (t *table) figureColumn() int {
	if t.hasPrices() {
		return t.at[colPrice]
	}
	return t.at[colValue]
}

func (t *table) cell(row sheet.Row, m meaning) string { return row.Cell(t.at[m]) }

// isOpen reports whether a cell leaves a price or a quota open.
func isOpen(cell string) bool {
	return sheet.IsNone(cell) || strings.EqualFold(cell, "unknown") || strings.EqualFold(cell, "unavailable")
}

// layTable lays the rows of a table over the regions.
func (b *builder) layTable(in *input) error {
	t := in.table
	own := map[string]*catalog.Region{}
	types := &catalog.Region{Types: b.allTypes()}
	var faults sheet.Faults
	for _, row := range t.Rows {
		err := t.CheckWidth(row)
		switch {
		case err != nil:
		case row.IsTotal(), !row.HasDigits() && t.cell(row, colType)+t.cell(row, colCode)+t.cell(row, colQuotaName) == "":
			continue
		case isOpen(row.Cell(t.figureColumn())):
			continue
		default:
			err = b.readRow(t, row, own, types)
			in.count++
		}
		if err != nil {
			faults.Add(fmt.Errorf("%s: %w", in.name, lineError(row.Line, err)))
		}
		if faults.Full() {
			break
		}
	}
	if len(faults) == 0 && len(own) == 0 {
		return fmt.Errorf("%s: the column %q has no figures", in.name, t.Header.Cell(t.figureColumn()))
	}
	in.regions = slices.Sorted(maps.Keys(own))
	for _, name := range in.regions {
		for source := range own[name].Sources {
			own[name].Sources[source] = catalog.Source{Status: catalog.Partial, Origin: catalog.Private, ReadAt: in.date, Detail: "from a team's own table"}
		}
		b.lay(own[name], Filtered)
	}
	return faults.Err()
}

func (b *builder) readRow(t *table, row sheet.Row, own map[string]*catalog.Region, types *catalog.Region) error {
	name := strings.ToLower(cmp.Or(t.cell(row, colRegion), b.Region))
	switch {
	case name == "":
		return errors.New("the row names no region; add a region column, or give one with --region")
	case !regionName.MatchString(name):
		return fmt.Errorf("%q is not the name of a region, such as us-east-1", t.cell(row, colRegion))
	case b.regions[name] == nil && name != b.Region:
		return fmt.Errorf("the snapshot has no region %s, and --region does not add it%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(b.regions))))
	case own[name] == nil:
		own[name] = newRegion(name)
	}
	if t.hasPrices() {
		return t.readPrice(row, own[name], types)
	}
	return t.readQuota(row, own[name], b.region(name), b.FindQuota)
}

func (t *table) what() string {
	if t.hasPrices() {
		return "own prices, from the column " + strconv.Quote(t.Header.Cell(t.figureColumn()))
	}
	return "own quotas, from the column " + strconv.Quote(t.Header.Cell(t.figureColumn()))
}
