// Package ecs reads Amazon ECS task definitions, services, scaling targets and container instances, as
// the AWS CLI takes and prints them and as CloudFormation declares them.
package ecs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

// markers are words of which every ECS file has one. Their first letter, whose case varies, is left off.
var markers = []string{"ontainerDefinitions", "esiredCount", "chedulingStrategy", "egisteredResources", "AWS::ECS::TaskDefinition", "AWS::ECS::Service"}

var (
	// opening matches the start of a JSON or YAML document, as opposed to prose.
	opening    = regexp.MustCompile(`^(\s*(#|---|//).*\n)*\s*([{\[]\s*["{/']|["']?\w+["']?:[\s\x{a0}])`)
	kubernetes = regexp.MustCompile(`(?m)^[ -]*apiVersion:|"apiVersion"\s*:`)
)

type format struct {
	definitions []definition
	services    []service
	targets     []target
	instances   []instance
	// read holds the skips.
	read workload.Set
	// conditional names the resources that a template makes only under a condition.
	conditional []string
}

// New returns the format of ECS files.
func New() workload.Format { return &format{} }

// Claims takes a file that has something of ECS at its top level. One that cannot be parsed, being broken
// or longer than head, is taken if it names ECS's fields and no Kubernetes version.
func (*format) Claims(head []byte) bool {
	if !slices.ContainsFunc(markers, func(marker string) bool { return bytes.Contains(head, []byte(marker)) }) {
		return false
	}
	var trial format
	err := trial.readDocuments(context.Background(), "", head)
	return trial.count() > 0 || err != nil && opening.Match(head) && !kubernetes.Match(head)
}

// count returns how many things of ECS have been met, whether or not they were kept.
func (f *format) count() int {
	return len(f.definitions) + len(f.services) + len(f.targets) + len(f.instances)
}

func (f *format) Read(ctx context.Context, name string, content io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(content, maxJSONBytes+1))
	if err != nil {
		return &workload.FileError{File: name, Err: err}
	}
	before := f.count()
	if err := f.readDocuments(ctx, name, text); err != nil {
		return err
	}
	if f.count() == before {
		return workload.Faultf(name, 1, "found no ECS task definition, service, scaling target or container instance")
	}
	if f.count() > workload.MaxItems {
		return workload.Faultf(name, 0, "the files hold more than the limit of %s ECS objects", resource.Count(workload.MaxItems))
	}
	return nil
}

func (f *format) readDocuments(ctx context.Context, name string, text []byte) error {
	var faults workload.Faults
	number := 0
	err := parse(ctx, name, text, func(root *yaml.Node) {
		number++
		d := &document{file: name, number: number}
		f.readValue(value{doc: d}.at(root))
		faults.Add(d.err)
	})
	return errors.Join(faults.Err(), err)
}

// readValue tells what a document is by its fields, looking inside the lists and wrappers that the CLI prints.
func (f *format) readValue(v value) {
	switch {
	case v.isList():
		for _, element := range v.list() {
			f.readValue(element)
		}
	case !v.isObject() || v.has("apiVersion"):
	case v.has("containerDefinitions"):
		f.definitions = append(f.definitions, readDefinition(v, ""))
	case v.has("desiredCount") || v.has("schedulingStrategy") || v.has("serviceName") && v.has("taskDefinition"):
		f.services = append(f.services, readService(v, ""))
	case v.has("registeredResources"):
		f.instances = append(f.instances, readInstance(v))
	case v.has("scalableDimension"):
		f.addTarget(v)
	case v.has("Resources"):
		f.readTemplate(v)
	default:
		for _, wrapper := range []string{"taskDefinition", "taskDefinitions", "service", "services", "containerInstances", "scalableTargets", "templateBody"} {
			f.readValue(v.get(wrapper))
		}
		if failures := v.get("failures"); failures.isList() {
			f.read.Skip("ECS object", "could not be described by the CLI", int64(len(failures.list())))
		}
	}
}

func (f *format) Finish(set *workload.Set) error {
	set.AddSkips(f.read.Skipped)
	addNodes(set, f.instances)
	return f.join(set)
}
