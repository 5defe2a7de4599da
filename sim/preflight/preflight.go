// Package preflight answers `headroom preflight`: whether a launch will pass its zone, quota, reservation
// and subnet limits, and if not, what would.
package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/sim/checks"
	"github.com/headroom/headroom/sim/launch"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/cluster"
	"github.com/headroom/headroom/sim/workload/reader"
)

// Params are the options of `headroom preflight`.
type Params struct {
	reader.Config `embed:""`

	Launch launch.List    `name:"launch" label:"Instances" placeholder:"g6.2xlarge=4,ml.p5.48xlarge=2" help:"Types and counts, each with an optional @ZONE and /spot."`
	Market catalog.Market `name:"market" label:"Market" choices:"on-demand,spot,capacity-block" placeholder:"MARKET" help:"In place of the file's, and of its plans and reservations. Head nodes stay on demand."`
	Zone   string         `name:"zone" label:"Zone" placeholder:"use1-az4" help:"An ID or your name for it, in place of the file's subnets."`
	Subnet string         `name:"subnet" label:"Subnet" placeholder:"subnet-0123" help:"In place of the file's."`
	Error  string         `name:"error" label:"AWS's error" placeholder:"TEXT" help:"Paste it, or write stuck for a cluster that stays in Creating."`

	Replaces    launch.List `name:"replaces" label:"Replaces" placeholder:"m5.2xlarge=12" group:"Migration and reserved capacity" help:"A fleet that runs now, and goes away afterwards."`
	At          params.Date `name:"at" label:"Launch date" placeholder:"2027-03-01" group:"Migration and reserved capacity" help:"By default the snapshot's."`
	Plan        string      `name:"training-plan" label:"Training plan" placeholder:"NAME" group:"Migration and reserved capacity" help:"For the groups that have its type."`
	Reservation string      `name:"reservation" label:"Reservation" placeholder:"cr-0123" group:"Migration and reserved capacity" help:"For the groups that have its type."`
	Swap        string      `name:"swap" label:"Swap a type" placeholder:"m7a.4xlarge=m6a.4xlarge" group:"Migration and reserved capacity" help:"Try one type in place of another."`

	Platform  node.Platform `name:"platform" label:"Platform" placeholder:"NAME" group:"Addresses" help:"It decides what a node takes of its subnet. By default it follows the file, or is eks."`
	Pods      int64         `name:"pods-per-node" label:"Pods on a node" min:"1" max:"10000" placeholder:"N" group:"Addresses" help:"Those that take an address. Without it, the need is a range."`
	Addresses int64         `name:"addresses-per-node" label:"Addresses of a node" min:"1" max:"65536" placeholder:"N" group:"Addresses" help:"Your own figure, for prefix delegation or another warm pool."`

	Have   params.Counts `name:"have" label:"What is left" placeholder:"standard=512,ml.p5.48xlarge=8,addresses=250" group:"Your own figures" help:"Of a quota, by class or code, or of a subnet. These replace the snapshot's."`
	Strict bool          `name:"strict" label:"Strict" group:"Your own figures" help:"Fail if anything could not be checked."`
}

// Result is every check, and what would pass.
type Result struct {
	checks.Outcome
	Alternatives []Alternative `json:"alternatives"`
}

// question is Params with the launch that they describe.
type question struct {
	*Params
	snapshot *catalog.Snapshot
	launch   checks.Launch
	cause    *cause
}

// Next leads from another simulation's answer to its preflight.
func Next(request launch.Request) report.Next {
	return report.Next{Title: "Preflight this launch", Link: report.Link{Simulation: "preflight", Set: []report.Option{
		{Name: "files"}, {Name: "launch", Value: request.Instances.String()},
		{Name: "replaces", Value: request.Replaces.String()}, {Name: "platform", Value: request.Platform},
	}}}
}

// Run makes every check.
func (p *Params) Run(ctx context.Context, snapshot *catalog.Snapshot, region *catalog.Region) (*report.Report, error) {
	q := &question{Params: p, snapshot: snapshot, cause: diagnose(p.Error)}
	var err error
	if q.launch, err = p.bind(region, q.cause); err != nil {
		return nil, err
	}
	q.launch.At = p.At.Or(snapshot.TakenAt)
	if len(q.launch.Clusters) == 0 && q.cause != nil {
		return q.cause.report(), nil
	} else if len(q.launch.Clusters) == 0 {
		return nil, params.Missing("give a HyperPod request, a ParallelCluster configuration, or types and counts with --launch; for pods, start from the fleet plan")
	}
	res := &Result{Outcome: *q.launch.Run(), Alternatives: []Alternative{}}
	for key := range q.launch.Have {
		var keys []string
		for _, c := range res.Checks {
			if c.Key != "" {
				keys = append(keys, c.Key)
			}
		}
		if near := suggest.Closest(key, keys); key != checks.AddressesKey && !slices.Contains(keys, key) && len(near) > 0 && !strings.HasPrefix(key, "l-") && !strings.HasPrefix(key, "subnet-") {
			return nil, params.Errorf("have", "no limit of this launch is called %q%s", key, suggest.Hint(key, keys))
		}
	}
	if res.Count(checks.Fail) > 0 || q.cause != nil && q.cause.elsewhere {
		if res.Alternatives, err = q.search(ctx, &res.Outcome); err != nil {
			return nil, err
		}
	}
	return q.report(res), nil
}

