package web_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// A sweep stops on a cancelled request, so such a request succeeds only if nothing is worked out.
func TestSavingReusesTheAnswerShown(t *testing.T) {
	const question = "/node?count=12&fit=cpu=3&sweep=count=1..5/5&type=m5.xlarge"
	dir := t.TempDir()
	app := appIn(dir, host)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	cancelled := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { app.ServeHTTP(w, r.WithContext(gone)) })
	saving := func(address string) *httptest.ResponseRecorder {
		return submit(cancelled, "/save", map[string][]string{"name": {"Twelve"}, "address": {address}})
	}

	get(app, question) // only a first answer
	want(t, saving(question), http.StatusInternalServerError, "canceled")
	get(app, question+"&full=1")
	want(t, saving(strings.Replace(question, "12", "13", 1)), http.StatusInternalServerError, "canceled")
	want(t, saving(question+"&snapshot=example"), http.StatusInternalServerError, "canceled")

	page := get(app, next(t, saving(question)).String())
	if want(t, page, http.StatusOK, "Saved."); strings.Contains(page.Body.String(), "A first answer") {
		t.Error("the page goes back to a first answer")
	}
	want(t, get(cancelled, question+"&format=csv"), http.StatusOK)
	// 12 × $0.192 × 730 hours.
	if text := string(content(t, dir, "twelve.yaml")); !strings.Contains(text, "usd_per_month: 1681.92") {
		t.Errorf("the file is:\n%s", text)
	}
}
