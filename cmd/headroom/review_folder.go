package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/internal/wholefile"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/sim/workload/reader"
	"github.com/headroom/headroom/snapshots"
	"github.com/headroom/headroom/workspace"
)

// against is the flags of the commands that run saved scenarios.
type against struct {
	Snapshot string `placeholder:"FILE" help:"Run on this snapshot, in place of the one that each scenario names."`
	Reread   bool   `help:"Read each scenario's files again, in place of the workload that it carries."`
}

// readDocument reads a scenario or a review, from the disk or from among the examples.
func readDocument(name string) ([]byte, error) {
	if example, ok := strings.CutPrefix(name, examples.Prefix); ok {
		return examples.Read(example)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, review.MaxFile+1))
	return text, errors.Join(err, file.Close())
}

// beside returns the path of a file that another names.
func beside(file, name string) string {
	switch {
	case strings.HasPrefix(name, examples.Prefix) || filepath.IsAbs(name) || name == "-":
		return name
	case strings.HasPrefix(file, examples.Prefix):
		return examples.Prefix + name
	}
	return filepath.Join(filepath.Dir(file), filepath.FromSlash(name))
}

// folder finds scenarios by their paths, relative to a review if one is given.
func (a *against) folder(t *terminal, outline string) *review.Folder {
	// Scenarios share the library of a path, which opens its snapshot once.
	var libraries sync.Map
	around := func(path string) *workspace.Library {
		l, _ := libraries.LoadOrStore(path, workspace.NewLibrary(workspace.Workspace{Dir: filepath.Dir(path)}, path))
		return l.(*workspace.Library)
	}
	return &review.Folder{
		Reread: a.Reread,
		Read:   func(name string) ([]byte, error) { return readDocument(beside(outline, name)) },
		Files: func(scenario string) reader.Opener {
			disk := reader.Disk(t.in)
			return func(ctx context.Context, r *reader.Reader, name string) error {
				return disk(ctx, r, beside(beside(outline, scenario), name))
			}
		},
		Snapshot: func(_ context.Context, scenario string, ref review.SnapshotRef) (*catalog.Snapshot, string, error) {
			if ref.Name == snapshots.BundledName {
				ref.Name = ""
			}
			if a.Snapshot != "" || ref.Name == "" || slices.Contains(snapshots.Names, ref.Name) {
				snapshot, entry, err := around(cmp.Or(a.Snapshot, ref.Name)).Open("")
				return snapshot, entry.Path, err
			}
			name, home := filepath.Base(ref.Name), beside(outline, scenario)
			places := []*workspace.Library{around(beside(home, name)), around(name)}
			if ref.Folder != "" {
				places = append(places, around(beside(home, path.Join(ref.Folder, name))))
			}
			snapshot, entry, err := workspace.Find(name, ref.ID, places...)
			if errors.Is(err, fs.ErrNotExist) {
				err = fmt.Errorf("it was made on the snapshot %s; put that beside it, or give one with --snapshot", name)
			}
			return snapshot, entry.Path, err
		},
	}
}

// relativeTo names a path as seen from a file's folder, with slashes.
func relativeTo(file, name string) (string, error) {
	home, homeErr := filepath.Abs(filepath.Dir(file))
	absolute, nameErr := filepath.Abs(name)
	relative, err := filepath.Rel(home, absolute)
	return filepath.ToSlash(relative), errors.Join(homeErr, nameErr, err)
}

// locate notes in a scenario where its snapshot's file is, unless that is beside it.
func locate(d *review.Saved, file string) *review.Saved {
	if d.SnapshotPath != "" && !slices.Contains(snapshots.Names, d.SnapshotPath) {
		if folder, err := relativeTo(file, filepath.Dir(d.SnapshotPath)); err == nil && folder != "." {
			d.Snapshot.Folder = folder
		}
	}
	return d
}

// rewrite replaces a file that the user asked to have changed, whole or not at all.
func rewrite(path string, write func(old []byte) ([]byte, error)) error {
	if strings.HasPrefix(path, examples.Prefix) {
		return fmt.Errorf("%s is built in, and cannot be changed", path)
	}
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	content, err := write(old)
	if err != nil {
		return err
	}
	return wholefile.Destination{Path: path, Replace: true}.Write(content)
}
