package table

import (
	"fmt"
	"slices"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// unlikelyCPU is a request that few machines hold, and the smallest that is usual in millicores.
const unlikelyCPU = 250 * resource.Core

func (r *reading) note(code, format string, args ...any) {
	r.set.Notes = append(r.set.Notes, workload.Note{Code: code, Message: "In " + r.file + ", " + fmt.Sprintf(format, args...)})
}

func (r *reading) warn(code, format string, args ...any) {
	r.note(code, format, args...)
	r.set.Notes[len(r.set.Notes)-1].Warning = true
}

func (r *reading) addNotes(items []workload.Item) {
	r.note("table-columns", "headroom %s", r.columns.describe())
	if others := r.table.OtherSheets; len(others) > 0 {
		r.warn("table-sheets", "only the sheet %q was read. To count %s too, save each as a file of its own.", r.table.Sheet, suggest.Some(others))
	}
	r.noteMissing()
	r.noteUnits(items)
	r.noteTimes()
}

func (r *reading) noteMissing() {
	for _, m := range []meaning{cpu, memory} {
		if !r.columns.has(m) {
			r.warn("table-missing", "no column gives the %s, so none is requested.", m)
		}
	}
	if c, found := r.columns.lookalike(gpu); found && !r.columns.has(gpuShare) && !r.columns.has(gpuMemory) {
		r.warn("table-missing", "no GPUs are requested. If %q counts them, say %s.", c.heading, flag(c.heading+"=gpu"))
	}
	switch c, found := r.columns.lookalike(count); {
	case r.columns.has(count):
	case r.columns.has(least):
		r.note("table-count", "no column gives the count, so each row starts at its minimum.")
	case found:
		r.warn("table-count", "each row is one copy. If %q is the count, say %s.", c.heading, flag(c.heading+"=count"))
	case r.timeline.clock == nil:
		r.note("table-count", "no column gives the count, so each row is one copy.")
	}
}

func (r *reading) noteUnits(items []workload.Item) {
	if !r.options.DecimalGB && slices.ContainsFunc(r.figures, func(f *figures) bool { return f.sawGB }) {
		r.note("table-gb", "MB and GB were read as MiB and GiB, as AWS uses them. --decimal-gb reads them as powers of 1000.")
	}
	c := r.columns.find(cpu)
	for i := range items {
		if milli := items[i].Request[resource.CPU]; c.unit == "" && milli >= unlikelyCPU {
			r.warn("table-cpu", "%s asks for %s vCPUs a copy. If the column is in millicores, say %s.",
				items[i].Name, resource.CPUText(milli), flag(c.heading+"=cpu_milli"))
			return
		}
	}
}

func (r *reading) noteTimes() {
	if r.timeline.open > 0 {
		r.note("table-open-runs", "a missing start or end (%s) was taken as the first or last time in the table.", resource.Plural(r.timeline.open, "row"))
	}
	if r.rangeDropped {
		r.warn("table-timed-range", "rows that have times run at their count; their minimum and maximum were not used.")
	}
	if r.timeline.clock != nil {
		return
	}
	from, to := r.headingFor(start), r.headingFor(end)
	switch {
	case from != "" && to != "":
		r.note("table-times", "all rows count as running at once. With %s each would count only while it runs.", flag(from+"=start,"+to+"=end"))
	case r.columns.has(start) || r.columns.has(end):
		r.note("table-times", "all rows count as running at once, as times need both a start and an end column.")
	}
}

// headingFor returns the heading that has a meaning or looks as if it might, if any.
func (r *reading) headingFor(m meaning) string {
	if c, found := r.columns.lookalike(m); found {
		return c.heading
	}
	return r.columns.find(m).heading
}
