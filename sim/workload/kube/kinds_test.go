package kube_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/headroom/headroom/sim/workload"
)

const size = " cpu=1,memory=1Gi"

func autoscaler(least, most int) string {
	return doc("HorizontalPodAutoscaler", "name: web", fmt.Sprintf("scaleTargetRef: {kind: Deployment, name: web}, minReplicas: %d, maxReplicas: %d", least, most))
}

func TestCounts(t *testing.T) {
	set := read(t,
		doc("Deployment", "name: off", "replicas: 0, "+onePod)+
			doc("StatefulSet", "name: db", "replicas: 3, "+onePod)+
			doc("Job", "name: queue", "parallelism: 4, completions: 100, "+onePod)+
			doc("Job", "generateName: few-", "parallelism: 4, completions: 2, "+onePod)+
			doc("Job", "name: done", onePod)+"status: {conditions: [{type: Complete, status: 'True'}]}\n"+
			doc("CronJob", "name: paused", "suspend: true, concurrencyPolicy: Forbid, jobTemplate: {spec: {parallelism: 2, "+onePod+"}}")+
			doc("DaemonSet", "name: logs", onePod))
	hasItems(t, set.Items, "off 0/0/0"+size, "db 3/3/3"+size, "queue 4/4/4"+size, "few 2/2/2"+size, "paused 0/0/2"+size)
	hasItems(t, set.Daemons, "logs 1/1/1"+size)
	equal(t, []bool{set.Items[1].Batch, set.Items[2].Batch, set.Items[4].Batch}, []bool{false, true, true})
}

func TestAutoscalersJoinAcrossFiles(t *testing.T) {
	hasItems(t, read(t, autoscaler(2, 9), web).Items, "web 2/3/9"+size)
	hasItems(t, read(t, web, autoscaler(5, 9)).Items, "web 5/5/9"+size)
	inShop := doc("Deployment", "name: web, namespace: shop", onePod)
	hasItems(t, read(t, inShop, autoscaler(1, 4)).Items, "web 1/1/4"+size)

	set := read(t, inShop, doc("Deployment", "name: web, namespace: blog", onePod), autoscaler(1, 4))
	hasItems(t, set.Items, "web 1/1/1"+size, "blog/web 1/1/1"+size)
	equal(t, codes(set), []string{"autoscaler-target"})
	refused(t, autoscaler(5, 2), "above its maximum")
}

func TestTheLastCopyOfAnObjectCounts(t *testing.T) {
	set := read(t, web, strings.Replace(web, "replicas: 3", "replicas: 5", 1))
	hasItems(t, set.Items, "web 5/5/5"+size)
	equal(t, codes(set), []string{"repeated-object"})
}

func TestUnknownKindsWithPodsWarn(t *testing.T) {
	const pod = "template: {spec: {containers: [{image: x}]}}"
	set := read(t, doc("Rollout", "name: a", pod)+doc("Job", "name: b", "tasks: [{"+pod+"}]")+"apiVersion: batch.volcano.sh/v1alpha1\n"+doc("Service", "name: c", ""))
	equal(t, len(set.Skipped), 3)
	if note := set.Notes[0]; !note.Warning || !strings.Contains(note.Message, ": Rollout and Job (batch.volcano.sh/v1alpha1).") {
		t.Errorf("got %+v", note)
	}
}

func TestTeams(t *testing.T) {
	set, err := tryRead(workload.ReadOptions{TeamLabel: "team"},
		doc("Deployment", "name: a, labels: {team: red}", onePod)+doc("Deployment", "name: b, namespace: shop", onePod)+livePod("c-0", "StatefulSet/c", "team: blue", only("")))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{set.Items[0].Team, set.Items[1].Team, set.Items[2].Team}, []string{"red", "shop", "blue"})
}

func TestVolumes(t *testing.T) {
	const pod = "template: {spec: {containers: [{name: c}], volumes: [{name: a, persistentVolumeClaim: {claimName: models}}, {name: b, persistentVolumeClaim: {claimName: gone}}, {name: c, emptyDir: {}}]}}"
	set := read(t,
		doc("StatefulSet", "name: db", pod+", volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: gp3, resources: {requests: {storage: 50Gi}}}}]"),
		doc("PersistentVolumeClaim", "name: models", "accessModes: [ReadWriteMany], resources: {requests: {storage: 5Gi}}"))
	equal(t, set.Items[0].Volumes, []workload.Volume{{Bytes: 50 * gib, Class: "gp3"}, {Bytes: 5 * gib, Shared: true}, {}})
}

var ray = doc("RayCluster", "name: ray", "enableInTreeAutoscaling: true, headGroupSpec: {rayStartParams: {memory: '1000'}, "+onePod+"}, workerGroupSpecs: ["+
	"{groupName: held, replicas: 9, minReplicas: 1, maxReplicas: 3, numOfHosts: 2, "+onePod+"}, "+
	"{groupName: open, minReplicas: 2, maxReplicas: 2147483647, "+onePod+"}, "+
	"{groupName: off, replicas: 4, suspend: true, "+onePod+"}, "+
	"{groupName: small, replicas: 1, maxReplicas: 1, template: {spec: {"+only("requests: {cpu: 100m, memory: 1Gi}")+"}}}, "+
	"{groupName: unsized, replicas: 1, maxReplicas: 1, template: {spec: {"+only("")+"}}}]")

