package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/verify/bundle"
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
	waive                      []string
	corpus, shard              string
	independent                bool
	junit                      junitFile
	out                        failuresFlag

	part      bundle.Shard
	catalogue scenarios.Catalogue
	printer   findings.Printer
}

func checkCommand() *cobra.Command {
	c := &check{seed: search.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "check [SCENARIO]",
		Short: "Search random fault schedules for a violation, shrink it and save it",
		Long: `Run a scenario under random faults, and judge every run. A violation is shrunk,
told as a timeline, and saved as a file for "morphsim replay".

SCENARIO is a name or a world file. It is contention by default, and "all" searches every one.
The exit code is 1 for a violation, and 3 if the search is interrupted, a run has
no verdict, or a saved failure no longer applies.`,
		Example: `  morphsim check
  morphsim check mission --controller minimal
  morphsim check mission --exec 'mine=node mine.mjs' --controller mine
  morphsim check --break sealing
  morphsim check --time 1h --seed 20 --shard 0/4
  morphsim check all --time 2m --corpus failures --junit out/check.xml`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.broken, "break", "", "make a fixture break an `ASSUMPTION`: "+assumptionNames()+"; in a world file, OWNER.PROMISE=VALUE")
	flags.Var((*decimalFlag)(&c.runs), "runs", fmt.Sprintf("how many runs to make of each scenario (default %d, or no limit with --time)", search.DefaultRuns))
	flags.DurationVar(&c.time, "time", 0, "search for at most `D` in all, such as 90s or 2m")
	flags.BoolVar(&c.independent, "independent", false, "draw every run at random: try no list of single faults, and vary no run")
	flags.StringVar(&c.shard, "shard", "", "make only part `I/N` of the search, with I from 0; the parts share --runs, and each has all of --time")
	flags.StringVar(&c.corpus, "corpus", "", "first replay every saved failure in `DIR`")
	flags.StringVar(&c.junit.path, "junit", "", "also write the result as JUnit XML to `FILE`")
	c.addSearch(cmd)
	return cmd
}

// addSearch adds the flags that say what is searched, and where its failures go.
func (c *check) addSearch(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&c.controller, "controller", "", "the `NAME` of the controller under test (default: the kernel)")
	flags.StringVar(&c.policy, "policy", "", "the `NAME` of the policy (default: each run draws one)")
	flags.StringSliceVar(&c.waive, "waive", nil, "hold no run to an `INVARIANT`; may be repeated")
	flags.Var(&c.seed, "seed", "the seed from which every run follows")
	c.jobs.add(cmd, runsAtATime)
	c.out.add(cmd)
	c.addExec(cmd)
}

func (c *check) run(cmd *cobra.Command, args []string) error {
	return conclude(cmd, &c.junit, &c.printer, func() (*findings.Report, error) { return c.carryOut(cmd, args) })
}

// conclude carries out a check, reports it in every form, and gives it its exit code.
func conclude(cmd *cobra.Command, junit *junitFile, printer *findings.Printer, carryOut func() (*findings.Report, error)) error {
	if err := junit.begin(); err != nil {
		return err
	}
	report, trouble := carryOut()
	if exitCodeOf(trouble) == exitBadInput {
		return junit.refuse(trouble)
	}
	if trouble != nil {
		report.NoVerdict = messageOf(trouble)
	}
	trouble = errors.Join(trouble, junit.write(*printer, report), printResult(cmd, report, func(w io.Writer) { printer.Print(w, report) }))
	switch {
	case len(report.Violated) > 0:
		return exitError{code: exitFinding, cause: trouble}
	case trouble != nil:
		return noVerdict(trouble)
	case report.Saved(search.Stale) > 0:
		return noVerdict(errors.New("a saved failure no longer applies: mend it or remove it"))
	case report.Saved(search.Unavailable) > 0:
		return noVerdict(errors.New("a saved failure needs code that this program lacks"))
	}
	return nil
}

// carryOut replays the corpus and makes the searches. It reports how far it came, even with an error.
func (c *check) carryOut(cmd *cobra.Command, args []string) (*findings.Report, error) {
	searches, err := c.prepare(cmd, args)
	if err != nil {
		return findings.New(nil), err
	}
	var corpus []*search.Replay
	if cmd.Flags().Changed("corpus") {
		if corpus, err = search.ReplayCorpus(c.corpus, search.Plugins(c.catalogue)); err != nil {
			return findings.New(corpus), replayError(err)
		}
	}
	results, err := c.search(cmd.Context(), searches)
	if err != nil {
		err = noVerdict(err)
	}
	return findings.New(corpus, results...), err
}

// search makes the searches in turn, and saves what each finds. It returns the
// results that it has, even with an error.
func (c *check) search(ctx context.Context, searches []search.Options) (results []*search.Result, trouble error) {
	for _, options := range searches {
		bar := progress{verb: options.Scenario.Name}
		options.Progress, options.ShrinkAll = bar.show, c.junit.path != ""
		result, err := search.Run(ctx, options)
		bar.clear()
		if result != nil {
			results = append(results, result)
			for _, found := range result.Counterexamples() {
				trouble = errors.Join(trouble, found.Save(c.out.dir))
			}
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return results, errors.Join(trouble, err)
		}
	}
	return results, trouble
}
