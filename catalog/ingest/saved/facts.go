package saved

import (
	"slices"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/catalog/ingest"
	"github.com/headroom/headroom/resource"
)

// gathering fills the facts of one region. Of two records of one thing, it keeps the first that it is given.
type gathering struct {
	*ingest.Facts
	calls    map[*call]bool
	seen     map[string]bool // ids, so that files that overlap count nothing twice
	clusters []string        // the ARNs that list-clusters gave
}

func newGathering(region string) *gathering {
	return &gathering{Facts: ingest.NewFacts(region), calls: map[*call]bool{}, seen: map[string]bool{}}
}

// callSources leaves out spot requests, which say nothing of usage without the instances.
var callSources = map[*call]catalog.SourceName{
	zonesCall: catalog.SourceZones, typesCall: catalog.SourceTypes, offeringsCall: catalog.SourceOfferings,
	spotPricesCall: catalog.SourceSpotPrices, instancesCall: catalog.SourceInstances, reservationsCall: catalog.SourceReservations,
	subnetsCall: catalog.SourceSubnets, interfacesCall: catalog.SourceInterfaces, plansCall: catalog.SourceTrainingPlans,
	clustersCall: catalog.SourceHyperPodUsage, clusterCall: catalog.SourceHyperPodUsage,
}

// mark notes a source as present, and dates it by the oldest of its files.
func (g *gathering) mark(name catalog.SourceName, in *input) {
	if source, has := g.Sources[name]; !has || in.date.Before(source.ReadAt) {
		g.Sources[name] = catalog.Source{Status: catalog.Complete, Origin: catalog.Imported, ReadAt: in.date}
	}
}

func (g *gathering) isNew(id string) bool {
	defer func() { g.seen[id] = true }()
	return id == "" || !g.seen[id]
}

func (g *gathering) addOutput(in *input) {
	o := in.output
	g.calls[in.call] = true
	if name, has := callSources[in.call]; has {
		g.mark(name, in)
	}
	g.Zones = append(g.Zones, o.AvailabilityZones...)
	g.Types = append(g.Types, o.InstanceTypes...)
	g.Offerings = append(g.Offerings, o.InstanceTypeOfferings...)
	g.SpotPrices = append(g.SpotPrices, o.SpotPriceHistory...)
	g.Subnets = append(g.Subnets, o.Subnets...)
	g.Reservations = append(g.Reservations, o.CapacityReservations...)
	g.TrainingPlans = append(g.TrainingPlans, o.TrainingPlanSummaries...)
	g.addUsage(o)
	g.addQuotas(in)
	for _, summary := range o.ClusterSummaries {
		g.clusters = append(g.clusters, first(summary.ClusterArn))
	}
	if in.call == clusterCall && g.isNew(o.ClusterArn) {
		g.Clusters = append(g.Clusters, &sagemaker.DescribeClusterOutput{
			ClusterArn: &o.ClusterArn, ClusterStatus: o.ClusterStatus, InstanceGroups: o.InstanceGroups, RestrictedInstanceGroups: o.RestrictedGroups,
		})
	}
}

func (g *gathering) addUsage(o *output) {
	g.AddInstances([]ec2types.Reservation{{Instances: slices.DeleteFunc(instancesOf(o.Reservations), func(i ec2types.Instance) bool {
		return !g.isNew(first(i.InstanceId))
	})}})
	g.AddSpotRequests(slices.DeleteFunc(slices.Clone(o.SpotInstanceRequests), func(r ec2types.SpotInstanceRequest) bool {
		return !g.isNew(first(r.SpotInstanceRequestId))
	}))
	for _, n := range o.NetworkInterfaces {
		if g.isNew(n.ID) {
			g.Interfaces++
		}
	}
}

func (g *gathering) addQuotas(in *input) {
	lists := map[string]*ingest.QuotaLists{"ec2": &g.EC2Quotas, "vpc": &g.VPCQuotas, "sagemaker": &g.SageMakerQuotas}
	for _, q := range in.output.Quotas {
		list := lists[serviceOf(q)]
		switch {
		case list == nil:
			continue
		case isApplied(q):
			list.Applied = append(list.Applied, q)
		default:
			list.Defaults = append(list.Defaults, q)
		}
		g.mark(quotaSources[serviceOf(q)], in)
	}
}

func (g *gathering) addPrices(in *input) {
	for _, p := range in.prices.byRegion[g.Region] {
		g.mark(p.source, in)
		g.AddPrices(p.attributes, p.rates)
		in.count++
	}
}

// noteMissingCalls qualifies the sources that take two calls and have only one.
func (g *gathering) noteMissingCalls() {
	for _, pair := range quotaPairs {
		switch name := quotaSources[pair.service]; {
		case !g.calls[pair.applied]:
			qualify(g.Sources, name, catalog.Partial, "only AWS's defaults, without "+pair.applied.command)
		case !g.calls[pair.defaults]:
			qualify(g.Sources, name, catalog.Partial, "only applied values, without "+pair.defaults.command)
		}
	}
	if !g.calls[spotRequestsCall] {
		qualify(g.Sources, catalog.SourceInstances, catalog.Complete, "open spot requests are not counted, without "+spotRequestsCall.command)
	}
	switch missing := len(slices.DeleteFunc(g.clusters, func(arn string) bool { return g.seen[arn] })); {
	case !g.calls[clustersCall]:
		qualify(g.Sources, catalog.SourceHyperPodUsage, catalog.Partial, "there may be other clusters, without "+clustersCall.command)
	case missing > 0:
		qualify(g.Sources, catalog.SourceHyperPodUsage, catalog.Partial, "no "+clusterCall.command+" for "+resource.Plural(missing, "cluster"))
	}
}
