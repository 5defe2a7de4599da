// Package review is what is done with scenarios: saving, comparing, sweeping and projecting them, and
// gathering them into a review. It works on reports, and so once for every simulation.
package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/internal/yamldoc"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/reader"
)

// Version is that of the files of scenarios and reviews.
const Version = 1

// MaxFile is above a scenario with workload.MaxItems plain items.
const MaxFile = 64 * resource.MiB

// Saved is a scenario as a file. With its snapshot, it gives the same answer anywhere.
type Saved struct {
	Version    int               `json:"version"`
	Name       string            `json:"name"`
	Simulation string            `json:"simulation"`
	Snapshot   SnapshotRef       `json:"snapshot,omitzero"`
	Options    map[string]string `json:"options,omitempty"`
	// Files are read if there is no Workload, or to see what has changed. They are relative to the scenario.
	Files []string `json:"files,omitempty"`
	// Answer is what the scenario gave when it was saved.
	Answer *Record `json:"answer,omitempty"`
	// Machines is the text of a table for --machines.
	Machines string        `json:"machines,omitempty"`
	Workload *workload.Set `json:"workload,omitempty"`

	// SnapshotPath is what a command line would give for the snapshot here and now. It is no part of the file.
	SnapshotPath string `json:"-"`
}

// SnapshotRef names a snapshot. The zero one is the default.
type SnapshotRef struct {
	Name string `json:"name,omitempty"`
	ID   string `json:"id,omitempty"`
	Date string `json:"date,omitempty"`
	// Folder is where the file was, relative to the scenario, if not beside it.
	Folder string `json:"folder,omitempty"`
}

func refTo(s *catalog.Snapshot) SnapshotRef {
	return SnapshotRef{Name: s.Name, ID: s.ID, Date: s.TakenAt.Format(time.DateOnly)}
}

// Record is as much of an answer as tells later what changed.
type Record struct {
	OK          bool                      `json:"ok"`
	USDPerMonth *resource.Money           `json:"usd_per_month,omitempty"`
	Launch      string                    `json:"launch,omitempty"`
	Prices      map[string]resource.Money `json:"prices,omitempty"`
}

// parse checks what both kinds of file have. It leaves a newer version alone, whose keys it could not know.
func parse(name string, text []byte, into any) (*yamldoc.Document, error) {
	if int64(len(text)) > MaxFile {
		return nil, fmt.Errorf("%s: is over the limit of %s", name, resource.SizeText(MaxFile))
	}
	doc, err := yamldoc.Parse(name, text)
	if err != nil {
		return nil, err
	}
	version, _ := doc.Value("version")
	if n, _ := strconv.Atoi(version); n > Version {
		return nil, fmt.Errorf("%s: was saved by a newer headroom; upgrade to read it", name)
	}
	if err := doc.Decode(into); err != nil {
		return nil, err
	}
	if version != strconv.Itoa(Version) {
		return nil, doc.Errorf([]string{"version"}, "the file needs the line version: %d", Version)
	}
	return doc, nil
}

// ParseSaved reads a scenario. The name is for errors.
func ParseSaved(name string, text []byte) (*Saved, error) {
	d := &Saved{}
	doc, err := parse(name, text, d)
	if err != nil {
		return nil, err
	}
	simulation := sim.Find(d.Simulation)
	if simulation == nil {
		var names []string
		for _, s := range sim.Simulations {
			names = append(names, s.Name)
		}
		return nil, doc.Errorf([]string{"simulation"}, "unknown simulation %q%s", d.Simulation, suggest.HintOrAll(d.Simulation, names))
	}
	fields := map[string]params.Field{}
	for _, f := range simulation.Scenario().Fields() {
		fields[f.Name] = f
	}
	for _, option := range slices.Sorted(maps.Keys(d.Options)) {
		f, known := fields[option]
		switch path := []string{"options", option}; {
		case slices.Contains(ownKeys, option):
			return nil, doc.Errorf(path, "%s goes at the top level, not among the options", option)
		case !known:
			return nil, doc.Errorf(path, "unknown option %q%s", option, suggest.Hint(option, slices.Sorted(maps.Keys(fields))))
		default:
			if err := f.Set(d.Options[option]); err != nil {
				return nil, doc.Errorf(path, "%w", err)
			}
		}
	}
	if d.Workload != nil {
		if err := d.Workload.Check(); err != nil {
			return nil, doc.Errorf([]string{"workload"}, "%w", err)
		}
	}
	return d, nil
}

