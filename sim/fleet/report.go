package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/asg"
	"github.com/headroom/headroom/sim/checks"
	"github.com/headroom/headroom/sim/launch"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/preflight"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/cluster"
)

// Result is the fleet, its checks, and its allocation by the strategy in use and by the others.
type Result struct {
	Types           []Type   `json:"types"`
	Interchangeable []Type   `json:"interchangeable"`
	Zones           []string `json:"zones"`
	Target          int64    `json:"target"`
	// CPUs and SchedulableMemory are what Slurm is told of each node.
	CPUs              int64 `json:"cpus"`
	SchedulableMemory int64 `json:"schedulable_memory_bytes"`
	*Allocation
	Strategies []*Allocation `json:"strategies"`
	// Checks has the quotas that are needed if the largest type fills each resource.
	Checks []checks.Check `json:"checks"`
}

// Type is a type of the fleet, or one that could be.
type Type struct {
	Name   string `json:"name"`
	VCPUs  int64  `json:"vcpus"`
	Cores  int64  `json:"cores"`
	Memory int64  `json:"memory_bytes"`
	// Unused is the memory that Slurm never hands out.
	Unused       int64           `json:"unused_memory_bytes"`
	OnDemand     *resource.Money `json:"on_demand_usd_per_hour"`
	Price        *resource.Money `json:"usd_per_hour"`
	Interruption string          `json:"interruption,omitempty"`
}

func (q *question) report(ctx context.Context, at time.Time) (*report.Report, error) {
	options := node.Options{Platform: node.Slurm, Estimate: node.Safe, NoMultithreading: q.group.NoSMT}
	if given := q.group.SchedulableMiB; given != nil {
		options.SchedulableMemory = resource.Bytes(max(0, min(*given, q.smallest().MemoryMiB)) * resource.MiB)
	}
	told := options.Model(q.region, &workload.Set{}).Node(q.smallest())
	res := &Result{Zones: q.zones, Target: q.group.Count, CPUs: checks.CPUs(q.offers[0].InstanceType, q.group.NoSMT), SchedulableMemory: told.Allocatable[resource.Memory]}
	res.Types, res.Interchangeable = q.types(q.offers, res), q.types(q.more, res)
	strategies := checks.Strategies[catalog.OnDemand]
	if q.group.Market == catalog.Spot {
		strategies = asg.SpotStrategies
	}
	for _, strategy := range strategies {
		res.Strategies = append(res.Strategies, q.allocate(q.offers, strategy))
	}
	res.Allocation = res.Strategies[max(0, slices.Index(strategies, cmp.Or(q.group.Strategy, asg.LowestPriceStrategy)))]

	r := &report.Report{Result: res, Spend: &report.Spend{Cost: res.USDPerHour}, Launch: q.launch(res.Allocation)}
	r.Clusters = q.checked(r.Launch)
	res.Checks = slices.DeleteFunc((&checks.Launch{Region: q.region, Clusters: r.Clusters, At: at}).Run().Checks, func(c checks.Check) bool {
		return c.Code == checks.SubnetCode || c.Unit == "interfaces" || c.Code == checks.ZoneCode && (c.Status == checks.Unknown || c.Status == checks.Pass)
	})
	for i, c := range res.Checks {
		if c.Status == checks.Unknown && c.Key != "" {
			res.Checks[i].Fix = ""
		}
		if c.Status != checks.Pass {
			r.Add(res.Checks[i].Finding())
		}
	}
	r.Add(slices.Concat(q.findings(res), q.jobFinding(told), q.notes)...)
	r.Verdict, r.Answer = q.answer(res, r.Findings)
	r.Figures = q.figures(res)
	curve, err := q.curveSection(ctx, res)
	r.Sections = []report.Section{q.poolsSection(res), q.strategiesSection(res), curve, q.typesSection(res), preflight.ChecksSection(res.Checks)}
	if err == nil {
		r.Snippets, err = q.exports(res)
	}
	return r, err
}

