package workload

import (
	"slices"
	"strconv"
	"strings"
)

// Requirement is a condition on a node label.
type Requirement struct {
	Key string `json:"key"`
	// Operator is In, NotIn, Exists, DoesNotExist, Gt, Lt, Gte or Lte. The last four have one value,
	// a whole number.
	Operator  string   `json:"operator"`
	Values    []string `json:"values,omitempty"`
	MinValues int64    `json:"min_values,omitempty"`
	// Implicit is set on a default that Karpenter adds to a Provisioner.
	Implicit bool `json:"implicit,omitempty"`
}

// Matches reports whether a label's value, or its absence, meets the requirement. Kubernetes's own
// matcher lacks Karpenter's Gte and Lte.
func (r Requirement) Matches(value string, present bool) bool {
	switch r.Operator {
	case "In":
		return present && slices.Contains(r.Values, value)
	case "NotIn":
		return !present || !slices.Contains(r.Values, value)
	case "Exists":
		return present
	case "DoesNotExist":
		return !present
	}
	have, err := strconv.ParseInt(value, 10, 64)
	bound, isBound := r.bound()
	if !present || err != nil || !isBound {
		return false
	}
	return have > bound && strings.HasPrefix(r.Operator, "Gt") || have < bound && strings.HasPrefix(r.Operator, "Lt") ||
		have == bound && strings.HasSuffix(r.Operator, "te")
}

func (r Requirement) bound() (int64, bool) {
	if len(r.Values) != 1 {
		return 0, false
	}
	bound, err := strconv.ParseInt(r.Values[0], 10, 64)
	return bound, err == nil
}

// Witnesses returns values to try on a label that could have any: if requirements on it can be met
// together, one of their witnesses, an unlisted value or absence does.
func (r Requirement) Witnesses() []string {
	if bound, ok := r.bound(); ok {
		return []string{r.Values[0], strconv.FormatInt(bound-1, 10), strconv.FormatInt(bound+1, 10)}
	}
	return r.Values
}

// String words the requirement, with the label's name short of its domain.
func (r Requirement) String() string {
	values := r.Values
	const named = 5
	if len(values) > named {
		values = append(values[:named:named], "…")
	}
	return strings.TrimSpace(r.Key[strings.LastIndex(r.Key, "/")+1:] + " " + r.Operator + " " + strings.Join(values, ", "))
}
