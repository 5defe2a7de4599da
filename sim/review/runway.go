package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/checks"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// Runway is fleets that run together, grown month by month with their present mix of types.
type Runway struct {
	Months []Month `json:"months"`
	// Limits are in the order in which they run out, and then by how full they get.
	Limits []*Limit `json:"limits"`

	growing bool
	unknown []string
}

// Month is the fleets at one time. The first is the snapshot's.
type Month struct {
	Date        string          `json:"month"`
	Nodes       int64           `json:"nodes"`
	USDPerMonth *resource.Money `json:"usd_per_month"`
}

// Limit is a quota, a subnet, reserved capacity or a pool's maximum.
type Limit struct {
	Name string `json:"name"`
	Code string `json:"code"`
	Unit string `json:"unit,omitempty"`
	Have int64  `json:"have"`
	// Needs are by month. RunsOut counts months, and is nil if the limit lasts.
	Needs   []int64 `json:"needs"`
	RunsOut *int64  `json:"runs_out_in_months"`
	// Fix is what would last to the end.
	Fix string `json:"fix,omitempty"`

	// doubtful is set if, at first, only the top of a range of needs is too much.
	doubtful bool
}

func (l *Limit) exceeded() bool { return l.RunsOut != nil && *l.RunsOut == 0 }

func (l *Limit) fullness(month int) float64 { return float64(l.Needs[month]) / float64(max(1, l.Have)) }

// project takes the fleets to come on top of what the snapshot has running, less what they replace or keep.
func project(ctx context.Context, outcomes []*Outcome, g growth, months int64) (*Runway, error) {
	first := outcomes[0]
	for _, o := range outcomes {
		if o.Spend == nil {
			return nil, fmt.Errorf("%s buys nothing", o.Name)
		} else if !o.sharesLimits(first) {
			return nil, errors.New("scenarios that share limits must have one snapshot and one region")
		}
	}
	if err := checkItems(outcomes, g); err != nil {
		return nil, err
	}
	r := &Runway{Limits: []*Limit{}, growing: len(g) > 0}
	start, fleets := first.snapshot.TakenAt, make([][]workload.Cluster, len(outcomes))
	for i, o := range outcomes {
		fleets[i] = o.fleet()
	}
	for m := int64(0); m <= months && (m == 0 || r.growing) && ctx.Err() == nil; m++ {
		at := time.Date(start.Year(), start.Month()+time.Month(m), min(start.Day(), 28), 12, 0, 0, 0, time.UTC)
		month := Month{Date: at.Format("2006-01"), USDPerMonth: new(resource.Money(0))}
		together := checks.Launch{Region: first.scenario.Region(), At: at, Settled: true, Have: map[string]int64{}}
		for i, o := range outcomes {
			clusters := o.grow(fleets[i], g, m)
			for _, c := range clusters {
				if m > 0 && slices.ContainsFunc(c.Groups, func(g workload.Group) bool { return g.Count >= resource.MaxCount }) {
					return nil, fmt.Errorf("by %s the fleet passes the limit of %s nodes; follow fewer months", month.Date, resource.Count(resource.MaxCount))
				}
			}
			fleets[i] = clusters
			nodes, worth := o.size(clusters)
			if _, base := o.size(o.fleet()); o.Monthly() == nil {
				month.USDPerMonth = nil
			} else if month.USDPerMonth != nil {
				factor := g.factor("", m) // without nodes, as on Fargate
				if base > 0 {
					factor = worth / base
				}
				*month.USDPerMonth += resource.Money(math.Round(min(float64(*o.Monthly())*factor, 1e16)))
			}
			for _, n := range nodes {
				month.Nodes += n
			}
			for _, c := range o.Spend.Caps {
				r.noteCap(c, nodes, m, len(outcomes) > 1, o.Name)
			}
			together.Clusters, together.Replaces = append(together.Clusters, clusters...), slices.Concat(together.Replaces, o.Launch.Replaces, o.Spend.Kept)
			if maps.Copy(together.Have, o.Have); o.At.After(at) {
				together.At = o.At
			}
		}
		r.Months = append(r.Months, month)
		for _, c := range together.Run().Checks {
			r.noteCheck(c, m)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	last := len(r.Months) - 1
	for _, l := range r.Limits {
		l.Needs = append(l.Needs, make([]int64, len(r.Months)-len(l.Needs))...)
	}
	slices.SortStableFunc(r.Limits, func(a, b *Limit) int {
		never := new(int64(math.MaxInt64))
		return cmp.Or(cmp.Compare(*cmp.Or(a.RunsOut, never), *cmp.Or(b.RunsOut, never)), cmp.Compare(b.fullness(last), a.fullness(last)))
	})
	return r, nil
}

// note records a limit's need in a month.
func (r *Runway) note(l Limit, month, need int64, out bool, fix string) {
	at := slices.IndexFunc(r.Limits, func(known *Limit) bool { return known.Name == l.Name })
	if at < 0 {
		at, r.Limits = len(r.Limits), append(r.Limits, &l)
	}
	known := r.Limits[at]
	known.Needs = append(known.Needs, make([]int64, int(month)+1-len(known.Needs))...)
	if known.Needs[month] = max(known.Needs[month], need); out {
		known.RunsOut, known.Fix = cmp.Or(known.RunsOut, &month), fix
	}
}

func (r *Runway) noteCap(c report.Cap, nodes map[string]int64, month int64, several bool, scenario string) {
	var need int64
	for name, n := range nodes {
		need += n * c.Takes[name]
	}
	if several {
		c.Name += " in " + scenario
	}
	r.note(Limit{Name: c.Name, Code: "pool-limit", Unit: c.Unit, Have: c.Most}, month, need, need > c.Most, fmt.Sprintf("Raise it to %s %s.", resource.Count(need), c.Unit))
}

// noteCheck takes a range of needs at its top, as a warning is better early.
func (r *Runway) noteCheck(c checks.Check, month int64) {
	switch reserved := c.Code == checks.PlanCode || c.Code == checks.ReservationCode; {
	case c.Key != "" && c.Have != nil:
		fix := c.Fix
		if c.Code == checks.SubnetCode && checks.SmallestCIDR(c.Most) > 0 {
			fix = "Add a subnet. " + fix
		}
		if c.Status == checks.Unknown {
			fix += " The need is that of nodes full of pods."
		}
		r.note(Limit{Name: c.Subject, Code: c.Code, Unit: c.Unit, Have: *c.Have, doubtful: c.Status == checks.Unknown}, month, c.Most, c.Status != checks.Pass, fix)
	case c.Key != "" && !slices.Contains(r.unknown, c.Subject):
		r.unknown = append(r.unknown, c.Subject)
	case c.Key == "" && reserved && c.Status == checks.Fail:
		r.note(Limit{Name: c.Subject, Code: c.Code}, month, 0, true, "It has ended by then, or does not suit: reserve anew.")
	}
}
