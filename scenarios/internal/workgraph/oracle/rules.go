package oracle

import (
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// NeedBinds is shared with the judge of capabilities, which sees what is done for a need.
const NeedBinds verdict.Invariant = "need-binds"

const (
	ownApproval        verdict.Invariant = "own-approval"
	protectedSurvive   verdict.Invariant = "protected-survive"
	fullRecomputation  verdict.Invariant = "equals-full-recomputation"
	exactRecomputation verdict.Invariant = "exact-recomputation"
	retainedMatches    verdict.Invariant = "retained-matches"
	slotOrder          verdict.Invariant = "slot-order"
	neverSolves        verdict.Invariant = "validation-never-solves"
	soundRevision      verdict.Invariant = "sound-revision"
	withinLimits       verdict.Invariant = "within-limits"
	trueVerdict        verdict.Invariant = "true-verdict"
	workCompletes      verdict.Invariant = "work-completes"
	trueReport         verdict.Invariant = "true-report"
)

// Rules returns the invariants of tasks, gravest first.
func Rules() []verdict.Rule {
	return []verdict.Rule{
		{Name: ownApproval, HoldsWhen: "each effect has an approval of exactly its invocation, used once, and void after a change that reaches it"},
		{Name: protectedSurvive, HoldsWhen: "no revision touches a protected condition, and only an amendment changes a problem"},
		{Name: fullRecomputation, HoldsWhen: "at rest, every standing result equals what the current graph gives from scratch"},
		{Name: exactRecomputation, HoldsWhen: "a change recomputes exactly what depends on it, and nothing else is queued, run or charged"},
		{Name: retainedMatches, HoldsWhen: "a result is retained only as the journal has it, and its consumer names its source and its kind"},
		{Name: slotOrder, HoldsWhen: "the first listed of the ready items runs, and its invocation holds its inputs in slot order, whatever the order of completion"},
		{Name: NeedBinds, HoldsWhen: "a need names its task, revision, graph and actual input, and its item has no invocation until it is met"},
		{Name: neverSolves, HoldsWhen: "a validation makes no revision, and so runs nothing"},
		{Name: soundRevision, HoldsWhen: "a revision cites the one before and its cause, and is a valid graph made by bound advice or a fresh observation"},
		{Name: withinLimits, HoldsWhen: "all attempts together fit the budget, retries and revisions are bounded, and scope never widens"},
		{Name: trueVerdict, HoldsWhen: "a change gets one verdict, a refusal gives a true reason, and only a right answer to the identical problem validates"},
		{Name: workCompletes, HoldsWhen: "a task rests only when nothing can run, seals an effect only for a loss, and ends when told to, with a verdict on every change"},
		{Name: trueReport, HoldsWhen: "what a task at rest says of its items and its spending is what its journal adds up to"},
	}
}

// The rare situations of a task.
const (
	attemptVoided   verdict.Situation = "a change voiding an attempt under way"
	approvalVoided  verdict.Situation = "a change voiding an approval before its use"
	effectSealed    verdict.Situation = "an effect sealed after a loss"
	mixedConsumer   verdict.Situation = "a consumer of both retained and fresh results"
	outOfOrder      verdict.Situation = "inputs completed out of slot order"
	itemPaused      verdict.Situation = "an item paused by an essential loss"
	budgetSpent     verdict.Situation = "an item left over by the budget"
	retriesSpent    verdict.Situation = "an item out of retries"
	noneFeasible    verdict.Situation = "a search finding no feasible seating"
	mostItems       verdict.Situation = "a graph of as many items as there may be"
	mostPorts       verdict.Situation = "an item with as many ports or edges as there may be"
	longestLiteral  verdict.Situation = "a literal as long as there may be"
	idReused        verdict.Situation = "two changes under one id"
	needUnmet       verdict.Situation = "an item left in need of a capability"
	lieTaken        verdict.Situation = "a worker's lie of the right type taken as a result"
	strangersRecord verdict.Situation = "a stranger's record passed over"
	journalSpoiled  verdict.Situation = "a journal spoiled by a stranger"
)

// Refused is the situation of a graph, a change, an attempt or a need that is refused for a reason.
func Refused(reason trace.Reason) verdict.Situation { return verdict.Situation("refused: " + reason) }

// ScheduleSituations lists those that random graphs, losses and retentions reach.
func ScheduleSituations() []verdict.Situation {
	return []verdict.Situation{attemptVoided, approvalVoided, effectSealed, mixedConsumer, outOfOrder, itemPaused, budgetSpent, retriesSpent}
}

// RivalSituations lists those of a stranger who writes in a task's journal.
func RivalSituations() []verdict.Situation {
	return []verdict.Situation{strangersRecord, journalSpoiled}
}

// Refusals returns Refused of each reason.
func Refusals(reasons ...trace.Reason) []verdict.Situation {
	situations := make([]verdict.Situation, len(reasons))
	for i, reason := range reasons {
		situations[i] = Refused(reason)
	}
	return situations
}

// The reasons for which a task may refuse a graph or a change.
const (
	malformed      trace.Reason = "malformed"
	tooManyItems   trace.Reason = "too_many_items"
	duplicateID    trace.Reason = "duplicate_id"
	unknownItem    trace.Reason = "unknown_item"
	unknownOutput  trace.Reason = "unknown_output"
	undeclaredEdge trace.Reason = "undeclared_edge"
	typeMismatch   trace.Reason = "type_mismatch"
	foreignResult  trace.Reason = "foreign_result"
	cycle          trace.Reason = "cycle"

	tooManyRevisions trace.Reason = "too_many_revisions"
	scopeWidened     trace.Reason = "scope_widened"
	problemEdited    trace.Reason = "problem_edited"
	nothingChanged   trace.Reason = "nothing_changed"
	recordMismatch   trace.Reason = "record_mismatch"
	notRetainable    trace.Reason = "not_retainable"
	staleObservation trace.Reason = "stale_observation"
	unknownResource  trace.Reason = "unknown_resource"

	badInput  trace.Reason = "bad_input"
	badOutput trace.Reason = "bad_output"

	unboundAdvice        trace.Reason = "unbound_advice"
	tooManyAmendments    trace.Reason = "too_many_amendments"
	protectedCondition   trace.Reason = "protected_condition"
	duplicateCondition   trace.Reason = "duplicate_condition"
	unknownCondition     trace.Reason = "unknown_condition"
	malformedProblem     trace.Reason = "malformed_problem"
	contradiction        trace.Reason = "contradiction"
	noAnswer             trace.Reason = "no_answer"
	differentProblem     trace.Reason = "different_problem"
	unsatisfiedCondition trace.Reason = "unsatisfied_condition"
)
