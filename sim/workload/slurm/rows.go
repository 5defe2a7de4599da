package slurm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/sim/workload"
)

// reading is the state of one file while its lines become jobs.
type reading struct {
	*format
	file   string
	table  *sheet.Table
	fields fields
	clock  *sheet.Clock
	wanted func(sheet.Row) bool
	// latest is the place in format.jobs of each id's last run in this file, which its steps follow.
	latest map[string]int
	// listed counts the lines that are jobs.
	listed int
}

func (r *reading) readRows(ctx context.Context) (err error) {
	if err := r.fields.check(); err != nil {
		return &workload.FileError{File: r.file, Line: max(r.table.Header.Line, 1), Err: err}
	}
	if r.wanted, err = r.table.Where(r.options.Where); err != nil {
		return workload.Faultf(r.file, r.table.Header.Line, "--where: %w", err)
	}
	r.clock = r.table.Clock(r.table.Notation(), r.fields.start, r.fields.end)
	var faults sheet.Faults
	for _, row := range r.table.Rows {
		if err := ctx.Err(); err != nil || faults.Full() {
			return errors.Join(err, faults.Err())
		}
		if err := r.readRow(row); err != nil {
			faults.Add(&workload.FileError{File: r.file, Line: row.Line, Err: err})
		}
	}
	if len(faults) == 0 && r.listed == 0 && len(r.table.Rows) > 0 {
		first := r.table.Rows[0]
		return workload.Faultf(r.file, first.Line, "every JobID is that of a step, as %q is, so no jobs are listed; give sacct's output unchanged", first.Cell(r.fields.id))
	}
	if len(faults) == 0 && r.listed == 0 {
		return workload.Faultf(r.file, r.table.Header.Line, "no jobs are listed; sacct shows only your own jobs since midnight, unless it is given -a and -S")
	}
	r.endRunningJobs()
	r.noteMissingFields()
	return faults.Err()
}

func (r *reading) readRow(row sheet.Row) error {
	row, err := mend(r.table, row)
	if err != nil {
		return err
	}
	rec := &record{row: row, table: r.table, fields: r.fields, clock: r.clock}
	id := row.Cell(r.fields.id)
	if sheet.IsTotalLabel(id) {
		r.read.Skip("row", "is a total of other rows", 1)
		return nil
	}
	if parent, _, isStep := strings.Cut(id, "."); isStep && jobID.MatchString(id) {
		return r.addStep(parent, rec)
	}
	r.listed++
	switch {
	case !jobID.MatchString(strings.TrimSuffix(id, "+")):
		return fmt.Errorf("JobID: %q is not a job or a step; are the fields named in the right order?", id)
	case !r.wanted(row):
		r.read.Skip("job", "does not have "+r.options.Where, 1)
	case rec.neverRan():
		r.read.Skip("job", "never ran", 1)
	default:
		return r.addJob(rec)
	}
	return nil
}

func (r *reading) addStep(parent string, rec *record) error {
	r.read.Skip("job step", "runs within its job", 1)
	if i, found := r.latest[parent]; found {
		r.jobs[i].usedMemory = max(r.jobs[i].usedMemory, rec.usedMemory())
	}
	return rec.err
}

func (r *reading) addJob(rec *record) error {
	j, err := rec.job()
	if err != nil {
		return err
	}
	i, repeated := r.index[j.jobKey]
	if !repeated {
		i = len(r.jobs)
		r.index[j.jobKey], r.jobs = i, append(r.jobs, j)
	} else {
		r.read.Skip("job", "is listed twice", 1)
	}
	// Of two listings of one job, the one made later says more.
	if r.jobs[i].running && (!j.running || j.end > r.jobs[i].end) {
		r.jobs[i] = j
	}
	r.latest[j.id] = i
	return nil
}

// endRunningJobs ends the jobs that have no end at the latest time in the file, which stands in for
// the clock. Each lasts at least a second, so that it counts.
func (r *reading) endRunningJobs() {
	var last int64
	for _, i := range r.latest {
		if j := &r.jobs[i]; j.running {
			last = max(last, j.end, j.start+1)
		} else {
			last = max(last, j.end)
		}
	}
	for _, i := range r.latest {
		if r.jobs[i].running {
			r.jobs[i].end = last
		}
	}
}

func (r *reading) noteMissingFields() {
	var lacks []string
	if !r.fields.hasTimes() {
		lacks = append(lacks, "Without Start and End, all jobs count as running at once.")
	}
	if !r.fields.hasTRES() {
		lacks = append(lacks, "Without AllocTRES, no GPUs are counted.")
		if r.fields.nodes < 0 {
			lacks = append(lacks, "Without NNodes, each job is taken to run on one node.")
		}
	}
	if len(lacks) > 0 {
		message := fmt.Sprintf("%s lacks some fields. %s A full export is: %s", r.file, strings.Join(lacks, " "), export)
		r.read.Notes = append(r.read.Notes, workload.Note{Code: "slurm-fields", Message: message, Warning: !r.fields.hasTimes() || len(lacks) > 1})
	}
}
