package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file checks that the transitions close from each state, once faults stop.

// A calmGraph holds the steps that need no fault, for each state in the order of its number.
type calmGraph struct {
	targets []node
	ends    []uint32 // where each state's targets end
	closes  []bool
}

func (g *calmGraph) addEdge(to node) { g.targets = append(g.targets, to) }

func (g *calmGraph) finishNode(closed bool) {
	g.ends, g.closes = append(g.ends, uint32(len(g.targets))), append(g.closes, closed)
}

// firstStuck returns the first state from which no closed one can be reached. Most
// steps lead to a later state, so a few passes backwards settle them all.
func (g *calmGraph) firstStuck() (node, bool) {
	for changed := true; changed; {
		changed = false
		for n, end := range slices.Backward(g.ends) {
			var start uint32
			if n > 0 {
				start = g.ends[n-1]
			}
			if !g.closes[n] && slices.ContainsFunc(g.targets[start:end], func(to node) bool { return g.closes[to] }) {
				g.closes[n], changed = true, true
			}
		}
	}
	stuck := slices.Index(g.closes, false)
	return node(stuck), stuck >= 0
}

// judgeEnding reports whether every coordinator has ended in the state being expanded.
// If so its run is judged whole, since some invariants speak only of a run's end.
func (s *searcher) judgeEnding() bool {
	if slices.ContainsFunc(s.from.locals, func(id localID) bool { return s.locals.values[id].working }) {
		return false
	}
	if len(s.from.flight) > 0 {
		return true
	}
	traced := len(s.stage.reach(s.path()).Trace())
	run := s.stage.finish(s.path())
	s.hold(run)
	past := s.entriesOf(s.from.history)
	added, _ := s.enter(past, turn{recording: s.recordingOf(sim.Move{}, run[traced:], nil)})
	shown := s.traceOf(append(past, added...))
	if s.hasMetFault() {
		last := len(shown) - 1
		shown = slices.Insert(shown, last, trace.Event{Time: shown[last].Time, Actor: shown[last].Actor, Body: &trace.Fault{Do: trace.Drop}})
	}
	violation, err := s.judge.first(shown)
	if s.must(cmp.Or(err, s.ctx.Err())); violation != nil {
		s.confirm(violation, run)
	}
	return true
}

// hasMetFault reports whether a fault that traces record has struck on the way to the state being expanded.
func (s *searcher) hasMetFault() bool {
	bounds := s.bounds.faults()
	return slices.ContainsFunc([]fault{loss, duplicate, crash}, func(f fault) bool { return int(s.from.left[f]) < bounds[f].n })
}

var errClosesLater = errors.New("a state has no way to close within the bounds, yet closes when time passes")

// checkClosing has the oracle say what a state that cannot close is waiting for.
func (s *searcher) checkClosing() {
	if s.judge.sought != "" {
		if !slices.Contains(s.calm.closes, true) {
			s.stop(fmt.Errorf("%w: no behaviour comes to its end", errNothingExplored))
		}
		return
	}
	if stuck, found := s.calm.firstStuck(); found && !slices.Contains(s.scenario.Waived, verdict.EventuallyClosed) {
		s.at = stuck
		s.hold(s.stage.finish(s.path()))
		s.stop(errClosesLater) // that is no violation, and no proof either
	}
}
