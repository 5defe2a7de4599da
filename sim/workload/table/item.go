package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// unset marks a count that the row does not give.
const unset = -1

// runsToCompletion says whether each word of a kind or batch column means batch work.
var runsToCompletion = map[string]bool{
	"batch": true, "job": true, "cronjob": true, "cron": true, "training": true, "yes": true, "y": true, "true": true, "1": true, "x": true,
	"service": false, "deployment": false, "statefulset": false, "replicaset": false, "pod": false, "no": false, "n": false, "false": false, "0": false, "": false,
}

func isKind(cell string) bool {
	_, known := runsToCompletion[sheet.Key(cell)]
	return known && !startsWithDigit(cell)
}

// fill makes an item of a row, and records the row's faults.
func (r *reading) fill(item *workload.Item, row sheet.Row) {
	item.Kind, item.Origin = "row", workload.Table
	item.Count, item.Min, item.Max = unset, unset, unset
	faults := len(r.faults)
	for _, c := range r.columns.read {
		if err := setText(item, c.meaning, row.Cell(c.index)); err != nil {
			r.cellFault(row, c, err)
		}
	}
	if item.Name == "" {
		item.Name = "row " + strconv.Itoa(row.Line)
	}
	for _, f := range r.figures {
		if err := f.set(item, row.Cell(f.index)); err != nil {
			r.cellFault(row, f.column, err)
		}
	}
	item.Request[resource.Pods] = 1
	if err := errors.Join(settleCounts(item), item.Request.Check()); err != nil && len(r.faults) == faults {
		r.faults.Add(&workload.FileError{File: r.file, Line: row.Line, Err: err})
	}
	if c, err := r.timeline.addRun(item, row); err != nil {
		r.cellFault(row, c, err)
	}
	if item.Runs != nil && (item.Min != item.Max || item.Unbounded) {
		item.Min, item.Max, item.Unbounded, r.rangeDropped = item.Count, item.Count, false, true
	}
}

func setText(item *workload.Item, m meaning, cell string) error {
	switch m {
	case name:
		item.Name = oneLine(cell)
	case team:
		item.Team = oneLine(cell)
	case kind, batch:
		isBatch, known := runsToCompletion[sheet.Key(cell)]
		if !known {
			return fmt.Errorf("%q is not service, batch, yes or no", cell)
		}
		item.Batch = item.Batch || isBatch
	}
	return nil
}

// oneLine copies a cell, so that an item does not hold on to its whole file.
func oneLine(cell string) string {
	return strings.Clone(strings.Join(strings.FieldsFunc(cell, unicode.IsControl), " "))
}

// set puts a cell in its place in the item.
func (f *figures) set(item *workload.Item, cell string) error {
	if sheet.IsNone(cell) {
		if f.meaning == count || f.meaning == cpu || f.meaning == memory {
			return errors.New("there is no figure; write 0 for none")
		}
		return nil
	}
	if f.meaning == most && (strings.EqualFold(cell, "unlimited") || strings.EqualFold(cell, "unbounded") || cell == "∞") {
		item.Unbounded = true
		return nil
	}
	n, err := f.read(cell)
	if err != nil {
		return err
	}
	if f.total && item.Count == 0 && n > 0 {
		return errors.New("a total cannot be shared among 0 copies")
	}
	if f.total {
		n = resource.CeilDiv(n, max(item.Count, 1))
	}
	return f.place(item, n)
}

func (f *figures) place(item *workload.Item, n int64) error {
	switch f.meaning {
	case count:
		item.Count = n
	case least:
		item.Min = n
	case most:
		item.Max = n
	case cpu:
		item.Request[resource.CPU] = n
	case memory:
		item.Request[resource.Memory] = n
	case cpuUsed:
		item.Usage[resource.CPU] = n
	case memoryUsed:
		item.Usage[resource.Memory] = n
	case gpuMemory:
		item.GPUs.Memory = n
	case volume:
		if n > 0 {
			item.Volumes = []workload.Volume{{Bytes: n}}
		}
	case gpu, gpuShare:
		return setGPUs(item, n)
	default:
		return f.setOther(item, n)
	}
	return nil
}

// setGPUs takes thousandths of a GPU. Where the item already has several, a share is of each, and changes nothing.
func setGPUs(item *workload.Item, milli int64) error {
	switch {
	case milli == 0 || item.Request[resource.GPU] > 1:
	case milli < wholeGPU:
		item.Request[resource.GPU], item.GPUs.ShareMilli = 1, milli
	case milli%wholeGPU != 0:
		return fmt.Errorf("each copy would have %s GPUs; give whole GPUs, or a share of one", resource.Decimal(float64(milli)/wholeGPU, 3))
	default:
		item.Request[resource.GPU] = milli / wholeGPU
	}
	return nil
}

// setOther sets a resource that has no rule of its own, or a MIG profile.
func (f *figures) setOther(item *workload.Item, n int64) error {
	if d, err := resource.ParseDim(string(f.meaning)); err == nil {
		item.Request[d] = n
		return nil
	}
	need := item.Need()
	err := need.Set(string(f.meaning), strconv.FormatInt(n, 10))
	item.Request, item.GPUs = need.Amounts, need.GPUs
	return err
}

// settleCounts fills in the counts that a row leaves out. With no count, a row starts at its minimum.
func settleCounts(item *workload.Item) error {
	switch {
	case item.Count != unset:
	case item.Min != unset:
		item.Count = item.Min
	case item.Max == 0:
		item.Count = 0
	default:
		item.Count = 1
	}
	if item.Min == unset {
		item.Min = item.Count
	}
	if item.Max == unset {
		item.Max = item.Count
	}
	if item.Min > item.Count || item.Count > item.Max {
		return fmt.Errorf("the minimum (%d), count (%d) and maximum (%d) are not in order", item.Min, item.Count, item.Max)
	}
	return nil
}
