package review_test

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/sim/review"
)

func TestLineEndsDoNotChangeAReview(t *testing.T) {
	text := must(examples.Read(examples.Review))
	want := must(must(review.ParseOutline("file", text)).YAML(nil))
	for _, end := range []string{"\r\n", "\r"} {
		changed := bytes.ReplaceAll(text, []byte("\n"), []byte(end))
		if !review.IsOutline(changed) {
			t.Errorf("with %q it is taken for a scenario", end)
		}
		if diff := cmp.Diff(string(want), string(must(must(review.ParseOutline("file", changed)).YAML(nil)))); diff != "" {
			t.Errorf("with %q:\n%s", end, diff)
		}
	}
}
