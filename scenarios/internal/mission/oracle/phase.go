package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file follows the phases, and does the meter's work again from the owner's effects.

func (j *observer) begin(terms *trace.Mission) {
	if j.terms != nil || terms.SkippedDraws < 0 || terms.SkippedDraws > 1 {
		j.Violate(verdict.TrueRecord, "the terms of the mission are malformed, or given twice")
		return
	}
	j.terms, j.inputs = terms, xorshift(terms.Seed)
	if terms.SkippedDraws == 1 {
		j.inputs.next()
	}
}

func (j *observer) openPhase(phase *trace.Phase) {
	if j.terms == nil || j.over() || phase.Phase != j.phase+1 || j.metered != phase.Phase {
		j.Violate(verdict.TrueRecord, "phase %d is out of turn", phase.Phase)
		return
	}
	j.phase++
}

// over reports whether the last phase has been metered, or the meter has stopped the mission.
func (j *observer) over() bool { return j.stopped || j.metered == j.terms.Phases }

func (j *observer) meter(reading *trace.Meter) {
	if j.metered != j.phase || len(j.tasks) != j.tasksDue() {
		j.Violate(verdict.TrueRecord, "the meter was read out of turn, or before the phase's tasks had arrived")
		return
	}
	j.metered++
	due := int64(1)
	for _, resource := range j.Resources {
		if resource.Verb == trace.OpActivate && !resource.Undone {
			due++
		}
	}
	if j.stopped = j.units+due > j.terms.RoleBudget; j.stopped {
		due = 0
	}
	if j.units += due; *reading != (trace.Meter{Units: due, Stopped: j.stopped}) {
		j.Violate(verdict.TrueRecord, "the meter charged %d in phase %d, where the owner's effects make it %d", reading.Units, j.phase, due)
	}
	if slices.ContainsFunc(j.Coordinators, (*ledger.Coordinator).Blocked) {
		j.blockedPhases++
	}
	for i := range j.tasks {
		if t := &j.tasks[i]; t.waits() && t.phase < j.phase {
			j.waited += j.terms.PhaseLength
		}
	}
	for j.over() && len(j.recruiting) > 0 {
		j.endRecruitment(j.recruiting[0])
	}
}

func (j *observer) status(of *ledger.Coordinator, status *trace.Status) {
	if status.Stage == trace.Holding {
		j.receipts = append(j.receipts, status.Resource)
	}
	if of != nil && of.Held || status.Stage == trace.Ended {
		j.endRecruitment(of)
	}
}

func (j *observer) endRecruitment(of *ledger.Coordinator) {
	if at := slices.Index(j.recruiting, of); at >= 0 {
		j.timeToRecruit += j.Now() - of.Launched
		j.recruiting = slices.Delete(j.recruiting, at, at+1)
	}
}

func (j *observer) checkWhole() {
	if j.terms == nil || !j.over() {
		j.Violate(verdict.TrueRecord, "the trace ends before the mission does")
	}
}
