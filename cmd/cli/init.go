package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/study"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [STUDY]",
		Short:   "Print a commented study file to start from, or the file of a built-in study",
		Example: "  morphsim init > study.yaml\n  morphsim init authority",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			result := struct {
				YAML string `json:"yaml"`
			}{study.Starter()}
			if len(args) == 1 {
				if result.YAML, err = (study.Catalogue{Scenarios: catalogueOf(cmd).All()}).Text(args[0]); err != nil {
					return err
				}
			}
			return printResult(cmd, result, func(w io.Writer) { fmt.Fprint(w, result.YAML) })
		},
	}
}
