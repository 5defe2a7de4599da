package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload/reader"
)

// Folder is where scenarios, and what they name, are found.
type Folder struct {
	// Read returns a scenario's file.
	Read func(name string) ([]byte, error)
	// Snapshot finds the one that a scenario names, or gives another to run against. It also returns its SnapshotPath.
	Snapshot func(ctx context.Context, scenario string, ref SnapshotRef) (*catalog.Snapshot, string, error)
	// Files opens the files that a scenario names.
	Files func(scenario string) reader.Opener
	// Reread reads them even if the scenario carries its workload.
	Reread bool
	// Known, if set, spares running a scenario again on the same snapshot.
	Known *Memo
}

// Memo keeps the latest outcomes, which are then shared and must not be changed.
type Memo = lru.Cache[memoKey, *Outcome]

type memoKey struct {
	name     string
	text     [sha256.Size]byte
	snapshot *catalog.Snapshot
	lenient  bool
}

// NewMemo returns a Memo with room for a usual review.
func NewMemo() *Memo {
	memo, _ := lru.New[memoKey, *Outcome](32) // fails only on a size below 1
	return memo
}

// Run answers the scenario in a file.
func (f *Folder) Run(ctx context.Context, name string) (*Outcome, error) {
	return f.run(ctx, name, false)
}

// Compare sets the scenarios of some files against the first.
func (f *Folder) Compare(ctx context.Context, names []string) (*report.Report, error) {
	entry := Entry{Compare: names}
	if len(names) < 2 || entry.Check() != nil {
		return nil, fmt.Errorf("a comparison has 2 to %d scenarios", MaxCompared)
	}
	r, err := f.Build(ctx, &Outline{Sections: []Entry{entry}})
	if err != nil {
		return nil, err
	}
	return r.Parts[0].Report, nil
}

// run, if lenient, makes a No of a scenario that was answered when it was saved and now is refused.
func (f *Folder) run(ctx context.Context, name string, lenient bool) (*Outcome, error) {
	text, err := f.Read(name)
	if err != nil {
		return nil, err
	}
	if IsOutline(text) {
		return nil, fmt.Errorf("%s is a review, not a scenario; use headroom review", name)
	}
	d, err := ParseSaved(name, text)
	if err != nil {
		return nil, err
	}
	var snapshot *catalog.Snapshot
	if snapshot, d.SnapshotPath, err = f.Snapshot(ctx, name, d.Snapshot); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	key := memoKey{name, sha256.Sum256(text), snapshot, lenient}
	whole := d.Workload != nil && !f.Reread || !slices.ContainsFunc(d.Files, func(file string) bool { return !reader.IsBuiltIn(file) })
	if f.Known != nil && whole {
		if o, known := f.Known.Get(key); known {
			return o, nil
		}
	}
	o, err := f.answer(ctx, name, d, snapshot, lenient && d.Answer != nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if f.Known != nil && whole {
		f.Known.Add(key, o)
	}
	return o, nil
}

func (f *Folder) answer(ctx context.Context, name string, d *Saved, snapshot *catalog.Snapshot, lenient bool) (_ *Outcome, err error) {
	now := *d
	if len(d.Files) > 0 && (f.Reread || d.Workload == nil) {
		if now.Workload, err = readFiles(ctx, d.Query(), f.Files(name)); err != nil {
			return nil, err
		}
	}
	s, err := now.Scenario(nil)
	if err != nil {
		return nil, err
	}
	o, err := Answer(ctx, snapshot, s)
	if err != nil && (!lenient || ctx.Err() != nil) {
		return nil, err
	} else if err != nil {
		o = &Outcome{scenario: s, snapshot: snapshot, options: s.Query(), Report: &report.Report{
			Verdict: report.No, Answer: "No: it cannot be answered any more.", Snapshot: report.StampOf(snapshot, s.Region().Name),
			Findings: []report.Finding{{Level: report.Error, Code: "scenario", Message: err.Error() + "."}},
		}}
	}
	if o.Name, o.saved = cmp.Or(d.Name, strings.TrimSuffix(path.Base(name), path.Ext(name))), d; now.Workload != d.Workload {
		o.reread = now.Workload
	}
	if c := o.change(); c != nil {
		o.Add(c.finding())
	} else {
		o.Add(d.mismatch(snapshot)...)
	}
	return o, nil
}

// Updated returns the outcome's file with the snapshot, the workload and the answer that it has now.
func (o *Outcome) Updated() *Saved {
	d := *o.saved
	if d.Snapshot = refTo(o.snapshot); d.Workload != nil {
		d.Workload = cmp.Or(o.reread, d.Workload)
	}
	d.Record(o)
	return &d
}
