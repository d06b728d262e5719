package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/verify/assumptions"
	"github.com/morphsim/morphsim/verify/search"
)

// assumptionsCommand shares with check all that chooses a search.
func assumptionsCommand() *cobra.Command {
	c := &check{seed: search.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "assumptions WORLD",
		Short: "Find which promises a controller relies on, and by what margin",
		Long: `Break one promise at a time, while the controller is still told that it holds, and search.
For a duration, also find the weakest value that stays clean. If the controller fails with
every promise kept, find which single stronger one would mend it. The answer is Markdown.

WORLD is a world file or a scenario. The exit code is 1 if the controller fails with every
promise kept, and 3 if a search is interrupted or a run has no verdict.`,
		Example: `  morphsim assumptions world.yaml
  morphsim assumptions world.yaml --exec 'mine=node mine.mjs' --controller mine
  morphsim assumptions contention`,
		Args: cobra.ExactArgs(1),
		RunE: c.runAssumptions,
	}
	flags := cmd.Flags()
	flags.Var((*decimalFlag)(&c.runs), "runs", fmt.Sprintf("how many runs to make in each search (default %d)", search.DefaultRuns))
	c.addSearch(cmd)
	return cmd
}

func (c *check) runAssumptions(cmd *cobra.Command, args []string) error {
	if !saga.IsPath(args[0]) { // "all" is no choice here
		if _, err := catalogueOf(cmd).Named(args[0]); err != nil {
			return fmt.Errorf("%w, FILE.yaml", err)
		}
	}
	searches, err := c.prepare(cmd, args)
	if err != nil {
		return err
	}
	s, bar := searches[0], progress{verb: searches[0].Scenario.Name, unit: "promises"}
	result, trouble := assumptions.Run(cmd.Context(), assumptions.Options{
		Scenario: s.Scenario, Controller: s.Controller, Policy: s.Policy, Seed: s.Seed, Runs: s.Runs, Jobs: s.Jobs, Progress: bar.show,
	})
	if bar.clear(); result == nil {
		return trouble
	}
	if trouble = errors.Join(trouble, result.Save(c.out.dir)); result.NoVerdict != "" {
		result.NoVerdict = messageOf(trouble)
	}
	trouble = errors.Join(trouble, printResult(cmd, result, func(w io.Writer) { c.printer.PrintAssumptions(w, result) }))
	switch {
	case result.AsWritten.Invariant != "":
		return exitError{code: exitFinding, cause: trouble}
	case trouble != nil:
		return noVerdict(trouble)
	}
	return nil
}