func (q *question) types(offers []catalog.Offer, res *Result) []Type {
	types := []Type{}
	for _, o := range offers {
		t := Type{Name: o.Name, VCPUs: o.VCPUs, Cores: o.Cores, Memory: o.MemoryMiB * resource.MiB, OnDemand: o.Price, Price: q.price(o)}
		if !q.autoScaling() {
			t.Unused = t.Memory - res.SchedulableMemory
		}
		if band, known := q.region.Interruptions[o.Name]; known {
			t.Interruption = band.String()
		}
		types = append(types, t)
	}
	return types
}

// launch is the allocation, with the cluster's head and login nodes.
func (q *question) launch(a *Allocation) launch.Request {
	request := launch.Request{Platform: "slurm"}
	for _, p := range a.Pools {
		for _, e := range []launch.Entry{{Count: p.OnDemand}, {Count: p.Spot, Market: catalog.Spot}} {
			if e.Type, e.Zone = p.Type, p.Zone; e.Count > 0 {
				request.Instances.Add(e)
			}
		}
	}
	for _, g := range q.cluster.Groups {
		if g.Role != "" && !q.autoScaling() {
			request.Instances.Add(launch.Entry{Type: g.Types[0], Count: g.Count, Zone: q.zones[0]})
		}
	}
	return request
}

// checked is the cluster as it would be deployed. An Auto Scaling group has none of ParallelCluster's rules.
func (q *question) checked(request launch.Request) []workload.Cluster {
	if q.autoScaling() {
		return []workload.Cluster{{Platform: "slurm", Groups: cluster.Groups(request.Instances)}}
	}
	return []workload.Cluster{q.deployed()}
}

func (q *question) unit() string {
	if len(q.Weights) > 0 {
		return "unit"
	}
	return "node"
}

func (q *question) answer(res *Result, findings []report.Finding) (report.Verdict, string) {
	if len(findings) > 0 && findings[0].Level == report.Error {
		_, reason, located := strings.Cut(findings[0].Message, ": ")
		if !located {
			reason = strings.ToLower(findings[0].Message[:1]) + findings[0].Message[1:]
		}
		return report.No, "No: " + reason
	}
	what := fmt.Sprintf("%s of %s can share one compute resource", resource.Plural(len(q.offers), "type"), checks.Traits(q.offers[0].InstanceType, q.group.NoSMT)[0].Text)
	if q.autoScaling() {
		what = resource.Plural(len(q.offers), "type") + " make one Auto Scaling group"
	}
	if len(q.offers) == 1 {
		what = fmt.Sprintf("%s passes, and %s could join it", q.offers[0].Name, resource.Plural(len(q.more), "other type"))
	}
	answer := "Yes: " + what + "."
	if res.USDPerHour != nil {
		answer += fmt.Sprintf(" %s cost about %s/h.", resource.Plural(res.Capacity, q.unit()), res.USDPerHour)
	}
	if res.WithoutPool < res.Capacity {
		answer += fmt.Sprintf(" If the largest pool goes, %s are left.", resource.Count(res.WithoutPool))
	}
	return report.Yes, answer
}

func (q *question) figures(res *Result) []report.Figure {
	figures := []report.Figure{report.CostFigure("Cost", res.USDPerHour)}
	if share, known := res.savings(); known && q.group.Market == catalog.Spot {
		figures = append(figures, report.Figure{Label: "Saving", Value: resource.Percent(share), Note: "on " + res.OnDemand.String() + "/h on demand"})
	}
	of := "of " + resource.Plural(res.Capacity, q.unit())
	figures = append(figures,
		report.Figure{Label: "Without the largest pool", Value: resource.Count(res.WithoutPool), Note: of},
		report.Figure{Label: "Without a zone", Value: resource.Count(res.WithoutZone), Note: of})
	for _, c := range res.Checks {
		if c.Unit == "vCPUs" {
			figures = append(figures, report.Figure{Label: c.Subject, Value: resource.Count(*c.Need), Note: "vCPUs of quota needed"})
		}
	}
	return figures
}

