// Package saved builds the regions of a snapshot from files: saved output of the AWS CLI, bulk price
// lists, the spot advisor file, and a team's own tables. It tells them apart by their content, and
// leaves the meaning of AWS's records to package ingest.
package saved

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/sheet"
)

// Coverage says whether saved output lists all there is. Output narrowed by --filters looks like any other.
type Coverage string

// The coverages.
const (
	// Checked takes output as complete unless the other files or the base show that it is not.
	Checked Coverage = "check"
	// Whole takes it as complete, so that it replaces what the base has of its kind.
	Whole Coverage = "whole"
	// Filtered takes nothing as complete.
	Filtered Coverage = "filtered"
)

// QuotaFinder gives the vCPU quota that a person's text stands for.
type QuotaFinder func(text string) (code, name string, ok bool)

// Options hold for all the files of an import.
type Options struct {
	Base      *catalog.Snapshot // nil for none
	Region    string            // of files that name none; may be empty
	Coverage  Coverage
	FindQuota QuotaFinder
}

// Importer gathers files. Where two have the same record, the later wins.
type Importer struct {
	options Options
	inputs  []*input
}

// New returns an Importer that has no files yet.
func New(options Options) *Importer { return &Importer{options: options} }

// File is one file to import.
type File struct {
	Name     string
	Modified time.Time // its date, unless it holds one
	Content  io.Reader
	// Found is set for a file in a folder, which is skipped if it has nothing to do with a snapshot.
	Found bool
}

// input is one document of a file. At most one of output, prices, bands and table is set.
type input struct {
	name    string
	date    time.Time
	what    string
	count   int
	regions []string

	call   *call
	output *output
	clues
	prices *priceList
	bands  map[string]map[string]catalog.Interruption
	table  *table
}

// headSize is how much of a file is looked at to tell its form.
const headSize = 16 << 10

// Add reads a file. Its errors start with the file's name.
func (im *Importer) Add(ctx context.Context, file File) error {
	inputs, err := read(ctx, file)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case file.Found && isForeign(err):
		inputs = []*input{{what: "skipped: of no known kind"}}
	case file.Found && errors.Is(err, errEmpty):
		inputs = []*input{{what: "skipped: empty, as when its command fails"}}
	case file.Found && errors.As(err, new(noTableError)):
		inputs = []*input{{what: "skipped: " + err.Error()}}
	case err != nil:
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	for _, in := range inputs {
		if in.name = file.Name; in.date.IsZero() {
			in.date = file.Modified
		}
		in.date = in.date.UTC().Truncate(time.Second)
	}
	im.inputs = append(im.inputs, inputs...)
	return nil
}

var (
	errEmpty = errors.New("is empty; a command that fails leaves such a file")
	// startsAsJSON leaves out the quoted heading of a table, and a title in brackets.
	startsAsJSON = regexp.MustCompile(`\A(\{|\[\s*([\[\]{"\d]|null|\z))`)
)

func read(ctx context.Context, file File) (inputs []*input, err error) {
	content := bufio.NewReaderSize(transform.NewReader(interruptible{ctx, file.Content}, unicode.BOMOverride(transform.Nop)), headSize)
	head, err := content.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head = bytes.Clone(bytes.TrimSpace(head))
	switch {
	case len(head) == 0:
		return nil, errEmpty
	case startsAsJSON.Match(head):
		err := readOutputs(content, head, func(o *output) error {
			in, err := identify(o, head)
			inputs = append(inputs, in)
			return err
		})
		return inputs, err
	case isPriceCSV(head):
		in, err := readPriceCSV(content)
		return []*input{in}, err
	}
	if err := otherForm(head); err != nil {
		return nil, err
	}
	t, err := readTable(ctx, content, file.Found)
	if errors.Is(err, sheet.ErrNotUTF8) && file.Found {
		// A folder may hold pictures and the like, whose encoding is no fault.
		if start, noTable := sheet.Peek(head, sheet.Options{Score: scoreHeader}); errors.Is(noTable, sheet.ErrNoHeader) || start != nil && start.InProse() {
			return nil, errUnknown
		}
	}
	if errors.Is(err, sheet.ErrNoHeader) {
		return nil, notATable(head)
	}
	if err != nil {
		return nil, err
	}
	return []*input{{what: t.what(), table: t}}, nil
}
