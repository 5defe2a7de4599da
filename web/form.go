package web

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
)

// fieldGroup is fields that fold away together. The group without a title always shows.
type fieldGroup struct {
	title  string
	fields []params.Field
	// changed counts the fields that differ from their defaults.
	changed int
}

func (p *page) groups() []fieldGroup {
	groups := []fieldGroup{{}}
	for _, f := range p.fields {
		if f.Group == sim.CommandLineOnly {
			continue
		}
		// Files that came along from another question change the answer, so they are never folded away.
		if f.Kind == params.Files && f.Group != "" && p.query.Has(f.Name) {
			groups[0].fields = slices.Insert(groups[0].fields, 0, f)
			continue
		}
		i := slices.IndexFunc(groups, func(g fieldGroup) bool { return g.title == f.Group })
		if i < 0 {
			i, groups = len(groups), append(groups, fieldGroup{title: f.Group})
		}
		groups[i].fields = append(groups[i].fields, f)
		if p.value(f) != f.Default {
			groups[i].changed++
		}
	}
	return groups
}

func (p *page) value(f params.Field) string {
	return cmp.Or(strings.Join(p.query[f.Name], ","), f.Default)
}

func (p *page) chosen(f params.Field, choice string) bool {
	return slices.Contains(strings.Split(p.value(f), ","), choice)
}

func (p *page) faultOf(name string) string {
	if i := slices.IndexFunc(p.faults, func(f fault) bool { return f.name == name }); i >= 0 {
		return p.faults[i].message
	}
	return ""
}

func (p *page) labelOf(name string) string {
	if i := slices.IndexFunc(p.fields, func(f params.Field) bool { return f.Name == name }); i >= 0 {
		return p.fields[i].Label
	}
	return ""
}

// piece is plain text, or the flag of a field.
type piece struct{ text, field string }

var flagInText = regexp.MustCompile(`--[a-z]+(-[a-z]+)*`)

func (p *page) splitAtFlags(text string) (pieces []piece) {
	done := 0
	for _, at := range flagInText.FindAllStringIndex(text, -1) {
		name := text[at[0]+len("--") : at[1]]
		if slices.ContainsFunc(p.fields, func(f params.Field) bool { return f.Name == name && f.Group != sim.CommandLineOnly }) {
			pieces, done = append(pieces, piece{text: text[done:at[0]]}, piece{text[at[0]:at[1]], name}), at[1]
		}
	}
	return append(pieces, piece{text: text[done:]})
}

// hint is the placeholder on a page, where a word such as FILE or N would say nothing.
func hint(f params.Field) string {
	if f.Placeholder == strings.ToUpper(f.Placeholder) && !strings.ContainsAny(f.Placeholder, "0123456789") {
		return ""
	}
	return f.Placeholder
}

// priceLenders lists the regions whose prices this one could borrow, if it has none of its own.
func (f frame) priceLenders() []string {
	if len(f.region.Prices) > 0 && !f.scope.Has("prices-from") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.snapshot.RegionNames()), func(name string) bool {
		region, err := f.snapshot.Region(name)
		return err != nil || len(region.Prices) == 0
	})
}
