package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
)

// Option is one type that holds the pods.
type Option struct {
	Type         string       `json:"type"`
	Accelerators string       `json:"accelerators,omitempty"`
	Verdict      node.Verdict `json:"verdict"`
	PerNode      int64        `json:"per_node"`
	node.Fleet

	*outcome
}

func describe(n *node.Node) string {
	if len(n.Accelerators) == 0 {
		return n.Title()
	}
	return fmt.Sprintf("%s (%s)", n.Title(), n.AcceleratorText())
}

// deviceModel names a node's accelerator, and is empty if it has none.
func deviceModel(n *node.Node) string {
	if len(n.Accelerators) == 0 {
		return ""
	}
	return n.Accelerators[0].Title()
}

// rank orders types that hold the pod: sure fits before marginal ones, priced before unpriced,
// then by cost and by waste. Among equals, more nodes of a smaller type come first, as they lose
// less when one fails.
func (q *question) rank(holding []*outcome) []*Option {
	options := make([]*Option, len(holding))
	for i, o := range holding {
		options[i] = &Option{
			Type: o.node.Title(), Accelerators: o.node.AcceleratorText(), Verdict: o.fit.Verdict, PerNode: o.fit.PerNode,
			Fleet: q.scale.Fleet(o.node, o.fit, q.count), outcome: o,
		}
	}
	slices.SortStableFunc(options, func(a, b *Option) int {
		return cmp.Or(
			trueLast(a.node.Unsold, b.node.Unsold),
			gravity[a.Verdict]-gravity[b.Verdict],
			resource.CompareMoney(a.Cost, b.Cost),
			cmp.Compare(b.Shares.Requested, a.Shares.Requested),
			cmp.Compare(b.Nodes, a.Nodes),
			cmp.Compare(b.node.Generation(), a.node.Generation()),
		)
	})
	return options
}
