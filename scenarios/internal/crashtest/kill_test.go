//go:build unix

package crashtest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const victim, rival = "victim", "rival"

func sqlite(t *testing.T) string { return "sqlite:" + filepath.Join(t.TempDir(), "store.db") }

func TestSIGKILLBeforeAndAfterEveryWrite(t *testing.T) { killEverywhere(t, sqlite) }

// killEverywhere takes each ending in turn. A first trial counts the victim's halts,
// on both sides of each append, swap, effect and seal, and then one trial kills it at each.
func killEverywhere(t *testing.T, location func(*testing.T) string) {
	for ending, want := range map[trace.Ending]fate{
		trace.Completed:  madeAndUndone(trace.Completed),
		trace.Superseded: madeAndUndone(trace.Superseded),
		trace.Aborted:    {[]trace.Op{"reserve", "release"}, []trace.Ending{trace.Aborted}},
	} {
		try := func(t *testing.T, fatal int) (halts int) {
			r := trialThatEnds(t, location(t), ending)
			pass := r.atWrite
			r.atWrite = func(a *arrival) bool {
				if a.who.name != victim {
					return pass(a)
				}
				halts++
				return halts == fatal || pass(a)
			}
			record, judged := r.run()
			assert.Empty(t, judged.Violations)
			assert.Empty(t, judged.Skipped)
			assert.Equal(t, want, fatesOf(record)[victim])
			require.GreaterOrEqual(t, halts, fatal, "it was never killed")
			return halts
		}
		halts := try(t, 0)
		require.Greater(t, halts, 20)
		t.Logf("%s: %d kills", ending, halts)
		for fatal := 1; fatal <= halts; fatal++ {
			t.Run(fmt.Sprintf("%s/%d", ending, fatal), func(t *testing.T) {
				t.Parallel()
				try(t, fatal)
			})
		}
	}
}

// trialThatEnds returns a trial in which the victim has only one true ending.
func trialThatEnds(t *testing.T, location string, ending trace.Ending) *trial {
	if ending != trace.Superseded {
		r := newTrial(t, location, victim)
		r.denies = ending == trace.Aborted
		return r
	}
	// The rival swaps first, but only once the victim has made its effects and is about to swap.
	r := newTrial(t, location, victim, rival)
	atSwap := map[string]*arrival{}
	r.atWrite = func(a *arrival) bool {
		if a.Op != kernel.Swap || r.swapped && a.who.name == victim {
			a.release()
		} else if a.Moment == afterWrite {
			a.release()
			atSwap[victim].release()
		} else if atSwap[a.who.name] = a; len(atSwap) == 2 {
			atSwap[rival].release()
		}
		return false
	}
	return r
}

func TestTheOracleCatchesACoordinatorWhoseJournalIsNotDurable(t *testing.T) {
	r := newTrial(t, sqlite(t), victim)
	r.orders.Careless = true
	_, judged := r.run()
	var violated []verdict.Invariant
	for _, violation := range judged.Violations {
		violated = append(violated, violation.Invariant)
	}
	assert.Subset(t, violated, []verdict.Invariant{verdict.IntentFirst, verdict.LoserSuperseded})
}