func TestRay(t *testing.T) {
	set := read(t, ray)
	hasItems(t, set.Items, "ray/head 1/1/1 cpu=1500m,memory=1536Mi", "ray/held 2/6/6"+size, "ray/open 2/2/2+"+size, "ray/off 0/0/0"+size,
		"ray/small 0/1/1 cpu=200m,memory=1Gi", "ray/unsized 0/1/1")
	equal(t, set.Items[1].Placement.Gang, "default/ray/held")
}

func TestTheAutoscalerDoesNotHideARayHeadOfUnknownSize(t *testing.T) {
	bare := doc("RayCluster", "name: ray", "enableInTreeAutoscaling: true, headGroupSpec: {template: {spec: {"+only("")+"}}}")
	hasItems(t, read(t, bare).Items, "ray/head 1/1/1")
	defaults := doc("LimitRange", "name: defaults", "limits: [{type: Container, defaultRequest: {cpu: 2, memory: 1Gi}}]")
	hasItems(t, read(t, bare, defaults).Items, "ray/head 1/1/1 cpu=2500m,memory=1536Mi")
}

func TestAMisspeltListIsRefused(t *testing.T) {
	refused(t, `{"kind": "list", "items": [{"kind": "Pod"}]}`, "did you mean List?")
}

var dask = doc("DaskCluster", "name: dask", "scheduler: {spec: {containers: ["+app+"]}, service: {selector: {a: b}}}, worker: {replicas: 2, spec: {containers: ["+app+"]}}")

func TestDask(t *testing.T) {
	group := func(name string) string {
		return doc("DaskWorkerGroup", "name: "+name, "cluster: dask, worker: {replicas: 5, spec: {containers: ["+app+"]}}")
	}
	hasItems(t, read(t, dask, group("big"), doc("DaskAutoscaler", "name: auto", "cluster: dask, minimum: 1, maximum: 8")).Items,
		"dask/scheduler 1/1/1"+size, "dask/workers 1/2/8"+size, "dask/big 5/5/5"+size)
	hasItems(t, read(t, dask, group("dask-default")).Items, "dask/scheduler 1/1/1"+size, "dask/workers 5/5/5"+size)
}

var pyTorch = doc("PyTorchJob", "name: train", "elasticPolicy: {minReplicas: 2, maxReplicas: 8}, pytorchReplicaSpecs: {Master: {"+onePod+"}, Worker: {replicas: 4, "+onePod+"}}")

func TestPyTorch(t *testing.T) {
	set := read(t, pyTorch)
	hasItems(t, set.Items, "train/master 1/1/1"+size, "train/worker 2/4/8"+size)
	for _, item := range set.Items {
		equal(t, item.Placement.Gang, "default/train")
		equal(t, item.Batch, true)
	}
}

func sparkApp(language, executor, conf string) string {
	return doc("SparkApplication", "name: etl", fmt.Sprintf("type: %s, driver: {memory: 2g}, executor: {%s}, sparkConf: {%s}", language, executor, conf))
}

func TestSparkExecutors(t *testing.T) {
	for _, c := range []struct{ language, executor, conf, want string }{
		{"Scala", "", "", "1/1/1 cpu=1,memory=1408Mi"},
		{"Scala", "instances: 3, cores: 4, coreRequest: 3500m, memory: 4g", "spark.executor.memory: 9g", "3/3/3 cpu=3500m,memory=4505Mi"},
		{"Python", "memory: 4g", "spark.executor.pyspark.memory: 2g, spark.path: '/x/{{APP_ID}}'", "1/1/1 cpu=1,memory=7782Mi"},
		{"Java", "memory: 4g", "spark.memory.offHeap.enabled: 'true', spark.memory.offHeap.size: 4g, spark.executor.pyspark.memory: 2g", "1/1/1 cpu=1,memory=8601Mi"},
		{"Python", "memory: 4g", "spark.executor.memoryOverheadFactor: '0.25', spark.kubernetes.memoryOverheadFactor: '0.5'", "1/1/1 cpu=1,memory=5Gi"},
		{"R", "memory: 1g, memoryOverhead: '100', gpu: {name: nvidia.com/gpu, quantity: 1}, sidecars: [" + app + "]", "", "1/1/1 cpu=2,memory=2148Mi,gpu=1"},
		{"Scala", "", "spark.dynamicAllocation.enabled: 'true', spark.dynamicAllocation.minExecutors: '2', spark.executor.cores: '2'", "2/2/2+ cpu=2,memory=1408Mi"},
	} {
		hasItems(t, read(t, sparkApp(c.language, c.executor, c.conf)).Items[1:], "etl/executor "+c.want)
	}
	hasItems(t, read(t, sparkApp("Scala", "", "")).Items[:1], "etl/driver 1/1/1 cpu=1,memory=2432Mi")
	refused(t, sparkApp("Scala", "memory: 4Gi", ""), "a:4: memory", "did you mean 4g?")
	refused(t, sparkApp("python", "", ""), "did you mean Python?")
	refused(t, sparkApp("Scala", "replicas: 5", ""), `"replicas" is misplaced`)
}
