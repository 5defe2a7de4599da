package kube

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/sim/workload"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

// topHeader allows for lines above the header, such as the command as typed or a warning.
var topHeader = regexp.MustCompile(`^(?:.*\n){0,5}?\s*(?:NAMESPACE[ \t]+)?(?:POD[ \t]+)?NAME[ \t]+CPU\(cores\)[ \t]`)

func isTop(head []byte) bool {
	const headerWithin = 2 << 10
	return topHeader.Match(workload.WithNewlines(head[:min(len(head), headerWithin)]))
}

// sample is one pod's usage at one time.
type sample struct {
	pod         podName
	cpu, memory int64
}

// topTable is a table of "kubectl top pods" that is being read.
type topTable struct {
	columns []string
	rows    map[podName]int // indexes of samples, to add up a pod's containers
}

func (r *reader) readTop(ctx context.Context, file string, content io.Reader) error {
	at := place{file: file}
	text, err := io.ReadAll(io.LimitReader(content, sheet.MaxBytes+1))
	if err != nil {
		return at.faultf("%w", err)
	}
	if len(text) > sheet.MaxBytes {
		return at.faultf("the file is over the limit of %s for a table; split it", resource.SizeText(sheet.MaxBytes))
	}
	var table topTable
	for line := range bytes.Lines(workload.WithNewlines(text)) {
		at.line++
		switch cells := strings.Fields(string(line)); {
		case ctx.Err() != nil:
			return ctx.Err()
		case slices.Contains(cells, "CPU%") || slices.Contains(cells, "CPU(%)"):
			return at.faultf(`this is the usage of nodes; give that of pods, from "kubectl top pods -A"`)
		case slices.Contains(cells, "CPU(cores)"):
			table = topTable{cells, map[podName]int{}}
		case len(cells) == 0 || table.columns == nil:
		case strings.HasPrefix(cells[0], "___"): // the rule above the totals of --sum
			table.columns = nil
		default:
			if err := r.readTopRow(&table, cells, at); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) readTopRow(table *topTable, cells []string, at place) error {
	if len(cells) != len(table.columns) {
		return at.faultf("this row has %d cells, and the header %d", len(cells), len(table.columns))
	}
	if len(r.samples) >= maxPods {
		return at.faultf("the files give usage for more than the limit of %s", resource.Plural(maxPods, "pod"))
	}
	cell := func(headings ...string) string {
		for _, heading := range headings {
			if i := slices.Index(table.columns, heading); i >= 0 {
				return cells[i]
			}
		}
		return ""
	}
	cpu, cpuErr := manifest.Quantity(cell("CPU(cores)"))
	memory, memoryErr := manifest.Quantity(cell("MEMORY(bytes)"))
	if err := cmp.Or(cpuErr, memoryErr); err != nil {
		return at.faultf("%w", err)
	}
	pod := podName{cell("NAMESPACE"), cell("POD", "NAME")}
	if _, seen := table.rows[pod]; !seen || cell("POD") == "" {
		table.rows[pod], r.samples = len(r.samples), append(r.samples, sample{pod: pod})
	}
	s := &r.samples[table.rows[pod]]
	s.cpu, s.memory = s.cpu+amount(resource.CPU, cpu), s.memory+amount(resource.Memory, memory)
	if err := (resource.Vector{resource.CPU: s.cpu, resource.Memory: s.memory}).Check(); err != nil {
		return at.faultf("%w", err)
	}
	return nil
}
