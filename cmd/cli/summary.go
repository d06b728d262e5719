package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// counted writes a count with its noun, as in "1 cell" and "1,536 runs".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(int64(n)) + " " + noun
}

func grouped(n int64) string { return message.NewPrinter(language.English).Sprint(n) }

// A gridSize is the result of --dry-run, and the head of a run's result.
type gridSize struct {
	Study     string          `json:"study"`
	Scenario  string          `json:"scenario"`
	Axes      []study.Axis    `json:"axes"`
	Derived   []study.Derived `json:"derived,omitempty"`
	Cells     int             `json:"cells"`
	Seeds     int             `json:"seeds"`
	Runs      int             `json:"runs"`
	Shard     bundle.Shard    `json:"shard,omitzero"`
	ShardRuns *int            `json:"shard_runs,omitempty"`
}

func sizeOf(s *study.Study, shard bundle.Shard) gridSize {
	size := gridSize{Study: s.Name, Scenario: s.Scenario.Name, Axes: s.Axes, Derived: s.Derived(), Cells: s.Cells(), Seeds: s.Seeds.Len(), Runs: s.Runs(), Shard: shard}
	if !shard.Whole() {
		size.ShardRuns = new(shard.Runs(s))
	}
	return size
}

func (g gridSize) String() string {
	text := fmt.Sprintf("%s: %s x %s = %s", g.Study, counted(g.Cells, "cell"), counted(g.Seeds, "seed"), counted(g.Runs, "run"))
	if g.ShardRuns != nil {
		text += fmt.Sprintf(", of which shard %s has %s", g.Shard, grouped(int64(*g.ShardRuns)))
	}
	return text
}

func (g gridSize) printAxes(w io.Writer) {
	fmt.Fprintln(w, g)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, axis := range g.Axes {
		fmt.Fprintf(table, "  %s\t%d\t%s\n", axis.Name, len(axis.Values), abridged(axis.Values))
	}
	_ = table.Flush() // nobody is left to tell
	g.printDerived(w)
}

func (g gridSize) printDerived(w io.Writer) {
	for _, d := range g.Derived {
		fmt.Fprintf(w, "Derived from %s: %s = %s\n", strings.Join(d.From, " and "), d.Name, abridged(d.Values))
	}
}

func abridged(values []string) string {
	const shown = 8
	if len(values) > shown {
		values = slices.Concat(values[:shown-2], []string{"..."}, values[len(values)-1:])
	}
	return strings.Join(values, ", ")
}

// A studyResult is what run and merge print.
type studyResult struct {
	gridSize
	Bundle    string              `json:"bundle"`
	Resumed   int                 `json:"resumed"` // runs that the folder already held
	Totals    []bundle.Total      `json:"totals"`
	Claims    []study.ClaimResult `json:"claims"`
	Warnings  []study.Warning     `json:"warnings"`
	Published string              `json:"published,omitempty"`
	Skipped   []bundle.Skipping   `json:"skipped,omitempty"`
	Waived    []verdict.Invariant `json:"waived,omitempty"`
}

func printSummary(cmd *cobra.Command, b *bundle.Bundle, resumed int) error {
	summary, err := b.SummarizeContext(cmd.Context())
	if errors.Is(err, context.Canceled) {
		return err
	} else if err != nil {
		return fmt.Errorf("%s is damaged: %w", b.Dir, err)
	}
	result := studyResult{sizeOf(b.Study, b.Shard), b.Dir, resumed, summary.Totals, summary.Claims, summary.Warnings, b.Study.Published, b.Provenance.Skipped, b.Study.Scenario.Waived}
	err = printResult(cmd, result, func(w io.Writer) {
		fmt.Fprintln(w, result.gridSize)
		result.printDerived(w)
		fmt.Fprintln(w)
		result.printTotals(w, b.Study)
		result.printViolations(w)
		result.printClaims(w)
		printWarnings(w, result.Warnings)
		for _, s := range b.Provenance.Remarks() {
			fmt.Fprintln(w, s)
		}
		for _, sentence := range b.Study.Standards() {
			fmt.Fprintln(w, sentence)
		}
		if resumed > 0 {
			fmt.Fprintf(w, "Resumed: the folder already held %s.\n", counted(resumed, "run"))
		}
		fmt.Fprintf(w, "Bundle: %s\n", b.Dir)
	})
	if err == nil && result.count(study.False) > 0 {
		return errFinding
	}
	return err
}

