package workers

import (
	"fmt"
	"slices"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/candidates"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/report"
)

func (q *question) where(n *node.Node) string {
	if _, bySize := q.Machine.Offer(); bySize {
		return "this machine"
	}
	return n.Title()
}

func (q *question) workers(n int64) string { return resource.Plural(n, q.framework.worker) }

// oneMachine answers "I have these nodes and this worker".
func (q *question) oneMachine(n *node.Node, s size) (*report.Report, error) {
	o := q.option(n, s)
	res := q.result(s, []*Option{o})
	res.Better, res.Fillings = q.better(o), q.fill(n)
	r := &report.Report{Result: res, Figures: q.figures(o)}
	r.Verdict, r.Answer = q.verdict(o)
	_, caveats := q.model.Explain(n.Offer)
	r.Add(slices.Concat(q.blocks(o), q.daemonFindings(o), q.betterFindings(o, res.Better), q.understood(s), caveats)...)

	if o.PerNode > 0 {
		r.Sections = append(r.Sections, q.nodeSection(o))
	}
	r.Sections = append(r.Sections, q.gridSection([]*node.Node{n}, s), q.cliffsSection(o), q.fillSection(n, res.Fillings))
	var err error
	if res.Equivalents, err = q.equivalents(o); len(res.Equivalents) > 0 {
		r.Sections = append(r.Sections, q.optionsSection("equivalents", "EC2 types of about this size", res.Equivalents))
	}
	if o.fit.SurePerNode > 0 {
		r.Snippets = q.framework.snippets(q, []size{s})
	} else if len(res.Better) > 0 {
		r.Snippets = q.framework.snippets(q, []size{res.Better[0].size})
	}
	return r, err
}

func (q *question) verdict(o *Option) (report.Verdict, string) {
	where, worker := q.where(o.node), fmt.Sprintf("%s of %s", q.framework.worker, o.size)
	switch {
	case o.Verdict == node.Marginal && o.PerNode == 0:
		return report.Marginal, fmt.Sprintf("Marginal: one %s fits %s as expected, but not on the safe estimate.", worker, where)
	case o.PerNode == 0 && o.fit.Short.IsZero():
		return report.No, fmt.Sprintf("No: no %s starts, as it is over YARN's container ceiling.", worker)
	case o.PerNode == 0:
		return report.No, fmt.Sprintf("No: no %s starts on %s, which is short by %s.", worker, where, o.fit.Short.Phrase())
	case o.besideHead < 0:
		return report.No, fmt.Sprintf("No: the %s does not fit %s.", q.framework.head, where)
	}
	each := fmt.Sprintf("%s to a node on %s", resource.Count(o.PerNode), where)
	switch {
	case o.Start < q.Count:
		return report.No, fmt.Sprintf("No: only %d of %s start, %s, because of %s.", o.Start, q.workers(q.Count), each, o.Limit)
	case o.fit.SurePerNode < o.PerNode:
		return report.Marginal, fmt.Sprintf("Marginal: %s of %s should go %s, but only %d are certain.", q.workers(q.Count), o.size, each, o.fit.SurePerNode)
	default:
		return report.Yes, fmt.Sprintf("Yes: %s of %s go %s, and need %s.", q.workers(q.Count), o.size, each, resource.Plural(o.Nodes, "node"))
	}
}

func (q *question) figures(o *Option) []report.Figure {
	request := q.request(o.size)
	figures := []report.Figure{{
		Label: "One " + q.framework.worker + " requests", Value: resource.SizeText(request[resource.Memory]),
		Note: "with " + resource.CPU.Phrase(request[resource.CPU]),
	}}
	if q.framework.usableAs != "" {
		figures = append(figures, report.Figure{Label: "Usable memory", Value: resource.SizeText(q.framework.usable(o.size.memory)), Note: q.framework.usableAs})
	}
	if o.Nodes == 0 {
		return figures
	}
	var binding []string
	for _, d := range o.node.Binding(o.fit) {
		binding = append(binding, d.Noun())
	}
	stranded := report.Figure{Label: "Stranded", Value: resource.Percent(o.Shares.Stranded), Note: "of the nodes' worth"}
	if o.Cost != nil {
		stranded = stranded.WithMonth("%s a month", resource.Money(float64(*o.Cost)*o.Shares.Stranded))
	}
	return append(figures,
		report.Figure{Label: "Per node", Value: resource.Count(o.PerNode), Note: "limited by " + suggest.List(binding, "and")},
		stranded, report.CostFigure("Cost of "+resource.Plural(o.Nodes, "node"), o.Cost))
}

