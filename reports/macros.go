package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/reports/internal/macro"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
)

// writeMacros writes macros.tex, and the table of claims, which says what each one's macro is called.
func (r *report) writeMacros() {
	file := macro.New(r.study.Name)
	file.Comment("Written by morphsim report. First, the claims and named values of the study " + r.study.Name + ".")
	claims := r.folder.Table("tables/claims", "The study's claims and named values.",
		table.Column{Title: "claim"}, table.Column{Title: "value", Kind: table.Numbers}, table.Column{Title: "expected"},
		table.Column{Title: "status"}, table.Column{Title: "measure", Minor: true}, table.Column{Title: "macro", Minor: true},
		table.Column{Title: "interval", Minor: !slices.ContainsFunc(r.claims, func(c study.ClaimResult) bool { return c.Interval != nil })}, table.Column{Title: "remarks", Minor: true})
	for _, claim := range r.claims {
		value, command := table.Decimal(""), ""
		shown, interval := r.precision.claim(claim)
		if claim.Value == nil {
			file.Comment("Not evaluated or without a value, so not defined: " + claim.Name)
			file.Reserve("the claim "+claim.Name, claim.Name)
		} else {
			value, command = table.Quoted(shown, "", []string{study.Decimal(claim.Value)}), file.DefineAs("the claim "+claim.Name, claim.Name, shown, remark(claim))
		}
		r.claimMacros = append(r.claimMacros, command)
		claims.Add(table.Name(claim.Name), value, table.Name(expectation(claim)), table.Name(spoken(string(claim.Status))), table.Name(claim.Text), table.Name(command),
			table.Name(interval), table.Name(claim.Remarks()))
	}
	for _, claim := range r.claims {
		if claim.Value != nil {
			defineBeside(file, claim.Name, claim.Interval, claim.Samples, r.precision.places(claim))
		}
		if claim.SeedsNeeded > 0 {
			file.Define(claim.Name+" seeds needed", table.Count(claim.SeedsNeeded), "")
		}
	}
	r.defineExhibits(file)
	file.Comment("The size of the study.")
	file.DefineAs("the number of runs", "runs", table.Count(r.study.Runs()), "")
	file.DefineAs("the number of cells", "cells", table.Count(r.study.Cells()), "")
	file.DefineAs("the number of seeds", "seeds", table.Count(r.seeds), "")
	for _, c := range r.comparisons {
		r.defineTotals(file, c)
		r.defineDifferences(file, c)
	}
	file.Comment("For the caption of a metric's figure: its ties, and the exceptions to the order of its totals.")
	for _, m := range r.numeric {
		if remarks := r.remarks(m); len(remarks) > 0 {
			file.Define(r.metrics[m].Name+" remarks", strings.Join(remarks, " "), "")
		}
	}
	for _, clash := range file.Clashes() {
		text := fmt.Sprintf("Two values have the name %s. It went to %s, and %s went to %s. Rename one, since a paper may quote the wrong value.",
			clash.First.Command, describeUse(clash.First), clash.Second.Command, describeUse(clash.Second))
		r.warnings = append(r.warnings, study.Warning{Kind: MacroClash, Text: text})
		file.Comment("WARNING: " + text)
	}
	r.folder.Write("macros.tex", file.String())
}

// MacroClash is the kind of the warning that two values' names come to the same LaTeX command.
const MacroClash study.WarningKind = "macro_clash"

func describeUse(use macro.Use) string {
	return fmt.Sprintf("%s (%.40s)", use.What, cmp.Or(use.Text, "left undefined"))
}

// expectation is a claim's bound in words, which a spreadsheet will not take for a formula.
func expectation(claim study.ClaimResult) string {
	return strings.NewReplacer(">=", "at least", "<=", "at most", "=", "equals").Replace(claim.Expect)
}

func remark(claim study.ClaimResult) string {
	if claim.Status == study.False {
		return fmt.Sprintf("FALSE (expected: %s): %s", expectation(claim), claim.Text)
	}
	return claim.Text
}

func (r *report) defineTotals(file *macro.File, c *comparison) {
	file.Comment("Sums and means for each " + r.grid[c.axis].Name + ".")
	for position, value := range r.grid[c.axis].Values {
		for _, m := range r.numeric {
			sample, name := c.totals.at(m, position), value+" "+r.metrics[m].Name
			remark := ""
			if r.averaged(m) {
				remark = "a sum of each run's mean: quote the Mean instead"
			}
			file.Define(name+" sum", table.Count(sample.Sum), remark)
			file.Define(name+" mean", table.Show(sample.Mean(), r.meanPlaces[m].Or(sample.Mean())), "")
		}
	}
}

// defineDifferences leaves the ends of an absent interval undefined, so that a paper which quotes one does not compile.
func (r *report) defineDifferences(file *macro.File, c *comparison) {
	values := r.grid[c.axis].Values
	for _, p := range c.pairs {
		file.Comment("Paired differences per run, with the ends of each 95% interval: " + p.name + ".")
		for _, m := range r.numeric {
			name, estimate := values[p.later]+" minus "+values[p.earlier]+" "+r.metrics[m].Name, p.overall[m]
			places := r.meanPlaces[m].Or(estimate.Mean, estimate.Low, estimate.High)
			file.Define(name, table.Show(estimate.Mean, places), noInterval(estimate))
			if estimate.Absence == "" {
				file.Define(name+" low", table.Show(estimate.Low, places), "")
				file.Define(name+" high", table.Show(estimate.High, places), "")
			} else {
				file.Reserve("the value "+name+" low", name+" low")
				file.Reserve("the value "+name+" high", name+" high")
			}
		}
	}
}

func noInterval(estimate stats.Estimate) string {
	if estimate.Absence == "" {
		return ""
	}
	return "no interval: " + string(estimate.Absence)
}
