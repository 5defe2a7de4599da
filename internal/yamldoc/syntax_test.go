package yamldoc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/headroom/headroom/internal/yamldoc"
)

func TestAFaultOfSyntaxHasItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  b: 1\n\tc: 2\n":                 "f:3: not valid YAML: indent with spaces, not tabs",
		"a: 1\nb: caf\xe9 noir\n":              "f:2: this line is not UTF-8",
		"a: 1\nb:\u00a02\nc: 3\n":              "f:2: this line has a no-break space",
		"{\n\t\"a\": 1, // one\n\t\"b\": [\n}": "f:2: neither YAML nor JSON has // comments",
		"{\n\t\"a\": [1\n}":                    "not valid JSON",
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			if _, err := yamldoc.Parse("f", []byte(strings.ReplaceAll(text, "\n", end))); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%q with %q: got %v, want %q", text, end, err, want)
			}
		}
	}
}
