// Package oracle judges tasks. It replays each one's journal, works out for itself
// what every change should do, and holds what stands against a full recomputation.
package oracle

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// An Observer follows each task that a work_task event announces, and passes over all else.
type Observer struct {
	*ledger.Ledger
	clocks
	replies *Offers
	tasks   []*task
	// dead holds the resources that are really lost, whatever any task has been told.
	dead    map[trace.WorkResource]bool
	answers map[string]answer // by problem
}

// New returns a judge of Rules. Its Score returns no metrics.
func New(l *ledger.Ledger) *Observer {
	return &Observer{Ledger: l, replies: NewOffers(l), dead: map[trace.WorkResource]bool{}, answers: map[string]answer{}}
}

// Observe implements ledger.Observer.
func (j *Observer) Observe(event *trace.Event) {
	j.replies.Observe(event)
	switch body := event.Body.(type) {
	case *trace.Send:
		if body.Op == "compute" && body.Outcome == trace.Applied {
			j.computed(event.Actor, j.Coordinator(body.To))
		} else if body.What == trace.Request && body.Operation != "" {
			j.runBy(event.Actor, func(t *task) { t.asksFor(body) })
		}
	case *trace.Fault:
		if body.Do == trace.Pause {
			j.runBy(event.Actor, func(t *task) { t.lagging = true })
		}
	case *trace.Restart, *trace.Replacement:
		j.runBy(event.Actor, func(t *task) { t.restarted = true })
	case *Answer:
		j.about(body.Task, func(t *task) {
			if body.Change != "" {
				t.advice = append(t.advice, &advice{&trace.WorkAdvice{Change: body.Change}, body})
			}
			t.answered(event.Actor, body)
		})
	case *Garbled:
		j.about(body.Task, func(t *task) {
			t.garbled = append(t.garbled, objection{malformed, soundRevision, []string{string(body.Item)}})
		})
	case *Account:
		j.about(body.Task, func(t *task) { t.checkAccount(body) })
	case *trace.WorkTask:
		j.tasks = append(j.tasks, newTask(j, body))
	case *trace.WorkLoss:
		j.dead[body.Resource] = true
	case *trace.WorkChange:
		j.about(body.Task, func(t *task) { t.ask(body) })
	case *trace.WorkAdvice:
		j.about(body.Task, func(t *task) { t.advice = append(t.advice, &advice{WorkAdvice: body}) })
	case *trace.WorkRun:
		j.about(body.Task, func(t *task) { t.run(event.Actor, body) })
	case *trace.WorkPlayed:
		j.about(body.Task, func(t *task) { t.play(body) })
	case *trace.WorkReport:
		j.about(body.Task, func(t *task) { t.checkReport(body) })
	case *trace.Append, *trace.Forget, *trace.Effect, *trace.Refusal, *trace.Seal:
		for _, t := range j.tasks {
			if !t.abandoned {
				t.observeShared(event.Body)
			}
		}
	}
	j.follow(event)
}

// runBy enters something for the task that a process runs, if it runs one.
func (j *Observer) runBy(process trace.Actor, enter func(*task)) {
	for _, t := range j.tasks {
		if c := j.Coordinator(process); c != nil && c.Name == t.Coordinator && !t.abandoned {
			enter(t)
		}
	}
}

// computed takes in a worker's answer to a coordinator.
func (j *Observer) computed(by trace.Actor, to *ledger.Coordinator) {
	for _, t := range j.tasks {
		if a := t.current; a != nil && a.Worker == by && t.coordinator() == to {
			a.computed = true
		}
	}
}

func (j *Observer) about(id trace.WorkTaskID, enter func(*task)) {
	for _, t := range j.tasks {
		if t.Task == id {
			if !t.abandoned {
				enter(t)
			}
			return
		}
	}
	j.Violate(verdict.TrueRecord, "the trace speaks of the task %q, which never started", id)
}

// Score implements ledger.Observer.
func (j *Observer) Score() []verdict.Value {
	for _, t := range j.tasks {
		if !t.ended && !t.abandoned && !t.spoiled {
			j.Violate(workCompletes, "%s has not ended: %s", t.Task, t.undone())
		}
	}
	return nil
}

// digestOf recomputes one of a task's digests: that of a tag and some JSON.
func digestOf[T any](tag string, content T) trace.Digest {
	return sha256.Sum256([]byte("morphsim/work/" + tag + "/1\n" + encoded(content)))
}

func encoded[T any](content T) string {
	text, _ := json.Marshal(content) // every caller passes plain data
	return string(text)
}

func decoded[T any](text string) (content T, ok bool) {
	err := json.Unmarshal([]byte(text), &content)
	return content, err == nil
}
