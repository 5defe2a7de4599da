package review_test

import (
	"encoding/csv"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/review"
)

// record writes a scenario's answer into its file.
func (f files) record(t *testing.T, name, snapshot string) {
	f[name] = string(must(must(f.on(snapshot).Run(t.Context(), name)).Updated().YAML(nil)))
}

func TestWhatBrokeHasItsCause(t *testing.T) {
	// Between the snapshots a subnet fell from 1,710 free addresses to 640, the standard quota rose,
	// and g6.xlarge fell from $0.8451 to $0.8048.
	f := files{
		"subnet": scenario("preflight", "launch: m5.large=10", "zone: use1-az4", "addresses-per-node: 100"),
		"quota":  launching("m5.4xlarge=10"), "price": launching("g6.xlarge=10"), "same": launching("m5.large=1"),
	}
	for name := range f {
		f.record(t, name, "example-earlier")
	}
	const outline = "sections: [{scenario: same}, {scenario: price}, {scenario: quota}, {scenario: subnet}]"
	if _, totals := build(t, f.on(""), outline); len(totals.Changes) > 0 {
		t.Errorf("on its own snapshot: %+v", totals.Changes[0])
	}
	r, totals := build(t, f.on("example"), outline)
	var got []string
	for _, c := range totals.Changes {
		got = append(got, fmt.Sprint(c.Name, " ", c.WasOK, c.OK))
	}
	if want := []string{"subnet true false", "price true true", "quota false true"}; !slices.Equal(got, want) || r.Summary.OK() {
		t.Fatalf("%q, want %q: %s", got, want, r.Summary.Answer)
	}
	wantIn(t, fmt.Sprint(totals.Changes[0].Causes), "1,000 addresses", "640 left", "2026-06-06")
	wantIn(t, fmt.Sprint(totals.Changes[1].Causes), "g6.xlarge from $0.8451 to $0.8048")
	wantUSD(t, "ten g6.xlarge", totals.Changes[1].Now, 8.048*730)
}

func TestALostRegionFailsTheReviewWithoutStoppingIt(t *testing.T) {
	f := files{"s": scenario("node", "type: m5.large", "region: eu-west-1")} // which the made-up account lacks
	f.record(t, "s", "bundled")
	r, totals := build(t, f.on("example"), "sections: [{scenario: s, tables: [steps]}, {compare: [s, s]}, {together: [s]}]")
	if wantIn(t, fmt.Sprint(totals.Changes[0].Causes), "eu-west-1"); r.Summary.OK() {
		t.Error(r.Summary.Answer)
	}
}

func TestChangedFilesAreTheCauseOnlyIfReadAgain(t *testing.T) {
	f := files{"s": testdata("scenario.yaml"), "web.csv": "name,count,cpu,memory\nweb,7,1,2Gi\ncache,1,100m,1Gi\n"}
	folder := f.on("")
	if _, totals := build(t, folder, "sections: [{scenario: s}]"); len(totals.Changes) > 0 {
		t.Errorf("the carried workload was not used: %+v", totals.Changes[0])
	}
	folder.Reread = true
	r, totals := build(t, folder, "sections: [{scenario: s}]")
	wantUSD(t, "seven pods, three to a node", totals.Changes[0].Now, 3*0.192*730)
	wantIn(t, written(r.Write, "markdown"), "web went from 2 to 7", "cache is new")
}

