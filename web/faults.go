package web

import (
	"errors"
	"strings"

	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
)

// fault is what is wrong with one option or, if name is empty, with the whole question.
type fault struct{ name, message string }

func faults(err error) []fault {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []fault
		for _, each := range joined.Unwrap() {
			all = append(all, faults(each)...)
		}
		return all
	}
	if option, ok := errors.AsType[*params.Error](err); ok {
		return []fault{{option.Name, sentence(option.Err.Error())}}
	}
	if err != nil {
		return []fault{{"", sentence(err.Error())}}
	}
	return nil
}

// sentence turns an error's text into one for a page.
func sentence(s string) string {
	if !strings.HasSuffix(s, "?") && !strings.HasSuffix(s, ".") {
		s += "."
	}
	if word, _, _ := strings.Cut(s, " "); strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
		s = report.Capital(s)
	}
	return s
}
