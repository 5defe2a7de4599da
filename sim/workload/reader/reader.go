// Package reader is the one reader of people's files, for every command and page. It tells formats
// apart by their content.
package reader

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/cluster"
	"github.com/headroom/headroom/sim/workload/commitments"
	"github.com/headroom/headroom/sim/workload/ecs"
	"github.com/headroom/headroom/sim/workload/kube"
	"github.com/headroom/headroom/sim/workload/nodetable"
	"github.com/headroom/headroom/sim/workload/slurm"
	"github.com/headroom/headroom/sim/workload/table"
)

// maxNamedFiles is how many file names a set keeps, to say what it was read from.
const maxNamedFiles = 20

// Reader gathers files into one workload.
type Reader struct {
	// formats are asked in order. The last also gets the named files that none claims.
	formats []workload.Format
	buffer  *bufio.Reader
	set     workload.Set
}

// New returns an empty Reader.
func New(options workload.ReadOptions) *Reader {
	return &Reader{
		formats: []workload.Format{&saved{}, cluster.New(), ecs.New(), kube.New(options), slurm.New(options), commitments.New(), nodetable.New(), table.New(options)},
		buffer:  bufio.NewReaderSize(nil, workload.HeadSize),
	}
}

// ownDocument matches the keys that start the files of package review.
var ownDocument = regexp.MustCompile(`\A(#.*\n|\s)*version: *\d+\s(?s:.*)(?m:^(simulation|sections):)`)

// Add reads a file that the user named.
func (r *Reader) Add(ctx context.Context, name string, content io.Reader) error {
	return r.add(ctx, name, content, true)
}

// AddFound reads a file that was found in a folder, and skips it if it is of no known format.
func (r *Reader) AddFound(ctx context.Context, name string, content io.Reader) error {
	return r.add(ctx, name, content, false)
}

func (r *Reader) add(ctx context.Context, name string, content io.Reader, named bool) error {
	r.buffer.Reset(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	head, err := r.buffer.Peek(workload.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return &workload.FileError{File: name, Err: err}
	}
	if !sheet.IsWorkbook(head) {
		head = workload.WithNewlines(head)
	}
	i := slices.IndexFunc(r.formats, func(f workload.Format) bool { return f.Claims(head) })
	switch {
	case ownDocument.Match(head) && named:
		return workload.Faultf(name, 0, "is a saved scenario or review, not a workload; `headroom run` answers a scenario, and `headroom review` a review")
	case ownDocument.Match(head):
		r.set.Skip("file in a folder", "is a saved scenario or review", 1)
		return nil
	case i >= 0:
	case !named:
		r.set.Skip("file in a folder", "is of no known format", 1)
		return nil
	case len(bytes.TrimSpace(head)) == 0:
		return workload.Faultf(name, 0, "is empty")
	default:
		i = len(r.formats) - 1
	}
	if _, isSaved := r.formats[i].(*saved); !isSaved && len(r.set.Files) < maxNamedFiles {
		r.set.Files = append(r.set.Files, filepath.Base(name))
	}
	return r.formats[i].Read(ctx, name, r.buffer)
}

// Finish joins what the files say of each other, and returns the checked workload.
func (r *Reader) Finish() (*workload.Set, error) {
	for _, f := range r.formats {
		if err := f.Finish(&r.set); err != nil {
			return nil, err
		}
	}
	return &r.set, r.set.Check()
}
