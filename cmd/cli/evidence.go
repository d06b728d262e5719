package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/evidence"
)

type evidenceFlags struct {
	makingFlags
	out string
}

func evidenceCommand() *cobra.Command {
	var flags evidenceFlags
	cmd := &cobra.Command{
		Use:   "evidence [STUDY_FILE...]",
		Short: "Run and report every built-in study, check the models, and break each assumption",
		Long: "Write all the evidence for a paper: the bundle and report of every built-in study and of each\n" +
			"file given, the supersession trace, the counts of model checking, which broken assumption\n" +
			"breaks which invariant, and SHA256SUMS. The exit code is 1 if anything is not as expected.",
		Example: "  morphsim evidence\n  morphsim evidence --out paper/evidence mine.yaml",
		Args:    cobra.ArbitraryArgs,
		RunE:    flags.run,
	}
	cmd.Flags().StringVar(&flags.out, "out", "out/evidence", "the `DIR` to write, which must be missing or empty")
	flags.jobs.add(cmd, runsAtATime)
	flags.addExec(cmd)
	return cmd
}

func (f *evidenceFlags) run(cmd *cobra.Command, files []string) error {
	making, err := f.options(cmd)
	if err != nil {
		return err
	}
	options := evidence.Options{Runner: making}
	for _, file := range files {
		s, err := loadStudy(cmd.Context(), file, making.Names())
		if err != nil {
			return err
		}
		options.Studies = append(options.Studies, s)
	}
	if asJSON, _ := cmd.Flags().GetBool(jsonFlag); !asJSON {
		options.Done = func(part evidence.Part) { printPart(cmd.OutOrStdout(), part) }
	}
	result, err := evidence.Write(cmd.Context(), f.out, options)
	if err != nil {
		return unreadRun(err)
	}
	err = printResult(cmd, result, func(w io.Writer) {
		fmt.Fprintf(w, "\nWrote %s to %s; its README.md lists the parts.\nSHA-256 of SHA256SUMS: %s\n", counted(result.Files, "file"), result.Dir, result.Digest)
	})
	if err != nil || result.Problems() == 0 {
		return err
	}
	return errFinding
}

func printPart(w io.Writer, part evidence.Part) {
	fmt.Fprintf(w, "%-20s %s\n", part.Name, part.Summary)
	for _, problem := range part.Problems {
		fmt.Fprintf(w, "  NOT AS EXPECTED: %s\n", problem)
	}
	if len(part.Warnings) > 0 {
		fmt.Fprintf(w, "  %s, which README.md lists\n", counted(len(part.Warnings), "warning"))
	}
}
