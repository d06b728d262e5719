package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
)

type replayFlags struct {
	makingFlags
	recorded bool
	live     saga.LiveConfig
}

func replayCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "replay {DIR RUN | FILE}",
		Short: "Make one run of a bundle, or a saved failure, again and show its timeline",
		Long: "Make one run of a bundle again, or read it as stored, and show its timeline.\n\n" +
			"RUN is an id from the first column of runs.csv. With --json the result holds the whole trace.\n" +
			"The exit code is 1 if the run, made again, is not the one that the bundle recorded.\n\n" +
			"FILE is a failure that check or explore saved. The exit code is then 1 if the failure is\n" +
			"reproduced, 0 if it is fixed, and 3 if the file no longer applies.",
		Example: "  morphsim replay out/mission durable/burst/lost_ack/124\n  morphsim replay out/failures/FILE.yaml",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return flags.replayFile(cmd, args[0])
			}
			return flags.replayRun(cmd, args[0], args[1])
		},
	}
	cmd.Flags().BoolVar(&flags.recorded, "recorded", false, "show the bundle's stored trace, and make nothing again")
	cmd.Flags().StringVar(&flags.live.Command, "run", "", "the `COMMAND` that starts the program, for a failure that live saved")
	addWaits(cmd, &flags.live)
	flags.addExec(cmd)
	return cmd
}

// missingRun answers a folder that comes with no run.
func missingRun(cmd *cobra.Command, dir string) error {
	b, err := readBundle(cmd, dir)
	if err != nil {
		return err
	}
	for row, err := range b.Rows() {
		if err == nil {
			return fmt.Errorf("name a run of %s from the first column of its runs.csv, such as %s", dir, row.ID)
		}
	}
	return fmt.Errorf("%s holds no run to replay", dir)
}

// A replayedRun is the result of replaying a run of a bundle.
type replayedRun struct {
	Run    string `json:"run"`
	Digest string `json:"trace_digest"`
	// Assessment says how the run is not what its row says.
	runner.Assessment
	Metrics    []replayedMetric    `json:"metrics"`
	Violations []verdict.Violation `json:"violations"`
	Skipped    []verdict.Invariant `json:"skipped"`
	Waived     []verdict.Invariant `json:"waived,omitempty"`
	Trace      trace.Trace         `json:"trace"`

	timeline timeline.Timeline
}

type replayedMetric struct {
	Name  verdict.MetricName `json:"name"`
	Value string             `json:"value"`
}

func (f *replayFlags) replayRun(cmd *cobra.Command, dir, id string) error {
	b, err := readBundle(cmd, dir)
	if err != nil {
		return err
	}
	run, err := b.Study.Find(id)
	if err != nil {
		return err
	}
	row, err := b.Row(run)
	if err != nil {
		return err
	}
	events, err := f.traceOf(cmd, b, run)
	if err != nil {
		return err
	}
	if elsewhere := b.Study.Scenario.AtHand(); elsewhere != nil {
		result := storedRun(b, row, events)
		return noVerdict(errors.Join(printResult(cmd, result, result.print), fmt.Errorf("this is the run as it is stored; %w", elsewhere)))
	}
	result, err := judgeReplayed(cmd.Context(), b, row, events)
	if err != nil {
		return noVerdict(err)
	}
	switch err := printResult(cmd, result, result.print); {
	case err != nil:
		return err
	case len(result.Differences) > 0:
		return errFinding
	case result.Unconfirmed:
		return noVerdict(nil)
	}
	return nil
}

func (f *replayFlags) traceOf(cmd *cobra.Command, b *bundle.Bundle, run study.Run) (trace.Trace, error) {
	if elsewhere := b.Study.Scenario.AtHand(); f.recorded || elsewhere != nil {
		events, err := b.Trace(run)
		if errors.Is(err, bundle.ErrNoTrace) && elsewhere != nil {
			err = noVerdict(fmt.Errorf("%w, and %w", err, elsewhere))
		} else if errors.Is(err, bundle.ErrNoTrace) {
			err = fmt.Errorf("%w (traces: %s); without --recorded the run is made again", err, b.Study.Traces)
		}
		return events, err
	}
	options, err := f.options(cmd)
	if err != nil {
		return nil, err
	}
	events, _, err := runner.Remake(cmd.Context(), b.Study, run, options)
	if err != nil {
		return nil, unreadRun(err)
	}
	return events, nil
}

// storedRun shows a run that this program cannot judge, with its row.
func storedRun(b *bundle.Bundle, row bundle.Row, events trace.Trace) replayedRun {
	result := replayedRun{Run: row.ID, Digest: row.Digest, Trace: events, Waived: b.Study.Scenario.Waived}
	for i, metric := range b.Metrics {
		result.Metrics = append(result.Metrics, replayedMetric{verdict.MetricName(metric.Name), metric.Format(row.Values[i])})
	}
	return result
}

func judgeReplayed(ctx context.Context, b *bundle.Bundle, row bundle.Row, events trace.Trace) (replayedRun, error) {
	assessment, err := runner.Assess(b, row, events)
	if err != nil {
		return replayedRun{}, err
	}
	v, err := runner.Judge(ctx, b.Study, row.Run, events)
	result := replayedRun{
		Run: row.ID, Digest: events.Digest().String(), Assessment: assessment, Trace: events,
		timeline: timeline.Of(b.Study.Scenario), Waived: v.Waived,
		Violations: append([]verdict.Violation{}, v.Violations...), Skipped: append([]verdict.Invariant{}, v.Skipped...),
	}
	columns := runner.Columns(b.Study.Scenario)
	for i, value := range v.Metrics {
		result.Metrics = append(result.Metrics, replayedMetric{columns[i].Name, columns[i].Format(value)})
	}
	return result, err
}

func (r replayedRun) print(w io.Writer) {
	var marks []timeline.Mark
	for _, violation := range r.Violations {
		marks = append(marks, timeline.Mark{Event: violation.Event - 1, Text: fmt.Sprintf("%s is violated: %s", violation.Invariant, violation.Detail)})
	}
	fmt.Fprintf(w, "%s: %s\n\n", r.Run, counted(len(r.Trace), "event"))
	r.timeline.Tell(r.Trace, marks...).Print(w)
	fmt.Fprintln(w)
	for _, metric := range r.Metrics {
		fmt.Fprintf(w, "%s = %s\n", metric.Name, metric.Value)
	}
	violated := listInvariants(r.Violations, func(v verdict.Violation) verdict.Invariant { return v.Invariant })
	if fmt.Fprintln(w); r.Violations != nil {
		fmt.Fprintf(w, "Violated: %s.\n", violated)
	}
	if len(r.Waived) > 0 {
		fmt.Fprintf(w, "Waived: %s.\n", story.List(r.Waived))
	}
	if len(r.Skipped) > 0 {
		fmt.Fprintf(w, "Not judged, since the controller keeps no such record: %s.\n", listInvariants(r.Skipped, func(i verdict.Invariant) verdict.Invariant { return i }))
	}
	if len(r.Revisions) > 0 {
		fmt.Fprintf(w, "The bundle was judged by older rules. By the newer ones, %s.\n", strings.Join(r.Revisions, "; "))
	}
	if len(r.Differences) > 0 {
		fmt.Fprintf(w, "This is not the run that the bundle recorded: %s.\n", strings.Join(r.Differences, "; "))
	}
}

func listInvariants[T any](things []T, name func(T) verdict.Invariant) string {
	if len(things) == 0 {
		return "none"
	}
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = string(name(thing))
	}
	return strings.Join(names, ", ")
}
