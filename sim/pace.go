package sim

// A Pacer ties a world's time to an outside clock, and brings in what happens out there.
type Pacer interface {
	// Await returns once the outside clock shows until, or sooner with news, the earliest first.
	Await(until Time) []News
	// Busy reports whether news is still to be expected, so that a world with no event left goes on.
	Busy() bool
	// Lingers reports whether waiting is free, so that such a world listens until its deadline for news that nobody expects.
	Lingers() bool
}

// News is a message from outside. It is told to a process at its time, or as soon after as the world has not passed.
type News struct {
	At      Time
	To      ID
	Message Message
}

// Pace makes the world wait for a pacer's clock before it lets time pass. The world
// must begin the calm, since its deadline is what ends a wait for code that never finishes.
func (w *World) Pace(pacer Pacer) { w.pacer, w.queue.heapOnly = pacer, pacer != nil }

// awaitOutside returns once the next event is due or none is to come, and reports whether the deadline came first.
func (w *World) awaitOutside() (overdue bool) {
	for {
		next := never
		if !w.queue.empty() {
			at, e := w.queue.earliest()
			if next = at; at <= w.now || e.Kind == cancelled {
				return false
			}
		}
		until := min(next, w.deadline)
		if next == never && !w.pacer.Busy() && !w.pacer.Lingers() {
			until = w.now
		}
		news := w.pacer.Await(until)
		if len(news) == 0 {
			return next > w.deadline && w.pacer.Busy()
		}
		for _, n := range news {
			w.schedule(max(n.At, w.now), event{to: n.To, Input: Input{Kind: told, From: n.To, Message: n.Message}})
		}
		w.now = max(w.now, min(news[0].At, next))
	}
}
