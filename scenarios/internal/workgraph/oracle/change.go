package oracle

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// This file judges the verdict on each change against a ruling of the oracle's own.

// A request is a change that a task has been asked for.
type request struct {
	*trace.WorkChange
	at       trace.Time
	answered bool
	// overtakes says that it may have been heard before an older one.
	overtakes bool
}

func (r *request) open() bool { return !r.answered }

// ask takes in a request. One whose id has had its verdict gets no other.
func (t *task) ask(change *trace.WorkChange) {
	answered := slices.ContainsFunc(t.verdicts, func(v trace.WorkVerdict) bool { return v.Change == change.ID })
	if change.ID != "" && slices.ContainsFunc(t.requests, func(r *request) bool { return r.ID == change.ID }) {
		t.Reach(idReused)
	}
	t.requests = append(t.requests, &request{WorkChange: change, at: t.Now(), answered: answered, overtakes: t.restarted})
}

// answer returns the request that a record is the verdict on, or nil if there is none such.
// Of requests with one id it is the first, or one that fits and may have overtaken it. One with no id gets a new one, and has no way.
func (t *task) answer(given trace.WorkVerdict, fits func(*request) bool) *request {
	named := func(r *request) bool { return r.ID == given.Change }
	at := slices.IndexFunc(t.requests, named)
	if later := slices.IndexFunc(t.requests[at+1:], func(r *request) bool { return named(r) && r.overtakes && r.Way == given.Way && fits(r) }); later >= 0 {
		if first := t.requests[at]; first.Way != given.Way || !fits(first) {
			at += 1 + later
		}
	}
	if at < 0 && given.Way == "" {
		at = slices.IndexFunc(t.requests, func(r *request) bool { return r.ID == "" })
		if at >= 0 {
			t.requests[at].WorkChange = &trace.WorkChange{ID: given.Change}
		}
	}
	if at < 0 || given.Change == "" || !t.requests[at].open() || t.requests[at].Way != given.Way || t.graph == nil {
		t.abandon(trueVerdict, "%s gives a verdict on %q as %s, which is not open as that", t.Task, given.Change, given.Way)
		return nil
	}
	for _, r := range t.requests {
		r.answered = r.answered || named(r)
	}
	t.verdicts = append(t.verdicts, given)
	return t.requests[at]
}

// rule returns the ruling on a request. An adviser that is asked twice may answer in two
// ways, and the task may act on either, so it prefers a ruling that fits what the task did.
func (t *task) rule(asked *request, fits func(*ruling) bool) *ruling {
	var first *ruling
	for _, given := range t.advice {
		if given.Change != asked.ID {
			continue
		}
		r := t.ruleWith(asked, given)
		if fits(r) {
			return r
		}
		first = cmp.Or(first, r)
	}
	if first == nil {
		return t.ruleWith(asked, nil)
	}
	return first
}

func (t *task) ruleWith(asked *request, given *advice) *ruling {
	r := &ruling{}
	r.object(asked.Cause.Name == "" && asked.Way != trace.WayValidation, malformed, soundRevision, "cause")
	switch asked.Way {
	case trace.WayAmendment:
		t.ruleOnAmendment(r, asked, given)
	case trace.WayValidation:
		t.ruleOnValidation(r, asked)
	case trace.WayContinuation:
		t.ruleOnLoss(r, asked, t.writersClock(max(asked.at, t.written)))
	case trace.WayRetention:
		t.ruleOnRetention(r, asked)
	default:
		r.object(true, malformed, soundRevision, "way")
	}
	r.object(asked.Way != trace.WayValidation && t.numberFor(r) > t.Limits.Revisions, tooManyRevisions, withinLimits)
	return r
}

// numberFor returns the number of the revision that a ruling calls for.
func (t *task) numberFor(r *ruling) int {
	if r.graph != nil || r.lost != "" {
		return t.revision + 1
	}
	return t.revision
}

