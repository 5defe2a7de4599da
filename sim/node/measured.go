package node

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

func measuredType(n *workload.Node) string { return strings.TrimPrefix(strings.ToLower(n.Type), "ml.") }

// measurement returns the user's real node of a type with the least allocatable memory, among those
// of the platform's scheduler; nil if there is none.
func (m *Model) measurement(p *platform, offer catalog.Offer) *workload.Node {
	var least *workload.Node
	for _, n := range m.measured[offer.Name] {
		onECS, usable := n.Platform == string(ECS), n.Allocatable[resource.Memory] > 0
		sameScheduler := p == ecs && onECS || p.noun == "" && !onECS
		// HyperPod's pod limit does not carry over to EKS, nor the other way.
		sameLimits := (p == hyperPod) == (n.Platform == string(HyperPod))
		if usable && sameScheduler && sameLimits && (least == nil || n.Allocatable[resource.Memory] < least.Allocatable[resource.Memory]) {
			least = n
		}
	}
	return least
}

// copyMeasured fills the ledger from a real node, and from the platform's rules where that says nothing.
func (l *ledger) copyMeasured(p *platform) {
	model := &ledger{Offer: l.Offer, Options: l.Options, pool: l.pool, estimate: Safe}
	p.derive(model)
	capacity, allocatable := model.capacity, model.left
	reported := l.measured.Allocatable.Max(l.measured.Capacity)
	if physical := model.nominal[resource.GPU]; reported[resource.GPU] > 0 || len(l.measured.MIG) > 0 || reported[resource.SharedGPU] > 0 {
		capacity[resource.GPU], allocatable[resource.GPU], capacity[resource.SharedGPU], allocatable[resource.SharedGPU] = 0, 0, 0, 0
		l.gpus.mig = l.measured.MIG
		if shares := max(reported[resource.GPU], reported[resource.SharedGPU]); shares > physical && len(l.Accelerators) > 0 {
			reported[resource.GPU], reported[resource.SharedGPU] = 0, 0
			if physical > 0 || l.FractionalGPUs {
				capacity[resource.SharedGPU], allocatable[resource.SharedGPU] = shares, shares
				l.gpus.shares = shares / max(1, physical)
			}
		}
	} else {
		l.gpus = model.gpus
	}
	for d, amount := range reported.All() {
		capacity[d], allocatable[d] = amount, l.measured.Allocatable[d]
	}

	nominal := capacity
	for _, d := range []resource.Dim{resource.CPU, resource.Memory} {
		nominal[d] = max(nominal[d], model.nominal[d])
	}
	l.give(nominal, "")
	l.take(Hypervisor, nominal.Sub(capacity), "As on your own nodes.")
	l.total(Capacity)
	l.take(KubeReserved, capacity.Sub(allocatable), "All that your own nodes keep back, with eviction and huge pages.")
	l.note(report.Info, "measured", "These are the figures of your own %s nodes, not an estimate.", l.Title())
}

// Check sets the allocatable memory of some real nodes beside the estimates for their type.
type Check struct {
	Type  string `json:"type"`
	Nodes int64  `json:"nodes"`
	// Measured is the least among the nodes. The estimates are 0 for a type that the snapshot lacks,
	// and Karpenter's is 0 outside Kubernetes.
	Measured  int64 `json:"measured_bytes"`
	Safe      int64 `json:"safe_bytes"`
	Expected  int64 `json:"expected_bytes"`
	Karpenter int64 `json:"karpenter_bytes,omitempty"`
}

// Checks returns one Check for each type among the real nodes, in the order of their names.
func (m *Model) Checks() []Check {
	var checks []Check
	for _, name := range slices.Sorted(maps.Keys(m.measured)) {
		nodes := m.measured[name]
		least := slices.MinFunc(nodes, func(a, b *workload.Node) int {
			return cmp.Compare(a.Allocatable[resource.Memory], b.Allocatable[resource.Memory])
		})
		c := Check{Type: cmp.Or(least.Type, "(no type)"), Measured: least.Allocatable[resource.Memory]}
		for _, n := range nodes {
			c.Nodes += n.Count
		}
		if offer, err := m.region.FindType(name); err == nil {
			own := &workload.Set{Nodes: []workload.Node{*least}}
			blind := newModel(m.given, m.region, &workload.Set{}, m.pool)
			estimate := func(p *platform, e Estimate) int64 {
				return blind.derive(new(ledger), p, offer, e, false).allocatable[resource.Memory]
			}
			p := findPlatform(defaultPlatform(own, &workload.Pool{}))
			c.Safe, c.Expected = estimate(p, Safe), estimate(p, Expected)
			if p.noun == "" {
				c.Karpenter = estimate(karpenter, Safe)
			}
		}
		checks = append(checks, c)
	}
	return checks
}

// ChecksSection shows how far each estimate was off, and is empty without real nodes.
func ChecksSection(checks []Check) report.Section {
	s := report.Section{
		ID: "measured", Title: "Your nodes against the estimates",
		Note: "Allocatable memory. Your own figures are used for these types. A positive error is an estimate above the node.",
	}
	s.Table.Columns = []report.Column{{Title: "Type"}, {Title: "Nodes", Numeric: true}, report.AmountColumn("Measured", resource.Memory)}
	for _, title := range []string{"Safe", "Expected", "Karpenter"} {
		s.Table.Columns = append(s.Table.Columns, report.AmountColumn(title, resource.Memory), report.Column{Title: "Error", Unit: "%", Numeric: true})
	}
	for _, c := range checks {
		cells := []report.Cell{report.Text(c.Type), report.Int(c.Nodes), report.Amount(resource.Memory, c.Measured)}
		for _, estimate := range []int64{c.Safe, c.Expected, c.Karpenter} {
			if estimate == 0 || c.Measured == 0 {
				cells = append(cells, report.Cell{}, report.Cell{})
				continue
			}
			off := report.Number(100*float64(estimate-c.Measured)/float64(c.Measured), 2)
			if estimate > c.Measured {
				off.Text, off.Level = "+"+off.Text, report.Warning
			}
			cells = append(cells, report.Amount(resource.Memory, estimate), off)
		}
		s.Table.Append(cells...)
	}
	return s
}
