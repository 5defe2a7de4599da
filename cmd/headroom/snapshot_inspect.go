package main

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/internal/wholefile"
	"github.com/headroom/headroom/sim/inspect"
	"github.com/headroom/headroom/snapshots"
)

// inspectCmds are the commands that work on snapshots already taken.
type inspectCmds struct {
	Info  snapshotInfoCmd  `cmd:"" help:"Show a snapshot's age, its gaps and what in it identifies the account."`
	Diff  snapshotDiffCmd  `cmd:"" help:"Show what changed between two snapshots."`
	Share snapshotShareCmd `cmd:"" help:"Copy a snapshot with stand-ins for what identifies the account."`
}

type snapshotInfoCmd struct {
	File   string `arg:"" optional:"" help:"A snapshot file, or bundled, example or example-earlier. Default: bundled."`
	Output output `embed:"" group:"Output"`
}

func (*snapshotInfoCmd) Help() string {
	return `Checks every row of the file, then describes it.

Example:

  headroom snapshot info example`
}

func (c *snapshotInfoCmd) Run(ctx context.Context, term *terminal) error {
	snapshot, err := snapshots.Open(ctx, c.File)
	if err != nil {
		return err
	}
	r, err := inspect.Info(snapshot, time.Now())
	if err != nil {
		return err
	}
	return c.Output.write(term.out, r)
}

type snapshotDiffCmd struct {
	Old    string `arg:"" help:"The earlier snapshot."`
	New    string `arg:"" help:"The later snapshot."`
	Region string `placeholder:"REGION" help:"Compare only this region. Default: all."`
	Output output `embed:"" group:"Output"`
}

func (*snapshotDiffCmd) Help() string {
	return `What one of the two did not read is listed as not compared, never as added or removed.

Example:

  headroom snapshot diff example-earlier example --region us-east-1`
}

func (c *snapshotDiffCmd) Run(ctx context.Context, term *terminal) error {
	var sides [2]*catalog.Snapshot
	var errs [2]error
	var wait sync.WaitGroup
	for i, name := range []string{c.Old, c.New} {
		wait.Go(func() {
			if sides[i], errs[i] = snapshots.Open(ctx, name); errs[i] == nil {
				errs[i] = sides[i].Verify()
			}
		})
	}
	wait.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	r, err := inspect.Diff(sides[0], sides[1], c.Region)
	if err != nil {
		return err
	}
	return c.Output.write(term.out, r)
}

type snapshotShareCmd struct {
	File              string   `arg:"" help:"The snapshot to copy."`
	Output            string   `short:"o" required:"" type:"path" placeholder:"FILE" help:"The file to write."`
	Regions           []string `name:"region" placeholder:"REGION" help:"A region to keep; repeat it for more. Default: all."`
	DropRegions       []string `name:"drop-region" placeholder:"REGION" help:"A region to leave out; repeat it for more."`
	DropPrivatePrices bool     `help:"Leave out prices from a team's own table, and the fees of training plans."`
	Force             bool     `help:"Replace the file if it exists."`
}

func (*snapshotShareCmd) Help() string {
	return `Replaces account numbers, ARNs, and the IDs and names of subnets, VPCs, reservations and
training plans. Quotas, usage and sizes stay, so the copy gives the same answers.

Example:

  headroom snapshot share prod.db -o for-vendor.db --region us-east-1 --drop-private-prices`
}

func (c *snapshotShareCmd) Run(ctx context.Context, term *terminal) error {
	destination := wholefile.Destination{Path: c.Output, Replace: c.Force}
	if err := destination.Check(); err != nil {
		return withForceHint(err)
	}
	original, err := snapshots.Open(ctx, c.File)
	if err != nil {
		return err
	}
	shared, err := catalog.Share(ctx, original, catalog.ShareOptions{
		Regions: c.Regions, DropRegions: c.DropRegions, DropPrivatePrices: c.DropPrivatePrices,
	})
	if err != nil {
		return err
	}
	if err := destination.Write(shared.File); err != nil {
		return withForceHint(err)
	}
	var names []string
	for _, r := range shared.Regions {
		names = append(names, r.Name)
	}
	text := fmt.Sprintf("Wrote snapshot %s of %s to %s, with stand-ins for its identifiers.\n", shared.ID, suggest.Some(names), c.Output)
	if private := inspect.PrivatePrices(shared.Regions); len(private) > 0 {
		text += "It still holds " + suggest.List(private, "and") + "; --drop-private-prices leaves them out.\n"
	}
	_, err = fmt.Fprint(term.out, text)
	return err
}
