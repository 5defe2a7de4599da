package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func putFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func exits(t *testing.T, status int, line string) string {
	t.Helper()
	o := headroom(t, line)
	if o.status != status {
		t.Fatalf("%s: exit status %d, want %d\n%s%s", line, o.status, status, o.out, o.err)
	}
	return strings.Join(strings.Fields(o.out+o.err), " ")
}

func TestTheWorkedReviewPasses(t *testing.T) {
	wantIn(t, exits(t, exitYes, "review example:review.yaml"), "runs out first", "Trend over the reviews", "Snapshot example of 2026-07-06")
}

func TestASavedScenarioGatesAChange(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("plans", 0o700); err != nil {
		t.Fatal(err)
	}
	// Three pods fit an m5.xlarge, which costs $140.16 a month.
	putFile(t, "web.csv", "name,count,cpu,memory\nweb,3,1,2Gi\n")
	const save = "pack web.csv --types m5.xlarge --resilience none --save plans/web.yaml"
	if asked, ran := headroom(t, save), headroom(t, "run plans/web.yaml"); asked.status != exitYes || asked.out != ran.out || !strings.Contains(asked.err, "Saved as plans/web.yaml") {
		t.Errorf("the question gave\n%v\nand its file\n%v", asked, ran)
	}
	wantIn(t, exits(t, exitFailed, save), "--force")

	putFile(t, "web.csv", "name,count,cpu,memory\nweb,6,1,2Gi\n")
	exits(t, exitYes, "review plans/web.yaml --budget 200")
	wantIn(t, exits(t, exitNo, "review plans/web.yaml --budget 200 --reread"), "$280.32 a month is over the budget", "from 3 to 6")

	putFile(t, filepath.Join("plans", "r.yaml"), "version: 1\nsections:\n  - scenario: web.yaml # ours\n")
	exits(t, exitYes, "review plans/r.yaml --reread --record --budget 300")
	text, err := os.ReadFile(filepath.Join("plans", "r.yaml"))
	if wantIn(t, string(text), "# ours", "usd_per_month: 280.32"); err != nil || strings.Contains(string(text), "budget") {
		t.Errorf("%v in:\n%s", err, text)
	}
	if out := exits(t, exitYes, "review plans/r.yaml"); strings.Contains(out, "What changed") {
		t.Errorf("the new answer was not recorded: %s", out)
	}
}

func TestReviewCommandsExitByTheirAnswer(t *testing.T) {
	t.Chdir(t.TempDir())
	exits(t, exitYes, "preflight --launch m5.4xlarge=10 --platform slurm --snapshot example --save ten.yaml")
	exits(t, exitNo, "preflight --launch m5.4xlarge=50 --platform slurm --snapshot example --save fifty.yaml")
	putFile(t, "typo.yaml", "version: 1\nsimulation: node\noptoins: {}\n")
	putFile(t, "r.yaml", "version: 1\nsections: [{scenario: gone.yaml}]\n")
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"run fifty.yaml", exitNo, "800 vCPUs"},
		{"run ten.yaml --snapshot example-earlier", exitNo, "broke"},
		{"run typo.yaml", exitFailed, "typo.yaml:3:"},
		{"run r.yaml", exitFailed, "use headroom review"},
		{"run example:pack-1-shop.yaml --record", exitFailed, "cannot be changed"},
		{"compare ten.yaml fifty.yaml", exitYes, "Failing: fifty"},
		{"compare ten.yaml", exitFailed, "2 to 6"},
		{"compare ten.yaml r.yaml", exitFailed, "is a review"},
		{"review ten.yaml", exitYes, "subnet-standin-1"},
		{"review ten.yaml --identifiers", exitYes, "subnet-0e"},
		{"review ten.yaml fifty.yaml", exitNo, "fifty fails"},
		{"review r.yaml", exitFailed, "gone.yaml"},
		{"review example:review.yaml --record", exitFailed, "cannot be changed"},
		{"review ten.yaml -o r.pdf", exitFailed, ".html, .xlsx or .md"},
		{"review ten.yaml -o r.xlsx", exitYes, "$5,606"},
		{"review ten.yaml -o r.xlsx", exitFailed, "--force"},
		{"review fifty.yaml -o r.xlsx --force", exitNo, "fifty fails"},
	} {
		wantIn(t, exits(t, c.status, c.line), c.want)
	}
}
