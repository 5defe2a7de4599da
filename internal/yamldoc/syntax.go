package yamldoc

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// ErrNoBreakSpace is for a space that looks like any other, and that YAML takes for a letter.
var ErrNoBreakSpace = errors.New("this line has a no-break space, as text copied from a web page may; use plain spaces")

var (
	parserError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	blockString = regexp.MustCompile(`(?m)[:-] +[|>][-+\d]* *(\r|$)`)
	lineEnd     = regexp.MustCompile(`\r\n?`)
	jsonStart   = regexp.MustCompile(`^\s*[{\[]`)
	// notUTF8 relies on package regexp, which reads each stray byte as this character.
	notUTF8 = regexp.MustCompile(`\x{fffd}`)
)

// slips are causes of a syntax error that the parser's message does not name.
var slips = []struct {
	pattern *regexp.Regexp
	inJSON  bool
	err     error
}{
	{regexp.MustCompile(`(?m)^ *\t\s*[^\s#]`), false, errors.New("not valid YAML: indent with spaces, not tabs")},
	{regexp.MustCompile(`(?m)^[ -]*("?[\w./-]+"?:)?\x{a0}`), true, ErrNoBreakSpace},
	{regexp.MustCompile(`(?m)(^|[,{\[])[ \t]*//`), true, errors.New("neither YAML nor JSON has // comments")},
	{regexp.MustCompile("(?m)^```"), true, errors.New("not valid YAML: remove the lines with ```")},
}

// MayBeQuoted reports whether an offset may lie in a block string, where any text is allowed.
func MayBeQuoted(text []byte, offset int) bool { return blockString.Match(text[:offset]) }

// LineAt returns the line of an offset, from 1. As for the parser, a lone CR ends a line too.
func LineAt(text []byte, offset int) int {
	count := func(end string) int { return bytes.Count(text[:offset], []byte(end)) }
	return 1 + count("\n") + count("\r") - count("\r\n")
}

// Explain turns the error with which the YAML parser refused a text into a line and a likely cause.
func Explain(text []byte, err error) (line int, cause error) {
	text = lineEnd.ReplaceAll(text, []byte("\n"))
	if at := notUTF8.FindIndex(text); at != nil && strings.Contains(err.Error(), "UTF-8") {
		return LineAt(text, at[0]), errors.New("this line is not UTF-8, as in a file saved as Windows-1252; save the file as UTF-8")
	}
	isJSON := jsonStart.Match(text)
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(text); at != nil && (slip.inJSON || !isJSON) && !MayBeQuoted(text, at[0]) {
			return LineAt(text, at[0]), slip.err
		}
	}
	if parts := parserError.FindStringSubmatch(err.Error()); parts != nil {
		line, _ = strconv.Atoi(parts[1]) // the parser names no line if it is the first
		err = errors.New(parts[2])
	}
	if isJSON {
		return max(line, 1), fmt.Errorf("not valid JSON: %w", err)
	}
	return max(line, 1), fmt.Errorf("not valid YAML: %w", err)
}
