package findings

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/verify/explore"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// PrintExploration tells what an exhaustive search covered and found. The failure is its counterexample made again, or nil.
func (p Printer) PrintExploration(w io.Writer, r *explore.Result, failure *search.Replay) {
	line := func(heading, text string) {
		if text != "" {
			fmt.Fprintf(w, "%-9s %s\n", heading, text)
		}
	}
	shared := r.Bounds.Proposals > 0
	searched := fmt.Sprintf("%d states, %d steps, depth %d", r.States, r.Steps, r.Depth)
	if !shared {
		world := r.Scenario + ", controller " + r.Controller
		for _, name := range slices.Sorted(maps.Keys(r.Params)) {
			world += fmt.Sprintf(", %s=%d", name, r.Params[name])
		}
		line("scenario", world)
		searched = fmt.Sprintf("%d states, depth %d; runs judged: %d", r.States, r.Depth, r.Runs)
	}
	line("bounds", r.Bounds.String())
	line("broken", string(r.Break))
	line("searched", searched)
	line("held to", story.Optional("the invariants, and ", strings.Join(r.Specs, " and ")))
	if r.ModelStates > 0 {
		line("reached", fmt.Sprintf("%d of %d states of Supersession", r.ModelStatesReached, r.ModelStates))
	}
	for _, state := range r.Unreached {
		fmt.Fprintf(w, "  not reached: %s\n", state)
	}
	line("waived", story.List(r.Waived))
	line("skipped", story.List(r.Skipped))
	if r.Complete && r.Counterexample == nil {
		for _, omission := range r.NotCovered {
			line("left out", omission)
		}
	}
	switch fmt.Fprintln(w); {
	case failure != nil && shared:
		p.PrintFailure(w, failure, fmt.Sprintf("It shows at step %d of the search, and within these bounds no sooner", r.Counterexample.Steps))
	case failure != nil:
		p.PrintFailure(w, failure, fmt.Sprintf("Its departures from the plain run number %d, and within these bounds no fewer will do", r.Counterexample.Departures))
	case r.Counterexample != nil:
		fmt.Fprintln(w, r.Counterexample.Violation)
	case !r.Complete:
		fmt.Fprintln(w, "No verdict: the search was cut short.")
	case r.Break != "":
		fmt.Fprintf(w, "The search is complete, and the invariant that rests on %s holds within these bounds.\n", r.Break)
	case shared && !slices.Contains(r.Waived, verdict.EventuallyClosed):
		fmt.Fprintln(w, "The search is complete. Within these bounds nothing is violated, and every state can close.")
	default:
		fmt.Fprintln(w, "The search is complete. Within these bounds nothing is violated.")
	}
}
