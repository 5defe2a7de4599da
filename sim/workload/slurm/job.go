package slurm

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
)

// jobID matches a job, an array task (7_3) or a part of a heterogeneous job (7+1), and a step of any of them.
var jobID = regexp.MustCompile(`^\d+([_+][\d\[\],%:-]+)?(\..+)?$`)

// jobKey tells one run of a job from all others. A requeued job keeps its id and has another start.
type jobKey struct {
	cluster, id string
	start       int64
}

// shape is what like jobs have in common. Its amounts are for one node.
type shape struct {
	account, partition string
	cpus, memory, gpus int64
	unmodelled         string // parted by commas
	timed              bool
}

type job struct {
	jobKey
	shape
	nodes   int64
	end     int64
	running bool
	// usedMemory is the most that a step used on one node. cpuTime is over all nodes and, like elapsed, in milliseconds.
	usedMemory, cpuTime, elapsed int64
}

func (s shape) request() resource.Vector {
	return resource.Vector{resource.CPU: s.cpus * resource.Core, resource.Memory: s.memory, resource.GPU: s.gpus, resource.Pods: 1}
}

// record reads the fields of one line, and keeps the first fault.
type record struct {
	row    sheet.Row
	table  *sheet.Table
	fields fields
	clock  *sheet.Clock
	err    error
}

func (r *record) fail(column int, err error) {
	if r.err == nil && err != nil {
		r.err = fmt.Errorf("%s: %w", r.table.Header.Cell(column), err)
	}
}

// text returns a field, which must not have been cut to fit a fixed width, or have lost letters.
func (r *record) text(column int) string {
	cell := r.row.Cell(column)
	if r.table.Separator == sheet.Spaces && strings.HasSuffix(cell, "+") {
		r.fail(column, fmt.Errorf("%q was cut short by sacct; export again with -P", cell))
	}
	if strings.ContainsRune(cell, utf8.RuneError) {
		r.fail(column, sheet.ErrNotUTF8)
	}
	return cell
}

// number returns a field as parsed, or 0 if it is empty.
func (r *record) number(column int, parse func(string) (int64, error)) int64 {
	cell := r.text(column)
	if cell == "" {
		return 0
	}
	n, err := parse(cell)
	r.fail(column, err)
	return n
}

// time reads a field as UTC, since sacct prints no zone.
func (r *record) time(column int) int64 {
	return r.number(column, func(string) (int64, error) { return r.clock.Seconds(r.row, column, "") })
}

// neverRan reports whether a job was given no nodes. Such a job still shows the CPUs that it asked for.
func (r *record) neverRan() bool {
	f, cell := r.fields, r.row.Cell
	return strings.HasPrefix(cell(f.state), "PENDING") || cell(f.nodes) == "0" || cell(f.cpus) == "0" ||
		strings.HasPrefix(cell(f.nodeList), "None assig") || f.start >= 0 && isUnknown(cell(f.start)) ||
		f.allocated >= 0 && cell(f.allocated) == "" && cell(f.start) == cell(f.end)
}

func (r *record) job() (job, error) {
	f := r.fields
	j := job{
		jobKey: jobKey{cluster: r.text(f.cluster), id: r.text(f.id)},
		shape:  shape{account: r.text(f.account), partition: r.text(f.partition), timed: f.hasTimes()},
	}
	r.setSize(&j)
	r.setTimes(&j)
	j.cpuTime, j.usedMemory = r.number(f.totalCPU, parseDuration), r.usedMemory()
	return j, cmp.Or(r.err, j.request().Check())
}

// setSize prefers what was allocated to what was asked for, and shares it evenly among the nodes, rounding up.
func (r *record) setSize(j *job) {
	allocated, requested := r.tres(r.fields.allocated), r.tres(r.fields.requested)
	j.nodes = cmp.Or(allocated.nodes, r.number(r.fields.nodes, parseCount), requested.nodes, 1)
	cpus := cmp.Or(allocated.cpus, r.number(r.fields.cpus, parseCount), requested.cpus)
	if cpus == 0 {
		r.fail(max(r.fields.cpus, r.fields.allocated, r.fields.requested), errors.New("the job has no CPUs"))
	}
	j.cpus = resource.CeilDiv(cpus, j.nodes)
	if j.memory = resource.CeilDiv(allocated.memory, j.nodes); j.memory == 0 {
		j.memory = cmp.Or(r.requestedMemory(j), resource.CeilDiv(requested.memory, j.nodes))
	}
	j.gpus = resource.CeilDiv(cmp.Or(allocated.gpus, requested.gpus), j.nodes)
	j.unmodelled = cmp.Or(strings.Join(allocated.others, ","), strings.Join(requested.others, ","))
}

func (r *record) tres(column int) tres {
	cell := r.text(column)
	if cell == "" {
		return tres{}
	}
	t, err := parseTRES(cell)
	r.fail(column, err)
	return t
}

// requestedMemory returns ReqMem for one node. Older versions end it in c (per CPU) or n (per node);
// newer ones print the job's total, from ReqTRES (PRINT_REQ_MEM in src/sacct/print.c).
func (r *record) requestedMemory(j *job) int64 {
	bytes := r.number(r.fields.memory, func(s string) (int64, error) { return parseAmount(strings.TrimRight(s, "cn?"), resource.MiB) })
	switch cell := r.row.Cell(r.fields.memory); {
	case strings.HasSuffix(cell, "c"):
		// Just over the limit is refused as well as far over it, and cannot overflow.
		return bytes * min(j.cpus, resource.MaxBytes/max(bytes, 1)+1)
	case strings.HasSuffix(cell, "n"):
		return bytes
	default:
		return resource.CeilDiv(bytes, j.nodes)
	}
}

func (r *record) setTimes(j *job) {
	f := r.fields
	j.start, j.elapsed = r.time(f.start), r.number(f.elapsed, parseDuration)
	if !j.timed {
		return
	}
	j.end = j.start + j.elapsed/1000
	if f.end < 0 || isUnknown(r.row.Cell(f.end)) {
		j.running = f.end >= 0 || r.row.Cell(f.state) == "RUNNING"
		return
	}
	// Times are local, so a job can end before it starts when the clocks go back. Elapsed is then right.
	if end := r.time(f.end); end >= j.start {
		j.end = end
	} else if f.elapsed < 0 {
		r.fail(f.end, fmt.Errorf("%q is before the start; if the clocks went back, export with SLURM_TIME_FORMAT=%%s", r.row.Cell(f.end)))
	}
	j.elapsed = cmp.Or(j.elapsed, (j.end-j.start)*1000)
}

// usedMemory bounds what a step used on one node. MaxRSS is that of its largest task, in bytes if it has no suffix.
func (r *record) usedMemory() int64 {
	largest := r.number(r.fields.maxRSS, func(s string) (int64, error) { return parseAmount(s, 1) })
	if largest == 0 {
		return 0
	}
	tasks := resource.CeilDiv(max(r.number(r.fields.tasks, parseCount), 1), max(r.number(r.fields.nodes, parseCount), 1))
	return largest * min(tasks, resource.MaxBytes/largest)
}
