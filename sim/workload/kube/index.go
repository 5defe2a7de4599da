package kube

// ref names an object, or with a part, one role among its pods. The namespace is as it was written.
type ref struct{ namespace, kind, name, part string }

func (r ref) in(namespace string) ref {
	r.namespace = namespace
	return r
}

// title is the ref's name as an item.
func (r ref) title() string {
	if r.part == "" {
		return r.name
	}
	return r.name + "/" + r.part
}

// index finds things by ref. A manifest often leaves its namespace to the command line, so a ref
// without one matches in any namespace, where that leaves no doubt.
type index[T any] struct {
	exact map[ref]T
	// homes holds the one namespace that each name is in, or severalHomes. It is nil until it is
	// needed, which for a dump is never.
	homes map[ref]string
}

const severalHomes = "*"

func (x *index[T]) put(at ref, value T) {
	if x.exact == nil {
		x.exact = map[ref]T{}
	}
	if x.exact[at] = value; x.homes != nil {
		x.addHome(at)
	}
}

func (x *index[T]) addHome(at ref) {
	if home, known := x.homes[at.in("")]; !known {
		x.homes[at.in("")] = at.namespace
	} else if home != at.namespace {
		x.homes[at.in("")] = severalHomes
	}
}

func (x *index[T]) home(at ref) string {
	if x.homes == nil {
		x.homes = map[ref]string{}
		for each := range x.exact {
			x.addHome(each)
		}
	}
	return x.homes[at]
}

// find tries the same namespace, and then those that a missing one could stand for.
func (x *index[T]) find(at ref) (value T, found bool) {
	namespaces := []string{at.namespace, ""}
	if at.namespace == "" {
		namespaces = []string{"", defaulted(""), x.home(at)}
	}
	for _, namespace := range namespaces {
		if value, found = x.exact[at.in(namespace)]; found {
			break
		}
	}
	return value, found
}
