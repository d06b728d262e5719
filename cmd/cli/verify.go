package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
)

func verifyCommand() *cobra.Command {
	var flags makingFlags
	cmd := &cobra.Command{
		Use:   "verify DIR",
		Short: "Check a bundle: its files, its completeness, its traces judged again and its runs made again",
		Long: "Check a bundle: its files, its completeness, its traces judged again and its runs made again.\n\n" +
			"This proves that the bundle is consistent, not who wrote it. The exit code is 1 if it is\n" +
			"not, and 3 if some row could not be checked. A run that newer rules judge otherwise is listed\n" +
			"as revised: that is no failure, and no pass either unless its row can be confirmed.",
		Example: "  morphsim verify out/mission",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			return verifyBundle(cmd, args[0], options)
		},
	}
	flags.jobs.add(cmd, runsAtATime)
	flags.addExec(cmd)
	return cmd
}

func verifyBundle(cmd *cobra.Command, dir string, options runner.Options) error {
	bar := &progress{verb: "verifying"}
	options.Progress = bar.show
	v, err := runner.Verify(cmd.Context(), dir, options)
	bar.clear()
	if _, refused := errors.AsType[*bundle.Refusal](err); refused {
		return err
	} else if err != nil {
		return noVerdict(err)
	}
	result := struct {
		Verified bool `json:"verified"`
		runner.Verification
	}{v.Failures.Count+v.Unchecked.Count == 0, v}
	switch err := printResult(cmd, result, func(w io.Writer) { printVerification(w, dir, v) }); {
	case err != nil:
		return err
	case v.Failures.Count > 0:
		return errFinding
	case v.Unchecked.Count > 0:
		return noVerdict(nil)
	}
	return nil
}

func printVerification(w io.Writer, dir string, v runner.Verification) {
	const shown = 20
	for _, line := range v.Build {
		fmt.Fprintln(w, "since it was written,", line)
	}
	list := func(label string, findings runner.Findings) {
		for _, line := range findings.First[:min(shown, len(findings.First))] {
			fmt.Fprintln(w, label, line)
		}
		if findings.Count > shown {
			fmt.Fprintf(w, "%s and %s more\n", label, grouped(int64(findings.Count-shown)))
		}
	}
	list("FAILED", v.Failures)
	list("REVISED", v.Revised)
	list("differs", v.Divergent)
	list("unchecked", v.Unchecked)
	fmt.Fprintf(w, "%s: %s judged again from stored traces, %s made again and equal.\n", counted(v.Rows, "row"), grouped(int64(v.Judged)), grouped(int64(v.Remade)))
	if len(v.Waived) > 0 {
		fmt.Fprintf(w, "Waived: %s.\n", story.List(v.Waived))
	}
	if v.Revised.Count > 0 {
		fmt.Fprintf(w, "It was judged by version %d of the rules, and version %d judges %s otherwise. That is not damage; run its study.yaml again for this build's verdicts.\n",
			v.Rules, verdict.Rules, counted(v.Revised.Count, "run"))
	}
	if v.Divergent.Count > 0 {
		fmt.Fprintf(w, "This build makes %s differently; the stored traces hold.\n", counted(v.Divergent.Count, "run"))
	}
	switch {
	case v.Failures.Count > 0:
		fmt.Fprintf(w, "%s does not verify: %s.\n", dir, counted(v.Failures.Count, "failure"))
	case v.Unchecked.Count > 0:
		fmt.Fprintf(w, "No verdict on %s: %s could not be checked.\n", dir, counted(v.Unchecked.Count, "row"))
	case v.Revised.Count > 0:
		fmt.Fprintf(w, "%s is verified, by the rules that judged it.\n", dir)
	default:
		fmt.Fprintf(w, "%s is verified.\n", dir)
	}
}
