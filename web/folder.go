package web

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/sim/workload/reader"
	"github.com/headroom/headroom/snapshots"
	"github.com/headroom/headroom/workspace"
)

func isExample(name string) bool { return strings.HasPrefix(name, examples.Prefix) }

// read returns a scenario or a review, from the workspace or the examples.
func (s *server) read(name string) ([]byte, error) {
	if example, ok := strings.CutPrefix(name, examples.Prefix); ok {
		return examples.Read(example)
	}
	return s.Workspace.Read(name)
}

// pathOf is the name of a scenario or review for a command line.
func (s *server) pathOf(name string) string {
	if isExample(name) {
		return name
	}
	return filepath.Join(s.Workspace.Dir, name)
}

// folder finds the scenarios that a review names. They run on their own snapshots, unless against names one.
func (s *server) folder(outline, against string) *review.Folder {
	return &review.Folder{
		Known: s.known,
		Read: func(name string) ([]byte, error) {
			if isExample(outline) && !isExample(name) {
				name = examples.Prefix + name
			}
			return s.read(name)
		},
		Files: func(string) reader.Opener { return s.inWorkspace() },
		Snapshot: func(_ context.Context, _ string, ref review.SnapshotRef) (*catalog.Snapshot, string, error) {
			if against != "" {
				ref = review.SnapshotRef{Name: against}
			}
			snapshot, entry, err := s.snapshotOf(ref)
			return snapshot, entry.Path, err
		},
	}
}

// inWorkspace opens the files that a scenario names, which must lie in the workspace.
func (s *server) inWorkspace() reader.Opener {
	disk := reader.Disk(strings.NewReader(""))
	return func(ctx context.Context, r *reader.Reader, name string) error {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s is outside the workspace, where pages do not read; use headroom run", name)
		}
		return disk(ctx, r, filepath.Join(s.Workspace.Dir, name))
	}
}

func (s *server) snapshotOf(ref review.SnapshotRef) (*catalog.Snapshot, workspace.Entry, error) {
	return workspace.Find(cmp.Or(ref.Name, snapshots.BundledName), ref.ID, s.Library)
}
