package kube_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
)

const appSpec = "containers: [" + app + "]"

// rollout is a Deployment that is moving to a larger size, through two revisions of the old one.
var rollout = livePod("web-5d8f-aaaaa", "ReplicaSet/web-5d8f", "pod-template-hash: 5d8f", appSpec+", nodeName: n1") +
	livePod("web-7c9b6d5f4-bbbbb", "ReplicaSet/web-7c9b6d5f4", "", appSpec+", nodeName: n2") +
	livePod("web-66b7-ccccc", "ReplicaSet/web-66b7", "pod-template-hash: 66b7", only("requests: {cpu: 2}"))

func daemonPod(node, cpu string) string {
	return livePod("logs-"+node, "DaemonSet/logs", "", only("requests: {cpu: "+cpu+"}")+", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "+
		"{nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: ["+node+"]}]}]}}}")
}

func TestDumpsGroupByOwnerAndSize(t *testing.T) {
	set := read(t, rollout+
		livePod("report-29000000-aaaaa", "Job/report-29000000", "", appSpec)+livePod("report-29000060-bbbbb", "Job/report-29000060", "", appSpec)+
		livePod("backfill-20240101-ccccc", "Job/backfill-20240101", "", appSpec)+
		strings.Replace(livePod("old-aaaaa", "Job/old", "", appSpec), "Running", "Succeeded", 1)+
		strings.Replace(livePod("db-0", "StatefulSet/db", "", appSpec), "Running", "Pending", 1)+
		livePod("etl-exec-1", "Pod/etl-driver", "spark-role: executor, sparkoperator.k8s.io/app-name: etl", appSpec)+
		daemonPod("n1", "100m")+daemonPod("n2", "200m")+
		livePod("proxy-n1", "Node/n1", "", appSpec)+livePod("proxy-n2", "Node/n2", "", appSpec))
	hasItems(t, set.Items, "web 2/2/2"+size, "shop/web 1/1/1 cpu=2", "report 2/2/2"+size, "backfill-20240101 1/1/1"+size, "db 1/1/1"+size, "etl/executor 1/1/1"+size)
	hasItems(t, set.Daemons, "logs 2/2/2 cpu=200m", "proxy 2/2/2"+size)
	equal(t, set.Skipped, []workload.Skip{{What: "Pod", Why: "has finished", Count: 1}})
	equal(t, []string{set.Items[0].Kind, set.Items[2].Kind}, []string{"Deployment", "CronJob"})
	equal(t, set.Daemons[0].Placement.NodeAffinity, nil)
	equal(t, set.Daemons[0].Unmodelled, nil)
}

func TestOwnersWithLikePodsKeepTheirOwnFigures(t *testing.T) {
	pod := func(name, owner string) string { return livePod(name, "StatefulSet/"+owner, "", appSpec) }
	set := read(t, pod("a-0", "a"), pod("b-0", "b"), pod("a-1", "a"), "NAME CPU(cores) MEMORY(bytes)\nb-0 7m 1Mi\n")
	hasItems(t, set.Items, "a 2/2/2"+size, "b 1/1/1"+size)
	equal(t, []int64{set.Items[0].Usage[resource.CPU], set.Items[1].Usage[resource.CPU]}, []int64{0, 7})
}

func TestVeryManyJobsAreFolded(t *testing.T) {
	var dump strings.Builder
	for i := range 20_005 {
		fmt.Fprintf(&dump, `{"kind": "Pod", "metadata": {"name": "p%d", "ownerReferences": [{"kind": "Job", "name": "j%d"}]}, "spec": {"containers": [{}]}}`, i, i)
	}
	hasItems(t, read(t, dump.String()).Items[19_999:], "j19999 1/1/1", "other jobs 5/5/5")
}

func TestNothingIsCountedTwice(t *testing.T) {
	replicaSet := func(name, replicas string) string {
		return doc("ReplicaSet", "name: "+name+", namespace: shop, ownerReferences: [{kind: Deployment, name: web, controller: true}]", "replicas: "+replicas+", "+onePod)
	}
	hasItems(t, read(t, web, rollout, rollout, replicaSet("web-5d8f", "1"), autoscaler(2, 10)).Items, "web 2/2/9"+size, "shop/web 0/1/1 cpu=2")
	hasItems(t, read(t, replicaSet("web-5d8f", "3"), replicaSet("web-old", "0"), web).Items, "web 3/3/3"+size)
	hasItems(t, read(t, replicaSet("web-5d8f", "3"), replicaSet("web-old", "0")).Items, "web 3/3/3"+size)
	hasItems(t, read(t, web, replicaSet("web-x", "1"), livePod("web-x-aaaaa", "ReplicaSet/web-x", "", appSpec)).Items, "web-x 1/1/1"+size)
}

func TestPodsInheritFromTheirController(t *testing.T) {
	worker := livePod("train-worker-0", "PyTorchJob/train", "training.kubeflow.org/replica-type: worker", only("requests: {cpu: 3}"))
	hasItems(t, read(t, pyTorch, worker).Items, "train/master 1/1/1"+size, "train/worker 1/1/8 cpu=3")

	set := read(t, daemonPod("n1", "1"), doc("DaemonSet", "name: logs", "template: {spec: {"+appSpec+", "+onArm+"}}"))
	equal(t, set.Daemons[0].Placement.NodeAffinity, armAffinity)
	equal(t, codes(set), []string{"pods-over-controller"})
}

func TestOnlySizesAndRulesAreKept(t *testing.T) {
	pod := livePod("db-0", "StatefulSet/db", "role: secret", "nodeName: secret, containers: [{name: secret, image: secret, args: [secret], env: [{name: A, value: secret}]}], "+
		"affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {role: secret}}}]}}")
	kept, err := json.Marshal(read(t, pod))
	if err != nil || strings.Contains(string(kept), "secret") || !strings.Contains(string(kept), `"self":true`) {
		t.Errorf("kept %s, %v", kept, err)
	}
}

func TestUsage(t *testing.T) {
	usage := func(set *workload.Set) (all [][2]int64) {
		for _, item := range set.Items {
			all = append(all, [2]int64{item.Usage[resource.CPU], item.Usage[resource.Memory] / mib})
		}
		return all
	}
	const plain = "$ kubectl top pods\nNAME   CPU(cores)   MEMORY(bytes)   \nweb-7c9b6d5f4-bbbbb   100m   200Mi\nweb-7c9b6d5f4-ddddd   300m   400Mi\nweb-api-0  9m  9Mi\nray-held-worker-x7k2p  5m  6Mi\n"
	set := read(t, plain, web, ray)
	equal(t, usage(set)[:3], [][2]int64{{200, 300}, {}, {5, 6}})
	equal(t, codes(set), []string{"usage-unmatched"})

	const containers = "NAMESPACE POD NAME CPU(cores) MEMORY(bytes)\nshop web-66b7-ccccc app 10m 20Mi\nshop web-66b7-ccccc proxy 1m 2Mi\nblog web-5d8f-aaaaa app 7m 7Mi\n ________ ________\n 18m 29Mi\n"
	equal(t, usage(read(t, rollout, containers)), [][2]int64{{}, {11, 22}})

	refused(t, "NAME CPU(cores) MEMORY(bytes)\nweb 1m\n", "a:2: this row has 2 cells")
	refused(t, "NAME CPU(cores) CPU% MEMORY(bytes) MEMORY%\n", "usage of nodes")
}
