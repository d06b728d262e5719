package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/escape"
	"github.com/morphsim/morphsim/reports/internal/page"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
)

// The methods, as every table with an interval states them.
const (
	cellMethod = "Intervals are at 95%: Wilson’s where every value is 0 or 1, and otherwise Student’s t, widened where most values are equal; " +
		"the unit of replication is the seed."
	pairedMethod = "Runs are paired by seed, which is the unit of replication. Intervals are at 95%: Bonett and Price’s where every " +
		"difference is −1, 0 or 1, and otherwise Student’s t, widened where most differences are equal."
)

// limits states what the study can and cannot support, from what its runs did.
func (r *report) limits() []page.Section {
	sections := []page.Section{
		{Title: "Warnings", Sentences: r.warningTexts()},
		{Title: "Cells and seeds", Sentences: append(r.sizeLimits(), r.derivedLimits()...)},
		{Title: "Faults that fired", Sentences: r.faultLimits()},
		{Title: "Intervals", Sentences: r.intervalLimits()},
		{Title: "Fixtures", Sentences: append([]string{"Every run is a simulation in virtual time: the network, the clocks and the faults are made by the simulator."}, curled(r.study.Scenario.Fixtures)...)},
		{Title: "What the study does not show", Sentences: slices.Concat(r.resultLimits(), r.skipped(), r.ties(), r.headlineExceptions(), curled(r.study.Scenario.Caveats))},
	}
	return slices.DeleteFunc(sections, func(s page.Section) bool { return len(s.Sentences) == 0 })
}

// curled gives our own prose true apostrophes. A straight one is kept straight, as in a name.
func curled(sentences []string) []string {
	sentences = slices.Clone(sentences)
	for i, sentence := range sentences {
		sentences[i] = strings.ReplaceAll(sentence, "'", "’")
	}
	return sentences
}

func (r *report) warningTexts() (texts []string) {
	for _, warning := range r.warnings[:min(len(r.warnings), mostTableRows)] {
		texts = append(texts, warning.Text)
	}
	if rest := len(r.warnings) - len(texts); rest > 0 {
		texts = append(texts, "And "+table.Count(rest)+" more, which morphsim report --json lists.")
	}
	return texts
}

func (r *report) skipped() []string {
	sentences := r.study.Standards()
	if err := r.study.Scenario.AtHand(); err != nil {
		sentences = append(sentences, fmt.Sprintf("The diagrams mark no violation, since %v.", err))
	}
	return append(sentences, r.bundle.Provenance.Remarks()...)
}

func (r *report) sizeLimits() []string {
	var axes []string
	for _, axis := range r.grid {
		axes = append(axes, fmt.Sprintf("%s (%s)", axis.Name, listed(axis.Values)))
	}
	seeds := r.study.Seeds.String()
	if parts := strings.Split(seeds, ","); len(parts) > mostListed {
		seeds = parts[0] + " and others"
	}
	sentences := []string{fmt.Sprintf("The study made %s: %s, each with %s (%s). The cells are every combination of %s.",
		counted(r.study.Runs(), "run"), counted(r.study.Cells(), "cell"), counted(r.seeds, "seed"), seeds, listed(axes))}
	if r.seeds == 1 {
		return append(sentences, "With one seed nothing is replicated: each cell is a single case, not an estimate.")
	}
	var constant, varying []string
	for m, metric := range r.metrics {
		if r.varying[m] == 0 {
			constant = append(constant, metric.Name)
		} else {
			varying = append(varying, fmt.Sprintf("%s (%s)", metric.Name, counted(r.varying[m], "cell")))
		}
	}
	if len(varying) > 0 {
		sentences = append(sentences, "The seed changes "+listed(varying)+".")
	}
	if len(constant) > 0 && slices.Contains(r.trials, true) {
		sentences = append(sentences, fmt.Sprintf("In no cell does the seed change %s. Where chance has a part in a cell, that leaves room for another value in a share of up to %s of its runs.",
			strings.Join(constant, ", "), table.Round(stats.Share(0, int64(r.seeds)).High)))
	} else if len(constant) > 0 {
		sentences = append(sentences, fmt.Sprintf("In no cell does the seed change %s. There the evidence is %s, not %s.",
			strings.Join(constant, ", "), counted(r.study.Cells(), "design cell"), counted(r.study.Runs(), "independent trial")))
	}
	return sentences
}

