package refinement

import "github.com/morphsim/morphsim/sim/trace"

// A Change is an event that is a step of the spec, which may need it, and may allow it only once.
type Change struct {
	Event        int
	Needed, Once bool
}

// Changes returns those of a run of two proposals, whose second loses.
func Changes(run trace.Trace) (changes []Change) {
	for seen := range changesIn(run) {
		last, loserCommits := seen.kind == endingRecord, seen.kind == commitRecord && seen.of.index == 1
		changes = append(changes, Change{seen.event, !last && !loserCommits, seen.kind != launched && seen.kind != jobAdmitted})
	}
	return changes
}

// Steps returns how many steps are remembered.
func (t *Transition) Steps() int64 { return t.graph.Load().size.Load() }

// Bound sets how many may be.
func (t *Transition) Bound(steps int64) { t.mostSteps = steps }
