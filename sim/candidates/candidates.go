// Package candidates is the one filter that picks instance types, for every simulation.
package candidates

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
)

// Selection is the types that pass a filter, in catalog order.
type Selection struct {
	Offers []catalog.Offer
	// Held pass the user's filter but not a simulation's defaults.
	Held []Held
	// Findings say what a filter could not judge, and which filter removed the last types.
	Findings []report.Finding
}

// Select applies the filter. The model gives allocatable figures.
func (f Filter) Select(region *catalog.Region, model *node.Model) (Selection, error) {
	f, baseErr := f.withBase(region)
	offers, typesErr := f.named(region)
	byName, nameErr := f.nameRules()
	byRegion, regionErr := f.regionRules(region)
	if err := errors.Join(baseErr, typesErr, nameErr, regionErr, f.checkGPUModel(region)); err != nil {
		return Selection{}, err
	}
	s := Selection{Offers: offers}
	all := slices.Concat(byName, f.hardwareRules(model), byRegion)
	for _, r := range all {
		before := len(s.Offers)
		s.Offers = slices.DeleteFunc(s.Offers, func(o catalog.Offer) bool {
			keep, known := r.test(o)
			return known && !keep
		})
		if len(s.Offers) == 0 && before > 0 {
			s.Findings = append(s.Findings, report.Finding{
				Level: report.Warning, Code: "filter", Try: report.Setting(r.option, ""),
				Message: fmt.Sprintf("--%s removes the last %s.", r.option, resource.Plural(before, "type")),
			})
		}
	}
	for _, r := range byRegion {
		var unjudged []string
		for _, o := range s.Offers {
			if _, known := r.test(o); !known {
				unjudged = append(unjudged, o.Title())
			}
		}
		if len(unjudged) > 0 {
			s.Findings = append(s.Findings, report.Finding{
				Level: report.Unknown, Code: "filter",
				Message: fmt.Sprintf("The snapshot lacks what --%s needs for %s, which it therefore keeps.", r.option, suggest.Some(unjudged)),
			})
		}
	}
	return s, nil
}

// named returns the types of --types, or all. One that the region does not sell is among them only
// if it was named in full.
func (f *Filter) named(region *catalog.Region) ([]catalog.Offer, error) {
	patterns := strings.Fields(strings.Join(f.Types, " "))
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	var offers []catalog.Offer
	for _, pattern := range patterns {
		matches, err := match(region, pattern)
		if err != nil {
			return nil, &params.Error{Name: "types", Err: err}
		}
		if len(patterns) == 1 {
			return matches, nil
		}
		offers = append(offers, matches...)
	}
	slices.SortStableFunc(offers, func(a, b catalog.Offer) int { return catalog.CompareTypes(a.InstanceType, b.InstanceType) })
	return slices.CompactFunc(offers, func(a, b catalog.Offer) bool { return a.Title() == b.Title() }), nil
}

// match reads a name, a pattern with * and ?, or a bare family such as "m7i".
func match(region *catalog.Region, typed string) ([]catalog.Offer, error) {
	pattern := strings.ToLower(typed)
	if !strings.ContainsAny(pattern, "*?.") {
		pattern += ".*"
	}
	var offers []catalog.Offer
	exists := false
	if strings.ContainsAny(pattern, "*?") {
		offers = make([]catalog.Offer, 0, len(region.Types))
		for _, t := range region.Types {
			matches, err := path.Match(pattern, t.Name)
			if err != nil {
				return nil, fmt.Errorf("%q: %w", typed, err)
			}
			if !matches {
				continue
			}
			exists = true
			if offer := region.Offer(t); !offer.Unsold {
				offers = append(offers, offer)
			}
		}
	}
	if exists {
		return offers, nil
	}
	offer, err := region.FindType(typed)
	return []catalog.Offer{offer}, err
}
