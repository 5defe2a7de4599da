package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/internal/wholefile"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/web"
	"github.com/headroom/headroom/workspace"
)

type reviewCmd struct {
	Files       []string `arg:"" help:"A review's file, the files of some scenarios, or a folder that holds either."`
	against     `embed:""`
	Output      string         `short:"o" placeholder:"FILE" help:"Write the review as .html, .xlsx or .md, and print only its summary."`
	Force       bool           `help:"Replace that file."`
	Budget      resource.Money `placeholder:"USD" help:"Fail above this much a month, in place of the review's own budget."`
	Identifiers bool           `help:"Keep account numbers, ARNs, the IDs of subnets and reservations, and the names of plans."`
	Record      bool           `help:"Add the totals to the review's history, and write each new answer back to its scenario."`
	Print       output         `embed:"" group:"Output"`
}

func (*reviewCmd) Help() string {
	return "Examples:\n\n  headroom review example:review.yaml\n  headroom review example:review.yaml --format markdown --budget 50000"
}

// outline reads the review, or makes one of scenarios. It also returns the review's file, if there is one.
func (c *reviewCmd) outline() (*review.Outline, string, error) {
	outline, files := &review.Outline{}, c.Files
	if info, err := os.Stat(files[0]); err == nil && info.IsDir() && len(files) == 1 {
		if files, err = reviewIn(files[0]); err != nil {
			return nil, "", err
		}
	}
	for _, name := range files {
		text, err := readDocument(name)
		switch {
		case err != nil:
			return nil, "", err
		case !review.IsOutline(text):
			outline.Sections = append(outline.Sections, review.Entry{Scenario: name})
		case len(files) == 1:
			outline, err = review.ParseOutline(name, text)
			return outline, name, err
		}
	}
	return outline, "", nil
}

// reviewIn returns a folder's review or, if it has none, its scenarios.
func reviewIn(dir string) ([]string, error) {
	var scenarios, reviews []string
	folder := workspace.Workspace{Dir: dir}
	for _, name := range folder.Files() {
		if text, err := folder.Read(name); err == nil && review.IsOutline(text) {
			reviews = append(reviews, filepath.Join(dir, name))
		} else if err == nil {
			scenarios = append(scenarios, filepath.Join(dir, name))
		}
	}
	switch {
	case len(reviews) > 1:
		return nil, fmt.Errorf("%s has several reviews; give %s", dir, suggest.List(reviews, "or"))
	case len(reviews) == 1:
		return reviews, nil
	case len(scenarios) == 0:
		return nil, fmt.Errorf("%s has no review and no scenario; save one there with --save", dir)
	}
	return scenarios, nil
}

func (c *reviewCmd) Run(ctx context.Context, t *terminal) error {
	format, destination := web.ReviewFormat(c.Output), wholefile.Destination{Path: c.Output, Replace: c.Force}
	if c.Output != "" && format == "" {
		return errors.New("-o takes a file that ends in .html, .xlsx or .md")
	} else if c.Output != "" {
		if err := destination.Check(); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists; add --force to replace it", c.Output)
		} else if err != nil {
			return err
		}
	}
	outline, file, err := c.outline()
	if err != nil {
		return err
	}
	limited := *outline
	limited.Budget = cmp.Or(c.Budget, outline.Budget)
	r, err := c.folder(t, file).Build(ctx, &limited)
	if err == nil && c.Record {
		err = record(r, outline, file)
	}
	if err != nil {
		return err
	}
	if !c.Identifiers {
		r.Mask()
	}
	if c.Output == "" {
		return c.Print.writeWith(t.out, r.Write, r.Summary.OK())
	}
	var content bytes.Buffer
	if err = web.WriteReview(ctx, &content, r, format); err == nil {
		err = destination.Write(content.Bytes())
	}
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintln(t.err, "Wrote", c.Output) // the summary has standard output
	return c.Print.write(t.out, r.Summary)
}

func record(r *review.Review, outline *review.Outline, file string) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(r.Outcomes())) {
		if path := beside(file, name); !strings.HasPrefix(path, examples.Prefix) {
			errs = append(errs, rewrite(path, locate(r.Outcomes()[name].Updated(), path).YAML))
		}
	}
	if outline.Record(r); file != "" {
		errs = append(errs, rewrite(file, outline.YAML))
	}
	return errors.Join(errs...)
}
