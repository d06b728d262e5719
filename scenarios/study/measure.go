package study

import (
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// A Sample is the time that one subject took from one event to another.
type Sample struct {
	Metric, Subject string
	// Value is in ticks. If the second event never came, it is the time until the run ended.
	Value    int64
	Finished bool
}

// Measure takes the study's own metrics of a run. To the values of the
// scenario's columns it adds those of the study's, and it returns the samples.
func (s *Study) Measure(run Run, judged []Value, events trace.Trace) ([]Value, []Sample, error) {
	return s.Remeasure(&Study{}, run, judged, nil, func() (trace.Trace, error) { return events, nil })
}

// Remeasure is Measure for a run that an earlier study has measured. It asks
// for the trace only if it has a metric of events that the earlier one lacks.
func (s *Study) Remeasure(earlier *Study, run Run, values []Value, samples []Sample, read func() (trace.Trace, error)) ([]Value, []Sample, error) {
	if len(s.ownMetrics)+len(earlier.ownMetrics) == 0 {
		return values, nil, nil
	}
	last := len(values) - 1
	row := &columns{run: run, values: slices.Concat(values[:last-earlier.ownColumns()], make([]Value, s.ownColumns()), values[last:])}
	if len(row.values) != len(s.Metrics) {
		return nil, nil, errors.New("the scenario has other metrics than when the study was run, so its own cannot be taken again")
	}
	var taken []Sample
	var events trace.Trace
	for _, m := range s.ownMetrics {
		before := earlier.own(m.name)
		kept := before != nil && before.yaml == m.yaml
		if !kept && m.value == nil && events == nil {
			var err error
			if events, err = read(); err != nil {
				return nil, nil, err
			}
		}
		switch {
		case m.value != nil:
			if err := s.evaluate(m, row); err != nil {
				return nil, nil, fmt.Errorf("the metric %s: %w", m.name, err)
			}
		case m.count != nil && kept:
			row.values[m.column] = values[before.column]
		case m.count != nil:
			row.values[m.column].Number = m.count.countIn(events)
		case kept:
			taken = append(taken, slices.DeleteFunc(slices.Clone(samples), func(sample Sample) bool { return sample.Metric != m.name })...)
		default:
			taken = m.appendSamples(taken, events)
		}
	}
	return row.values, taken, nil
}

func (s *Study) ownColumns() (count int) {
	for _, m := range s.ownMetrics {
		if m.from == nil {
			count++
		}
	}
	return count
}

func (s *Study) evaluate(m *ownMetric, row *columns) error {
	number := m.value.number(row)
	value, fits := s.Metrics[m.column].value(number)
	if row.values[m.column] = value; !fits {
		return fmt.Errorf("%.40s is past the limit of %d", Decimal(number), int64(maxMagnitude))
	}
	return row.err
}

func (p *pattern) countIn(events trace.Trace) (count int64) {
	for i := range events {
		if p.matches(&events[i]) {
			count++
		}
	}
	return count
}

// appendSamples adds a run's samples in the order in which they start.
func (m *ownMetric) appendSamples(samples []Sample, events trace.Trace) []Sample {
	type progress struct {
		sample int
		since  trace.Time
	}
	latest := map[string]progress{}
	for i := range events {
		event := &events[i]
		if subject, matches := subjectOf(m.to, m.perTo, event); matches {
			if p, begun := latest[subject]; begun && !samples[p.sample].Finished {
				samples[p.sample].Value, samples[p.sample].Finished = int64(event.Time-p.since), true
			}
		}
		if subject, matches := subjectOf(m.from, m.perFrom, event); matches {
			if p, begun := latest[subject]; !begun || m.repeat && samples[p.sample].Finished {
				latest[subject] = progress{len(samples), event.Time}
				samples = append(samples, Sample{Metric: m.name, Subject: subject, Value: int64(events[len(events)-1].Time - event.Time)})
			}
		}
	}
	return samples
}

func subjectOf(p *pattern, per *field, event *trace.Event) (subject string, matches bool) {
	if matches = p.matches(event); matches && per != nil {
		subject = per.text(event)
	}
	return subject, matches
}