// bind applies the options to a copy of the clusters.
func (p *Params) bind(region *catalog.Region, cause *cause) (checks.Launch, error) {
	l := checks.Launch{Region: region, Clusters: slices.Clone(p.Set().Clusters), Replaces: p.Replaces, Addresses: p.Addresses, Have: map[string]int64{}}
	for _, count := range p.Have {
		l.Have[checks.Key(count.Name)] = count.N
	}
	for _, c := range l.Clusters {
		if len(p.Replaces) == 0 && c.Region == region.Name {
			l.Replaces = append(l.Replaces, c.Replaces...)
		}
	}
	for _, e := range l.Replaces {
		if _, err := region.FindType(e.Type); err != nil {
			return l, &params.Error{Name: "replaces", Err: err}
		}
	}
	for _, e := range p.Launch {
		if _, err := region.FindType(e.Type); err != nil {
			return l, &params.Error{Name: "launch", Err: err}
		}
	}
	list := p.Launch
	if len(list)+len(l.Clusters) == 0 && len(p.Set().Items) == 0 {
		list = p.listedNodes()
	}
	if len(list)+len(l.Clusters) == 0 && cause != nil {
		list = cause.launch(region)
	}
	if len(list) > 0 {
		l.Clusters = append(l.Clusters, workload.Cluster{Groups: cluster.Groups(list)})
	}
	from, to, swaps := strings.Cut(strings.ToLower(strings.ReplaceAll(p.Swap, " ", "")), "=")
	if p.Swap != "" && !swaps {
		return l, params.Errorf("swap", "write the old type and the new, such as m7a.4xlarge=m6a.4xlarge")
	}
	for c := range l.Clusters {
		each := &l.Clusters[c]
		if each.Groups = slices.Clone(each.Groups); p.Platform != "" && each.Service != workload.ParallelCluster {
			each.Platform = string(p.Platform)
		}
		if each.Service == workload.HyperPod && cmp.Or(each.Platform, "slurm") == "slurm" {
			each.Platform = "slurm"
		} else if each.Service == workload.HyperPod {
			each.Platform = "eks"
		}
		for i := range each.Groups {
			p.adjust(&each.Groups[i], region, from, to)
		}
	}
	return l, nil
}

// listedNodes are those of a table of types and counts, such as the groups of a fleet plan.
func (p *Params) listedNodes() (list launch.List) {
	for _, n := range p.Set().Nodes {
		e := launch.Entry{Type: n.Type, Count: n.Count, Zone: strings.TrimPrefix(n.Zone, "any")}
		if n.Spot {
			e.Market = catalog.Spot
		}
		list.Add(e)
	}
	return list
}

func (p *Params) adjust(g *workload.Group, region *catalog.Region, from, to string) {
	if at := slices.Index(g.Types, from); at >= 0 {
		if g.Types = slices.Clone(g.Types); g.Name == from {
			g.Name = to
		}
		g.Types[at] = to
	}
	switch {
	case p.Subnet != "":
		g.Subnets, g.Zones, g.OwnSubnets = []string{p.Subnet}, nil, false
	case p.Zone != "":
		g.Subnets, g.Zones, g.OwnSubnets = nil, []string{strings.ToLower(p.Zone)}, false
	}
	if g.Pods = cmp.Or(p.Pods, g.Pods); g.Role != "" {
		return
	}
	if p.Market != "" {
		g.Market, g.Plan, g.Reservation = p.Market, "", ""
		if !slices.Contains(checks.Strategies[p.Market], g.Strategy) {
			g.Strategy = ""
		}
	}
	// One that the snapshot lacks goes to every group, whose check then says so.
	has := func(name string) bool { return slices.Contains(g.Types, name) || slices.Contains(g.Types, "ml."+name) }
	if at := slices.IndexFunc(region.TrainingPlans, func(t catalog.TrainingPlan) bool { return t.Name == p.Plan || t.ARN == p.Plan }); p.Plan != "" &&
		(at < 0 || slices.ContainsFunc(region.TrainingPlans[at].Blocks, func(b catalog.PlanBlock) bool { return has(b.Type) })) {
		g.Plan = p.Plan
	}
	if at := slices.IndexFunc(region.Reservations, func(v catalog.Reservation) bool { return v.ID == p.Reservation }); p.Reservation != "" && (at < 0 || has(region.Reservations[at].Type)) {
		g.Reservation = p.Reservation
	}
}

// assumptions are what the files leave open, and how that was settled.
func (q *question) assumptions(res *Result) (findings []report.Finding) {
	add := func(level report.Level, code, fix, format string, args ...any) {
		findings = append(findings, report.Finding{Level: level, Code: code, Fix: fix, Message: fmt.Sprintf(format, args...)})
	}
	for _, c := range q.Set().Clusters {
		if c.Region != "" && c.Region != q.launch.Region.Name {
			add(report.Warning, "region", "", "%s is for %s, and the checks are for %s.", c.File, c.Region, q.launch.Region.Name)
		}
		if c.Service == workload.HyperPod && c.Platform == "" && q.Platform == "" {
			add(report.Info, "orchestrator", "For EKS, which takes more addresses, add --platform eks.", "The request names no orchestrator, so Slurm is assumed.")
		}
		if c.Service == workload.HyperPod {
			add(report.Info, "hyperpod", "", "The zones are those of EC2, which SageMaker's own pool may not match.")
		}
	}
	unused := func(name string, used func(*checks.Group) bool) bool {
		return name != "" && !slices.ContainsFunc(res.Groups, used)
	}
	if unused(q.Plan, func(g *checks.Group) bool { return g.Spec.Plan == q.Plan }) {
		add(report.Error, checks.PlanCode, "", "No group has the type of the training plan %s.", q.Plan)
	}
	if unused(q.Reservation, func(g *checks.Group) bool { return g.Spec.Reservation == q.Reservation }) {
		add(report.Error, checks.ReservationCode, "", "No group has the type of the reservation %s.", q.Reservation)
	}
	return findings
}
