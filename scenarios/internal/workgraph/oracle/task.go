package oracle

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A task is what one journal, and the events around it, add up to.
type task struct {
	*Observer
	*trace.WorkTask
	implementations map[trace.Op]trace.WorkImplementation
	requests        []*request
	advice          []*advice
	verdicts        []trace.WorkVerdict
	garbled         []objection

	records int
	written trace.Time // when the latest record was
	// graph is nil before revision 0. parent is what the next revision must cite.
	graph    graph
	revision int
	parent   trace.Digest
	without  []trace.WorkResource // the losses that it has accepted
	progress map[trace.WorkItemID]*progress
	attempts map[trace.WorkInvocationID]*attempt
	current  *attempt
	spent    int64
	// unsettled says that the latest intent, which may be an acquirer's, has no outcome.
	unsettled bool
	shown     map[trace.WorkItemID]int // how many frames each item has played
	// rests holds the true report at each length of the journal at which nothing could run.
	rests   map[int]*trace.WorkReport
	ended   bool
	refusal *trace.WorkRefusal // why it never began
	// spoiled says that a stranger has written a record which it cannot follow.
	spoiled bool
	// lagging says that it has been paused, and so may have heard of a change late.
	lagging bool
	// restarted says that a process of it has begun anew, and so may hear of a change before older ones are repeated to it.
	restarted bool
	// abandoned says that its journal can no longer be followed.
	abandoned bool

	tally
}

// progress is how an item has fared since a change last reached it.
type progress struct {
	done     *attempt
	retained bool
	failures int
	reason   trace.Reason // of the latest
	fatal    bool         // the latest failure would not pass
	needs    trace.Op     // the operation for which it has a need that is still open
}

func newTask(j *Observer, announced *trace.WorkTask) *task {
	t := &task{
		Observer: j, WorkTask: announced, implementations: map[trace.Op]trace.WorkImplementation{},
		progress: map[trace.WorkItemID]*progress{}, attempts: map[trace.WorkInvocationID]*attempt{},
		shown: map[trace.WorkItemID]int{}, rests: map[int]*trace.WorkReport{},
	}
	maps.Copy(t.implementations, announced.Catalogue)
	return t
}

func (t *task) coordinator() *ledger.Coordinator { return t.Ledger.Coordinator(t.Coordinator) }

// observeShared takes in an event that does not say which task, if any, it is about.
func (t *task) observeShared(body trace.Body) {
	switch body := body.(type) {
	case *trace.Append:
		if body.Journal == t.Journal {
			t.enter(body)
			t.records, t.written = t.records+1, t.Now()
			if t.current == nil && t.firstReady() == nil {
				t.rests[t.records] = t.report()
			}
		}
	case *trace.Forget: // the ledger judges what a broken store leads to
		t.abandoned = body.Journal == t.Journal
	case *trace.Effect:
		t.effect(body)
	case *trace.Refusal:
		t.refused(body)
	case *trace.Seal:
		t.sealed(body)
	}
}

func (t *task) enter(record *trace.Append) {
	switch {
	case t.ended:
		t.Violate(verdict.TrueRecord, "the journal of %s goes on after its end", t.Task)
	case t.spoiled:
		t.abandon(verdict.TrueRecord, "%s writes on after a record that it cannot follow", t.Task)
		return
	case t.ByStranger():
		t.intrude(record)
		return
	}
	switch record.Type {
	case trace.RecordWorkRevision:
		read(t, record, t.revise)
		t.parent = sha256.Sum256([]byte(record.Data))
	case trace.RecordWorkVerdict:
		read(t, record, t.checkVerdict)
	case trace.RecordWorkInvocation:
		read(t, record, func(i *trace.WorkInvocation) { t.invoke(i, sha256.Sum256([]byte(record.Data))) })
	case trace.RecordWorkApproval:
		read(t, record, func(a *trace.WorkApproval) { t.approve(a, record) })
	case trace.RecordIntent, trace.RecordRefusal:
		t.call(record)
		t.unsettled = record.Type == trace.RecordIntent
	case trace.RecordReceipt:
		t.unsettled = false
	case trace.RecordWorkResult:
		read(t, record, t.conclude)
	case trace.RecordWorkFailure:
		read(t, record, t.fail)
	case trace.RecordWorkNeed:
		read(t, record, t.need)
	case trace.RecordWorkInstall:
		read(t, record, t.install)
	case trace.RecordWorkEnd:
		read(t, record, t.end)
	default:
	}
}

