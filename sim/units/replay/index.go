package replay

// The instances of a group are kept in a treap (Seidel and Aragon, 1996) in the order of the placement
// strategy. Each subtree knows the most that is free in it, so that a search skips those without room.
// The first few are kept in a plain list, as looking at each is quicker than keeping them in order.

import "slices"

type instance struct {
	id, kind int
	group    *group
	free     Load
	locks    []int
	tasks    int64
	// last is the shape that it took last, and since is when its use was last added up.
	last  *Shape
	since int64
	// emptyAt is its place among the group's empty instances.
	emptyAt int

	// An indexed instance is in the list at listedAt or, if that is negative, in the treap.
	indexed     bool
	listedAt    int
	key         int64
	priority    uint32
	left, right *instance
	most        room
}

// index is the instances of a group that have room.
type index struct {
	listed []*instance
	root   *instance
}

const mostListed = 48

func (x *index) add(in *instance) {
	if in.indexed, in.listedAt = true, -1; len(x.listed) < mostListed {
		in.listedAt, x.listed = len(x.listed), append(x.listed, in)
	} else {
		insert(&x.root, in)
	}
}

func (x *index) drop(in *instance) {
	switch {
	case !in.indexed:
	case in.listedAt < 0:
		x.root = remove(x.root, in)
	default:
		last := x.listed[len(x.listed)-1]
		x.listed[in.listedAt], last.listedAt = last, in.listedAt
		x.listed = x.listed[:len(x.listed)-1]
	}
	in.indexed = false
}

// first returns the first instance that takes the shape, or nil.
func (x *index) first(s *Shape) *instance {
	best := first(x.root, s)
	cpu, memory := s.Load[CPU], s.Load[Memory]
	for _, in := range x.listed {
		if (in.free[CPU]-cpu)|(in.free[Memory]-memory) >= 0 && (best == nil || in.before(best)) && in.takes(s) {
			best = in
		}
	}
	return best
}

func (in *instance) takes(s *Shape) bool {
	return in.free.holds(&s.Load) && s.PerInstance[in.kind] > 0 &&
		!slices.ContainsFunc(s.Locks, func(lock int) bool { return slices.Contains(in.locks, lock) })
}

func (in *instance) before(other *instance) bool {
	return in.key < other.key || in.key == other.key && in.id < other.id
}

// room is the part of a Load that searches go by. The other dimensions seldom run out for one shape and not for all.
type room struct{ cpu, memory, gpu int64 }

func (l *Load) room() room { return room{l[CPU], l[Memory], l[GPU]} }

func (r room) max(other room) room {
	return room{max(r.cpu, other.cpu), max(r.memory, other.memory), max(r.gpu, other.gpu)}
}

func (r room) holds(l *Load) bool { return r.cpu >= l[CPU] && r.memory >= l[Memory] && r.gpu >= l[GPU] }

func (in *instance) summed() *instance {
	most := in.free.room()
	if in.left != nil {
		most = most.max(in.left.most)
	}
	if in.right != nil {
		most = most.max(in.right.most)
	}
	in.most = most
	return in
}

// first returns the first instance of a subtree that takes the shape, or nil.
func first(root *instance, s *Shape) *instance {
	for ; root != nil && root.most.holds(&s.Load); root = root.right {
		if found := first(root.left, s); found != nil {
			return found
		}
		if root.takes(s) {
			return root
		}
	}
	return nil
}

func split(root, at *instance) (before, after *instance) {
	switch {
	case root == nil:
		return nil, nil
	case root.before(at):
		root.right, after = split(root.right, at)
		return root.summed(), after
	default:
		before, root.left = split(root.left, at)
		return before, root.summed()
	}
}

func join(before, after *instance) *instance {
	switch {
	case before == nil:
		return after
	case after == nil:
		return before
	case before.priority > after.priority:
		before.right = join(before.right, after)
		return before.summed()
	default:
		after.left = join(before, after.left)
		return after.summed()
	}
}

func insert(link **instance, in *instance) {
	for at := *link; at != nil && in.priority <= at.priority; at = *link {
		if at.most, link = at.most.max(in.free.room()), &at.right; in.before(at) {
			link = &at.left
		}
	}
	in.left, in.right = split(*link, in)
	*link = in.summed()
}

func remove(root, in *instance) *instance {
	switch {
	case root == in:
		return join(in.left, in.right)
	case in.before(root):
		root.left = remove(root.left, in)
	default:
		root.right = remove(root.right, in)
	}
	return root.summed()
}
