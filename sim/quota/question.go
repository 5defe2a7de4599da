package quota

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
)

// Params are the options of `headroom quotas`.
type Params struct {
	Type   string         `arg:"" optional:"" name:"type" label:"Instance type" placeholder:"g6.2xlarge" suggest:"types" help:"How many more of this type fit. Start it with ml. for HyperPod."`
	Market catalog.Market `name:"market" label:"Market" default:"on-demand" choices:"on-demand,spot" help:"Each has quotas of its own."`
}

// Result is every quota, and the room for the type if one was given.
type Result struct {
	Quotas []Balance `json:"quotas"`
	Type   string    `json:"type,omitempty"`
	Room   *Room     `json:"room,omitempty"`
}

// Run sets use against each limit.
func (p *Params) Run(_ context.Context, _ *catalog.Snapshot, region *catalog.Region) (*report.Report, error) {
	account := Of(region)
	res := &Result{Quotas: account.All()}
	slices.SortStableFunc(res.Quotas, func(a, b Balance) int { return cmp.Compare(b.fullness(), a.fullness()) })
	r := &report.Report{Result: res, Answer: overview(region, res.Quotas)}
	var named []Balance
	if p.Type != "" {
		offer, err := region.FindType(p.Type)
		if err != nil {
			return nil, &params.Error{Name: "type", Err: err, Positional: true}
		}
		res.Type, res.Room = offer.Title(), new(account.Room(offer, p.Market))
		p.reportRoom(r, region, offer, *res.Room)
		named = res.Room.Quotas
	}
	r.Add(account.findings(res.Quotas)...)
	r.Sections = []report.Section{section(res.Quotas, named)}
	return r, nil
}

// fullness is the share used. Quotas that are unknown or zero come after all others.
func (b Balance) fullness() float64 {
	switch {
	case b.Limit == nil:
		return -3
	case b.Used != nil && *b.Used > 0:
		return float64(*b.Used) / float64(max(1, *b.Limit))
	case *b.Limit == 0:
		return -2
	default:
		return 0
	}
}

func overview(region *catalog.Region, fullestFirst []Balance) string {
	switch b := fullestFirst[0]; {
	case b.Limit == nil:
		return fmt.Sprintf("The snapshot has no quotas for %s.", region.Name)
	case b.Used == nil:
		return fmt.Sprintf("The snapshot has the limits of %s, but not what is used of them.", region.Name)
	default:
		return fmt.Sprintf("The fullest quota in %s is %s: %s of %s %s are in use.",
			region.Name, b.Name, resource.Count(*b.Used), resource.Count(*b.Limit), b.Unit)
	}
}

func (p *Params) reportRoom(r *report.Report, region *catalog.Region, offer catalog.Offer, room Room) {
	what := fmt.Sprintf("%s %s", p.Market, offer.Title())
	if len(room.Quotas) == 0 {
		r.Answer = fmt.Sprintf("Unknown: headroom knows no vCPU quota for %s.", what)
		return
	}
	b := slices.MinFunc(room.Quotas, func(a, b Balance) int {
		most := func(b Balance) int64 { return *cmp.Or(b.Left, b.Limit, new(int64(math.MaxInt64))) }
		return cmp.Compare(most(a), most(b))
	})
	switch {
	case room.Instances != nil && *room.Instances == 1:
		r.Answer = fmt.Sprintf("1 more %s fits in the quota %s.", what, b.Name)
	case room.Instances != nil:
		r.Answer = fmt.Sprintf("%s more %s fit in the quota %s.", resource.Count(*room.Instances), what, b.Name)
	case room.AtMost != nil:
		r.Answer = fmt.Sprintf("Unknown: the quota %s allows %s %s in all, but the snapshot lacks some of what counts against that.", b.Name, resource.Count(*room.AtMost), what)
	default:
		r.Answer = fmt.Sprintf("Unknown: the snapshot lacks the quota %s, which limits %s.", b.Name, what)
	}
	figure := func(label string, n *int64, note string) report.Figure {
		return report.Figure{Label: label, Value: report.Known(n).Text, Note: note}
	}
	r.Figures = []report.Figure{
		figure("Limit", b.Limit, b.Unit), figure("In use", b.Used, b.Unit), figure("Left", b.Left, b.Unit),
		figure("More that fit", room.Instances, "of "+resource.Plural(offer.VCPUs, "vCPU")+" each"),
	}
	if offer.Unsold {
		r.Add(report.Finding{Level: report.Warning, Code: "zone", Message: fmt.Sprintf("No zone of %s sells %s.", region.Name, offer.Name)})
	}
	for _, reservation := range region.Reservations {
		if !offer.HyperPod && p.Market == catalog.OnDemand && reservation.Type == offer.Name && reservation.State == "active" && reservation.Available > 0 {
			r.Add(report.Finding{Level: report.Info, Code: "reservation", Message: fmt.Sprintf("%s in %s has room for %d more, which need no further quota.",
				reservation.ID, reservation.ZoneID, reservation.Available)})
		}
	}
	if room.Instances != nil && *room.Instances == 0 && b.Used != nil && b.Code != "" {
		need := *b.Used + b.Takes(offer)
		r.Add(report.Finding{
			Level: report.Warning, Code: "quota", Need: &need, Have: b.Limit,
			Message: fmt.Sprintf("One more needs a limit of %s %s.", resource.Count(need), b.Unit),
		})
		r.Snippets = []report.Snippet{{Title: "Ask for one more", Language: "sh", Text: b.Request(region.Name, need)}}
	}
}

