package sim

func (w *World) setTimer(id ID, name TimerID, at Time) {
	process := &w.slots[id]
	index, e := w.queue.push(at)
	e.to, e.Input = id, Input{Kind: TimedOut, Timer: name}
	for i := range process.timers {
		if set := &process.timers[i]; set.id == name {
			w.queue.events[set.event].Kind = cancelled
			set.event = index
			return
		}
	}
	process.timers = append(process.timers, timer{id: name, event: index})
}

func (w *World) cancelTimer(id ID, name TimerID) {
	if index, set := w.slots[id].forgetTimer(name); set {
		w.queue.events[index].Kind = cancelled
	}
}

func (w *World) cancelTimers(id ID) {
	process := &w.slots[id]
	for _, set := range process.timers {
		w.queue.events[set.event].Kind = cancelled
	}
	process.timers = process.timers[:0]
}

// forgetTimer drops a timer's name, and returns the event that it stood for.
func (s *slot) forgetTimer(name TimerID) (eventIndex, bool) {
	for i, set := range s.timers {
		if set.id == name {
			last := len(s.timers) - 1
			s.timers[i], s.timers = s.timers[last], s.timers[:last]
			return set.event, true
		}
	}
	return 0, false
}
