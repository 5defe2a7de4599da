package candidates

import (
	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

// Kept is the nodes of one answer, which others that are made from it, as in a sweep, need not derive
// again. Nobody may change them.
type Kept struct {
	Region *catalog.Region
	// Options are all that the nodes depend on besides the region, as a query.
	Options  string
	Nodes    []*node.Node
	Findings []report.Finding
}
