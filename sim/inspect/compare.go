package inspect

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
)

// Kind is the way in which an item changed.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is one item that differs. Old is nil if it was added, and New if it was removed.
type Change[V any] struct {
	Region string `json:"region"`
	Item   string `json:"item"`
	Kind   Kind   `json:"change"`
	Old    *V     `json:"old"`
	New    *V     `json:"new"`
}

// Gap is a source that could not be compared in full in a region.
type Gap struct {
	Region string             `json:"region"`
	Source catalog.SourceName `json:"source"`
	Old    catalog.Status     `json:"old"`
	New    catalog.Status     `json:"new"`
	// Partly is set if what both snapshots hold was compared.
	Partly bool `json:"partly"`
}

// pair is one region in two snapshots, with the gaps that comparing it has met.
type pair struct {
	before, after *catalog.Region
	gaps          []Gap
}

// admit reports whether a source can be compared at all, and records any gap. A total that was read
// in part is only a lower bound, so totals need both sides complete.
func (p *pair) admit(source catalog.SourceName, totals bool) bool {
	before, after := status(p.before, source), status(p.after, source)
	if before == catalog.Complete && after == catalog.Complete {
		return true
	}
	partly := !totals && before != catalog.Unknown && after != catalog.Unknown
	p.gaps = append(p.gaps, Gap{Region: p.after.Name, Source: source, Old: before, New: after, Partly: partly})
	return partly
}

// items compares facts that each stand alone. One is added or removed only if the side that lacks it is complete.
func items[V comparable](p *pair, source catalog.SourceName, facts func(*catalog.Region) map[string]V) []Change[V] {
	if !p.admit(source, false) {
		return nil
	}
	before, after := facts(p.before), facts(p.after)
	var changes []Change[V]
	for item, now := range after {
		if old, had := before[item]; had && old != now {
			changes = append(changes, Change[V]{p.after.Name, item, Changed, new(old), new(now)})
		} else if !had && status(p.before, source) == catalog.Complete {
			changes = append(changes, Change[V]{p.after.Name, item, Added, nil, new(now)})
		}
	}
	for item, old := range before {
		if _, has := after[item]; !has && status(p.after, source) == catalog.Complete {
			changes = append(changes, Change[V]{p.after.Name, item, Removed, new(old), nil})
		}
	}
	slices.SortFunc(changes, func(a, b Change[V]) int { return strings.Compare(a.Item, b.Item) })
	return changes
}

// totals compares facts that are added up over a source.
func totals[V comparable](p *pair, source catalog.SourceName, facts func(*catalog.Region) map[string]V) []Change[V] {
	if !p.admit(source, true) {
		return nil
	}
	return items(p, source, facts)
}

// resources compares by ID, or by totals where either side has stand-ins.
func resources[V comparable](p *pair, source catalog.SourceName, facts func(r *catalog.Region, byID bool) map[string]V) []Change[V] {
	if p.matchable() {
		return items(p, source, func(r *catalog.Region) map[string]V { return facts(r, true) })
	}
	return totals(p, source, func(r *catalog.Region) map[string]V { return facts(r, false) })
}

func (p *pair) matchable() bool {
	for _, values := range catalog.Identifiers(p.before, p.after) {
		if slices.ContainsFunc(values, catalog.IsStandIn) {
			return false
		}
	}
	return true
}

// SpotSummary is how a region's spot prices moved. Moves are shares of the old price, over the pools in both snapshots.
type SpotSummary struct {
	Region  string  `json:"region"`
	Pools   int64   `json:"pools"`
	Rose    int64   `json:"rose"`
	Fell    int64   `json:"fell"`
	Added   int64   `json:"added"`
	Removed int64   `json:"removed"`
	Median  float64 `json:"median_move"`
	// Largest is the pool that moved most, either way; nil if none did.
	Largest *Change[resource.Money] `json:"largest"`
}

func move(c Change[resource.Money]) float64 { return float64(*c.New-*c.Old) / float64(*c.Old) }

// spot gives one summary, or none if nothing changed.
func (p *pair) spot() []SpotSummary {
	changes := items(p, catalog.SourceSpotPrices, spotPools)
	if len(changes) == 0 {
		return nil
	}
	s := SpotSummary{Region: p.after.Name, Added: count(changes, Added), Removed: count(changes, Removed)}
	var moves []float64
	for name, zones := range p.after.SpotPrices {
		for zone, price := range zones {
			if old, both := p.before.SpotPrices[name][zone]; both {
				moves = append(moves, move(Change[resource.Money]{Old: &old, New: &price}))
			}
		}
	}
	if slices.Sort(moves); len(moves) > 0 {
		s.Pools, s.Median = int64(len(moves)), (moves[(len(moves)-1)/2]+moves[len(moves)/2])/2
	}
	for i, c := range changes {
		if c.Kind != Changed {
			continue
		}
		if s.Largest == nil || math.Abs(move(c)) > math.Abs(move(*s.Largest)) {
			s.Largest = &changes[i]
		}
		if *c.New > *c.Old {
			s.Rose++
		} else {
			s.Fell++
		}
	}
	return []SpotSummary{s}
}

// largestFirst puts prices that moved, by how far, before those that came or went.
func largestFirst(changes []Change[resource.Money]) []Change[resource.Money] {
	size := func(c Change[resource.Money]) float64 {
		if c.Kind != Changed {
			return 0
		}
		return math.Abs(move(c))
	}
	slices.SortStableFunc(changes, func(a, b Change[resource.Money]) int { return cmp.Compare(size(b), size(a)) })
	return changes
}

func count[V any](changes []Change[V], kind Kind) (n int64) {
	for _, c := range changes {
		if c.Kind == kind {
			n++
		}
	}
	return n
}
