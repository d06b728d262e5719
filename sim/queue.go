package sim

// An eventIndex is a place in a queue's table of events.
type eventIndex int32

// An eventKind is an InputKind, or one of the engine's own kinds below.
type eventKind = InputKind

const (
	told      eventKind = Finished + 1 + iota // a local message, which no fault touches
	restarted                                 // the end of a crash
	struck                                    // a fault set for a time
	cancelled                                 // a timer that no longer fires
)

// An event is something that will happen to one process.
type event struct {
	Input
	to      ID
	message int32      // the trace's number for a message on the network
	next    eventIndex // in a wheel's list
}

// An entry orders one event: by time, then by the order of scheduling.
type entry struct {
	at       Time
	sequence uint32
	event    eventIndex
}

func (e entry) before(other entry) bool {
	return e.at < other.at || e.at == other.at && e.sequence < other.sequence
}

// A queue orders a table of events, and so never moves a pointer. Once its world
// runs, near events go into a wheel. All others go into a binary heap.
type queue struct {
	near     *wheel
	heap     []entry
	events   []event
	free     []eventIndex
	sequence uint32
	// heapOnly is for a paced world, whose news may come before an event that it has already looked at.
	heapOnly bool
}

// push schedules an event, and returns its place for the caller to fill, all but next.
func (q *queue) push(at Time) (eventIndex, *event) {
	index := eventIndex(len(q.events))
	if last := len(q.free) - 1; last >= 0 {
		index, q.free = q.free[last], q.free[:last]
	} else {
		q.events = append(q.events, event{})
	}
	if q.near != nil && !q.heapOnly && q.near.reaches(at) {
		q.near.add(q.events, at, index)
		return index, &q.events[index]
	}
	q.sequence++
	added := entry{at: at, sequence: q.sequence, event: index}
	q.heap = append(q.heap, added)
	q.siftUp(len(q.heap)-1, added)
	return index, &q.events[index]
}

func (q *queue) empty() bool { return len(q.heap) == 0 && q.near.held == 0 }

// earliest returns the next event of a queue that has no wheel in use.
func (q *queue) earliest() (Time, *event) { return q.heap[0].at, &q.events[q.heap[0].event] }

// takeEarliest removes the next event, and copies it out. At a tie the heap's is
// first: it was scheduled when the wheel did not yet reach that time.
func (q *queue) takeEarliest(into *event) Time {
	if near := q.near; near.held > 0 {
		if at := near.earliest(); len(q.heap) == 0 || at < q.heap[0].at {
			index := near.take(q.events, at)
			near.from, *into, q.free = at, q.events[index], append(q.free, index)
			return at
		}
	}
	at := q.take(0, into).at
	q.near.from = max(q.near.from, at)
	return at
}

// take removes the entry at a position of the heap, and copies out its event.
func (q *queue) take(position int, into *event) entry {
	taken, last := q.heap[position], len(q.heap)-1
	moved := q.heap[last]
	q.heap = q.heap[:last]
	if position < last {
		q.siftUp(q.sinkHole(position), moved)
	}
	*into = q.events[taken.event]
	q.free = append(q.free, taken.event)
	return taken
}

// sinkHole moves a hole down to a leaf, with one comparison a level.
func (q *queue) sinkHole(hole int) int {
	heap := q.heap
	for child := 2*hole + 1; child < len(heap); child = 2*hole + 1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		heap[hole], hole = heap[child], child
	}
	return hole
}

func (q *queue) siftUp(hole int, e entry) {
	heap := q.heap
	for hole > 0 {
		parent := (hole - 1) / 2
		if !e.before(heap[parent]) {
			break
		}
		heap[hole], hole = heap[parent], parent
	}
	heap[hole] = e
}
