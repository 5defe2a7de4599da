package kube_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/kube"
)

const web = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: app
        ports:
        - containerPort: 80
        resources:
          requests:
            cpu: 1
            memory: 1Gi
`

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

// flattened has lost its indentation as the Deployment of aws/karpenter-provider-aws issue 3316 did.
const flattened = `apiVersion: apps/v1
kind: Deployment
metadata:
name: trainer
spec:
replicas: 4
selector:
matchLabels:
  app: trainer
template:
metadata:
  labels:
    app: trainer
spec:
  containers:
    - name: trainer
  resources:
    limits:
      habana.ai/gaudi: 8
      memory: 690Gi
`

func TestLostIndentationIsNamedByLine(t *testing.T) {
	for _, text := range []string{flattened, indented(flattened)} {
		refused(t, text, `a:4: "name"`, `a:6: "replicas" is misplaced`, `a:7: "selector"`, `a:8: "matchLabels"`, `a:10: "template" is misplaced`,
			`a:11: duplicate key "metadata", first on line 3`, `a:14: duplicate key "spec", first on line 5`,
			`a:15: "containers" is misplaced`, `a:17: "resources" is misplaced`)
	}
}

func TestSlipsNeverReadAsNothing(t *testing.T) {
	const resources = "        resources:\n          requests:\n            cpu: 1\n            memory: 1Gi\n"
	for _, c := range []struct{ old, new, want string }{
		{"requests:", "request:", `a:14: unknown field "request"; did you mean "requests"?`},
		{"requests:", "guaranteed:", `a:14: "guaranteed" is not a field of "resources"`},
		{"resources:", "resouces:", `a:13: unknown field "resouces"`},
		{"resources:", "sizing:", `a:14: "requests" is misplaced under "sizing"`},
		{"replicas:", "Replicas:", `a:6: unknown field "Replicas"`},
		{"replicas:", "replicaCount:", `a:6: "replicaCount" is misplaced`},
		{"replicas: 3", "replicas: $N", "a:6: replicas: \"$N\" is not a whole number from 0 to 2147483647; fill in"},
		{"replicas: 3", "replicas: -3", "a:6: replicas"},
		{"replicas: 3", "replicas: 2000000", "limit of 1,000,000 pods"},
		{"spec:\n  replicas: 3", "  replicas: 3\nspec:", `a:5: "replicas" is misplaced under "metadata"`},
		{"containers:", "container:", `a:9: unknown field "container"`},
		{"kind: Deployment", "kind: deployment", "a:2: unknown kind"},
		{"kind: Deployment", "kind: Ｊｏｂ", "not ASCII"},
		{"kind: Deployment\n", "", `a:1: this is not a Kubernetes object`},
		{"  name: web\n", "", `no "name"`},
		{"            cpu: 1\n            memory", "          cpu: 1\n          memory", `a:15: "cpu" is misplaced under "resources"`},
		{"          requests:\n", "        requests:\n", `a:14: "requests" is misplaced under "containers"`},
		{"memory: 1Gi", "cpu: 2", `a:16: duplicate key "cpu"`},
		{resources, strings.TrimRight(indented(resources), " "), `a:13: "resources" is misplaced under "ports"`},
		{resources, "        env:\n        - name: A\n" + strings.TrimRight(indented(resources), " "), `a:15: "resources" is misplaced under "env"`},
		{"      - name: app", "        name: app", `a:9: "containers" must hold a list`},
		{"memory: 1Gi\n", "memory: 1Gi\n" + web, `a:18: duplicate key "kind"`},
		{"            cpu", "\tcpu", "a:15: not valid YAML"},
	} {
		t.Run(c.want, func(t *testing.T) { refused(t, strings.Replace(web, c.old, c.new, 1), c.want) })
	}
}

func TestAWorkloadGluedToAServiceIsNotSkipped(t *testing.T) {
	refused(t, web+"apiVersion: v1\nkind: Service\n", `a:18: duplicate key "kind"`)
}

func TestNewFieldsAreLetThrough(t *testing.T) {
	text := strings.Replace(web, "      containers:", "      hibernation: {after: 5m, modes: [a]}\n      containers:", 1)
	text = strings.Replace(text, "        ports:", "        warmth: 3\n        ports:", 1)
	hasItems(t, read(t, text).Items, "web 3/3/3 cpu=1,memory=1Gi")
}

func TestUnrenderedTemplates(t *testing.T) {
	for _, c := range []struct {
		old, new string
		line     int
	}{
		{"replicas: 3", "replicas: {{ .Values.replicas }}", 6},
		{"cpu: 1", `cpu: "{{ .Values.cpu }}"`, 15},
		{"name: web", "name: web-{{ .Release.Name }}", 4},
		{"name: web", `name: {{ include "chart.name" . }}-web`, 4},
		{"apiVersion", "{{- if .Values.enabled }}\napiVersion", 1},
		{"          requests:\n            cpu: 1\n            memory: 1Gi", "          {{- toYaml .Values.resources | nindent 10 }}", 14},
	} {
		refused(t, strings.Replace(web, c.old, c.new, 1), fmt.Sprintf(`a:%d: "{{ }}" marks a template`, c.line))
	}
}

func TestRenderedChart(t *testing.T) {
	const rules = "---\n# Source: chart/empty.yaml\n---\nkind: ConfigMap\nmetadata: {name: rules}\ndata:\n  rules: |\n    summary: {{ $labels.pod }} is down\n    ---\n---\n"
	labels := strings.Replace(web, "  name: web", "  name: web\n  labels: {a: b, a: b}\n  annotations: {note: '{{ x }}'}", 1)
	set := read(t, rules+labels+doc("Pod", "name: probe, annotations: {helm.sh/hook: test}", only("")))
	hasItems(t, set.Items, "web 3/3/3 cpu=1,memory=1Gi")
	equal(t, set.Skipped, []workload.Skip{{What: "ConfigMap", Why: "makes no pods", Count: 1}, {What: "Pod", Why: "is a Helm test", Count: 1}})
}

func TestClaims(t *testing.T) {
	for head, want := range map[string]bool{
		web: true, indented(web): true, flattened: true, "# a, b\n" + web: true, "{{- if .Values.a }}\n": true,
		`{"apiVersion":"v1","items":[`: true, "[\n {\n  \"kind\": \"Pod\"": true, "---\n{\n  apiVersion: \"v1\",\n": true,
		"NAMESPACE  NAME  CPU(cores)  MEMORY(bytes)\n": true, "POD  NAME  CPU(cores)  MEMORY(bytes)\n": true,
		"name,kind,cpu\nweb,kind: x,1\n": false, "NAME,CPU(cores),MEMORY(bytes)\n": false, "name,note\na,\"x\nkind: y\"\n": false,
		`{"Reservations": []}`: false, "": false,
	} {
		if got := kube.New(workload.ReadOptions{}).Claims([]byte(head)); got != want {
			t.Errorf("Claims(%q) = %v", head, got)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, text := range []string{web, `{"kind": "Service"}`, "NAME CPU(cores) MEMORY(bytes)\n"} {
		if err := kube.New(workload.ReadOptions{}).Read(ctx, "a", strings.NewReader(text)); !errors.Is(err, context.Canceled) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTooManyCopies(t *testing.T) {
	var text strings.Builder
	for i := range 11 {
		text.WriteString(doc("Deployment", fmt.Sprint("name: web", i), "replicas: 1000000, "+onePod))
	}
	refused(t, text.String(), "a:42: with web10", "10,000,000 pods")
}

// FuzzRead checks that any input is refused by line, or gives a set that passes its own check.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{web, flattened, ray, dask, pyTorch, sparkApp("Python", "memory: 4g", "spark.executor.cores: 2"), nodePool, provisioner, nodes,
		web + "---\n" + limitRange("max: {cpu: 3}") + autoscaler(1, 5), rollout, "NAME CPU(cores) MEMORY(bytes)\nweb-0 1m 2Mi\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		kube.New(workload.ReadOptions{}).Claims([]byte(text))
		set, err := tryRead(workload.ReadOptions{}, text)
		if err == nil {
			if err := set.Check(); err != nil && !strings.Contains(err.Error(), "1 EiB") {
				t.Fatal(err)
			}
		} else if fault, ok := errors.AsType[*workload.FileError](err); !ok || fault.Line < 1 {
			t.Fatalf("no line in %v", err)
		}
	})
}
