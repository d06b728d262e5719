package oracle

import "github.com/morphsim/morphsim/sim/trace"

// This file says who wrote a record, and what the writer's clock can have shown.

// A moment is when a process did something.
type moment struct {
	by trace.Actor
	at trace.Time
}

// A skew is how far a process's clock is ahead, from some moment on.
type skew struct {
	moment
	ahead trace.Time
}

type clocks struct {
	sendings []moment // of each message
	// cause is the sending of the message that has just been delivered, or zero.
	cause moment
	skews []skew
}

// follow takes in each event, after its judge has.
func (c *clocks) follow(event *trace.Event) {
	c.cause = moment{}
	switch body := event.Body.(type) {
	case *trace.Send:
		c.sendings = append(c.sendings, moment{event.Actor, event.Time})
	case *trace.Deliver:
		if at := int(body.Message) - 1; 0 <= at && at < len(c.sendings) {
			c.cause = c.sendings[at]
		}
	case *trace.Fault:
		if body.Do == trace.Skew {
			c.skews = append(c.skews, skew{moment{event.Actor, event.Time}, body.For})
		}
	}
}

// A span is the least and the most that a clock can have shown.
type span struct{ earliest, latest trace.Time }

// shown returns what a process's clock showed from some time up to a moment.
func (c *clocks) shown(from trace.Time, until moment) span {
	var least, most trace.Time
	for _, s := range c.skews {
		switch {
		case s.by != until.by || s.at > until.at:
		case s.at < from:
			least, most = s.ahead, s.ahead
		default:
			least, most = min(least, s.ahead), max(most, s.ahead)
		}
	}
	return span{from + least, until.at + most}
}

// anyClock returns what any clock within the bound showed from some time up to now.
func (j *Observer) anyClock(from trace.Time) span {
	return span{from - j.Trust.SkewBound, j.Now() + j.Trust.SkewBound}
}

// writersClock returns what the clock of the record's writer showed from some time until it wrote.
func (j *Observer) writersClock(from trace.Time) span {
	if j.cause.by == "" || j.cause.at < from {
		return j.anyClock(from)
	}
	return j.shown(from, j.cause)
}
