package kube

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/headroom/headroom/sim/workload"
)

// maxMatches bounds the work of resolving anti-affinity, and with it the names that rules list.
const maxMatches = 2_000_000

// setApart keeps the required terms until every group is known.
func (g *group) setApart(rules *corev1.PodAntiAffinity) error {
	if rules == nil {
		return nil
	}
	for _, term := range rules.RequiredDuringSchedulingIgnoredDuringExecution {
		if term.TopologyKey == "" {
			return errors.New(`anti-affinity needs a "topologyKey"`)
		}
		if term.LabelSelector == nil {
			continue
		}
		g.selectByOwn(term.LabelSelector, term.MatchLabelKeys, metav1.LabelSelectorOpIn)
		g.selectByOwn(term.LabelSelector, term.MismatchLabelKeys, metav1.LabelSelectorOpNotIn)
		g.apart = append(g.apart, term)
	}
	return nil
}

// selectByOwn narrows a selector by the pod's own values of some labels, as the API server does.
func (g *group) selectByOwn(selector *metav1.LabelSelector, keys []string, operator metav1.LabelSelectorOperator) {
	for _, key := range keys {
		if value, has := g.labels.Lookup(key); has {
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{value}})
		}
	}
}

// matcher finds the groups that selectors select.
type matcher struct {
	all []*group
	// byLabel is filled for a key when a selector first asks for it.
	byLabel map[string]map[string][]*group
	work    int
}

// resolveApart turns the selectors of named groups into names.
func resolveApart(groups []*group) error {
	m := matcher{all: groups, byLabel: map[string]map[string][]*group{}}
	for _, g := range groups {
		for _, term := range g.apart {
			if err := m.resolve(g, term); err != nil {
				return g.faultf("the anti-affinity of %s is not valid: %w", g.Name, err)
			}
		}
	}
	return nil
}

func (m *matcher) resolve(g *group, term corev1.PodAffinityTerm) error {
	selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
	if err != nil {
		return err
	}
	inScope, err := g.scope(term)
	if err != nil {
		return err
	}
	selects := func(other *group) bool {
		return inScope(other.unit.namespace) && selector.Matches(other.labels)
	}
	rule := workload.Apart{TopologyKey: term.TopologyKey, Self: selects(g)}
	candidates := m.candidates(selector)
	if m.work += len(candidates); m.work > maxMatches {
		g.unmodelled("anti-affinity to other items")
		candidates = nil
	}
	for _, other := range candidates {
		if other != g && !other.daemon && selects(other) {
			rule.Others = append(rule.Others, other.Name)
		} else if other != g && selects(other) {
			g.unmodelled("anti-affinity to a daemon")
		}
	}
	if rule.Self || len(rule.Others) > 0 {
		g.Placement.Apart = append(g.Placement.Apart, rule)
	}
	return nil
}

// scope returns the test for the namespaces of a term. Of a namespace's labels only its name is
// known, so a selector on others is taken to select it.
func (g *group) scope(term corev1.PodAffinityTerm) (func(namespace string) bool, error) {
	named := term.Namespaces
	if term.NamespaceSelector == nil && len(named) == 0 {
		named = []string{defaulted(g.unit.namespace)}
	}
	selector, err := metav1.LabelSelectorAsSelector(term.NamespaceSelector)
	if err != nil {
		return nil, err
	}
	if requirements, _ := selector.Requirements(); slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != corev1.LabelMetadataName }) {
		g.unmodelled("namespace labels in anti-affinity")
		selector = labels.Everything()
	}
	return func(namespace string) bool {
		namespace = defaulted(namespace)
		return slices.Contains(named, namespace) || selector.Matches(labels.Set{corev1.LabelMetadataName: namespace})
	}, nil
}

// candidates returns, in order, the fewest groups that one requirement of a selector leaves.
func (m *matcher) candidates(selector labels.Selector) []*group {
	fewest := m.all
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if values := r.ValuesUnsorted(); len(values) == 1 && (r.Operator() == selection.In || r.Operator() == selection.Equals) {
			if with := m.labelled(r.Key())[values[0]]; len(with) < len(fewest) {
				fewest = with
			}
		}
	}
	return fewest
}

func (m *matcher) labelled(key string) map[string][]*group {
	if m.byLabel[key] == nil && m.work <= maxMatches {
		m.work += len(m.all) / 16 // a look-up costs far less than a match
		m.byLabel[key] = map[string][]*group{}
		for _, g := range m.all {
			if value, has := g.labels.Lookup(key); has {
				m.byLabel[key][value] = append(m.byLabel[key][value], g)
			}
		}
	}
	return m.byLabel[key]
}