// ParseHead reads a scenario without the workload that it carries, which is nearly all of a large file.
func ParseHead(name string, text []byte) (*Saved, error) {
	head, rest, _ := bytes.Cut(text, []byte("\nworkload:\n"))
	for line := range bytes.Lines(rest) {
		if !bytes.ContainsAny(line[:1], " #\r\n") {
			break
		}
		rest = rest[len(line):]
	}
	return ParseSaved(name, slices.Concat(head, []byte("\n"), rest))
}

// ownKeys are the options that a file keeps apart from the others.
var ownKeys = []string{"files", "snapshot", "machines"}

// YAML writes the file, with the comments of the one that it replaces.
func (d *Saved) YAML(replaces []byte) ([]byte, error) { return yamldoc.Encode(d, replaces) }

// Capture reads a scenario's files, once, and returns it whole.
func Capture(ctx context.Context, s *sim.Scenario, snapshot *catalog.Snapshot) (*Saved, error) {
	if err := params.Check(s.Fields()); err != nil {
		return nil, err
	}
	query := params.Encode(s.Fields())
	d := &Saved{
		Version: Version, Simulation: s.Simulation.Name, Options: map[string]string{},
		Snapshot: refTo(snapshot), SnapshotPath: s.Scope.Snapshot,
	}
	for name := range query {
		if !slices.Contains(ownKeys, name) {
			d.Options[name] = query.Get(name)
		}
	}
	var err error
	if query.Has("files") {
		d.Workload, err = readFiles(ctx, query, s.Open)
	}
	if name := query.Get("machines"); name != "" && s.OpenPath != nil && err == nil {
		d.Machines, err = readText(s.OpenPath, name)
	}
	return d, err
}

// ReadFiles reads the files that the scenario names, as they are now.
func (d *Saved) ReadFiles(ctx context.Context, open reader.Opener) (*workload.Set, error) {
	return readFiles(ctx, d.Query(), open)
}

// readFiles reads the files of a query by its reading options, before any edit.
func readFiles(ctx context.Context, query url.Values, open reader.Opener) (*workload.Set, error) {
	var files reader.Files
	if err := params.Decode(params.Fields(&files), query); err != nil {
		return nil, err
	}
	err := files.Load(ctx, open)
	return files.Set(), err
}

func readText(open func(string) (io.ReadCloser, error), name string) (string, error) {
	file, err := open(name)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(file, MaxFile))
	if err = errors.Join(err, file.Close()); err == nil && !utf8.Valid(text) {
		err = fmt.Errorf("%s: a scenario can carry a table of machines only as UTF-8 text; save it as CSV", name)
	}
	return string(text), err
}

// Query returns the options and the named files, without the snapshot.
func (d *Saved) Query() url.Values {
	query := url.Values{}
	for name, value := range d.Options {
		query.Set(name, value)
	}
	if len(d.Files) > 0 {
		query["files"] = d.Files
	}
	return query
}

// Scenario returns what can be run, as often as need be if the file carries its workload. Otherwise open finds its files.
func (d *Saved) Scenario(open reader.Opener) (*sim.Scenario, error) {
	s, query := sim.Find(d.Simulation).Scenario(), d.Query()
	query.Set("snapshot", d.SnapshotPath)
	if s.Open = open; d.Workload != nil {
		content, err := reader.Save(d.Workload)
		if err != nil {
			return nil, err
		}
		query.Set("files", "workload")
		s.Open = func(ctx context.Context, r *reader.Reader, name string) error {
			return r.Add(ctx, name, bytes.NewReader(content))
		}
	}
	if d.Machines != "" {
		query.Set("machines", "machines")
		s.OpenPath = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader([]byte(d.Machines))), nil }
	}
	return s, params.Decode(s.Fields(), query)
}

// Record notes an outcome in the file.
func (d *Saved) Record(o *Outcome) {
	d.Answer = &Record{OK: o.OK(), USDPerMonth: o.Monthly(), Launch: o.mix().String(), Prices: o.prices()}
}

// mismatch warns of an answer on another snapshot than the file names.
func (d *Saved) mismatch(snapshot *catalog.Snapshot) []report.Finding {
	if d.Snapshot.ID == "" || d.Snapshot.ID == snapshot.ID {
		return nil
	}
	return []report.Finding{{
		Level: report.Warning, Code: "snapshot",
		Message: fmt.Sprintf("The scenario was saved on the snapshot %s of %s, and this answer is from another.", d.Snapshot.Name, d.Snapshot.Date),
	}}
}
