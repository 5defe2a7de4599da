package types

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/quota"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload/reader"
)

// Describe is the options of `headroom describe`.
type Describe struct {
	Type string `arg:"" optional:"" name:"type" label:"Instance type" placeholder:"p5.48xlarge" suggest:"types" help:"The type to describe."`

	node.Options `embed:"" group:"Node set-up"`
	reader.Files `embed:"" group:"Your own nodes"`
}

// Description is one type, and its terms in every region that sells it or may.
type Description struct {
	*Type
	Regions []Sale `json:"regions"`
}

// Sale is a type's terms in one region.
type Sale struct {
	Region      string          `json:"region"`
	Zones       []string        `json:"zones"` // empty if they are unknown
	USDPerHour  *resource.Money `json:"usd_per_hour"`
	SpotPerHour *resource.Money `json:"spot_usd_per_hour"`
}

// Run describes the type.
func (p *Describe) Run(_ context.Context, snapshot *catalog.Snapshot, region *catalog.Region) (*report.Report, error) {
	if p.Type == "" {
		return nil, params.Missing("give an instance type")
	}
	offer, err := region.FindType(p.Type)
	if err != nil {
		return nil, &params.Error{Name: "type", Err: err, Positional: true}
	}
	options := p.Options
	if offer.HyperPod {
		options.Platform = cmp.Or(options.Platform, node.HyperPod)
	}
	t := shelf{region, options.Model(region, p.Set()), quota.Of(region), catalog.OnDemand}.describe(offer)
	res := &Description{Type: t}
	regions, err := snapshot.Regions()
	if err != nil {
		return nil, err
	}
	res.Regions = sales(regions, offer)

	where := fmt.Sprintf("%d of %s in %s", len(t.Zones), resource.Plural(len(region.Zones), "zone"), region.Name)
	named := []report.Option{{Name: "type", Value: t.Name}}
	r := &report.Report{
		Result: res,
		Answer: fmt.Sprintf("%s is sold in %s, and in %d of the snapshot's %s.", t.Name, where, len(res.Regions), resource.Plural(len(snapshot.RegionNames()), "region")),
		Figures: []report.Figure{
			{Label: "vCPUs", Value: resource.Count(offer.VCPUs), Note: offer.ProcessorText()},
			{Label: "Memory", Value: resource.SizeText(t.Nominal[resource.Memory]), Note: resource.SizeText(t.Allocatable[resource.Memory]) + " allocatable"},
			report.CostFigure("On-demand price", t.USDPerHour),
			{Label: "Quota left", Value: report.Known(t.QuotaLeft).Text, Note: "on-demand instances"},
		},
		Sections: []report.Section{zonesSection(region, t), regionsSection(res.Regions, region.Name), sideBySide("specification", "Specification", []*Type{t})},
		Next: []report.Next{
			{Title: "What is left for pods", Link: report.Link{Simulation: "node", Set: named}},
			{Title: "Its quota", Link: report.Link{Simulation: "quotas", Set: named}},
			{Title: "Types like it", Link: report.Link{Simulation: "types", Set: []report.Option{{Name: "base-instance-type", Value: offer.Name}}}},
		},
	}
	if region.Sources[catalog.SourceOfferings].Status != catalog.Complete {
		r.Add(report.Finding{Level: report.Unknown, Code: "zone", Message: "The snapshot does not have all the offerings of " + region.Name + "."})
	}
	return r, nil
}

func sales(regions []*catalog.Region, asked catalog.Offer) []Sale {
	all := []Sale{}
	for _, region := range regions {
		offer := region.Offer(asked.InstanceType)
		if asked.HyperPod {
			offer = offer.OnHyperPod()
		}
		if _, listed := region.Markets[offer.Name]; !offer.Unsold && (listed || len(offer.Zones) > 0) {
			all = append(all, Sale{region.Name, append([]string{}, offer.Zones...), offer.Price, region.PriceIn(offer, catalog.Spot)})
		}
	}
	return all
}

func zonesSection(region *catalog.Region, t *Type) report.Section {
	s := report.Section{ID: "zones", Title: "Zones of " + region.Name, Note: "That a zone sells a type does not mean that it has one free."}
	s.Table.Columns = []report.Column{{Title: "Zone ID"}, {Title: "Your name for it"}, {Title: "Sold"}, {Title: "Spot", Unit: "USD/h", Numeric: true}}
	for _, zone := range region.Zones {
		sold, spot := report.Cell{Text: "no", Level: report.Error}, report.Cell{}
		if slices.Contains(t.Zones, zone.ID) {
			sold, spot = report.Text("yes"), report.NotKnown
		} else if region.Sources[catalog.SourceOfferings].Status != catalog.Complete {
			sold = report.NotKnown
		}
		if price, known := region.SpotPrices[t.Name][zone.ID]; known {
			spot = report.Price(&price)
		}
		name := report.NotKnown
		if zone.Name != "" {
			name = report.Text(zone.Name)
		}
		s.Table.Append(report.Text(zone.ID), name, sold, spot)
	}
	return s
}

func regionsSection(sales []Sale, current string) report.Section {
	s := report.Section{ID: "regions", Title: "Regions that sell it"}
	s.Table.Columns = []report.Column{
		{Title: "Region"}, {Title: "Zone IDs", Wrap: true}, {Title: "Price", Unit: "USD/h", Numeric: true}, {Title: "Spot", Unit: "USD/h", Numeric: true},
	}
	for _, sale := range sales {
		s.Table.Rows = append(s.Table.Rows, report.Row{Strong: sale.Region == current, Cells: []report.Cell{
			{Text: sale.Region, Link: report.Setting("region", sale.Region)}, report.Text(strings.Join(sale.Zones, " ")),
			report.Price(sale.USDPerHour), report.Price(sale.SpotPerHour),
		}})
	}
	return s
}
