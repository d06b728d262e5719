package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/morphsim/morphsim/verify/mutants/internal/trial"
)

// An outcome is what became of a mutant.
type outcome string

const (
	caught    outcome = "caught"
	survived  outcome = "survived"   // it changed a trace, and no judge minded
	testsOnly outcome = "tests-only" // it changed no trace, but a unit test fails
	silent    outcome = "silent"     // its line behaved differently, and no trace changed
	unreached outcome = "unreached"  // its line never behaved differently
)

var outcomes = []outcome{caught, survived, testsOnly, silent, unreached}

func (o outcome) changesBehaviour() bool { return o != silent && o != unreached }

// A fate is a mutant with its outcome.
type fate struct {
	mutant
	number       int
	outcome      outcome
	by, scenario string
	took         time.Duration
}

func (f *fate) settle(reply trial.Reply, crashed bool) {
	f.by, f.scenario, f.took = reply.By, reply.Scenario, reply.Took
	switch {
	case crashed:
		f.outcome, f.by = caught, "a crash"
	case reply.By != "":
		f.outcome = caught
	case reply.Changed:
		f.outcome = survived
	default:
		f.outcome = silent
	}
}

// identity names a mutant in a way that outlasts edits elsewhere in its file.
func (m mutant) identity() string { return fmt.Sprintf("%s\t%s\t%s", m.file, m.change, m.code) }

// caughtIn returns the identities, in a file that report wrote, of which every mutant was caught.
func caughtIn(file string) (map[string]bool, error) {
	all := map[string]bool{}
	if file == "" {
		return all, nil
	}
	text, err := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if cells := strings.Split(line, "\t"); len(cells) > 4 {
			identity := strings.Join(cells[1:4], "\t")
			others, seen := all[identity]
			all[identity] = outcome(cells[0]) == caught && (others || !seen)
		}
	}
	return all, err
}

// report prints the counts of each package.
func report(w io.Writer, o *options, fates []fate) error {
	const total = "total"
	counts := map[string]map[outcome]int{total: {}}
	var rows strings.Builder
	for _, f := range fates {
		folder := path.Dir(f.file)
		if counts[folder] == nil {
			counts[folder] = map[outcome]int{}
		}
		counts[folder][f.outcome]++
		counts[total][f.outcome]++
		fmt.Fprintf(&rows, "%s\t%s\t%d\t%d\t%s\t%s\n", f.outcome, f.identity(), f.line, f.took.Milliseconds(), f.scenario, f.by)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\npackage")
	for _, each := range outcomes {
		fmt.Fprint(table, "\t", each)
	}
	fmt.Fprintln(table, "\tcaught, of those that change behaviour")
	for _, folder := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprint(table, folder)
		for _, each := range outcomes {
			fmt.Fprint(table, "\t", counts[folder][each])
		}
		fmt.Fprintf(table, "\t%d%%\n", percentCaught(counts[folder]))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if o.out != "" {
		if err := os.WriteFile(o.out, []byte(rows.String()), 0o666); err != nil {
			return err
		}
	}
	if percent := percentCaught(counts[total]); percent < o.least {
		return fmt.Errorf("%d%% were caught, which is under %d%%", percent, o.least)
	}
	return nil
}

// percentCaught rounds down, and is 0 of nothing.
func percentCaught(counts map[outcome]int) int {
	return 100 * counts[caught] / max(counts[caught]+counts[survived]+counts[testsOnly], 1)
}
