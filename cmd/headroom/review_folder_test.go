package main

import "testing"

func TestAColleagueReviewsAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "pod.yaml", "kind: Pod\n")
	wantIn(t, exits(t, exitFailed, "review ."), "no review and no scenario")
	// An m5.xlarge costs $140.16 a month.
	exits(t, exitYes, "preflight --launch m5.xlarge=1 --save one.yaml")
	exits(t, exitYes, "preflight --launch m5.xlarge=2 --save two.yaml")
	wantIn(t, exits(t, exitYes, "review . -o all.md"), "$420.48", "Wrote all.md")
	putFile(t, "a.yaml", "version: 1\nsections: [{scenario: two.yaml}]\n")
	wantIn(t, exits(t, exitYes, "review ."), "The spend is $280.32")
	putFile(t, "b.yaml", "version: 1\nsections: [{scenario: one.yaml}]\n")
	wantIn(t, exits(t, exitFailed, "review ."), "give a.yaml or b.yaml")
}
