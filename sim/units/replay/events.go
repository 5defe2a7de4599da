package replay

// The kinds of event, in their order within one second. Tasks arrive before a tick.
const (
	ends = iota
	boots
	timesOut
	ticks
)

// event is a time, a kind and an id in one number, which sorts as they do. It has room for 270 years.
type event int64

const idBits, kindBits = 28, 2

func newEvent(at int64, kind, id int) event {
	return (event(at)<<kindBits|event(kind))<<idBits | event(id)
}

func (e event) at() int64 { return int64(e >> (kindBits + idBits)) }
func (e event) kind() int { return int(e >> idBits & (1<<kindBits - 1)) }
func (e event) id() int   { return int(e & (1<<idBits - 1)) }

// events is a heap. Its Push and Pop are bypassed, as they would allocate.
type events []event

func (e *events) Len() int           { return len(*e) }
func (e *events) Swap(i, j int)      { (*e)[i], (*e)[j] = (*e)[j], (*e)[i] }
func (e *events) Less(i, j int) bool { return (*e)[i] < (*e)[j] }
func (e *events) Push(any)           {}
func (e *events) Pop() any           { *e = (*e)[:len(*e)-1]; return nil }
