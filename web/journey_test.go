package web_test

import (
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/headroom/headroom/snapshots"
)

func linkTo(t *testing.T, page, text string) string {
	t.Helper()
	found := regexp.MustCompile(`href="([^"]+)"[^>]*>` + text).FindStringSubmatch(page)
	if found == nil {
		t.Fatalf("the page has no link %q", text)
	}
	return html.UnescapeString(found[1])
}

func TestTheMenuLeadsFromAPreflightBackToItsPlan(t *testing.T) {
	app := newApp(t, host)
	preflight := linkTo(t, get(app, "/pack?files=example:shop&max-types=2&effort=quick&full=1").Body.String(), "Preflight this launch")
	back := linkTo(t, get(app, preflight+"&snapshot=example").Body.String(), "Fleet plan")
	if want := "/pack?effort=quick&files=example:shop&max-types=2&snapshot=example"; back != want {
		t.Errorf("the menu leads to %s, want %s", back, want)
	}
}

func TestFilesThatCameAlongAreNotFoldedAway(t *testing.T) {
	page := get(newApp(t, host), "/workers?files=example:pending&memory=8Gi").Body.String()
	if inSight, _, _ := strings.Cut(page, "<details"); !strings.Contains(inSight, "pool.yaml") {
		t.Error("the files are out of sight")
	}
}

func TestAPageExplainsTheTermsThatItUses(t *testing.T) {
	page := get(newApp(t, host), "/node?type=m5.large&fit=cpu=1").Body.String()
	if !strings.Contains(page, "<dt>Allocatable</dt>") || strings.Contains(page, "<dt>Bare optimum</dt>") {
		t.Errorf("the terms are %s", regexp.MustCompile(`<dt>[^<]*`).FindAllString(page, -1))
	}
}

func TestAColleaguesFilesAreTakenInUnderTheirNames(t *testing.T) {
	dir := t.TempDir()
	app := appIn(dir, host)
	snapshot, err := snapshots.Open(t.Context(), snapshots.ExampleName)
	if err != nil {
		t.Fatal(err)
	}
	const scenario = "version: 1\nsimulation: preflight\nsnapshot: {name: team.db}\noptions: {launch: m5.xlarge=2}\n"
	for name, text := range map[string]string{"team.db": string(snapshot.File()), "Two Nodes.yaml": scenario, "r.yaml": "version: 1\nsections: [{scenario: Two Nodes.yaml}]\n"} {
		next(t, post(t, app, "/files", name, text))
	}
	want(t, get(app, "/review?file=r.yaml"), http.StatusOK, "$280.32", "the snapshot team.db") // 2 × $0.192 × 730

	next(t, post(t, app, "/files", "Two Nodes.yaml", scenario))
	for _, c := range []struct{ name, text, why string }{
		{"Two Nodes.yaml", scenario + "name: Other\n", "has another Two Nodes.yaml"},
		{"app.yaml", deployments(1), "is no scenario or review"},
		{"slip.yaml", "version: 1\nsimulation: pakc\n", "did you mean pack?"},
		{"s.txt", scenario, "not the name of a file"},
	} {
		want(t, post(t, app, "/files", c.name, c.text), http.StatusUnprocessableEntity, c.why)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 || string(content(t, dir, "Two Nodes.yaml")) != scenario {
		t.Errorf("the workspace has %v", entries)
	}
}

func TestANewJobLeavesTheLastOnesFilesBehind(t *testing.T) {
	dir := t.TempDir()
	upload := func(b *tab, input, name, text string) {
		file := filepath.Join(dir, name)
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		b.do(chromedp.SetUploadFiles(chromedp.CSS(input), []string{file}))
	}
	b := newTab(t)
	b.open("/workload")
	upload(b, "#choose", "old.csv", "name,count,cpu,memory\nweb,3,1,2Gi\n")
	b.sees(".answer", "3 pods")
	b.click(`#navigation a[href^="/units"]`)
	b.sees(".answer", "3 tasks")
	upload(b, "#choose", "new.csv", "name,count,cpu,memory\napi,4,1,2Gi\n")
	b.sees(".answer", "7 tasks")
	b.click("[data-keep-last]")
	b.sees(".answer", "4 tasks")

	b.until(`!document.querySelector(".draft")`)
	b.click(`.flag[href="#f-managed-fee"]`)
	b.until(`document.activeElement.id === "f-managed-fee"`)

	b.open("/reviews")
	upload(b, "#choose-kept", "theirs.yaml", "version: 1\nname: Theirs\nsimulation: node\noptions: {type: m5.large}\n")
	b.sees("#scenarios", "Theirs")
	b.until(`document.querySelector("#add").disabled`)
	b.click("[name=scenario]")
	b.until(`!document.querySelector("#add").disabled && document.querySelector("#compare").disabled`)
}

func TestTheManualHasTheTermsOfThePages(t *testing.T) {
	manual := string(content(t, "../docs", "usage.md"))
	page := html.UnescapeString(get(newApp(t, host), "/pack?files=example:shop").Body.String())
	found := regexp.MustCompile(`<dt>([^<]+)</dt><dd>([^<]+)</dd>`).FindAllStringSubmatch(page, -1)
	for _, term := range found {
		if row := "| " + term[1] + " | " + term[2] + " |"; !strings.Contains(manual, row) {
			t.Errorf("the manual lacks %s", row)
		}
	}
	if len(found) == 0 {
		t.Error("the page has no terms")
	}
}
