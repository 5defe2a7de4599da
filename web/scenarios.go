package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/reader"
	"github.com/headroom/headroom/workspace"
)

// Beside its options, a question's address has the file that it was opened from, that file's revision,
// the options of a pinned baseline, and the question whose answer led to it.
const (
	savedKey    = "saved"
	revisionKey = "rev"
	baselineKey = "baseline"
	fromKey     = "from"
)

var stateKeys = []string{savedKey, revisionKey, baselineKey, fromKey}

// question is the page's options alone.
func (p *page) question() url.Values {
	query := maps.Clone(p.query)
	maps.DeleteFunc(query, func(name string, _ []string) bool { return slices.Contains(stateKeys, name) })
	return query
}

// pose reads a question that comes whole in a query.
func (s *server) pose(simulation *sim.Simulation, query url.Values) (*sim.Scenario, *catalog.Snapshot, error) {
	scenario := simulation.Scenario()
	scenario.Open = s.openUpload
	if err := params.Decode(scenario.Fields(), query); err != nil {
		return nil, nil, err
	}
	snapshot, _, err := s.Library.Open(scenario.Scope.Snapshot)
	return scenario, snapshot, err
}

func (s *server) ask(ctx context.Context, simulation *sim.Simulation, query url.Values, draft bool) (*review.Outcome, error) {
	scenario, snapshot, err := s.pose(simulation, query)
	if err != nil {
		return nil, err
	}
	if draft {
		// Like is set against like: a first answer against a first answer.
		scenario.Draft()
		return review.Answer(ctx, snapshot, scenario)
	}
	return s.shown.recall(ctx, snapshot, scenario)
}

// capture returns a question as a file, with its workload and its answer.
func (s *server) capture(ctx context.Context, simulation *sim.Simulation, query url.Values) (*review.Saved, error) {
	scenario, snapshot, err := s.pose(simulation, query)
	if err != nil {
		return nil, err
	}
	d, err := review.Capture(ctx, scenario, snapshot)
	if err != nil {
		return nil, err
	}
	o, err := s.shown.recall(ctx, snapshot, scenario)
	if err != nil {
		return nil, err
	}
	d.Record(o)
	return d, nil
}

// save keeps the question at an address. If its file has changed elsewhere, both versions are kept.
func (s *server) save(r *http.Request) (string, error) {
	page, err := url.Parse(r.PostFormValue("address"))
	if err != nil || sim.Find(strings.TrimPrefix(page.Path, "/")) == nil {
		return "", errors.New("there is no question to save")
	}
	simulation, query := sim.Find(strings.TrimPrefix(page.Path, "/")), page.Query()
	d, err := s.capture(r.Context(), simulation, query)
	if err != nil {
		return "", err
	}
	d.Name = cmp.Or(strings.TrimSpace(r.PostFormValue("name")), simulation.Title)
	file, revision, did := query.Get(savedKey), "", "saved"
	if file != "" && !r.PostForm.Has("new") {
		revision, err = s.Workspace.Change(file, query.Get(revisionKey), func(old []byte) ([]byte, error) {
			if was, err := review.ParseSaved(file, old); err == nil && sameWorkload(was.Workload, d.Workload) {
				d.Files = was.Files
			}
			return d.YAML(old)
		})
		if errors.Is(err, workspace.ErrChanged) {
			err, did = nil, "copied"
		}
	}
	if revision == "" && err == nil {
		file, revision, err = s.create(d)
	}
	query.Set(savedKey, file)
	query.Set(revisionKey, revision)
	query.Set("did", did)
	return address(page.Path, query), err
}

func sameWorkload(a, b *workload.Set) bool {
	if a == nil || b == nil {
		return false
	}
	x, errA := reader.Save(a)
	y, errB := reader.Save(b)
	return errA == nil && errB == nil && bytes.Equal(x, y)
}

// create keeps a new scenario, under a name that no other has, since comparisons tell them apart by it.
func (s *server) create(d *review.Saved) (file, revision string, err error) {
	scenarios, _ := s.shelf()
	for slices.ContainsFunc(scenarios, func(e shelved) bool { return e.name == d.Name }) {
		d.Name += " (copy)"
	}
	content, err := d.YAML(nil)
	if err == nil {
		file, err = s.Workspace.Create(d.Name, content)
	}
	return file, workspace.Revision(content), err
}

func (s *server) readSaved(file string) (*review.Saved, []byte, error) {
	text, err := s.read(file)
	if err != nil {
		return nil, nil, err
	}
	d, err := review.ParseSaved(file, text)
	return d, text, err
}

// open returns the address of a saved scenario's page.
func (s *server) open(r *http.Request) (string, error) {
	file := r.FormValue("file")
	d, text, err := s.readSaved(file)
	if err != nil {
		return "", err
	}
	if d.Machines != "" {
		return "", errors.New("this scenario has a table of machines, which pages cannot edit; add it to a review, or use headroom run")
	}
	_, entry, err := s.snapshotOf(d.Snapshot)
	if err != nil {
		return "", err
	}
	query := d.Query()
	query.Set("snapshot", entry.Name)
	if d.Workload == nil && slices.ContainsFunc(d.Files, func(name string) bool { return !reader.IsBuiltIn(name) }) {
		d.Workload, err = d.ReadFiles(r.Context(), s.inWorkspace())
	}
	if d.Workload != nil && err == nil {
		var name string
		name, err = s.keepWorkload(d.Workload)
		query.Set("files", name)
	}
	if !isExample(file) {
		query.Set(savedKey, file)
		query.Set(revisionKey, workspace.Revision(text))
	}
	return address("/"+d.Simulation, query), err
}

// duplicate copies a scenario, and opens the copy.
func (s *server) duplicate(r *http.Request) (string, error) {
	d, _, err := s.readSaved(r.PostFormValue("file"))
	if err != nil {
		return "", err
	}
	file, _, err := s.create(d)
	return address("/open", url.Values{"file": {file}}), err
}

func (s *server) remove(r *http.Request) (string, error) {
	kept, err := s.Workspace.Delete(r.PostFormValue("file"))
	return address("/reviews", url.Values{"deleted": {r.PostFormValue("file")}, "kept": {kept}}), err
}

func (s *server) restore(r *http.Request) (string, error) {
	_, err := s.Workspace.Restore(r.PostFormValue("kept"), r.PostFormValue("deleted"))
	return "/reviews", err
}

// act serves a request whose outcome is another page, or a fault.
func (s *server) act(do func(*http.Request) (string, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		next, err := do(r)
		if err != nil {
			render(w, r, http.StatusUnprocessableEntity, faultPage(s.frame(r), faults(err), r.PostFormValue("note")))
			return
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	}
}

// nameOf is the name in a scenario's file, or nothing if that cannot be read.
func (s *server) nameOf(file string) string {
	if text, err := s.Workspace.Read(file); err == nil {
		if d, err := review.ParseHead(file, text); err == nil {
			return d.Name
		}
	}
	return ""
}
