package workgraph

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/kernel/work/seating"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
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
	// random says that its terms were drawn, and so may be bent. problem is zero if its graph has none.
	random  bool
	problem seating.Problem
	rival   *Rival
	// accounts has the whole of its last report recorded.
	accounts bool

	services *Services
	member   *fixture.Member
	timer    sim.TimerID
	timing   bool // the timer runs for the next cue
	// asked lists every change, and history every result that a report has shown.
	asked []work.Change
	// verdicts is how many are due: one for each id, and one for each signal that has none.
	verdicts     int
	signals      []kernel.Signal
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
	sim.Bend(ctx, changePoint, "", trace.Actor(t.ID), &change)
	t.send(ctx, change, change.Signal())
	return change.ID
}

// send gives the task the signal of a change.
func (t *Task) send(ctx *sim.Context, change work.Change, signal kernel.Signal) {
	if slices.Contains(t.signals, signal) {
		return
	}
	event, err := kernel.Decode[trace.WorkChange](signal.Data)
	if err != nil { // it asks for nothing
		event, change = trace.WorkChange{}, work.Change{}
	}
	event.Task = trace.WorkTaskID(t.ID)
	ctx.Record(&event)
	if change.ID == "" || !slices.ContainsFunc(t.asked, func(earlier work.Change) bool { return earlier.ID == change.ID }) {
		t.verdicts++
	}
	t.asked, t.signals = append(t.asked, change), append(t.signals, signal)
	t.member.Signal(ctx, signal)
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
	if !t.member.Ended() && (err != nil || report.Records <= t.Report.Records) {
		return
	}
	if t.Report = report; t.member.Ended() {
		if t.accounts && err == nil { // one that has halted gives no report
			t.account(ctx)
		}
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

// account records the last report, as a caller who looks up each item and verdict finds it.
func (t *Task) account(ctx *sim.Context) {
	found := t.Report
	found.Items, found.Verdicts = nil, nil
	for _, item := range t.Report.Items {
		found.Items = append(found.Items, t.Report.Item(item.ID))
	}
	for _, listed := range t.Report.Verdicts {
		if verdict, given := t.Report.Verdict(listed.Change); given {
			found.Verdicts = append(found.Verdicts, verdict)
		}
	}
	event := fixture.Mirror[oracle.Account](found)
	if event.Complete = t.Report.Complete(); found.Refusal != nil {
		event.Error = found.Refusal.Error()
	}
	ctx.Record(&event)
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
		// With less patience than a timeout, a task whose clock is fast might find every observation too old.
		late := verdict.Refusal != nil && verdict.Refusal.Reason == kernel.StaleObservation && t.Limits.MaxAge >= kernel.Time(timeout)
		if !told && uses(t.Graph, resource) || late {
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
	return t.Report.Records > 0 && len(t.Report.Verdicts) >= t.verdicts && t.services.noticed == len(t.services.lost)
}
