package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/internal/wholefile"
	"github.com/headroom/headroom/snapshots"
)

// Library is the snapshots that pages can name: the built-in ones, the one that the server was
// started with, and those in the workspace's folder. It is safe for concurrent use.
type Library struct {
	workspace Workspace
	// given is the --snapshot of the server: a built-in name or a path.
	given string

	mu     sync.Mutex
	opened map[string]opened // by path
}

type opened struct {
	file     fs.FileInfo
	snapshot func() (*catalog.Snapshot, error)
}

// NewLibrary returns a library whose default is the given snapshot, or the bundled one if that is empty.
func NewLibrary(w Workspace, given string) *Library {
	return &Library{workspace: w, given: given, opened: map[string]opened{}}
}

// Entry is a snapshot by the name that a page gives it, and by that which a command line does.
type Entry struct{ Name, Path string }

// IsSnapshot goes by a file's name.
func IsSnapshot(name string) bool {
	return slices.Contains([]string{".db", ".sqlite", ".sqlite3"}, filepath.Ext(name))
}

// List returns the default first, then the workspace's files, then the rest of the built-in ones.
func (l *Library) List() []Entry {
	entries := []Entry{{snapshots.Names[0], ""}}
	if l.given != "" {
		entries[0] = Entry{filepath.Base(l.given), l.given}
	}
	add := func(e Entry) {
		if !slices.ContainsFunc(entries, func(other Entry) bool { return other.Name == e.Name }) {
			entries = append(entries, e)
		}
	}
	files, _ := os.ReadDir(l.workspace.Dir) // a folder that is not there yet holds none
	for _, file := range files {
		if name := file.Name(); IsSnapshot(name) && !strings.HasPrefix(name, ".") {
			add(Entry{name, filepath.Join(l.workspace.Dir, name)})
		}
	}
	for _, name := range snapshots.Names {
		add(Entry{name, name})
	}
	return entries
}

// Open returns the snapshot of a name from List, or the default for no name. A file is read again
// only when it has changed.
func (l *Library) Open(name string) (*catalog.Snapshot, Entry, error) {
	entries := l.List()
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name || name == "" })
	if i < 0 {
		names := make([]string, len(entries))
		for i, e := range entries {
			names[i] = e.Name
		}
		return nil, Entry{}, fmt.Errorf("this workspace has no snapshot %q%s", name, suggest.HintOrAll(name, names))
	}
	snapshot, err := l.open(entries[i].Path)
	return snapshot, entries[i], err
}

// Find prefers a snapshot with the id, whatever its name, to one with only the name. Earlier libraries come first.
func Find(name, id string, libraries ...*Library) (*catalog.Snapshot, Entry, error) {
	var named *catalog.Snapshot
	var entry Entry
	var failure error
	for _, l := range libraries {
		snapshot, e, err := l.Open(name)
		switch {
		case err == nil && (id == "" || snapshot.ID == id):
			return snapshot, e, nil
		case err == nil && named == nil:
			named, entry = snapshot, e
		case failure == nil || errors.Is(failure, fs.ErrNotExist):
			failure = err
		}
	}
	if id == "" {
		return nil, Entry{}, failure
	}
	for _, l := range libraries {
		for _, e := range l.List() {
			if snapshot, err := l.open(e.Path); err == nil && snapshot.ID == id {
				return snapshot, e, nil
			}
		}
	}
	if named == nil {
		return nil, Entry{}, failure
	}
	return named, entry, nil
}

func (l *Library) open(path string) (*catalog.Snapshot, error) {
	// The result is kept for every request, so no one request's context may cut it short.
	read := func() (*catalog.Snapshot, error) { return snapshots.Open(context.Background(), path) }
	if path == "" || slices.Contains(snapshots.Names, path) {
		return read()
	}
	file, err := os.Stat(path)
	if err != nil {
		return read() // which words the failure
	}
	l.mu.Lock()
	o, known := l.opened[path]
	if !known || !os.SameFile(o.file, file) || !o.file.ModTime().Equal(file.ModTime()) || o.file.Size() != file.Size() {
		o = opened{file, sync.OnceValues(read)}
		l.opened[path] = o
	}
	l.mu.Unlock()
	return o.snapshot()
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.-]+`)

// Add checks a received file whole and keeps it, under its own name or, if that is another
// snapshot's, with a number added. It returns the name.
func (l *Library) Add(ctx context.Context, name string, content []byte) (string, error) {
	snapshot, err := catalog.Decode(ctx, name, content)
	if err == nil {
		err = snapshot.Verify()
	}
	if err == nil {
		err = os.MkdirAll(l.workspace.Dir, 0o700)
	}
	if err != nil {
		return "", err
	}
	start := stem(strings.TrimSuffix(name, filepath.Ext(name)), "snapshot")
	for n := 1; ; n++ {
		name = numbered(start, n, ".db")
		if held, _, err := l.Open(name); err == nil {
			if bytes.Equal(held.File(), content) {
				return name, nil
			}
			continue
		}
		if err := (wholefile.Destination{Path: filepath.Join(l.workspace.Dir, name)}).Write(content); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}
