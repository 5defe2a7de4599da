package cluster_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/cluster"
)

var lineEnd = regexp.MustCompile(`[\r\n\x{85}\x{2028}\x{2029}]`)

// FuzzRead requires that a fault names the file, and a line that the file has.
func FuzzRead(f *testing.F) {
	f.Add("[global]\ncluster_template = a\n[cluster a]\nqueue_settings = q\nvpc_settings = v\n[vpc v]\nmaster_subnet_id = s\n" +
		"[queue q]\ncompute_type = spot\ncompute_resource_settings = r\n[compute_resource r]\ninstance_type = c5.large\nmax_count = 4\n")
	f.Add("HeadNode: &h {InstanceType: m5.large}\nScheduling:\n  SlurmQueues:\n  - {Name: q, ComputeResources: [{Instances: [*h], MaxCount: '4'}]}\n")
	f.Add("aws sagemaker create-cluster --region=us-east-1 \\\n --instance-groups '[{\"InstanceType\": \"ml.m5.large\", \"InstanceCount\": 1}]'\n")
	f.Add(`{"InstanceGroups": [{"InstanceGroupName": "g", "InstanceRequirements": {"InstanceTypes": ["ml.m5.large"]}, "TargetCount": 1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		err := cluster.New().Read(t.Context(), "f", strings.NewReader(text))
		if err == nil {
			return
		}
		// The YAML parser ends lines at characters outside ASCII too, and may name the line after the last.
		lines := 2 + len(lineEnd.FindAllString(text, -1))
		if fault, ok := errors.AsType[*workload.FileError](err); !ok || fault.File != "f" || fault.Line < 0 || fault.Line > lines {
			t.Errorf("of %d lines: %v", lines, err)
		}
	})
}
