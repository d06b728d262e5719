package findings

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/morphsim/morphsim/reports/internal/wording"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// A Printer writes findings as text.
type Printer struct {
	// Program is the command that replays a failure, if it is not morphsim.
	Program string
	// ReplayFlags are the arguments, after the file, that a replay needs.
	ReplayFlags []string
	// ReplayCommand, if set, is the whole command that replays a saved failure.
	ReplayCommand []string
}

// Print writes a report. What failed comes last, where a reader of a log looks first.
func (p Printer) Print(w io.Writer, r *Report) {
	if r.Corpus != nil {
		printCorpus(w, r)
	}
	for _, result := range r.Searches {
		printSearch(w, result)
	}
	for _, replay := range r.Corpus {
		if replay.Status == search.Reproduced || replay.Status == search.Unfinished {
			fmt.Fprintln(w)
			p.printSaved(w, replay)
		}
	}
	for _, result := range r.Searches {
		switch {
		case len(result.Violated) > 0:
			fmt.Fprintln(w)
			p.printFinding(w, result, result.Violated[0])
			for _, other := range result.Others {
				fmt.Fprintln(w)
				p.printShrunk(w, other)
			}
		case result.Shrunk != nil:
			fmt.Fprintln(w)
			p.printShrunk(w, result.Shrunk)
		}
	}
}

var unmadeBecause = map[search.Status]string{search.Stale: "no longer applies", search.Unavailable: "needs code that this program lacks"}

func printCorpus(w io.Writer, r *Report) {
	fmt.Fprintf(w, "corpus: %s: %d fixed, %d reproduced, %d stale",
		count(len(r.Corpus), "saved failure"), r.Saved(search.Fixed), r.Saved(search.Reproduced), r.Saved(search.Stale))
	if unfinished := r.Saved(search.Unfinished); unfinished > 0 {
		fmt.Fprintf(w, ", %d with no verdict", unfinished)
	}
	if unavailable := r.Saved(search.Unavailable); unavailable > 0 {
		fmt.Fprintf(w, ", %d unavailable", unavailable)
	}
	fmt.Fprintln(w)
	for _, replay := range r.Corpus {
		if why, unmade := unmadeBecause[replay.Status]; unmade {
			fmt.Fprintf(w, "  %s %s: %s\n", replay.File, why, strings.Join(replay.Causes, "; "))
		}
	}
}

// subject says what a search searched.
func subject(r *search.Result) string {
	return r.Scenario + ", controller " + r.Controller + story.Optional(", policy ", r.Policy) + story.Optional(", breaking ", r.Break) +
		story.Optional(", shard ", r.Shard)
}

func printSearch(w io.Writer, r *search.Result) {
	outcome := "no violation in"
	switch {
	case len(r.Violated) > 0:
		outcome = "VIOLATED in"
	case r.NoVerdict != "":
		outcome = "NO VERDICT after"
	case r.Interrupted:
		outcome = "interrupted, with no violation in"
	}
	noun := "run"
	if r.Independent {
		noun = "independent run"
	}
	fmt.Fprintf(w, "%s, seed %d: %s %s\n", subject(r), r.Seed, outcome, count(r.Runs, noun))
	if r.Runs == 0 {
		return
	}
	if s, runs := r.Sagas, float64(r.Runs); s != nil {
		fmt.Fprintf(w, "  %s in %s: %d done, %d undone, %d in doubt; %s\n  their traces are saved in %s\n",
			count(s.Begun, "saga"), r.Elapsed.Round(time.Second/10), s.Done, s.Undone, s.InDoubt, count(r.Faults, "fault"), r.TraceFile)
	} else {
		fmt.Fprintf(w, "  %.0f events and %.1f faults a run; %s made twice and compared\n",
			float64(r.Events)/runs, float64(r.Faults)/runs, count(r.Repeated, "run"))
	}
	if r.AskedOnce > 0 {
		fmt.Fprintf(w, "  the program repeated its answers in a sample of %s and in every failure, and not in the other %d\n", count(r.Runs-r.AskedOnce, "run"), r.AskedOnce)
	}
	if r.Inexact > 0 {
		fmt.Fprintf(w, "  %d of those differed, as random keys and jitter make them\n", r.Inexact)
	}
	var skipped, waived []string
	for _, check := range r.Checks {
		switch check.Standing {
		case search.Violated:
			fmt.Fprintf(w, "  %s: violated in %s, first in run %d\n", check.Invariant, count(check.Violating, "run"), check.FirstRun)
		case search.Skipped:
			skipped = append(skipped, string(check.Invariant))
		case search.Waived:
			waived = append(waived, string(check.Invariant))
		case search.Held:
		}
	}
	if len(skipped) > 0 {
		fmt.Fprintf(w, "  not applicable: %s\n", strings.Join(skipped, ", "))
	}
	if len(waived) > 0 {
		fmt.Fprintf(w, "  waived: %s\n", strings.Join(waived, ", "))
	}
	if r.Faults == 0 && len(r.Violated) == 0 {
		fmt.Fprintln(w, "  no fault fired in any run, so this says nothing of faults")
	}
	if r.Sought != "" && (len(r.Violated) == 0 || r.Violated[0] != r.Sought) {
		fmt.Fprintf(w, "  %s rests on %s, and was not violated in these runs\n", r.Sought, r.Break)
	}
	if len(r.Violated) == 0 && r.NoVerdict == "" {
		printThoroughness(w, r)
	}
}

// printFinding tells the story of one invariant that a search found violated.
func (p Printer) printFinding(w io.Writer, r *search.Result, invariant verdict.Invariant) {
	if d := r.Nondeterminism; d != nil && invariant == search.Deterministic {
		fmt.Fprintf(w, "%s is violated: run %d of %s, seed %d, was made twice, and event %d differs\n",
			search.Deterministic, d.Run, r.Scenario, r.Seed, d.Event)
		fmt.Fprintf(w, "  first:  %s\n  second: %s\n", eventText(d.First), eventText(d.Second))
		fmt.Fprintln(w, "Look for map order, a clock, global randomness, or state that outlives a run.")
		return
	}
	for _, check := range r.Checks {
		switch {
		case check.Invariant != invariant:
		case check.Shrunk != nil:
			p.printShrunk(w, check.Shrunk)
		default:
			fmt.Fprintf(w, "%s is violated in run %d of seed %d, which was not shrunk: %s\n", invariant, check.FirstRun, r.Seed, check.Detail)
		}
	}
}

func (p Printer) printShrunk(w io.Writer, s *search.Shrunk) {
	origin := fmt.Sprintf("Run %d had %s, and shrank to %d", s.Run, count(s.FaultsBefore, "fault"), s.Faults)
	if s.Faults == 0 {
		origin = fmt.Sprintf("Run %d shrank to one that needs no fault", s.Run)
	}
	p.PrintFailure(w, s.Replay, origin)
}

func eventText(event *trace.Event) string {
	if event == nil {
		return "(the trace has ended)"
	}
	text, _ := json.Marshal(event) // an event that is in a trace has a JSON form
	return string(text)
}

func count(n int, noun string) string { return fmt.Sprintf("%d %s", n, wording.Plural(n, noun)) }
