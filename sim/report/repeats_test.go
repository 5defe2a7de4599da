package report_test

import (
	"strings"
	"testing"

	"github.com/headroom/headroom/sim/report"
)

func TestARunOfOneKindOfFindingHidesNoOther(t *testing.T) {
	r := &report.Report{}
	for range 20 {
		r.Add(report.Finding{Level: report.Error, Code: "zone", Message: "Not sold."})
	}
	r.Add(report.Finding{Level: report.Error, Code: "quota", Message: "Too small."})
	for format, want := range map[string]int{"table": 3, "markdown": 20, "json": 20} {
		var out strings.Builder
		if err := r.Write(&out, report.Output{Format: format}); err != nil {
			t.Fatal(err)
		}
		text := out.String()
		if strings.Count(text, "Not sold") != want || !strings.Contains(text, "Too small") || strings.Contains(text, "17 more like these") != (want == 3) {
			t.Errorf("as %s:\n%s", format, text)
		}
	}
}
