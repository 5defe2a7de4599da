package table

import (
	"slices"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

const isTotal = "is a total of other rows"

// wordsForAll name a total only in a row that adds up, since an item may be called so too.
var wordsForAll = []string{"", "all", "overall", "totale", "totaal", "somme", "suma", "合計", "合计", "итого"}

func (r *reading) isLabelledTotal(row sheet.Row) bool {
	return row.IsTotal() || sheet.IsTotalLabel(row.Cell(r.columns.find(name).index))
}

// dropUnlabelledTotal looks at a last row that adds up those above it. With no name of its own where the
// others have one, it is a total. Otherwise it may be chance, so it stays with a warning.
func (r *reading) dropUnlabelledTotal(first int) {
	items, rows := r.set.Items[first:], r.table.Rows
	if len(items) < 3 || !r.addsUp(items[:len(items)-1], &items[len(items)-1]) {
		return
	}
	last, names := rows[len(rows)-1], r.columns.find(name).index
	if slices.Contains(wordsForAll, sheet.Key(last.Cell(names))) && rows[0].Cell(names) != "" {
		r.set.Items = r.set.Items[:len(r.set.Items)-1]
		r.set.Skip("row", isTotal, 1)
		return
	}
	r.warn("table-total", "row %d is the sum of the rows above it, and was counted. If it is a total, name it Total.", last.Line)
}

// addsUp reports whether last has the CPU and memory of the items, summed as written or over all copies.
func (r *reading) addsUp(items []workload.Item, last *workload.Item) bool {
	for _, d := range []resource.Dim{resource.CPU, resource.Memory} {
		var written, overCopies int64
		for i := range items {
			written += items[i].Request[d]
			overCopies += items[i].Request[d] * items[i].Count
		}
		n := last.Request[d]
		// A column of totals was divided by the count, and rounded up.
		divided := r.columns.find(meaning(d.Key())).total && max(n*last.Count-overCopies, overCopies-n*last.Count) <= last.Count
		if n != written && n != overCopies && !divided {
			return false
		}
	}
	return !last.Unsized()
}
