package workgraph

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Task is a graph to run and a script of what then happens to it. The operator
// retires it when the script is over, every loss is observed and nothing more can run.
type Task struct {
	ID     work.TaskID
	Scope  kernel.Scope
	Graph  work.Graph
	Limits work.Limits
	// Catalogue adds to the services' operations, and Acquirer finds those that both lack.
	Catalogue work.Catalogue
	Acquirer  work.Acquirer
	Script    []Cue
	// Ended, if set, is called once, in the operator's step, when the task has ended.
	Ended func(*sim.Context)
	// Report is the latest that the task has given.
	Report work.Report

	tamper func(*kernel.Request) *kernel.Request

	services *Services
	member   *fixture.Member
	timer    sim.TimerID
	timing   bool // the timer runs for the next cue
	// asked lists every change, and history every result that a report has shown.
	asked        []work.Change
	history      []work.Result
	wishes       map[work.ChangeID]wish
	observations map[work.Resource]work.ChangeID // the latest of each loss
}

// A Cue is one step of a script.
type Cue struct {
	// After is how long after the cue before this one comes. Zero waits until the task is at rest.
	After sim.Time
	Do    func(*sim.Context, *Task)
}

// NewTask returns a task with limits that no fixed fixture comes near.
func NewTask(id work.TaskID, items ...work.Item) *Task {
	return &Task{
		ID: id, Scope: kernel.Scope{Tenant: "home", Mission: "work"}, Graph: work.Graph{Items: items},
		Limits: work.Limits{Budget: 100, Revisions: 8, Retries: 3, MaxAge: kernel.Time(2 * timeout)},
	}
}

// Then adds a cue that waits until the task is at rest.
func (t *Task) Then(do func(*sim.Context, *Task)) *Task {
	t.Script = append(t.Script, Cue{Do: do})
	return t
}

// Ask sends the task a change, under a new id.
func (t *Task) Ask(ctx *sim.Context, change work.Change) work.ChangeID {
	change.ID = work.ChangeID(fmt.Sprintf("change-%d", len(t.asked)+1))
	event := fixture.Mirror[trace.WorkChange](change)
	event.Task = trace.WorkTaskID(t.ID)
	ctx.Record(&event)
	t.asked = append(t.asked, change)
	t.member.Signal(ctx, change.Signal())
	return change.ID
}

// Redo asks for an item to be recomputed, and for the reported results of some others to be retained.
func (t *Task) Redo(ctx *sim.Context, item work.ItemID, retain ...work.ItemID) {
	change := work.Change{Way: work.Retention, Cause: observed(ctx, string(item)), Redo: []work.ItemID{item}}
	for _, id := range retain {
		change.Retain = append(change.Retain, t.result(id))
	}
	t.Ask(ctx, change)
}

// Lose kills a resource, for every task that uses these services.
func (t *Task) Lose(ctx *sim.Context, resource work.Resource) { t.services.lose(ctx, resource) }

func observed(ctx *sim.Context, name string) kernel.Observation {
	return kernel.Observation{Name: name, Digest: kernel.DigestOf([]byte(name)), At: kernel.Time(ctx.Now())}
}

// hear takes in a report, unless it is an old one from a process that was paused.
func (t *Task) hear(ctx *sim.Context) {
	report, err := kernel.Decode[work.Report](t.member.Status.Output)
	if err != nil || report.Records <= t.Report.Records {
		return
	}
	if t.Report = report; t.member.Ended() {
		if t.Ended != nil {
			t.Ended(ctx)
		}
		return
	}
	fixture.RecordReport(ctx, &report)
	for _, item := range report.Items {
		if item.Result != nil && !slices.ContainsFunc(t.history, func(r work.Result) bool { return r.Provenance == item.Result.Provenance }) {
			t.history = append(t.history, *item.Result)
		}
	}
}

// advance takes the script as far as it can go. due says that the task's timer has fired.
func (t *Task) advance(ctx *sim.Context, due bool) {
	if t.member.Ended() || t.member.Retiring() {
		return
	}
	t.observeLosses(ctx)
	for ; len(t.Script) > 0; due = false {
		cue := t.Script[0]
		if cue.After > 0 && !t.timing {
			t.timing = true
			ctx.SetTimer(t.timer, cue.After)
		}
		if t.timing && !due || !t.timing && !t.rests() {
			return
		}
		t.Script, t.timing = t.Script[1:], false
		cue.Do(ctx, t)
	}
	if t.rests() {
		t.member.Retire(ctx)
	}
}

// observeLosses tells the task of each loss that concerns it, and again if the word came too late.
func (t *Task) observeLosses(ctx *sim.Context) {
	for _, resource := range t.services.lost[:t.services.noticed] {
		last, told := t.observations[resource]
		verdict, _ := t.Report.Verdict(last)
		if !told && uses(t.Graph, resource) || verdict.Refusal != nil && verdict.Refusal.Reason == kernel.StaleObservation {
			t.observations[resource] = t.Ask(ctx, work.Change{Way: work.Continuation, Cause: observed(ctx, string(resource))})
		}
	}
}

func uses(graph work.Graph, resource work.Resource) bool {
	return slices.ContainsFunc(graph.Items, func(item work.Item) bool {
		return slices.ContainsFunc(item.Uses, func(use work.Use) bool { return use.Resource == resource })
	})
}

func (t *Task) rests() bool {
	return t.Report.Records > 0 && len(t.Report.Verdicts) == len(t.asked) && t.services.noticed == len(t.services.lost)
}
