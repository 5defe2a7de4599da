// Package kube reads Kubernetes manifests and dumps, "kubectl top pods" output and Karpenter pools.
//
// Each object becomes groups of like pods, or context for them. Groups are joined to their context
// only after the last file, since either may come first.
package kube

import (
	"bufio"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

type reader struct {
	teamLabel string
	// found collects the nodes and what was skipped.
	found workload.Set
	notes notes

	groups    []*group
	declared  map[ref][]*group // by the object that declares them
	podGroups map[digest]*group
	podItems  map[digest]*workload.Item
	pods      map[podName]dumpedPod
	// running holds the direct owners of the live pods of dumps.
	running []ref

	scalers     []scaler
	limitRanges map[string][]limitRange // by namespace
	runtimes    map[string]runtimeClass
	claims      index[workload.Volume]
	samples     []sample

	pools       []pool
	nodeClasses map[ref]nodeClass
	nodeGroups  map[nodeKey]int // indexes of found.Nodes
	nodeNames   map[[2]string]bool
	nodeTypes   map[string]string // by name
	// onGPUs are the pods of dumps that have accelerators and a node.
	onGPUs []boundPod
}

// New returns a reader for the Kubernetes files of one workload.
func New(options workload.ReadOptions) workload.Format {
	return &reader{
		teamLabel:   options.TeamLabel,
		declared:    map[ref][]*group{},
		podGroups:   map[digest]*group{},
		podItems:    map[digest]*workload.Item{},
		pods:        map[podName]dumpedPod{},
		limitRanges: map[string][]limitRange{},
		runtimes:    map[string]runtimeClass{},
		nodeClasses: map[ref]nodeClass{},
		nodeGroups:  map[nodeKey]int{},
		nodeNames:   map[[2]string]bool{},
		nodeTypes:   map[string]string{},
	}
}

var (
	yamlKey     = regexp.MustCompile(`(?m)(^[ \t\x{a0}-]*|\{\s*)["']?(apiVersion|kind|containers)["']? *:([\s\x{a0}]|$)`)
	jsonKey     = regexp.MustCompile(`(^|[{,])\s*"(apiVersion|kind|containers|metadata)"\s*:`)
	opening     = regexp.MustCompile(`^\s*[\[{]`)
	templateTop = regexp.MustCompile(`^(\s*#.*\n|\s*---\s*\n)*\s*\{\{`)
	// tableTop matches a first line of cells: it has a separator, and is no comment or key.
	tableTop = regexp.MustCompile(`^\s*[^\s#{\[%-][^:\n]*[,;|\t][^:\n]*\n`)
)

func (r *reader) Claims(head []byte) bool {
	if isTop(head) || templateTop.Match(head) {
		return true
	}
	if opening.Match(head) && jsonKey.Match(head) {
		return true
	}
	return !tableTop.Match(head) && yamlKey.Match(head)
}

func (r *reader) Read(ctx context.Context, name string, content io.Reader) error {
	const bufferBytes = 64 << 10
	buffered := bufio.NewReaderSize(content, bufferBytes)
	head, err := buffered.Peek(bufferBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return &workload.FileError{File: name, Err: err}
	}
	if isTop(head) {
		return r.readTop(ctx, name, buffered)
	}
	var faults workload.Faults
	err = manifest.Read(ctx, name, buffered, func(o manifest.Object) error {
		if faults.Add(r.readObject(o)); faults.Full() {
			return errEnough
		}
		return r.checkSize(o)
	})
	if !errors.Is(err, errEnough) {
		faults.Add(err)
	}
	return faults.Err()
}

func (r *reader) Finish(set *workload.Set) error {
	items := r.ownItems()
	if err := r.admitAll(); err != nil {
		return err
	}
	// Pods alone have nothing to be joined to, and are spared an index that is as large as their groups.
	if len(r.scalers)+len(r.samples) > 0 || slices.ContainsFunc(r.groups, func(g *group) bool { return g.source != dumped }) {
		units := r.chooseGroups()
		r.scale(units)
		r.joinUsage(units)
	}
	r.joinNodes()
	if err := r.addItems(set, items); err != nil {
		return err
	}
	set.Pools = append(set.Pools, r.joinPools()...)
	set.Nodes = append(set.Nodes, r.found.Nodes...)
	set.AddSkips(r.found.Skipped)
	set.Notes = append(set.Notes, r.notes.list()...)
	return nil
}

// defaulted is the namespace that an object without one lands in.
func defaulted(namespace string) string {
	if namespace == "" {
		return corev1.NamespaceDefault
	}
	return namespace
}
