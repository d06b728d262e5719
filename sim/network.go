package sim

import "github.com/morphsim/morphsim/sim/trace"

// A passage is what the faults on one message add up to.
type passage struct {
	lost   trace.Action
	delay  Time
	copies []Time // how long after the original each duplicate arrives
}

// send puts a message on the network, where the adversary sees it first.
func (w *World) send(from, to ID, message Message) {
	w.messages++
	id, label := w.messages, message.Label()
	sent := next(&w.sends)
	*sent = trace.Send{Message: id, To: w.slots[to].name, Label: label}
	w.record(w.slots[from].name, sent)

	var way passage
	if w.armed() {
		point := Point{From: w.slots[from].name, To: sent.To, What: label.What, Op: label.Op}
		w.strikes = w.options.Adversary.Strike(w.now, point, w.strikes[:0])
		for i := range w.strikes {
			w.strikeMessage(point, &w.strikes[i], from, to, &way)
		}
	}
	if sender := &w.slots[from]; w.now < sender.cutUntil && sender.cut == trace.Partition {
		way.lost = trace.Partition
	}
	if way.lost != "" {
		w.lose(id, from, to, way.lost)
		return
	}
	delivery := event{to: to, message: int32(id), Input: Input{Kind: Received, From: from, Message: message}}
	arrival := w.now + w.options.Latency + way.delay
	w.schedule(arrival, delivery)
	for _, lag := range way.copies {
		w.schedule(arrival+lag, delivery)
	}
}

// strikeMessage applies a fault that the message just sent has set off.
func (w *World) strikeMessage(point Point, fault *Fault, from, to ID, way *passage) {
	if onMessage := fault.Do == trace.Drop || fault.Do == trace.Delay || fault.Do == trace.Duplicate; onMessage && !w.allows(point, "", fault) {
		return
	}
	switch fault.Do {
	case trace.Drop:
		way.lost = trace.Drop
	case trace.Delay:
		way.delay += fault.For
		w.linger(way.delay)
	case trace.Duplicate:
		way.copies = append(way.copies, fault.For)
	default:
		victim, ok := w.victim(fault, from, to)
		if !ok || !w.strikeProcess(point, victim, fault) {
			return
		}
		if fault.Do == trace.Crash && (victim == from || victim == to) {
			way.lost = trace.Crash
		}
		return
	}
	w.record(w.slots[from].name, &trace.Fault{Do: fault.Do, Message: w.messages, For: fault.For})
	w.options.Adversary.Fired(*fault)
}

func (w *World) lose(message trace.MessageID, from, to ID, cause trace.Action) {
	w.record(w.slots[to].name, &trace.Lost{Message: message, Cause: cause})
	if w.options.Bound != nil {
		w.options.Bound.Lost(w.now, w.slots[from].name, w.slots[to].name)
	}
}

// victim finds the process that a fault names or, if it names none, the end of
// the message that the fault is meant for.
func (w *World) victim(fault *Fault, from, to ID) (ID, bool) {
	if fault.Who != "" {
		return w.Lookup(fault.Who)
	}
	if volatile := w.slots[from].boot != nil; volatile == fault.Volatile {
		return from, true
	}
	return to, true
}

// arrive reports whether a message gets through to its receiver, and records which.
func (w *World) arrive(e *event) bool {
	receiver, id := &w.slots[e.to], trace.MessageID(e.message)
	switch {
	case w.now < receiver.cutUntil:
		w.lose(id, e.From, e.to, receiver.cut)
		return false
	case receiver.process == nil && !receiver.exited:
		w.lose(id, e.From, e.to, trace.Crash)
		return false
	}
	delivered := next(&w.delivers)
	delivered.Message = id
	w.record(receiver.name, delivered)
	return true
}

// next hands out the elements of a block one by one, to spare an allocation for each.
func next[T trace.Send | trace.Deliver](block *[]T) *T {
	if len(*block) == 0 {
		*block = make([]T, 32)
	}
	element := &(*block)[0]
	*block = (*block)[1:]
	return element
}
