package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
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
	Study     string       `json:"study"`
	Scenario  string       `json:"scenario"`
	Axes      []study.Axis `json:"axes"`
	Cells     int          `json:"cells"`
	Seeds     int          `json:"seeds"`
	Runs      int          `json:"runs"`
	Shard     bundle.Shard `json:"shard,omitzero"`
	ShardRuns *int         `json:"shard_runs,omitempty"`
}

func sizeOf(s *study.Study, shard bundle.Shard) gridSize {
	size := gridSize{Study: s.Name, Scenario: s.Scenario.Name, Axes: s.Axes, Cells: s.Cells(), Seeds: s.Seeds.Len(), Runs: s.Runs(), Shard: shard}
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
	const shown = 8
	fmt.Fprintln(w, g)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, axis := range g.Axes {
		values := axis.Values
		if len(values) > shown {
			values = slices.Concat(values[:shown-2], []string{"..."}, values[len(values)-1:])
		}
		fmt.Fprintf(table, "  %s\t%d\t%s\n", axis.Name, len(axis.Values), strings.Join(values, ", "))
	}
	_ = table.Flush() // nobody is left to tell
}

// A studyResult is what run and merge print.
type studyResult struct {
	gridSize
	Bundle    string              `json:"bundle"`
	Resumed   int                 `json:"resumed"` // runs that the folder already held
	Totals    []bundle.Total      `json:"totals"`
	Claims    []study.ClaimResult `json:"claims"`
	Published string              `json:"published,omitempty"`
	Skipped   []bundle.Skipping   `json:"skipped,omitempty"`
}

func printSummary(cmd *cobra.Command, b *bundle.Bundle, resumed int) error {
	summary, err := b.Summarize()
	if err != nil {
		return fmt.Errorf("%s is damaged: %w", b.Dir, err)
	}
	result := studyResult{sizeOf(b.Study, b.Shard), b.Dir, resumed, summary.Totals, summary.Claims, b.Study.Published, b.Provenance.Skipped}
	err = printResult(cmd, result, func(w io.Writer) {
		fmt.Fprintf(w, "%s\n\n", result.gridSize)
		result.printTotals(w, b.Metrics)
		result.printClaims(w)
		for _, s := range result.Skipped {
			fmt.Fprintln(w, s)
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

func (r studyResult) printTotals(w io.Writer, metrics []study.Metric) {
	if len(r.Totals) == 0 {
		return
	}
	width := 0
	for _, metric := range metrics {
		width = max(width, len(metric.Name))
	}
	table := tabwriter.NewWriter(w, 0, 0, 0, ' ', tabwriter.AlignRight)
	line := func(label string, cell func(bundle.Total) string) {
		fmt.Fprintf(table, "%-*s\t", width, label)
		for _, total := range r.Totals {
			fmt.Fprintf(table, "  %s\t", cell(total))
		}
		fmt.Fprintln(table)
	}
	line("sums", func(t bundle.Total) string { return t.Controller })
	line("runs", func(t bundle.Total) string { return grouped(int64(t.Runs)) })
	for _, metric := range metrics {
		if !metric.Text {
			line(metric.Name, func(t bundle.Total) string { return grouped(t.Sums[metric.Name]) })
		}
	}
	_ = table.Flush() // nobody is left to tell
	fmt.Fprintln(w)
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
	if unevaluated := r.count(study.NotEvaluated); unevaluated > 0 {
		reason := "these are not the seeds for which they were made"
		if !r.Shard.Whole() {
			reason = "this is one shard, and merge evaluates them"
		}
		fmt.Fprintf(w, "%s not evaluated: %s.\n", counted(unevaluated, "claim"), reason)
		return
	}
	holding, failing := r.count(study.Holds), r.count(study.False)
	labels := map[study.Status]string{study.Holds: "holds", study.False: "FALSE", study.Named: "value"}
	for _, claim := range r.Claims {
		if claim.Status == study.Holds && holding > listedHolding {
			continue
		}
		fmt.Fprintf(w, "%s  %s = %s", labels[claim.Status], claim.Name, study.Decimal(claim.Value))
		if claim.Status == study.False {
			fmt.Fprintf(w, ", expected %s (%s is exactly %s)", claim.Expect, claim.Text, claim.Value.RatString())
		}
		fmt.Fprintln(w)
	}
	if holding+failing > 0 {
		fmt.Fprintf(w, "Claims: %d of %d hold.\n", holding, holding+failing)
	}
	if r.Published != "" && holding > 0 && failing == 0 {
		fmt.Fprintf(w, "Every published figure is matched. Source: %s.\n", r.Published)
	}
}
