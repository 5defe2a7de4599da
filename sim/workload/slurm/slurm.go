// Package slurm reads the jobs in the output of Slurm's sacct.
package slurm

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// export is a command whose output has all that is read.
const export = "sacct -a -P -S START -o JobID,State,Account,Partition,Start,End,NNodes,NTasks,AllocCPUS,ReqMem,AllocTRES,MaxRSS,TotalCPU"

var (
	stateOrTime = regexp.MustCompile(`\b(COMPLETED|FAILED|CANCELLED|RUNNING|PENDING|TIMEOUT|OUT_OF_ME|NODE_FAIL|PREEMPTED)|\d-\d\dT\d\d:`)
	// firstID matches a job at the start of a line that has fixed widths or the usual delimiters.
	firstID = regexp.MustCompile(`^\d+([_+]\d+)?( {2}|[,;\t])`)
	// delimiter finds what follows the first field, which is how sacct's --delimiter shows.
	delimiter = regexp.MustCompile(`^\s*[\w .+:\[\]-]+([^\w\s.+:\[\]"-]+)`)
)

type format struct {
	options workload.ReadOptions
	// fields are those that --columns names, for output with no header.
	fields []string
	jobs   []job
	// index finds a job that overlapping exports list twice.
	index map[jobKey]int
	// read holds the skips and notes.
	read workload.Set
}

// New returns the format of sacct output.
func New(options workload.ReadOptions) workload.Format {
	f := &format{options: options, index: map[jobKey]int{}}
	for _, entry := range options.Columns {
		// sacct's --format may give a width, as in JobID%20.
		if field, _, _ := strings.Cut(entry, "%"); !strings.Contains(entry, "=") {
			f.fields = append(f.fields, strings.TrimSpace(field))
		}
	}
	return f
}

// firstFieldSize is enough of a file to show its delimiter.
const firstFieldSize = 256

func (f *format) layout(head []byte) sheet.Options {
	options := sheet.Options{Score: score, Headings: f.fields}
	if m := delimiter.FindSubmatch(head[:min(len(head), firstFieldSize)]); m != nil {
		options.Separator = string(m[1])
	}
	return options
}

// Claims takes a file with sacct's header, one that fits the fields given, or one that starts as sacct -n does.
func (f *format) Claims(head []byte) bool {
	t, err := sheet.Peek(head, f.layout(head))
	switch {
	case err != nil:
		return (len(f.fields) == 0 || score(f.fields) > 0) && (sheet.LineOf(err) > 0 || looksHeadless(head))
	case t.Header.Line == 0:
		return score(f.fields) > 0 && (looksHeadless(head) || len(t.Rows) > 0 && jobID.MatchString(t.Rows[0].Cell(findFields(t).id)))
	default:
		// A command or a title may be above the output, but not a document that quotes it.
		return t.Above == 0 || t.Above <= 5 && !bytes.Contains(head, []byte("\n```"))
	}
}

func looksHeadless(head []byte) bool {
	line, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	barred := bytes.Count(line, []byte("|")) >= 3 && !bytes.ContainsAny(line[:1], "{[#")
	return (barred || firstID.Match(line)) && stateOrTime.Match(line)
}

func (f *format) Read(ctx context.Context, name string, content io.Reader) error {
	buffered := bufio.NewReader(content)
	head, _ := buffered.Peek(firstFieldSize) // a failure shows again in sheet.Read
	if content = buffered; !sheet.IsWorkbook(head) {
		// sacct prints a job's name in whatever bytes it was given, and cuts it to a width in the middle of a letter.
		content = unicode.UTF8.NewDecoder().Reader(buffered)
	}
	t, err := sheet.Read(ctx, content, f.layout(head))
	if errors.Is(err, sheet.ErrNoHeader) {
		return &workload.FileError{File: name, Line: 1, Err: f.noHeader()}
	}
	if err != nil {
		return &workload.FileError{File: name, Line: sheet.LineOf(err), Err: err}
	}
	r := reading{format: f, file: name, table: t, fields: findFields(t), latest: map[string]int{}}
	return r.readRows(ctx)
}

func (f *format) noHeader() error {
	if len(f.fields) > 0 {
		return fmt.Errorf("the line does not have the %s that --columns names", resource.Plural(len(f.fields), "field"))
	}
	return errors.New("this looks like sacct output with no header; name its fields in order with --columns, " +
		"as they were given to sacct's --format: --columns JobID,State,Start,End,AllocCPUS,ReqMem")
}

func (f *format) Finish(set *workload.Set) error {
	items := group(f.jobs, workload.NewNames(set))
	if len(set.Items)+len(items) > workload.MaxItems {
		return fmt.Errorf("the jobs make %s items, over the limit of %s; export a shorter time",
			resource.Count(int64(len(items))), resource.Count(workload.MaxItems))
	}
	set.AddItems(items)
	set.AddSkips(f.read.Skipped)
	set.Notes = append(append(set.Notes, f.read.Notes...), jobNotes(f.jobs)...)
	return nil
}
