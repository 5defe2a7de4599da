package ingest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	sagemakertypes "github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"github.com/headroom/headroom/catalog"
)

// sageMakerPrefix is what SageMaker puts before the name of an EC2 type.
const sageMakerPrefix = "ml."

func ec2Name[T ~string](sageMakerType T) string {
	return strings.TrimPrefix(string(sageMakerType), sageMakerPrefix)
}

// setHyperPodUsage numbers the clusters in the order of their ARNs.
func (f *Facts) setHyperPodUsage(r *catalog.Region) (result outcome) {
	r.HyperPod = nil
	untyped, negative := 0, 0
	clusters := distinct(slices.Clone(f.Clusters), func(c *sagemaker.DescribeClusterOutput) string {
		return cmp.Or(aws.ToString(c.ClusterArn), aws.ToString(c.ClusterName))
	})
	for i, cluster := range clusters {
		for _, group := range clusterGroups(cluster) {
			group.Cluster = int64(i + 1)
			switch {
			case group.Count < 0:
				negative++
			case group.Count == 0:
			case group.Type == "":
				untyped++
			default:
				r.HyperPod = append(r.HyperPod, group)
			}
		}
	}
	slices.SortFunc(r.HyperPod, func(a, b catalog.HyperPodGroup) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Market, b.Market), cmp.Compare(a.Count, b.Count))
	})
	result.count = len(r.HyperPod)
	result.dropped(untyped, "instance group", "named no instance type")
	result.dropped(negative, "instance group", "had a negative count")
	return result
}

func clusterGroups(cluster *sagemaker.DescribeClusterOutput) (groups []catalog.HyperPodGroup) {
	size := func(current, target *int32) int64 {
		if least := min(whole(current), whole(target)); least < 0 {
			return least
		}
		// Such a cluster keeps its targets, but will not reach them.
		if cluster.ClusterStatus == sagemakertypes.ClusterStatusFailed || cluster.ClusterStatus == sagemakertypes.ClusterStatusDeleting {
			return whole(current)
		}
		return max(whole(current), whole(target))
	}
	for i := range cluster.InstanceGroups {
		g := &cluster.InstanceGroups[i]
		groups = append(groups, splitByType(g, size(g.CurrentCount, g.TargetCount))...)
	}
	for _, g := range cluster.RestrictedInstanceGroups {
		groups = append(groups, catalog.HyperPodGroup{Type: ec2Name(g.InstanceType), Market: catalog.OnDemand, Count: size(g.CurrentCount, g.TargetCount)})
	}
	return groups
}

// splitByType gives a flexible group an entry for each of its types. The instances that it has yet
// to get count as the type that it lists first.
func splitByType(g *sagemakertypes.ClusterInstanceGroupDetails, size int64) (groups []catalog.HyperPodGroup) {
	first := catalog.HyperPodGroup{Type: ec2Name(g.InstanceType), Market: catalog.OnDemand, Count: size}
	if orZero(g.CapacityRequirements).Spot != nil {
		first.Market = catalog.Spot
	}
	if desired := orZero(g.InstanceRequirements).DesiredInstanceTypes; len(desired) > 0 {
		first.Type = ec2Name(desired[0])
	}
	for _, detail := range g.InstanceTypeDetails {
		if name := ec2Name(detail.InstanceType); name != first.Type {
			groups = append(groups, catalog.HyperPodGroup{Type: name, Market: first.Market, Count: whole(detail.CurrentCount)})
			first.Count -= whole(detail.CurrentCount)
		}
	}
	// The other types may account for more than the size, which is no fault; a negative size is.
	first.Count = max(first.Count, min(size, 0))
	return append(groups, first)
}
