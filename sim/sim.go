// Package sim is the one door to every simulation: a Scenario goes in, and a report comes out.
package sim

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/url"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/candidates"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/preflight"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/reader"
)

// Params is a pointer to a simulation's options, declared as package params describes.
type Params interface {
	// Run answers for one region. Only questions that look at others need the snapshot.
	Run(ctx context.Context, snapshot *catalog.Snapshot, region *catalog.Region) (*report.Report, error)
}

// Scope chooses the data that a question is asked of.
type Scope struct {
	Snapshot   string `name:"snapshot" label:"Snapshot" placeholder:"FILE" help:"Snapshot file, or example for a made-up account. By default, the bundled one."`
	Region     string `name:"region" label:"Region" placeholder:"REGION" help:"By default us-east-1, or the first region of a snapshot without it."`
	PricesFrom string `name:"prices-from" label:"Prices from" placeholder:"REGION" help:"Use this region's prices in place of the region's own."`
}

// Scenario is one question, whole.
type Scenario struct {
	Simulation *Simulation
	Params     Params
	Outlook    Outlook
	Scope      Scope
	// Open finds the files that Params names.
	Open reader.Opener
	// OpenPath opens the file that an option of the group CommandLineOnly names. Pages leave it nil.
	OpenPath func(name string) (io.ReadCloser, error)

	region *catalog.Region
	query  url.Values
	draft  bool
}

// Outlook is the options that every question has, which package review answers.
type Outlook struct {
	Sweep  string         `name:"sweep" label:"Sweep" placeholder:"count=10..100" group:"Sweep, growth and money" help:"Vary one number: OPTION=FROM..TO, with /POINTS if you like. Try scale=50..300, or fit.memory=4Gi..32Gi."`
	Growth string         `name:"growth" label:"Growth each month" placeholder:"5%,web=12%" group:"Sweep, growth and money" help:"For all, or for single items. Shows when each limit runs out."`
	Months int64          `name:"months" label:"Months ahead" default:"12" min:"1" max:"120" group:"Sweep, growth and money" help:"How far growth is followed."`
	Hours  int64          `name:"hours-per-month" label:"Running hours" default:"730" min:"1" max:"744" group:"Sweep, growth and money" help:"In a month."`
	Budget resource.Money `name:"budget" label:"Budget" placeholder:"USD" group:"Sweep, growth and money" help:"Dollars a month, above which the answer is no."`
}

// CommandLineOnly is the group of the options that name a file on the disk, which pages do not offer.
const CommandLineOnly = "Command line only"

// withMachines is Params that can take a table of machines.
type withMachines interface {
	LoadMachines(ctx context.Context, open func(name string) (io.ReadCloser, error)) error
}

// keepsNodes is Params whose candidates take much of the time of an answer.
type keepsNodes interface{ Kept() *candidates.Kept }

// withFiles is Params that embed reader.Files or reader.Input.
type withFiles interface {
	Load(ctx context.Context, open reader.Opener) error
	Set() *workload.Set
	Annotate(r *report.Report)
}

// Fields lists all the options of the scenario.
func (s *Scenario) Fields() []params.Field {
	return append(s.Inputs(), params.Fields(&s.Scope)...)
}

// Inputs lists the options but for the scope.
func (s *Scenario) Inputs() []params.Field {
	if !s.Simulation.IsQuestion() {
		return params.Fields(s.Params)
	}
	return append(params.Fields(s.Params), params.Fields(&s.Outlook)...)
}

// Query returns the options that differ from their defaults, as they were before Draft or Run.
func (s *Scenario) Query() url.Values {
	if s.query == nil {
		return params.Encode(s.Fields())
	}
	return maps.Clone(s.query)
}

// With returns a new scenario that differs in one option.
func (s *Scenario) With(option report.Option) (*Scenario, error) {
	other, query := s.Simulation.Scenario(), s.Query()
	other.Open, other.OpenPath = s.Open, s.OpenPath
	if p, keeps := s.Params.(keepsNodes); keeps {
		*other.Params.(keepsNodes).Kept() = *p.Kept()
	}
	query.Set(option.Name, option.Value)
	return other, params.Decode(other.Fields(), query)
}

// Region is the one that Run answered for, with any borrowed prices. It is empty before that.
func (s *Scenario) Region() *catalog.Region { return cmp.Or(s.region, &catalog.Region{}) }

