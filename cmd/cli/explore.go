package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/verify/explore"
	"github.com/morphsim/morphsim/verify/search"
)

// An exploration is what explore prints.
type exploration struct {
	*explore.Result
	FailureFile *string `json:"failure_file"`

	failure *search.Replay
}

func exploreCommand() *cobra.Command {
	options := explore.Options{Bounds: explore.Paper(), MaxStates: explore.DefaultMaxStates}
	var out failuresFlag
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Visit every state of the real kernel within bounds",
		Long: `Take the real kernel through every interleaving of a few rival proposals, within
bounds on faults. Every step is held to the invariants and to the TLA+ specs, and
every state must have a way to close. A shortest counterexample is told as a
timeline, and saved as a file for "morphsim replay".

The default is the paper's scope, with one lost message. The exit code is 1 for a
violation, and 3 if the search is interrupted or passes its state limit.`,
		Example: `  morphsim explore
  morphsim explore --proposals 3
  morphsim explore --losses 0 --crashes 1 --duplicates 1 --early-timeouts 1
  morphsim explore --break sealing`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runExplore(cmd, options, out) },
	}
	flags, bounds := cmd.Flags(), &options.Bounds
	flags.Var((*decimalFlag)(&bounds.Proposals), "proposals", "how many proposals race for the head, from 1 to 4")
	flags.Var((*decimalFlag)(&bounds.Losses), "losses", "the most messages that are lost")
	flags.Var((*decimalFlag)(&bounds.Duplicates), "duplicates", "the most messages that arrive twice")
	flags.Var((*decimalFlag)(&bounds.Crashes), "crashes", "the most crashes of a coordinator")
	flags.Var((*decimalFlag)(&bounds.EarlyTimeouts), "early-timeouts", "the most timeouts that fire while a request or its reply is in flight")
	flags.BoolVar(&bounds.Notices, "notices", false, "tell the losers that the head moved")
	flags.BoolVar(&bounds.Expiry, "expiry", false, "let the proposals expire, at any moment")
	flags.BoolVar(&bounds.Withdrawals, "withdrawals", false, "let each proposal be told to retire, at any moment")
	flags.BoolVar(&bounds.LateJobs, "late-jobs", false, "have a client submit jobs that race the fence")
	flags.BoolVar(&bounds.JournalFaults, "journal-faults", false, "treat journal reads and writes as messages, not as part of their step")
	flags.StringVar((*string)(&options.Break), "break", "", "make a fixture break an `ASSUMPTION`, and turn on what that needs to show: "+assumptionNames())
	flags.Var((*decimalFlag)(&options.MaxStates), "max-states", "give up, with no verdict, past this many states")
	out.add(cmd)
	return cmd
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
	bar.clear()
	e := exploration{Result: result}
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
	fmt.Fprintf(w, "bounds    %s\n", e.Bounds)
	if e.Break != "" {
		fmt.Fprintf(w, "broken    %s\n", e.Break)
	}
	fmt.Fprintf(w, "searched  %d states, %d steps, depth %d\n", e.States, e.Steps, e.Depth)
	if len(e.Specs) > 0 {
		fmt.Fprintf(w, "held to   the invariants, and %s\n", strings.Join(e.Specs, " and "))
	}
	if e.ModelStates > 0 {
		fmt.Fprintf(w, "reached   %d of %d states of Supersession\n", e.ModelStatesReached, e.ModelStates)
	}
	for _, state := range e.Unreached {
		fmt.Fprintf(w, "  not reached: %s\n", state)
	}
	switch fmt.Fprintln(w); {
	case e.failure != nil:
		findings.Printer{}.PrintFailure(w, e.failure, fmt.Sprintf("It shows at step %d of the search, and within these bounds no sooner", e.Counterexample.Steps))
	case e.Counterexample != nil:
		fmt.Fprintln(w, e.Counterexample.Violation)
	case !e.Complete:
		fmt.Fprintln(w, "No verdict: the search was cut short.")
	case e.Break != "":
		fmt.Fprintf(w, "The search is complete, and the invariant that rests on %s holds within these bounds.\n", e.Break)
	default:
		fmt.Fprintln(w, "The search is complete. Within these bounds nothing is violated, and every state can close.")
	}
}
