package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"

	"github.com/headroom/headroom/sim/report"
)

func isDownload(query url.Values) bool { return query.Has("format") || query.Has("export") }

var downloadTypes = map[string]struct{ extension, contentType string }{
	"csv":      {".csv", "text/csv; charset=utf-8"},
	"json":     {".json", "application/json"},
	"markdown": {".md", "text/markdown; charset=utf-8"},
}

// download sends what the command line prints with the same --format and --table.
func download(w http.ResponseWriter, p *page, err error, output report.Output) {
	kind, known := downloadTypes[output.Format]
	var body bytes.Buffer
	if output.Export != "" && err == nil {
		snippet, _ := p.report.Snippet(output.Export) // Write gives the error
		kind.extension, kind.contentType, known = "."+snippet.Language, plainText, true
	}
	if !known && err == nil {
		err = errors.New("format must be csv, json or markdown")
	} else if err == nil {
		err = p.report.Write(&body, output)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	attach(w, "headroom-"+cmp.Or(output.Export, output.Table, path.Base(p.simulation.Name))+kind.extension, kind.contentType, body.Bytes())
}
