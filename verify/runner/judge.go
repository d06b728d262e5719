package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/internal/supervise"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Columns returns the metrics of a scenario's rows: its judges', and then the number of invariants violated.
func Columns(s *world.Scenario) []verdict.Metric {
	violations := verdict.Metric{Name: bundle.ViolationsColumn, Kind: verdict.Count, Headline: true, Meaning: "invariants that the run violated"}
	return append(s.Rubric().Metrics, violations)
}

func metricsOf(s *world.Scenario) []study.Metric {
	var metrics []study.Metric
	for _, column := range Columns(s) {
		metrics = append(metrics, study.Metric{Name: string(column.Name), Text: column.Kind == verdict.Text})
	}
	return metrics
}

// Judge returns the verdict on the trace of one of a study's runs.
func Judge(ctx context.Context, s *study.Study, run study.Run, events trace.Trace) (verdict.Verdict, error) {
	return supervise.Judge(ctx, events, func() (verdict.Verdict, error) {
		v, err := s.Scenario.Judge(events)
		if err = cmp.Or(err, s.Scenario.Events.Hold(events)); err != nil || !s.Conformance {
			return v, err
		}
		setup, err := s.Setup(run)
		if err == nil {
			err = s.Scenario.HoldToSpecs(setup, events, &v)
		}
		return v, err
	})
}

// columnsOf returns the columns that this build gives a study's rows.
func columnsOf(s *study.Study) []study.Metric {
	judged, last := metricsOf(s.Scenario), len(s.Metrics)-1
	return slices.Insert(judged, len(judged)-1, s.Metrics[last-len(s.OwnColumns()):last]...)
}

// measure returns the row of a judged run, but for its digest.
func measure(s *study.Study, run study.Run, events trace.Trace, v verdict.Verdict) (row bundle.Row, err error) {
	row.Run = run
	row.Values, row.Samples, err = s.Measure(run, valuesOf(v), events)
	return row, err
}

func valuesOf(v verdict.Verdict) []study.Value {
	values := make([]study.Value, 0, len(v.Metrics)+1)
	for _, value := range v.Metrics {
		values = append(values, study.Value(value))
	}
	return append(values, study.Value{Number: int64(len(v.Violations))})
}
