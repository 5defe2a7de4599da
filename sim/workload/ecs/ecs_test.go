package ecs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/headroom/headroom/internal/testenv"
	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/ecs"
)

func read(t *testing.T, files ...string) (*workload.Set, error) {
	format, set := ecs.New(), &workload.Set{}
	for i, text := range files {
		if !format.Claims([]byte(text)) {
			return nil, fmt.Errorf("file %d was not claimed", i)
		}
		if err := format.Read(t.Context(), fmt.Sprint("f", i), strings.NewReader(text)); err != nil {
			return nil, err
		}
	}
	return set, format.Finish(set)
}

// expect reads files and compares a line for each item, daemon and note's code.
func expect(t *testing.T, want []string, files ...string) *workload.Set {
	t.Helper()
	set, err := read(t, files...)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, item := range slices.Concat(set.Items, set.Daemons) {
		got = append(got, fmt.Sprintf("%s %d/%d/%d %s", item.Name, item.Min, item.Count, item.Max, item.Request))
	}
	for _, note := range set.Notes {
		got = append(got, note.Code)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	return set
}

func TestTaskSize(t *testing.T) {
	const two = `"containerDefinitions": [{"cpu": 100, "memory": 512, "memoryReservation": 128}, {"memory": 64}]`
	for fields, want := range map[string]string{
		two:                                    "cpu=98m,memory=192Mi,pods=1",
		two + `, "cpu": "512", "memory": null`: "cpu=500m,memory=192Mi,pods=1",
		two + `, "cpu": ".25 vCPU", "memory": "1.5GB", "networkMode": "awsvpc"`:                                                    "cpu=250m,memory=1536Mi,pods=1,interfaces=1",
		two + `, "memory": "1500000"`:                                                                                              "cpu=98m,memory=1500000Mi,pods=1",
		two + `, "memory": "4096", "runtimePlatform": {"operatingSystemFamily": "WINDOWS_2022"}`:                                   "cpu=98m,memory=192Mi,pods=1",
		`"containerDefinitions": [{"memory": 1, "name": "\ud83d\ude00", "resourceRequirements": [{"type": "GPU", "value": "2"}]}]`: "memory=1Mi,pods=1,gpu=2",
	} {
		expect(t, []string{"a 1/1/1 " + want, "ecs-no-count"}, `{"family": "a", `+fields+`}`)
	}
}

const (
	definitions = `{"taskDefinition": {"family": "web", "revision": 1, "cpu": "256", "memory": "256", "containerDefinitions": [{}]}}
{"taskDefinition": {"family": "web", "revision": 2, "cpu": "1024", "memory": "1024", "taskRoleArn": "arn:aws:iam::111122223333:role/secret",
  "runtimePlatform": {"cpuArchitecture": "ARM64"}, "placementConstraints": [{"type": "memberOf", "expression": "secret"}],
  "containerDefinitions": [{"image": "secret", "environment": [{"name": "KEY", "value": "secret"}],
    "portMappings": [{"containerPort": 80}, {"containerPort": 53, "hostPort": 5353, "protocol": "udp"}]}]}}
{"taskDefinition": {"family": "web", "revision": 3, "cpu": "2048", "memory": "2048", "containerDefinitions": [{}]}}
{"family": "logs", "networkMode": "host", "containerDefinitions": [{"memory": 50, "portMappings": [{"containerPort": 514}]}]}`
	services = `{"services": [
  {"serviceName": "shop", "clusterArn": "arn:aws:ecs:us-east-1:111122223333:cluster/prod", "desiredCount": 4,
   "taskDefinition": "arn:aws:ecs:us-east-1:111122223333:task-definition/web:2", "placementConstraints": [{"type": "distinctInstance"}]},
  {"serviceName": "old", "status": "INACTIVE", "desiredCount": 9, "taskDefinition": "web:1"},
  {"serviceName": "logs", "schedulingStrategy": "DAEMON", "desiredCount": 6, "taskDefinition": "logs:8"}]}`
	targets = `ScalableTargets:
- {ResourceId: service/prod/shop, ScalableDimension: "ecs:service:DesiredCount", MinCapacity: 2, MaxCapacity: 10}
- {ResourceId: service/test/shop, ScalableDimension: "ecs:service:DesiredCount", MinCapacity: 0, MaxCapacity: 1}
`
)

func TestServicesAcrossFiles(t *testing.T) {
	set := expect(t, []string{"shop 2/4/10 cpu=1,memory=1Gi,pods=1", "logs 6/6/6 memory=50Mi,pods=1"}, targets, services, definitions, services, definitions)
	want := workload.Placement{
		NodeSelector: map[string]string{"kubernetes.io/arch": "arm64"}, HostPorts: []string{"UDP/5353"},
		Apart: []workload.Apart{{TopologyKey: "kubernetes.io/hostname", Self: true}},
	}
	shop := set.Items[0]
	if !cmp.Equal(shop.Placement, want) || shop.Team != "shop" || fmt.Sprint(shop.Unmodelled, set.Daemons[0].Placement.HostPorts) != "[memberOf constraint] [TCP/514]" {
		t.Errorf("read %+v", set)
	}
	if kept, err := json.Marshal(set); err != nil || strings.Contains(string(kept), "secret") || strings.Contains(string(kept), "111122223333") {
		t.Errorf("kept %s, %v", kept, err)
	}
}

func TestIncompleteJoins(t *testing.T) {
	const logs = "logs 1/1/1 memory=50Mi,pods=1"
	expect(t, []string{"web 1/1/1 cpu=2,memory=2Gi,pods=1", logs, "ecs-no-count"}, definitions)
	expect(t, []string{"a 3/3/3 pods=1", "ecs-no-definition"}, `{"serviceName": "a", "taskDefinition": "web", "desiredCount": 3}`)
	expect(t, []string{"a 3/3/3 cpu=2,memory=2Gi,pods=1", logs, "ecs-no-count", "ecs-revision", "ecs-fargate"},
		definitions, `{"serviceName": "a", "taskDefinition": "web:7", "desiredCount": 3, "launchType": "FARGATE"}`)
	expect(t, []string{"b 2/2/2 memory=5Mi,pods=1"}, `{"desiredCount": 2}`, `{"family": "b", "containerDefinitions": [{"memory": 5}]}`)
}

const template = `Parameters:
  Stage: {Type: String, Default: prod}
  Cpu: {Type: Number, Default: 256}
  Image: {Type: String}
Mappings:
  Sizes: {prod: {Memory: 700}}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsTest: !And [!Not [!Condition IsProd], !Equals [!Ref Image, x]]
Resources:
  Task:
    Type: AWS::ECS::TaskDefinition
    Properties:
      Family: !Sub ${AWS::StackName}-api
      Cpu: !Ref AWS::NoValue
      ContainerDefinitions:
        - &main
          Image: !Ref Image
          Cpu: !Ref Cpu
          Memory: !FindInMap [Sizes, !Ref Stage, Memory]
        - <<: *main
          Memory: 100
        - !If [IsTest, {Memory: 9000}, !Ref AWS::NoValue]
  Api:
    Type: AWS::ECS::Service
    Properties:
      ServiceName: !Sub api-${Stage}
      Cluster: !ImportValue shared
      TaskDefinition: {Ref: Task}
      DesiredCount: {"Fn::If": [IsProd, 3, 1]}
  Debug:
    Type: AWS::ECS::Service
    Condition: IsTest
    Properties: {TaskDefinition: !Ref Task}
  Scaling:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    Properties:
      ScalableDimension: ecs:service:DesiredCount
      ResourceId: !Join [/, [service, !ImportValue shared, !GetAtt Api.Name]]
      MinCapacity: 2
      MaxCapacity: "8"
`

func TestTemplates(t *testing.T) {
	want := []string{"api-prod 2/3/8 cpu=500m,memory=800Mi,pods=1"}
	expect(t, want, template)
	for _, id := range []string{"!Sub service/${Cluster}/${Api.Name}", `{"Fn::Join": ["", [service/, {Ref: C}, /, {"Fn::GetAtt": [Api, Name]}]]}`, "!Sub service/c/api-${Stage}"} {
		expect(t, want, strings.Replace(template, "!Join [/, [service, !ImportValue shared, !GetAtt Api.Name]]", id, 1))
	}
	expect(t, []string{"T 1/1/1 memory=64Mi,pods=1", "ecs-no-count"}, `{"Parameters": {"M": {"Default": "64"}}, "Resources": {"T":
		{"Type": "AWS::ECS::TaskDefinition", "Properties": {"ContainerDefinitions": [{"Memory": {"Ref": "M"}}]}}}}`)
}

func TestContainerInstances(t *testing.T) {
	instance := func(id string, mib int) string {
		return fmt.Sprintf(`{"containerInstanceArn": %q, "attributes": [{"name": "ecs.instance-type", "value": "g4dn.xlarge"}, {"name": "ecs.availability-zone", "value": "us-east-1a"}],
			"registeredResources": [{"name": "CPU", "integerValue": 4096}, {"name": "MEMORY", "integerValue": %d}, {"name": "GPU", "stringSetValue": ["GPU-1"]}],
			"remainingResources": [{"name": "CPU", "integerValue": 1}]}`, id, mib)
	}
	set := expect(t, nil, `{"containerInstances": [`+strings.Join([]string{instance("a", 15700), instance("b", 15600), instance("c", 15700), instance("a", 15700)}, ",")+`]}`)
	node := func(count, mib int64) workload.Node {
		return workload.Node{Type: "g4dn.xlarge", Zone: "us-east-1a", Count: count, Platform: "ecs", Allocatable: resource.Vector{resource.CPU: 4000, resource.Memory: mib << 20, resource.GPU: 1}}
	}
	if diff := cmp.Diff([]workload.Node{node(2, 15700), node(1, 15600)}, set.Nodes); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	aliases := "containerDefinitions: &a0 [x, x]\n"
	for i := range 30 {
		aliases += fmt.Sprintf("k%d: &a%d [*a%d, *a%d]\n", i, i+1, i, i)
	}
	edit := func(from, to string) string { return strings.Replace(template, from, to, 1) }
	for _, c := range []struct{ text, want string }{
		{edit(", Default: 256", ""), "f0:19: Cpu: Cpu has no default"},
		{edit("Type: Number", "Type: AWS::SSM::Parameter::Value<String>"), "has no default"},
		{edit("Memory: 100", "Memory: !ImportValue size"), "f0:22: Memory: the value of Fn::ImportValue is not known"},
		{edit("!If [IsTest,", "!If [Unknown,"), "f0:23: ContainerDefinitions: the value of Fn::If"},
		{edit("!Equals [!Ref Stage, prod]", "!Condition IsProd"), "circle"},
		{edit("MinCapacity: 2", "MinCapacity: 9"), "no lower"},
		{"{\"containerDefinitions\": [\n{\"cpu\": 1}]}", "f0:2: containerDefinitions: ECS needs memory"},
		{"{\"containerDefinitions\": [{\"memory\": 1,\n\"memory\": 2}]}", "f0:2: memory: is given twice"},
		{"{\"containerDefinitions\": [{\"memory\": 1}],\n\n\"cpu\": \"${CPU}\"}", "f0:3: cpu:"},
		{`{"containerDefinitions": [{"memory": -1}]}`, "negative"},
		{`{"containerDefinitions": [{"memory": 2000000000}]}`, "outside the range"},
		{`{"containerDefinitions": []}`, "at least one container"},
		{"{\"containerDefinitions\": [\n{\"memory\": 1}", "f0:2: the JSON is not valid"},
		{`{"containerDefinitions": ` + strings.Repeat("[", 1000), "100 levels"},
		{aliases, "aliases"},
		{"containerDefinitions: &a [*a]\n", "aliases"},
		{`{"family": "a", "containerDefinitions": [{"memory": 1}]} {"family": "a", "containerDefinitions": [{"memory": 2}]}
		  {"taskDefinition": "a", "desiredCount": 1}`, "f0:2: the service runs a, of which the files hold different definitions"},
	} {
		if _, err := read(t, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestOtherFilesAreNotClaimed(t *testing.T) {
	for _, text := range []string{
		"apiVersion: v1\nkind: ConfigMap\ndata:\n  task.json: |\n    " + services[:30] + "\"desiredCount\": 1\n",
		"apiVersion: ecs.services.k8s.aws/v1alpha1\nkind: TaskDefinition\nspec:\n  containerDefinitions: [{memory: 1}]\n",
		`{"apiVersion": "v1", "items": [{"metadata": {"annotations": {"desiredCount": "1"`,
		"# Deploying\n\nSet desiredCount: it is the number of tasks.\n\n```\n" + services + "\n```\n",
		"name,desiredCount,cpu\na,1,2\n",
	} {
		if ecs.New().Claims([]byte(text)) {
			t.Errorf("%q was claimed", text)
		}
	}
}

func TestPublishedDefinitions(t *testing.T) {
	for name, want := range map[string][]string{
		"15-ecs-register-consul.json": {"consulServer 1/1/1 cpu=125m,memory=64Mi,pods=1", "ecs-no-count"},
		"16-ecs-wrapped-taskdef.json": {"katsubushi 1/1/1 cpu=1,memory=2Gi,pods=1,interfaces=1", "ecs-no-count", "ecs-fargate"},
	} {
		text, err := os.ReadFile(testenv.Corpus(t, "samples/"+name))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, want, string(text))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(template, targets)
	f.Add(definitions, services)
	f.Fuzz(func(t *testing.T, first, second string) {
		set, err := read(t, first, second)
		if err != nil {
			return
		}
		if err := set.Check(); err != nil && !strings.Contains(err.Error(), "limit") {
			t.Error(err)
		}
	})
}
