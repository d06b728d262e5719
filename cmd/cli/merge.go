package cli

import (
	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/verify/bundle"
)

func mergeCommand() *cobra.Command {
	var out string
	var force bool
	cmd := &cobra.Command{
		Use:     "merge --out DIR SHARD...",
		Short:   "Join the shards of a study into the bundle that one run would have written",
		Example: "  morphsim merge --out out/mission out/mission-shard-*",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, shards []string) error {
			b, err := bundle.Merge(cmd.Context(), out, shards, force)
			if err != nil {
				return stopped(err, out, force)
			}
			return printSummary(cmd, b, 0)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the merged bundle's folder `DIR`")
	cmd.Flags().BoolVar(&force, "force", false, "replace the bundle in the folder")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
