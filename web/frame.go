package web

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/headroom/headroom/catalog"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/node"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/workload/reader"
	"github.com/headroom/headroom/workspace"
)

// frame is what every page has around its content: the data in view, and the way to other pages.
type frame struct {
	path    string
	entries []workspace.Entry
	entry   workspace.Entry
	// snapshot and region are empty, never nil, if those asked for cannot be had.
	snapshot    *catalog.Snapshot
	snapshotErr error
	region      *catalog.Region
	// scope is the part of the query that chooses the data, which every link keeps.
	scope url.Values
	// carried also has the workload and the node set-up, which go along to the next question.
	carried url.Values
	// from is the question whose answer led here without its files, and to which the menu leads back.
	from *url.URL
}

func (s *server) frame(r *http.Request) frame {
	var scope sim.Scope
	fields := params.Fields(&scope)
	_ = params.Decode(fields, r.URL.Query()) // plain text, which cannot be wrong
	f := frame{path: r.URL.Path, entries: s.Library.List(), region: &catalog.Region{}}
	var err error
	if f.snapshot, f.entry, err = s.Library.Open(scope.Snapshot); err != nil {
		f.snapshot, f.snapshotErr, scope = &catalog.Snapshot{}, &params.Error{Name: "snapshot", Err: err}, sim.Scope{}
	} else if region, err := f.snapshot.FindRegion(scope.Region); err == nil {
		f.region = region
	} else {
		scope.Region, scope.PricesFrom = "", ""
	}
	f.scope = params.Encode(fields)
	f.carried = f.scope
	f.from, _ = url.Parse(r.URL.Query().Get(fromKey)) // nil if it is no address
	return f
}

var carriedFields = slices.Concat(params.Fields(&sim.Scope{}), params.Fields(&reader.Input{}), params.Fields(&node.Options{}))

func carried(query url.Values) url.Values {
	kept := url.Values{}
	for _, f := range carriedFields {
		if values, set := query[f.Name]; set {
			kept[f.Name] = values
		}
	}
	return kept
}

// keepLegible undoes the escaping of characters that are legal in a query and common in ours.
var keepLegible = strings.NewReplacer("%2C", ",", "%3D", "=", "%2A", "*", "%3A", ":")

func address(path string, query url.Values) string {
	if len(query) == 0 {
		return path
	}
	return path + "?" + keepLegible.Replace(query.Encode())
}

// link leads to another page on the same data.
func (f frame) link(path string) templ.SafeURL { return templ.SafeURL(address(path, f.scope)) }

// menuLink leads to another page with what is carried, or back to the question that led here.
func (f frame) menuLink(path string) templ.SafeURL {
	if f.from == nil || f.from.Path != path {
		return templ.SafeURL(address(path, f.carried))
	}
	query := f.from.Query()
	for _, field := range params.Fields(&sim.Scope{}) {
		query.Del(field.Name)
	}
	maps.Copy(query, f.scope)
	return templ.SafeURL(address(path, query))
}