func (r studyResult) printTotals(w io.Writer, s *study.Study) {
	if len(r.Totals) == 0 {
		return
	}
	var labels []string
	var cells [][]string
	line := func(label string, cell func(bundle.Total) string) {
		labels, cells = append(labels, label), append(cells, nil)
		for _, total := range r.Totals {
			cells[len(cells)-1] = append(cells[len(cells)-1], cell(total))
		}
	}
	line("sums", func(t bundle.Total) string { return t.Controller })
	line("runs", func(t bundle.Total) string { return grouped(int64(t.Runs)) })
	known := s.Scenario.Rubric().Metrics
	for _, metric := range s.Metrics {
		if slices.ContainsFunc(known, func(m verdict.Metric) bool { return string(m.Name) == metric.Name && m.Averaged }) {
			line(metric.Name+" (mean)", func(t bundle.Total) string { return big.NewRat(t.Sums[metric.Name], int64(t.Runs)).FloatString(1) })
		} else if !metric.Text {
			line(metric.Name, func(t bundle.Total) string { return grouped(t.Sums[metric.Name]) })
		}
	}
	for _, name := range s.Sampled() {
		line(name+" finished", func(t bundle.Total) string { return grouped(t.Finished[name]) })
		line(name+" unfinished", func(t bundle.Total) string { return grouped(t.Unfinished[name]) })
	}
	width := len(slices.MaxFunc(labels, func(a, b string) int { return len(a) - len(b) }))
	table := tabwriter.NewWriter(w, 0, 0, 0, ' ', tabwriter.AlignRight)
	for i, label := range labels {
		fmt.Fprintf(table, "%-*s\t  %s\t\n", width, label, strings.Join(cells[i], "\t  "))
	}
	_ = table.Flush() // nobody is left to tell
	fmt.Fprintln(w)
}

// printViolations keeps violations from hiding in the last line of the totals.
func (r studyResult) printViolations(w io.Writer) {
	for _, t := range r.Totals {
		if t.Violating > 0 {
			fmt.Fprintf(w, "VIOLATIONS  %s under %s, in %s of %s, such as %s\n",
				grouped(t.Sums[bundle.ViolationsColumn]), t.Controller, grouped(int64(t.Violating)), counted(t.Runs, "run"), t.FirstViolating)
		}
	}
}

func printWarnings(w io.Writer, warnings []study.Warning) {
	const shown = 20
	for _, warning := range warnings[:min(shown, len(warnings))] {
		fmt.Fprintf(w, "WARNING  %s\n", warning.Text)
	}
	if len(warnings) > shown {
		fmt.Fprintf(w, "WARNING  And %s more, which --json lists.\n", grouped(int64(len(warnings)-shown)))
	}
}

func (r studyResult) count(status study.Status) (claims int) {
	for _, claim := range r.Claims {
		if claim.Status == status {
			claims++
		}
	}
	return claims
}

// printClaims lists every claim, but for those that hold when there are many.
func (r studyResult) printClaims(w io.Writer) {
	const listedHolding = 24
	unevaluated := r.count(study.NotEvaluated)
	if unevaluated > 0 && !r.Shard.Whole() {
		fmt.Fprintf(w, "%s not evaluated: this is one shard, and merge evaluates them.\n", counted(unevaluated, "claim"))
		return
	}
	holding, failing := r.count(study.Holds), r.count(study.False)
	labels := map[study.Status]string{study.Holds: "holds", study.False: "FALSE", study.Named: "value"}
	for _, claim := range r.Claims {
		if claim.Status == study.NotEvaluated || claim.Status == study.Holds && holding > listedHolding {
			continue
		}
		fmt.Fprintf(w, "%s  %s = %s", labels[claim.Status], claim.Name, claim.Figure())
		if claim.Status == study.False && (claim.Value == nil || claim.Interval != nil) {
			fmt.Fprintf(w, ", expected %s (%s)", claim.Expect, claim.Text)
		} else if claim.Status == study.False {
			fmt.Fprintf(w, ", expected %s (%s is exactly %s)", claim.Expect, claim.Text, claim.Value.RatString())
		}
		if remarks := claim.Remarks(); remarks != "" {
			fmt.Fprint(w, "; ", remarks)
		}
		fmt.Fprintln(w)
	}
	if holding+failing > 0 {
		fmt.Fprintf(w, "Claims: %d of %d hold.\n", holding, holding+failing)
	}
	if unevaluated > 0 {
		fmt.Fprintf(w, "%s not evaluated: these are not the seeds for which they were made.\n", counted(unevaluated, "claim"))
	}
	if r.Published != "" && holding > 0 && failing+unevaluated == 0 {
		fmt.Fprintf(w, "Every published figure is matched. Source: %s.\n", r.Published)
	}
}
