package web

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/inspect"
	"github.com/headroom/headroom/sim/report"
)

// The pages about snapshots draw reports as simulations do, but have forms of their own.
var (
	snapshotsPage = &sim.Simulation{Name: "snapshots", Title: "Snapshots"}
	diffPage      = &sim.Simulation{Name: "snapshots/diff", Title: "What changed"}
)

// snapshots shows the one in use or, given another as "old", what changed since that.
func (s *server) snapshots(about *sim.Simulation) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		p := &page{frame: s.frame(r), simulation: about, expanded: query.Get("all")}
		p.query = maps.Clone(p.scope)
		err := p.snapshotErr
		if err == nil && about == diffPage {
			err = s.diff(p, query)
		} else if err == nil {
			p.command = shellquote.Join("headroom", "snapshot", "info", cmp.Or(p.entry.Path, p.entry.Name))
			p.report, err = inspect.Info(p.snapshot, time.Now())
		}
		p.faults = faults(err)
		if query.Has("format") {
			download(w, p, err, report.Output{Format: query.Get("format"), Table: query.Get("table")})
			return
		}
		render(w, r, p.status(), libraryPage(p))
	}
}

func (s *server) diff(p *page, query url.Values) error {
	if query.Get("old") == "" {
		return errors.New("choose the older snapshot to compare with")
	}
	p.query.Set("old", query.Get("old"))
	old, entry, err := s.Library.Open(query.Get("old"))
	if err != nil {
		return err
	}
	args := []string{"headroom", "snapshot", "diff", cmp.Or(entry.Path, entry.Name), cmp.Or(p.entry.Path, p.entry.Name)}
	region := ""
	if query.Has("only") {
		region = p.region.Name
		args = append(args, "--region", region)
		p.query.Set("only", "true")
	}
	p.command = shellquote.Join(args...)
	p.report, err = inspect.Diff(old, p.snapshot, region)
	return err
}

// receiveSnapshot replies with the name under which the body was kept.
func (s *server) receiveSnapshot(w http.ResponseWriter, r *http.Request) {
	// One byte more than the limit lets the catalog say that the file is too large.
	content, err := io.ReadAll(io.LimitReader(r.Body, catalog.MaxFileSize+1))
	var name string
	if err == nil {
		name, err = s.Library.Add(r.Context(), r.URL.Query().Get("name"), content)
	}
	replyToUpload(w, r, name, err)
}

// sendSnapshot downloads the snapshot, with stand-ins for what identifies the account unless asked otherwise.
func (s *server) sendSnapshot(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	snapshot, entry, err := s.Library.Open(query.Get("snapshot"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	name, content := strings.TrimSuffix(entry.Name, ".db")+".db", snapshot.File()
	if !query.Has("original") {
		// The file's own name may be the account's.
		name = "snapshot-" + snapshot.TakenAt.Format(time.DateOnly) + ".db"
		shared, err := catalog.Share(r.Context(), snapshot, catalog.ShareOptions{Regions: query["only"], DropPrivatePrices: !query.Has("private-prices")})
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		content = shared.File
	}
	attach(w, name, "application/vnd.sqlite3", content)
}
