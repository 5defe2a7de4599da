package reader

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"regexp"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

const (
	savedVersion = 1
	// maxSavedSize is above that of workload.MaxItems items with rules.
	maxSavedSize = 256 * resource.MiB
)

// savedFile is a workload as it is kept after an upload, in place of the files themselves.
type savedFile struct {
	Version int `json:"headroom_workload"`
	*workload.Set
}

// Save returns a file that a Reader reads back as the same set.
func Save(set *workload.Set) ([]byte, error) { return json.Marshal(savedFile{savedVersion, set}) }

// saved is the format of what Save writes.
type saved struct{ sets []*workload.Set }

var savedStart = regexp.MustCompile(`^\s*\{\s*"headroom_workload"`)

func (*saved) Claims(head []byte) bool { return savedStart.Match(head) }

func (s *saved) Read(_ context.Context, name string, content io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(content, maxSavedSize))
	if hasTooMany(text) {
		return workload.Faultf(name, 0, "has more than the limit of %s distinct items", resource.Count(workload.MaxItems))
	}
	file := savedFile{Set: &workload.Set{}}
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	switch {
	case file.Version > savedVersion:
		return workload.Faultf(name, 0, "was saved by a newer headroom; upgrade to read it")
	case err != nil:
		return workload.Faultf(name, 0, "is a damaged workload file, or is over %s: %w", resource.SizeText(maxSavedSize), err)
	}
	s.sets = append(s.sets, file.Set)
	return nil
}

// hasTooMany counts the items without keeping them: an empty one takes three bytes in a file, and hundreds in memory.
func hasTooMany(text []byte) bool {
	if bytes.Count(text, []byte(",")) < workload.MaxItems {
		return false
	}
	var lists struct{ Items, Daemons []struct{} }
	_ = json.Unmarshal(text, &lists) // the full reading reports any fault
	return len(lists.Items)+len(lists.Daemons) > workload.MaxItems
}

func (s *saved) Finish(set *workload.Set) error {
	for _, each := range s.sets {
		set.Merge(each)
	}
	return nil
}
