package table

import (
	"slices"
	"strings"

	"github.com/headroom/headroom/internal/sheet"
	"github.com/headroom/headroom/resource"
)

// meaning is what a column holds. That of a resource is its key for resource.Request.Set.
type meaning string

const (
	ignored    meaning = "ignore"
	name       meaning = "name"
	team       meaning = "team"
	kind       meaning = "kind"
	batch      meaning = "batch"
	count      meaning = "count"
	least      meaning = "min"
	most       meaning = "max"
	cpu        meaning = "cpu"
	memory     meaning = "memory"
	disk       meaning = "disk"
	gpu        meaning = "gpu"
	gpuShare   meaning = "gpu-milli"
	gpuMemory  meaning = "gpu-memory"
	volume     meaning = "volume"
	cpuUsed    meaning = "cpu-used"
	memoryUsed meaning = "memory-used"
	start      meaning = "start"
	end        meaning = "end"
)

// ecsUnits is the unit of a CPU column in 1,024ths of a vCPU.
const ecsUnits = "ECS units"

var vocabulary = sheet.NewVocabulary(
	"- of in per each req request requests requested required reserved reservation size resources",
	// A heading that is only "No." or "#" numbers the rows.
	"- num number no", "current current desired",
	"name name", "id id", "thing workload service app application component deployment job pod task container worker instance replica copy",
	"team team owner", "namespace namespace", "group account project department tenant",
	"kind kind type class", "batch batch isbatch",
	"count count n qty quantity replicas copies instances pods tasks workers jobs",
	"min min minimum", "max max maximum", "limit limit limits", "total total sum",
	"cpu cpu cpus vcpu vcpus core cores", "millicpu millicore millicores millicpu mcpu mcores", "units units",
	"memory memory mem ram", "gpu gpu gpus", "vram vram", "share share fraction",
	"disk disk storage ephemeral scratch", "volume volume pvc pv ebs persistent",
	"used used usage use actual real", "mean avg average mean peak",
	"start start started starts begin", "end end ended ends finish finished stop", "time time date at timestamp datetime",
)

// senses gives what the sorted words of a heading mean. A later phrase in a list yields to an earlier
// one, so that "service" names the rows only if there is no "name".
var senses = []struct {
	meaning meaning
	phrases []string
}{
	{name, []string{"name", "name thing", "thing", "id thing", "id"}},
	{team, []string{"team", "name team", "namespace", "group", "group name"}},
	{kind, []string{"kind", "kind thing", "batch thing"}},
	{batch, []string{"batch"}},
	{count, []string{"count", "count thing"}},
	{least, []string{"min", "count min", "count min thing", "min thing"}},
	{most, []string{"max", "count max", "count max thing", "max thing"}},
	{cpu, []string{"cpu", "cpu units", "cpu limit"}},
	{memory, []string{"memory", "limit memory"}},
	{disk, []string{"disk"}},
	{gpu, []string{"gpu", "gpu share", "gpu limit"}},
	{gpuMemory, []string{"gpu memory", "vram", "gpu vram"}},
	{volume, []string{"volume", "disk volume"}},
	{cpuUsed, []string{"cpu used", "cpu mean used", "cpu mean"}},
	{memoryUsed, []string{"memory used", "mean memory used", "mean memory"}},
	{start, []string{"start", "start time"}},
	{end, []string{"end", "end time"}},
}

// column is a heading, understood.
type column struct {
	index   int
	heading string
	meaning meaning
	unit    string
	// total is set if the figures are for all of a row's copies together.
	total bool
	// rank settles which of two columns with one meaning is read: the lower.
	rank int
}

const (
	chosenRank = -1
	totalRank  = 100
)

func (c column) isSize() bool {
	return slices.Contains([]meaning{cpu, memory, gpu, gpuShare, gpuMemory}, c.meaning)
}

func (c column) isText() bool { return slices.Contains([]meaning{name, team, kind, batch}, c.meaning) }

func (c column) isTime() bool { return c.meaning == start || c.meaning == end }

func (c column) isCopies() bool { return c.meaning == count || c.meaning == least || c.meaning == most }

func (c column) isCPU() bool { return c.meaning == cpu || c.meaning == cpuUsed }

func (c column) isBytes() bool {
	return slices.Contains([]meaning{memory, memoryUsed, gpuMemory, disk, volume, meaning(resource.HugePages.Key())}, c.meaning)
}

// understand reads a heading. One that it does not know is ignored.
func understand(heading string) column {
	c := column{heading: heading, meaning: ignored}
	if h, known := vocabulary.Parse(heading); known {
		c.unit = h.Unit
		if c.setSense(h.Words); c.settleUnit() {
			return c
		}
		return column{heading: heading, meaning: ignored}
	}
	key := strings.ToLower(heading)
	if d, err := resource.ParseDim(strings.ReplaceAll(key, "_", "-")); err == nil {
		c.meaning = meaning(d.Key())
	} else if new(resource.Request).Set(key, "0") == nil {
		c.meaning = meaning(key)
	}
	return c
}

func (c *column) setSense(words []string) {
	drop := func(word string) bool {
		before := len(words)
		words = slices.DeleteFunc(words, func(w string) bool { return w == word })
		return len(words) < before
	}
	if drop("millicpu") {
		c.unit, words = "milli", slices.Compact(slices.Sorted(slices.Values(append(words, "cpu"))))
	}
	if c.total = drop("total"); c.total {
		c.rank = totalRank
	}
	if slices.ContainsFunc(words, func(w string) bool { return w == "cpu" || w == "memory" || w == "gpu" || w == "disk" }) {
		// "Number of GPUs per pod" is GPUs.
		drop("count")
		drop("thing")
	}
	if drop("current") && len(words) == 0 {
		words = []string{"count"}
	}
	if slices.Contains(words, "units") {
		c.unit = ecsUnits
	}
	for _, sense := range senses {
		if i := slices.Index(sense.phrases, strings.Join(words, " ")); i >= 0 {
			c.meaning, c.rank = sense.meaning, c.rank+i
		}
	}
	if c.isCopies() {
		// Two counts are a conflict, however they are worded.
		c.total, c.rank = false, c.rank/totalRank
	}
}

// settleUnit reports whether the unit suits the meaning, having decided what a lone m is.
func (c *column) settleUnit() bool {
	thousandths := c.unit == "m" || c.unit == "milli"
	switch {
	case c.isBytes() && c.unit == "m":
		c.unit = "MB"
	case c.isCPU() && thousandths:
		c.unit = "millicores"
	case c.meaning == gpu && thousandths:
		c.meaning, c.unit = gpuShare, ""
	case c.isBytes():
		return c.unit == "" || strings.HasSuffix(c.unit, "B")
	case c.isTime():
		return slices.Contains([]string{"", "ms", "s", "min", "h", "d"}, c.unit)
	default:
		return c.meaning != ignored && (c.unit == "" || c.meaning == cpu && c.unit == ecsUnits)
	}
	return true
}
