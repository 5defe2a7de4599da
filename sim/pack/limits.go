package pack

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/pack/layout"
	"github.com/headroom/headroom/sim/quota"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/solver"
)

// limit is a quota or, with no code, the limit of a pool on one resource.
type limit struct {
	quota.Balance
	// Weights are by class, and Most is what the plan may use.
	Weights []int64
	Most    int64
	// amount words a pool's limit as a manifest would.
	amount func(int64) string
}

// addLimits keeps the plan within what is left of each known quota. Unless today's nodes are kept, what
// they use counts as free.
func (q *Question) addLimits(p *layout.Problem, rules []*rule) {
	find := func(b quota.Balance, most int64) *limit {
		at := slices.IndexFunc(q.limits, func(l limit) bool { return l.Name == b.Name })
		if at < 0 {
			at, q.limits = len(q.limits), append(q.limits, limit{Balance: b, Weights: make([]int64, len(q.Classes)), Most: most})
		}
		return &q.limits[at]
	}
	account := quota.Of(q.region)
	for t, c := range q.Classes {
		for d := range resource.NumDims {
			if most, set := c.pool.Limits[d]; set {
				unit := max(1, int64(1/d.Scaled(1)))
				name := d.Unit()
				if d == resource.CPU {
					unit, name = resource.Core, "vCPUs"
				}
				b := quota.Balance{Name: fmt.Sprintf("of %s %s on %s", c.pool.Kind(), c.pool.Name, d.Noun()), Unit: name, Limit: new(most.Amount / unit)}
				l := find(b, *b.Limit)
				l.Weights[t], l.amount = resource.CeilDiv(c.Capacity[d], unit), func(n int64) string { return d.Amount(n * unit) }
			}
		}
		if len(q.region.Quotas) == 0 {
			continue
		}
		for _, b := range account.Room(c.Offer, c.market).Quotas {
			if b.Limit != nil {
				find(b, *cmp.Or(b.Left, b.Limit)).Weights[t] = b.Takes(c.Offer)
			}
		}
		// A full quota must not send plain work to accelerators that nothing asks for.
		wanted := func(r *rule) bool {
			return r.allows(t) && (r.first.Accelerated() && c.hasDevicesFor(r.first) || !q.hasPlainClass(r))
		}
		if c.accelerated() && len(q.Types) == 0 && !slices.ContainsFunc(rules, wanted) {
			p.Classes[t].OnSale = false
		}
	}
	for at := range q.limits {
		l := &q.limits[at]
		for _, g := range q.today.groups {
			if !q.KeepNodes {
				l.Most = min(*l.Limit, l.Most+g.Nodes*l.Weights[g.Class])
			}
		}
		p.Limits = append(p.Limits, solver.Limit{Weights: l.Weights, Most: l.Most})
	}
}

// uses is how much of a limit a plan buys.
func (q *Question) uses(l *limit, plan *layout.Plan) (used int64) {
	for _, g := range plan.Groups {
		if !q.Classes[g.Class].owned {
			used += g.Nodes * l.Weights[g.Class]
		}
	}
	return used
}

// limitFindings name each limit that a plan without limits passes. They are errors if the plan fails by them.
func (q *Question) limitFindings(plan, unlimited *layout.Plan) (findings []report.Finding, raise []string) {
	for at := range q.limits {
		l := &q.limits[at]
		need := q.uses(l, unlimited)
		if need <= l.Most {
			continue
		}
		wanted := *l.Limit + need - l.Most
		f := report.Finding{
			Level: report.Error, Code: "quota", Need: &need, Have: &l.Most,
			Message: fmt.Sprintf("The quota %s (%s) leaves %s %s, and the best plan takes %s.", l.Name, l.Code, resource.Count(l.Most), l.Unit, resource.Count(need)),
			Fix:     fmt.Sprintf("Ask for a limit of %s: `%s`", resource.Count(wanted), l.Request(q.region.Name, wanted)),
		}
		if l.Code == "" {
			f.Code, f.Fix = "pool-limit", "Raise it."
			f.Message = fmt.Sprintf("The limit %s is %s, and the best plan takes %s.", l.Name, l.amount(l.Most), l.amount(need))
			raise = append(raise, fmt.Sprintf("the limit %s to %s", l.Name, l.amount(need)))
		} else {
			raise = append(raise, fmt.Sprintf("the quota %s to %s %s", l.Name, resource.Count(wanted), l.Unit))
		}
		if !plan.Whole() {
			findings = append(findings, f)
		}
	}
	return findings, raise
}

// quotaNote says what is not known of the quotas that a plan draws on.
func (q *Question) quotaNote(plan *layout.Plan) []report.Finding {
	for at := range q.limits {
		if l := &q.limits[at]; l.Code != "" && l.Left == nil && q.uses(l, plan) > 0 {
			return []report.Finding{{Level: report.Unknown, Code: "quota", Message: fmt.Sprintf("The snapshot lacks what is used of the quota %s, so the plan takes all of it to be free.", l.Name)}}
		}
	}
	if len(q.region.Quotas) == 0 && q.machines == nil {
		return []report.Finding{{Level: report.Info, Code: "quota", Message: "Quotas are not checked: the snapshot has none."}}
	}
	return nil
}
