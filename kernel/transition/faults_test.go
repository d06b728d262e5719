package transition_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
)

// stories bring a recruitment to each ending. Each is called before every request.
var stories = map[kernel.Ending]func(*rig){
	kernel.Completed: func(*rig) {},
	kernel.Aborted:   func(r *rig) { r.says[kernel.Activate] = kernel.Refused },
	kernel.Superseded: func(r *rig) {
		if r.journal().First(kernel.AdmittedRecord) != nil && len(r.lineage()) == 0 {
			r.rivalWins()
		}
	},
}

// faults strike the pending request. One may return what is to happen once the transition has ended.
var faults = map[string]func(*rig) (afterwards func()){
	"a crash before": func(r *rig) func() { r.restart(); return nil },
	"a crash after":  func(r *rig) func() { r.serve(r.pending); r.restart(); return nil },
	"the loss of":    func(r *rig) func() { r.pending = nil; return nil },
	"no reply to":    func(r *rig) func() { r.serve(r.pending); r.pending = nil; return nil },
	"a duplicate of": func(r *rig) func() { r.serve(r.pending); return nil },
	"a crash and the late arrival of": func(r *rig) func() {
		delayed := r.pending
		r.restart()
		return func() { r.serve(delayed) }
	},
	"a pause and a replacement at": func(r *rig) func() {
		paused := r.coordinator
		r.restart()
		return func() { r.coordinator = paused; r.finish() }
	},
}

// tell runs a story to its end with a fault at its nth request, and says how many requests there were.
func tell(t *testing.T, story func(*rig), nth int, fault func(*rig) func()) (r *rig, requests int) {
	r = newRig(t, recruitment())
	var afterwards func()
	r.until(func() bool {
		story(r)
		if r.status.Stage == kernel.Holding {
			r.signal(kernel.RetireSignal, 0)
		}
		if r.pending != nil {
			if requests++; requests == nth {
				afterwards = fault(r)
			}
		}
		return r.status.Stage == kernel.Ended
	})
	if afterwards != nil {
		afterwards()
	}
	return r, requests
}

func TestFaultsAtEveryRequestChangeNeitherJournalNorEffects(t *testing.T) {
	for ending, story := range stories {
		undisturbed, requests := tell(t, story, 0, nil)
		require.Equal(t, ending, undisturbed.finish().Ending)
		require.Greater(t, requests, len(undisturbed.journal())+len(undisturbed.effects))
		for name, fault := range faults {
			for nth := 1; nth <= requests; nth++ {
				t.Run(fmt.Sprintf("%s/%s request %d", ending, name, nth), func(t *testing.T) {
					r, _ := tell(t, story, nth, fault)
					require.Equal(t, undisturbed.journal(), r.journal())
					require.Equal(t, undisturbed.lineage(), r.lineage())
					r.requireEffects(undisturbed.effects...)
				})
			}
		}
	}
}
