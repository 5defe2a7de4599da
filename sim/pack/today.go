package pack

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// todaysFleet is the nodes of the files and of --today.
type todaysFleet struct {
	nodes []todaysNodes
	// strange are the types that the snapshot lacks, whose nodes are left out.
	strange []string
	// classes have one for each type and market. They are in no pool.
	classes []*Class
	// groups are the nodes for package layout.
	groups []layout.Group
}

type todaysNodes struct {
	catalog.Offer
	zone   string
	market catalog.Market
	count  int64
}

func (n todaysNodes) isOf(c *Class) bool { return c.Name == n.Name && c.market == n.market }

func (q *Question) readToday() error {
	for _, e := range q.Today {
		offer, err := q.region.FindType(e.Type)
		if err != nil {
			return &params.Error{Name: "today", Err: err}
		}
		if e.Count > 0 {
			q.today.nodes = append(q.today.nodes, todaysNodes{offer, e.Zone, cmp.Or(e.Market, catalog.OnDemand), e.Count})
		}
	}
	for _, n := range q.Set().Nodes {
		offer, err := q.region.FindType(n.Type)
		if name := cmp.Or(n.Type, "nodes without a type"); err != nil && !slices.Contains(q.today.strange, name) {
			q.today.strange = append(q.today.strange, name)
		} else if err == nil {
			q.today.nodes = append(q.today.nodes, todaysNodes{offer, n.Zone, either(n.Spot, catalog.Spot, catalog.OnDemand), n.Count})
		}
	}
	for _, n := range q.today.nodes {
		if !slices.ContainsFunc(q.today.classes, n.isOf) {
			c := &Class{Node: q.Model.Node(n.Offer), source: &source{q.Model, &workload.Pool{}}, market: n.market, owned: true}
			c.Allocatable, c.Available = c.Allocatable.Max(resource.Vector{}), c.Available.Max(resource.Vector{})
			q.setPrice(c, true)
			q.today.classes = append(q.today.classes, c)
		}
	}
	if len(q.today.strange) > 0 {
		q.note(report.Warning, "today", "Today's fleet is shown without %s, which the snapshot does not know.", suggest.Some(q.today.strange))
	}
	return nil
}

func (t *todaysFleet) allOnArm() bool {
	return len(t.nodes) > 0 && !slices.ContainsFunc(t.nodes, func(n todaysNodes) bool { return n.Arch != catalog.ARM })
}

// generation is that of the middle vCPU among today's c, m and r nodes, or 0. Other families count
// their generations differently.
func (t *todaysFleet) generation() int64 {
	nodes := slices.DeleteFunc(slices.Clone(t.nodes), func(n todaysNodes) bool { return !slices.Contains([]string{"c", "m", "r"}, n.Category()) })
	slices.SortStableFunc(nodes, func(a, b todaysNodes) int { return cmp.Compare(b.Generation(), a.Generation()) })
	var left int64
	for _, n := range nodes {
		left += n.count * n.VCPUs
	}
	for _, n := range nodes {
		if left -= 2 * n.count * n.VCPUs; left <= 0 {
			return n.Generation()
		}
	}
	return 0
}

func (t *todaysFleet) outdates(offer catalog.Offer, floor int64) bool {
	own := func(n todaysNodes) bool {
		return n.Family() == offer.Family() && !slices.Contains([]string{"c", "m", "r"}, n.Category())
	}
	return len(offer.Accelerators) == 0 && offer.Generation() < floor && !slices.ContainsFunc(t.nodes, own)
}

