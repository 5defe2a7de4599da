package main

import (
	"slices"
	"testing"
)

func TestUnknownZonesMakeOneFinding(t *testing.T) {
	// The bundled snapshot has no zone names. An m5a.2xlarge has 8 vCPUs.
	a := ask[struct{}](t, "preflight --launch m5a.2xlarge=1@us-east-1a,m5a.2xlarge=1@us-east-1b --replaces m5.4xlarge=3 --platform slurm")
	if zones := slices.DeleteFunc(slices.Clone(a.Findings), func(f finding) bool { return f.Code != "zone" }); len(zones) != 1 {
		t.Errorf("the findings on zones are %+v", zones)
	}
	wantIn(t, a.finding("zone").Message, "m5a.2xlarge in us-east-1a and m5a.2xlarge in us-east-1b")
	wantIn(t, a.Answer, "2 network interfaces", "16 vCPUs of the quota Standard on-demand")
	wantIn(t, a.finding("quota").Fix, "--have L-DF5E4CA3=N")
	wantIn(t, exits(t, exitNo, "preflight --launch m5a.2xlarge=2 --platform slurm --have L-DF5E4CA3=1"), "needs 2 interfaces")
	wantIn(t, a.finding("account").Fix, "snapshot create")
	wantIn(t, exits(t, exitYes, "preflight --launch m5a.2xlarge=2 --replaces m5.4xlarge=3"), "afterwards 32 fewer are in use than now")
}
