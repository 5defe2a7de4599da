package kube

import (
	"math"
	"regexp"

	"github.com/headroom/headroom/resource"
)

// podNames are the ways in which controllers name their pods, the most particular first. Each captures
// the workload's name, and then any part.
var podNames = []struct {
	kind    string
	pattern *regexp.Regexp
}{
	{"Pod", regexp.MustCompile(`^(.+)()$`)},
	{"StatefulSet", regexp.MustCompile(`^(.+)()-\d+$`)},
	{"DaemonSet", regexp.MustCompile(`^(.+)()-\w{5}$`)},
	{"Job", regexp.MustCompile(`^(.+)()-\w{5}$`)},
	{"Job", regexp.MustCompile(`^(.+)()-\d+-\w{5}$`)},
	{"ReplicaSet", regexp.MustCompile(`^(.+)()-\w{5}$`)},
	{"ReplicationController", regexp.MustCompile(`^(.+)()-\w{5}$`)},
	{"CronJob", regexp.MustCompile(`^(.+)()-\d{8,10}(?:-\d+)?-\w{5}$`)},
	{"Deployment", regexp.MustCompile(`^(.+)()-[0-9a-hj-np-tv-xz]{5,10}-\w{5}$`)},
	{"PyTorchJob", regexp.MustCompile(`^(.+)-(master|worker)-\d+$`)},
	{"RayCluster", regexp.MustCompile(`^(.+)-(head)(?:-\w{5})?$`)},
	{"SparkApplication", regexp.MustCompile(`^(.+)-(driver)$`)},
	{"DaskCluster", regexp.MustCompile(`^(.+)-(scheduler)(?:-\w+-\w{5})?$`)},
}

// joinUsage gives each group the mean usage of its pods.
func (r *reader) joinUsage(units *index[unit]) {
	if len(r.samples) == 0 {
		return
	}
	byName, byStem := r.indexPods()
	for _, s := range r.samples {
		g := findPod(s.pod, byName, byStem, units)
		if g == nil {
			r.found.Skip("usage row", "matches no item", 1)
			r.notes.add(unmatchedUsage, s.pod.name)
			continue
		}
		g.used[0], g.used[1], g.samples = g.used[0]+float64(s.cpu), g.used[1]+float64(s.memory), g.samples+1
		g.Usage[resource.CPU] = int64(math.Ceil(g.used[0] / g.samples))
		g.Usage[resource.Memory] = int64(math.Ceil(g.used[1] / g.samples))
	}
}

// workerStem matches the names of Ray workers, Dask workers and Spark executors up to their random part.
var workerStem = regexp.MustCompile(`^(.+-worker)-\w+(?:-\w+-\w{5})?$|^(.+)-[0-9a-f]{16}-(exec)-\d+$`)

// indexPods returns the groups by the names of their pods, and by the stems of workers' names.
func (r *reader) indexPods() (byName, byStem *index[*group]) {
	byName, byStem = &index[*group]{}, &index[*group]{}
	for name, pod := range r.pods {
		byName.put(ref{namespace: name.namespace, name: name.name}, pod.group)
	}
	for _, g := range r.groups {
		stem := ref{namespace: g.unit.namespace}
		switch {
		case g.dropped:
			continue
		case g.labels.Get(rayNodeType) == "worker":
			stem.name = g.unit.name + "-" + g.unit.part + "-worker"
		case g.labels.Get(daskComponent) == "worker":
			stem.name = g.labels.Get(daskGroup) + "-worker"
		case g.labels.Get(sparkRole) == "executor":
			stem.name = g.unit.name + "exec"
		default:
			continue
		}
		byStem.put(stem, g)
	}
	return byName, byStem
}

func findPod(pod podName, byName, byStem *index[*group], units *index[unit]) *group {
	if g, found := byName.find(ref{namespace: pod.namespace, name: pod.name}); found {
		return g
	}
	for _, naming := range podNames {
		if parts := naming.pattern.FindStringSubmatch(pod.name); parts != nil {
			if u, found := units.find(ref{pod.namespace, naming.kind, parts[1], parts[2]}); found {
				return u[0]
			}
		}
	}
	if parts := workerStem.FindStringSubmatch(pod.name); parts != nil {
		g, _ := byStem.find(ref{namespace: pod.namespace, name: parts[1] + parts[2] + parts[3]})
		return g
	}
	return nil
}