func (a *Account) findings(all []Balance) []report.Finding {
	var findings []report.Finding
	for _, name := range []catalog.SourceName{catalog.SourceQuotas, catalog.SourceInstances, catalog.SourceReservations} {
		if source := a.region.Sources[name]; source.Status != catalog.Complete {
			findings = append(findings, report.Finding{
				Level: report.Unknown, Code: string(name), Message: fmt.Sprintf("The source %s is %s.", name, cmp.Or(source.Status, catalog.Unknown)),
			})
			if source.Detail != "" {
				findings[len(findings)-1].Message += " Reason: " + strings.TrimSuffix(source.Detail, ".") + "."
			}
		}
	}
	if len(a.region.Quotas) == 0 {
		findings = []report.Finding{{
			Level: report.Unknown, Code: string(catalog.SourceQuotas), Message: "Quotas belong to an account.",
			Fix: "Take a snapshot of yours with `headroom snapshot create`, or look at the made-up one with --snapshot example.",
			Try: &report.Link{Set: []report.Option{{Name: "snapshot", Value: "example"}, {Name: "region"}, {Name: "prices-from"}}},
		}}
	}
	if slices.ContainsFunc(all, func(b Balance) bool { return b.Default }) {
		findings = append(findings, report.Finding{Level: report.Info, Code: "default-quota", Message: "A limit marked as a default is AWS's starting value; the account has no applied one."})
	}
	if len(a.Unclassed) > 0 {
		findings = append(findings, report.Finding{Level: report.Unknown, Code: "quota-class", Message: fmt.Sprintf("The quota of %s is not known, so their use is in none of these.", suggest.Some(a.Unclassed))})
	}
	return findings
}

func section(all, named []Balance) report.Section {
	s := report.Section{ID: "quotas", Title: "Used against limit", Note: "On-demand use includes the full size of the account's own capacity reservations."}
	s.Table.Columns = []report.Column{
		{Title: "Quota"}, {Title: "Used", Numeric: true}, {Title: "Limit", Numeric: true}, {Title: "Left", Numeric: true},
		{Title: "Share", Unit: "%", Numeric: true}, {Title: "Unit"}, {Title: "Code"},
	}
	chart := report.Stacks{Name: "Used", Unit: "Share of the limit (%)", Max: 100, Series: []report.StackSeries{
		{Part: report.Requested, Name: "Used"}, {Part: report.Idle, Name: "Left"},
	}}
	for _, b := range all {
		limit, share := report.Known(b.Limit), report.Cell{}
		if b.Default {
			limit.Text += " (default)"
		}
		if b.Left != nil && *b.Limit > 0 {
			share = report.Percent(b.fullness())
		}
		if b.Left != nil && *b.Limit > 0 && *b.Used > 0 {
			chart.Categories = append(chart.Categories, b.Name)
			chart.Series[0].Values = append(chart.Series[0].Values, min(100, share.Value))
			chart.Series[1].Values = append(chart.Series[1].Values, max(0, 100-share.Value))
		}
		s.Table.Rows = append(s.Table.Rows, report.Row{
			Strong: slices.ContainsFunc(named, func(other Balance) bool { return other.Name == b.Name }),
			Cells:  []report.Cell{report.Text(b.Name), report.Known(b.Used), limit, report.Known(b.Left), share, report.Text(b.Unit), report.Text(b.Code)},
		})
	}
	if len(chart.Categories) > 0 {
		s.Charts = []report.Chart{chart}
	}
	return s
}