// understood says how the size was read, and what the framework and the options make of it.
func (q *question) understood(s size) []report.Finding {
	request := q.request(s)[resource.Memory]
	message := fmt.Sprintf("Each %s is set to %s.", q.framework.worker, resource.SizeText(s.memory))
	switch {
	case plainGiB.MatchString(q.Memory):
		message = fmt.Sprintf("For %s, write %s as %s.", q.framework.title, q.Memory, q.framework.write(s.memory))
	case q.Memory != "":
		message = fmt.Sprintf("%s reads %s as %s (%s bytes).", q.framework.title, q.Memory, resource.SizeText(s.memory), resource.Count(s.memory))
	}
	switch {
	case request > s.memory:
		message += fmt.Sprintf(" With %s more, it requests %s.", resource.MiBText(request-s.memory), resource.MiBText(request))
	case request < s.memory:
		message += fmt.Sprintf(" That is its limit, and what %s plans with; nodes are packed by its request of %s, so they can run out.",
			q.framework.title, resource.SizeText(request))
	}
	if !q.head.IsZero() {
		message += fmt.Sprintf(" The %s takes %s on the first node.", q.framework.head, resource.Request{Amounts: q.head}.Phrase())
	}
	return []report.Finding{{Level: report.Info, Code: "understood", Message: message}}
}

// blocks names every limit that keeps a worker from starting.
func (q *question) blocks(o *Option) []report.Finding {
	var findings []report.Finding
	add := func(code string, need, have int64, fix, format string, args ...any) {
		findings = append(findings, report.Finding{Level: report.Error, Code: code, Need: &need, Have: &have, Fix: fix, Message: fmt.Sprintf(format, args...)})
	}
	n, memory := o.node, o.fit.Takes[resource.Memory]
	if ceiling := int64(q.YARNCeiling); q.onYARN() && memory > ceiling {
		add("yarn-ceiling", memory, ceiling, "", "With its overhead an executor needs %s, and YARN allows %s.", resource.MiBText(memory), resource.MiBText(ceiling))
	} else {
		for d := range o.fit.Short.All() {
			add("short-"+d.Key(), o.fit.Takes[d], n.Available[d], "", "One %s requests %s, and %s has %s for pods, of the %s advertised.",
				q.framework.worker, d.Phrase(o.fit.Takes[d]), q.where(n), d.Amount(n.Available[d]), d.Amount(n.Nominal[d]))
		}
	}
	if o.besideHead < 0 {
		for d := range n.Available.Lacks(q.headOn(n)).All() {
			add("head", q.head[d], n.Available[d], "Make it smaller, or give --no-head if it runs elsewhere.", "The %s needs %s.", q.framework.head, d.Phrase(q.head[d]))
		}
	}
	for _, l := range q.limits(n) {
		if need := o.Nodes * l.each; l.nodes < o.Nodes {
			add(l.code, need, l.have, "It would take "+l.text(need)+".", "%s are needed, and %s allows %d with its %s.",
				resource.Plural(o.Nodes, "node"), l.name, l.nodes, l.text(l.have))
		}
	}
	return findings
}

