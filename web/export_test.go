package web_test

import (
	"mime"
	"testing"

	"github.com/headroom/headroom/web"
)

func TestAnExportsNameAsksForItsFormat(t *testing.T) {
	app := newApp(t, host)
	for _, format := range []string{"html", "xlsx", "markdown"} {
		w := get(app, "/review?scenario=example:node-1-gaudi.yaml&format="+format)
		if _, given, err := mime.ParseMediaType(w.Header().Get("Content-Disposition")); err != nil || web.ReviewFormat(given["filename"]) != format {
			t.Errorf("%s is sent as %v: %v", format, given, err)
		}
	}
	for name, want := range map[string]string{"a/R.HTML": "html", "r.md": "markdown", "r.csv": "", "xlsx": ""} {
		if got := web.ReviewFormat(name); got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
}
