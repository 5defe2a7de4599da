package pack

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/candidates"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// Class is a type in one pool and market, or today's nodes of a type.
type Class struct {
	*node.Node
	*source
	market catalog.Market
	zones  layout.ZoneSet
	// held is the option that would let in a type which the default filters hold back.
	held  *report.Option
	owned bool
}

// source is a NodePool or, without a name, the lack of one.
type source struct {
	model *node.Model
	pool  *workload.Pool
}

const capacityTypeLabel = "karpenter.sh/capacity-type"

func (q *Question) selection() (candidates.Selection, error) {
	if machine, bySize := q.Machine.Offer(); bySize {
		return candidates.Selection{Offers: []catalog.Offer{machine}}, nil
	}
	if q.machines != nil {
		return q.Filter.Select(q.region, q.Model)
	}
	filter := q.ForPlans
	if len(q.Set().Pools) > 0 {
		filter.Include = nil
		for _, name := range filter.Include.Choices() {
			filter.Include = append(filter.Include, candidates.Class(name))
		}
	} else if q.today.allOnArm() && filter.Architecture == "" && len(filter.Types) == 0 {
		filter.Architecture = string(catalog.ARM)
		q.note(report.Info, "architecture", "Today's nodes are all arm64, and so are the candidates.")
	}
	return filter.Select(q.region, q.Model)
}

func (q *Question) note(level report.Level, code, format string, args ...any) {
	q.notes = append(q.notes, report.Finding{Level: level, Code: code, Message: fmt.Sprintf(format, args...)})
}

// sources returns the pools in the order in which Karpenter tries them.
func (q *Question) sources() []*source {
	pools := slices.Clone(q.Set().Pools)
	if len(pools) == 0 {
		return []*source{{q.Model, &workload.Pool{}}}
	}
	slices.SortStableFunc(pools, func(a, b workload.Pool) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), strings.Compare(a.Name, b.Name))
	})
	sources := make([]*source, len(pools))
	for i := range pools {
		sources[i] = &source{q.Model.In(&pools[i]), &pools[i]}
	}
	return sources
}

// chooseCandidates sets Classes to those that any item may have.
func (q *Question) chooseCandidates() error {
	s, err := q.selection()
	if err != nil {
		return err
	}
	q.notes = append(q.notes, s.Findings...)
	floor := q.generationFloor()
	for _, from := range q.sources() {
		for _, offer := range s.Offers {
			if c := q.class(from, offer); c != nil && q.today.outdates(offer, floor) {
				c.held, q.aside = &report.Option{Name: "generation", Value: fmt.Sprint(offer.Generation(), "..")}, append(q.aside, c)
			} else if c != nil {
				q.Classes = append(q.Classes, c)
			}
		}
		for _, held := range s.Held {
			if c := q.class(from, held.Offer); c != nil {
				c.held, q.aside = &report.Option{Name: "include", Value: q.Including(held.For)}, append(q.aside, c)
			}
		}
	}
	if len(q.Classes) == 0 {
		return q.noCandidates(s)
	}
	q.dropUnpriced()
	return nil
}

func (q *Question) generationFloor() int64 {
	floor := q.today.generation()
	if floor == 0 || q.ChoosesGeneration() || len(q.Set().Pools) > 0 || q.machines != nil {
		return 0
	}
	q.notes = append(q.notes, report.Finding{
		Level: report.Info, Code: "generation", Message: fmt.Sprintf("Candidates are of generation %d or later, as today's nodes are; --generation replaces that.", floor),
	})
	return floor
}

