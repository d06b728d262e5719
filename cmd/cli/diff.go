package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

func diffCommand() *cobra.Command {
	var flags makingFlags
	var run string
	cmd := &cobra.Command{
		Use:   "diff DIR DIR",
		Short: "Compare two bundles: their studies and builds, then their cells and metrics, or one run's events",
		Long: "Compare two bundles: their studies and builds, then their cells and metrics, or one run's events.\n\n" +
			"The exit code is 1 if any result differs.",
		Example: "  morphsim diff out/mission out/tight\n  morphsim diff out/mission out/tight --run fixed/burst/none/101",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			var bundles [2]*bundle.Bundle
			for i, dir := range dirs {
				if bundles[i], err = openBundle(cmd, dir); err != nil {
					return err
				}
			}
			if cmd.Flags().Changed("run") {
				return diffRun(cmd, bundles[0], bundles[1], run, options)
			}
			return diffBundles(cmd, bundles[0], bundles[1])
		},
	}
	cmd.Flags().StringVar(&run, "run", "", "show the first event at which this `RUN` of the first bundle differs")
	flags.addExec(cmd)
	return cmd
}

func diffBundles(cmd *cobra.Command, first, second *bundle.Bundle) error {
	d, err := bundle.Compare(cmd.Context(), first, second)
	if err != nil {
		return err
	}
	err = printResult(cmd, d, func(w io.Writer) {
		printCauses(w, d.Causes)
		fmt.Fprintf(w, "Runs: %s compared, %s changed", grouped(int64(d.Compared)), grouped(int64(d.Changed)))
		if d.OnlyFirst+d.OnlySecond > 0 {
			fmt.Fprintf(w, "; %s only in %s, %s only in %s", grouped(int64(d.OnlyFirst)), first.Dir, grouped(int64(d.OnlySecond)), second.Dir)
		}
		fmt.Fprintln(w)
		printMetricChanges(w, "  ", d.Metrics)
		printCellChanges(w, d)
		if !d.Differs() {
			fmt.Fprintln(w, "No result differs.")
		}
	})
	if err == nil && d.Differs() {
		return errFinding
	}
	return err
}

func printCauses(w io.Writer, causes bundle.Causes) {
	section := func(title string, lines []string) {
		if len(lines) == 0 {
			fmt.Fprintf(w, "%s: the same\n", title)
			return
		}
		fmt.Fprintf(w, "%s:\n", title)
		for _, line := range lines {
			fmt.Fprintln(w, " ", line)
		}
	}
	section("Study", causes.Study)
	section("Build", causes.Build)
}

func printMetricChanges(w io.Writer, indent string, metrics []bundle.MetricChange) {
	for _, m := range metrics {
		fmt.Fprintf(w, "%s%s: changed in %s", indent, m.Name, counted(m.Runs, "run"))
		if !m.Text {
			fmt.Fprintf(w, ", sum %s -> %s", grouped(m.First), grouped(m.Second))
		}
		fmt.Fprintln(w)
	}
}

// printCellChanges lists the cells in which a metric changed, or if there is none, those in which a trace did.
func printCellChanges(w io.Writer, d bundle.Diff) {
	const shown = 50
	if d.ChangedCells == 0 {
		return
	}
	fmt.Fprintf(w, "Cells: %s changed\n", grouped(int64(d.ChangedCells)))
	listed := 0
	for _, cell := range d.Cells {
		if listed == shown || len(cell.Metrics) == 0 && len(d.Metrics) > 0 {
			continue
		}
		listed++
		fmt.Fprintf(w, "  %s: %d of %s, such as %s\n", cell.Cell, cell.Changed, counted(cell.Compared, "run"), cell.Example)
		printMetricChanges(w, "    ", cell.Metrics)
	}
	if rest := d.ChangedCells - listed; rest > 0 && listed < shown && d.ChangedCells == len(d.Cells) {
		fmt.Fprintf(w, "  and %s in which only traces changed\n", counted(rest, "cell"))
	} else if rest > 0 {
		fmt.Fprintf(w, "  and %s more; --json lists up to 10,000\n", grouped(int64(rest)))
	}
	fmt.Fprintln(w, "Add --run RUN to see the first event at which a run differs.")
}

func diffRun(cmd *cobra.Command, first, second *bundle.Bundle, id string, options runner.Options) error {
	run, err := first.Study.Find(id)
	if err != nil {
		return err
	}
	d, err := runner.CompareRun(cmd.Context(), first, second, run, options)
	if err != nil {
		return unreadRun(err)
	}
	err = printResult(cmd, d, func(w io.Writer) {
		printCauses(w, d.Causes)
		fmt.Fprintf(w, "Run: %s", d.First)
		if d.Second != d.First {
			fmt.Fprintf(w, " -> %s", d.Second)
		}
		fmt.Fprintln(w)
		for _, line := range d.Metrics {
			fmt.Fprintln(w, " ", line)
		}
		printEventChange(w, "The first differing event", d.Event)
		printEventChange(w, "The first of another kind, actor or time", d.Course)
		if !d.Differs() {
			fmt.Fprintln(w, "No result differs.")
		}
	})
	if err == nil && d.Differs() {
		return errFinding
	}
	return err
}

func printEventChange(w io.Writer, title string, change *runner.EventChange) {
	if change == nil {
		return
	}
	fmt.Fprintf(w, "%s is number %d:\n", title, change.Number)
	for i, event := range []*trace.Event{change.First, change.Second} {
		line := []byte("(the trace has ended)")
		if event != nil {
			line = event.AppendJSON(nil)
		}
		fmt.Fprintf(w, "  %c %s\n", "-+"[i], line)
	}
}
