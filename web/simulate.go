package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"golang.org/x/sync/errgroup"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/workspace"
)

// page is one request for a simulation, and its outcome: a report, an invitation or faults.
type page struct {
	frame
	simulation *sim.Simulation
	fields     []params.Field
	// query is the scenario in its plain form or, if it has faults, as typed.
	query url.Values
	// expanded is the section whose table shows every row.
	expanded string
	// draft is set if the report is a first one, which the page then replaces with the full one.
	draft bool
	// recalled is set if the request is about an answer that has just been shown.
	recalled bool
	// A still report has no links, as in a review. idPrefix tells its sections from those of the others there.
	still    bool
	idPrefix string
	// name is that of the saved scenario, and did what has just been done with it.
	name, did string
	// baseline is the comparison with the pinned result.
	baseline *report.Report

	report     *report.Report
	fileNames  []string
	command    string
	invitation string
	faults     []fault
}

func (s *server) simulate(simulation *sim.Simulation) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p, err := s.answer(r, simulation)
		switch query := r.URL.Query(); {
		case isDownload(query):
			download(w, p, err, report.Output{Format: query.Get("format"), Table: query.Get("table"), Export: query.Get("export")})
		case r.Header.Get("HX-Request") != "":
			// A half-typed value is no failure of the request: the last result stays, dimmed.
			if len(p.faults) > 0 {
				w.Header().Set("HX-Reswap", "none")
			}
			w.Header().Set("Headroom-Region", p.region.Name)
			w.Header().Set("Headroom-Address", address(p.path, p.query))
			render(w, r, http.StatusOK, update(p))
		default:
			p.name, p.did = s.nameOf(query.Get(savedKey)), query.Get("did")
			render(w, r, p.status(), simulationPage(p))
		}
	}
}

func (p *page) status() int {
	if len(p.faults) > 0 {
		return http.StatusUnprocessableEntity
	}
	return http.StatusOK
}

func (s *server) answer(r *http.Request, simulation *sim.Simulation) (*page, error) {
	scenario := simulation.Scenario()
	p := &page{
		frame: s.frame(r), simulation: simulation, fields: scenario.Inputs(),
		query: r.URL.Query(), expanded: r.URL.Query().Get("all"),
	}
	maps.DeleteFunc(p.query, func(_ string, values []string) bool { return len(values) == 1 && values[0] == "" })

	err := errors.Join(params.Decode(scenario.Fields(), p.query), checkKeys(p.query, scenario.Fields()))
	if err == nil {
		p.query = params.Encode(scenario.Fields())
		p.command = params.CommandLine(simulation.Name, scenario.Fields(), s.onDisk(p.query, p.entry))
		for _, key := range stateKeys {
			if value := r.URL.Query().Get(key); value != "" {
				p.query.Set(key, value)
			}
		}
		scenario.Open = s.openUpload
		again := isDownload(r.URL.Query()) || p.expanded != ""
		p.recalled = (again || r.URL.Query().Has("did")) && s.shown.has(scenario, p.snapshot)
		p.draft = !again && !p.recalled && !r.URL.Query().Has("full") && scenario.Draft()
		if err = p.snapshotErr; err == nil {
			err = s.run(r.Context(), p, scenario)
		}
	}
	if set := scenario.Workload(); set != nil && p.report == nil {
		p.fileNames = set.Files
	}
	if p.report != nil {
		p.region, _ = p.snapshot.Region(p.report.Snapshot.Region) // the answer has just read it, and a file may have named it
	}
	p.carried = carried(p.query)
	if missing, ok := errors.AsType[params.Missing](err); ok {
		p.invitation = sentence(string(missing))
	} else {
		p.faults = faults(err)
	}
	return p, err
}

// pageKeys are the parts of an address that are no options.
var pageKeys = append([]string{"all", "full", "format", "table", "export", "did"}, stateKeys...)

// checkKeys refuses a mistyped option, which would otherwise give the answer to another question.
// Options that other pages carry along, and the tags that mailers add, are let through.
func checkKeys(query url.Values, fields []params.Field) error {
	known := slices.Clone(pageKeys)
	for _, f := range slices.Concat(fields, carriedFields) {
		known = append(known, f.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(known, key) && !strings.HasPrefix(key, "utm_") {
			return fmt.Errorf("the address has %q, which is no option here%s", key, suggest.Hint(key, known))
		}
	}
	return nil
}

// run answers the page's scenario and, meanwhile, any baseline.
func (s *server) run(ctx context.Context, p *page, scenario *sim.Scenario) error {
	var group errgroup.Group
	var base *review.Outcome
	if pinned, ok := strings.CutPrefix(p.query.Get(baselineKey), "?"); ok {
		group.Go(func() error {
			query, err := url.ParseQuery(pinned)
			if err == nil {
				query.Del("sweep")
				base, err = s.ask(ctx, p.simulation, query, p.draft)
			}
			return err
		})
	}
	answer := s.shown.answer
	if p.recalled {
		answer = s.shown.recall
	}
	o, err := answer(ctx, p.snapshot, scenario)
	baseErr := group.Wait()
	if err != nil {
		return err
	}
	p.fileNames = o.Files()
	switch p.report = o.Report; {
	case baseErr != nil:
		p.baseline = &report.Report{Answer: "The baseline cannot be answered: " + baseErr.Error() + "."}
	case base != nil:
		base.Name, o.Name = "the baseline", "This"
		p.baseline, err = review.Compare([]*review.Outcome{base, o}, nil)
	}
	return err
}

// onDisk returns a query with the paths that a command line needs in place of a page's names.
func (s *server) onDisk(query url.Values, snapshot workspace.Entry) url.Values {
	query = maps.Clone(query)
	query.Set("snapshot", snapshot.Path)
	query["files"] = slices.Clone(query["files"])
	for i, name := range query["files"] {
		if path, ok := s.Workspace.UploadPath(name); ok {
			query["files"][i] = path
		}
	}
	return query
}

// with returns this page's address with some values changed. An empty value is removed.
func (p *page) with(options ...report.Option) templ.SafeURL {
	return p.follow(&report.Link{Set: options})
}

// follow returns the address of a link. Another simulation gets the options that are carried.
func (p *page) follow(link *report.Link) templ.SafeURL {
	query, name := maps.Clone(p.query), cmp.Or(link.Simulation, p.simulation.Name)
	if name != p.simulation.Name {
		query = maps.Clone(p.carried)
	}
	for _, o := range link.Set {
		if query.Set(o.Name, o.Value); o.Value == "" {
			query.Del(o.Name)
		}
	}
	if name != p.simulation.Name && slices.Contains(link.Set, report.Option{Name: "files"}) {
		query.Set(fromKey, address(p.path, p.query))
	}
	return templ.SafeURL(address("/"+name, query))
}

func (p *page) downloadLink(format, table string) templ.SafeURL {
	return p.with(report.Option{Name: "format", Value: format}, report.Option{Name: "table", Value: table})
}
