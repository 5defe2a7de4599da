// Package workers answers `headroom workers`: which cores and memory for each worker waste the least,
// and on which machine. docs/workers.md gives each framework's rules and their sources.
package workers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/candidates"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/quota"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload/reader"
)

// Params are the options of `headroom workers`.
type Params struct {
	Framework Framework      `name:"framework" label:"Framework" default:"plain" help:"Each reads sizes its own way, and adds its own overhead."`
	Cores     resource.Cores `name:"cores" label:"Cores of a worker" placeholder:"N" help:"By default one."`
	Memory    string         `name:"memory" label:"Memory of a worker" placeholder:"SIZE" slider:"GiB" help:"As you would give it to the framework. Without it, one type's best sizes are listed."`
	Count     int64          `name:"count" label:"Workers" default:"10" min:"1" max:"100000" help:"How many are wanted."`

	candidates.Named `embed:""`

	MemoryPerCore string `name:"memory-per-core" label:"Memory per core" placeholder:"SIZE" group:"What the work needs" help:"In place of a worker's memory. Without cores, workers of 1 to 16 cores are tried."`
	TotalMemory   string `name:"total-memory" label:"Memory in all" placeholder:"SIZE" group:"What the work needs" help:"The data that the workers must hold between them, without spilling."`
	GPUs          int64  `name:"gpus" label:"GPUs of a worker" min:"1" max:"64" placeholder:"N" group:"What the work needs" help:"Whole NVIDIA GPUs."`
	Also          Kinds  `name:"also" label:"Other kinds of worker" placeholder:"cores=4,memory=4G,count=10" group:"What the work needs" help:"To share the pool with. Put ; between kinds."`

	CPUShare       resource.Share `name:"cpu-request-share" label:"CPU request" default:"100%" group:"Requests and scheduler" help:"The share of its cores that a worker requests, as an option handler may set."`
	MostCPURequest resource.Cores `name:"max-cpu-request" label:"Most CPU requested" placeholder:"N" group:"Requests and scheduler" help:"A cap on that request."`
	MemoryShare    resource.Share `name:"memory-request-share" label:"Memory request" default:"100%" group:"Requests and scheduler" help:"The same for memory. Spark always requests it all."`
	HeadCores      resource.Cores `name:"head-cores" label:"Scheduler's cores" placeholder:"N" group:"Requests and scheduler" help:"Of the scheduler, driver or head. By default one."`
	HeadMemory     string         `name:"head-memory" label:"Scheduler's memory" placeholder:"SIZE" group:"Requests and scheduler" help:"By default 2 GiB, or 1g for a Spark driver."`
	NoHead         bool           `name:"no-head" label:"It runs elsewhere" group:"Requests and scheduler" help:"Do not count the scheduler, driver or head."`

	Python         bool           `name:"python" label:"Python or R" group:"Spark" help:"On Kubernetes this raises the overhead factor from 10% to 40%."`
	Overhead       string         `name:"memory-overhead" label:"Overhead" placeholder:"SIZE" group:"Spark" help:"spark.executor.memoryOverhead, in place of the factor."`
	OverheadFactor resource.Share `name:"overhead-factor" label:"Overhead factor" placeholder:"18.75%" group:"Spark" help:"EMR's is 18.75%."`
	OffHeap        string         `name:"off-heap" label:"Off-heap memory" placeholder:"SIZE" group:"Spark" help:"spark.memory.offHeap.size, if it is enabled."`
	PySparkMemory  string         `name:"pyspark-memory" label:"PySpark memory" placeholder:"SIZE" group:"Spark" help:"spark.executor.pyspark.memory; it counts only for Python."`
	YARNCeiling    resource.Bytes `name:"yarn-max-container" label:"YARN's container ceiling" placeholder:"12288Mi" group:"Spark" help:"Run on YARN, with this yarn.scheduler.maximum-allocation-mb."`

	MaxNodes  int64          `name:"max-nodes" label:"Pool maximum" min:"1" placeholder:"N" group:"Limits" help:"The most nodes that the pool may have."`
	MaxCPU    resource.Cores `name:"max-cpu" label:"Cluster CPU cap" placeholder:"N" group:"Limits" help:"On the vCPUs of all nodes."`
	MaxMemory resource.Bytes `name:"max-memory" label:"Cluster memory cap" placeholder:"1600Gi" group:"Limits" help:"On the advertised memory of all nodes."`

	node.Options `embed:"" group:"Node set-up"`
	reader.Files `embed:"" group:"Your own nodes and daemons"`

	Others candidates.Unnamed `embed:"" group:"Candidates"`

	sketch bool
	kept   candidates.Kept
}