// class is nil if the pool does not allow the type, or reservations and daemons take more than there is.
func (q *Question) class(from *source, offer catalog.Offer) *Class {
	requirements := from.pool.Requirements
	zones, _ := q.zones.meeting(requirements)
	if from.pool.Name == "" {
		zones = layout.Only(layout.Anywhere)
	}
	if zones &= q.zones.selling(offer); zones == 0 || !from.model.Matches(offer, [][]workload.Requirement{withoutZones(requirements)}) {
		return nil
	}
	c := &Class{Node: from.model.Node(offer), source: from, market: q.Market(), zones: zones}
	if c.Available.Holds(resource.Vector{}) == 0 {
		return nil
	}
	refuses := func(r workload.Requirement) bool {
		return r.Key == capacityTypeLabel && !r.Matches(string(c.market), true)
	}
	if slices.ContainsFunc(requirements, refuses) && c.market != catalog.CapacityBlock {
		c.market = map[catalog.Market]catalog.Market{catalog.OnDemand: catalog.Spot, catalog.Spot: catalog.OnDemand}[c.market]
	}
	// A pool's spot nodes have the on-demand price for want of any spot prices, which marketFindings says.
	q.setPrice(c, c.market != q.Market() && len(q.region.SpotPrices) == 0)
	return c
}

// setPrice gives a class the price of its market or, if asked, the on-demand one where that is unknown.
func (q *Question) setPrice(c *Class, orOnDemand bool) {
	if price := q.region.PriceIn(c.Offer, c.market); c.market != catalog.OnDemand && (price != nil || !orOnDemand) {
		c.Price = price
	} else if c.Price != nil {
		c.Price = new(max(1, *c.Price-resource.Money(q.Discount.Of(int64(*c.Price)))))
	}
}

func withoutZones(requirements []workload.Requirement) []workload.Requirement {
	return slices.DeleteFunc(slices.Clone(requirements), func(r workload.Requirement) bool { return isZoneLabel(r.Key) })
}

func (q *Question) noCandidates(s candidates.Selection) error {
	switch {
	case len(s.Offers) > 0 && len(q.Set().Pools) > 0:
		return errors.New("the NodePools allow no type that passes the filters; `headroom node` on the same files shows which requirement removes the last")
	case len(s.Offers) > 0 && len(q.aside) == 0:
		return errors.New("no candidate type has room for its reservations and daemons")
	case len(q.aside) > 0:
		return fmt.Errorf("the default filters hold back every type that passes yours; add --%s %s", q.aside[0].held.Name, q.aside[0].held.Value)
	case len(s.Findings) > 0:
		return fmt.Errorf("no type is left: %s", strings.TrimSuffix(s.Findings[0].Message, "."))
	default:
		return fmt.Errorf("%s sells no type that passes the filters", q.region.Name)
	}
}

func unpriced(c *Class) bool { return c.Price == nil }

// dropUnpriced sets aside the types without a price, unless none has one.
func (q *Question) dropUnpriced() {
	q.priced = slices.ContainsFunc(q.Classes, func(c *Class) bool { return !unpriced(c) })
	if !q.priced {
		f := report.Finding{Level: report.Unknown, Code: "price", Message: "No candidate has a price."}
		if len(q.region.Prices) == 0 && q.machines == nil {
			f = report.NoPrices(q.region.Name)
		}
		f.Message += " The plan minimises waste, by advertised size: one vCPU weighs as 9 GiB, and a node with accelerators double."
		q.notes = append(q.notes, f)
		return
	}
	var names []string
	for _, c := range q.Classes {
		if unpriced(c) {
			names, q.aside = append(names, c.Title()), append(q.aside, c)
		}
	}
	if q.Classes = slices.DeleteFunc(q.Classes, unpriced); len(names) > 0 {
		q.note(report.Unknown, "price", "Left out for want of a price: %s. The bound is for the other types.", suggest.Some(slices.Compact(slices.Sorted(slices.Values(names)))))
	}
}

// weight is what the solver minimises. One of today's nodes may have no price where the others do.
func (q *Question) weight(c *Class) int64 {
	if q.priced && !unpriced(c) {
		return int64(*c.Price)
	}
	return c.Bulk()
}

func (c *Class) accelerated() bool { return len(c.Accelerators) > 0 }
