package workers

import (
	"cmp"
	"fmt"
	"math"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/workload"
)

// Result is the worker as it was understood, and the machines for it, best first.
type Result struct {
	Framework Framework     `json:"framework"`
	Platform  node.Platform `json:"platform"`
	// Request is that of one worker of the first option, and Head that of the scheduler or driver.
	Request resource.Vector `json:"request"`
	Head    resource.Vector `json:"head"`
	// Memory is the setting as the framework reads it, and Usable what holds data before spilling.
	Memory  int64     `json:"memory_bytes"`
	Usable  int64     `json:"usable_bytes"`
	Options []*Option `json:"options"`
	// Better are the nearest sizes that do better, and Fillings those that fill the machine.
	Better      []Sizing  `json:"better,omitempty"`
	Fillings    []Sizing  `json:"fillings,omitempty"`
	Equivalents []*Option `json:"equivalents,omitempty"`
	Mix         *Mix      `json:"mix,omitempty"`
}

// Option is one size of worker on one machine.
type Option struct {
	Type    string       `json:"type"`
	Cores   float64      `json:"cores"`
	Memory  int64        `json:"memory_bytes"`
	Verdict node.Verdict `json:"verdict"`
	PerNode int64        `json:"per_node"`
	// Nodes hold all the workers wanted, and the head. The costs are those of these whole nodes.
	Nodes         int64           `json:"nodes"`
	Cost          *resource.Money `json:"usd_per_hour"`
	CostPerWorker *resource.Money `json:"usd_per_worker_hour"`
	Shares        node.Shares     `json:"shares"`
	// Start is how many of the workers start, and Limit what stops the rest.
	Start int64  `json:"start"`
	Limit string `json:"limit,omitempty"`

	node *node.Node
	size size
	fit  node.Fit
	// besideHead is how many workers share the head's node; -1 if the head does not fit.
	besideHead int64
	binding    limit
}

func (q *question) fit(n *node.Node, request resource.Vector) node.Fit {
	return n.Fit(&workload.Item{Request: request})
}

// nodesFor is the whole nodes for some workers, of which the first holds only so many.
func nodesFor(workers, perNode, onFirst int64) int64 {
	return 1 + resource.CeilDiv(max(0, workers-onFirst), perNode)
}

// headOn returns what the head takes of a node.
func (q *question) headOn(n *node.Node) resource.Vector {
	if q.head.IsZero() {
		return q.head
	}
	return q.fit(n, q.head).Takes
}

func (q *question) option(n *node.Node, s size) *Option {
	request := q.request(s)
	o := &Option{Type: n.Title(), Cores: resource.InCores(s.cores), Memory: s.memory, node: n, size: s, fit: q.fit(n, request), besideHead: -1}
	if q.onYARN() && request[resource.Memory] > int64(q.YARNCeiling) {
		o.fit.Verdict, o.fit.PerNode, o.fit.SurePerNode = node.No, 0, 0
	}
	o.Verdict, o.PerNode = o.fit.Verdict, o.fit.PerNode
	head := q.headOn(n)
	if n.Available.Holds(head) > 0 {
		o.besideHead = n.Available.Sub(head).Holds(o.fit.Takes)
	}
	if o.PerNode == 0 || o.besideHead < 0 {
		return o
	}

	o.Nodes = nodesFor(q.Count, o.PerNode, o.besideHead)
	if n.Price != nil {
		o.Cost = new(*n.Price * resource.Money(o.Nodes))
		o.CostPerWorker = new(*o.Cost / resource.Money(q.Count))
	}
	add := func(nodes, workers, room int64, besides resource.Vector) {
		split := n.Split(besides.Add(o.fit.Takes.Times(workers)), o.fit.Takes.Times(room-workers))
		node.AddShares(&o.Shares, q.scale.Shares(n, split), float64(nodes)/float64(o.Nodes))
	}
	add(1, min(q.Count, o.besideHead), o.besideHead, head)
	if o.Nodes > 1 {
		add(o.Nodes-2, o.PerNode, o.PerNode, resource.Vector{})
		add(1, q.Count-o.besideHead-(o.Nodes-2)*o.PerNode, o.PerNode, resource.Vector{})
	}

	o.Start, o.binding = q.Count, q.tightest(n)
	if allowed := o.binding.nodes; allowed < o.Nodes {
		o.Start, o.Limit = min(allowed, 1)*o.besideHead+max(0, allowed-1)*o.PerNode, o.binding.name
	}
	return o
}

// limit is something that caps the nodes of a type.
type limit struct {
	name, code string
	nodes      int64
	// have is its value and each what one node takes of it, as text writes them.
	have, each int64
	text       func(int64) string
}

// limits lists those that are set or known.
func (q *question) limits(n *node.Node) []limit {
	var all []limit
	add := func(name, code string, have, each int64, text func(int64) string) {
		all = append(all, limit{name, code, have / each, have, each, text})
	}
	if q.MaxNodes > 0 {
		add("the pool maximum", "max-nodes", q.MaxNodes, 1, func(n int64) string { return resource.Plural(n, "node") })
	}
	if q.MaxCPU > 0 {
		add("the cluster's CPU cap", "max-cpu", int64(q.MaxCPU), n.Nominal[resource.CPU], resource.CPU.Phrase)
	}
	if q.MaxMemory > 0 {
		add("the cluster's memory cap", "max-memory", int64(q.MaxMemory), n.Nominal[resource.Memory], resource.SizeText)
	}
	if _, bySize := q.Machine.Offer(); !bySize {
		for _, b := range q.account.Room(n.Offer, q.filter.Market()).Quotas {
			each := n.VCPUs
			if n.HyperPod {
				each = 1
			}
			if left := cmp.Or(b.Left, b.Limit); left != nil {
				add("the quota "+b.Name, "quota", *left, each, func(n int64) string { return fmt.Sprint(resource.Count(n), " free ", b.Unit) })
			}
		}
	}
	return all
}

func (q *question) tightest(n *node.Node) limit {
	tightest := limit{nodes: math.MaxInt64}
	for _, l := range q.limits(n) {
		if l.nodes < tightest.nodes {
			tightest = l
		}
	}
	return tightest
}

// costPerCore lets workers of different sizes be compared.
func (o *Option) costPerCore() *resource.Money {
	if o.Cost == nil {
		return nil
	}
	return new(resource.Money(float64(*o.Cost) / o.Cores))
}

// compare puts options in which every worker is sure to start first, then goes by cost and by waste.
func (q *question) compare(a, b *Option) int {
	doubt := func(o *Option) int {
		switch {
		case o.node.Unsold || o.Start < q.Count:
			return 2
		case o.fit.SurePerNode < o.PerNode:
			return 1
		default:
			return 0
		}
	}
	if order := cmp.Or(doubt(a)-doubt(b), cmp.Compare(b.Start, a.Start), resource.CompareMoney(a.costPerCore(), b.costPerCore())); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(b.Shares.Requested, a.Shares.Requested),
		cmp.Compare(a.size.cores, b.size.cores), cmp.Compare(b.Nodes, a.Nodes), cmp.Compare(b.node.Generation(), a.node.Generation()),
	)
}

func (q *question) result(s size, options []*Option) *Result {
	return &Result{
		Framework: q.Framework, Platform: q.model.Platform(), Request: q.request(s), Head: q.head,
		Memory: s.memory, Usable: q.framework.usable(s.memory), Options: append([]*Option{}, options...),
	}
}
