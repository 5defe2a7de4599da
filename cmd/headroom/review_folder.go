package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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
	var mu sync.Mutex
	opened := map[string]*catalog.Snapshot{}
	open := func(ctx context.Context, path string) (snapshot *catalog.Snapshot, err error) {
		mu.Lock()
		defer mu.Unlock()
		if opened[path] == nil {
			opened[path], err = snapshots.Open(ctx, path)
		}
		return opened[path], err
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
		Snapshot: func(ctx context.Context, scenario string, ref review.SnapshotRef) (*catalog.Snapshot, error) {
			if a.Snapshot != "" || ref.Name == "" || slices.Contains(snapshots.Names, ref.Name) {
				return open(ctx, cmp.Or(a.Snapshot, ref.Name))
			}
			return findSnapshot(ctx, ref, open, filepath.Dir(beside(outline, scenario)), ".")
		},
	}
}

// findSnapshot prefers a file with the snapshot's id, whatever its name, to one with only its name.
func findSnapshot(ctx context.Context, ref review.SnapshotRef, open func(context.Context, string) (*catalog.Snapshot, error), dirs ...string) (*catalog.Snapshot, error) {
	var named *catalog.Snapshot
	for _, dir := range dirs {
		paths := []string{dir + string(filepath.Separator) + filepath.Base(ref.Name)}
		for _, e := range workspace.NewLibrary(workspace.Workspace{Dir: dir}, "").List() {
			paths = append(paths, e.Path)
		}
		for i, path := range paths {
			if snapshot, err := open(ctx, path); err == nil && snapshot.ID == ref.ID {
				return snapshot, nil
			} else if i == 0 && !errors.Is(err, fs.ErrNotExist) && err != nil {
				return nil, err
			} else if i == 0 {
				named = cmp.Or(named, snapshot)
			}
		}
	}
	if named == nil {
		return nil, fmt.Errorf("it was made on the snapshot %s; put that beside it, or give one with --snapshot", ref.Name)
	}
	return named, nil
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
