package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports"
)

func reportCommand() *cobra.Command {
	var flags makingFlags
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a bundle's tables, figures, LaTeX macros and index.html to DIR/report",
		Long: "Write a bundle's tables, figures, LaTeX macros, statement of limits and index.html\n" +
			"to DIR/report. If a claim is false, the report is still written, and the exit code is 1.",
		Example: "  morphsim report out/mission",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			b, err := readBundle(cmd, args[0])
			if err != nil {
				return err
			}
			result, err := reports.Write(cmd.Context(), b, options)
			if err != nil {
				return unreadRun(fmt.Errorf("no report was written for %s: %w", args[0], err))
			}
			if err := printResult(cmd, result, func(w io.Writer) { printReport(w, result) }); err != nil || len(result.FalseClaims) == 0 {
				return err
			}
			return errFinding
		},
	}
	flags.addExec(cmd)
	return cmd
}

func printReport(w io.Writer, result reports.Result) {
	for _, name := range result.FalseClaims {
		fmt.Fprintf(w, "FALSE  %s\n", name)
	}
	fmt.Fprintln(w, result.Verdict)
	printWarnings(w, result.Warnings)
	fmt.Fprintf(w, "Wrote %s to %s\nOpen %s\n", counted(len(result.Files), "file"), result.Dir, result.Index)
}
