package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/headroom/headroom/internal/wholefile"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/sim/workload/reader"
)

type runCmd struct {
	Scenario string `arg:"" help:"A scenario's file."`
	against  `embed:""`
	Record   bool   `help:"Write the new answer, snapshot and workload back to the file."`
	Output   output `embed:"" group:"Output"`
}

func (*runCmd) Help() string {
	return "Examples:\n\n  headroom run example:pack-1-shop.yaml\n  headroom run example:pack-2-gpus.yaml --snapshot example-earlier"
}

func (c *runCmd) Run(ctx context.Context, t *terminal) error {
	o, err := c.folder(t, "").Run(ctx, c.Scenario)
	if err == nil && c.Record {
		err = rewrite(c.Scenario, locate(o.Updated(), c.Scenario).YAML)
	}
	if err != nil {
		return err
	}
	return c.Output.write(t.out, o.Report)
}

type compareCmd struct {
	Scenarios []string `arg:"" help:"Two to six scenarios' files, the baseline first."`
	against   `embed:""`
	Output    output `embed:"" group:"Output"`
}

func (*compareCmd) Help() string {
	return "Examples:\n\n  headroom compare example:pack-1-shop.yaml example:pack-3-doubled.yaml"
}

func (c *compareCmd) Run(ctx context.Context, t *terminal) error {
	r, err := c.folder(t, "").Compare(ctx, c.Scenarios)
	if err != nil {
		return err
	}
	return c.Output.write(t.out, r)
}

// saving is the flags with which a question becomes a scenario's file.
type saving struct {
	Save  string `placeholder:"FILE" help:"Save the question, with its workload, for headroom run."`
	Name  string `placeholder:"TEXT" help:"The scenario's name. By default, the file's."`
	Force bool   `help:"Replace that file."`
}

// write names the workload's files relative to the scenario, if they can be read again.
func (s *saving) write(d *review.Saved, files []string) error {
	d.Name = cmp.Or(s.Name, strings.TrimSuffix(filepath.Base(s.Save), filepath.Ext(s.Save)))
	for _, name := range files {
		var err error
		if name != "-" && !reader.IsBuiltIn(name) {
			name, err = relativeTo(s.Save, name)
		}
		if d.Files = append(d.Files, name); err != nil || name == "-" {
			d.Files = nil
			break
		}
	}
	old, _ := os.ReadFile(s.Save) // only for its comments
	content, err := locate(d, s.Save).YAML(old)
	if err == nil {
		err = wholefile.Destination{Path: s.Save, Replace: s.Force}.Write(content)
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; add --force to replace it", s.Save)
	}
	return err
}
