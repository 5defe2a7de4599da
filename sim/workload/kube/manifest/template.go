package manifest

import (
	"errors"
	"regexp"

	"github.com/headroom/headroom/internal/yamldoc"
)

var errTemplate = errors.New(`"{{ }}" marks a template that has not been rendered; give the output of "helm template" instead`)

// helmAction matches what only Helm writes, and bareAction any action where a key or a value starts.
var (
	helmAction = regexp.MustCompile(`(?m)^[^#\n]*\{\{[^}\n]*(\.(Values|Release|Chart|Capabilities)\b|\b(include|toYaml) )`)
	bareAction = regexp.MustCompile(`(?m)^[ -]*([\w./-]+: +)?\{\{`)
)

// explain is yamldoc.Explain, but first looks for the actions of a template. Block strings may have
// actions by right, such as those of alert rules.
func explain(text []byte, err error) (line int, cause error) {
	first := helmAction.FindIndex(text)
	if bare := bareAction.FindIndex(text); bare != nil && !yamldoc.MayBeQuoted(text, bare[0]) && (first == nil || bare[0] < first[0]) {
		first = bare
	}
	if first == nil {
		return yamldoc.Explain(text, err)
	}
	return yamldoc.LineAt(text, first[0]), errTemplate
}
