package findings

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/escape"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/reports/internal/wording"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/verify/assumptions"
	"github.com/morphsim/morphsim/verify/search"
)

// PrintAssumptions writes what a controller relies on, or what would mend it, as Markdown for a design review.
func (p Printer) PrintAssumptions(w io.Writer, r *assumptions.Result) {
	paragraph(w, "## ", "What %s relies on in %s", r.Controller, r.Scenario)
	switch {
	case r.AsWritten.Invariant != "":
		p.printRemedies(w, r)
	case len(r.Promises) > 0:
		p.printReliances(w, r)
	case r.NoVerdict == "":
		paragraph(w, "", "With every promise kept, %s violate nothing.", runs(r.AsWritten.Runs))
	}
	if r.NoVerdict != "" {
		cause := "a search had no verdict"
		if r.Interrupted {
			cause = "it was interrupted"
		}
		paragraph(w, "**This answer is not whole:** ", "%s. Not settled: %s.", cause, cmp.Or(story.List(r.Unsettled), "every promise"))
	}
	fmt.Fprintf(w, "It took %s, from seed %d. A clean search is evidence, and no proof. Promises were changed one at a time, so two that "+
		"each cover for the other may both seem spare.\n", runs(r.Runs), r.Seed)
}

// paragraph keeps all but its opening as text.
func paragraph(w io.Writer, opening, format string, values ...any) {
	fmt.Fprintf(w, "%s%s\n\n", opening, escape.Markdown(fmt.Sprintf(format, values...)))
}

// printTable leaves out a column that is empty.
func printTable(w io.Writer, caption string, titles []string, rows [][]string) {
	layout := table.Layout{Rows: make([][]string, len(rows))}
	for i, title := range titles {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			continue
		}
		layout.Columns = append(layout.Columns, table.Column{Title: title})
		for at, row := range rows {
			layout.Rows[at] = append(layout.Rows[at], row[i])
		}
	}
	fmt.Fprintln(w, layout.Markdown(caption))
}

func (p Printer) printReliances(w io.Writer, r *assumptions.Result) {
	var needed, spare [][]string
	for i := range r.Promises {
		promise := &r.Promises[i]
		if promise.Needed {
			needed = append(needed, []string{promise.Key(), promise.Value, "yes", string(promise.Invariant), promise.WeakestClean})
		} else {
			spare = append(spare, []string{promise.Key(), promise.Value, "not seen in " + runs(promise.Runs), "", weakestTried(promise)})
		}
	}
	caption := fmt.Sprintf("With every promise kept, %s violate nothing. Each was then broken alone, with %s still told that it holds. It needs %d of the %d.",
		runs(r.AsWritten.Runs), r.Controller, len(needed), len(r.Promises))
	printTable(w, caption, []string{"Promise", "As written", "Needed", "What falls without it", "Weakest clean value"}, slices.Concat(needed, spare))
	for i := range r.Promises {
		if promise := &r.Promises[i]; promise.Needed {
			p.printReliance(w, promise)
		}
	}
}

func weakestTried(promise *assumptions.Reliance) string {
	if promise.WeakestClean == "" {
		return ""
	}
	return promise.WeakestClean + ", the weakest tried"
}

func (p Printer) printReliance(w io.Writer, promise *assumptions.Reliance) {
	text := "When it is broken, "
	if promise.BrokenTo != "" {
		text = "At " + promise.BrokenTo + ", "
	}
	text += harm(promise.Trial)
	if promise.WeakestClean != "" {
		text += fmt.Sprintf(" At %s, %s are clean.", promise.WeakestClean, runs(promise.CleanRuns))
	}
	failures := []*search.Replay{promise.Failure}
	if nearest := promise.Nearest; nearest != nil {
		text, failures = text+" At "+nearest.Value+", "+harm(nearest.Trial), append(failures, nearest.Failure)
	}
	paragraph(w, "**"+escape.Markdown(promise.Key())+".** ", "%s", text)
	p.printReplays(w, failures...)
}

// harm is the end of a sentence that says what a search found.
func harm(trial assumptions.Trial) string {
	if trial.Failure == nil {
		return string(trial.Invariant) + " is violated."
	}
	return fmt.Sprintf("%s is violated with %s: %s.", trial.Invariant, count(len(trial.Failure.Failure.Faults), "fault"), oneLine(lead(trial.Failure).Detail))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// printReplays writes a block of code, in which nothing is markup.
func (p Printer) printReplays(w io.Writer, failures ...*search.Replay) {
	var block string
	for _, failure := range failures {
		if failure != nil && failure.File != "" {
			block += "    " + strings.ReplaceAll(p.replayCommand(failure), "\n", "\n    ") + "\n"
		}
	}
	if block != "" {
		fmt.Fprintln(w, block)
	}
}

func (p Printer) printRemedies(w io.Writer, r *assumptions.Result) {
	paragraph(w, "**It fails with every promise kept:** ", "%s", harm(r.AsWritten))
	p.printReplays(w, r.AsWritten.Failure)
	var mending, idle [][]string
	var advice []string
	for i := range r.Remedies {
		remedy := &r.Remedies[i]
		if remedy.Mends {
			mending = append(mending, []string{remedy.Key(), remedy.Value, remedy.Stronger, "clean in " + runs(remedy.Runs)})
			advice = append(advice, remedy.Key()+" of "+remedy.Stronger)
		} else {
			idle = append(idle, []string{remedy.Key(), remedy.Value, remedy.Stronger, "still violates " + string(remedy.Invariant)})
		}
	}
	switch {
	case len(advice) > 0:
		paragraph(w, "", "One stronger promise would mend it: %s.", strings.Join(advice, ", or "))
	case r.NoVerdict == "":
		paragraph(w, "", "No single stronger promise mends it. It takes several, or a change to the code.")
	}
	if len(r.Remedies) > 0 {
		printTable(w, "Each promise was made stronger alone, and "+r.Controller+" was told so.", []string{"Promise", "As written", "Made", "Result"}, slices.Concat(mending, idle))
	}
}

func runs(n int) string { return table.Count(n) + " " + wording.Plural(n, "run") }
