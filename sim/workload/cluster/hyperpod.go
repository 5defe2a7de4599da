package cluster

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim/workload"
)

// The types follow CreateCluster in SageMaker's API model. DescribeCluster has TargetCount for InstanceCount.

type vpcConfig struct {
	Subnets []string `yaml:"Subnets"`
}

type instanceGroup struct {
	Name         string `yaml:"InstanceGroupName"`
	Type         string `yaml:"InstanceType"`
	Requirements struct {
		Types []string `yaml:"InstanceTypes"`
	} `yaml:"InstanceRequirements"`
	Count    *whole             `yaml:"InstanceCount"`
	Target   *whole             `yaml:"TargetCount"`
	Min      whole              `yaml:"MinInstanceCount"`
	Plan     string             `yaml:"TrainingPlanArn"`
	VPC      *object[vpcConfig] `yaml:"OverrideVpcConfig"`
	Capacity struct {
		Spot *struct{} `yaml:"Spot"`
	} `yaml:"CapacityRequirements"`
	Slurm struct {
		NodeType string `yaml:"NodeType"`
	} `yaml:"SlurmConfig"`
}

type createCluster struct {
	Groups       []object[instanceGroup] `yaml:"InstanceGroups"`
	Restricted   []object[instanceGroup] `yaml:"RestrictedInstanceGroups"`
	VPC          object[vpcConfig]       `yaml:"VpcConfig"`
	Mode         string                  `yaml:"NodeProvisioningMode"`
	Orchestrator struct {
		EKS *struct {
			ARN string `yaml:"ClusterArn"`
		} `yaml:"Eks"`
		Slurm *struct{} `yaml:"Slurm"`
	} `yaml:"Orchestrator"`
}

var (
	listStart = regexp.MustCompile(`^(\s*#.*\n)*\s*(\[|- )`)
	hasGroups = regexp.MustCompile(`(?i)InstanceGroups`)
)

func readHyperPod(text []byte) (workload.Cluster, error) {
	var request object[createCluster]
	var err error
	switch {
	case listStart.Match(text):
		err = decode(text, &request.is.Groups)
	case hasGroups.Match(text):
		err = decode(text, &request)
	default:
		request.is.Groups = make([]object[instanceGroup], 1)
		err = decode(text, &request.is.Groups[0])
	}
	if err != nil {
		return workload.Cluster{}, err
	}
	return request.is.cluster()
}

func (r *createCluster) cluster() (workload.Cluster, error) {
	c := workload.Cluster{Service: workload.HyperPod, Continuous: strings.EqualFold(r.Mode, "Continuous")}
	if eks := r.Orchestrator.EKS; eks != nil {
		c.Platform, c.Region = "eks", regionOfARN(eks.ARN)
	} else if r.Orchestrator.Slurm != nil {
		c.Platform = "slurm"
	}
	for _, each := range slices.Concat(r.Groups, r.Restricted) {
		in := &each.is
		count := cmp.Or(in.Count, in.Target)
		if count == nil {
			return c, workload.Faultf("", each.line, "the group %q has no InstanceCount", in.Name)
		}
		g := workload.Group{
			Name: cmp.Or(in.Name, in.Type), Line: each.line, Count: int64(*count), Min: int64(in.Min), Plan: strings.TrimSpace(in.Plan), Market: catalog.OnDemand,
			Subnets: r.VPC.is.Subnets, Flexible: len(in.Requirements.Types) > 0,
			Role: map[string]workload.Role{"controller": workload.Head, "login": workload.Login}[strings.ToLower(in.Slurm.NodeType)],
		}
		for _, name := range append(in.Requirements.Types, in.Type) {
			if name != "" {
				g.Types = append(g.Types, typeName(name))
			}
		}
		if in.VPC != nil {
			g.Subnets, g.OwnSubnets = in.VPC.is.Subnets, true
		}
		if in.Capacity.Spot != nil {
			g.Market = catalog.Spot
		}
		c.Groups, c.Region = append(c.Groups, g), cmp.Or(c.Region, regionOfARN(g.Plan))
	}
	if len(c.Groups) == 0 {
		return c, errors.New("the request has no InstanceGroups")
	}
	return c, nil
}

func regionOfARN(arn string) string {
	if parts := strings.Split(arn, ":"); len(parts) > 3 {
		return regionName.FindString(parts[3])
	}
	return ""
}
