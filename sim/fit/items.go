package fit

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// ItemResult is the first place for one copy of an item: the cheapest type of the first pool that
// is sure to hold it, or else one that may.
type ItemResult struct {
	Name    string       `json:"name"`
	Verdict node.Verdict `json:"verdict"`
	Pool    string       `json:"pool,omitempty"`
	Type    string       `json:"type,omitempty"`
	PerNode int64        `json:"per_node"`

	item *workload.Item
}

// tryAll tries every item of the files, the hardest first in the result, and chooses that one to explain.
func (q *question) tryAll(ctx context.Context) ([]ItemResult, error) {
	items := q.Set().Items
	results := make([]ItemResult, len(items))
	plain := map[resource.Vector]ItemResult{}
	for i := range items {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		item := &items[i]
		ruled := !reflect.ValueOf(item.Placement).IsZero() || !reflect.ValueOf(item.GPUs).IsZero()
		result, seen := plain[item.Request]
		if ruled || !seen {
			if result = q.try(item); !ruled {
				plain[item.Request] = result
			}
		}
		result.Name, result.item = item.Name, item
		results[i] = result
	}
	slices.SortStableFunc(results, func(a, b ItemResult) int {
		return cmp.Or(
			cmp.Compare(gravity[b.Verdict], gravity[a.Verdict]),
			cmp.Compare(b.item.Request[resource.GPU], a.item.Request[resource.GPU]),
			cmp.Compare(b.item.Request.PlainUnits(), a.item.Request.PlainUnits()),
		)
	})
	if len(results) > 0 {
		q.pod = results[0].item
	}
	if q.pod != nil {
		running := q.pod.Count
		if len(q.pod.Runs) > 0 {
			running = (&workload.Set{Items: []workload.Item{*q.pod}}).Peak().Total[resource.Pods]
		}
		q.count = cmp.Or(q.Count, running, 1)
	}
	return results, nil
}

func (q *question) try(item *workload.Item) ItemResult {
	best := ItemResult{Verdict: node.No}
	for _, p := range q.places {
		for _, term := range item.Placement.Terms() {
			rules := p.podRules(item, term)
			for _, n := range p.allowed {
				if !passes(rules, n) {
					continue
				}
				if fit := n.Fit(item); gravity[fit.Verdict] < gravity[best.Verdict] {
					best = ItemResult{Verdict: fit.Verdict, Pool: p.pool.Name, Type: n.Title(), PerNode: fit.PerNode}
				}
				if best.Verdict == node.Fits {
					return best
				}
			}
		}
	}
	return best
}

const leadingItems = 12

// addItems puts the verdict on all the items before the report on the hardest.
func (q *question) addItems(r *report.Report, results []ItemResult, noun string) {
	if len(results) < 2 {
		return
	}
	s := report.Section{ID: "items", Title: "Every item", Note: "The hardest first. Each is tried alone, on an empty node."}
	s.Table = report.Table{Lead: leadingItems, Columns: []report.Column{
		{Title: "Item"}, {Title: "Verdict"}, {Title: "Smallest node"}, {Title: "Per node", Numeric: true}, {Title: "Request", Detail: true},
	}}
	failing := 0
	for i, each := range results {
		if each.Verdict != node.Fits {
			failing++
		}
		where := each.Type
		if len(q.places) > 1 && where != "" {
			where += " in " + each.Pool
		}
		s.Table.Rows = append(s.Table.Rows, report.Row{Strong: i == 0, Cells: []report.Cell{
			{Text: each.Name, Link: report.Setting("item", each.Name)}, verdictCell(each.Verdict),
			report.Text(where), report.Int(each.PerNode), report.Text(each.item.Need().Phrase()),
		}})
	}
	r.Sections = slices.Insert(r.Sections, min(1, len(r.Sections)), s)
	switch failing {
	case 0:
		r.Answer += fmt.Sprintf(" It is the largest of %s, and one %s of each fits.", resource.Plural(len(results), "item"), noun)
	case 1:
		r.Answer += fmt.Sprintf(" The other items, %d in all, fit.", len(results)-1)
	default:
		r.Answer += fmt.Sprintf(" Of all %d items, %d are not sure to fit.", len(results), failing)
	}
}