func TestTheBudgetIsAGate(t *testing.T) {
	// Ten m5.xlarge cost $1,401.60 a month.
	f := files{"a": launching("m5.xlarge=10"), "huge": launching("m5.4xlarge=999"), "unpriced": launching("m5.xlarge=1", "region: eu-west-1")}
	f["unpriced"] = strings.Replace(f["unpriced"], "example", "bundled", 1)
	for outline, ok := range map[string]bool{
		"budget_usd_per_month: 1401.60\nsections: [{scenario: a}, {scenario: a}, {scenario: huge, what_if: true}, {compare: [a, huge]}]": true,
		"budget_usd_per_month: 1401.59\nsections: [{scenario: a}]":                                                                       false,
		"budget_usd_per_month: 9999\nsections: [{scenario: a}, {scenario: unpriced}]":                                                    false,
		"sections: [{scenario: a}, {scenario: unpriced}]":                                                                                true,
		"sections: [{scenario: huge}]":                                                                                                   false,
		"sections: []":                                                                                                                   true,
	} {
		if r, _ := build(t, f.on(""), outline); r.Summary.OK() != ok {
			t.Errorf("%s\n%s", outline, r.Summary.Answer)
		}
	}
	wantIn(t, run(t, launching("m5.xlarge=10", "budget: 1400")).Answer, "No: the cost of $1,402 a month is over the budget of $1,400.")
}

func TestHistoryHasOneEntryForEachSnapshot(t *testing.T) {
	outline := &review.Outline{Sections: []review.Entry{{Scenario: "a"}}}
	for _, snapshot := range []string{"example", "example-earlier", "example"} {
		outline.Record(must(files{"a": launching("m5.xlarge=10")}.on(snapshot).Build(t.Context(), outline)))
	}
	if h := outline.History; len(h) != 2 || h[0].Date != "2026-06-06" || h[1].Date != "2026-07-06" {
		t.Fatalf("%+v", h)
	}
	wantUSD(t, "the spend", &outline.History[1].USDPerMonth, 1401.60)
}

var hostile = []string{
	"=1+1", "+SUM(A1)", "@cmd", "-2", "<b>bold</b>", "</script><script>alert(1)</script>", "</summary></details>", `"double" and 'single'`,
	"a: b # c", "a | b", "[x](javascript:alert(1))", "null", "1e3", "yes", "*a &b !c", "{a: [b]}", "a&b=c+d%20", "日本語 🙂",
}

func TestAnyTextSurvivesYAML(t *testing.T) {
	for _, text := range append([]string{"one\ntwo\n", " lead\n  more", "\nx", "tab\tend ", "a\r\nb", "\x1b[31m", "a\u2028b", "x\n---\nsections: []", "x\nworkload:\n"}, hostile...) {
		o := &review.Outline{Version: 1, Name: text, Sections: []review.Entry{{Note: text, Title: text}, {Compare: []string{text, text}}}}
		if back, err := review.ParseOutline("r", must(o.YAML(nil))); err != nil || !reflect.DeepEqual(back, o) {
			t.Errorf("%q came back as %+v, %v", text, back, err)
		}
		file := must((&review.Saved{Version: 1, Name: text, Simulation: "node"}).YAML(nil))
		if must(review.ParseHead("s", file)).Name != text || review.IsOutline(file) {
			t.Errorf("%q is misread from:\n%s", text, file)
		}
	}
}

func TestHostileNamesStayText(t *testing.T) {
	for _, text := range hostile {
		saved := must(review.ParseSaved("s", []byte(launching("m5.xlarge=10"))))
		saved.Name = text
		f := files{"a": string(must(saved.YAML(nil))), "b": launching("m5.xlarge=5")}
		r := must(f.on("").Build(t.Context(), &review.Outline{Name: text, Sections: []review.Entry{{Scenario: "a"}, {Title: text, Note: text}, {Compare: []string{"a", "b"}}}}))

		want := text
		if strings.ContainsAny(text[:1], "=+-@") {
			want = "'" + text
		}
		if got := must(csv.NewReader(strings.NewReader(written(r.Write, "csv"))).ReadAll())[1][0]; got != want {
			t.Errorf("CSV has %q, want %q", got, want)
		}

		markdown := written(r.Write, "markdown")
		if bare := strings.NewReplacer(`\<`, "", "<details><summary>", "", "</summary>\n", "", "\n</details>\n", "").Replace(markdown); strings.Contains(bare, "<") {
			t.Errorf("%q is markup in:\n%s", text, markdown)
		}

		book := must(excelize.OpenReader(strings.NewReader(written(r.Write, "xlsx"))))
		var sawName, sawCost bool
		for _, sheet := range book.GetSheetList() {
			for y, row := range must(book.GetRows(sheet, excelize.Options{RawCellValue: true})) {
				for x, value := range row {
					at := must(excelize.CoordinatesToCellName(x+1, y+1))
					isText := must(book.GetCellType(sheet, at)) == excelize.CellTypeSharedString
					if formula := must(book.GetCellFormula(sheet, at)); formula != "" || value == text && !isText {
						t.Errorf("%q: %s!%s is not text", text, sheet, at)
					}
					sawName, sawCost = sawName || value == text, sawCost || value == "1401.6" && !isText
				}
			}
		}
		if !sawName || !sawCost {
			t.Errorf("%q: the workbook has the name: %v, and the cost as a number: %v", text, sawName, sawCost)
		}
	}
}

