package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges the heads: one-successor, and their part of linked-evidence.

// Heads returns every accepted head, in the order of acceptance.
func (l *Ledger) Heads() []*trace.Swap { return l.heads }

// Delegate leaves it to the judge to link the heads of a scope that name no
// proposal, such as a plan's accepted versions, to what allowed them.
func (l *Ledger) Delegate(scope trace.Scope) { l.delegated = append(l.delegated, scope) }

// Genesis returns the digest of a scope's head at epoch 0.
func (l *Ledger) Genesis(scope trace.Scope) trace.Digest {
	return l.form.ofHead(&trace.Swap{Scope: scope})
}

// Successor returns the first head that was accepted after the one that a change expects, or nil.
func (l *Ledger) Successor(change *Change) *trace.Swap {
	for _, head := range l.heads {
		if head.Parent == change.ExpectedHead && head.Epoch == change.ExpectedEpoch+1 && head.Scope == change.Scope {
			return head
		}
	}
	return nil
}

// epoch returns the latest epoch of a scope.
func (l *Ledger) epoch(scope trace.Scope) (latest trace.Epoch) {
	for _, head := range l.heads {
		if head.Scope == scope {
			latest = max(latest, head.Epoch)
		}
	}
	return latest
}

func (l *Ledger) swap(head *trace.Swap) {
	if head.Epoch <= l.epoch(head.Scope) {
		l.Violate(verdict.OneSuccessor, "epoch %d of %s was accepted a second time", head.Epoch, head.Scope)
	}
	change := l.changes[head.Proposal]
	if found := l.flawInHead(head, change); found != "" {
		l.Violate(verdict.LinkedEvidence, "epoch %d of %s %s", head.Epoch, head.Scope, found)
	}
	l.heads = append(l.heads, head)
	if change == nil {
		return
	}
	change.Head = head
	if change.Coordinator != nil && (change.stopped() || change.Ended) {
		l.Violate(verdict.LoserSuperseded, "%s moved the head after it had given up", change.Name)
	}
	if change.Coordinator != nil && l.keepsIntents && l.keepsEndings && change.Record(trace.RecordCommit) == nil {
		l.Violate(verdict.IntentFirst, "%s moved the head with no durable intent to commit", change.Name)
	}
	if change.lapsed(l.Now()) {
		l.Reach(swapPastExpiry)
	}
}

func (l *Ledger) flawInHead(head *trace.Swap, change *Change) flaw {
	request := l.carriedOut()
	switch {
	case change == nil && !slices.Contains(l.delegated, head.Scope) && (request == nil || !request.outside || request.Op != trace.OpSwap):
		return "names a proposal that the trace does not hold"
	case l.form.ofHead(head) != head.Digest:
		return "does not have the digest that it claims"
	case !l.hasParent(head):
		return "follows no head of the epoch before"
	case change == nil:
		return ""
	}
	decided := change.decision(head.Decision)
	switch {
	case head.Scope != change.Scope || head.Parent != change.ExpectedHead || head.Epoch != change.ExpectedEpoch+1:
		return "does not follow the head that its proposal expected"
	case decided == nil || !decided.authentic || decided.Scope != head.Scope:
		return "leads to no signed decision on its proposal"
	}
	if found := change.flawInEffects(); change.Coordinator != nil && found != "" {
		return flaw("accepts "+change.Name+", ") + found
	}
	return ""
}

// flawInEffects names a step of the plan whose effect does not stand.
func (c *Change) flawInEffects() flaw {
	for step := range c.Plan {
		switch {
		case !c.hasMade(step):
			return flaw("whose " + c.Plan[step].Verb + " never took effect")
		case !c.holds(step):
			return flaw("whose " + c.Plan[step].Verb + " has been undone")
		}
	}
	return ""
}

func (l *Ledger) hasParent(head *trace.Swap) bool {
	if head.Epoch == 1 {
		return head.Parent == l.Genesis(head.Scope)
	}
	return slices.ContainsFunc(l.heads, func(parent *trace.Swap) bool {
		return parent.Digest == head.Parent && parent.Epoch == head.Epoch-1 && parent.Scope == head.Scope
	})
}
