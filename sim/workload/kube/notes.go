package kube

import (
	"fmt"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/sim/workload"
)

// remark is a kind of Note. Its sentence has one %s, for the things that it is about.
type remark struct {
	code     string
	warning  bool
	sentence string
}

var (
	tinySize = remark{"tiny-size", true,
		"Kubernetes reads these sizes as less than a megabyte, and so does headroom: %s. There, m is a thousandth of a byte and a bare number is bytes; Mi or Gi was probably meant."}
	unreadPods = remark{"unread-pods", true,
		"These kinds hold pod templates that headroom does not read, so their pods are missing from the totals: %s. The output of kubectl get pods -A -o json includes them."}
	replaced = remark{"repeated-object", true,
		"These objects were given more than once, and as with kubectl apply the last one counts: %s."}
	podsCounted = remark{"pods-over-controller", false,
		"The files hold both a controller and its pods for %s. The pods are counted, since they include what was added at admission."}
	noTarget = remark{"autoscaler-target", true,
		"The targets of these autoscalers are not among the files: %s."}
	oneRun = remark{"cronjob-one-run", false,
		"One run at a time is counted for %s, although the concurrencyPolicy lets runs overlap."}
	queued = remark{"suspended-job", false,
		"Suspended jobs are counted as demand, since a queue such as Kueue holds jobs that way: %s."}
	lostAffinity = remark{"daemon-affinity", false,
		"Pods do not show the node affinity of their DaemonSet, so only node selectors and tolerations limit where %s run. Add the output of kubectl get daemonsets -A -o json to have it."}
	unevenDaemon = remark{"daemon-sizes", false,
		"The pods of %s differ in size from node to node; the largest request is used."}
	folded = remark{"pods-folded", false,
		"The dump has so many lone pods and Jobs that the later ones are grouped by size and rules alone, as %s."}
	noTeamLabel = remark{"team-label", false,
		"The namespace stands in for the team label of %s."}
	unmatchedUsage = remark{"usage-unmatched", true,
		"No item was found for the usage of %s. The output of kubectl get pods -A -o json names every pod."}
	noNodeClass = remark{"node-class-missing", true,
		"The node class of %s is not among the files, so its disk and kubelet settings are the defaults."}
)

// notes gathers the subjects of each remark, in the order first made.
type notes struct {
	order    []remark
	subjects map[remark][]string
	seen     map[[2]string]bool
}

func (n *notes) add(about remark, subject string) {
	if n.seen == nil {
		n.subjects, n.seen = map[remark][]string{}, map[[2]string]bool{}
	}
	if key := [2]string{about.code, subject}; !n.seen[key] {
		if n.subjects[about] == nil {
			n.order = append(n.order, about)
		}
		n.seen[key], n.subjects[about] = true, append(n.subjects[about], subject)
	}
}

func (n *notes) list() []workload.Note {
	var list []workload.Note
	for _, about := range n.order {
		message := fmt.Sprintf(about.sentence, suggest.Some(n.subjects[about]))
		list = append(list, workload.Note{Code: about.code, Gap: about == unreadPods, Message: message, Warning: about.warning})
	}
	return list
}