// daemonFindings says where the daemons decide how many workers a node holds.
func (q *question) daemonFindings(o *Option) []report.Finding {
	n, takes := o.node, o.fit.Takes
	if q.onYARN() || !q.model.IsKubernetes() {
		return nil
	}
	for _, d := range []resource.Dim{resource.Memory, resource.CPU} {
		daemons := n.Allocatable[d] - n.Available[d]
		more := takes.Times(o.PerNode + 1)
		if n.Allocatable.Holds(more) > 0 && more[d] > n.Available[d] {
			return []report.Finding{{Level: report.Warning, Code: "daemons", Need: &daemons, Have: new(n.Allocatable[d] - more[d]),
				Message: fmt.Sprintf("This depends on the daemons: a node would hold %s if they took at most %s, and they are counted at %s.",
					q.workers(o.PerNode+1), d.Phrase(d.Floor(n.Allocatable[d]-more[d])), d.Amount(daemons))}}
		}
		if slack := n.Available[d] - takes[d]*o.PerNode; o.PerNode > 0 && slack < margin(n)[d] {
			return []report.Finding{{Level: report.Warning, Code: "daemons", Need: &daemons, Have: new(daemons + slack),
				Message: fmt.Sprintf("This depends on the daemons: they are counted at %s, and %s more would cost every node one %s.",
					d.Phrase(daemons), d.Amount(d.Floor(slack)), q.framework.worker)}}
		}
	}
	return nil
}

// equivalents tries the worker on the candidates with the machine's vCPUs and about its memory.
func (q *question) equivalents(o *Option) ([]*Option, error) {
	if q.onYARN() {
		return nil, nil
	}
	ec2 := *q
	ec2.Params = new(*q.Params)
	if ec2.Machine = (node.Machine{}); q.model.Platform() == "gke" {
		ec2.model = q.model.On(node.EKS)
	}
	selection, err := q.Others.With(candidates.Named{}).Select(q.region, ec2.model)
	var options []*Option
	for _, offer := range selection.Offers {
		ratio := float64(offer.MemoryMiB) / float64(o.node.MemoryMiB)
		if offer.VCPUs == o.node.VCPUs && ratio >= 0.9 && ratio <= 1.3 && len(offer.Accelerators) == len(o.node.Accelerators) {
			if other := ec2.option(q.filter.Node(q.region, ec2.model, offer), o.size); other.Nodes > 0 {
				options = append(options, other)
			}
		}
	}
	slices.SortStableFunc(options, q.compare)
	return options[:min(len(options), leadingOptions/2)], err
}

// nodeSection draws one node that is full of workers.
func (q *question) nodeSection(o *Option) report.Section {
	const mostDrawn = 48
	n := o.node
	split := n.Split(o.fit.Takes.Times(o.PerNode), resource.Vector{})
	s := report.Section{ID: "node", Title: "One node with " + q.workers(o.PerNode)}
	s.Table.Columns = []report.Column{{Title: "Resource"}}
	for _, title := range []string{"One " + q.framework.worker, "All", "Stranded", "Daemons", "Platform", "Advertised"} {
		s.Table.Columns = append(s.Table.Columns, report.Column{Title: title, Numeric: true})
	}
	var names []string
	var shares []node.Shares
	for _, d := range []resource.Dim{resource.CPU, resource.Memory, resource.GPU} {
		if n.Nominal[d] == 0 {
			continue
		}
		names, shares = append(names, d.Title()), append(shares, n.SharesOf(split, d))
		cells := []report.Cell{report.Text(report.AmountColumn(d.Title(), d).Heading())}
		for _, v := range []resource.Vector{o.fit.Takes, split.Requested, split.Stranded, split.Daemons, split.Platform, n.Nominal} {
			cells = append(cells, report.Amount(d, v[d]))
		}
		s.Table.Append(cells...)
	}
	chart := node.SharesChart("Node", "Share of the advertised size (%)", names, shares)
	if o.PerNode <= mostDrawn {
		one := report.StackSeries{Part: report.Requested, Name: "One " + q.framework.worker, Outlined: true}
		for _, v := range chart.Series[0].Values {
			one.Values = append(one.Values, v/float64(o.PerNode))
		}
		chart.Series = append(slices.Repeat([]report.StackSeries{one}, int(o.PerNode)), chart.Series[1:]...)
	}
	s.Charts = []report.Chart{chart}
	return s
}
