package findings

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// PrintFailure writes the invariant that a run violates, its faults, a brief timeline
// up to the violation, and the command that replays it. Origin, such as "Run 7
// shrank to 2 faults", introduces the faults.
func (p Printer) PrintFailure(w io.Writer, r *search.Replay, origin string) {
	found := lead(r)
	printHeadline(w, r)
	if fmt.Fprintf(w, "\n%s", origin); len(r.Failure.Faults) == 0 {
		fmt.Fprintln(w, ".")
	} else {
		fmt.Fprintln(w, ":")
	}
	for _, rule := range r.Failure.Faults {
		fmt.Fprintf(w, "  %s\n", rule)
	}
	if len(r.Trace) > 0 {
		fmt.Fprintln(w)
		timeline.Of(r.Scenario).Brief(r.Trace, marks(found)[0]).Print(w)
	}
	printRepeats(w, r)
	if r.File == "" {
		fmt.Fprintf(w, "\nThe failure is not saved. As a file it reads:\n\n%s", r.Failure.Marshal())
		return
	}
	if p.ReplayCommand != nil {
		fmt.Fprintf(w, "\nIt is saved as %s.", r.File)
	}
	fmt.Fprintf(w, "\nTo make this run again, and see all of it:\n  %s\n", p.replayCommand(r))
}

func (p Printer) replayCommand(r *search.Replay) string {
	words := slices.Concat([]string{cmp.Or(p.Program, "morphsim"), "replay", r.File}, p.ReplayFlags)
	if p.ReplayCommand != nil {
		words = slices.Clone(p.ReplayCommand)
	}
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

func (p Printer) printSaved(w io.Writer, r *search.Replay) {
	p.PrintFailure(w, r, fmt.Sprintf("The saved failure %s is reproduced, with %s", r.File, count(len(r.Failure.Faults), "fault")))
}

// PrintReplay writes the whole timeline of a saved failure, and what has become of it.
func PrintReplay(w io.Writer, r *search.Replay) {
	if len(r.Trace) > 0 {
		timeline.Of(r.Scenario).Tell(r.Trace, marks(r.Violations...)...).Print(w)
		fmt.Fprintln(w)
	}
	switch r.Status {
	case search.Reproduced:
		fmt.Fprint(w, "reproduced: ")
		printHeadline(w, r)
		printRepeats(w, r)
	case search.Unfinished:
		printHeadline(w, r)
	case search.Fixed:
		fmt.Fprintf(w, "fixed: the run goes as saved, and violates neither %s nor anything else\n", r.Failure.Violates)
	case search.Stale, search.Unavailable:
		if r.Status == search.Unavailable {
			fmt.Fprintf(w, "%s\n", r.Failure.Marshal())
		}
		fmt.Fprintf(w, "%s: %s %s\n  %s\n", r.Status, r.File, unmadeBecause[r.Status], strings.Join(r.Causes, "\n  "))
	}
	if len(r.Waived) > 0 {
		fmt.Fprintf(w, "Waived: %s.\n", story.List(r.Waived))
	}
}

func printRepeats(w io.Writer, r *search.Replay) {
	if repeats := r.Repeats; repeats != nil && (!repeats.Exact || repeats.CameBack < repeats.Tries) {
		fmt.Fprintf(w, "\nA replay is not exact, since keys or times differ from run to run. It came back in %d of %d tries.\n", repeats.CameBack, repeats.Tries)
	}
}

// lead returns the violation that a reproduced failure is about: the saved one, or else the gravest.
func lead(r *search.Replay) verdict.Violation {
	if r.Status == search.Unfinished {
		return verdict.Violation{Invariant: search.Finishes, Event: len(r.Trace), Detail: r.Causes[0]}
	}
	at := slices.IndexFunc(r.Violations, func(v verdict.Violation) bool { return v.Invariant == r.Failure.Violates })
	return r.Violations[max(at, 0)]
}

// headline says in one line what went wrong.
func headline(r *search.Replay) string {
	found := lead(r)
	if r.Status == search.Unfinished {
		return "the run has no verdict: " + timeline.Readable(r.Trace, found.Detail)
	}
	return fmt.Sprintf("%s is violated: %s", found.Invariant, timeline.Readable(r.Trace, found.Detail))
}

func printHeadline(w io.Writer, r *search.Replay) {
	fmt.Fprintln(w, headline(r))
	switch {
	case r.Status == search.Unfinished:
	case lead(r).Invariant == r.Failure.Violates:
		fmt.Fprintf(w, "It requires that %s.\n", r.HoldsWhen())
	default:
		fmt.Fprintf(w, "When the failure was saved it violated %s, which it no longer does.\n", r.Failure.Violates)
	}
}

func marks(violations ...verdict.Violation) (all []timeline.Mark) {
	for _, v := range violations {
		all = append(all, timeline.Mark{Event: v.Event - 1, Text: fmt.Sprintf("%s: %s", v.Invariant, v.Detail)})
	}
	return all
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellWord quotes a word for a POSIX shell, if it needs it.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
