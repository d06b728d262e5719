package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/study"
)

func initCommand() *cobra.Command {
	var world bool
	cmd := &cobra.Command{
		Use:     "init [STUDY]",
		Short:   "Print a commented study file or world file to start from, or the file of a built-in study",
		Example: "  morphsim init > study.yaml\n  morphsim init --world > world.yaml\n  morphsim init authority",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			result := struct {
				YAML string `json:"yaml"`
			}{study.Starter()}
			switch {
			case world && len(args) == 1:
				return errors.New("--world takes no study: it prints a world file to start from")
			case world:
				result.YAML = saga.Starter()
			case len(args) == 1:
				if result.YAML, err = (study.Catalogue{Scenarios: catalogueOf(cmd).All()}).Text(args[0]); err != nil {
					return err
				}
			}
			return printResult(cmd, result, func(w io.Writer) { fmt.Fprint(w, result.YAML) })
		},
	}
	cmd.Flags().BoolVar(&world, "world", false, "print a world file: your own services, and a saga across them")
	return cmd
}