func TestMaskHidesTheAccountAndKeepsTheFigures(t *testing.T) {
	f := files{"plan": string(must(examples.Read("preflight-5-hyperpod-subnet.yaml"))), "a": launching("m5.xlarge=10", "subnet: subnet-0e000000000000103")}
	const outline = "name: Of 123456789012\nsections: [{scenario: plan}, {scenario: a}, {note: 'subnet-0e000000000000103, arn:aws:iam::123456789012:role/ops'}]"
	r, _ := build(t, f.on(""), outline)
	secrets := []string{"123456789012", "subnet-0e", "example-pretraining", "role/ops"}
	wantIn(t, written(r.Write, "text"), secrets...)
	r.Mask()
	for _, format := range []string{"text", "markdown", "json", "csv"} {
		for _, secret := range secrets {
			if text := written(r.Write, format); strings.Contains(text, secret) {
				t.Errorf("%s is in:\n%s", secret, text)
			}
		}
	}
	standIn, _, _ := strings.Cut(r.Parts[2].Note, ",")
	wantIn(t, written(r.Parts[1].Report.Write, "text"), standIn+" in use1-az4")
	wantIn(t, written(r.Write, "csv"), "1401.6")
	wantIn(t, written(r.Outcomes()["a"].Write, "text"), "subnet-0e000000000000103") // outcomes may be shared
}

func TestCSVFindsAPartsTable(t *testing.T) {
	r, _ := build(t, files{"a": launching("m5.xlarge=10")}.on(""), "sections: [{note: n}, {together: [a]}, {compare: [a, a]}, {compare: [a, a]}]")
	var text strings.Builder
	must(0, r.Write(&text, report.Output{Format: "csv", Table: "growth"}))
	wantIn(t, text.String(), "2026-07,10,1401.6")
	wantIn(t, fmt.Sprint(r.Write(&text, report.Output{Format: "csv", Table: "compared"})), "several sections")
}

func TestATableThatIsAskedForIsNeverLeftOutInSilence(t *testing.T) {
	// Only a launch that fails has alternatives. Of 640 vCPUs, 10 nodes take 160 and 50 take 800.
	f := files{"passes": launching("m5.4xlarge=10"), "fails": launching("m5.4xlarge=50")}
	for entry, want := range map[string]string{
		"fails, tables: [cheks]":         `fails has no table "cheks": it is misspelt, or goes with another answer. This one has checks,`,
		"passes, tables: [alternatives]": `passes has no table "alternatives"`,
	} {
		r, _ := build(t, f.on(""), "sections: [{scenario: "+entry+"}]")
		if wantIn(t, written(r.Summary.Write, "text"), want); len(r.Parts[0].Report.Sections) != 2 {
			t.Errorf("%s shows %d tables, want the first two", entry, len(r.Parts[0].Report.Sections))
		}
	}
	_, err := f.on("").Build(t.Context(), &review.Outline{Sections: []review.Entry{{Scenario: "passes", Tables: []string{"cheks"}}}})
	wantIn(t, fmt.Sprint(err), "did you mean checks?")
}
