package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Remake makes one run of a study again, and judges it.
func Remake(ctx context.Context, s *study.Study, run study.Run, options Options) (trace.Trace, verdict.Verdict, error) {
	m := newSimulator(s, options)
	events, err := m.simulate(ctx, run)
	if err = errors.Join(err, m.close()); err != nil {
		return nil, verdict.Verdict{}, err
	}
	v, err := Judge(ctx, s, run, events)
	return events, v, err
}

// Trace returns the trace behind a row: the stored one, or else the run made
// again, provided that it has the row's digest.
func Trace(ctx context.Context, b *bundle.Bundle, run study.Run, options Options) (trace.Trace, error) {
	events, err := b.Trace(run)
	if !errors.Is(err, bundle.ErrNoTrace) {
		return events, err
	}
	row, err := b.Row(run)
	if err != nil {
		return nil, err
	}
	if events, _, err = Remake(ctx, b.Study, run, options); err != nil {
		return nil, err
	}
	if events.Digest().String() != row.Digest {
		return nil, fmt.Errorf("%s does not store the trace of run %s, and this build makes that run differently", b.Dir, run.ID)
	}
	return events, nil
}

// A RunDiff is how one run differs between two bundles.
type RunDiff struct {
	bundle.Causes
	First   string       `json:"first"` // the run's id in each bundle
	Second  string       `json:"second"`
	Metrics []string     `json:"metrics"`
	Event   *EventChange `json:"event"` // the first event that differs at all
	// Course is where the runs first do something else, if that is later: the
	// first event often differs only because it states a param.
	Course *EventChange `json:"course,omitempty"`
}

// Differs reports whether a metric or an event differs.
func (d RunDiff) Differs() bool { return len(d.Metrics) > 0 || d.Event != nil }

// An EventChange is one place in two traces. An event is nil if its trace has ended.
type EventChange struct {
	Number int          `json:"number"` // from 1
	First  *trace.Event `json:"first"`
	Second *trace.Event `json:"second"`
}

// CompareRun compares a run of the first bundle with its counterpart in the second.
func CompareRun(ctx context.Context, first, second *bundle.Bundle, run study.Run, options Options) (RunDiff, error) {
	index, found := first.Study.Counterparts(second.Study)(run)
	if !found {
		return RunDiff{}, &bundle.Refusal{Reason: fmt.Sprintf("%s has no run to compare with %s", second.Dir, run.ID)}
	}
	runs := [2]study.Run{run, second.Study.Run(index)}
	var rows [2]bundle.Row
	var traces [2]trace.Trace
	for i, b := range []*bundle.Bundle{first, second} {
		var err error
		if rows[i], err = b.Row(runs[i]); err == nil {
			traces[i], err = Trace(ctx, b, runs[i], options)
		}
		if err != nil {
			return RunDiff{}, fmt.Errorf("%s: %w", b.Dir, err)
		}
	}
	d := RunDiff{Causes: bundle.CausesBetween(first, second), First: runs[0].ID, Second: runs[1].ID, Metrics: []string{}}
	for i, metric := range first.Metrics {
		if j := slices.Index(second.Metrics, metric); j >= 0 && rows[0].Values[i] != rows[1].Values[j] {
			d.Metrics = append(d.Metrics, fmt.Sprintf("%s: %s -> %s", metric.Name, metric.Format(rows[0].Values[i]), metric.Format(rows[1].Values[j])))
		}
	}
	if at, differ := trace.FirstDifference(traces[0], traces[1]); differ {
		d.Event = eventChange(traces, at)
		if later, parts := partingPoint(traces[0], traces[1]); parts && later > at {
			d.Course = eventChange(traces, later)
		}
	}
	return d, nil
}

func partingPoint(a, b trace.Trace) (index int, parts bool) {
	for i := range min(len(a), len(b)) {
		if a[i].Time != b[i].Time || a[i].Actor != b[i].Actor || a[i].Body.Kind() != b[i].Body.Kind() {
			return i, true
		}
	}
	return min(len(a), len(b)), len(a) != len(b)
}

func eventChange(traces [2]trace.Trace, index int) *EventChange {
	eventOf := func(t trace.Trace) *trace.Event {
		if index < len(t) {
			return &t[index]
		}
		return nil
	}
	return &EventChange{Number: index + 1, First: eventOf(traces[0]), Second: eventOf(traces[1])}
}
