package kube

import (
	"slices"
	"strings"
)

// podLabels is a labels.Labels in order of key. One is kept for every group, and a map would take
// several times the memory.
type podLabels []podLabel

type podLabel struct{ key, value string }

func packLabels(labels map[string]string) podLabels {
	packed := make(podLabels, 0, len(labels))
	for key, value := range labels {
		packed = append(packed, podLabel{key, value})
	}
	slices.SortFunc(packed, func(a, b podLabel) int { return strings.Compare(a.key, b.key) })
	return packed
}

func (l podLabels) search(key string) (int, bool) {
	return slices.BinarySearchFunc(l, key, func(each podLabel, key string) int { return strings.Compare(each.key, key) })
}

func (l *podLabels) set(key, value string) {
	if i, found := l.search(key); found {
		(*l)[i].value = value
	} else {
		*l = slices.Insert(*l, i, podLabel{key, value})
	}
}

func (l podLabels) Lookup(key string) (string, bool) {
	if i, found := l.search(key); found {
		return l[i].value, true
	}
	return "", false
}

func (l podLabels) Has(key string) bool {
	_, found := l.search(key)
	return found
}

func (l podLabels) Get(key string) string {
	value, _ := l.Lookup(key)
	return value
}
