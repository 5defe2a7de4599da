package slurm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
)

// fields are the columns of the sacct fields that are read; -1 for one that the file lacks.
type fields struct {
	id, cluster, state, account, partition int
	start, end, elapsed                    int
	cpus, nodes, nodeList, tasks           int
	memory, allocated, requested           int
	maxRSS, totalCPU                       int
}

func findFields(t *sheet.Table) fields {
	first := func(names ...string) int { return sheet.Find(t.Header.Cells, names) }
	return fields{
		id: first("JobID", "JobIDRaw"), cluster: first("Cluster"), state: first("State"),
		account: first("Account"), partition: first("Partition"),
		start: first("Start"), end: first("End"), elapsed: first("Elapsed", "ElapsedRaw"),
		cpus: first("AllocCPUS", "NCPUS", "ReqCPUS"), nodes: first("AllocNodes", "NNodes", "ReqNodes"),
		nodeList: first("NodeList"), tasks: first("NTasks"),
		memory: first("ReqMem"), allocated: first("AllocTRES"), requested: first("ReqTRES"),
		maxRSS: first("MaxRSS"), totalCPU: first("TotalCPU"),
	}
}

func (f fields) hasTRES() bool { return f.allocated >= 0 || f.requested >= 0 }

func (f fields) hasTimes() bool { return f.start >= 0 && (f.end >= 0 || f.elapsed >= 0) }

func (f fields) check() error {
	switch {
	case f.id < 0:
		return errors.New("without JobID, jobs cannot be told from their steps; export with: " + export)
	case f.cpus < 0 && !f.hasTRES():
		return errors.New("no field gives the jobs' CPUs; export with: " + export)
	}
	return nil
}

// Only sacct has the first names. A table of one's own may have the second too.
var (
	ownFields    = []string{"alloccpus", "allocnodes", "alloctres", "reqtres", "reqcpus", "reqmem", "nnodes", "maxrss", "totalcpu", "jobidraw", "exitcode"}
	sharedFields = []string{"jobid", "jobname", "state", "partition", "ncpus", "elapsed"}
)

// score rates a row as sacct's header.
func score(cells []string) int {
	own, shared := 0, 0
	for _, cell := range cells {
		if name := strings.ToLower(cell); slices.Contains(ownFields, name) {
			own++
		} else if slices.Contains(sharedFields, name) {
			shared++
		}
	}
	if points := 2*own + shared; points >= 3 {
		return points
	}
	return 0
}

// freeText are the fields in which sacct prints the delimiter without escaping it.
var freeText = []string{"jobname", "constraints", "comment", "admincomment", "systemcomment", "submitline", "workdir", "extra"}

// commaLists are the fields that hold commas of their own.
var commaLists = []string{"alloctres", "reqtres", "nodelist"}

// mend gives a row one cell for each field. Extra cells are joined if only one field can have held the delimiter.
func mend(t *sheet.Table, row sheet.Row) (sheet.Row, error) {
	have, want := len(row.Cells), len(t.Header.Cells)
	if t.Header.Line == 0 && len(t.Rows[0].Cells) > want && t.Rows[0].Cell(want) == "" {
		want++ // sacct -p ends each line with the delimiter
	}
	if have == want || t.Separator == "" {
		return row, nil
	}
	last := suspect(t)
	if have < want || t.Separator == sheet.Spaces || last < 0 {
		return row, fmt.Errorf("the line has %d fields, not %d; if a value holds the delimiter, export with another: sacct -P --delimiter='^'", have, want)
	}
	to := last + 1 + have - want
	row.Cells = slices.Concat(row.Cells[:last], []string{strings.Join(row.Cells[last:to], t.Separator)}, row.Cells[to:])
	return row, nil
}

// suspect returns the one field that may hold the delimiter, or -1. Free text is not read, so neighbours count as one.
func suspect(t *sheet.Table) int {
	found, foundList := -1, false
	for i, heading := range t.Header.Cells {
		name := strings.ToLower(heading)
		isList := t.Separator == "," && slices.Contains(commaLists, name)
		if !isList && !slices.Contains(freeText, name) {
			continue
		}
		if found >= 0 && (i > found+1 || isList || foundList) {
			return -1
		}
		found, foundList = i, isList
	}
	return found
}
