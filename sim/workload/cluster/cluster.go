// Package cluster reads what is to be launched: HyperPod requests, ParallelCluster configurations, and
// the launch list in headroom's own JSON.
package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/launch"
	"github.com/headroom/headroom/sim/workload"
)

type format struct{ clusters []workload.Cluster }

// New returns the format of clusters.
func New() workload.Format { return &format{} }

// maxConfig is far above a configuration with AWS's 100 groups or 50 queues.
const maxConfig = 1 * resource.MiB

var createCommand = regexp.MustCompile(`aws\s+sagemaker\s+create-cluster`)

var kinds = []struct {
	mark *regexp.Regexp
	read func(text []byte) (workload.Cluster, error)
}{
	{createCommand, readCommand},
	{regexp.MustCompile(`(?i)\bInstanceGroup(Name|s)["']?\s*:`), readHyperPod},
	{regexp.MustCompile(`(?i)\b(SlurmQueues|HeadNode)["']?\s*:`), readVersion3},
	{regexp.MustCompile(`(?im)^\s*\[cluster\s+[^\]]+\]`), readVersion2},
}

var ownOutput = regexp.MustCompile(`^\s*\{\s*"ok"\s*:`)

func kindOf(head []byte) int {
	const enough = 64 << 10
	head = head[:min(len(head), enough)]
	lower := bytes.ToLower(head)
	if bytes.Contains(head, []byte("apiVersion")) || !slices.ContainsFunc([]string{"cluster", "instancegroup", "headnode", "slurmqueues"}, func(word string) bool {
		return bytes.Contains(lower, []byte(word))
	}) {
		return -1
	}
	for k, kind := range kinds {
		if kind.mark.Match(head) {
			return k
		}
	}
	return -1
}

func (*format) Claims(head []byte) bool { return ownOutput.Match(head) || kindOf(head) >= 0 }

func (f *format) Read(_ context.Context, name string, content io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(content, maxConfig+1))
	var c workload.Cluster
	switch {
	case err != nil:
	case ownOutput.Match(text):
		c, err = readOwnOutput(io.MultiReader(bytes.NewReader(text), content))
	case int64(len(text)) > maxConfig:
		err = errors.New("is larger than the limit of " + resource.SizeText(maxConfig) + " for a cluster's configuration")
	default:
		c, err = readConfig(workload.WithNewlines(text))
	}
	if fault, located := errors.AsType[*workload.FileError](err); located {
		fault.File = name
		return fault
	} else if err != nil {
		return &workload.FileError{File: name, Err: err}
	}
	c.File = filepath.Base(name)
	f.clusters = append(f.clusters, c)
	return nil
}

func (f *format) Finish(set *workload.Set) error {
	set.Clusters = append(set.Clusters, f.clusters...)
	return nil
}

func readConfig(text []byte) (workload.Cluster, error) {
	k := kindOf(text)
	if k < 0 {
		return workload.Cluster{}, errors.New("is not a HyperPod request or a ParallelCluster configuration")
	}
	return kinds[k].read(text)
}

func readOwnOutput(content io.Reader) (workload.Cluster, error) {
	var output struct {
		Launch   launch.Request
		Snapshot struct{ Region string }
	}
	if err := json.NewDecoder(io.LimitReader(content, 256*resource.MiB)).Decode(&output); err != nil {
		return workload.Cluster{}, err
	}
	if len(output.Launch.Instances) == 0 {
		return workload.Cluster{}, errors.New("this answer of headroom's has nothing to launch")
	}
	return workload.Cluster{Groups: Groups(output.Launch.Instances), Platform: output.Launch.Platform, Replaces: output.Launch.Replaces, Region: output.Snapshot.Region}, nil
}

// Groups makes a group of each entry, all of which must launch.
func Groups(list launch.List) []workload.Group {
	groups := make([]workload.Group, len(list))
	for i, e := range list {
		groups[i] = workload.Group{Name: e.Type, Types: []string{e.Type}, Count: e.Count, Min: e.Count, Market: e.Market, Pods: e.Pods}
		if e.Zone != "" {
			groups[i].Zones = []string{e.Zone}
		}
	}
	return groups
}

var regionName = regexp.MustCompile(`\b[a-z]{2,4}(-[a-z]+)+-\d\b`)
