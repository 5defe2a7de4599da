// Package nodetable reads today's nodes from a table of instance types and counts, or from
// `kubectl get nodes -L node.kubernetes.io/instance-type`, which has a row for each node.
package nodetable

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

type format struct{ nodes []workload.Node }

// New returns the format of tables of nodes.
func New() workload.Format { return &format{} }

// The headings of each column, the likeliest first.
var (
	typeHeadings   = []string{"instancetype", "nodetype", "machinetype", "ec2type", "type", "instance", "instancesize"}
	countHeadings  = []string{"count", "nodes", "instances", "quantity", "qty", "nodecount", "instancecount", "numberofnodes", "numberofinstances", "desiredcapacity", "desired", "number", "n"}
	zoneHeadings   = []string{"zone", "availabilityzone", "az", "zoneid"}
	marketHeadings = []string{"market", "capacitytype", "lifecycle", "purchaseoption"}
	sizeWords      = regexp.MustCompile(`cpu|core|mem|ram|gpu`)
	nameHeadings   = []string{"name", "service", "workload", "app", "pod", "task", "job"}
	typeName       = regexp.MustCompile(`(?i)^(ml\.)?[a-z][a-z0-9-]*\.(nano|micro|small|medium|\d*x?large|metal[a-z0-9-]*)$`)
)

func fromKubectl(cells []string) bool {
	return sheet.Find(cells, []string{"roles"}) >= 0 && sheet.Find(cells, []string{"version"}) >= 0
}

func score(cells []string) (known int) {
	if sheet.Find(cells, typeHeadings) < 0 && !fromKubectl(cells) {
		return 0
	}
	for _, headings := range [][]string{countHeadings, zoneHeadings, marketHeadings} {
		known += min(1, sheet.Find(cells, headings)+1)
	}
	return 1 + known
}

// Claims leaves a table with names and sizes to the workload, even if it also has instance types.
func (*format) Claims(head []byte) bool {
	t, err := sheet.Peek(head, sheet.Options{Score: score})
	if err != nil {
		return false
	}
	cells := t.Header.Cells
	sized := slices.ContainsFunc(cells, func(cell string) bool { return sizeWords.MatchString(sheet.Key(cell)) })
	if len(t.Rows) == 0 && !sized && sheet.Find(cells, countHeadings) >= 0 {
		return true // for Read to say that it is empty
	}
	return fromKubectl(cells) || (!sized || sheet.Find(cells, nameHeadings) < 0) && slices.ContainsFunc(t.Values(sheet.Find(cells, typeHeadings)), typeName.MatchString)
}

func (f *format) Read(ctx context.Context, name string, content io.Reader) error {
	t, err := sheet.Read(ctx, content, sheet.Options{Score: score})
	if err != nil {
		return &workload.FileError{File: name, Line: sheet.LineOf(err), Err: err}
	}
	cells := t.Header.Cells
	types, counts, zones, markets := sheet.Find(cells, typeHeadings), sheet.Find(cells, countHeadings), sheet.Find(cells, zoneHeadings), sheet.Find(cells, marketHeadings)
	if types < 0 {
		return workload.Faultf(name, t.Header.Line, "this list of nodes has no instance types; save `kubectl get nodes -o json` instead")
	}
	if counts < 0 && sheet.Find(cells, []string{"name", "instanceid", "node"}) < 0 && len(cells) > 1 {
		return workload.Faultf(name, t.Header.Line, "a table of nodes needs a column headed count, or one headed name if each row is one node")
	}
	if len(t.Rows) == 0 {
		return workload.Faultf(name, t.Header.Line, "this table of nodes has no rows under its header")
	}
	var faults sheet.Faults
	notation, places := t.Notation(counts), map[[3]string]int{}
	for _, row := range t.Rows {
		n := workload.Node{
			Type: strings.ToLower(row.Cell(types)), Zone: strings.ToLower(row.Cell(zones)), Count: 1,
			Spot: strings.Contains(strings.ToLower(row.Cell(markets)), "spot"),
		}
		if counts >= 0 {
			var plain string
			if plain, err = notation.Plain(row.Cell(counts), true); err == nil {
				n.Count, err = resource.ParseCount(plain)
			}
		}
		switch key := [3]string{n.Type, n.Zone, strings.ToLower(row.Cell(markets))}; {
		case row.IsTotal() || sheet.IsNone(n.Type) && counts >= 0 && !row.HasDigits():
		case t.Separator != sheet.Spaces && t.CheckWidth(row) != nil: // kubectl leaves a missing label blank
			faults.Add(workload.Faultf(name, row.Line, "%w", t.CheckWidth(row)))
		case !typeName.MatchString(n.Type):
			faults.Add(workload.Faultf(name, row.Line, "%q is not an instance type, such as m7i.large", row.Cell(types)))
		case err != nil:
			faults.Add(workload.Faultf(name, row.Line, "%s: %w", cells[counts], err))
		case places[key] > 0:
			f.nodes[places[key]-1].Count += n.Count
		case n.Count > 0:
			f.nodes = append(f.nodes, n)
			places[key] = len(f.nodes)
		}
	}
	return faults.Err()
}

func (f *format) Finish(set *workload.Set) error {
	set.Nodes = append(set.Nodes, f.nodes...)
	return nil
}
