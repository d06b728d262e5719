package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

type runFlags struct {
	makingFlags
	out, seeds, traces, shard, store string
	dryRun, force                    bool
}

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run STUDY",
		Short: "Run a built-in study or a study file, write its bundle, and print its table and claims",
		Long: "Run a built-in study or a study file, write its bundle, and print its table and claims.\n\n" +
			"On a folder that holds part of the same study, from the same build, it resumes.\n" +
			"A violation is a measurement: the exit code is 1 only if a claim is false.",
		Example: "  morphsim run mission\n  morphsim run study.yaml --seeds 1..1000 --traces failed --out out/wide",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "the bundle's folder `DIR` (default: out/NAME)")
	cmd.Flags().StringVar(&flags.seeds, "seeds", "", "seeds `A..B` in place of the study's; only claims with 'seeds: any' are then evaluated")
	cmd.Flags().StringVar(&flags.traces, "traces", "", "the traces to store, `all|failed|none` (default: the study's, or all)")
	cmd.Flags().StringVar(&flags.shard, "shard", "", "run only part `I/N` of the study, with I from 0")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "check the study and count its cells and runs; write nothing")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace the bundle in the folder")
	cmd.Flags().StringVar(&flags.store, "store", "", "keep journals and heads at `URL`, sqlite:FILE or postgres://USER@HOST/DATABASE (default: in memory)")
	flags.jobs.add(cmd, runsAtATime)
	flags.addExec(cmd)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, name string) error {
	if secretURL.MatchString(f.out) {
		return fmt.Errorf("--out takes a folder, and was given %s", f.out)
	}
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	s, err := f.load(cmd, name, options.Names())
	if err != nil {
		return err
	}
	if program, idle := f.idle(s.Uses); idle {
		fmt.Fprintf(cmd.ErrOrStderr(), "morphsim: %s is not run, since the study lists it under neither controllers nor policies\n", program)
	}
	// An empty value is refused: it is what an unset variable in a job script gives.
	if cmd.Flags().Changed("shard") {
		if options.Shard, err = bundle.ParseShard(f.shard); err != nil {
			return err
		}
	}
	if f.dryRun {
		size := sizeOf(s, options.Shard)
		return printResult(cmd, size, func(w io.Writer) { size.printAxes(w) })
	}
	dir := f.out
	if !cmd.Flags().Changed("out") {
		dir = defaultFolder(s, options.Shard)
	}
	if cmd.Flags().Changed("store") {
		store, err := openStore(cmd.Context(), f.store)
		if err != nil {
			return err
		}
		defer store.Close() //nolint:errcheck // Every write is already durable.
		options.Extensions = append(options.Extensions, runner.WithStore(store.Namespace))
	}
	bar := &progress{verb: "running"}
	options.Force, options.Progress = f.force, bar.show
	options.Discarded = func(damage *bundle.Damage) {
		fmt.Fprintf(cmd.ErrOrStderr(), "morphsim: %s: %v; the runs from there on are made again\n", dir, damage)
	}
	b, err := runner.Run(cmd.Context(), s, dir, options)
	bar.clear()
	if err != nil {
		return stopped(err, dir, f.force)
	}
	return printSummary(cmd, b, bar.resumed)
}

func (f *runFlags) load(cmd *cobra.Command, name string, catalogue study.Catalogue) (*study.Study, error) {
	s, err := loadStudy(cmd.Context(), name, catalogue)
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("seeds") {
		seeds, err := study.ParseSeeds(f.seeds)
		if err == nil {
			err = s.SetSeeds(seeds)
		}
		if err != nil {
			return nil, fmt.Errorf("--seeds: %w", err)
		}
	}
	if cmd.Flags().Changed("traces") {
		if s.Traces, err = study.ParseKeep(f.traces); err != nil {
			return nil, fmt.Errorf("--traces: %w", err)
		}
	}
	return s, nil
}

var notPlain = regexp.MustCompile(`[^\pL\pN_-]+`)

// defaultFolder keeps only the letters and digits of a name, which is the user's text and no path.
func defaultFolder(s *study.Study, shard bundle.Shard) string {
	name := strings.Trim(fmt.Sprintf("%.48s", notPlain.ReplaceAllString(s.Name, "-")), "-")
	if name == "" {
		name = "study"
	}
	if !shard.Whole() {
		name += "-shard-" + strings.Replace(shard.String(), "/", "-of-", 1)
	}
	return filepath.Join("out", name)
}

// stopped gives an error from writing a bundle its exit code, and says how to go on.
func stopped(err error, dir string, forced bool) error {
	if _, refused := errors.AsType[*bundle.Refusal](err); refused {
		return err
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	command := "the same command"
	if forced {
		command += " without --force"
	}
	return noVerdict(fmt.Errorf("%w\n%s is unfinished; %s resumes it", err, dir, command))
}