func read[T any](t *task, record *trace.Append, enter func(*T)) {
	if data, ok := decoded[T](record.Data); ok {
		enter(&data)
	} else {
		t.abandon(verdict.TrueRecord, "record %d of %s cannot be read", t.records+1, t.Task)
	}
}

// abandon reports a violation after which the task's later records mean nothing.
func (t *task) abandon(invariant verdict.Invariant, format string, args ...any) {
	t.Violate(invariant, format, args...)
	t.abandoned = true
}

func (t *task) of(id trace.WorkItemID) *progress {
	if t.progress[id] == nil {
		t.progress[id] = &progress{}
	}
	return t.progress[id]
}

// itemReady is the state of an item that can run, which no task at rest has.
const itemReady trace.WorkState = "ready"

func (t *task) state(item *trace.WorkItem) trace.WorkState {
	_, implemented := t.implementations[item.Operation]
	switch so := t.of(item.ID); {
	case so.done != nil:
		return trace.ItemDone
	case so.fatal || so.failures > max(t.Limits.Retries, 0):
		return trace.ItemFailed
	case t.paused(item):
		return trace.ItemPaused
	case slices.ContainsFunc(item.After, func(before trace.WorkItemID) bool { return t.of(before).done == nil }):
		return trace.ItemWaiting
	case !implemented:
		return trace.ItemInNeed
	case t.Limits.Budget-t.spent < item.Cost:
		return trace.ItemUnfunded
	}
	return itemReady
}

// firstReady returns the item that must run next, or nil.
func (t *task) firstReady() *trace.WorkItem {
	for i := range t.graph {
		if t.state(&t.graph[i]) == itemReady {
			return &t.graph[i]
		}
	}
	return nil
}

func (t *task) paused(item *trace.WorkItem) bool {
	return slices.ContainsFunc(item.Uses, func(use trace.WorkUse) bool { return use.Essential && slices.Contains(t.without, use.Resource) })
}

func (t *task) checkRest() {
	for i := range t.graph {
		switch item := &t.graph[i]; t.state(item) {
		case itemReady:
			t.Violate(workCompletes, "%s rests, though %s can run", t.Task, item.ID)
		case trace.ItemPaused:
			t.Reach(itemPaused)
		case trace.ItemUnfunded:
			t.Reach(budgetSpent)
		case trace.ItemInNeed:
			t.checkNeedRaised(item)
		default:
		}
	}
	t.checkAgainstFullRecomputation()
}

func (t *task) end(ending *trace.WorkVerdict) {
	t.ended = true
	if t.graph == nil {
		r := ruling{objections: append(graph(t.Graph.Items).flaws(t.Task), t.garbled...)}
		if t.refusal = ending.Refusal; t.refusal == nil || !r.allows(t.refusal) {
			t.Violate(trueVerdict, "%s never began, and gives no true reason", t.Task)
		} else {
			t.Reach(Refused(t.refusal.Reason))
		}
		return
	}
	t.checkRest()
	if c := t.coordinator(); c == nil || !c.Told {
		t.Violate(workCompletes, "%s ends, and nobody told it to retire", t.Task)
	}
	if t.current != nil || slices.ContainsFunc(t.requests, (*request).open) {
		t.Violate(workCompletes, "%s ends while %s", t.Task, t.undone())
	}
}

func (t *task) undone() string {
	if t.current != nil {
		return fmt.Sprintf("%s is under way", t.current.ID)
	}
	if at := slices.IndexFunc(t.requests, (*request).open); at >= 0 {
		return fmt.Sprintf("%s has no verdict", t.requests[at].ID)
	}
	return fmt.Sprintf("its journal stops after %d records", t.records)
}
