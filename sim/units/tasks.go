package units

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/units/replay"
	"github.com/headroom/headroom/sim/workload"
)

// kind is the items that ECS could not tell apart.
type kind struct {
	*workload.Item // the first
	items          []*workload.Item
	locks          []string
	weight         int64 // by hand, or 0
	tasks          int64
	seconds        float64
}

func (k *kind) title() string {
	if len(k.items) == 1 {
		return k.Name
	}
	return fmt.Sprintf("%s and %d like it", k.Name, len(k.items)-1)
}

func (q *question) findKinds() error {
	type key struct {
		request string
		locks   string
		weight  int64
		batch   bool
	}
	weights := map[*workload.Item]int64{}
	for _, w := range q.TaskWeights {
		item, err := q.Set().Find(w.name)
		if err != nil {
			return &params.Error{Name: "task-weights", Err: err}
		}
		weights[item] = w.units
	}
	known := map[key]*kind{}
	for i := range q.Set().Items {
		item := &q.Set().Items[i]
		if item.Count == 0 {
			continue
		}
		locks := item.Placement.HostPorts
		if len(locks) == 0 && item.Placement.OnePerNode() != "" {
			locks = []string{"item " + item.Name}
		}
		at := key{item.Need().String(), strings.Join(locks, " "), weights[item], item.Batch}
		if known[at] == nil {
			known[at] = &kind{Item: item, locks: locks, weight: at.weight}
			q.kinds = append(q.kinds, known[at])
		}
		known[at].items = append(known[at].items, item)
	}
	slices.SortStableFunc(q.kinds, func(a, b *kind) int {
		return cmp.Or(cmp.Compare(b.Request[resource.GPU], a.Request[resource.GPU]), cmp.Compare(b.Request.PlainUnits(), a.Request.PlainUnits()))
	})
	return nil
}

const (
	hour = 3600
	day  = 24 * hour
	// mostTasks keeps a replay of every policy within about a minute.
	mostTasks = 1_000_000
	// mostYears keeps the retries of a stuck service from going on without end.
	mostYears = 2
)

// findTasks lists every task: by its item's runs, or else by the pattern.
func (q *question) findTasks() error {
	start, end, timed := int64(math.MaxInt64), int64(math.MinInt64), q.Set().Timed()
	for _, item := range q.Set().Items {
		for _, run := range item.Runs {
			start, end = min(start, run.Start), max(end, run.End)
		}
	}
	if !timed {
		start, end = 0, q.Hours*hour
	}
	if end-start > mostYears*365*day {
		return params.Errorf("files", "the tasks span more than the limit of %d years", mostYears)
	}
	random := rand.New(rand.NewPCG(q.Cluster.Seed, 1))
	for shape, k := range q.kinds {
		for _, item := range k.items {
			runs := slices.Values(item.Runs)
			if len(item.Runs) == 0 {
				runs = q.arrivals(item.Count, start, end, timed || q.Pattern == "at-once", random)
			}
			for run := range runs {
				if int64(len(q.Tasks))+run.Copies > mostTasks {
					return params.Errorf("files", "these make more than the limit of %s tasks", resource.Count(mostTasks))
				}
				task := replay.Task{Shape: shape, At: run.Start - start, Seconds: max(1, run.End-run.Start)}
				for range run.Copies {
					q.Tasks = append(q.Tasks, task)
				}
				k.tasks, k.seconds = k.tasks+run.Copies, k.seconds+float64(run.Copies*task.Seconds)
				q.span = max(q.span, end-start, task.At+task.Seconds)
			}
		}
	}
	if len(q.Tasks) == 0 {
		return params.Errorf("hours", "no task arrives in so short a time")
	}
	q.Order()
	return nil
}

// arrivals makes runs of which about count are going on at the busiest time.
func (q *question) arrivals(count, start, end int64, throughout bool, random *rand.Rand) func(func(workload.Run) bool) {
	const burstEvery = 6 * hour
	mean := q.TaskMinutes * 60
	at := func(from int64) workload.Run {
		return workload.Run{Start: from, End: min(end, from+mean/2+random.Int64N(mean)), Copies: 1}
	}
	return func(yield func(workload.Run) bool) {
		switch {
		case throughout:
			yield(workload.Run{Start: start, End: end, Copies: count})
		case q.Pattern == "bursts":
			for i := range count * resource.CeilDiv(end, burstEvery) {
				if !yield(at(i/count*burstEvery + random.Int64N(60))) {
					return
				}
			}
		default:
			for range resource.CeilDiv(count*end, mean) {
				from := random.Int64N(end)
				// The wave runs straight from a fifth at midnight to all at noon.
				height := 1 - 0.8*math.Abs(float64(from%day-day/2))/(day/2)
				if (q.Pattern == "steady" || random.Float64() < height) && !yield(at(from)) {
					return
				}
			}
		}
	}
}
