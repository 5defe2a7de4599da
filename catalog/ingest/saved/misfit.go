package saved

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

var errUnknown = errors.New("is not saved AWS output, a price list, the spot advisor file, or a table with headings " +
	"such as type,price or quota,value; `headroom snapshot import --commands` prints the commands whose output can be imported")

// misfitError is output of the AWS CLI that cannot be used as it was saved.
type misfitError struct {
	problem string
	call    *call // nil if the file does not show which
}

func (e *misfitError) Error() string {
	if e.call == nil {
		return e.problem + "; save it again with --output json and no --query, as `headroom snapshot import --commands` shows"
	}
	return e.problem + "; save it again with:\n  " + e.call.line()
}

const (
	reshaped  = "was reshaped by --query"
	brokenOff = "is cut short: it breaks off in the middle"
	hasToken  = "is cut short: it has a NextToken, which --max-items and --no-paginate leave"
)

// otherForms are what the CLI writes in place of JSON. The group of a pattern
// must be the key or the operation of a call.
var otherForms = []struct {
	pattern *regexp.Regexp
	problem string
}{
	{regexp.MustCompile(`\A.{0,20}An error occurred \(\w+\) when calling the (\w+) operation`), "holds an error from AWS, not the output"},
	{regexp.MustCompile(`\A-{5,}\r?\n\|\s+(\w+)\s+\|`), "was saved with --output table"},
	{regexp.MustCompile(`\A(?:\S+\r?\n)?([A-Z]+)\t`), "was saved with --output text"},
	{regexp.MustCompile(`(?m)^(?:- |  )?(\w+):(?: \[\])?\r?$`), "was saved with --output yaml"},
	// Before it may be a warning, or the fence of a chat message.
	{regexp.MustCompile(`(?m)^\{\s*"(\w+)":`), "has other text before its JSON"},
}

// otherForm recognises the start of output that is not JSON, and returns nil for anything else.
func otherForm(head []byte) error {
	for _, form := range otherForms {
		match := form.pattern.FindSubmatch(head)
		if match == nil {
			continue
		}
		if c := likeliest(head, func(c *call) bool { return c.is(string(match[1])) }); c != nil {
			return &misfitError{form.problem, c}
		}
	}
	return nil
}

// download matches the start of a bulk price list or the spot advisor file, which no command saves.
var download = regexp.MustCompile(`"(offerCode|spot_advisor|ram_gb)"`)

// misfit names the call whose words a file has.
func misfit(head []byte, problem string) error {
	if download.Match(head) {
		return errors.New(problem + "; download it again")
	}
	return &misfitError{problem, likeliest(head, func(c *call) bool { return c.marksIn(head) > 0 })}
}

// isForeign reports whether an error is about a file that shows no sign of coming from any call.
func isForeign(err error) bool {
	var m *misfitError
	return errors.Is(err, errUnknown) || errors.As(err, &m) && m.call == nil && m.problem != brokenOff
}

// likeliest returns the first of the eligible calls that has the most marks in a text, or nil.
func likeliest(text []byte, eligible func(*call) bool) *call {
	candidates := slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return !eligible(c) })
	if len(candidates) == 0 {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *call) int { return a.marksIn(text) - b.marksIn(text) })
}

func lineError(line int, err error) error {
	return fmt.Errorf("line %d: %w", line, err)
}

// queriedText is what --query with --output text leaves of types, zones, subnets and quotas: bare values parted by tabs.
var queriedText = regexp.MustCompile(`\A([^\n]*\t)?([a-z][a-z0-9-]*\d[a-z0-9-]*\.[a-z0-9-]+|[a-z]+\d-az\d|subnet-[0-9a-f]+|L-[0-9A-F]{8})\t`)

func notATable(head []byte) error {
	if queriedText.Match(head) {
		return fmt.Errorf("%w; if it is a table of your own, give it a header such as type,price or quota,value",
			misfit(head, "has no header, as if saved with --query and --output text"))
	}
	return errUnknown
}
