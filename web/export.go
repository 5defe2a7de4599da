package web

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/review"
)

// ReviewFormat returns the format of WriteReview that a file's name asks for, or nothing.
func ReviewFormat(name string) string {
	for format, kind := range fileKinds {
		if slices.Contains(reviewFormats, format) && strings.EqualFold(filepath.Ext(name), kind.extension) {
			return format
		}
	}
	return ""
}

var reviewFormats = []string{"html", "xlsx", "markdown"}

// WriteReview exports a review as html, xlsx or markdown. The HTML is one file, which loads nothing.
func WriteReview(ctx context.Context, w io.Writer, r *review.Review, format string) error {
	if format != "html" {
		return r.Write(w, report.Output{Format: format})
	}
	font := "data:font/woff2;base64," + base64.StdEncoding.EncodeToString([]byte(embedded("vendor/inter.woff2")))
	style := strings.Replace(embedded("theme.css", "layout.css", "form.css", "report.css", "review.css"), "vendor/inter.woff2", font, 1)
	theme, script := embedded("theme.js"), embedded("vendor/echarts.min.js", "charts.js")
	policy := "default-src 'none'; font-src data:; img-src data:; base-uri 'none'; form-action 'none'; " +
		"style-src " + hashSource(style) + "; script-src " + hashSource(theme) + " " + hashSource(script)
	return exportedReview(r, policy,
		templ.Raw("<style>"+style+"</style><script>"+theme+"</script>"), templ.Raw("<script>"+script+"</script>")).Render(ctx, w)
}

// embedded joins static files. Line ends are as a browser's parser makes them, so that hashes hold.
func embedded(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, _ := staticFiles.ReadFile("static/" + name) // the names are constants
		if strings.HasSuffix(name, ".woff2") {
			return string(content)
		}
		text.WriteString(strings.ReplaceAll(string(content), "\r\n", "\n") + "\n")
	}
	return text.String()
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// markdown has goldmark's parsers but for the two that read HTML, so that markup in a note shows as typed.
var markdown = goldmark.New(goldmark.WithParser(parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 200), util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400), util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600), util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800), util.Prioritized(parser.NewParagraphParser(), 1000)),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300), util.Prioritized(parser.NewEmphasisParser(), 500)),
	parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
)), goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough))

func note(text string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error { return markdown.Convert([]byte(text), w) })
}
