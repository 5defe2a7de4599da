package checks

import (
	"fmt"
	"strings"

	"github.com/headroom/headroom/resource"
)

func (r *run) checkLimits() {
	for _, l := range r.limits {
		if l.most > 0 {
			r.Checks = append(r.Checks, r.judge(l))
		}
	}
}

func (r *run) judge(l *limit) Check {
	name := l.Name
	c := Check{Code: l.code, Subject: name, Status: Pass, Key: l.key, Need: &l.most, Most: l.most, Have: l.Left, Unit: l.Unit}
	title := "the " + name
	if strings.HasPrefix(name, "subnet-") {
		title = name
	} else if l.code == QuotaCode {
		title = strings.TrimSuffix(fmt.Sprintf("the quota %s (%s)", name, l.Code), " ()")
	}
	need := resource.Count(l.most)
	if l.least < l.most {
		need = resource.Count(l.least) + " to " + need
	}
	need += " " + l.Unit
	switch {
	case l.least > l.bound():
		c.Status, c.Need, c.Have = Fail, &l.least, new(l.bound())
		c.Message = fmt.Sprintf("The launch needs %s of %s, which has %s left.", need, title, resource.Count(l.bound()))
	case l.Left == nil:
		c.Status, c.Message = Unknown, fmt.Sprintf("Not checked: the launch needs %s of %s, and the snapshot lacks what is left.", need, title)
		key := l.key
		if strings.EqualFold(key, l.Code) {
			key = l.Code // as AWS spells it: a small L reads as an I
		}
		c.Fix = fmt.Sprintf("Type it in with --have %s=N.", key)
	case l.most > *l.Left:
		c.Status, c.Fix = Unknown, "Give --pods-per-node for a closer figure."
		c.Message = fmt.Sprintf("Not checked: by its pods, the launch needs %s of %s, which has %s left.", need, title, resource.Count(*l.Left))
	default:
		c.Message = fmt.Sprintf("It needs %s, and %s are left.", need, resource.Count(*l.Left))
	}
	if l.freed > 0 {
		c.Afterwards = new(*c.Need - l.freed)
		if *c.Afterwards < 0 {
			c.Message += fmt.Sprintf(" That is while both fleets run; afterwards %s fewer are in use than now.", resource.Count(-*c.Afterwards))
		} else {
			c.Message += fmt.Sprintf(" That is while both fleets run; afterwards it is %s.", resource.Count(*c.Afterwards))
		}
	}
	if l.code == SubnetCode && c.Status != Pass {
		if prefix := SmallestCIDR(l.most); prefix > 0 {
			c.Fix = strings.TrimSpace(fmt.Sprintf("An empty /%d would do. %s", prefix, c.Fix))
		} else {
			c.Fix = "No one subnet is that large: use several."
		}
	}
	if c.Status == Fail {
		r.remedy(l, &c)
	}
	return c
}

func (r *run) remedy(l *limit, c *Check) {
	switch l.code {
	case QuotaCode:
		if c.Ask = *c.Need; l.Used != nil {
			c.Ask += *l.Used
		}
		c.Fix = fmt.Sprintf("Ask for a limit of %s", resource.Count(c.Ask))
		if l.Used == nil && l.key != PerClusterKey {
			c.Fix += ", plus what is in use"
		}
		if c.Fix += "."; l.Code != "" {
			c.Command = l.Request(r.Region.Name, c.Ask)
			c.Fix = strings.TrimSuffix(c.Fix, ".") + ": `" + c.Command + "`"
		}
		if l.Default {
			c.Message += " That is AWS's default, which it may have raised since."
		}
	case PlanCode, ReservationCode:
		c.Fix = "Launch fewer in it, and the rest as a group of their own."
	}
	if c.Afterwards != nil && *c.Afterwards <= *c.Have && *c.Have > 0 {
		c.Fix += fmt.Sprintf(" Or move in %d steps, ending old nodes after each.", resource.CeilDiv(*c.Need, *c.Have))
	}
}
