package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/headroom/headroom/internal/testenv"
)

type check struct {
	Code, Subject, Status, Message, Fix string
	Need, Have                          int64
	Afterwards                          int64 `json:"need_afterwards"`
}

type checklist struct {
	Checks       []check
	Groups       []struct{ Count, Launches int64 }
	Alternatives []struct{ Kind, Flags string }
}

// about returns the first check whose subject has some text.
func (r checklist) about(text string) check {
	if at := slices.IndexFunc(r.Checks, func(c check) bool { return strings.Contains(c.Subject, text) }); at >= 0 {
		return r.Checks[at]
	}
	return check{}
}

func (a answer[R]) errors() (codes []string) {
	for _, f := range a.Findings {
		if f.Level == "error" {
			codes = append(codes, f.Code)
		}
	}
	return codes
}

func TestPreflightExamplesFailForOneCauseEachAndOfferWhatPasses(t *testing.T) {
	if a := ask[checklist](t, "preflight example:hyperpod --snapshot example --strict"); !a.OK || a.Snapshot.Region != "us-west-2" {
		t.Errorf("got %+v", a)
	}
	for name, want := range map[string]finding{
		"zone": {Code: "zone"}, "plan": {Code: "training-plan"}, "quota": {Code: "quota", Need: 18, Have: 16}, "subnet": {Code: "subnet-ips", Need: 4 * 81, Have: 251},
	} {
		question := "preflight --snapshot example example:hyperpod-" + name
		a := ask[checklist](t, question)
		if f := a.finding(want.Code); !slices.Equal(a.errors(), []string{want.Code}) || f.Need != want.Need || f.Have != want.Have || name != "quota" && len(a.Result.Alternatives) == 0 {
			t.Errorf("%s: %+v", name, a.Findings)
		}
		for _, other := range a.Result.Alternatives {
			if b := ask[checklist](t, question+" "+other.Flags); !b.OK {
				t.Errorf("%s with %s: %s", name, other.Flags, b.Answer)
			}
		}
	}
	a := ask[checklist](t, "preflight example:hyperpod-subnet --snapshot example")
	wantIn(t, a.finding("subnet-ips").Fix, "/23")
	wantIn(t, a.finding("partial").Message, "3 of the 4", "rolls back")
	if c := ask[checklist](t, "preflight example:hyperpod-subnet --snapshot example --platform slurm").Result.about("subnet-"); c.Need != 4*32 || c.Status != "pass" {
		t.Errorf("under Slurm: %+v", c)
	}
	wantIn(t, ask[checklist](t, "preflight example:hyperpod-quota --snapshot example").finding("quota").Fix, "--quota-code L-8762A75F --desired-value 18")
	wantIn(t, ask[checklist](t, "preflight example:hyperpod --snapshot example --at 2026-09-01").finding("training-plan").Message, "to 2026-08-01")
}

func seed(t *testing.T, number string) string {
	t.Helper()
	names, _ := filepath.Glob(testenv.Corpus(t, "../seeds/"+number+"_*"))
	if len(names) != 1 {
		t.Fatalf("no seed %s", number)
	}
	return names[0]
}

func TestPreflightReadsACommandInAGuide(t *testing.T) {
	guide, err := os.ReadFile(seed(t, "000"))
	if err != nil {
		t.Fatal(err)
	}
	filled := strings.NewReplacer("<REGION>", "us-west-2", "<PLAN_NAME>", "example-pretraining", "subnet-xxx", "subnet-0e000000000000203").Replace(string(guide))
	if a := askWith[checklist](t, filled, "preflight - --snapshot example --strict"); !a.OK || a.Result.about("subnet-").Need != 4*32 {
		t.Errorf("got %+v", a)
	}
}

func TestPreflightWithoutAnAccountSaysWhatIsNotChecked(t *testing.T) {
	const question = "preflight --launch m5.2xlarge=10 --platform slurm"
	a := ask[checklist](t, question)
	if wantIn(t, a.Answer, "not checked", "80 vCPUs", "10 addresses"); !a.OK || a.finding("quota").Level != "unknown" || a.finding("subnet-ips").Level != "unknown" {
		t.Errorf("got %+v", a)
	}
	for flags, ok := range map[string]bool{
		"--strict": false, "--strict --have standard=80,addresses=10,L-DF5E4CA3=10": true, "--have standard=79": false, "--have 'Standard spot=0'": true,
	} {
		if ask[checklist](t, question+" "+flags).OK != ok {
			t.Errorf("with %s, ok is not %v", flags, ok)
		}
	}
	wantRefusal(t, headroom(t, question+" --have adresses=1"), "did you mean addresses")
}

func TestPreflightCountsAMigrationAndReservations(t *testing.T) {
	// 64 of the G vCPUs are left.
	a := ask[checklist](t, "preflight --snapshot example --launch g6.2xlarge=20 --replaces g5.2xlarge=15")
	if c := a.Result.about("G and VT"); a.OK || c.Need != 160 || c.Have != 64 || c.Afterwards != 40 || !strings.Contains(c.Fix, "3 steps") || a.Result.Groups[0].Launches != 8 {
		t.Errorf("got %+v", a.Result)
	}
	// The open reservation has one of its two p4d free, and needs no quota for it.
	const p4d = "preflight --snapshot example --platform slurm --launch p4d.24xlarge=3@use1-az1"
	if c := ask[checklist](t, p4d).Result.about("P on-demand"); c.Need != 2*96 {
		t.Errorf("got %+v", c)
	}
	if f := ask[checklist](t, p4d+" --reservation cr-0e000000000000101").finding("reservation"); f.Need != 3 || f.Have != 1 {
		t.Errorf("got %+v", f)
	}
}

