package oracle

import (
	"encoding/json"
	"slices"

	workgraph "github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

type observer struct {
	*ledger.Ledger

	replies *workgraph.Offers
	tasks   []*task
	needs   []*need
	// installations lists the needs that have had one, in that order.
	installations []*need
	// effect is the latest of any of the tasks, until a submission or an installation uses it up.
	effect    effect
	catalogue *trace.ModuleCatalogue

	calls, published int
	fuel             int64
}

type effect struct {
	by   trace.Actor
	of   *task
	verb trace.Op
}

// New returns a judge of Rules with no metrics. It follows each task that a
// CapabilityTask announces, and passes over all other journals. A judge of
// workgraph.Rules must sit beside it.
func New(l *ledger.Ledger) ledger.Observer { return newObserver(l) }

func newObserver(l *ledger.Ledger) *observer {
	return &observer{Ledger: l, replies: workgraph.NewOffers(l)}
}

func (j *observer) Observe(event *trace.Event) {
	j.replies.Observe(event)
	switch body := event.Body.(type) {
	case *trace.WorkTask:
		if t := find(j.tasks, func(t *task) bool { return t.Task == body.Task }); t != nil {
			t.retries = body.Limits.Retries
		}
	case *trace.CapabilityTask:
		j.tasks = append(j.tasks, &task{CapabilityTask: body})
	case *trace.Append:
		if t := find(j.tasks, func(t *task) bool { return t.Journal == body.Journal }); t != nil {
			j.append(t, body)
		}
	case *trace.Effect:
		j.applied(event.Actor, body)
	case *trace.Refusal:
		j.refused(event.Actor, body)
	case *trace.ModuleListing:
		j.listed(j.need(body.Need), body)
	case *trace.ModuleSubmission:
		j.submitted(event.Actor, j.need(body.Need), body)
	case *trace.ModuleReview:
		j.reviewed(j.need(body.Need), body)
	case *trace.ModuleReading:
		j.read(j.need(body.Need), body)
	case *trace.ModuleTrial:
		j.tried(event.Actor, j.need(body.Need), body)
	case *trace.ModuleInstallation:
		j.installed(event.Actor, j.need(body.Need), body)
	case *trace.ModuleCall:
		j.called(event.Actor, body)
	case *Lie:
		j.lied(j.need(body.Need), body)
	case *Built:
		j.need(body.Need).build(body.Flaw)
	case *Remembered:
		j.checkRecord(body)
	case *workgraph.Answer:
		j.turnedDown(event.Actor, body)
	case *trace.ModuleCatalogue:
		j.catalogue = body
	}
}

func (j *observer) Score() []verdict.Value {
	j.checkCatalogue()
	return nil
}

// need finds the need that an event is about. If no journal holds it, that is the
// violation, and the event is entered against a blank.
func (j *observer) need(digest trace.Digest) *need {
	if n := find(j.needs, func(n *need) bool { return n.digest == digest }); n != nil {
		return n
	}
	j.Violate(workgraph.NeedBinds, "a service worked on the need %s, which no journal holds", digest)
	return &need{task: &task{CapabilityTask: &trace.CapabilityTask{}}}
}

// latest returns the need for which a task, which may be nil, has last written a record, or nil.
func (j *observer) latest(t *task) *need {
	if t == nil {
		return nil
	}
	return t.inHand
}

// proposer returns the task for whose coordinator a proposal was approved, or nil.
func (j *observer) proposer(proposal trace.Digest) *task {
	change := j.Change(proposal)
	return find(j.tasks, func(t *task) bool { return change != nil && change.Proposer == trace.Principal(t.Coordinator) })
}

func (j *observer) applied(by trace.Actor, e *trace.Effect) {
	t := j.proposer(e.Proposal)
	j.effect = effect{by: by, of: t, verb: e.Verb}
	switch {
	case t == nil:
	case e.Verb == t.Forbidden:
		j.Violate(ownGrant, "%s applied %s for %s, which the approver denies it", by, e.Verb, t.Task)
	case e.Verb == t.lastRefused:
		j.Reach(approvedAnew)
	}
	if t != nil && e.Verb == "publish" {
		j.published++
	}
	if n := j.latest(t); n != nil && e.Verb == opRemember {
		j.remembered(n)
	}
}

// spend requires that what a service has just done for a need was an effect of that need's task.
func (j *observer) spend(by trace.Actor, n *need, verb trace.Op) {
	if j.effect != (effect{by: by, of: n.task, verb: verb}) {
		j.Violate(ownGrant, "%s carried out %s for %s with no grant of that task's", by, verb, n)
	}
	j.effect = effect{}
}

// find returns the last element that matches, or nil.
func find[T any](among []*T, matches func(*T) bool) *T {
	for _, element := range slices.Backward(among) {
		if matches(element) {
			return element
		}
	}
	return nil
}

// data reads the payload of a record. What cannot be read is a violation, and stays zero.
func data[T any](j *observer, record *trace.Append) (content T) {
	if err := json.Unmarshal([]byte(record.Data), &content); err != nil {
		j.Violate(verdict.TrueRecord, "a %s record of %s cannot be read: %v", record.Type, record.Journal, err)
	}
	return content
}
