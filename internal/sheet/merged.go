package sheet

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

// fillMerged gives the value of a cell that is merged downwards to each row that it spans. It empties the workbook.
func (t *Table) fillMerged(book *excelize.File) error {
	// To list merged cells, excelize would first build every cell of the sheet, out to the furthest.
	found := false
	for path, xml := range worksheets(book) {
		found = found || bytes.Contains(xml, []byte("mergeCell "))
		if from, to := bytes.Index(xml, []byte("sheetData")), bytes.LastIndex(xml, []byte("sheetData")); from < to {
			book.Pkg.Store(path, slices.Concat(xml[:from], []byte("sheetData/"), xml[to+len("sheetData"):]))
		}
	}
	if !found {
		return nil
	}
	merged, err := book.GetMergeCells(t.Sheet, true)
	if err != nil {
		return fmt.Errorf("sheet %q: %w", t.Sheet, err)
	}
	for _, cells := range merged {
		// GetMergeCells has checked the names.
		column, top, _ := excelize.CellNameToCoordinates(cells.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(cells.GetEndAxis())
		first, isRow := slices.BinarySearchFunc(t.Rows, top, func(row Row, line int) int { return row.Line - line })
		if !isRow || column < 1 || column > len(t.Header.Cells) {
			continue
		}
		for i := first + 1; i < len(t.Rows) && t.Rows[i].Line <= bottom; i++ {
			row := &t.Rows[i]
			row.Cells = append(row.Cells, make([]string, max(0, column-len(row.Cells)))...)
			row.Cells[column-1] = t.Rows[first].Cell(column - 1)
		}
	}
	return nil
}
