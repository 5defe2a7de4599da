package reader

import (
	"context"
	"fmt"
	"slices"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// Input is Files for a simulation that places the items, with the options that adjust them.
type Input struct {
	Files `embed:""`

	Counts         string          `name:"counts" label:"Counts" default:"current" choices:"min,current,max" group:"Workload" help:"Which count of each item to use."`
	Scale          int64           `name:"scale" label:"Scale (%)" default:"100" min:"1" max:"100000" group:"Workload" help:"Multiply every count: 200 is twice the traffic."`
	DefaultRequest resource.Vector `name:"default-request" label:"Default request" placeholder:"cpu=100m,memory=128Mi" group:"Workload" help:"The size of pods that request none."`
	Sidecar        resource.Vector `name:"sidecar" label:"Injected sidecar" placeholder:"cpu=100m,memory=128Mi" group:"Workload" help:"Added to every pod, for a proxy that admission injects and manifests do not show."`
	Edit           Edits           `name:"edit" label:"Edits" placeholder:"web:count=12,memory=2Gi;api:cpu=2" group:"Workload" help:"Changes to items: count, min, max or any part of the request."`

	// asRead holds each item's current count, which Counts may have replaced in the set.
	asRead []int64
}

// Load reads the files and adjusts the items. Each item's Count is then the one to use.
func (in *Input) Load(ctx context.Context, open Opener) error {
	if err := in.Files.Load(ctx, open); err != nil {
		return err
	}
	set := in.Set()
	if err := in.Edit.apply(set); err != nil {
		return &params.Error{Name: "edit", Err: err}
	}
	for i := range set.Items {
		item := &set.Items[i]
		for d, amount := range in.DefaultRequest.All() {
			if item.Request[d] == 0 {
				item.Request[d] = amount
			}
		}
		if !item.Unsized() {
			item.Request = item.Request.Add(in.Sidecar)
		}
		in.asRead = append(in.asRead, item.Count)
		switch in.Counts {
		case "min":
			item.Count = item.Min
		case "max":
			item.Count = item.Max
		}
		if in.Scale != 100 && in.Scale != 0 {
			scale(item, in.Scale)
		}
	}
	return set.Check()
}

// scale rounds an item's counts up. Runs carry their fractions on to the next.
func scale(item *workload.Item, percent int64) {
	item.Min, item.Count, item.Max = resource.CeilDiv(item.Min*percent, 100), resource.CeilDiv(item.Count*percent, 100), resource.CeilDiv(item.Max*percent, 100)
	var before, after int64
	for i := range item.Runs {
		before += item.Runs[i].Copies
		item.Runs[i].Copies = resource.CeilDiv(before*percent, 100) - after
		after += item.Runs[i].Copies
	}
}

// Current returns the current count of the set's item i, whichever count is in use.
func (in *Input) Current(i int) int64 { return in.asRead[i] }

// Annotate adds the notes on the files, says which counts were used, and marks the answer incomplete
// if some work has no size.
func (in *Input) Annotate(r *report.Report) {
	in.Files.Annotate(r)
	named := func(keep func(*workload.Item) bool) (names []string) {
		for i := range in.Set().Items {
			if item := &in.Set().Items[i]; keep(item) {
				names = append(names, item.Name)
			}
		}
		return names
	}
	add := func(level report.Level, code, fix, format string, names []string) {
		if len(names) > 0 {
			r.Add(report.Finding{Level: level, Code: code, Fix: fix, Message: fmt.Sprintf(format, suggest.Some(names))})
		}
	}
	const giveSize = "Give a size with --default-request."
	unsized := named(func(i *workload.Item) bool { return i.Unsized() && i.Count > 0 })
	add(report.Unknown, "no-requests", giveSize, "No CPU or memory is requested by %s, so the real need is unknown.", unsized)
	if len(unsized) > 0 || slices.ContainsFunc(in.Set().Notes, func(n workload.Note) bool { return n.Gap }) {
		r.MarkIncomplete()
	}
	for _, d := range []resource.Dim{resource.CPU, resource.Memory} {
		add(report.Warning, "no-"+d.Key()+"-request", giveSize, "No "+d.Noun()+" is requested by %s, so none is counted.",
			named(func(i *workload.Item) bool { return !i.Unsized() && i.Request[d] == 0 && i.Count > 0 }))
	}
	add(report.Info, "counts", "", "Counts are the "+countNames[in.Counts]+" ones; --counts chooses others for %s.",
		named(func(i *workload.Item) bool { return i.Min != i.Max }))
	add(report.Unknown, "no-maximum", "Set one with --edit NAME:max=N.", "There is no maximum for %s, so the current count stands in.",
		named(func(i *workload.Item) bool { return i.Unbounded && in.Counts == "max" }))

	var unmodelled []string
	for i := range in.Set().Items {
		unmodelled = append(unmodelled, in.Set().Items[i].Unmodelled...)
	}
	slices.Sort(unmodelled)
	if unmodelled = slices.Compact(unmodelled); len(unmodelled) > 0 {
		r.Add(report.Finding{Level: report.Unknown, Code: "not-modelled", Message: fmt.Sprintf("Not checked: %s, in %s.",
			suggest.Some(unmodelled), suggest.Some(named(func(i *workload.Item) bool { return len(i.Unmodelled) > 0 })))})
	}
}

var countNames = map[string]string{"min": "minimum", "current": "current", "max": "maximum"}
