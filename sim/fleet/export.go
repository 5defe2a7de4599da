package fleet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/asg"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/workload"
)

// deployed is the cluster with the studied resource as ParallelCluster can have it. That has neither an
// on-demand share nor limits on a type, so those become a queue and compute resources of their own.
func (q *question) deployed() workload.Cluster {
	c := q.cluster
	c.Groups = nil
	for i := range q.cluster.Groups {
		if g := &q.cluster.Groups[i]; g == q.group {
			c.Groups = append(c.Groups, q.divided()...)
		} else {
			c.Groups = append(c.Groups, *g)
		}
	}
	return c
}

func (q *question) divided() (groups []workload.Group) {
	rest := *q.group
	whole, _ := q.asGroup(nil, "")
	if units := whole.OnDemandUnits(); rest.Market == catalog.Spot && units > 0 {
		sure := rest
		sure.Queue, sure.Market, sure.Strategy, sure.SpotPrice = shortName(rest.Queue, "on-demand"), catalog.OnDemand, q.OnDemandStrategy, 0
		sure.Count, sure.Min = units, min(units, rest.Min)
		groups, rest.Count, rest.Min = append(groups, sure), rest.Count-units, rest.Min-sure.Min
	}
	if rest.Count == 0 && len(groups) > 0 {
		return groups
	}
	shared := rest
	shared.Types = nil
	for _, name := range rest.Types {
		least, hasLeast := q.Least.Of(name)
		most, capped := q.Most.Of(name)
		if !capped {
			shared.Types = append(shared.Types, name)
			most = least
		}
		if own := rest; (hasLeast || capped) && min(most, shared.Count) > 0 {
			own.Name, own.Types, own.Count = shortName("", strings.ReplaceAll(name, ".", "-")), []string{name}, min(most, shared.Count)
			own.Min = min(least, own.Count)
			groups, shared.Count, shared.Min = append(groups, own), shared.Count-own.Count, max(0, shared.Min-own.Min)
		}
	}
	if len(groups) == 0 || len(shared.Types) > 0 && shared.Count > 0 {
		groups = append(groups, shared)
	}
	return groups
}

// shortName keeps to ParallelCluster's 25 characters.
func shortName(start, end string) string {
	end = end[:min(len(end), 25)]
	return strings.TrimPrefix(start[:max(0, min(len(start), 24-len(end)))]+"-"+end, "-")
}

type enabled struct {
	Enabled bool `yaml:"Enabled"`
}

type instance struct {
	Type string `yaml:"InstanceType"`
}

type networking struct {
	SubnetID  string   `yaml:"SubnetId,omitempty"`
	SubnetIDs []string `yaml:"SubnetIds,omitempty"`
	PublicIP  bool     `yaml:"AssignPublicIp,omitempty"`
	Placement *enabled `yaml:"PlacementGroup,omitempty"`
}

type computeResource struct {
	Name        string     `yaml:"Name"`
	Type        string     `yaml:"InstanceType,omitempty"`
	Instances   []instance `yaml:"Instances,omitempty"`
	Min         int64      `yaml:"MinCount"`
	Max         int64      `yaml:"MaxCount"`
	SpotPrice   float64    `yaml:"SpotPrice,omitempty"`
	NoSMT       bool       `yaml:"DisableSimultaneousMultithreading,omitempty"`
	Schedulable *int64     `yaml:"SchedulableMemory,omitempty"`
	EFA         enabled    `yaml:"Efa,omitempty"`
	Networking  networking `yaml:"Networking,omitempty"`
	Target      struct {
		ID    string `yaml:"CapacityReservationId,omitempty"`
		Group string `yaml:"CapacityReservationResourceGroupArn,omitempty"`
	} `yaml:"CapacityReservationTarget,omitempty"`
}

type queue struct {
	Name       string            `yaml:"Name"`
	Capacity   string            `yaml:"CapacityType"`
	Strategy   string            `yaml:"AllocationStrategy,omitempty"`
	Networking networking        `yaml:"Networking"`
	Resources  []computeResource `yaml:"ComputeResources"`
}

type storage struct {
	Name     string `yaml:"Name"`
	Type     string `yaml:"StorageType"`
	MountDir string `yaml:"MountDir"`
	Lustre   struct {
		ID  string `yaml:"FileSystemId,omitempty"`
		GiB int64  `yaml:"StorageCapacity,omitempty"`
	} `yaml:"FsxLustreSettings"`
}

type configuration struct {
	Region string `yaml:"Region"`
	Image  struct {
		OS string `yaml:"Os"`
	} `yaml:"Image"`
	Head struct {
		Type       string     `yaml:"InstanceType"`
		Networking networking `yaml:"Networking"`
	} `yaml:"HeadNode"`
	Scheduling struct {
		Scheduler string `yaml:"Scheduler"`
		Scaling   string `yaml:"ScalingStrategy,omitempty"`
		Settings  struct {
			Memory bool `yaml:"EnableMemoryBasedScheduling,omitempty"`
		} `yaml:"SlurmSettings,omitempty"`
		Queues []queue `yaml:"SlurmQueues"`
	} `yaml:"Scheduling"`
	Storage []storage `yaml:"SharedStorage,omitempty"`
}

