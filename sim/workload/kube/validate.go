package kube

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/headroom/headroom/sim/workload"

	corev1 "k8s.io/api/core/v1"
	k8sresource "k8s.io/apimachinery/pkg/api/resource"
	helpers "k8s.io/component-helpers/resource"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

// validator finds the resources and tolerations for which the API server would refuse a pod. The rules are those of
// pkg/apis/core/validation, which is not published as a library.
type validator struct {
	group   *group
	subject string
	line    manifest.Line
	faults  workload.Faults
}

func validate(g *group, ranges []limitRange) error {
	v := &validator{group: g}
	for _, c := range g.spec.all() {
		v.about(c).checkResources(&c.Resources, len(ranges) > 0)
	}
	if g.spec.Resources != nil {
		v.aboutPod(g.spec.Resources.Line).checkPodLevel(g.spec)
	}
	for _, t := range g.spec.Tolerations {
		v.aboutPod(g.spec.Line).checkToleration(t)
	}
	for _, each := range ranges {
		v.checkRange(each, g.spec)
	}
	return v.faults.Err()
}

func (v *validator) about(c *container) *validator {
	v.subject, v.line = fmt.Sprintf("container %q", c.Name), cmp.Or(c.Resources.Line, c.Line)
	return v
}

func (v *validator) aboutPod(line manifest.Line) *validator {
	v.subject, v.line = "the pod", line
	return v
}

func (v *validator) rejectf(format string, args ...any) {
	v.faults.Add(v.group.on(v.line).faultf("Kubernetes would reject %s: %s %s", v.group.unit.title(), v.subject, fmt.Sprintf(format, args...)))
}

// sorted yields a list in order of name.
func sorted(list corev1.ResourceList) iter.Seq2[corev1.ResourceName, k8sresource.Quantity] {
	return func(yield func(corev1.ResourceName, k8sresource.Quantity) bool) {
		for _, name := range slices.Sorted(maps.Keys(list)) {
			if !yield(name, list[name]) {
				return
			}
		}
	}
}

var sharedResources = []string{"cpu", "memory", "ephemeral-storage"}

func (v *validator) checkResources(asked *resources, defaulted bool) {
	for name, request := range sorted(asked.Requests) {
		limit, limited := asked.Limits[name]
		device := strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
		exclusive := device || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
		switch {
		case !exclusive && !strings.Contains(string(name), "/") && !slices.Contains(sharedResources, string(name)):
			v.rejectf("asks for the unknown resource %q%s", name, resourceHint(string(name)))
		case device && request.MilliValue()%1000 != 0:
			v.rejectf("asks for %s of %s, which comes only in whole numbers", resource.Decimal(request.AsApproximateFloat64(), 3), name)
		case exclusive && (!limited || request.Cmp(limit) != 0):
			v.rejectf("requests %s of %s, and needs an equal limit", &request, name)
		case limited && request.Cmp(limit) > 0 && defaulted:
			v.rejectf("requests %s of %s, above its limit of %s (its own, or the default of a LimitRange)", &request, name, &limit)
		case limited && request.Cmp(limit) > 0:
			v.rejectf("requests %s of %s, above its limit of %s", &request, name, &limit)
		}
	}
}

func resourceHint(name string) string {
	if d, err := resource.ParseDim(strings.ToLower(name)); err == nil && d.Kubernetes() != "" && d != resource.Pods {
		return "; did you mean " + d.Kubernetes() + "?"
	}
	return suggest.Hint(name, sharedResources)
}

func (v *validator) checkPodLevel(spec *podSpec) {
	sums := spec.containerRequests()
	for name, request := range sorted(spec.Resources.Requests) {
		if !helpers.IsSupportedPodLevelResource(name) {
			v.rejectf(`has "resources" beside "containers", where %s is not allowed; move them into a container`, name)
			return
		}
		if sum := sums[name]; request.Cmp(sum) < 0 {
			v.rejectf("requests %s of %s, less than the %s of its containers", &request, name, &sum)
		}
	}
	v.checkResources(spec.Resources, false)
	for _, c := range spec.Containers {
		for name, most := range sorted(spec.Resources.Limits) {
			if limit := c.Resources.Limits[name]; limit.Cmp(most) > 0 {
				v.about(&c).rejectf("has a %s limit of %s, above the pod's %s", name, &limit, &most)
			}
		}
	}
}

var taintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

func (v *validator) checkToleration(t corev1.Toleration) {
	check := func(what, given string, known []string) {
		if given != "" && !slices.Contains(known, given) {
			v.rejectf("has a toleration with the unknown %s %q%s", what, given, suggest.HintOrAll(given, known))
		}
	}
	check("operator", string(t.Operator), []string{"Equal", "Exists", "Lt", "Gt"})
	check("effect", string(t.Effect), taintEffects)
}
