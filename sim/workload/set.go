// Package workload is what headroom keeps of people's files: names, teams, sizes, counts and placement
// rules, and nothing else. Package reader fills it, through one package for each family of formats.
package workload

import "github.com/headroom/headroom/resource"

// Limits on one workload, above the largest real clusters.
const (
	MaxItems  = 200_000    // distinct items
	MaxCopies = 10_000_000 // pods, tasks or jobs over all items
)

// Set is all that was understood of some files. Its order follows the files, so that the same input
// gives the same Set. It is stored as JSON, so every field is one that may be shared.
type Set struct {
	// Files are the names of the files that were read, without their folders.
	Files []string `json:"files,omitempty"`
	Items []Item   `json:"items,omitempty"`
	// Daemons run once on each node that they match. Their Count is how many copies were seen, or 1.
	Daemons []Item `json:"daemons,omitempty"`
	Pools   []Pool `json:"pools,omitempty"`
	Nodes   []Node `json:"nodes,omitempty"`
	// Clusters are what is to be launched.
	Clusters []Cluster `json:"clusters,omitempty"`
	// Commitments are what has been paid for in advance.
	Commitments []Commitment `json:"commitments,omitempty"`
	Skipped     []Skip       `json:"skipped,omitempty"`
	Notes       []Note       `json:"notes,omitempty"`
}

// AddItems appends items, whose slice the set may keep.
func (s *Set) AddItems(items []Item) {
	if len(s.Items) == 0 && len(items) > 0 {
		s.Items = items
	} else {
		s.Items = append(s.Items, items...)
	}
}

// Skip counts like things that were read and left out.
type Skip struct {
	What  string `json:"what"` // "Service", "finished pod", "job step"
	Why   string `json:"why"`  // "makes no pods"
	Count int64  `json:"count"`
}

// Skip records that count things were left out, adding to a like entry.
func (s *Set) Skip(what, why string, count int64) {
	for i := range s.Skipped {
		if skip := &s.Skipped[i]; skip.What == what && skip.Why == why {
			skip.Count += count
			return
		}
	}
	if count > 0 {
		s.Skipped = append(s.Skipped, Skip{what, why, count})
	}
}

// AddSkips records each of some skips.
func (s *Set) AddSkips(skips []Skip) {
	for _, skip := range skips {
		s.Skip(skip.What, skip.Why, skip.Count)
	}
}

// Note is something that a reader of the answer must know about how the files were read. There is
// one for each kind of thing, not one for each row.
type Note struct {
	Code    string `json:"code"`
	Message string `json:"message"` // whole sentences
	// Warning is set if the answer may be wrong because of it.
	Warning bool `json:"warning,omitempty"`
	// Gap is set if work was seen that could not be counted, which makes every answer incomplete.
	Gap bool `json:"gap,omitempty"`
}

// Node is some real, like nodes or container instances, without their names.
type Node struct {
	Type  string `json:"type"` // as labelled, such as "m5.large" or "ml.g5.xlarge"; empty if not
	Zone  string `json:"zone,omitempty"`
	Spot  bool   `json:"spot,omitempty"`
	Count int64  `json:"count"`
	// Platform is "eks", "eks-al2", "bottlerocket", "eks-auto", "hyperpod", "gke" or "ecs"; empty if unclear.
	Platform string `json:"platform,omitempty"`
	// Capacity is zero on ECS, which reports only what was registered. Both are zero if a table gave only the type.
	Capacity    resource.Vector `json:"capacity"`
	Allocatable resource.Vector `json:"allocatable"`
	// MIG lists the profiles that the MIG amounts stand for.
	MIG []string `json:"mig,omitempty"`
}
