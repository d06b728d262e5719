package oracle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file judges, as part of plan-advances, that the planner halts exactly when its plan or its journal is unusable.

const maxRows = 256

const (
	noRows         verdict.Situation = "refused: a plan with no rows"
	tooManyRows    verdict.Situation = "refused: a plan with too many rows"
	noHits         verdict.Situation = "refused: a plan that allows no hits"
	malformedBase  verdict.Situation = "refused: a plan with a malformed base"
	oneDecider     verdict.Situation = "refused: a plan with one decider for both subjects"
	proposerRules  verdict.Situation = "refused: a plan whose proposer decides"
	unnamedRow     verdict.Situation = "refused: a plan whose row has no id of its own"
	uncheckedRow   verdict.Situation = "refused: a plan whose row has no check"
	unreadable     verdict.Situation = "refused: a journal with an unreadable record"
	outOfPlace     verdict.Situation = "refused: a journal with a record out of place"
	strangersNote  verdict.Situation = "a stranger's record passed over"
	longestPlan    verdict.Situation = "a plan of the most rows completed"
	deciderUnheard verdict.Situation = "a gate waiting for a key that nobody holds"
)

// planSituations are those that need a flawed or long plan, or a stranger in its journal.
var planSituations = []verdict.Situation{
	noRows, tooManyRows, noHits, malformedBase, oneDecider, proposerRules, unnamedRow, uncheckedRow,
	unreadable, outOfPlace, strangersNote, longestPlan, deciderUnheard,
}

// flawIn says why a plan must not run, if there is a reason.
func flawIn(plan *trace.Plan, proposer trace.Principal) verdict.Situation {
	a, b := plan.CandidateDecider, plan.LessonsDecider
	ids := map[trace.RowID]bool{"": true}
	for _, row := range plan.Rows {
		if ids[row.ID] = true; len(row.Checks) == 0 {
			return uncheckedRow
		}
	}
	switch {
	case len(plan.Rows) == 0:
		return noRows
	case len(plan.Rows) > maxRows:
		return tooManyRows
	case len(ids) <= len(plan.Rows):
		return unnamedRow
	case plan.MaxHits <= 0:
		return noHits
	case malformed(plan.Base):
		return malformedBase
	case a.Name == b.Name, bytes.Equal(a.Key, b.Key):
		return oneDecider
	case slices.Contains([]trace.Principal{a.Name, b.Name}, proposer):
		return proposerRules
	}
	return ""
}

// intrusion takes the stranger's word that a readable record of a plan's type is out of place.
func (j *Observer) intrusion(record *trace.Append) {
	switch {
	case j.unusable != "":
	case !strings.HasPrefix(string(record.Type), "plan_"):
		j.Reach(strangersNote)
	case json.Valid([]byte(record.Data)):
		j.unusable = outOfPlace
	default:
		j.unusable = unreadable
	}
}

// checkUsable judges a record of the planner's.
func (j *Observer) checkUsable(record *trace.Append) {
	if j.unusable != "" {
		j.Violate(planAdvances, "the journal takes a %s record, from a planner that was given %s", record.Type, strings.TrimPrefix(string(j.unusable), "refused: "))
	}
}

// stops judges a process of the planner that says it is done.
func (j *Observer) stops() {
	switch {
	case j.ended:
	case j.unusable == "":
		j.Violate(planAdvances, "the plan stands at %s with no result, and the planner halts, though its plan and its journal are sound", cmp.Or(j.active().ID, "its end"))
	default:
		j.refusedPlan = true
		j.Reach(j.unusable)
	}
}
