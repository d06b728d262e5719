// Package oracle judges the contract of a plan's rows. It holds each record of the
// plan's journal against what the people, the workspace and the stores did.
package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const (
	dualApproval      verdict.Invariant = "dual-approval"
	acceptedUntouched verdict.Invariant = "accepted-untouched"
	verifiedExit      verdict.Invariant = "verified-exit"
	promotionAgrees   verdict.Invariant = "promotion-agrees"
	exactRefresh      verdict.Invariant = "exact-refresh"
	oneActiveRow      verdict.Invariant = "one-active-row"
	oneCheckpoint     verdict.Invariant = "one-checkpoint"
	currentEntry      verdict.Invariant = "current-entry"
	archiveUnread     verdict.Invariant = "archive-unread"
	boundedQuery      verdict.Invariant = "bounded-query"
	steersKept        verdict.Invariant = "steers-kept"
	planAdvances      verdict.Invariant = "plan-advances"
)

const (
	refired        verdict.Situation = "a mid-query firing again"
	refireSpent    verdict.Situation = "a change of scope with no refire left"
	steerMoved     verdict.Situation = "a steer that came too late for its row"
	editAfterCheck verdict.Situation = "an edit after every check had passed"
	storeFailed    verdict.Situation = "an effect refused by a failing store"
	falseApproval  verdict.Situation = "an approval that was not given for the open offer"
	lessonsFirst   verdict.Situation = "the lessons decided before the candidate"
	secondRuling   verdict.Situation = "a person ruling twice, and differently"
	oneApproval    verdict.Situation = "a gate withheld with one approval"
	gateOvertaken  verdict.Situation = "a gate overtaken by a second writer"
	crashAfterSwap verdict.Situation = "a crash between a promotion's swap and its stamp"
)

func refusedFor(reason trace.Reason) verdict.Situation {
	return "refused: " + verdict.Situation(reason)
}

func grantSituations() (situations []verdict.Situation) {
	for _, reason := range append(approval.Reasons(), approval.Denied, "malformed") {
		situations = append(situations, refusedFor(reason))
	}
	return situations
}

// Rubric is what is a plan's own, in any scenario that has one.
var Rubric = verdict.Rubric{
	Metrics: []verdict.Metric{
		{Name: "rows_verified", Kind: verdict.Count, Headline: true, Meaning: "verified exits, each with one checkpoint and one lesson"},
		{Name: "promotions", Kind: verdict.Count, Headline: true, Meaning: "times that the plan moved the accepted pointer"},
		{Name: "last_gate", Kind: verdict.Text, Meaning: "how the last gate that was reached ended: promoted, withheld, overtaken or none"},
		{Name: "mid_queries", Kind: verdict.Count, Headline: true, Meaning: "mid-queries that fired, refires included"},
		{Name: "mismatches", Kind: verdict.Count, Headline: true, Meaning: "attempts after which the row stayed active"},
		{Name: "refreshes", Kind: verdict.Count, Headline: true, Meaning: "changes that the live stores took"},
		{Name: "versions_archived", Kind: verdict.Count, Meaning: "accepted versions that the archive took"},
		{Name: "false_rulings", Kind: verdict.Count, Meaning: "rulings sent that were not the right person's, on the open offer"},
		{Name: "time_to_end", Kind: verdict.Ticks, Meaning: "time until the plan's result was durable, or the run ended"},
	},
	Invariants: []verdict.Rule{
		{Name: dualApproval, HoldsWhen: "the accepted pointer moves only on two plain approvals, each by its own person, of exactly that candidate and bundle"},
		{Name: acceptedUntouched, HoldsWhen: "only a gate, after its verified exit, makes a candidate, moves the pointer or writes to the archive"},
		{Name: verifiedExit, HoldsWhen: "a row exits only with a full disposition, and with every check passed in that attempt on exactly the content frozen and admitted"},
		{Name: promotionAgrees, HoldsWhen: "a gate promotes at most once, and the pointer, its stamp, the archive and the summary agree"},
		{Name: exactRefresh, HoldsWhen: "stores are refreshed after validation, exactly those that changed, and what was superseded is removed"},
		{Name: oneActiveRow, HoldsWhen: "rows are active one at a time and in order, each with one entry and one exit"},
		{Name: oneCheckpoint, HoldsWhen: "each verified row admits its own content as the next checkpoint, and its own lesson"},
		{Name: currentEntry, HoldsWhen: "an entry binds the latest checkpoint, lessons, steers and accepted version, and the work starts from that entry and what came after it"},
		{Name: archiveUnread, HoldsWhen: "the archive is never queried"},
		{Name: boundedQuery, HoldsWhen: "a mid-query fires when the scope changes or nothing is found, and only then; it keeps the order of sources, and fires again at most once"},
		{Name: steersKept, HoldsWhen: "each steer is recorded once, and linked to the first row that can take it"},
		{Name: planAdvances, HoldsWhen: "the planner halts exactly on an unusable plan or journal, takes only a sound grant, gives up an attempt or a grant only for a true reason, and waits a timeout before the next; once faults stop, the plan reaches its last row, or a gate that had cause not to promote"},
	},
	Situations: []verdict.Situation{
		refired, refireSpent, steerMoved, editAfterCheck, storeFailed, falseApproval, lessonsFirst, secondRuling, oneApproval, gateOvertaken, crashAfterSwap,
		refusedFor("malformed_content"), refusedFor("no_disposition"), refusedFor("check_failed"), refusedFor("check_skipped"), refusedFor("content_changed"),
	},
}

// Judge judges the scenario plan.
var Judge = ledger.Judge(verdict.Rubric{
	Metrics: Rubric.Metrics, Invariants: Rubric.Invariants, Situations: slices.Concat(ledger.CallSituations(), Rubric.Situations, grantSituations(), planSituations),
}, func(l *ledger.Ledger) ledger.Observer { return New(l) })
