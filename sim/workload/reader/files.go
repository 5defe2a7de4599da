package reader

import (
	"context"

	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// Files are the options of a simulation that reads files.
type Files struct {
	Names []string `arg:"" optional:"" name:"files" label:"Files" placeholder:"Drop manifests, dumps, job logs or tables anywhere on the page." help:"Manifests, pod or node dumps, NodePools, ECS task definitions, sacct output or tables; folders too, and - for standard input."`

	workload.ReadOptions `embed:"" group:"Reading files"`

	set *workload.Set
}

// Load reads the files.
func (f *Files) Load(ctx context.Context, open Opener) (err error) {
	if len(f.Names) == 0 {
		return nil
	}
	r := New(f.ReadOptions)
	for _, name := range f.Names {
		if err = r.open(ctx, name, open); err != nil {
			break
		}
	}
	if err == nil {
		f.set, err = r.Finish()
	}
	if err != nil {
		return &params.Error{Name: "files", Err: err, Positional: true}
	}
	return nil
}

// Set returns what Load read, which is empty without files.
func (f *Files) Set() *workload.Set {
	if f.set == nil {
		f.set = &workload.Set{}
	}
	return f.set
}

// Annotate adds what the reader of an answer must know about the files.
func (f *Files) Annotate(r *report.Report) {
	for _, note := range f.Set().Notes {
		level := report.Info
		if note.Warning {
			level = report.Warning
		}
		r.Add(report.Finding{Level: level, Code: note.Code, Message: note.Message})
	}
}

// Config is Files for a simulation that reads what is to be launched, to which no reading option applies.
type Config struct {
	Names []string `arg:"" optional:"" name:"files" label:"Files" placeholder:"Drop a HyperPod request or a ParallelCluster configuration anywhere on the page." help:"A HyperPod request or a ParallelCluster configuration, or - for standard input."`

	files Files
}

// Load reads the files.
func (c *Config) Load(ctx context.Context, open Opener) error {
	c.files.Names = c.Names
	return c.files.Load(ctx, open)
}

// Set returns what Load read, which is empty without files.
func (c *Config) Set() *workload.Set { return c.files.Set() }

// Annotate adds what the reader of an answer must know about the files.
func (c *Config) Annotate(r *report.Report) { c.files.Annotate(r) }
