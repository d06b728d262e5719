package workgraph

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// The operator has one timer for noticing losses, and one for each task's next cue.
const (
	lossNoticed sim.TimerID = iota
	firstCue
)

// taskRequested tells the operator to start a task, and resourceDied that a resource has died.
type (
	taskRequested struct {
		fixture.Wiring
		task *Task
	}
	resourceDied struct{ fixture.Wiring }
)

// Start has the operator run a task to its end. Its coordinator takes the task's name.
func (s *Services) Start(ctx *sim.Context, task *Task) {
	ctx.Tell(s.operator, taskRequested{task: task})
}

// The operator is the director of every task that uses its services.
type operator struct{ *Services }

// Step implements sim.Process.
func (o operator) Step(ctx *sim.Context, in *sim.Input) {
	switch message := in.Message.(type) {
	case taskRequested:
		o.launch(ctx, message.task)
	case resourceDied:
		ctx.SetTimer(lossNoticed, sim.Between(o.lags, 0, o.site.Terms.Timeout))
	}
	if in.Kind == sim.TimedOut && in.Timer == lossNoticed {
		o.noticed = len(o.lost)
	}
	speaker := fixture.Hear(ctx, in)
	for _, task := range o.tasks {
		if task.member == speaker {
			task.hear(ctx)
		}
		task.advance(ctx, in.Kind == sim.TimedOut && in.Timer == task.timer)
	}
}

func (o operator) launch(ctx *sim.Context, t *Task) {
	config := work.Config{
		Task: t.ID, Graph: t.Graph, Limits: t.Limits, Catalogue: maps.Clone(catalogue), Acquirer: t.Acquirer,
		Authority: o.approver.Authority(t.ID, t.Scope), Adviser: adviserName,
	}
	maps.Copy(config.Catalogue, t.Catalogue)
	if t.random {
		t.bendTerms(ctx, &config)
	}
	t.services, t.timer = o.Services, firstCue+sim.TimerID(len(o.tasks))
	t.wishes, t.observations = map[work.ChangeID]wish{}, map[work.Resource]work.ChangeID{}
	t.member = o.approver.LaunchTask(ctx, config)
	t.member.Tamper = t.tamper
	o.tasks = append(o.tasks, t)
	for _, item := range t.Graph.Items {
		if slices.ContainsFunc(item.Inputs, func(input work.Input) bool { return input.Literal != nil && !utf8.ValidString(*input.Literal) }) {
			ctx.Record(&oracle.Garbled{Task: trace.WorkTaskID(t.ID), Item: trace.WorkItemID(item.ID)})
		}
	}
	if t.rival != nil {
		t.rival.Start(ctx, t.ID, t.member)
	}
}
