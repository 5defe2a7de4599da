package cluster

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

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

var subnetID = regexp.MustCompile(`subnet-\w+`)

// readCommand reads `aws sagemaker create-cluster`, which may stand in a script or a note.
func readCommand(text []byte) (workload.Cluster, error) {
	start := createCommand.FindIndex(text)[0]
	line, command := 1+bytes.Count(text[:start], []byte("\n")), ""
	var words []string
	var err error
	for each := range strings.Lines(string(text[start:])) {
		command += strings.TrimRight(each, " \t\n") + "\n"
		if strings.HasSuffix(command, "\\\n") || strings.Count(command, "'")%2 == 1 {
			err = errors.New("a quote or a last line is missing")
		} else if words, err = shellquote.Split(command); err == nil {
			break
		}
	}
	if err != nil {
		return workload.Cluster{}, workload.Faultf("", line, "the command does not end: %w", err)
	}
	flags := map[string]string{}
	for i, word := range words {
		if name, value, joined := strings.Cut(word, "="); strings.HasPrefix(word, "--") && joined {
			flags[name] = value
		} else if i+1 < len(words) {
			flags[word] = words[i+1]
		}
	}
	groups := cmp.Or(flags["--instance-groups"], flags["--cli-input-json"])
	if !strings.Contains(groups, "{") || strings.HasPrefix(flags["--vpc-config"], "file:") {
		return workload.Cluster{}, workload.Faultf("", line, "the command has its groups or subnets in a file or in shorthand; give the request as JSON")
	}
	// Blank lines before the JSON make its lines those of the file.
	before := line - 1 + strings.Count(command[:max(0, strings.Index(command, groups))], "\n")
	c, err := readHyperPod([]byte(strings.Repeat("\n", before) + groups))
	for i := range c.Groups {
		if g := &c.Groups[i]; len(g.Subnets) == 0 {
			g.Subnets = subnetID.FindAllString(flags["--vpc-config"], -1)
		}
	}
	for _, name := range []string{"eks", "slurm"} {
		if strings.Contains(strings.ToLower(flags["--orchestrator"]), name) && c.Platform == "" {
			c.Platform = name
		}
	}
	c.Region = cmp.Or(regionName.FindString(flags["--region"]), c.Region)
	c.Continuous = c.Continuous || strings.EqualFold(flags["--node-provisioning-mode"], "Continuous")
	return c, err
}
