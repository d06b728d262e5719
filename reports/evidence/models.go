package evidence

import (
	"context"
	"fmt"

	"github.com/morphsim/morphsim/reports/internal/table"
	"github.com/morphsim/morphsim/tla"
)

// models writes the counts of each of the project's TLA+ configurations.
func (w *writer) models(ctx context.Context) (Part, error) {
	configurations, err := tla.Configurations()
	if err != nil {
		return Part{}, err
	}
	return w.checkModels(ctx, configurations)
}

func (w *writer) checkModels(ctx context.Context, configurations []tla.Configuration) (Part, error) {
	outcomes, err := w.suite.Models(ctx, configurations)
	if err != nil {
		return Part{}, err
	}
	counts := w.folder.Table("tables/models", "States found by the embedded checker, which stops at a violation. TLC was not run: the last column compares its recorded result for the same files.",
		table.Column{Title: "configuration"}, numbers("distinct"), numbers("generated"), numbers("depth"), table.Column{Title: "verdict"}, table.Column{Title: "recorded TLC"})
	part := Part{Name: "model checking", File: "tables/models.md", Summary: fmt.Sprintf("%d configurations of the TLA+ specs.", len(configurations))}
	w.macros.Comment("Model checking, by configuration.")
	w.macros.Define("configurations", table.Count(len(configurations)), "")
	for _, o := range outcomes {
		counts.Add(table.Name(o.Name), table.Number(o.Distinct), table.Number(o.Generated), table.Number(o.Depth), table.Name(o.Violated.String()), table.Name(string(o.RecordedTLC)))
		w.macros.Define(o.Name+" distinct", table.Count(o.Distinct), "")
		w.macros.Define(o.Name+" generated", table.Count(o.Generated), "")
		w.macros.Define(o.Name+" depth", table.Count(o.Depth), "")
		if !o.OK {
			part.Problems = append(part.Problems, fmt.Sprintf("%s %s (expected: %s; recorded TLC: %s)", o.Name, o.Violated, o.Expected, o.RecordedTLC))
		}
	}
	return part, nil
}

// exploration writes the counts of exploring the real kernel.
func (w *writer) exploration(ctx context.Context) (Part, error) {
	result, err := w.suite.Exploration(ctx)
	if err != nil {
		return Part{}, err
	}
	counts := w.folder.Table("tables/exploration", "Every state of the real kernel within these bounds: "+result.Bounds.String()+".", table.Column{Title: "count"}, numbers("value"))
	w.macros.Comment("Exploring the real kernel.")
	w.macros.Define("explored bounds", result.Bounds.String(), "")
	for _, count := range []struct {
		name  string
		value int
	}{
		{"states", result.States}, {"steps", result.Steps}, {"depth", result.Depth},
		{"model states", result.ModelStates}, {"model states reached", result.ModelStatesReached},
	} {
		counts.Add(table.Name(count.name), table.Number(count.value))
		w.macros.Define("explored "+count.name, table.Count(count.value), "")
	}
	part := Part{Name: "exploration", File: "tables/exploration.md", Summary: table.Count(result.States) + " states of the real kernel."}
	if result.Counterexample != nil {
		part.Problems = []string{result.Counterexample.String()}
	}
	return part, nil
}
