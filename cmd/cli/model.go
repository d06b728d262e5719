package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/tla"
)

type modelFlags struct {
	config, engine, itf  string
	library              []string
	maxStates, maxMemory int
	jobs                 jobsFlag
}

const maxMebibytes = 1 << 20

type modelChecker func(context.Context, tla.Files) (tla.Result, error)

func modelCommand() *cobra.Command {
	flags := modelFlags{maxStates: tla.DefaultMaxStates, maxMemory: tla.DefaultMaxMemory >> 20}
	cmd := &cobra.Command{
		Use:   "model [SPEC.tla]",
		Short: "Model-check a TLA+ spec, or all of the project's own",
		Long: "Model-check a TLA+ spec. With no argument, check each of the project's own\n" +
			"configurations against its expected verdict and against TLC's recorded result.\n\n" +
			"The exit code is 1 for a violation or an unexpected verdict, and 3 if the search passes\n" +
			"a limit or TLC is missing.",
		Example: "  morphsim model\n  morphsim model Lock.tla --config small.cfg",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := flags.run(cmd, args)
			if errors.Is(err, tla.ErrNoVerdict) {
				return noVerdict(err)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&flags.config, "config", "", "the configuration `FILE` (default: the spec's name with .cfg)")
	cmd.Flags().StringVar(&flags.engine, "engine", "embedded", "embedded, or tlc to run the jar that "+tla.JarVariable+" names")
	cmd.Flags().Var((*decimalFlag)(&flags.maxStates), "max-states", "give up, with no verdict, past this many states (embedded engine)")
	cmd.Flags().Var((*decimalFlag)(&flags.maxMemory), "max-memory", "give up, with no verdict, past this many MiB of values (embedded engine)")
	cmd.Flags().StringArrayVar(&flags.library, "library", nil, "a `FOLDER` of modules, searched after the spec's own; may be repeated")
	cmd.Flags().StringVar(&flags.itf, "itf", "", "write any counterexample to this `FILE`, as ITF JSON")
	flags.jobs.add(cmd, "workers search, in the embedded engine")
	return cmd
}

func (f modelFlags) run(cmd *cobra.Command, args []string) error {
	for _, name := range []string{"config", "library", "itf"} {
		if len(args) == 0 && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s needs a spec", name)
		}
	}
	for _, folder := range f.library {
		if _, err := os.ReadDir(folder); err != nil {
			return fmt.Errorf("--library: %w", err)
		}
	}
	if len(args) == 1 && filepath.Ext(args[0]) == ".cfg" {
		return fmt.Errorf("%s is a configuration; name its spec, and give this with --config", args[0])
	}
	if extension := filepath.Ext(f.itf); strings.EqualFold(extension, ".tla") || strings.EqualFold(extension, ".cfg") {
		return fmt.Errorf("--itf %s would be written over; give a name such as trace.itf.json", f.itf)
	}
	check, err := f.checker(cmd)
	if err = cmp.Or(err, destination("--itf", f.itf, false)); err != nil {
		return err
	}
	if len(args) == 0 {
		return checkOwnModels(cmd, check)
	}
	files, err := tla.ReadFiles(args[0], f.config)
	if err != nil {
		return err
	}
	files.Library = tla.Folders(append([]string{filepath.Dir(args[0])}, f.library...)...)
	result, err := check(cmd.Context(), files)
	if err != nil {
		return err
	}
	if result.Violated == tla.Holds && result.Distinct == 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "morphsim: warning: %s has no initial state under %s, so only its assumptions were checked\n", files.Spec.Name, files.Config.Name)
	}
	if err := printResult(cmd, result, func(w io.Writer) { printModelResult(w, files, result) }); err != nil {
		return err
	}
	if err := f.writeITF(files.Spec.Name, result); err != nil {
		return noVerdict(fmt.Errorf("--itf: %w", err))
	}
	if result.Violated == tla.Holds {
		return nil
	}
	return errFinding
}

// writeITF leaves no earlier counterexample in place of a spec that holds.
func (f modelFlags) writeITF(spec string, result tla.Result) error {
	if f.itf == "" {
		return nil
	}
	if result.Violated == tla.Holds {
		if info, err := os.Lstat(f.itf); err == nil && info.Mode().IsRegular() {
			return os.Remove(f.itf)
		}
		return nil
	}
	trace, err := result.ITF(spec)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(f.itf), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(f.itf, trace, 0o666)
}

