package explore

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// searchedWith runs a search whose view has been changed.
func searchedWith(t *testing.T, bounds Bounds, change func(view) view) (*searcher, error) {
	t.Helper()
	s := newSearcher(t.Context(), &Options{Bounds: bounds})
	s.options.Progress = func(int) {
		if s.at == 0 {
			s.view = change(s.view)
		}
	}
	return s, s.run()
}

// A timeless view forgets when requests were sent.
type timeless struct{ view }

func (v timeless) parts(d *recording) []part {
	return slices.DeleteFunc(v.view.parts(d), func(p part) bool { return p.sends != nil })
}

// A commit that is sent in time and lands late looks like one that was sent late.
func TestViewThatMisleadsARuleGivesNoVerdict(t *testing.T) {
	s, err := searchedWith(t, Bounds{Proposals: 1, Expiry: true, JournalFaults: true}, func(v view) view { return timeless{v} })
	require.ErrorIs(t, err, errMisjudged)
	assert.Nil(t, s.found)
}

func TestHistoryKeepsTheOrderOfEachLaneAndNoOther(t *testing.T) {
	c := newChronicle(nil, trace.Trace{{Body: &trace.Begin{}}})
	enter := func(name string, in lanes) entryID {
		p := &part{text: name, events: trace.Trace{{Actor: trace.Actor(name), Body: &trace.Calm{}}}}
		if name == "wait" {
			p = &part{text: name, until: 5}
		}
		key := entryKey{partID: c.parts.intern(name, func() *part { return p }), place: place{lanes: in}}
		return c.entries.intern(key, func() *entry { return &entry{key, p} })
	}
	a, b, both, wait := enter("a", 0b001), enter("b", 0b110), enter("both", 0b011), enter("wait", 0b100)
	history := func(entries ...entryID) (h historyID) {
		for _, e := range entries {
			h = c.extended(h, c.entriesOf(h), []entryID{e})
		}
		return h
	}
	assert.Equal(t, history(a, b, both), history(b, a, both))
	assert.Equal(t, history(a, wait, b), history(wait, b, a))
	assert.NotEqual(t, history(a, both), history(both, a))
	assert.NotEqual(t, history(b, wait), history(wait, b))

	var times []sim.Time
	for _, e := range c.traceOf(c.entriesOf(history(wait, b, a)))[1:] {
		times = append(times, e.Time)
	}
	assert.Equal(t, []sim.Time{0, 5}, times, "a shares no lane with the wait, so its time is not shown")
}

func TestEventOfAnUnknownKindIsKeptInOrderWithEverything(t *testing.T) {
	r := newRivals(nil, nil)
	parts := r.parts(&recording{events: trace.Trace{{Body: &trace.Phase{}}}})
	require.Len(t, parts, 1)
	at, kept := r.place(nil, &parts[0])
	assert.True(t, kept)
	assert.Equal(t, allLanes, at.lanes)
}
