package sheet

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/headroom/headroom/resource"
)

// compoundFile starts an .xls workbook, and an encrypted .xlsx.
const compoundFile = "\xd0\xcf\x11\xe0"

// excelDigits is how many digits of a number Excel shows. It stores 0.1 + 0.2 with more, and rounding that up would give 0.301.
const excelDigits = 15

var shownAsDate = regexp.MustCompile(`\d[-/:]\w|\d\.\d+\.\d|(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec`)

// IsWorkbook reports whether a file that starts with head is a zip archive, as an xlsx workbook is.
func IsWorkbook(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// readWorkbook reads down to the last line, if the sheet is that long.
func readWorkbook(ctx context.Context, content []byte, options Options, lastLine int) (*Table, error) {
	// With the two limits equal, nothing is unpacked to disk.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return nil, fmt.Errorf("the file is not an xlsx workbook that unpacks to %s or less: %w", resource.SizeText(MaxBytes), err)
	}
	defer func() { _ = book.Close() }() // only read
	if err := checkSheets(book); err != nil {
		return nil, err
	}
	table, err := findSheet(ctx, book, options)
	if err != nil {
		return nil, err
	}
	rows, err := sheetRows(ctx, book, table.Sheet, lastLine, true)
	if err != nil {
		return nil, err
	}
	if table.Header.Line > 0 {
		rows = rows[table.Above+1:]
	}
	table.setRows(rows)
	if err := table.findDates(ctx, book); err != nil {
		return nil, err
	}
	return table, table.fillMerged(book)
}

// worksheets yields the path and the XML of each sheet.
func worksheets(book *excelize.File) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for key, value := range book.Pkg.Range {
			path, _ := key.(string)
			if xml, ok := value.([]byte); ok && strings.Contains(path, "worksheets/") && !yield(path, xml) {
				return
			}
		}
	}
}

// maxMerged bounds the merged cells of a sheet, which excelize compares in pairs.
const maxMerged = 20_000

func checkSheets(book *excelize.File) error {
	for _, xml := range worksheets(book) {
		if bytes.Count(xml, []byte("mergeCell ")) > maxMerged {
			return fmt.Errorf("a sheet has more than the limit of %s merged cells; unmerge them", resource.Count(maxMerged))
		}
		for row := range bytes.SplitSeq(xml, []byte("row")) {
			if bytes.Count(row, []byte("<")) > maxRowSize {
				return fmt.Errorf("a row of the workbook has more than the limit of %s cells", resource.Count(excelize.MaxColumns))
			}
		}
	}
	return nil
}

// findSheet returns a table, as yet without rows, for the first visible sheet that has a header.
func findSheet(ctx context.Context, book *excelize.File, options Options) (*Table, error) {
	var table, headless *Table
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		rows, err := sheetRows(ctx, book, name, headerLines, true)
		if err != nil {
			return nil, err
		}
		switch index, score := findHeader(rows, options.Score); {
		case score > 0 && table == nil:
			table = &Table{Header: rows[index], Above: index, Sheet: name}
		case score > 0:
			table.OtherSheets = append(table.OtherSheets, name)
		case headless == nil && len(rows) > 0 && fits(options.Headings, rows[0].Cells):
			headless = &Table{Header: Row{Cells: options.Headings}, Sheet: name}
		}
	}
	switch {
	case table != nil:
		return table, nil
	case headless != nil:
		return headless, nil
	default:
		return nil, ErrNoHeader
	}
}

// excelize pads a row out to its last cell, so a stray cell in column XFD costs as much as 16,384.
// maxPadding bounds the empty cells of a sheet past its first nearColumns.
const (
	nearColumns = 256
	maxPadding  = 1 << 20
)

// sheetRows returns a sheet down to its last line, with numbers as stored (raw) or as shown.
func sheetRows(ctx context.Context, book *excelize.File, name string, lastLine int, raw bool) ([]Row, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", name, err)
	}
	defer func() { _ = rows.Close() }() // only read
	var c collector
	padding := 0
	for line := 1; line <= lastLine && rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, &lineError{line, fmt.Errorf("sheet %q: %w", name, err)}
		}
		for i, cell := range cells {
			if cells[i] = withoutNoise(cell); cell == "" && i >= nearColumns {
				padding++
			}
		}
		if padding > maxPadding {
			column, _ := excelize.ColumnNumberToName(len(cells)) // the row has just been read
			return nil, &lineError{line, fmt.Errorf("cells far to the right, as in column %s, leave more than the limit of %s empty cells before them; delete those columns",
				column, resource.Count(maxPadding))}
		}
		if err := c.add(ctx, line, cells); err != nil {
			return nil, err
		}
	}
	return c.rows, rows.Error()
}

func withoutNoise(cell string) string {
	if len(cell) > excelDigits && strings.Contains(cell, ".") {
		if number, err := strconv.ParseFloat(cell, 64); err == nil {
			return strconv.FormatFloat(number, 'g', excelDigits, 64)
		}
	}
	return cell
}

// findDates marks the columns whose first rows are shown as dates. A workbook stores those as counts of days.
func (t *Table) findDates(ctx context.Context, book *excelize.File) error {
	shown, err := sheetRows(ctx, book, t.Sheet, t.Header.Line+headerLines, false)
	if err != nil {
		return err
	}
	t.dated = map[int]bool{}
	for _, row := range shown {
		for column, cell := range row.Cells {
			if row.Line > t.Header.Line && shownAsDate.MatchString(cell) {
				t.dated[column] = true
			}
		}
	}
	t.epoch = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC).Unix()
	properties, err := book.GetWorkbookProps()
	if properties.Date1904 != nil && *properties.Date1904 {
		t.epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()
	}
	return err
}
