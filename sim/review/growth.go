package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/launch"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/cluster"
)

// growth is the share added each month, by item, and under "" for all others.
type growth map[string]resource.Share

func parseGrowth(text string) (growth, error) {
	g := growth{}
	for _, entry := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
		at := strings.LastIndex(entry, "=")
		rate, err := resource.ParsePercent(entry[at+1:])
		if err != nil {
			return nil, fmt.Errorf("%w; write 5%% for all, or 5%%,web=12%%", err)
		}
		g[strings.TrimSpace(entry[:max(0, at)])] = resource.Share(rate)
	}
	return g, nil
}

// factor multiplies month by month, which gives the same on every machine.
func (g growth) factor(item string, months int64) float64 {
	rate, own := g[item]
	if !own {
		rate = g[""]
	}
	factor := 1.0
	for range months {
		factor = float64(factor * (1 + float64(rate)/float64(resource.Whole)))
	}
	return factor
}

// fleet is a scenario's clusters as they are now.
func (o *Outcome) fleet() []workload.Cluster {
	if len(o.Clusters) > 0 {
		return o.Clusters
	}
	return []workload.Cluster{{Platform: o.Launch.Platform, Groups: cluster.Groups(slices.Concat(o.Launch.Instances, o.Spend.Kept))}}
}

// factorOf is the growth of a group: its own, or that of the items on its type. Head nodes do not grow.
func (o *Outcome) factorOf(group *workload.Group, g growth, months int64) float64 {
	if group.Role != "" {
		return 1
	} else if _, named := g[group.Name]; named || len(group.Types) == 0 {
		return g.factor(group.Name, months)
	}
	factor := g.factor("", months)
	for _, item := range slices.Sorted(maps.Keys(g)) {
		factor += float64(o.Spend.Items[group.Types[0]][item] * (g.factor(item, months) - g.factor("", months)))
	}
	return factor
}

// worth is the price of a group's node, by which nodes of different types are added up.
func (o *Outcome) worth(g *workload.Group) float64 {
	name := cmp.Or(g.Types...)
	return float64(*cmp.Or(o.price(launch.Entry{Type: name, Market: g.Market}), o.price(launch.Entry{Type: name}), new(resource.Dollar)))
}

// rounding is the part of a node that is taken for an error of arithmetic.
const rounding = 1e-9

// grow returns the clusters of a month, from those of the month before. A cluster is rounded up as a whole,
// the group that lacks the most first: rounding each group would double eight groups of one node at once.
func (o *Outcome) grow(before []workload.Cluster, g growth, months int64) []workload.Cluster {
	clusters := slices.Clone(before)
	for c, base := range o.fleet() {
		groups := slices.Clone(clusters[c].Groups)
		lacks, short := make([]float64, len(groups)), 0.0
		for i := range groups {
			want := min(float64(float64(base.Groups[i].Count)*o.factorOf(&groups[i], g, months)), resource.MaxCount)
			groups[i].Count = max(groups[i].Count, int64(want+rounding))
			lacks[i] = want - float64(groups[i].Count) - rounding
			short += float64(lacks[i] * o.worth(&groups[i]))
		}
		for short > 0 && slices.Max(lacks) > 0 {
			i := slices.Index(lacks, slices.Max(lacks))
			groups[i].Count, lacks[i], short = groups[i].Count+1, lacks[i]-1, short-o.worth(&groups[i])
		}
		clusters[c].Groups = groups
	}
	return clusters
}

// size is the nodes by type, and their worth, by which the cost is scaled.
func (o *Outcome) size(clusters []workload.Cluster) (nodes map[string]int64, worth float64) {
	nodes = map[string]int64{}
	for _, c := range clusters {
		for _, g := range c.Groups {
			nodes[cmp.Or(g.Types...)] += g.Count
			worth += float64(float64(g.Count) * o.worth(&g))
		}
	}
	return nodes, worth
}

func checkItems(outcomes []*Outcome, g growth) error {
	known := []string{""}
	for _, o := range outcomes {
		for _, items := range o.Spend.Items {
			known = slices.AppendSeq(known, maps.Keys(items))
		}
		for _, c := range o.Clusters {
			for _, group := range c.Groups {
				known = append(known, group.Name)
			}
		}
	}
	slices.Sort(known)
	for _, item := range slices.Sorted(maps.Keys(g)) {
		if _, found := slices.BinarySearch(known, item); !found {
			return fmt.Errorf("nothing that runs here is called %q%s", item, suggest.Hint(item, known[1:]))
		}
	}
	return nil
}
