package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

const (
	liveTracesEnding = ".jsonl"
	liveTracesFormat = 1
	maxLiveLineBytes = 8 << 20
)

// A liveHeading is the first line of a file of live traces. Each batch's trace follows it.
type liveHeading struct {
	Format int                 `json:"live_traces"`
	World  string              `json:"world"`
	Waived []verdict.Invariant `json:"waived,omitempty"`
}

// liveTraces saves what a live search saw, since it cannot be made again.
type liveTraces struct {
	dir      string
	scenario *world.Scenario
	path     string
	file     *os.File
}

func (t *liveTraces) add(run trace.Trace) (err error) {
	if t.file == nil {
		if err := os.MkdirAll(t.dir, 0o777); err != nil {
			return err
		}
		if t.file, err = os.CreateTemp(t.dir, t.scenario.Name+"-live-*"+liveTracesEnding); err != nil {
			return err
		}
		t.path = t.file.Name()
		if err := errors.Join(t.file.Chmod(0o644), json.NewEncoder(t.file).Encode(liveHeading{liveTracesFormat, t.scenario.World, t.scenario.Waived})); err != nil {
			return err
		}
	}
	_, err = t.file.Write(run.AppendLines(nil))
	return err
}

func (t *liveTraces) close() error {
	if t.file == nil {
		return nil
	}
	return t.file.Close()
}

// A rejudged is the verdict on a file of live traces. Trace is that of the first batch with a violation.
type rejudged struct {
	Batches    int                 `json:"batches"`
	Violations []verdict.Violation `json:"violations"`
	Waived     []verdict.Invariant `json:"waived,omitempty"`
	Trace      trace.Trace         `json:"trace,omitempty"`
}

// replayLiveTraces judges each saved batch again, up to the first with a violation.
func replayLiveTraces(cmd *cobra.Command, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLiveLineBytes)
	var heading liveHeading
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &heading) != nil || heading.Format != liveTracesFormat {
		return fmt.Errorf("%s is not a file of traces, of version %d, that live saved", path, liveTracesFormat)
	}
	scenario, err := saga.LiveScenario(&world.Scenario{Name: filepath.Base(path), World: heading.World, Waived: heading.Waived})
	if err != nil {
		return err
	}
	result := rejudged{Violations: []verdict.Violation{}, Waived: heading.Waived}
	var run trace.Trace
	for line := 2; len(result.Violations) == 0 && lines.Scan(); line++ {
		events, err := scenario.Events.ParseLines(bytes.Clone(lines.Bytes()))
		if err != nil || len(events) != 1 {
			return fmt.Errorf("%s:%d: this is no event of a live run", path, line)
		}
		run = append(run, events[0])
		if _, ends := events[0].Body.(*trace.End); !ends {
			continue
		}
		judged, err := search.JudgeStored(cmd.Context(), scenario, run)
		if err != nil {
			return fmt.Errorf("%s:%d: the batch that ends here cannot be judged: %w", path, line, err)
		}
		if result.Batches++; len(judged.Violations) > 0 {
			result.Violations, result.Trace = judged.Violations, run
		}
		run = nil
	}
	switch err := errors.Join(lines.Err(), printResult(cmd, result, func(w io.Writer) { result.print(w, scenario) })); {
	case err != nil:
		return err
	case len(result.Violations) > 0:
		return errFinding
	case len(run) > 0 || result.Batches == 0:
		return noVerdict(errors.New("the last batch has no end"))
	}
	return nil
}

func (r rejudged) print(w io.Writer, scenario *world.Scenario) {
	for _, violation := range r.Violations {
		timeline.Of(scenario).Brief(r.Trace, timeline.Mark{Event: violation.Event - 1, Text: fmt.Sprintf("%s: %s", violation.Invariant, violation.Detail)}).Print(w)
		fmt.Fprintln(w)
	}
	violated := listInvariants(r.Violations, func(v verdict.Violation) verdict.Invariant { return v.Invariant })
	fmt.Fprintf(w, "Batches judged again: %d. Violated: %s.%s\n", r.Batches, violated, story.Optional(" Waived: ", story.List(r.Waived)))
}
