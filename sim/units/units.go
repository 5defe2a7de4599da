// Package units answers `headroom units`: what weighing types and tasks in one capacity unit would do,
// against what ECS does today. It replays the same tasks under each policy, and words the outcomes.
package units

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/candidates"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/units/replay"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/reader"
)

// Params are the options of `headroom units`.
type Params struct {
	reader.Input `embed:""`

	Unit resource.Vector `name:"unit" label:"Capacity unit" placeholder:"cpu=1,memory=2Gi" help:"Any mix of cpu, memory and gpu. By default, the one that makes these tasks cheapest."`

	candidates.Named `embed:""`

	Pattern     string `name:"pattern" label:"Pattern" default:"at-once" choices:"at-once,steady,daily,bursts" help:"When tasks without a start and end arrive."`
	Hours       int64  `name:"hours" label:"Hours" default:"24" min:"1" max:"8760" group:"Arrivals" help:"The length of the pattern."`
	TaskMinutes int64  `name:"task-minutes" label:"Minutes of a task" default:"60" min:"1" max:"525600" group:"Arrivals" help:"On average, in every pattern but at-once."`
	Seed        int64  `name:"seed" label:"Seed" default:"1" group:"Arrivals" help:"For the pattern and for random placement."`

	Weights     Weights `name:"weights" label:"Weights of types" placeholder:"c5.xlarge=3" group:"Weights by hand" help:"In place of the usable weights."`
	TaskWeights Weights `name:"task-weights" label:"Weights of tasks" placeholder:"web=2" group:"Weights by hand" help:"In place of their size in whole units."`

	Placement      replay.Strategy `name:"placement" label:"Placement strategy" default:"binpack-memory" choices:"binpack-memory,binpack-cpu,spread,random" group:"Scaling" help:"Which instance with room gets a task."`
	TargetCapacity int64           `name:"target-capacity" label:"Target capacity (%)" default:"100" min:"1" max:"100" group:"Scaling" help:"Under 100, empty instances are kept ready."`
	Boot           int64           `name:"boot" label:"Boot (s)" default:"120" max:"10000" group:"Scaling" help:"From a launch until the instance takes tasks."`
	WarmUp         int64           `name:"warm-up" label:"Warm-up (s)" default:"300" max:"10000" group:"Scaling" help:"No further scale-out happens within it."`
	MinStep        int64           `name:"min-step" label:"Least step" default:"1" min:"1" max:"10000" group:"Scaling" help:"Instances in one scale-out."`
	MaxStep        int64           `name:"max-step" label:"Largest step" default:"10000" min:"1" max:"10000" group:"Scaling" help:"The same."`
	MinSize        int64           `name:"min-size" label:"Group minimum" max:"5000" placeholder:"0" group:"Scaling" help:"Instances in each group."`
	MaxSize        int64           `name:"max-size" label:"Group maximum" default:"5000" min:"1" max:"100000" group:"Scaling" help:"The same."`
	ScaleInDelay   int64           `name:"scale-in-delay" label:"Scale-in delay (s)" default:"900" max:"86400" group:"Scaling" help:"For how long a group must have empty instances."`
	Timeout        int64           `name:"provisioning-timeout" label:"PROVISIONING time-out (s)" default:"1800" min:"600" max:"1800" group:"Scaling" help:"A waiting task then stops; a service starts another."`
	Attempts       int64           `name:"attempts" label:"Attempts" default:"4" min:"1" max:"100" group:"Scaling" help:"The scale-outs that ecs-reported makes in vain."`

	FargateCPU    resource.Money `name:"fargate-vcpu" label:"Fargate vCPU-hour" placeholder:"0.04048" group:"Rates" help:"In USD. Only the rates for x86 in us-east-1 are built in."`
	FargateMemory resource.Money `name:"fargate-gb" label:"Fargate GB-hour" placeholder:"0.004445" group:"Rates" help:"The same."`
	ManagedFee    resource.Share `name:"managed-fee" label:"Managed Instances fee" placeholder:"12%" group:"Rates" help:"As a share of the EC2 price."`

	node.Options `embed:"" group:"Node set-up"`

	Others candidates.Unnamed `embed:"" group:"Candidates"`
}

// question is Params bound to a region, and put in the replay's terms.
type question struct {
	*Params
	replay.Cluster
	region *catalog.Region
	model  *node.Model
	scale  node.Scale
	nodes  []*node.Node // in the order of Types
	// prices are for an hour of each. Unless all are known, priced is false and nominal size stands in.
	prices []resource.Money
	priced bool
	kinds  []*kind // in the order of Shapes
	// span is the seconds from the first arrival to the last end, if nothing waited.
	span  int64
	notes []report.Finding
	// slots has a token for each replay that is running.
	slots chan struct{}
}

// Run replays the tasks under every policy.
func (p *Params) Run(ctx context.Context, _ *catalog.Snapshot, region *catalog.Region) (*report.Report, error) {
	q, err := p.bind(region)
	if err != nil {
		return nil, err
	}
	s, err := q.study(ctx)
	if err != nil {
		return nil, err
	}
	return q.report(s)
}

func (p *Params) bind(region *catalog.Region) (*question, error) {
	if !slices.ContainsFunc(p.Set().Items, func(i workload.Item) bool { return i.Count > 0 }) {
		return nil, params.Missing("give task definitions, or a table of tasks")
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	options := p.Options
	options.Platform = cmp.Or(options.Platform, node.ECS)
	q := &question{Params: p, region: region, model: options.Model(region, p.Set()), scale: node.NewScale(region)}
	q.Settings = replay.Settings{
		Boot: p.Boot, WarmUp: p.WarmUp, ScaleInDelay: p.ScaleInDelay, Timeout: p.Timeout, TargetPercent: p.TargetCapacity,
		MinStep: p.MinStep, MaxStep: p.MaxStep, MinSize: p.MinSize, MaxSize: p.MaxSize, Strategy: p.Placement, Seed: uint64(p.Seed),
	}
	if err := q.findKinds(); err != nil {
		return nil, err
	}
	if err := errors.Join(q.findTasks(), q.findTypes()); err != nil {
		return nil, err
	}
	return q, q.findShapes()
}

func (p *Params) check() error {
	for d := range p.Unit.All() {
		if d != resource.CPU && d != resource.Memory && d != resource.GPU {
			return params.Errorf("unit", "a unit has cpu, memory and gpu, not %s", d.Noun())
		}
	}
	switch {
	case p.MinStep > p.MaxStep:
		return params.Errorf("min-step", "this is above --max-step")
	case p.MinSize > p.MaxSize:
		return params.Errorf("min-size", "this is above --max-size")
	case p.Unit.IsZero() && len(p.Weights)+len(p.TaskWeights) > 0:
		return params.Errorf("unit", "weights by hand need the unit that they count")
	}
	return nil
}
