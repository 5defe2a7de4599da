package workspace

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/headroom/headroom/internal/wholefile"
)

// ErrChanged is returned for a file that is no longer as its editor read it.
var ErrChanged = errors.New("it was changed elsewhere since this page read it")

// Revision identifies the content of a file.
func Revision(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content))[:16] }

// writing makes the check of a revision and the write one step, for all pages of this process.
var writing sync.Mutex

var (
	fileName = regexp.MustCompile(`^[^./\\:\x00][^/\\:\x00]*\.ya?ml$`)
	ourFile  = regexp.MustCompile(`(?m)^(simulation|sections)\s*:`)
)

// IsDocument tells a scenario or a review from other files.
func IsDocument(content []byte) bool { return ourFile.Match(content) }

const trash = ".trash"

func (w Workspace) path(name string) (string, error) {
	if !fileName.MatchString(name) {
		return "", fmt.Errorf("%q is not the name of a file in the workspace", name)
	}
	return filepath.Join(w.Dir, name), nil
}

// Read returns a scenario or a review. Other files in the folder are not for pages to see.
func (w Workspace) Read(name string) ([]byte, error) {
	path, err := w.path(name)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !IsDocument(content) {
		return nil, fmt.Errorf("the workspace has no scenario or review %s", name)
	}
	return content, err
}

// Files returns the names of the YAML files, in order.
func (w Workspace) Files() (names []string) {
	entries, _ := os.ReadDir(w.Dir) // a folder that is not there yet holds none
	for _, e := range entries {
		if fileName.MatchString(e.Name()) {
			names = append(names, e.Name())
		}
	}
	return names
}

// stem makes the start of a file's name from a title.
func stem(title, otherwise string) string {
	const longest = 50
	letters := []rune(strings.Trim(unsafeInName.ReplaceAllString(title, "-"), ".-"))
	return cmp.Or(string(letters[:min(len(letters), longest)]), otherwise)
}

func numbered(stem string, n int, extension string) string {
	if n == 1 {
		return stem + extension
	}
	return fmt.Sprintf("%s-%d%s", stem, n, extension)
}

// Create keeps a new file under a free name made from a title, and returns that.
func (w Workspace) Create(title string, content []byte) (string, error) {
	return create(w.Dir, stem(strings.ToLower(title), "scenario")+".yaml", content)
}

// Add keeps a file under its own name, by which reviews know it. It never replaces one that differs.
func (w Workspace) Add(name string, content []byte) error {
	path, err := w.path(name)
	if err == nil {
		err = os.MkdirAll(w.Dir, 0o700)
	}
	if err == nil {
		err = wholefile.Destination{Path: path}.Write(content)
	}
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if old, err := w.Read(name); err != nil || !bytes.Equal(old, content) {
		return fmt.Errorf("the workspace has another %s; delete that first, or run headroom --workspace with the colleague's folder", name)
	}
	return nil
}

// create numbers the name if it is taken.
func create(dir, wanted string, content []byte) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		name := numbered(strings.TrimSuffix(wanted, filepath.Ext(wanted)), n, filepath.Ext(wanted))
		if err := (wholefile.Destination{Path: filepath.Join(dir, name)}).Write(content); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// Change rewrites a file, unless its revision is no longer the given one. It returns the new revision.
func (w Workspace) Change(name, revision string, change func(old []byte) ([]byte, error)) (string, error) {
	writing.Lock()
	defer writing.Unlock()
	old, err := w.Read(name)
	if err != nil || Revision(old) != revision {
		return "", fmt.Errorf("%s: %w", name, ErrChanged)
	}
	content, err := change(old)
	if err != nil {
		return "", err
	}
	// An editor may have written while the change was made.
	if now, err := w.Read(name); err != nil || !bytes.Equal(now, old) {
		return "", fmt.Errorf("%s: %w", name, ErrChanged)
	}
	return Revision(content), wholefile.Destination{Path: filepath.Join(w.Dir, name), Replace: true}.Write(content)
}

// Delete moves a file to the folder .trash, and returns its name there.
func (w Workspace) Delete(name string) (string, error) {
	writing.Lock()
	defer writing.Unlock()
	content, err := w.Read(name)
	if err != nil {
		return "", err
	}
	kept, err := create(filepath.Join(w.Dir, trash), name, content)
	if err != nil {
		return "", err
	}
	return kept, os.Remove(filepath.Join(w.Dir, name))
}

// Restore undoes Delete. If the old name has been taken meanwhile, the file gets another, which is returned.
func (w Workspace) Restore(kept, name string) (string, error) {
	bin := Workspace{filepath.Join(w.Dir, trash)}
	content, err := bin.Read(kept)
	if _, nameErr := w.path(name); err != nil || nameErr != nil {
		return "", cmp.Or(err, nameErr)
	}
	if name, err = create(w.Dir, name, content); err != nil {
		return "", err
	}
	return name, os.Remove(filepath.Join(bin.Dir, kept))
}
