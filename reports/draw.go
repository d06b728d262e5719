package reports

import (
	"context"
	"errors"
	"fmt"

	"github.com/morphsim/morphsim/reports/internal/diagram"
	"github.com/morphsim/morphsim/reports/timeline"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// drawSample lays out the sampled runs, by their index. A run that is not stored,
// and cannot be made again as recorded, is counted and left out.
func (r *report) drawSample(ctx context.Context) (map[int]*diagram.Diagram, error) {
	diagrams := map[int]*diagram.Diagram{}
	for _, row := range r.sample.diagrammed() {
		events, err := runner.Trace(ctx, r.bundle, row.Run, r.options)
		if _, damaged := errors.AsType[*bundle.Damage](err); damaged {
			return nil, err
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil {
			diagrams[row.Index], err = draw(ctx, r.bundle.Study, row.Run, events)
		}
		if err != nil {
			delete(diagrams, row.Index)
			r.undrawn++
		}
	}
	return diagrams, nil
}

func draw(ctx context.Context, s *study.Study, run study.Run, events trace.Trace) (*diagram.Diagram, error) {
	verdict, err := runner.Judge(ctx, s, run, events)
	if err != nil && s.Scenario.AtHand() == nil {
		return nil, err
	}
	var findings []diagram.Finding
	for _, violation := range verdict.Violations {
		text := fmt.Sprintf("%s is violated: %s", violation.Invariant, timeline.Readable(events, violation.Detail))
		findings = append(findings, diagram.Finding{Event: violation.Event - 1, Text: text})
	}
	drawn := diagram.New(events, timeline.Of(s.Scenario).Sentences(events), findings)
	drawn.Milliseconds = s.Scenario.Milliseconds
	return &drawn, nil
}
