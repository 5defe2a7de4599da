package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"github.com/mitchellh/go-wordwrap"

	"github.com/headroom/headroom/resource"
)

// textWidth is fixed, not read from the terminal, so that output is the same everywhere.
const textWidth = 100

const columnGap = "  "

// Select Graphic Rendition codes.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

var (
	verdictColors = map[Verdict]string{Yes: green, No: red, Marginal: yellow, Unproved: yellow, "": bold}
	levelColors   = map[Level]string{Error: red, Warning: yellow, Unknown: yellow, Info: faint, Good: green}
)

type textWriter struct {
	strings.Builder
	color bool
}

// writeText writes the report for a terminal, in 100 columns.
func (r *Report) writeText(w io.Writer, color bool) error {
	t := &textWriter{color: color}
	t.paragraph("", r.Answer, verdictColors[r.Verdict])
	if len(r.Figures) > 0 {
		t.WriteByte('\n')
		t.figures(r.Figures)
	}
	if len(r.Findings) > 0 {
		t.WriteByte('\n')
		t.findings(r.Findings)
	}
	for _, s := range r.Sections {
		t.WriteByte('\n')
		t.paragraph("", s.Title, bold)
		if s.Table.Folded {
			t.paragraph("", "On the page, or with --format csv --table "+s.ID, faint)
			continue
		}
		t.paragraph("", s.Note, faint)
		t.table(s)
	}
	for _, s := range r.Snippets {
		t.WriteByte('\n')
		if t.paragraph("", s.Title, bold); s.Long {
			t.paragraph("", "Add --export "+s.ID+" for the file.", faint)
			continue
		}
		for line := range strings.Lines(s.Text) {
			t.WriteString(Printable(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
	for _, next := range r.Next {
		if next.Command != "" {
			t.WriteByte('\n')
			t.paragraph("", next.Title, bold)
			t.command(next.Command)
		}
	}
	if r.Snapshot.ID != "" {
		t.WriteByte('\n')
		t.paragraph("", r.Snapshot.String(), faint)
	}
	_, err := io.WriteString(w, t.String())
	return err
}

// Printable keeps users' text from moving the cursor or recolouring the terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// Wrapped fits text to a terminal.
func Wrapped(text string) string { return wordwrap.WrapString(Printable(text), textWidth) }

func (t *textWriter) paint(s, code string) string {
	if !t.color || code == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

// paragraph wraps text with a hanging indent as wide as lead. With a lead, only the lead is coloured.
func (t *textWriter) paragraph(lead, text, code string) {
	if text == "" {
		return
	}
	indent := runewidth.StringWidth(lead)
	for i, line := range strings.Split(wordwrap.WrapString(Printable(text), uint(textWidth-indent)), "\n") {
		switch {
		case lead == "":
			line = t.paint(line, code)
		case i == 0:
			line = t.paint(lead, code) + line
		default:
			line = strings.Repeat(" ", indent) + line
		}
		t.WriteString(line + "\n")
	}
}

// commandPiece ends at a space or a comma that is neither quoted nor escaped.
var commandPiece = regexp.MustCompile(`(?:'[^']*'|\\.|[^ ,])*[ ,]?`)

// command continues a long line with backslashes, so that it still runs when pasted.
func (t *textWriter) command(line string) {
	width := 0
	for _, piece := range commandPiece.FindAllString(Printable(line), -1) {
		if width += runewidth.StringWidth(piece); width >= textWidth {
			t.WriteString("\\\n")
			width = runewidth.StringWidth(piece)
		}
		t.WriteString(piece)
	}
	t.WriteByte('\n')
}

func (t *textWriter) figures(figures []Figure) {
	width := 0
	for _, f := range figures {
		width = max(width, runewidth.StringWidth(f.Label))
	}
	for _, f := range figures {
		value := f.Value
		if f.Note != "" {
			value += " (" + f.Note + ")"
		}
		t.paragraph("  "+runewidth.FillRight(Printable(f.Label), width)+columnGap, value, faint)
	}
}

func (t *textWriter) findings(findings []Finding) {
	first, repeats := WithoutRepeats(findings)
	for _, f := range first {
		lead := fmt.Sprintf("  %-9s", f.Level)
		t.paragraph(lead, f.Message, levelColors[f.Level])
		t.paragraph(strings.Repeat(" ", len(lead)), f.Fix, "")
	}
	if len(repeats) > 0 {
		t.paragraph("  ", fmt.Sprintf("%s more like these with --format markdown", resource.Count(int64(len(repeats)))), faint)
	}
}
