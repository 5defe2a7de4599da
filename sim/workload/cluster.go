package workload

import (
	"errors"
	"fmt"
	"slices"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/launch"
)

// Service is what launches a cluster's instances.
type Service string

// A plain list of instances has no Service.
const (
	HyperPod        Service = "hyperpod"
	ParallelCluster Service = "parallelcluster"
)

// Cluster is instances that are to be launched, without the roles, scripts and keys of their file.
type Cluster struct {
	Service Service `json:"service,omitempty"`
	File    string  `json:"file,omitempty"`
	Region  string  `json:"region,omitempty"`
	Groups  []Group `json:"groups"`
	// Platform is what runs the nodes, as --platform names it, if the file says.
	Platform string `json:"platform,omitempty"`
	// Replaces is what an answer of headroom's would take the place of.
	Replaces launch.List `json:"replaces,omitempty"`
	// Continuous is HyperPod's provisioning mode of that name.
	Continuous bool `json:"continuous,omitempty"`

	// The rest is ParallelCluster's.
	Version          int    `json:"version,omitempty"`
	OS               string `json:"os,omitempty"`
	Scaling          string `json:"scaling,omitempty"`
	MemoryScheduling bool   `json:"memory_scheduling,omitempty"`
	FSx              []FSx  `json:"fsx,omitempty"`
	// Unread names the settings that were not kept.
	Unread []string `json:"unread,omitempty"`
	// Faults are against the rules of version 2, which only its reader can see.
	Faults []Note `json:"faults,omitempty"`
}

// FSx is a Lustre file system, which lives in one zone.
type FSx struct {
	MountDir string `json:"mount_dir,omitempty"`
	ID       string `json:"id,omitempty"`
	GiB      int64  `json:"gib,omitempty"`
}

// Role is what a group that does not compute is for.
type Role string

// The roles. HyperPod's controller is a Head.
const (
	Head  Role = "head"
	Login Role = "login"
)

// Group is an instance group, a compute resource or a head node.
type Group struct {
	Name  string `json:"name"`
	Queue string `json:"queue,omitempty"`
	Role  Role   `json:"role,omitempty"`
	Line  int    `json:"line,omitempty"`

	// Types are alternatives. Flexible is set if they were given as a list, even of one.
	Types    []string `json:"types,omitempty"`
	Flexible bool     `json:"flexible,omitempty"`
	// Count is the most nodes, and Min the fewest with which the group is of use.
	Count int64 `json:"count"`
	Min   int64 `json:"min,omitempty"`

	Market    catalog.Market `json:"market,omitempty"`
	Strategy  string         `json:"strategy,omitempty"`
	SpotPrice resource.Money `json:"spot_price,omitempty"`
	Plan      string         `json:"plan,omitempty"`
	// Reservation is an ID, or the ARN of a group of reservations.
	Reservation string `json:"reservation,omitempty"`

	Subnets []string `json:"subnets,omitempty"`
	// OwnSubnets is set if a HyperPod group overrides the cluster's.
	OwnSubnets bool `json:"own_subnets,omitempty"`
	// Zones stand in for subnets, by ID or name.
	Zones []string `json:"zones,omitempty"`
	// Pods is how many on each node take an address; 0 if unknown.
	Pods int64 `json:"pods,omitempty"`

	NoSMT    bool `json:"no_smt,omitempty"`
	EFA      bool `json:"efa,omitempty"`
	PublicIP bool `json:"public_ip,omitempty"`
	// Placement says whether there is a placement group, and is nil if the file does not.
	Placement      *bool  `json:"placement,omitempty"`
	SchedulableMiB *int64 `json:"schedulable_mib,omitempty"`
}

// Title names the group within its cluster.
func (g *Group) Title() string {
	if g.Queue == "" {
		return g.Name
	}
	return g.Queue + "/" + g.Name
}

// Limits on a cluster, above what AWS accepts.
const (
	MaxGroups     = 2000
	MaxGroupTypes = 200
	MaxSubnets    = 64
)

// Check refuses a cluster that is past the limits.
func (c *Cluster) Check() error {
	if len(c.Groups) > MaxGroups {
		return fmt.Errorf("the cluster has more than the limit of %s groups", resource.Count(MaxGroups))
	}
	if len(c.Replaces) > launch.MaxEntries || slices.ContainsFunc(c.Replaces, func(e launch.Entry) bool { return !within(e.Count, resource.MaxCount) }) {
		return Faultf(c.File, 0, "what it replaces must be at most %s entries, with counts from 0 to %s", resource.Count(launch.MaxEntries), resource.Count(resource.MaxCount))
	}
	for i := range c.Groups {
		var err error
		switch g := &c.Groups[i]; {
		case min(g.Count, g.Min, g.Pods) < 0 || max(g.Count, g.Min, g.Pods) > resource.MaxCount:
			err = errors.New("counts must be from 0 to " + resource.Count(resource.MaxCount))
		case len(g.Types) > MaxGroupTypes || len(g.Subnets)+len(g.Zones) > MaxSubnets:
			err = fmt.Errorf("a group may have at most %d types and %d subnets", MaxGroupTypes, MaxSubnets)
		case len(g.Types) == 0 && g.Reservation == "":
			err = errors.New("it has no instance type")
		}
		if err != nil {
			return Faultf(c.File, c.Groups[i].Line, "%s: %w", c.Groups[i].Title(), err)
		}
	}
	return nil
}
