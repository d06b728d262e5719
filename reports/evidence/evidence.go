// Package evidence writes all that a paper on the kernel cites, as package suite finds
// it: the report of each study, the supersession trace, the counts of model checking,
// and which broken assumption breaks which invariant.
//
// It writes only under the folder that it is given. Every file but the bundles'
// provenance.json is a function of the source, and SHA256SUMS lists them.
package evidence

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/morphsim/morphsim/reports"
	"github.com/morphsim/morphsim/reports/internal/escape"
	"github.com/morphsim/morphsim/reports/internal/folder"
	"github.com/morphsim/morphsim/reports/internal/macro"
	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
	"github.com/morphsim/morphsim/verify/suite"
)

const macroPrefix = "evidence"

// Options say what to write beside the built-in studies, and how.
type Options struct {
	// Studies are the author's own.
	Studies []*study.Study
	// Runner makes the studies' runs. Its Jobs also serve the searches.
	Runner runner.Options
	// Done, if set, is told of each part as it is finished.
	Done func(Part)
}

// A Part is one piece of the evidence.
type Part struct {
	Name    string `json:"name"`
	File    string `json:"file"` // where to start reading, relative to the folder
	Summary string `json:"summary"`
	// Problems lists what did not come out as expected, such as a false claim.
	Problems []string `json:"problems,omitempty"`
	// Warnings are those of a study's report.
	Warnings []study.Warning `json:"warnings,omitempty"`
}

// A Result says what Write wrote.
type Result struct {
	Dir   string `json:"dir"`
	Parts []Part `json:"parts"`
	Files int    `json:"files"`
	// Digest is the SHA-256 of SHA256SUMS, and so stands for every file.
	Digest string `json:"sha256"`
}

// Problems counts the problems of all parts.
func (r Result) Problems() (count int) {
	for _, part := range r.Parts {
		count += len(part.Problems)
	}
	return count
}

// A writer holds what the parts share.
type writer struct {
	dir    string
	folder *folder.Folder
	macros *macro.File
	suite  suite.Suite
}

type step func(*writer, context.Context) (Part, error)

// Write fills a folder that is missing or empty. If it returns a *bundle.Refusal,
// nothing was written. After any other error the folder has no SHA256SUMS.
func Write(ctx context.Context, dir string, options Options) (Result, error) {
	steps, err := studySteps(options.Studies)
	if err != nil {
		return Result{}, err
	}
	return write(ctx, dir, options, append(steps, (*writer).supersession, (*writer).models, (*writer).exploration, (*writer).assumptions))
}

func write(ctx context.Context, dir string, options Options, steps []step) (Result, error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return Result{}, &bundle.Refusal{Reason: dir + " is not empty; remove it, or name another folder"}
	}
	out, err := folder.Create(dir)
	if err != nil {
		return Result{}, &bundle.Refusal{Reason: err.Error()}
	}
	w := &writer{dir: dir, folder: out, macros: macro.New(macroPrefix), suite: suite.Suite{Options: options.Runner}}
	result := Result{Dir: dir}
	for _, step := range steps {
		part, err := step(w, ctx)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			out.Fail(err)
			break
		}
		if result.Parts = append(result.Parts, part); options.Done != nil {
			options.Done(part)
		}
	}
	out.Write("macros.tex", w.macros.String())
	out.Write("README.md", contents(result.Parts))
	if _, err := out.Close(); err != nil {
		return Result{}, err
	}
	result.Files, result.Digest, err = writeChecksums(dir)
	return result, err
}

// studySteps has a step for each built-in study, and then for each of the author's.
func studySteps(own []*study.Study) ([]step, error) {
	studies, err := suite.Studies()
	if err != nil {
		return nil, err
	}
	var steps []step
	taken := map[string]string{}
	for _, s := range append(studies, own...) {
		home := path.Join("studies", escape.FileName(s.Name))
		if other, clash := taken[home]; clash {
			return nil, &bundle.Refusal{Reason: fmt.Sprintf("the studies %q and %q would both go to %s; rename the second", other, s.Name, home)}
		}
		if home == "studies/"+macroPrefix {
			return nil, &bundle.Refusal{Reason: fmt.Sprintf("the macros of the study %q would start as those of the evidence itself do; rename it", s.Name)}
		}
		taken[home] = s.Name
		steps = append(steps, studyStep(s, home))
	}
	return steps, nil
}

func studyStep(s *study.Study, home string) step {
	return func(w *writer, ctx context.Context) (Part, error) {
		b, err := w.suite.Study(ctx, s, filepath.Join(w.dir, home))
		if err != nil {
			return Part{}, err
		}
		report, err := reports.Write(ctx, b, w.suite.Options)
		part := Part{Name: s.Name, File: home + "/report/index.html", Summary: "Runs: " + table.Count(s.Runs()) + ". " + report.Verdict, Warnings: report.Warnings}
		for _, claim := range report.FalseClaims {
			part.Problems = append(part.Problems, "the claim "+claim+" is false")
		}
		return part, err
	}
}

func contents(parts []Part) string {
	var text strings.Builder
	text.WriteString("# Evidence\n\nWritten by `morphsim evidence`. `sha256sum -c SHA256SUMS` checks every file but the bundles' `provenance.json`.\n\n")
	for _, part := range parts {
		fmt.Fprintf(&text, "- [%s](%s): %s\n", escape.Markdown(part.Name), part.File, escape.Markdown(part.Summary))
		for _, problem := range part.Problems {
			fmt.Fprintf(&text, "  - **Not as expected:** %s.\n", escape.Markdown(problem))
		}
		for _, warning := range part.Warnings {
			fmt.Fprintf(&text, "  - Warning: %s\n", escape.Markdown(warning.Text))
		}
	}
	return text.String()
}

func numbers(title string) table.Column { return table.Column{Title: title, Kind: table.Numbers} }
