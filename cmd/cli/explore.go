package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/explore"
	"github.com/morphsim/morphsim/verify/search"
)

// An exploration is what explore prints.
type exploration struct {
	*explore.Result
	FailureFile *string `json:"failure_file"`

	failure *search.Replay
	program string
}

// exploreFlags are the flags that name something, which a catalogue must find.
type exploreFlags struct {
	controller    string
	params, waive []string
}

func exploreCommand() *cobra.Command {
	options := explore.Options{Bounds: explore.Paper(), MaxStates: explore.DefaultMaxStates}
	var out failuresFlag
	var named exploreFlags
	var jobs jobsFlag
	cmd := &cobra.Command{
		Use:   "explore [SCENARIO]",
		Short: "Try every interleaving of a small world, within bounds",
		Long: `Take a scenario through every interleaving, within bounds on faults, and hold it to
its invariants and its TLA+ specs. A counterexample is told as a timeline, and saved
as a file for "morphsim replay".

The default is the program's own first scenario, or else rivals: the real kernel in
the paper's scope, where every state must also have a way to close. --proposals,
--epochs, --irreversible, --notices, --expiry, --withdrawals, --late-jobs and
--journal-faults are for rivals. The result is the same at any --jobs.

The exit code is 1 for a violation, and 3 if the search is interrupted or passes its
state limit.`,
		Example: `  morphsim explore
  morphsim explore --proposals 3
  morphsim explore --losses 0 --epochs 2
  morphsim explore --losses 0 --crashes 1 --duplicates 1 --early-timeouts 1
  morphsim explore --break sealing
  morphsim explore contention --controller minimal --param epochs=1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(jobs.validate(cmd), named.find(cmd, args, &options)); err != nil {
				return err
			}
			if options.Jobs = jobs.count; cmd.Flags().Changed("epochs") && options.Bounds.Epochs < 1 {
				return errors.New("--epochs must be at least 1")
			}
			return runExplore(cmd, options, out)
		},
	}
	flags, bounds := cmd.Flags(), &options.Bounds
	flags.Var((*decimalFlag)(&bounds.Proposals), "proposals", "how many proposals race for the head, from 1 to 4")
	flags.Var((*decimalFlag)(&bounds.Epochs), "epochs", "how often the head moves, from 1 to 3; each later epoch has one proposal (default 1)")
	flags.BoolVar(&bounds.Irreversible, "irreversible", false, "give each plan a step that cannot be undone")
	flags.Var((*decimalFlag)(&bounds.Losses), "losses", "the most messages that are lost")
	flags.Var((*decimalFlag)(&bounds.Duplicates), "duplicates", "the most messages that arrive twice")
	flags.Var((*decimalFlag)(&bounds.Crashes), "crashes", "the most crashes of a volatile process")
	flags.Var((*decimalFlag)(&bounds.EarlyTimeouts), "early-timeouts", "the most timeouts that fire ahead of a message in flight")
	flags.BoolVar(&bounds.Notices, "notices", false, "tell the losers that the head moved")
	flags.BoolVar(&bounds.Expiry, "expiry", false, "let the proposals expire, at any moment")
	flags.BoolVar(&bounds.Withdrawals, "withdrawals", false, "let each proposal be told to retire, at any moment")
	flags.BoolVar(&bounds.LateJobs, "late-jobs", false, "have a client submit jobs that race the fence")
	flags.BoolVar(&bounds.JournalFaults, "journal-faults", false, "treat journal reads and writes as messages, not as part of their step")
	flags.StringVar((*string)(&options.Break), "break", "", "make a fixture break an `ASSUMPTION`, and turn on what that needs to show: "+assumptionNames())
	flags.Var((*decimalFlag)(&options.MaxStates), "max-states", "give up, with no verdict, past this many states")
	flags.StringVar(&named.controller, "controller", "", "the `NAME` of the controller under test (default: the scenario's last)")
	flags.StringArrayVar(&named.params, "param", nil, "give a param a value, as `NAME=N`; may be repeated")
	flags.StringSliceVar(&named.waive, "waive", nil, "hold no run to an `INVARIANT`; may be repeated")
	jobs.add(cmd, runsAtATime)
	out.add(cmd)
	return cmd
}

// find looks up the scenario, and what the flags name in it.
func (f *exploreFlags) find(cmd *cobra.Command, args []string, options *explore.Options) error {
	catalogue, name := catalogueOf(cmd), explore.Scenario
	if len(args) > 0 {
		name = args[0]
	} else if len(catalogue.Scenarios) > 0 {
		name = catalogue.Scenarios[0].Name
	}
	scenario, err := catalogue.Scenario(name)
	if err != nil {
		return err
	}
	waived, err := waiving([]*world.Scenario{scenario}, f.waive)
	if err != nil {
		return err
	}
	if options.Scenario = waived[0]; !options.Scenario.Reduces() && !cmd.Flags().Changed("proposals") {
		options.Bounds.Proposals = 0
	}
	if options.Params, err = paramsOf(scenario, f.params); err == nil && f.controller != "" {
		options.Controller, err = catalogue.Controller(scenario, f.controller)
	}
	for _, pair := range [][2]string{
		{"proposals", "proposals"}, {"epochs", "epochs"}, {"irreversible", "irreversible"}, {"notices", "notices"}, {"withdrawals", "withdraws"}, {"late-jobs", "late_jobs"},
	} {
		if _, given := options.Params[world.ParamName(pair[1])]; given && cmd.Flags().Changed(pair[0]) {
			return fmt.Errorf("--%s and --param %s set the same thing; give one", pair[0], pair[1])
		}
	}
	return err
}

func paramsOf(scenario *world.Scenario, given []string) (world.Params, error) {
	params := world.Params{}
	for _, text := range given {
		name, value, _ := strings.Cut(text, "=")
		param, err := world.Find("param", name, scenario.Params, func(p world.Param) string { return string(p.Name) })
		if _, twice := params[param.Name]; twice {
			err = fmt.Errorf("%s is given twice", name)
		} else if err == nil && param.Words != nil {
			params[param.Name], err = param.Words.Parse(value)
		} else if err == nil {
			if params[param.Name], err = strconv.ParseInt(value, 10, 64); err != nil {
				err = errors.New("want NAME=N, with a whole number")
			}
		}
		if err != nil {
			return nil, fmt.Errorf("--param %s: %w", text, err)
		}
	}
	return params, nil
}

func runExplore(cmd *cobra.Command, options explore.Options, out failuresFlag) error {
	if options.MaxStates < 1 {
		return errors.New("--max-states must be at least 1")
	}
	if err := errors.Join(options.Validate(), out.validate()); err != nil {
		return err
	}
	bar := progress{verb: "explore", unit: "states"}
	bar.show(0, -1)
	options.Progress = func(states int) { bar.show(states, -1) }
	result, trouble := explore.Run(cmd.Context(), options)
	if bar.clear(); result == nil {
		return trouble
	}
	e := exploration{Result: result, program: cmd.Root().Name()}
	if result.Counterexample != nil {
		trouble = errors.Join(trouble, e.save(out.dir))
	}
	if errors.Is(trouble, explore.ErrStateLimit) {
		trouble = fmt.Errorf("%w: narrow the bounds, or raise --max-states", trouble)
	} else if trouble != nil && cmd.Context().Err() != nil {
		trouble = errors.New("interrupted")
	}
	switch trouble = errors.Join(trouble, printResult(cmd, e, e.print)); {
	case result.Violated != nil:
		return exitError{code: exitFinding, cause: trouble}
	case trouble != nil:
		return noVerdict(trouble)
	}
	return nil
}

func (e *exploration) save(dir string) (err error) {
	if e.failure, err = e.Counterexample.Capture(); err != nil {
		return err
	}
	if err = e.failure.Save(dir); err == nil {
		e.FailureFile = &e.failure.File
	}
	return err
}

func (e *exploration) print(w io.Writer) {
	findings.Printer{Program: e.program}.PrintExploration(w, e.Result, e.failure)
}
