package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/headroom/headroom/sim/report"
)

func isDownload(query url.Values) bool { return query.Has("format") || query.Has("export") }

// fileKinds are by format. The types are spelt out, as those of package mime depend on the machine.
var fileKinds = map[string]struct{ extension, contentType string }{
	"csv":      {".csv", "text/csv; charset=utf-8"},
	"html":     {".html", "text/html; charset=utf-8"},
	"json":     {".json", "application/json"},
	"markdown": {".md", "text/markdown; charset=utf-8"},
	"xlsx":     {".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
}

// download sends what the command line prints with the same --format and --table.
func download(w http.ResponseWriter, p *page, err error, output report.Output) {
	kind, known := fileKinds[output.Format], slices.Contains([]string{"csv", "json", "markdown"}, output.Format)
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
