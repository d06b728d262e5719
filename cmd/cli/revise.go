package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/verify/runner"
)

func reviseCommand() *cobra.Command {
	var flags makingFlags
	cmd := &cobra.Command{
		Use:   "revise DIR STUDY",
		Short: "Give a finished bundle the metrics, claims, tables and figures of a study file",
		Long: "Give a finished bundle, from any build, the metrics, claims, tables and figures of a study file\n" +
			"that describes the same runs. The bundle keeps its seeds, traces and verdicts. New metrics are\n" +
			"taken from its traces, and a run is made again only if its trace is needed and not stored.",
		Example: "  morphsim revise out/wide study.yaml",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			b, err := readBundle(cmd, args[0])
			if err != nil {
				return err
			}
			names := options.Names()
			for _, axis := range b.Study.Axes { // a program that made the runs need not be at hand
				switch axis.Name {
				case "controller":
					names.Controllers = slices.Concat(names.Controllers, axis.Values)
				case "policy":
					names.Policies = slices.Concat(names.Policies, axis.Values)
				}
			}
			s, err := loadStudy(cmd.Context(), args[1], names)
			if err != nil {
				return err
			}
			s.Traces = b.Study.Traces
			if err := s.SetSeeds(b.Study.Seeds); err != nil {
				return err
			}
			if b, err = runner.Revise(cmd.Context(), b, s, options); err != nil {
				return unreadRun(err)
			}
			return printSummary(cmd, b, 0)
		},
	}
	flags.addExec(cmd)
	return cmd
}
