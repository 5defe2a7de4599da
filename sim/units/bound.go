package units

// The bound buys, at each moment, the fractions of instances that cover the tasks' CPU, memory and
// GPUs. By LP duality that costs the most that the demand is worth at any rates under which no type is
// worth more than its price, and the most is found at a corner of those rates.

import (
	"math"
	"slices"

	"github.com/headroom/headroom/resource"
	"github.com/headroom/headroom/sim/units/replay"
)

// triple is vCPUs, GiB and GPUs, or a rate for each.
type triple [3]float64

func tripleOf(l replay.Load) triple {
	return triple{resource.InCores(l[replay.CPU]), resource.InGiB(l[replay.Memory]), float64(l[replay.GPU])}
}

func (a triple) dot(b triple) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

func (a triple) cross(b triple) (c triple) {
	for i := range c {
		j, k := (i+1)%3, (i+2)%3
		c[i] = float64(a[j]*b[k]) - float64(a[k]*b[j])
	}
	return c
}

// corners meets every three of the constraints by Cramer's rule, and keeps the points that break none.
func (q *question) corners() (corners []triple) {
	sides, limits := []triple{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, []float64{0, 0, 0}
	for t, capacity := range q.Types {
		sides, limits = append(sides, tripleOf(capacity)), append(limits, float64(q.prices[t]))
	}
	for i, a := range sides {
		for j, b := range sides[:i] {
			for k, c := range sides[:j] {
				volume := a.dot(b.cross(c))
				if math.Abs(volume) < 1e-9 {
					continue
				}
				var rates triple
				for d := range rates {
					rates[d] = triple{limits[i], limits[j], limits[k]}.dot(triple{b.cross(c)[d], c.cross(a)[d], a.cross(b)[d]}) / volume
				}
				breaks := false
				for side := range sides {
					breaks = breaks || sides[side].dot(rates) > limits[side]+1e-3
				}
				if !breaks && !slices.Contains(corners, rates) {
					corners = append(corners, rates)
				}
			}
		}
	}
	return corners
}

// bound is the least that the tasks which some type holds could cost, if each ran exactly when asked.
func (q *question) bound() (total float64) {
	corners := q.corners()
	var demand replay.Load
	var since int64
	for step := range q.Steps() {
		if !q.runnable(step.Shape) {
			continue
		}
		if step.At > since {
			most := 0.0
			for _, rates := range corners {
				most = max(most, rates.dot(tripleOf(demand)))
			}
			total, since = total+float64(most*float64(step.At-since)/hour), step.At
		}
		for d, amount := range q.Shapes[step.Shape].Load {
			demand[d] += step.By * amount
		}
	}
	return total
}