func (q *question) findings(res *Result) (findings []report.Finding) {
	add := func(level report.Level, code, fix, format string, args ...any) {
		findings = append(findings, report.Finding{Level: level, Code: code, Fix: fix, Message: fmt.Sprintf(format, args...)})
	}
	var assumed []string
	var spot, depth, unused int64
	for _, p := range res.Pools {
		if p.Assumed && p.Spot > 0 && !slices.Contains(assumed, p.Type) {
			assumed = append(assumed, p.Type)
		}
		spot, depth, unused = spot+p.Spot, depth+p.Depth, unused+(p.Spot+p.OnDemand)*(p.offer.MemoryMiB*resource.MiB-res.SchedulableMemory)
	}
	if res.Capacity < res.Target {
		add(report.Error, "fleet-capacity", "", "The pools give only %s of %s, within the zones, the maximum counts and the spot price.", resource.Count(res.Capacity), resource.Plural(res.Target, q.unit()))
		findings[0].Need, findings[0].Have = &res.Target, &res.Capacity
	}
	if spot > depth {
		add(report.Warning, "pool-depth", "Add types or zones.", "The target needs %s, and the pools are assumed to have %s in all.", resource.Plural(spot, "spot instance"), resource.Count(depth))
		if len(q.more) > 0 && len(q.offers) < designedTypes {
			findings[len(findings)-1].Try = report.Setting("max-types", fmt.Sprint(designedTypes))
		}
	} else if spot > 0 {
		add(report.Info, "pool-depth", "", "AWS does not publish how deep pools are. The allocation is an estimate, for up to %d instances in each (--pool-depth).", q.Depth)
	}
	if len(assumed) > 0 {
		add(report.Unknown, "spot-price", "", "The snapshot has no spot price for %s, so spot is taken to cost %s less than on demand (--spot-discount).", suggest.Some(assumed), resource.PercentText(int64(q.Discount)))
	} else if len(q.region.Prices) == 0 {
		findings = append(findings, report.NoPrices(q.region.Name))
	}
	switch {
	case res.Instances < res.Capacity:
		add(report.Warning, "weights", "", "%s count as %s. A scaler that counts nodes, such as Cluster Autoscaler, will misread the group's size; ECS takes no weights at all.",
			resource.Plural(res.Instances, "instance"), resource.Plural(res.Capacity, "unit"))
	case !q.autoScaling() && res.Instances > 0:
		add(report.Info, "fleet-memory", "", "Slurm is told %s and %s for each node, so %s of the fleet's memory is never handed out.",
			resource.Plural(res.CPUs, "CPU"), resource.SizeText(res.SchedulableMemory), resource.SizeText(unused))
	}
	if q.autoScaling() && len(q.Least)+len(q.Most) > 0 {
		add(report.Warning, "type-counts", "", "An Auto Scaling group cannot limit single types, so the export has no such limits.")
	}
	return findings
}

// jobFinding says what becomes of a job's memory, which Slurm adds up only if it is told to.
func (q *question) jobFinding(told *node.Node) []report.Finding {
	if q.Job.IsZero() {
		return nil
	}
	byCPU := q.Job
	byCPU[resource.Memory] = 0
	held, started := told.Fit(&workload.Item{Request: q.Job}).PerNode, told.Fit(&workload.Item{Request: byCPU}).PerNode
	f := report.Finding{Level: report.Info, Code: "job-memory", Message: fmt.Sprintf("A node holds %s of %s.", resource.Plural(held, "job"), q.Job.Phrase())}
	switch {
	case held == 0:
		f.Level = report.Error
	case started > held && !q.cluster.MemoryScheduling:
		f.Level, f.Need, f.Have = report.Warning, &started, &held
		f.Message += fmt.Sprintf(" Slurm would start %d there, as it counts only CPUs, and they would run out of memory.", started)
		f.Fix = "Set EnableMemoryBasedScheduling."
	}
	return []report.Finding{f}
}
