package runner

import (
	"fmt"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Columns returns the metrics of a scenario's rows: the oracle's, and then the
// number of invariants violated. It panics if the oracle has no judge for the scenario.
func Columns(s *world.Scenario) []verdict.Metric {
	rubric, err := oracle.Rubric(s.Name)
	if err != nil {
		panic(err)
	}
	violations := verdict.Metric{Name: bundle.ViolationsColumn, Kind: verdict.Count, Headline: true, Meaning: "invariants that the run violated"}
	return append(append([]verdict.Metric(nil), rubric.Metrics...), violations)
}

func metricsOf(s *world.Scenario) []study.Metric {
	var metrics []study.Metric
	for _, column := range Columns(s) {
		metrics = append(metrics, study.Metric{Name: string(column.Name), Text: column.Kind == verdict.Text})
	}
	return metrics
}

// judge returns a value for each of the Columns of the study's scenario.
func judge(s *study.Study, events trace.Trace) ([]study.Value, error) {
	v, err := verdictOn(s, events)
	if err != nil {
		return nil, err
	}
	return valuesOf(v), nil
}

func verdictOn(s *study.Study, events trace.Trace) (verdict.Verdict, error) {
	v, err := oracle.Judge(events)
	if err != nil {
		return v, err
	}
	if begin, ok := events[0].Body.(*trace.Begin); ok && begin.Scenario != s.Scenario.Name {
		return v, fmt.Errorf("the trace is of the scenario %q, not of %s", begin.Scenario, s.Scenario.Name)
	}
	return v, nil
}

func valuesOf(v verdict.Verdict) []study.Value {
	values := make([]study.Value, 0, len(v.Metrics)+1)
	for _, value := range v.Metrics {
		values = append(values, study.Value(value))
	}
	return append(values, study.Value{Number: int64(len(v.Violations))})
}