// addTodaysClasses deals nodes whose zone is not given among the first three zones.
func (q *Question) addTodaysClasses() (home layout.ZoneSet) {
	first, turn := len(q.Classes), 0
	q.Classes = append(q.Classes, q.today.classes...)
	for _, n := range q.today.nodes {
		at := first + slices.IndexFunc(q.today.classes, n.isOf)
		zones := []int{q.zones.find(n.zone)}
		if zones[0] == layout.Anywhere {
			sold := q.zones.selling(n.Offer) & q.zones.usual
			zones = slices.Collect(cmp.Or(sold&^q.zones.cramped(q.region.Subnets), sold, q.zones.usual).All())
			zones = zones[:min(len(zones), 3)]
		}
		for i := range int64(len(zones)) {
			if nodes := (n.count + int64(len(zones)) - 1 - i) / int64(len(zones)); nodes > 0 {
				zone := zones[turn%len(zones)]
				q.today.groups = append(q.today.groups, layout.Group{Class: at, Zone: zone, Kind: layout.AnyKind, Nodes: nodes})
				q.Classes[at].zones, home, turn = q.Classes[at].zones|layout.Only(zone), home|layout.Only(zone), turn+1
			}
		}
	}
	return home
}

// onToday packs the work on today's nodes alone.
func (q *Question) onToday(ctx context.Context, budget layout.Budget) (*layout.Plan, error) {
	p := q.selling(func(*Class) bool { return false })
	p.Have, p.Policy, p.MaxTypes = q.today.groups, layout.Policy{}, 0
	return q.solve(ctx, p, budget)
}

// More is the room for an item on today's nodes.
type More struct {
	Name   string `json:"name"`
	Copies int64  `json:"copies"`
}

// mostMore is how many items are tried, the largest first.
const mostMore = 200

func (q *Question) moreOnToday(plan *layout.Plan) (more []More, items []int) {
	for i := range q.items {
		items = append(items, i)
	}
	slices.SortStableFunc(items, func(a, b int) int {
		return cmp.Compare(q.items[b].Request.PlainUnits(), q.items[a].Request.PlainUnits())
	})
	items = items[:min(len(items), mostMore)]
	for _, i := range items {
		each := More{Name: q.items[i].Name}
		for g := range plan.Groups {
			each.Copies += plan.Groups[g].Nodes * q.Problem.Room(&plan.Groups[g], i, workload.MaxCopies)
		}
		more = append(more, each)
	}
	return more, items
}

func (q *Question) moreSection(more []More, items []int) report.Section {
	s := report.Section{
		ID: "more", Title: "Room left on today's nodes",
		Note: "Each item alone, with the work packed as tightly as here and no spare. A scheduler that spreads work leaves less for large items.",
	}
	s.Table = report.Table{Lead: leadingRows, Columns: []report.Column{
		{Title: "Item"}, {Title: "Request", Wrap: true}, {Title: "Now", Numeric: true}, {Title: "More that fit", Numeric: true},
	}}
	for at, i := range items {
		s.Table.Append(report.Text(more[at].Name), report.Text(q.items[i].Need().Phrase()), report.Int(q.items[i].Count), report.Int(more[at].Copies))
	}
	return s
}

// reportNodesAlone answers for nodes without work.
func (q *Question) reportNodesAlone(ctx context.Context) (*report.Report, error) {
	if len(q.today.nodes) == 0 {
		return nil, fmt.Errorf("the snapshot does not know %s", suggest.Some(q.today.strange))
	}
	plan, err := q.onToday(ctx, layout.Rough)
	if err != nil {
		return nil, err
	}
	res := q.result(plan)
	r := &report.Report{
		Result: res, Figures: []report.Figure{report.CostFigure("Cost", res.USDPerHour)},
		Answer:   fmt.Sprintf("Today's fleet is %s%s. Add its pods for the waste and a plan.", res.fleetText(), costClause(res.USDPerHour)),
		Sections: []report.Section{q.typesSection(res)},
	}
	r.Spend = &report.Spend{Cost: res.USDPerHour, Running: map[string]float64{}}
	for _, total := range res.types {
		r.Spend.Running[total.Title()] += float64(total.nodes)
	}
	if len(q.items) > 0 {
		var items []int
		res.More, items = q.moreOnToday(plan)
		r.Sections = append(r.Sections, q.moreSection(res.More, items))
	}
	r.Add(slices.DeleteFunc(q.notes, func(f report.Finding) bool { return f.Code != "today" })...)
	return r, nil
}
