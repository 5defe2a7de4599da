package workload

import (
	"errors"
	"fmt"
	"slices"

	"github.com/headroom/headroom/resource"
)

// maxTotal bounds the sum of any resource over a set, leaving room in an int64 for what is added to it.
const maxTotal = 1 << 60

// maxTime bounds a run's seconds either side of zero. It is past the year 9999.
const maxTime = 1 << 40

func within(n, most int64) bool { return n >= 0 && n <= most }

// Check refuses a set that is past the limits or that breaks a rule of its types. Code that has a
// checked set can add and multiply its amounts freely.
func (s *Set) Check() error {
	if len(s.Items)+len(s.Daemons) > MaxItems {
		return fmt.Errorf("the workload has more than the limit of %s distinct items", resource.Count(MaxItems))
	}
	var copies, nodes int64
	var totals [resource.NumDims]float64
	for _, items := range [][]Item{s.Items, s.Daemons} {
		for i := range items {
			item := &items[i]
			if err := item.check(); err != nil {
				return fmt.Errorf("%s: %w", item.Name, err)
			}
			copies += item.Max
			for d, amount := range item.Request {
				totals[d] += float64(float64(amount) * float64(item.Max))
			}
		}
	}
	if copies > MaxCopies {
		return fmt.Errorf("the workload can grow past the limit of %s pods, tasks or jobs", resource.Count(MaxCopies))
	}
	if slices.Max(totals[:]) > maxTotal {
		return errors.New("the workload's requests add up to more than the limit of 1 EiB")
	}
	for i := range s.Commitments {
		if err := s.Commitments[i].Check(); err != nil {
			return fmt.Errorf("commitment %d: %w", i+1, err)
		}
	}
	for i := range s.Clusters {
		if err := s.Clusters[i].Check(); err != nil {
			return err
		}
	}
	for i := range s.Pools {
		if p := &s.Pools[i]; !within(p.DiskBytes, resource.MaxBytes) || !within(p.MaxPods, resource.MaxCount) || !within(p.PodsPerCore, resource.MaxCount) {
			return fmt.Errorf("%s %s: the disk must be from 0 to %s, and a limit on pods from 0 to %s",
				p.Kind(), p.Name, resource.SizeText(resource.MaxBytes), resource.Count(resource.MaxCount))
		}
	}
	for _, n := range s.Nodes {
		if nodes += n.Count; n.Count < 0 || nodes > resource.MaxCount {
			return fmt.Errorf("the files have more than the limit of %s nodes", resource.Count(resource.MaxCount))
		}
		if err := errors.Join(n.Capacity.Check(), n.Allocatable.Check()); err != nil {
			return fmt.Errorf("a node of type %s: %w", n.Type, err)
		}
	}
	return nil
}

func (i *Item) check() error {
	if i.Min < 0 || i.Min > i.Count || i.Count > i.Max || i.Max > MaxCopies {
		return fmt.Errorf("the counts must rise from minimum (%d) to current (%d) to maximum (%d), within %s",
			i.Min, i.Count, i.Max, resource.Count(MaxCopies))
	}
	if i.Request[resource.Pods] != 1 {
		return errors.New("one copy must take one pod slot")
	}
	if !within(i.GPUs.ShareMilli, 1000) || !within(i.GPUs.Memory, resource.MaxBytes) {
		return errors.New("its share of a GPU or its GPU memory is negative or too large")
	}
	if slices.ContainsFunc(i.Volumes, func(v Volume) bool { return !within(v.Bytes, maxTotal) }) {
		return errors.New("a volume's size is negative or over 1 EiB")
	}
	var copies int64
	for _, run := range i.Runs {
		if run.Start < -maxTime || run.End > maxTime {
			return errors.New("a run starts or ends beyond any date")
		}
		if run.End < run.Start || run.Copies < 0 || run.Copies > MaxCopies {
			return errors.New("a run ends before it starts, or has an impossible count")
		}
		copies += run.Copies
	}
	if len(i.Runs) > 0 && copies != i.Count {
		return errors.New("its runs do not add up to its count")
	}
	return errors.Join(i.Request.Check(), i.Usage.Check())
}
