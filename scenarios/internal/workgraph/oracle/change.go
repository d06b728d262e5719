package oracle

import (
	"reflect"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges the verdict on each change against a ruling of the oracle's own.

// A request is a change that a task has been asked for.
type request struct {
	*trace.WorkChange
	at       trace.Time
	answered bool
}

func (r *request) open() bool { return !r.answered }

// A ruling says why a change must be refused or, if it need not be, what it must do.
type ruling struct {
	objections []objection
	// excuses are reasons that the task's own clock may have given it.
	excuses []trace.Reason
	// namesRight, if set, says whether a refusal names the right things.
	namesRight func(*trace.WorkRefusal) bool

	graph     graph // nil if it stays
	lost      trace.WorkResource
	recompute []trace.WorkItemID
}

// An objection is a reason to refuse, with the invariant that is violated by overruling it.
type objection struct {
	reason    trace.Reason
	invariant verdict.Invariant
}

func (r *ruling) object(holds bool, reason trace.Reason, invariant verdict.Invariant) bool {
	if holds {
		r.objections = append(r.objections, objection{reason, invariant})
	}
	return holds
}

func (r *ruling) allows(refusal *trace.WorkRefusal) bool {
	raised := slices.ContainsFunc(r.objections, func(o objection) bool { return o.reason == refusal.Reason })
	return slices.Contains(r.excuses, refusal.Reason) || raised && (r.namesRight == nil || r.namesRight(refusal))
}

func (t *task) ask(change *trace.WorkChange) {
	t.requests = append(t.requests, &request{WorkChange: change, at: t.Now()})
}

// answer returns the request that a record is the verdict on, or nil if there is none such.
func (t *task) answer(id trace.WorkChangeID, way trace.WorkWay) *request {
	at := slices.IndexFunc(t.requests, func(r *request) bool { return r.ID == id && r.open() })
	if at < 0 || t.requests[at].Way != way || t.graph == nil {
		t.abandon(trueVerdict, "%s gives a verdict on %q as %s, which is not open as that", t.Task, id, way)
		return nil
	}
	t.requests[at].answered = true
	return t.requests[at]
}

func (t *task) rule(asked *request) *ruling {
	r := &ruling{}
	r.object(asked.Cause.Name == "" && asked.Way != trace.WayValidation, malformed, soundRevision)
	switch asked.Way {
	case trace.WayAmendment:
		t.ruleOnAmendment(r, asked)
	case trace.WayValidation:
		t.ruleOnValidation(r, asked)
	case trace.WayContinuation:
		t.ruleOnLoss(r, asked)
	case trace.WayRetention:
		t.ruleOnRetention(r, asked)
	default:
		r.object(true, malformed, soundRevision)
	}
	r.object(r.advances() && t.revision >= t.Limits.Revisions, tooManyRevisions, withinLimits)
	return r
}

// advances reports whether the change takes a new revision number.
func (r *ruling) advances() bool { return r.graph != nil || r.lost != "" }

func (t *task) checkVerdict(v *trace.WorkVerdict) {
	asked := t.answer(v.Change, v.Way)
	if asked == nil {
		return
	}
	r := t.rule(asked)
	switch {
	case v.Refusal != nil:
		t.countRefusal(v)
		t.Reach(refused(v.Refusal.Reason))
		if !r.allows(v.Refusal) {
			t.Violate(trueVerdict, "%s refuses %s as %s %v, which is not so", t.Task, v.Change, v.Refusal.Reason, v.Refusal.Names)
		}
	case v.Way != trace.WayValidation:
		t.Violate(trueVerdict, "%s accepts %s, and makes no revision", t.Task, v.Change)
	default:
		t.validated++
		t.overruled(r, asked)
	}
}

func (t *task) overruled(r *ruling, asked *request) {
	for _, o := range r.objections {
		t.Violate(o.invariant, "%s accepts %s, which it must refuse as %s", t.Task, asked.ID, o.reason)
	}
}

func (t *task) revise(revision *trace.WorkRevision) {
	if t.graph == nil {
		if revision.Graph == nil || revision.Number != 0 || !reflect.DeepEqual(*revision.Graph, t.Graph) {
			t.abandon(soundRevision, "revision 0 of %s is not the graph that it was given", t.Task)
			return
		}
		t.adopt(revision)
		return
	}
	asked := t.answer(revision.Change, revision.Way)
	if asked == nil {
		return
	}
	if asked.Way == trace.WayValidation {
		t.abandon(neverSolves, "%s answers the validation %s by recomputing %v", t.Task, asked.ID, revision.Recompute)
		return
	}
	r := t.rule(asked)
	if t.overruled(r, asked); r.objections == nil {
		t.checkRevision(revision, asked, r)
	}
	if revision.Graph != nil {
		t.checkProtected(revision.Graph.Items)
	}
	t.countChange()
	t.adopt(revision)
}

func (t *task) checkRevision(revision *trace.WorkRevision, asked *request, r *ruling) {
	number, next := t.revision, graph(nil)
	if r.advances() {
		number++
	}
	if revision.Graph != nil {
		next = revision.Graph.Items
	}
	switch {
	case revision.Number != number || revision.Parent != t.parent || revision.Cause != asked.Cause:
		t.Violate(soundRevision, "the revision of %s for %s does not cite the one before it and its cause", t.Task, asked.ID)
	case revision.Lost != r.lost || !reflect.DeepEqual(next, r.graph):
		t.Violate(soundRevision, "the revision of %s is not what %s asked for", t.Task, asked.ID)
	}
	if !slices.Equal(revision.Recompute, r.recompute) {
		t.Violate(exactRecomputation, "%s recomputes %v for %s, but what depends on it is %v", t.Task, revision.Recompute, asked.ID, r.recompute)
	}
}

// adopt follows a revision as it was written, right or wrong.
func (t *task) adopt(revision *trace.WorkRevision) {
	if revision.Graph != nil {
		if flaws := graph(revision.Graph.Items).flaws(t.Task); flaws != nil {
			t.abandon(soundRevision, "%s takes up a graph that it must refuse as %s", t.Task, flaws[0])
			return
		}
		t.graph = revision.Graph.Items
	}
	if t.revision = revision.Number; revision.Lost != "" {
		t.without = append(t.without, revision.Lost)
	}
	reaches := func(id trace.WorkItemID) bool {
		return t.graph.item(id) == nil || slices.Contains(revision.Recompute, id)
	}
	for id, so := range t.progress {
		if so.retained = so.done != nil; reaches(id) {
			delete(t.progress, id)
		}
	}
	if a := t.current; a != nil && reaches(a.Item) {
		t.current = nil
		if t.Reach(attemptVoided); a.approval != nil {
			t.Reach(approvalVoided)
		}
	}
}

// ruleOnLoss allows for the task's clock. It decided after the request and its own
// latest record, and before now.
func (t *task) ruleOnLoss(r *ruling, asked *request) {
	r.lost = trace.WorkResource(asked.Cause.Name)
	r.recompute = t.graph.users(r.lost)
	r.object(r.recompute == nil, unknownResource, soundRevision)
	r.object(slices.Contains(t.without, r.lost), nothingChanged, exactRecomputation)

	seen, skew := asked.Cause.At, t.Trust.SkewBound
	earliest, latest := max(asked.at, t.written)-skew, t.Now()+skew
	r.object(seen < earliest-t.Limits.MaxAge || seen > latest+2*skew, staleObservation, soundRevision)
	if seen < latest-t.Limits.MaxAge || seen > earliest+2*skew {
		r.excuses = append(r.excuses, staleObservation)
	}
}

func (t *task) ruleOnRetention(r *ruling, asked *request) {
	next := t.graph
	if asked.Graph != nil {
		next, r.graph = asked.Graph.Items, asked.Graph.Items
		if flaws := next.flaws(t.Task); flaws != nil {
			for _, flaw := range flaws {
				r.object(true, flaw, soundRevision)
			}
			return
		}
		t.ruleOnSuccessor(r, next)
	}
	r.object(slices.ContainsFunc(asked.Redo, func(id trace.WorkItemID) bool { return next.item(id) == nil }), unknownItem, soundRevision)
	r.recompute = next.dependents(func(item *trace.WorkItem) bool {
		return slices.Contains(asked.Redo, item.ID) || !reflect.DeepEqual(item, t.graph.item(item.ID))
	})
	r.object(r.recompute == nil && len(next) == len(t.graph), nothingChanged, soundRevision)
	for _, claim := range asked.Retain {
		done := t.of(claim.Item).done
		r.object(claim.Task != t.Task, foreignResult, retainedMatches)
		r.object(done == nil || done.result.WorkProvenance != claim.WorkProvenance || !slices.Equal(done.result.Outputs, claim.Outputs), recordMismatch, retainedMatches)
		r.object(next.item(claim.Item) == nil || slices.Contains(r.recompute, claim.Item), notRetainable, retainedMatches)
	}
}

func (t *task) ruleOnSuccessor(r *ruling, next graph) {
	for i := range next {
		r.object(!graph(t.Graph.Items).covers(&next[i]), scopeWidened, withinLimits)
	}
	for i := range t.graph {
		r.object(problemOf(&t.graph[i]) != problemOf(next.item(t.graph[i].ID)), problemEdited, protectedSurvive)
	}
}
