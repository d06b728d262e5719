package oracle_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim/trace"
)

func (s *script) at(now trace.Time) *script {
	s.now = now
	return s
}

func (s *script) write(record event.Journalled) *script {
	if record.At = s.now; record.By == "" {
		record.By = "saga-1"
	}
	return s.add(&record)
}

func (s *script) leave(deadline trace.Time) *script {
	return s.write(event.Journalled{Type: trace.RecordIntent, Key: "c", Deadline: deadline})
}

func (s *script) inVain(identities trace.Time) *script {
	for n := range int(identities) {
		s.write(event.Journalled{Type: trace.RecordRefusal, Key: event.Key("d#" + strconv.Itoa(n)), Reason: "sealed"})
	}
	return s
}

// Each script goes on from an intent at 100 with a deadline of 120, and its request. It is right as written, and wrong when off by one.
func TestTimingIsExact(t *testing.T) {
	timing := oracle.Timing{
		Delay: 50, Timeout: 10, Margin: 8, Forever: 1 << 50, Owners: map[string]oracle.Promises{"payments": {Life: 200, Lookup: true, LookupAge: 100}},
	}
	const lastRepeat, quiet = 100 + 200 - 50 - 8, 120 + 50 + 8 + 100
	for want, write := range map[string]func(s *script, off trace.Time){
		"its deadline is": func(s *script, off trace.Time) { s.at(119+off).ask(event.Make, charge, "c") },
		"at 120ms": func(s *script, off trace.Time) {
			s.add(&trace.Fault{Do: trace.Skew, For: 3 + off}).at(116).ask(event.Make, charge, "c")
		},
		"1ms too long":       func(s *script, off trace.Time) { s.leave(lastRepeat + off) },
		"stops asking again": func(s *script, off trace.Time) { s.at(lastRepeat-off).ask(event.Lookup, charge, "c") },
		"declares doubt":     func(s *script, off trace.Time) { s.at(quiet - off).write(event.Journalled{Type: "doubt", Key: "c"}) },
		"believes": func(s *script, off trace.Time) {
			s.at(quiet-off).ask(event.Lookup, charge, "c").at(quiet + 5).hear(event.NotFound)
			s.write(event.Journalled{Type: trace.RecordRefusal, Key: "c", Reason: "never_arrived"})
		},
		"throttled": func(s *script, off trace.Time) { s.hear(event.Throttled).at(1108-off).ask(event.Undo, charge, "c") },
		"takes over": func(s *script, off trace.Time) {
			s.at(110 - off).write(event.Journalled{Type: trace.RecordIntent, Key: "c", Deadline: 130, By: "saga-1-spare"})
		},
		"repeats a request": func(s *script, off trace.Time) {
			s.write(event.Journalled{Type: trace.RecordIntent, Key: "d", Deadline: lastRepeat + off}).ask(event.Make, charge, "d").ask(event.Make, charge, "d")
		},
		"goes on after": func(s *script, off trace.Time) {
			s.inVain(7 + off).write(event.Journalled{Type: trace.RecordIntent, Key: "d#9"})
		},
		"could try another": func(s *script, off trace.Time) {
			s.write(event.Journalled{Type: trace.RecordAbort, Reason: []string{"withdrawn", "unsent"}[off]})
		},
		"unavailable": func(s *script, off trace.Time) {
			s.inVain(8 - off).write(event.Journalled{Type: trace.RecordAbort, Reason: "unavailable"})
		},
	} {
		detail := func(off trace.Time) string {
			s := new(script).at(100).leave(120).ask(event.Make, charge, "c")
			write(s, off)
			_, detail, judged := timing.Mistimed(s.events)
			assert.True(t, judged)
			return detail
		}
		assert.Empty(t, detail(0), want)
		assert.Contains(t, detail(1), want)
	}
	_, _, judged := timing.Mistimed(nil)
	assert.False(t, judged)
}
