package saved

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
)

func (t *table) readQuota(row sheet.Row, own, known *catalog.Region, find QuotaFinder) error {
	text := cmp.Or(t.cell(row, colCode), t.cell(row, colQuotaName))
	q, err := findQuota(text, t.cell(row, colMarket), known, find)
	if err != nil {
		return err
	}
	plain, err := t.notation.Plain(t.cell(row, colValue), true)
	if err != nil {
		return err
	}
	if q.Value, err = resource.ParseCount(plain); err != nil {
		return err
	}
	if earlier, has := own.Quotas[q.Code]; has && earlier.Value != q.Value {
		return fmt.Errorf("%s is %d here and %d in an earlier row", q.Name, q.Value, earlier.Value)
	}
	q.Applied = true
	put(&own.Quotas, q.Code, q)
	own.Sources[quotaSources[q.Service]] = catalog.Source{}
	return nil
}

// findQuota takes the code or the exact name of any quota that the region has, and else asks find.
func findQuota(text, market string, known *catalog.Region, find QuotaFinder) (catalog.Quota, error) {
	for _, code := range slices.Sorted(maps.Keys(known.Quotas)) {
		if q := known.Quotas[code]; strings.EqualFold(text, code) || strings.EqualFold(text, q.Name) {
			return q, nil
		}
	}
	if !strings.HasPrefix(strings.ToUpper(text), "L-") {
		text = strings.TrimSpace(text + " " + market)
	}
	code, name, ok := find(text)
	if !ok {
		return catalog.Quota{}, fmt.Errorf("%q is not a known quota; give a code such as L-1216C47A, or a class and market such as \"G and VT spot\"", text)
	}
	return catalog.Quota{Service: "ec2", Code: code, Name: cmp.Or(known.Quotas[code].Name, name)}, nil
}
