package web

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/workspace"
)

// reviewView is a review with what its page needs to edit it.
type reviewView struct {
	*review.Review
	frame
	outline *review.Outline
	// query names a review's file, or some scenarios, and any snapshot to run against.
	query url.Values
	// revision is empty unless the review is a file of the workspace.
	revision string
	command  string
	// removed is the query that says which section has just gone.
	removed url.Values
	faults  []fault
}

func (v *reviewView) file() string { return v.query.Get("file") }

// outline reads the review that a query names, or makes one of its scenarios.
func (s *server) outline(query url.Values) (*review.Outline, []byte, error) {
	if file := query.Get("file"); file != "" {
		text, err := s.read(file)
		if err != nil {
			return nil, nil, err
		}
		outline, err := review.ParseOutline(file, text)
		return outline, text, err
	}
	entries, err := entriesOf(query["scenario"], "")
	return &review.Outline{Name: "Scenarios on " + cmp.Or(query.Get("against"), "their own snapshots"), Sections: entries}, nil, err
}

func entriesOf(files []string, as string) (entries []review.Entry, err error) {
	switch {
	case len(files) == 0:
		return nil, errors.New("tick some scenarios first")
	case as == "compare":
		entries = []review.Entry{{Compare: files}}
	case as == "together":
		entries = []review.Entry{{Together: files}}
	default:
		for _, file := range files {
			entries = append(entries, review.Entry{Scenario: file})
		}
	}
	return entries, entries[0].Check()
}

func (s *server) review(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	v := &reviewView{frame: s.frame(r), query: maps.Clone(query), removed: query}
	maps.DeleteFunc(v.query, func(name string, values []string) bool {
		return values[0] == "" || !slices.Contains([]string{"file", "scenario", "against"}, name)
	})
	outline, text, err := s.outline(v.query)
	if err != nil {
		render(w, r, http.StatusUnprocessableEntity, faultPage(v.frame, faults(err), ""))
		return
	}
	if v.outline, v.command = outline, s.reviewCommand(v.query); text != nil && !isExample(v.file()) {
		v.revision = workspace.Revision(text)
	}
	v.Review, err = s.folder(v.file(), query.Get("against")).Build(r.Context(), outline)
	format := query.Get("format")
	switch {
	case err != nil:
		// The sections still show, so that the one at fault can be removed.
		v.faults, v.Review = faults(err), unanswered(outline)
		render(w, r, http.StatusUnprocessableEntity, reviewPage(v))
	case slices.Contains(reviewFormats, format):
		if !query.Has("identifiers") {
			v.Mask()
		}
		var body bytes.Buffer
		if err := WriteReview(r.Context(), &body, v.Review, format); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		attach(w, "capacity-review"+fileKinds[format].extension, fileKinds[format].contentType, body.Bytes())
	default:
		render(w, r, http.StatusOK, reviewPage(v))
	}
}

func unanswered(outline *review.Outline) *review.Review {
	r := &review.Review{Name: outline.Name}
	for _, e := range outline.Sections {
		r.Parts = append(r.Parts, review.Part{Title: cmp.Or(e.Title, e.Scenario, strings.Join(slices.Concat(e.Compare, e.Together), ", ")), Note: e.Note})
	}
	return r
}

func (s *server) reviewCommand(query url.Values) string {
	args := []string{"headroom", "review"}
	for _, name := range slices.Concat(query["file"], query["scenario"]) {
		args = append(args, s.pathOf(name))
	}
	if _, entry, err := s.Library.Open(query.Get("against")); err == nil && query.Has("against") {
		args = append(args, "--snapshot", cmp.Or(entry.Path, entry.Name))
	}
	return shellquote.Join(args...)
}

func partID(at int) string { return "part-" + strconv.Itoa(at+1) }

func budgetText(budget resource.Money) string {
	if budget == 0 {
		return ""
	}
	return strconv.FormatFloat(budget.USD(), 'f', -1, 64)
}
