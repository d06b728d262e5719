package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges own-approval. The ledger has judged that each grant was valid when used.

func (t *task) proposed(proposal *trace.Proposal) bool {
	return proposal.Proposer == trace.Principal(t.Coordinator)
}

func (t *task) approve(approval *trace.WorkApproval, record *trace.Append) {
	a, change := t.current, t.Change(approval.Decision.Proposal)
	if a == nil || change == nil || len(change.Plan) != 1 {
		t.Violate(ownApproval, "%s journals an approval that is not of one effect under way", t.Task)
		return
	}
	if step := change.Plan[0]; step.Input != a.digest || step.Verb != a.Operation || step.Owner != a.Worker || !t.proposed(change.Proposal) {
		t.Violate(ownApproval, "%s takes the approval of %s for %s", t.Task, change.Name, a.ID)
	}
	if change.Scope != t.Scope {
		t.Violate(withinLimits, "%s takes an approval for %s, outside its scope", t.Task, change.Scope)
	}
	if reason := t.replies.Unfit(record, a.is); reason != "" {
		t.Violate(ownApproval, "%s takes a grant for %s that it must refuse as %s", t.Task, a.ID, reason)
	}
	a.approval = change.Proposal
	t.approvals++
}

// approved returns the attempt under way if a proposal is its approval, or else nil.
func (t *task) approved(proposal trace.Digest) *attempt {
	if a := t.current; a != nil && a.approval != nil && a.approval.Digest == proposal {
		return a
	}
	return nil
}

// call takes in an intent or a refusal. Those for verbs that the graph lacks are an acquirer's.
func (t *task) call(record *trace.Append) {
	switch a := t.approved(record.Proposal); {
	case a == nil && graph(t.Graph.Items).hasEffect(record.Verb):
		t.abandon(ownApproval, "%s goes on with %s, whose approval is void or another attempt's", t.Task, record.Operation)
	case a != nil && record.Type == trace.RecordRefusal:
		a.refusal = record.Reason
	case a != nil:
		a.identity = record.Operation
	}
}

func (t *task) refused(refusal *trace.Refusal) {
	if change := t.Change(refusal.Proposal); change != nil && t.proposed(change.Proposal) {
		t.effectsRefused++
	}
	if t.replies.Misasked(refusal) && t.approved(refusal.Proposal) != nil {
		t.Violate(ownApproval, "%s does not ask for %s as it was approved", t.Task, refusal.Operation)
	}
}

// sealed lets a task give up an effect only for a loss that reaches it.
func (t *task) sealed(seal *trace.Seal) {
	a := t.approved(seal.Proposal)
	if a == nil {
		return
	}
	t.Reach(effectSealed)
	if !slices.ContainsFunc(t.requests, func(asked *request) bool { return t.lossReaching(a, asked, t.anyClock(asked.at)) != nil }) {
		t.Violate(workCompletes, "%s seals %s, and has heard of no loss that reaches it", t.Task, a.ID)
	}
}

// asksFor judges a request for an effect. After word of a loss that reaches it, only a seal may be sent.
func (t *task) asksFor(request *trace.Send) {
	a := t.current
	if a == nil || t.lagging || a.identity != request.Operation || a.Operation != request.Op {
		return
	}
	for _, asked := range t.requests {
		if r := t.lossReaching(a, asked, t.anyClock(t.Now())); r != nil && r.excuses == nil && asked.at < t.Now() {
			t.Violate(ownApproval, "%s asks for %s, after word that the %s is lost", t.Task, a.ID, r.lost)
		}
	}
}

// lossReaching returns the ruling on a request, if that is an open one which may void an attempt for a loss.
func (t *task) lossReaching(a *attempt, asked *request, clock span) *ruling {
	if !asked.open() || asked.Way != trace.WayContinuation || asked.ID == "" {
		return nil
	}
	r := &ruling{}
	if t.ruleOnLoss(r, asked, clock); r.objections != nil || !slices.Contains(r.recompute, a.Item) {
		return nil
	}
	return r
}

func (t *task) effect(effect *trace.Effect) {
	change := t.Change(effect.Proposal)
	if change == nil || !t.proposed(change.Proposal) || !graph(t.Graph.Items).hasEffect(effect.Verb) {
		return
	}
	if a := t.approved(effect.Proposal); a == nil || a.applied || effect.Input != a.digest {
		t.Violate(ownApproval, "%s takes effect under an approval that is void, used or for other inputs", effect.Operation)
	} else {
		a.applied = true
	}
}

// play holds what the player showed against the reel that was approved.
func (t *task) play(played *trace.WorkPlayed) {
	a := t.attempts[played.Invocation]
	if a == nil || !a.applied || len(a.Arguments) != 1 {
		t.Violate(ownApproval, "frames are played for %s with no approved effect", played.Invocation)
		return
	}
	clip, _ := decoded[reel](a.Arguments[0].Data)
	before := t.shown[a.Item]
	t.shown[a.Item] += len(played.Frames)
	t.frames, t.samples = t.frames+len(played.Frames), t.samples+played.Samples
	switch shown := t.shown[a.Item]; {
	case shown > len(clip.Frames) || !slices.Equal(played.Frames, clip.Frames[before:shown]):
		t.Violate(exactRecomputation, "%s plays a frame twice, or skips one", a.ID)
	case played.Samples != len(played.Frames)*clip.Samples || played.Samples > 0 && t.dead[sink]:
		t.Violate(verdict.TrueRecord, "%s plays %d samples, which its reel or a dead sink rules out", a.ID, played.Samples)
	}
}