func (f modelFlags) checker(cmd *cobra.Command) (modelChecker, error) {
	if err := f.jobs.validate(cmd); err != nil {
		return nil, err
	}
	switch {
	case f.maxStates < 1:
		return nil, errors.New("--max-states must be at least 1")
	case f.maxMemory < 1 || f.maxMemory > maxMebibytes:
		return nil, fmt.Errorf("--max-memory must be from 1 to %d MiB", maxMebibytes)
	case f.engine == "tlc" && cmd.Flags().Changed("max-states"):
		return nil, errors.New("--max-states is for the embedded engine; bound TLC with a CONSTRAINT")
	case f.engine == "tlc" && cmd.Flags().Changed("max-memory"):
		return nil, errors.New("--max-memory is for the embedded engine; bound TLC with a CONSTRAINT")
	case f.engine == "tlc" && cmd.Flags().Changed("jobs"):
		return nil, errors.New("--jobs is for the embedded engine; TLC runs with one worker")
	case f.engine == "tlc":
		tlc, err := tla.FindTLC()
		return tlc.Check, err
	case f.engine != "embedded":
		return nil, fmt.Errorf("--engine is %q, and must be embedded or tlc", f.engine)
	}
	return f.checkEmbedded, nil
}

// checkEmbedded does not wait for a check that is interrupted, since compiling takes no context.
func (f modelFlags) checkEmbedded(ctx context.Context, files tla.Files) (tla.Result, error) {
	var result tla.Result
	done := make(chan error, 1)
	go func() {
		model, err := tla.Compile(files)
		if err == nil {
			result, err = model.Check(ctx, tla.Options{MaxStates: f.maxStates, MaxMemory: int64(f.maxMemory) << 20, Workers: f.jobs.count})
		}
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return tla.Result{}, ctx.Err()
	}
}

// printModelResult shows the first state of a counterexample whole, and then what each step changes.
func printModelResult(w io.Writer, files tla.Files, result tla.Result) {
	var before map[string]string
	for i, step := range result.Counterexample {
		fmt.Fprintf(w, "%3d  %s\n", i+1, step.Action)
		for _, variable := range slices.Sorted(maps.Keys(step.State)) {
			if step.State[variable] != before[variable] {
				fmt.Fprintf(w, "       %s = %s\n", variable, step.State[variable])
			}
		}
		before = step.State
	}
	switch {
	case result.Loop == 0:
	case result.Loop == len(result.Counterexample):
		fmt.Fprintf(w, "     loop: state %d repeats for ever\n", result.Loop)
	default:
		fmt.Fprintf(w, "     loop: back to state %d, for ever\n", result.Loop)
	}
	if result.Assertion != "" {
		fmt.Fprintln(w, result.Assertion)
	}
	fmt.Fprintf(w, "%s under %s %s\n", files.Spec.Name, files.Config.Name, result.Violated)
	fmt.Fprintf(w, "%d distinct states, %d generated, depth %d (%s)\n", result.Distinct, result.Generated, result.Depth, result.Checker)
}

func checkOwnModels(cmd *cobra.Command, check modelChecker) error {
	configurations, err := tla.Configurations()
	if err != nil {
		return err
	}
	var outcomes []tla.Outcome
	for _, c := range configurations {
		result, err := check(cmd.Context(), c.Files)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		outcomes = append(outcomes, c.Judge(result))
	}
	if err := printResult(cmd, outcomes, func(w io.Writer) { printModelOutcomes(w, outcomes) }); err != nil {
		return err
	}
	if slices.ContainsFunc(outcomes, func(o tla.Outcome) bool { return !o.OK }) {
		return errFinding
	}
	return nil
}

func printModelOutcomes(w io.Writer, outcomes []tla.Outcome) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "configuration\tdistinct\tgenerated\tdepth\tverdict\texpected\trecorded TLC")
	for _, o := range outcomes {
		expected := "yes"
		if o.Violated != o.Expected {
			expected = "NO: " + o.Expected.String()
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\t%s\t%s\n", o.Name, o.Distinct, o.Generated, o.Depth, o.Violated, expected, o.RecordedTLC)
	}
	_ = table.Flush()
	if checker := outcomes[0].Checker; checker == tla.Embedded {
		fmt.Fprintln(w, "Checked by the embedded checker. TLC was not run; --engine tlc runs it.")
	} else {
		fmt.Fprintf(w, "Checked by %s.\n", checker)
	}
}