// Kept is the nodes that Run last found.
func (p *Params) Kept() *candidates.Kept { return &p.kept }

// Sketch leaves out the tables of a ranking, which take longer than the ranking itself.
func (p *Params) Sketch() { p.sketch = true }

// question is Params bound to a region, with its sizes read.
type question struct {
	*Params
	region    *catalog.Region
	framework *framework
	model     *node.Model
	scale     node.Scale
	account   *quota.Account
	filter    *candidates.ForPlans
	nodes     []*node.Node
	// sizes are the workers to try: none if only nodes were given.
	sizes []size
	// head is the request of the scheduler, driver or head; zero if there is none.
	head  resource.Vector
	spark struct {
		overhead         *int64
		offHeap, pySpark int64
	}
}

func (q *question) onYARN() bool { return q.YARNCeiling > 0 }

// Run sizes workers for one machine if the options leave one, and ranks machines otherwise.
func (p *Params) Run(ctx context.Context, _ *catalog.Snapshot, region *catalog.Region) (*report.Report, error) {
	q, findings, err := p.bind(region)
	if err != nil {
		return nil, err
	}
	var r *report.Report
	switch {
	case len(q.sizes) == 0 && len(q.nodes) != 1:
		return nil, params.Missing("give a worker's memory (--memory), the work's (--memory-per-core or --total-memory), or one type to fill (--types)")
	case len(q.sizes) == 0:
		r = q.fillings(q.nodes[0])
	case len(q.nodes) == 1 && len(q.sizes) == 1:
		r, err = q.oneMachine(q.nodes[0], q.sizes[0])
	default:
		r = q.ranking()
	}
	if err == nil && len(p.Also) > 0 {
		err = q.addMix(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	if options := r.Result.(*Result).Options; len(options) > 0 && len(q.sizes) > 0 && options[0].Nodes > 0 {
		best := options[0]
		r.Spend = node.Spend(best.Cost, best.Shares)
		best.node.Launch(&r.Launch, best.Nodes, best.PerNode, "", q.filter.Market())
		for _, c := range []report.Cap{
			{Name: "pool maximum", Unit: "nodes", Most: q.MaxNodes, Takes: map[string]int64{best.Type: 1}},
			{Name: "cluster CPU cap", Unit: "vCPUs", Most: int64(q.MaxCPU) / resource.Core, Takes: map[string]int64{best.Type: best.node.VCPUs}},
			{Name: "cluster memory cap", Unit: "MiB", Most: int64(q.MaxMemory) / resource.MiB, Takes: map[string]int64{best.Type: best.node.MemoryMiB}},
		} {
			if c.Most > 0 {
				r.Spend.Caps = append(r.Spend.Caps, c)
			}
		}
	}
	r.Add(slices.Concat(findings, q.model.Findings(), q.unused())...)
	return r, nil
}

func (p *Params) bind(region *catalog.Region) (*question, []report.Finding, error) {
	q := &question{Params: p, region: region, framework: p.Framework.find(), scale: node.NewScale(region), account: quota.Of(region)}
	findings, err := q.findNodes()
	return q, findings, errors.Join(err, q.readSizes())
}

func (q *question) findNodes() ([]report.Finding, error) {
	options := q.Options
	switch {
	case q.onYARN():
		options.Platform, options.SchedulableMemory = node.YARN, cmp.Or(options.SchedulableMemory, q.YARNCeiling)
	case q.framework == slurmJobs:
		options.Platform = cmp.Or(options.Platform, node.Slurm)
	}
	q.model, q.filter = options.Model(q.region, q.Set()), q.Others.With(q.Named)
	key := params.Encode(slices.Concat(params.Fields(&options), params.Fields(&q.Named), params.Fields(&q.Others), params.Fields(&q.Files))).Encode()
	if q.kept.Region != q.region || q.kept.Options != key {
		var selection candidates.Selection
		var err error
		if machine, given := q.Machine.Offer(); given {
			selection.Offers = []catalog.Offer{machine}
		} else if selection, err = q.filter.Select(q.region, q.model); err != nil {
			return nil, err
		}
		q.kept = candidates.Kept{Region: q.region, Options: key, Findings: selection.Findings}
		for _, offer := range selection.Offers {
			q.kept.Nodes = append(q.kept.Nodes, q.filter.Node(q.region, q.model, offer))
		}
	}
	q.nodes = q.kept.Nodes
	if q.onYARN() && (q.framework != sparkOn || len(q.nodes) != 1) {
		return nil, params.Errorf("yarn-max-container", "this is for --framework spark on one machine, as the ceiling differs by type; name it with --types")
	}
	return slices.Concat(q.kept.Findings, q.filter.MarketFindings()), nil
}

// shapeCores are the workers tried when only a ratio is given.
var shapeCores = []int64{1, 2, 4, 8, 16}

func (q *question) readSizes() error {
	var errs []error
	read := func(option, text string) int64 {
		if text == "" {
			return 0
		}
		bytes, err := q.framework.read(text)
		if err != nil {
			errs = append(errs, &params.Error{Name: option, Err: err})
		}
		return bytes
	}
	memory, perCore, total := read("memory", q.Memory), read("memory-per-core", q.MemoryPerCore), read("total-memory", q.TotalMemory)
	head := size{cmp.Or(int64(q.HeadCores), q.framework.headSize.cores), cmp.Or(read("head-memory", q.HeadMemory), q.framework.headSize.memory)}
	if q.framework == sparkOn {
		if q.spark.offHeap = read("off-heap", q.OffHeap); q.Overhead != "" {
			q.spark.overhead = new(read("memory-overhead", q.Overhead))
		}
		if bytes := read("pyspark-memory", q.PySparkMemory); q.Python {
			q.spark.pySpark = bytes
		}
		head.memory = q.sparkMemory(head.memory, false)
	}
	if q.framework.head != "" && !q.NoHead {
		q.head = resource.Vector{resource.CPU: head.cores, resource.Memory: head.memory, resource.Pods: 1}
	}
	cores := cmp.Or(int64(q.Cores), resource.Core)
	switch {
	case q.CPUShare == 0 || q.MemoryShare == 0:
		errs = append(errs, params.Errorf("memory-request-share", "a worker that requests nothing would seem to fit anywhere"))
	case q.framework.wholeCores && cores%resource.Core != 0:
		errs = append(errs, params.Errorf("cores", "%s takes whole cores", q.framework.title))
	case memory > 0 && perCore+total > 0:
		errs = append(errs, params.Errorf("memory", "give a worker's memory or the work's, not both"))
	case memory > 0:
		q.sizes = []size{{cores, memory}}
	case total > 0:
		memory = q.holding(resource.CeilDiv(total, q.Count))
		if perCore > 0 && q.Cores == 0 {
			cores = max(1, memory/perCore) * resource.Core
		}
		q.sizes = []size{{cores, memory}}
	case perCore > 0 && q.Cores > 0:
		q.sizes = []size{{cores, int64(min(float64(perCore)*resource.InCores(cores), float64(resource.MaxBytes)))}}
	case perCore > 0:
		for _, n := range shapeCores {
			q.sizes = append(q.sizes, size{n * resource.Core, n * perCore})
		}
	}
	return errors.Join(errs...)
}

// holding returns the least memory, in whole MiB, at which a worker can use so much.
func (q *question) holding(data int64) int64 {
	return resource.MiB * int64(sort.Search(int(resource.MaxBytes/resource.MiB), func(mib int) bool {
		return q.framework.usable(int64(mib)*resource.MiB) >= data
	}))
}

// unused names the options that were set but mean nothing to the framework.
func (q *question) unused() []report.Finding {
	var findings []report.Finding
	fields := params.Fields(q.Params)
	set := params.Encode(fields)
	for _, f := range fields {
		idle := f.Group == "Spark" && q.framework != sparkOn || f.Name == "memory-request-share" && q.framework == sparkOn ||
			f.Name == "pyspark-memory" && !q.Python || strings.HasPrefix(f.Name, "head-") && q.head.IsZero()
		if idle && set.Has(f.Name) {
			findings = append(findings, report.Finding{Level: report.Warning, Code: "option-unused", Message: "--" + f.Name + " has no effect here."})
		}
	}
	if len(q.Set().Items) > 0 {
		findings = append(findings, report.Finding{
			Level: report.Warning, Code: "items-unused", Message: "Only the nodes and daemons in the files count here, and not their pods.",
			Fix: "To place those, use headroom pack.",
		})
	}
	return findings
}
