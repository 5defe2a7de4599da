package kube

import (
	"errors"
	"fmt"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/workload"
	"github.com/headroom/headroom/sim/workload/kube/manifest"
)

// maxPods bounds the pods of dumps and the rows of usage, whose names are held until the last file.
const maxPods = 1_000_000

var errEnough = errors.New("enough faults")

// place is where something was written.
type place struct {
	file string
	line manifest.Line
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

func (p place) faultf(format string, args ...any) error {
	return workload.Faultf(p.file, int(p.line), format, args...)
}

// on returns another line of the same file; 0 stands for the same line.
func (p place) on(line manifest.Line) place {
	if line > 0 {
		p.line = line
	}
	return p
}

func placeOf(o manifest.Object) place { return place{o.File, manifest.Line(o.Line)} }

// checkSize stops a file as soon as it holds more than can be kept.
func (r *reader) checkSize(o manifest.Object) error {
	if len(r.groups) > workload.MaxItems {
		return placeOf(o).faultf("the files hold more than the limit of %s", resource.Plural(workload.MaxItems, "distinct item"))
	}
	if len(r.pods) > maxPods {
		return placeOf(o).faultf("the files list more than the limit of %s", resource.Plural(maxPods, "pod"))
	}
	return nil
}
