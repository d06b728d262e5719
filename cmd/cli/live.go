package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/search"
)

const maxAtOnce = 1000

// liveFlags are those of the command.
type liveFlags struct {
	program saga.LiveConfig
	search  search.LiveOptions
	seed    seedFlag
	waive   []string
	corpus  string
	junit   junitFile
	out     failuresFlag
}

func liveCommand() *cobra.Command {
	f := &liveFlags{seed: search.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "live WORLD --run COMMAND",
		Short: "Search a real program in real time, against a world file's owners over HTTP",
		Long: `Start a program with MORPHSIM_URL set, offer it sagas, and strike its calls with faults.
A crash is kill -9 of the program and a restart. A violation is shrunk by trying again.

The exit code is 1 for a violation, and 3 if the program cannot be judged.`,
		Example: "  morphsim live world.yaml --run 'node worker.mjs' --time 1m",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.search.Seed = uint64(f.seed)
			printer := findings.Printer{Program: cmd.Root().Name(), ReplayFlags: []string{"--run", f.program.Command}}
			for _, name := range []string{"startup", "linger"} {
				if flag := cmd.Flag(name); flag.Changed {
					printer.ReplayFlags = append(printer.ReplayFlags, "--"+name, flag.Value.String())
				}
			}
			return conclude(cmd, &f.junit, &printer, func() (*findings.Report, error) { return f.carryOut(cmd, args[0]) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.program.Command, "run", "", "the `COMMAND` that starts the program")
	flags.Var((*decimalFlag)(&f.search.Sagas), "sagas", fmt.Sprintf("how many sagas to offer (default %d, or no limit with --time)", search.DefaultSagas))
	flags.DurationVar(&f.search.Time, "time", 0, "begin no batch of sagas after `D`")
	flags.Var(&f.seed, "seed", "the seed from which the faults follow")
	flags.Var((*decimalFlag)(&f.program.AtOnce), "at-once", fmt.Sprintf("the most sagas in a batch (default %d)", saga.DefaultAtOnce))
	flags.DurationVar(&f.program.Longest, "longest", saga.DefaultLongest, "cap the world's longest delay and outage at `D`")
	addWaits(cmd, &f.program)
	flags.DurationVar(&f.search.ShrinkTime, "shrink-time", search.DefaultShrinkTime, "the time `D` for trying a failure again")
	flags.StringSliceVar(&f.waive, "waive", nil, "hold no saga to an `INVARIANT`; may be repeated")
	flags.StringVar(&f.corpus, "corpus", "", "first try again every saved failure in `DIR`")
	flags.StringVar(&f.junit.path, "junit", "", "also write the result as JUnit XML to `FILE`")
	f.out.add(cmd)
	return cmd
}

// addWaits adds the flags that say how long a live program is waited for.
func addWaits(cmd *cobra.Command, program *saga.LiveConfig) {
	cmd.Flags().DurationVar(&program.Startup, "startup", saga.DefaultStartup, "the time `D` that a live program may take to ask for a saga, and to end its first")
	cmd.Flags().DurationVar(&program.Linger, "linger", saga.DefaultLinger, "the time `D` that a live batch waits for more calls after its last")
}

// prepare returns the world as the program is to play it.
func (f *liveFlags) prepare(cmd *cobra.Command, path string) (*world.Scenario, error) {
	given := cmd.Flags().Changed
	switch {
	case strings.TrimSpace(f.program.Command) == "":
		return nil, errors.New("--run needs the command that starts the program, as in --run 'node worker.mjs'")
	case given("sagas") && f.search.Sagas < 2:
		return nil, errors.New("--sagas must be at least 2, since the first meets no fault")
	case given("at-once") && (f.program.AtOnce < 1 || f.program.AtOnce > maxAtOnce):
		return nil, fmt.Errorf("--at-once %d is out of range; valid values: 1..%d", f.program.AtOnce, maxAtOnce)
	case given("time") && f.search.Time <= 0, slices.Min([]time.Duration{f.program.Longest, f.program.Startup, f.program.Linger, f.search.ShrinkTime}) < time.Millisecond:
		return nil, errors.New("--time, --longest, --startup, --linger and --shrink-time must be at least 1ms")
	}
	written, err := saga.Load(path)
	if err := cmp.Or(err, f.out.validate()); err != nil {
		return nil, err
	}
	waived, err := waiving([]*world.Scenario{written}, f.waive)
	if err != nil {
		return nil, err
	}
	scenario, err := saga.LiveScenario(waived[0])
	if err != nil {
		return nil, err
	}
	return scenario, (&search.Options{Scenario: scenario}).Validate()
}

func (f *liveFlags) carryOut(cmd *cobra.Command, path string) (_ *findings.Report, err error) {
	scenario, err := f.prepare(cmd, path)
	if err != nil {
		return findings.New(nil), err
	}
	program, err := saga.StartLive(cmd.Context(), scenario, f.program)
	if err != nil {
		return findings.New(nil), noVerdict(err)
	}
	saved := &liveTraces{dir: f.out.dir, scenario: scenario}
	defer func() {
		if unjudged := program.Close(); err == nil && unjudged != nil {
			err = noVerdict(unjudged)
		}
		if unsaved := saved.close(err); unsaved != nil {
			err = noVerdict(errors.Join(err, unsaved))
		}
	}()
	var corpus []*search.Replay
	if f.corpus != "" {
		if corpus, err = search.ReplayCorpus(f.corpus, livePlugins(program)); err != nil {
			return findings.New(corpus), replayError(err)
		}
	}
	f.search.Made = saved.add
	result, err := search.Live(cmd.Context(), program, f.search)
	if result == nil {
		return findings.New(corpus), noVerdict(err)
	}
	result.TraceFile = saved.path
	for _, found := range result.Counterexamples() {
		err = errors.Join(err, found.Save(f.out.dir))
	}
	if err != nil {
		err = noVerdict(err)
	}
	return findings.New(corpus, result), err
}

func livePlugins(program *saga.Live) search.Plugins {
	return search.Plugins(scenarios.Catalogue{Scenarios: []*world.Scenario{program.Scenario}, Controllers: []world.Controller{program.Controller}})
}

// replayLive tries a saved failure again with a program.
func replayLive(cmd *cobra.Command, path string, config saga.LiveConfig) (*search.Replay, error) {
	failure, err := search.ReadFailure(path)
	if err != nil {
		return nil, err
	}
	if failure.Controller != saga.LiveName || failure.World == "" {
		return nil, fmt.Errorf("--run is for a failure that live saved, and %s is of the controller %s", path, failure.Controller)
	}
	scenario, err := saga.LiveScenario(&world.Scenario{Name: failure.Scenario, World: failure.World})
	if err != nil {
		return nil, err
	}
	program, err := saga.StartLive(cmd.Context(), scenario, config)
	if err != nil {
		return nil, noVerdict(err)
	}
	replay, err := search.ReplayFile(path, livePlugins(program))
	if late := program.Close(); err == nil && late != nil {
		return nil, noVerdict(late)
	}
	return replay, err
}
