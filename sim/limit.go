package sim

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/morphsim/morphsim/sim/trace"
)

// The limits of one run, which bound its time and its memory whatever its processes and faults do.
const (
	// MaxSteps bounds the steps of a run, and MaxEvents the events of its trace.
	MaxSteps  = 5_000_000
	MaxEvents = 2_000_000
	// maxStepsAtOnce bounds the steps in a row during which no time passes.
	maxStepsAtOnce = 200_000
)

// ErrTooLong is the error of a run that passes one of its limits.
var ErrTooLong = errors.New("the run does not end")

// tooLong describes a limit that was passed, with what the run was busy with.
func (w *World) tooLong(limit int, of string) error {
	const recent = 100
	busy := fmt.Sprintf("the last step was of %s", w.slots[w.context.self].name)
	for _, event := range slices.Backward(w.trace[max(0, len(w.trace)-recent):]) {
		if fault, struck := event.Body.(*trace.Fault); struck {
			busy = fmt.Sprintf("the fault %s keeps striking %s, so give its rule an nth or a probability", fault.Do, event.Actor)
			break
		}
	}
	return fmt.Errorf("%w: at time %d it passed the limit of %d %s; %s", ErrTooLong, w.now, limit, of, busy)
}

// ErrStopped is the error of a run that its Watch stopped.
var ErrStopped = errors.New("the run was stopped")

// A Watch lets another goroutine see that a world still takes steps, and stop it
// between two. It changes nothing else in a run.
type Watch struct{ state atomic.Int32 }

const (
	moved int32 = iota
	asked
	stopped
)

// Moved reports whether the world has begun a step since the last call.
func (w *Watch) Moved() bool { return w.state.CompareAndSwap(moved, asked) }

// Stop makes the run end with ErrStopped before its next step.
func (w *Watch) Stop() { w.state.Store(stopped) }

// step notes a step, and reports whether it may be taken.
func (w *Watch) step() bool {
	return w == nil || w.state.Load() == moved || w.state.CompareAndSwap(asked, moved)
}

// Watch has a world report its steps to a watch.
func (w *World) Watch(watch *Watch) { w.watch = watch }
