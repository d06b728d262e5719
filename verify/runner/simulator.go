package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/internal/supervise"
)

// A LackingError says that a run needs a controller or policy that the catalogue lacks.
type LackingError struct{ What, Name string }

func (e *LackingError) Error() string {
	return fmt.Sprintf("the %s %q is not built in, and was not given", e.What, e.Name)
}

// A simulator makes runs for one goroutine.
type simulator struct {
	study      *study.Study
	grid       *study.Walker
	catalogue  scenarios.Catalogue
	extensions []Extension
	workers    []Worker // opened for the first run
	cell       int
	setup      world.Setup // of cell
	lines      []byte
}

func newSimulator(s *study.Study, options Options) *simulator {
	unused := func(e Extension) bool { return !e.usedBy(s) }
	return &simulator{study: s, grid: s.NewWalker(), catalogue: options.Catalogue, extensions: slices.DeleteFunc(slices.Clone(options.Extensions), unused), cell: -1}
}

func (m *simulator) close() (err error) {
	for _, worker := range slices.Backward(m.workers) {
		err = errors.Join(err, worker.Close())
	}
	return err
}

// row makes and judges a run. The trace's lines are good until the next call.
func (m *simulator) row(ctx context.Context, run study.Run) (row bundle.Row, lines []byte, err error) {
	events, err := m.simulate(ctx, run)
	if err != nil {
		return row, nil, err
	}
	v, err := Judge(ctx, m.study, run, events)
	if err == nil {
		row, err = measure(m.study, run, events, v)
	}
	if err != nil {
		return row, nil, fmt.Errorf("run %s: %w", run.ID, err)
	}
	m.lines = events.AppendLines(m.lines[:0])
	row.Digest = trace.DigestLines(m.lines).String()
	return row, m.lines, nil
}

// simulate names the run in every error, a panic included: in a million runs, that is what finds the bug again.
func (m *simulator) simulate(ctx context.Context, run study.Run) (events trace.Trace, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = fmt.Errorf("run %s: %w", run.ID, err)
		}
	}()
	if err := m.study.Scenario.AtHand(); err != nil {
		return nil, err
	}
	if err := m.prepare(ctx, run); err != nil {
		return nil, err
	}
	setup := m.setup
	setup.Seed = run.Seed
	return m.through(ctx, m.workers, run, setup)
}

func (m *simulator) prepare(ctx context.Context, run study.Run) error {
	for _, e := range m.extensions[len(m.workers):] {
		worker, err := e.Open(ctx)
		if err != nil {
			return err
		}
		m.workers = append(m.workers, worker)
	}
	if run.Cell == m.cell {
		return nil
	}
	setup, err := m.study.Setup(run)
	if err != nil {
		return err
	}
	// A name that is not found may still be supplied by a worker.
	if controller, err := m.catalogue.Controller(m.study.Scenario, setup.Controller.Name); err == nil {
		setup.Controller = controller
	}
	if policy, err := m.catalogue.Policy(m.study.Scenario, setup.Policy.Name); err == nil {
		setup.Policy = policy
	}
	m.cell, m.setup = run.Cell, setup
	return nil
}

// through passes a run through each worker in turn, and then to the scenario.
func (m *simulator) through(ctx context.Context, workers []Worker, run study.Run, setup world.Setup) (trace.Trace, error) {
	if len(workers) > 0 {
		return workers[0].Simulate(ctx, run, setup, func(setup world.Setup) (trace.Trace, error) {
			return m.through(ctx, workers[1:], run, setup)
		})
	}
	scenario := m.study.Scenario
	if c := setup.Controller; !c.HasCode() && !slices.ContainsFunc(scenario.Controllers, func(own world.Controller) bool { return own.Name == c.Name }) {
		return nil, &LackingError{"controller", c.Name}
	}
	if p := setup.Policy; p.Name != "" && p.Decide == nil {
		return nil, &LackingError{"policy", p.Name}
	}
	return supervise.Simulate(ctx, scenario, setup)
}
