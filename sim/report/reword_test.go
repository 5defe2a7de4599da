package report_test

import (
	"testing"

	"github.com/headroom/headroom/sim/report"
)

func TestCapitalKeepsALetterWhole(t *testing.T) {
	for text, want := range map[string]string{"": "", "idle nodes": "Idle nodes", "équipe": "Équipe", "5 pods": "5 pods"} {
		if got := report.Capital(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
