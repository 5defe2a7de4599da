package main

import (
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-runewidth"

	"github.com/headroom/headroom/examples"
	"github.com/headroom/headroom/web"
	"github.com/headroom/headroom/workspace"
)

var commandOnPage = regexp.MustCompile(`(?s)The same from a terminal.*?<pre[^>]*>headroom (.*?)</pre>`)

func TestPageCommandAndFileGiveOneAnswerForEveryExample(t *testing.T) {
	const host = "127.0.0.1:8642"
	folder := workspace.Workspace{Dir: t.TempDir()}
	app := web.New(web.Config{Library: workspace.NewLibrary(folder, ""), Workspace: folder, Hosts: []string{host}})
	for _, e := range examples.All() {
		t.Run(e.File, func(t *testing.T) {
			get := func(more string) string {
				w := httptest.NewRecorder()
				app.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://"+host+"/"+e.Simulation+"?"+e.Query().Encode()+more, nil))
				if w.Code != http.StatusOK {
					t.Fatalf("status %d: %.300s", w.Code, w.Body)
				}
				return w.Body.String()
			}
			page, command := get("&format=json"), html.UnescapeString(commandOnPage.FindStringSubmatch(get(""))[1])
			for _, line := range []string{command, "run " + examples.Prefix + e.File} {
				if diff := cmp.Diff(page, headroom(t, line+" --format json").out); diff != "" {
					t.Errorf("%s differs from the page:\n%s", line, diff)
				}
			}
			for line := range strings.SplitSeq(headroom(t, command).out, "\n") {
				if runewidth.StringWidth(line) > 100 {
					t.Errorf("%s: a line is over 100 columns:\n%s", command, line)
				}
			}
		})
	}
}