// subnets are the group's own or, for zones, one of the account's or a name to replace.
func (q *question) subnets(g *workload.Group) []string {
	ids := slices.Clone(g.Subnets)
	for _, zone := range g.Zones {
		best := catalog.Subnet{ID: "subnet-in-" + zone}
		for _, s := range q.region.Subnets {
			if s.ZoneID == zone && !s.Public && s.FreeAddresses > best.FreeAddresses {
				best = s
			}
		}
		ids = append(ids, best.ID)
	}
	if len(ids) == 0 {
		return []string{"subnet-of-yours"}
	}
	return ids
}

func (q *question) configuration(c *workload.Cluster) (out configuration) {
	out.Region, out.Image.OS = q.region.Name, cmp.Or(c.OS, "alinux2023")
	out.Scheduling.Scheduler, out.Scheduling.Scaling, out.Scheduling.Settings.Memory = "slurm", c.Scaling, c.MemoryScheduling
	out.Head.Type, out.Head.Networking.SubnetID = "c6i.xlarge", q.subnets(q.group)[0]
	if q.offers[0].Arch == catalog.ARM {
		out.Head.Type = "c7g.xlarge"
	}
	for i := range c.Groups {
		g := &c.Groups[i]
		if g.Role == workload.Head {
			out.Head.Type, out.Head.Networking.SubnetID = g.Types[0], q.subnets(g)[0]
		}
		if g.Role != "" {
			continue
		}
		queues := &out.Scheduling.Queues
		at := slices.IndexFunc(*queues, func(known queue) bool { return known.Name == g.Queue })
		if at < 0 {
			at, *queues = len(*queues), append(*queues, queue{Name: g.Queue})
		}
		// The studied resource decides what its queue has for all.
		if each := &(*queues)[at]; len(each.Resources) == 0 || g.Name == q.group.Name {
			each.Capacity = map[catalog.Market]string{catalog.OnDemand: "ONDEMAND", catalog.Spot: "SPOT", catalog.CapacityBlock: "CAPACITY_BLOCK"}[g.Market]
			each.Strategy, each.Networking = g.Strategy, networking{SubnetIDs: q.subnets(g), PublicIP: g.PublicIP}
		}
		(*queues)[at].Resources = append((*queues)[at].Resources, resourceOf(g))
	}
	for i, fsx := range c.FSx {
		s := storage{Name: "fsx" + strings.Repeat("x", i), Type: "FsxLustre", MountDir: fsx.MountDir}
		s.Lustre.ID, s.Lustre.GiB = fsx.ID, fsx.GiB
		out.Storage = append(out.Storage, s)
	}
	return out
}

func resourceOf(g *workload.Group) computeResource {
	r := computeResource{Name: g.Name, Min: g.Min, Max: g.Count, SpotPrice: g.SpotPrice.USD(), NoSMT: g.NoSMT, Schedulable: g.SchedulableMiB, EFA: enabled{g.EFA}}
	if g.Placement != nil || g.EFA {
		r.Networking.Placement = &enabled{g.Placement != nil && *g.Placement}
	}
	if r.Target.ID = g.Reservation; strings.HasPrefix(g.Reservation, "arn:") {
		r.Target.ID, r.Target.Group = "", g.Reservation
	}
	for _, name := range g.Types {
		if r.Target.ID != "" {
			r.Type = name
		} else {
			r.Instances = append(r.Instances, instance{name})
		}
	}
	return r
}

var plainKey = regexp.MustCompile(`^\w{1,60}$`)

func (q *question) exports(res *Result) ([]report.Snippet, error) {
	g, _ := q.asGroup(q.offers, res.Strategy)
	overrides := make([]asg.Override, len(q.offers))
	for i, o := range q.offers {
		overrides[i] = asg.Override{Type: o.Name, Weight: q.weight(o.Name)}
	}
	text, err := g.MixedInstancesPolicy(overrides)
	policy := report.Snippet{ID: "mixed-instances-policy", Title: "MixedInstancesPolicy, for an Auto Scaling group", Language: "json", Text: text, Long: true}
	if err != nil || q.autoScaling() {
		return []report.Snippet{policy}, err
	}
	c, comment := q.deployed(), "For ParallelCluster 3.14 or later."
	unread := slices.DeleteFunc(slices.Clone(c.Unread), func(key string) bool { return !plainKey.MatchString(key) })
	if slices.ContainsFunc(c.Groups, func(g workload.Group) bool { return g.Role == workload.Login }) {
		unread = append(unread, "LoginNodes")
	}
	if len(unread) > 0 {
		comment += "\nCarry these over from your file: " + strings.Join(unread, ", ") + "."
	}
	if len(c.FSx) > 0 {
		comment += "\nCheck the FSx settings: only the mount, the size and the ID are here."
	}
	yaml, err := report.YAML("parallelcluster", "ParallelCluster configuration, version 3", comment, q.configuration(&c))
	return []report.Snippet{yaml, policy}, err
}