func TestPreflightMeetsAMinimumInContinuousMode(t *testing.T) {
	const request = `{"NodeProvisioningMode": "Continuous", "InstanceGroups": [
	{"InstanceGroupName": "a", "InstanceType": "ml.p5.48xlarge", "InstanceCount": 12, "MinInstanceCount": 2},
	{"InstanceGroupName": "b", "InstanceType": "ml.p5.48xlarge", "InstanceCount": 7, "MinInstanceCount": 6}]}`
	a := askWith[checklist](t, request, "preflight - --snapshot example --region us-west-2")
	if wantIn(t, a.finding("partial").Message, "meets its minimum"); a.Result.Groups[0].Launches != 10 || a.Result.Groups[1].Launches != 6 {
		t.Errorf("got %+v", a.Result.Groups)
	}
	wantRefusal(t, headroomWith(t, strings.Replace(request, "MinInstanceCount\": 6", "MinInstanceCuont\": 6", 1), "preflight -"), "input:3", "did you mean MinInstanceCount")
	wantRefusal(t, headroomWith(t, strings.Replace(request, "12", `"a dozen"`, 1), "preflight -"), "input:2", "whole number")
}

// runs-on/runs-on, issue 5: a zone that lacks a type can be told offline, and a lack of capacity cannot.
func TestPreflightExplainsErrors(t *testing.T) {
	const unsupported = "Unsupported: Your requested instance type (m7a.4xlarge) is not supported in your requested Availability Zone (us-east-1d)."
	a := ask[checklist](t, "preflight --snapshot example --error '"+unsupported+"'")
	if wantIn(t, a.finding("diagnosis").Message, "m7a.4xlarge in use1-az3"); a.OK || a.Result.Alternatives[0].Kind != "subnet" {
		t.Errorf("got %+v", a)
	}
	a = ask[checklist](t, "preflight --snapshot example --pods-per-node 5 --error 'We currently do not have sufficient c6a.4xlarge capacity in the Availability Zone you requested (us-east-1b).'")
	if wantIn(t, a.Answer+a.finding("diagnosis").Message, "no promise", "Every check that could explain it passes"); len(a.Result.Alternatives) == 0 {
		t.Error("no other zone or type is offered")
	}
	wantIn(t, ask[checklist](t, "preflight example:hyperpod-plan --snapshot example --error stuck").finding("diagnosis").Message, "training plan example-pretraining")
	wantIn(t, ask[checklist](t, "preflight --error 'You have requested more vCPU capacity than your current vCPU limit of 32'").Answer, "quota")
}

// The first case is scylladb/scylla-cluster-tests, pull 3622. The rest are from the CNI's own table.
func TestPreflightCountsWarmAddresses(t *testing.T) {
	for launch, want := range map[string]int64{
		"i3.4xlarge=4/12pods": 240, "t3.small=1/5pods": 9 + 3, "t3.small=1/9pods": 9 + 3, "p3dn.24xlarge=1/3pods": 98 + 2, "p3dn.24xlarge=1/95pods": 147 + 3,
	} {
		if c := ask[checklist](t, "preflight --launch "+launch).Result.about("subnet"); c.Need != want {
			t.Errorf("%s takes %d addresses, want %d", launch, c.Need, want)
		}
	}
}

func TestPreflightTakesOtherAnswers(t *testing.T) {
	const workers = "workers --framework plain --cores 3 --memory 12Gi --count 5 --types m5.xlarge --format json"
	if c := askWith[checklist](t, headroom(t, workers).out, "preflight -").Result.about("Standard"); c.Need != 5*4 {
		t.Errorf("got %+v", c)
	}
	groups := headroomWith(t, "count,cpu,memory\n6,3,12Gi\n", "pack - --types m5.xlarge --format csv --table groups").out
	if c := askWith[checklist](t, groups, "preflight -").Result.about("Standard"); c.Need != 7*4 {
		t.Errorf("got %+v from\n%s", c, groups)
	}
}

func TestAPipedPlanBringsItsRegionAndWhatItReplaces(t *testing.T) {
	plan := headroomWith(t, "name,count,cpu,memory,batch\njob,2,3,12Gi,true\n", "pack - --types m5.xlarge --today m5.4xlarge=3 --snapshot example --region us-west-2 --format json")
	piped := headroomWith(t, plan.out, "preflight - --snapshot example").out
	// Three m5.4xlarge have 48 vCPUs, and two m5.xlarge 8.
	wantIn(t, strings.Join(strings.Fields(piped), " "), "us-west-2", "40 fewer")
}

func TestASavedScenarioIsNotTakenForAWorkload(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "web.csv", "name,count,cpu,memory\nweb,3,1,2Gi\n")
	exits(t, exitYes, "pack web.csv --effort quick --save plan.yaml")
	wantRefusal(t, headroom(t, "pack plan.yaml"), "plan.yaml", "headroom run")
	wantIn(t, exits(t, exitYes, "workload ."), "3 pods")
}

func TestPlatformsWithoutPodsTakeOneAddressForANode(t *testing.T) {
	// A t3.medium has one network card.
	for _, platform := range []string{"slurm", "ecs"} {
		if c := ask[checklist](t, "preflight --launch t3.medium=7 --platform "+platform).Result.about("subnet"); c.Need != 7 {
			t.Errorf("%s: %+v", platform, c)
		}
	}
}