// Draft makes the scenario one that is answered at once but less well, and reports whether there is more to come.
func (s *Scenario) Draft() bool {
	p, slow := s.Params.(interface{ Draft() })
	if s.query, s.draft = s.Query(), slow || s.Outlook.Sweep != ""; slow {
		p.Draft()
	}
	return s.draft
}

// IsDraft reports whether Draft left something out.
func (s *Scenario) IsDraft() bool { return s.draft }

// Sketch makes the scenario one of many, of which only the verdict and the cost are wanted.
func (s *Scenario) Sketch() {
	if p, slow := s.Params.(interface{ Sketch() }); slow {
		p.Sketch()
	}
}

// Workload returns what Run read of the scenario's files, or nil if the simulation takes none.
func (s *Scenario) Workload() *workload.Set {
	if input, ok := s.Params.(withFiles); ok {
		return input.Set()
	}
	return nil
}

// Run answers a scenario from the snapshot that its scope names. An error that one option caused
// is a *params.Error.
func Run(ctx context.Context, snapshot *catalog.Snapshot, s *Scenario) (*report.Report, error) {
	if err := params.Check(s.Fields()); err != nil {
		return nil, err
	}
	s.query = s.Query()
	if p, ok := s.Params.(withMachines); ok {
		if err := p.LoadMachines(ctx, s.OpenPath); err != nil {
			return nil, err
		}
	}
	input, hasFiles := s.Params.(withFiles)
	if hasFiles {
		if err := input.Load(ctx, s.Open); err != nil {
			return nil, err
		}
	}
	scope := s.Scope
	if hasFiles && len(input.Set().Clusters) > 0 {
		scope.Region = cmp.Or(scope.Region, input.Set().Clusters[0].Region)
	}
	region, findings, err := scope.open(snapshot)
	if err != nil {
		return nil, err
	}
	s.region = region
	r, err := s.Params.Run(ctx, snapshot, region)
	if err != nil {
		return nil, err
	}
	if hasFiles {
		input.Annotate(r)
	}
	if snapshot.MadeUp {
		findings = append(findings, report.Finding{
			Level: report.Info, Code: "made-up", Message: "This snapshot's account is made up, with its quotas, usage, subnets and spot prices.",
		})
	}
	r.Add(findings...)
	if next := preflight.Next(r.Launch); len(r.Launch.Instances) > 0 && next.Link.Simulation != s.Simulation.Name {
		next.Command = scope.command(next.Link)
		r.Next = append(r.Next, next)
	}
	r.Snapshot = report.StampOf(snapshot, region.Name)
	if hours := s.Outlook.Hours; hours != 0 && hours != resource.HoursPerMonth {
		r.SetHours(hours)
	}
	return r, nil
}

// command returns the command line that follows a link on this data.
func (s Scope) command(link report.Link) string {
	query := params.Encode(params.Fields(&s))
	for _, o := range link.Set {
		query.Set(o.Name, o.Value)
	}
	return params.CommandLine(link.Simulation, Find(link.Simulation).Scenario().Fields(), query)
}

// open returns the region as the simulation should see it, and what the reader must know of that.
func (s Scope) open(snapshot *catalog.Snapshot) (*catalog.Region, []report.Finding, error) {
	region, err := snapshot.FindRegion(s.Region)
	if err != nil {
		return nil, nil, &params.Error{Name: "region", Err: err}
	}
	if s.PricesFrom == "" {
		return region, nil, nil
	}
	lender, err := snapshot.FindRegion(s.PricesFrom)
	switch {
	case err != nil:
		return nil, nil, &params.Error{Name: "prices-from", Err: err}
	case len(lender.Prices) == 0:
		return nil, nil, params.Errorf("prices-from", "the snapshot has no prices for %s", lender.Name)
	case lender == region:
		return region, nil, nil
	}
	borrower := *region
	borrower.Prices, borrower.PricesFrom = maps.Clone(lender.Prices), lender.Name
	maps.DeleteFunc(borrower.Prices, func(name string, _ resource.Money) bool {
		_, listed := region.Markets[name]
		return !listed
	})
	return &borrower, []report.Finding{{
		Level: report.Warning, Code: "prices-borrowed",
		Message: fmt.Sprintf("Prices are those of %s, not of %s.", lender.Name, region.Name),
	}}, nil
}
