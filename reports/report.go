// Package reports derives a paper's evidence from a bundle: tables, LaTeX macros,
// paired differences, figures, a statement of limits and one HTML page.
//
// It reads the bundle in a few streaming passes, so its memory does not grow with
// the number of runs, and writes only under the bundle's report folder. What it
// writes depends on the bundle's results alone: not on its path, nor on the time.
package reports

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/folder"
	"github.com/morphsim/morphsim/reports/internal/page"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
)

const indexFile = "index.html"

// A Result says what Write wrote.
type Result struct {
	Dir         string          `json:"dir"`
	Index       string          `json:"index"`
	Files       []string        `json:"files"` // sorted, relative to Dir, with slashes
	Verdict     string          `json:"verdict"`
	FalseClaims []string        `json:"false_claims"`
	Warnings    []study.Warning `json:"warnings"`
}

// Write replaces the report of a whole bundle. It writes nothing for a shard,
// which is a *bundle.Refusal, or for a bundle that does not match its manifest.
// The options serve to make again the runs that the page draws and the bundle does not store.
func Write(ctx context.Context, b *bundle.Bundle, options runner.Options) (Result, error) {
	return write(ctx, b, options, mostTotals)
}

func write(ctx context.Context, b *bundle.Bundle, options runner.Options, mostTotals int) (Result, error) {
	if !b.Shard.Whole() {
		return Result{}, &bundle.Refusal{Reason: fmt.Sprintf("%s holds only shard %s of its study; join the shards with morphsim merge, and report on the result", b.Dir, b.Shard)}
	}
	if err := b.CheckFiles(); err != nil {
		return Result{}, err
	}
	summary, err := b.SummarizeContext(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := bundle.ClearReport(b.Dir); err != nil {
		return Result{}, err
	}
	dir := filepath.Join(b.Dir, "report")
	out, err := folder.Create(dir)
	if err != nil {
		return Result{}, err
	}
	r := newReport(b, out, options, mostTotals)
	r.claims, r.warnings = summary.Claims, summary.Warnings
	r.exhibits = summary.Exhibits()
	r.precision = precisionOf(r.exhibits)
	r.meanPlaces = r.precision.ofMeans(r.metrics, r.exhibits)
	r.writeSamples(summary.Totals)
	out.Fail(r.write(ctx))
	files, err := out.Close()
	if err == nil {
		err = bundle.NoteReport(b.Dir, files)
	}
	if err != nil {
		folder.Remove(dir, files) // half a report would pass for a whole one
		return Result{}, err
	}
	result := Result{Dir: dir, Index: filepath.Join(dir, indexFile), Files: files, Verdict: r.verdict(), FalseClaims: []string{}, Warnings: r.warnings}
	for _, claim := range r.claims {
		if claim.Status == study.False {
			result.FalseClaims = append(result.FalseClaims, claim.Name)
		}
	}
	return result, nil
}

// A report is one bundle's report while it is being written.
type report struct {
	bundle     *bundle.Bundle
	folder     *folder.Folder
	study      *study.Study
	options    runner.Options
	known      map[string]verdict.Metric // what this build knows of the metrics, by name
	grid       grid
	seeds      int
	metrics    []study.Metric
	numeric    []int // the positions of the metrics that are not text
	exposed    int   // the position of fault_exposed, or -1
	mostTotals int
	claims     []study.ClaimResult
	warnings   []study.Warning
	exhibits   []study.Exhibit
	precision  precision
	meanPlaces []table.Precision // for each metric

	// Planned first, and filled by the survey.
	projections []*projection
	everything  *projection
	outcomes    *projection
	exposure    *projection // by fault and controller; nil unless the study has faults and measures their firing
	sweeps      []sweep
	comparisons []*comparison
	sample      *sample
	survey

	// Kept for the page.
	claimMacros []string
	ownTables   []page.Table
	ownFigures  []page.Figure
	samples     *table.Table
	faults      *table.Table
	derived     []derived
	figures     [][]page.Figure // for each metric
	undrawn     int             // sampled runs whose trace could not be had
}

func newReport(b *bundle.Bundle, out *folder.Folder, options runner.Options, mostTotals int) *report {
	r := &report{
		bundle: b, folder: out, study: b.Study, options: options, known: map[string]verdict.Metric{}, grid: b.Study.Factors(), seeds: b.Study.Seeds.Len(), metrics: b.Metrics,
		exposed:    slices.IndexFunc(b.Metrics, func(m study.Metric) bool { return m.Name == exposedMetric }),
		mostTotals: mostTotals,
	}
	for _, metric := range append(runner.Columns(b.Study.Scenario), b.Study.OwnColumns()...) {
		r.known[string(metric.Name)] = metric
	}
	for m, metric := range r.metrics {
		if !metric.Text {
			r.numeric = append(r.numeric, m)
		}
	}
	r.everything, r.outcomes, r.sweeps, r.sample = r.project(), r.projectOutcomes(), r.projectSweeps(), r.newSample()
	if faults := r.grid.find(faultName); faults >= 0 && r.exposed >= 0 {
		r.exposure = r.project(r.grid.whole(faults, controllerAxis)...)
	}
	for _, axis := range r.grid.compared() {
		r.comparisons = append(r.comparisons, r.newComparison(axis))
	}
	return r
}

func (r *report) write(ctx context.Context) error {
	if err := r.surveyRuns(ctx); err != nil {
		return err
	}
	for _, c := range r.comparisons {
		r.writeTotals(c)
		if err := r.compareSettings(ctx, c); err != nil {
			return err
		}
		if err := r.compareOverall(ctx, c); err != nil {
			return err
		}
	}
	r.writeFaults()
	r.writeDerived()
	r.writePaper()
	r.writeMacros()
	r.writeLimits()
	if err := r.writeFigures(ctx); err != nil {
		return err
	}
	return r.writeIndex(ctx)
}

// headline reports whether a summary shows a metric.
func (r *report) headline(metric int) bool { return r.known[r.metrics[metric].Name].Headline }

// averaged reports whether a metric is a mean within each run, and so is never summed.
func (r *report) averaged(metric int) bool { return r.known[r.metrics[metric].Name].Averaged }

// flag reports whether a metric can only be 0 or 1.
func (r *report) flag(metric int) bool { return r.known[r.metrics[metric].Name].Kind == verdict.Flag }

// sharesEstimated reports whether a metric has intervals even where it never varies.
func (r *report) sharesEstimated(metric int) bool { return r.flag(metric) && r.total(metric).Trials }

// total is a metric's sample over every run.
func (r *report) total(metric int) *stats.Sample { return r.everything.at(metric) }

func (r *report) claimsThatAre(status study.Status) (count int) {
	for _, claim := range r.claims {
		if claim.Status == status {
			count++
		}
	}
	return count
}

// verdict says in a sentence or two what became of the claims.
func (r *report) verdict() string {
	holding, failing, named := r.claimsThatAre(study.Holds), r.claimsThatAre(study.False), r.claimsThatAre(study.Named)
	unevaluated := r.claimsThatAre(study.NotEvaluated)
	var sentences []string
	switch {
	case failing > 0:
		sentences = append(sentences, fmt.Sprintf("False: %s of %s.", table.Count(failing), counted(holding+failing, "claim")))
	case unevaluated > 0:
		sentences = append(sentences, fmt.Sprintf("Holding: %s of %s.", table.Count(holding), counted(len(r.claims)-named, "claim")))
	case holding > 0:
		sentences = append(sentences, fmt.Sprintf("Every claim holds (%s).", table.Count(holding)))
	default:
		sentences = append(sentences, "The study makes no claim.")
	}
	if unevaluated > 0 {
		sentences = append(sentences, "Made for other seeds, and so not evaluated: "+counted(unevaluated, "claim")+".")
	}
	if violations := r.total(len(r.metrics) - 1).Sum; violations > 0 && (unevaluated > 0 || holding+failing == 0) {
		sentences = append(sentences, "The oracle found "+counted(violations, "violation")+".")
	}
	if named > 0 {
		sentences = append(sentences, "It names "+counted(named, "value")+" without a bound.")
	}
	if r.study.Published != "" && unevaluated == 0 {
		sentences = append(sentences, "The expected figures are from "+r.study.Published+".")
	}
	return strings.Join(sentences, " ")
}
