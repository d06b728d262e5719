package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/verify/search"
)

// A check holds the flags of the command.
type check struct {
	execFlags
	controller, policy, broken string
	seed                       seedFlag
	runs                       int
	jobs                       jobsFlag
	time                       time.Duration
	corpus, junit              string
	out                        failuresFlag

	plugins search.Plugins
	printer findings.Printer
}

func checkCommand() *cobra.Command {
	c := &check{seed: search.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "check [SCENARIO]",
		Short: "Search random fault schedules for a violation, shrink it and save it",
		Long: `Run a scenario under random faults, and judge every run. A violation is shrunk,
told as a timeline, and saved as a file for "morphsim replay".

SCENARIO is contention by default, and "all" searches every one.
The exit code is 1 for a violation, and 3 if the search is interrupted or a saved
failure no longer applies.`,
		Example: `  morphsim check
  morphsim check mission --controller minimal
  morphsim check mission --exec 'mine=node mine.mjs' --controller mine
  morphsim check --break sealing
  morphsim check all --time 2m --corpus failures --junit out/check.xml`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.controller, "controller", "", "the `NAME` of the controller under test (default: the kernel)")
	flags.StringVar(&c.policy, "policy", "", "the `NAME` of the policy (default: each run draws one)")
	flags.StringVar(&c.broken, "break", "", "make a fixture break an `ASSUMPTION`: "+assumptionNames())
	flags.Var(&c.seed, "seed", "the seed from which every run follows")
	flags.Var((*decimalFlag)(&c.runs), "runs", fmt.Sprintf("how many runs to make of each scenario (default %d, or no limit with --time)", search.DefaultRuns))
	flags.DurationVar(&c.time, "time", 0, "search for at most `D` in all, such as 90s or 2m")
	flags.StringVar(&c.corpus, "corpus", "", "first replay every saved failure in `DIR`")
	flags.StringVar(&c.junit, "junit", "", "also write the result as JUnit XML to `FILE`")
	c.jobs.add(cmd)
	c.out.add(cmd)
	c.addExec(cmd)
	return cmd
}

func (c *check) run(cmd *cobra.Command, args []string) error {
	if err := c.validate(cmd); err != nil {
		return err
	}
	if err := c.plugIn(cmd); err != nil {
		return err
	}
	searches, err := c.searches(args)
	if err != nil {
		return err
	}
	var corpus []*search.Replay
	if cmd.Flags().Changed("corpus") {
		if corpus, err = search.ReplayCorpus(c.corpus, c.plugins); err != nil {
			return replayError(err)
		}
	}
	results, trouble := c.search(cmd.Context(), searches)
	report := findings.New(corpus, results...)
	if len(results) > 0 || corpus != nil {
		printed := printResult(cmd, report, func(w io.Writer) { c.printer.Print(w, report) })
		trouble = errors.Join(trouble, printed, c.writeJUnit(report))
	}
	switch {
	case len(report.Violated) > 0:
		return exitError{code: exitFinding, cause: trouble}
	case trouble != nil:
		return noVerdict(trouble)
	case report.Saved(search.Stale) > 0:
		return noVerdict(errors.New("a saved failure no longer applies: mend it or remove it"))
	}
	return nil
}

// search makes the searches in turn, and saves what each finds. It returns the
// results that it has, even with an error.
func (c *check) search(ctx context.Context, searches []search.Options) (results []*search.Result, trouble error) {
	for _, options := range searches {
		bar := progress{verb: options.Scenario.Name}
		options.Progress = bar.show
		result, err := search.Run(ctx, options)
		bar.clear()
		if err != nil {
			return results, errors.Join(trouble, err)
		}
		results = append(results, result)
		if found := result.Counterexample(); found != nil {
			trouble = errors.Join(trouble, found.Save(c.out.dir))
		}
		if result.Interrupted {
			return results, errors.Join(trouble, errors.New("interrupted"))
		}
	}
	return results, trouble
}

func (c *check) writeJUnit(report *findings.Report) error {
	if c.junit == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.junit), 0o777); err != nil {
		return err
	}
	return os.WriteFile(c.junit, c.printer.JUnit(report), 0o666)
}