func (r *report) faultLimits() []string {
	if r.exposed < 0 {
		return []string{"This scenario does not measure whether a fault fired, so the study makes no statement about exposure."}
	}
	fired := fmt.Sprintf("A fault fired in %s of %s. The others say nothing about faults.", table.Count(r.total(r.exposed).Sum), counted(r.study.Runs(), "run"))
	switch r.total(r.exposed).Sum {
	case 0:
		return []string{"No fault fired in any run, so the study says nothing about faults."}
	case int64(r.study.Runs()):
		fired = "A fault fired in every run."
	}
	sentences := []string{fired}
	if r.exposure != nil {
		faults := r.grid[r.grid.find(faultName)].Values
		for fault := range min(len(faults), mostListed) {
			sentences = append(sentences, "Under "+faults[fault]+", "+r.firing(fault)+".")
		}
		if len(faults) > mostListed {
			sentences = append(sentences, "tables/faults.csv has the other "+counted(len(faults)-mostListed, "fault")+".")
		}
	}
	return sentences
}

// firing says how often one value of the fault axis fired, and which controllers it never touched.
func (r *report) firing(fault int) string {
	var fired, runs int64
	var spared []string
	for controller, name := range r.grid[controllerAxis].Values {
		sample := r.exposure.at(r.exposed, fault, controller)
		if fired, runs = fired+sample.Sum, runs+sample.Count; sample.Sum == 0 {
			spared = append(spared, name)
		}
	}
	if fired == 0 {
		return "nothing fired in its " + counted(runs, "run")
	}
	words := fmt.Sprintf("a fault fired in %s of %s", table.Count(fired), counted(runs, "run"))
	if len(spared) > 0 {
		words += ", and never against " + listed(spared)
	}
	return words
}

func (r *report) intervalLimits() []string {
	if r.seeds == 1 {
		return []string{"One seed gives no interval."}
	}
	return []string{
		"A cell’s mean: " + cellMethod,
		"A difference: " + pairedMethod + " Over several cells, each seed’s differences are averaged first, since the cells share their seeds.",
		"An interval covers variation between seeds and nothing else. Only a family of claims is corrected for the number of comparisons, and none allows for a rare value far beyond those that were seen.",
		"A value marked constant is from runs with no random demand or fault. One marked no variation seen is a count that was the same in every trial, which puts no bound on its mean.",
	}
}

func (r *report) resultLimits() []string {
	sentences := []string{"It says nothing about values that are not on its axes, or about timings on a real machine."}
	controllers := r.comparisons[0].totals
	var clean, violating []string
	for position, name := range r.grid[controllerAxis].Values {
		if found := controllers.at(len(r.metrics)-1, position).Sum; found > 0 {
			violating = append(violating, fmt.Sprintf("%s under %s", counted(found, "violation"), name))
		} else {
			clean = append(clean, name)
		}
	}
	if len(violating) > 0 {
		sentences = append(sentences, "The oracle found "+listed(violating)+".")
	}
	if len(clean) > 0 {
		sentences = append(sentences, "The oracle found no violation under "+listed(clean)+". That holds for these runs, and proves nothing about others.")
	}
	if r.claimsThatAre(study.False)+r.claimsThatAre(study.NotEvaluated) > 0 {
		sentences = append(sentences, r.verdict())
	}
	return sentences
}

// ties names the pairs that the study cannot tell apart by any headline metric.
func (r *report) ties() []string {
	var sentences []string
	for _, c := range r.comparisons {
		for _, p := range c.pairs {
			var differing []string
			tied := true
			for m, metric := range r.metrics {
				if p.differs[m] {
					differing, tied = append(differing, metric.Name), tied && !r.headline(m)
				}
			}
			if !tied {
				continue
			}
			values := r.grid[c.axis].Values
			sentence := fmt.Sprintf("It shows no better outcome for either of %s and %s: they tie in every paired run", values[p.earlier], values[p.later])
			if len(differing) > 0 {
				sentence += ", on all but " + listed(differing)
			}
			sentences = append(sentences, sentence+".")
		}
	}
	return sentences
}

func (r *report) headlineExceptions() (sentences []string) {
	for _, m := range r.numeric {
		if r.headline(m) {
			sentences = append(sentences, r.exceptions(m)...)
		}
	}
	return sentences
}

func (r *report) writeLimits() {
	var markdown, latex strings.Builder
	markdown.WriteString("# Limits of " + escape.Markdown(r.study.Name) + "\n")
	for _, section := range r.limits() {
		fmt.Fprintf(&markdown, "\n## %s\n\n", section.Title)
		fmt.Fprintf(&latex, "\\paragraph{%s.}\n", section.Title)
		for _, sentence := range section.Sentences {
			markdown.WriteString("- " + escape.Markdown(sentence) + "\n")
			latex.WriteString(escape.LaTeX(sentence) + "\n")
		}
		latex.WriteString("\n")
	}
	r.folder.Write("limits.md", markdown.String())
	r.folder.Write("limits.tex", latex.String())
}