func (t *task) checkVerdict(v *trace.WorkVerdict) {
	allows := func(r *ruling) bool { return v.Refusal != nil && r.allows(v.Refusal) }
	asked := t.answer(*v, func(r *request) bool { return t.graph != nil && allows(t.rule(r, allows)) })
	if asked == nil {
		return
	}
	r := t.rule(asked, allows)
	switch {
	case v.Refusal != nil:
		t.countRefusal(v)
		t.Reach(Refused(v.Refusal.Reason))
		if !r.allows(v.Refusal) {
			t.Violate(trueVerdict, "%s refuses %s as %s %.200v, which is not so", t.Task, v.Change, v.Refusal.Reason, v.Refusal.Names)
		}
	case v.Way != trace.WayValidation:
		t.Violate(trueVerdict, "%s accepts %s, and makes no revision", t.Task, v.Change)
	default:
		t.validated++
		t.overruled(r, asked)
	}
	if v.Answer != r.answer && (v.Refusal == nil || v.Answer != "") {
		t.Violate(trueVerdict, "%s gives its verdict on the answer from %q, and %s is about that from %q", t.Task, v.Answer, v.Change, r.answer)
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
	asked := t.answer(trace.WorkVerdict{Change: revision.Change, Way: revision.Way}, func(r *request) bool { return r.Cause == revision.Cause })
	if asked == nil {
		return
	}
	if asked.Way == trace.WayValidation {
		t.abandon(neverSolves, "%s answers the validation %s by recomputing %v", t.Task, asked.ID, revision.Recompute)
		return
	}
	if t.unsettled {
		t.Violate(soundRevision, "%s makes %s while the outcome of an effect is unknown", t.Task, asked.ID)
	}
	r := t.rule(asked, func(r *ruling) bool {
		return r.objections == nil && revision.Graph != nil && reflect.DeepEqual(graph(revision.Graph.Items), r.graph)
	})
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
	var next graph
	if revision.Graph != nil {
		next = revision.Graph.Items
	}
	switch {
	case revision.Number != t.numberFor(r) || revision.Parent != t.parent || revision.Cause != asked.Cause:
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
		if flaws := append(graph(revision.Graph.Items).flaws(t.Task), t.garbled...); flaws != nil {
			t.abandon(soundRevision, "%s takes up a graph that it must refuse as %s", t.Task, flaws[0].reason)
			return
		}
		t.graph = revision.Graph.Items
		t.noteSize()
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

// noteSize notes a graph that is as large as it may be.
func (t *task) noteSize() {
	if len(t.graph) == maxItems {
		t.Reach(mostItems)
	}
	for i := range t.graph {
		item := &t.graph[i]
		if max(len(item.Inputs), len(item.Outputs), len(item.After), len(item.Uses)) == maxPorts {
			t.Reach(mostPorts)
		}
		if slices.ContainsFunc(item.Inputs, func(input trace.WorkInput) bool { return input.Literal != nil && len(*input.Literal) == maxValueBytes }) {
			t.Reach(longestLiteral)
		}
	}
}

// ruleOnLoss rules for a clock that showed some time within a span.
func (t *task) ruleOnLoss(r *ruling, asked *request, clock span) {
	name := asked.Cause.Name
	r.lost = trace.WorkResource(name)
	r.recompute = t.graph.users(r.lost)
	r.object(r.recompute == nil, unknownResource, soundRevision, name)
	r.object(slices.Contains(t.without, r.lost), nothingChanged, exactRecomputation, name)

	seen, ahead := asked.Cause.At, 2*t.Trust.SkewBound
	r.object(seen < clock.earliest-t.Limits.MaxAge || seen > clock.latest+ahead, staleObservation, soundRevision, name)
	if seen < clock.latest-t.Limits.MaxAge || seen > clock.earliest+ahead {
		r.excuses = append(r.excuses, objection{reason: staleObservation, names: []string{name}})
	}
}

func (t *task) ruleOnRetention(r *ruling, asked *request) {
	next := t.graph
	if asked.Graph != nil {
		next, r.graph = asked.Graph.Items, asked.Graph.Items
		if flaws := next.flaws(t.Task); flaws != nil {
			r.objections = append(r.objections, flaws...)
			return
		}
		t.ruleOnSuccessor(r, next)
	}
	for _, id := range asked.Redo {
		r.object(next.item(id) == nil, unknownItem, soundRevision, string(id))
	}
	r.recompute = next.dependents(func(item *trace.WorkItem) bool {
		return slices.Contains(asked.Redo, item.ID) || !reflect.DeepEqual(item, t.graph.item(item.ID))
	})
	r.object(r.recompute == nil && len(next) == len(t.graph), nothingChanged, soundRevision)
	for _, claim := range asked.Retain {
		done, id := t.of(claim.Item).done, string(claim.Item)
		r.object(claim.Task != t.Task, foreignResult, retainedMatches, id)
		r.object(done == nil || done.result.WorkProvenance != claim.WorkProvenance || !slices.Equal(done.result.Outputs, claim.Outputs), recordMismatch, retainedMatches, id)
		r.object(next.item(claim.Item) == nil || slices.Contains(r.recompute, claim.Item), notRetainable, retainedMatches, id)
	}
}

func (t *task) ruleOnSuccessor(r *ruling, next graph) {
	for i := range next {
		r.object(!graph(t.Graph.Items).covers(&next[i]), scopeWidened, withinLimits, string(next[i].ID))
	}
	for i := range t.graph {
		r.object(problemOf(&t.graph[i]) != problemOf(next.item(t.graph[i].ID)), problemEdited, protectedSurvive, string(t.graph[i].ID))
	}
}
