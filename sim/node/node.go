// Package node is the one place that answers what a node offers, whether a request fits it, and
// what is wasted. docs/node.md gives each platform's rules and their sources.
package node

import (
	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/report"
)

// Node is an instance type as one platform presents it.
type Node struct {
	catalog.Offer

	Nominal     resource.Vector // what the EC2 API advertises
	Capacity    resource.Vector // what the operating system sees
	Allocatable resource.Vector // what the scheduler hands out
	Available   resource.Vector // what daemons leave of that

	// Sure and Hoped are Available at the two ends of what is known. A request that fits Hoped
	// but not Sure is marginal.
	Sure, Hoped resource.Vector

	gpus     sharing
	platform *platform
}

// Unlimited is the pod slots of a node whose platform sets no limit.
const Unlimited = resource.MaxCount

// Node applies the model to one type.
func (m *Model) Node(offer catalog.Offer) *Node {
	l := m.derive(new(ledger), m.platform, offer, m.options.Estimate, false)
	n := &Node{
		Offer: l.Offer, Nominal: l.nominal, Capacity: l.capacity, Allocatable: l.allocatable,
		Available: l.left, Sure: l.left, Hoped: l.left, gpus: l.gpus, platform: m.platform,
	}
	switch {
	case m.platform.guess:
		n.Sure = n.Sure.Min(m.derive(l, m.realPlatform(), offer, Safe, false).left)
	case m.options.Estimate == Safe:
		n.Hoped = m.derive(l, m.platform, offer, Expected, false).left
	default:
		n.Sure = m.derive(l, m.platform, offer, Safe, false).left
	}
	return n
}

// Nodes applies the model to each type.
func (m *Model) Nodes(offers []catalog.Offer) []*Node {
	nodes := make([]*Node, len(offers))
	for i, offer := range offers {
		nodes[i] = m.Node(offer)
	}
	return nodes
}

// Explain returns every step from the API's figures to what is available, and what is uncertain in them.
func (m *Model) Explain(offer catalog.Offer) ([]Step, []report.Finding) {
	l := m.derive(new(ledger), m.platform, offer, m.options.Estimate, true)
	return l.steps, l.findings
}

// derive fills a ledger anew.
func (m *Model) derive(l *ledger, p *platform, offer catalog.Offer, estimate Estimate, explain bool) *ledger {
	machine, listed := m.listed[offer.Name]
	if p == hyperPod && !listed {
		offer = offer.OnHyperPod()
	}
	*l = ledger{Offer: offer, Options: &m.options, pool: m.pool, estimate: estimate, explain: explain}
	l.measured = m.measurement(p, offer)
	switch {
	case listed:
		l.copyListed(machine.allocatable)
	case l.measured != nil && !p.guess && !m.whatIf:
		l.copyMeasured(p)
	default:
		p.derive(l)
	}
	l.total(Allocatable)
	// Karpenter's own tables go below zero, and a real node's figures do not.
	if short := l.left.Lacks(resource.Vector{}); !short.IsZero() && !p.guess {
		l.allocatable = l.left.Add(short)
		l.note(report.Warning, "overdrawn", "The reservations exceed the capacity by %s, so none of that is allocatable.", short.Phrase())
	}
	for i := range m.daemons {
		if d := &m.daemons[i]; m.runsOn(d, offer) {
			l.take(Daemons, p.schedules(d.Request), "%s", d)
		}
	}
	l.total(Available)
	return l
}
