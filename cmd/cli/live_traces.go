package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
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

// A liveFooting is the last line. Without it, a file that is cut between two batches would pass.
type liveFooting struct {
	// SHA256 is that of all the lines before it.
	SHA256    string `json:"sha256"`
	NoVerdict string `json:"no_verdict,omitempty"`
}

const liveFootingStart = `{"sha256":`

// liveTraces saves what a live search saw, since it cannot be made again.
type liveTraces struct {
	dir      string
	scenario *world.Scenario
	path     string
	file     *os.File
	sum      hash.Hash
}

func (t *liveTraces) add(run trace.Trace) (err error) {
	if t.file == nil {
		if err := os.MkdirAll(t.dir, 0o777); err != nil {
			return err
		}
		if t.file, err = os.CreateTemp(t.dir, t.scenario.Name+"-live-*"+liveTracesEnding); err != nil {
			return err
		}
		t.path, t.sum = t.file.Name(), sha256.New()
		if err := errors.Join(t.file.Chmod(0o644), json.NewEncoder(io.MultiWriter(t.file, t.sum)).Encode(liveHeading{liveTracesFormat, t.scenario.World, t.scenario.Waived})); err != nil {
			return err
		}
	}
	_, err = io.MultiWriter(t.file, t.sum).Write(run.AppendLines(nil))
	return err
}

// close takes what left the search without a verdict, if anything did.
func (t *liveTraces) close(trouble error) error {
	if t.file == nil {
		return nil
	}
	footing := liveFooting{SHA256: hex.EncodeToString(t.sum.Sum(nil))}
	if trouble != nil {
		footing.NoVerdict = messageOf(trouble)
	}
	return errors.Join(json.NewEncoder(t.file).Encode(footing), t.file.Close())
}

// A rejudged is the verdict on a file of live traces. Trace is that of the first batch with a violation.
type rejudged struct {
	Batches    int                 `json:"batches"`
	Violations []verdict.Violation `json:"violations"`
	Waived     []verdict.Invariant `json:"waived,omitempty"`
	Trace      trace.Trace         `json:"trace,omitempty"`
	NoVerdict  string              `json:"no_verdict,omitempty"`
}

// replayLiveTraces judges each saved batch again.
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
	trouble := result.read(cmd.Context(), scenario, path, lines)
	if exitCodeOf(trouble) == exitBadInput {
		return trouble
	}
	if trouble != nil {
		result.NoVerdict = messageOf(trouble)
	}
	if err := printResult(cmd, result, func(w io.Writer) { result.print(w, scenario) }); err != nil {
		return err
	}
	if len(result.Violations) > 0 {
		return exitError{code: exitFinding, cause: trouble}
	}
	return trouble
}

// read goes through a file from its heading, at which lines stands.
func (r *rejudged) read(ctx context.Context, scenario *world.Scenario, path string, lines *bufio.Scanner) error {
	sum := sha256.New()
	var run trace.Trace
	for line := 2; ; line++ {
		fmt.Fprintf(sum, "%s\n", lines.Bytes())
		if !lines.Scan() {
			break
		}
		var footing liveFooting
		if bytes.HasPrefix(lines.Bytes(), []byte(liveFootingStart)) && json.Unmarshal(lines.Bytes(), &footing) == nil {
			return footing.check(path, sum, lines)
		}
		events, err := scenario.Events.ParseLines(bytes.Clone(lines.Bytes()))
		if err != nil || len(events) != 1 {
			if lines.Scan() {
				return fmt.Errorf("%s:%d: this is no event of a live run", path, line)
			}
			break
		}
		run = append(run, events[0])
		if _, ends := events[0].Body.(*trace.End); ends {
			if err := r.judge(ctx, scenario, run); err != nil {
				return fmt.Errorf("%s:%d: the batch that ends here cannot be judged: %w", path, line, err)
			}
			run = nil
		}
	}
	return cmp.Or(lines.Err(), noVerdict(fmt.Errorf("%s is cut short", path)))
}

func (r *rejudged) judge(ctx context.Context, scenario *world.Scenario, run trace.Trace) error {
	judged, err := search.JudgeStored(ctx, scenario, run)
	if r.Batches++; len(r.Violations) == 0 && len(judged.Violations) > 0 {
		r.Violations, r.Trace = judged.Violations, run
	}
	return err
}

func (f liveFooting) check(path string, sum hash.Hash, rest *bufio.Scanner) error {
	altered := f.SHA256 != hex.EncodeToString(sum.Sum(nil))
	for !altered && rest.Scan() {
		altered = len(bytes.TrimSpace(rest.Bytes())) > 0
	}
	switch {
	case altered:
		return fmt.Errorf("%s has been changed since live saved it: its checksum differs", path)
	case f.NoVerdict != "":
		return noVerdict(fmt.Errorf("the search had no verdict: %s", f.NoVerdict))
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
