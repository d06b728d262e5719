package transition_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
)

func TestAdmitRefusesBeforeAnyEffect(t *testing.T) {
	reserve, activate := effect(kernel.Reserve, 2), effect(kernel.Activate, 2)
	changed := func(change func(*kernel.Proposal)) kernel.Proposal {
		p := recruitment()
		change(&p)
		return p
	}
	for name, test := range map[string]struct {
		proposal kernel.Proposal
		want     kernel.Reason
	}{
		"no effect":            {proposal(), kernel.MalformedPlan},
		"too many effects":     {proposal(slices.Repeat([]kernel.Effect{effect(kernel.Enrol, 0)}, transition.MaxEffects+1)...), kernel.MalformedPlan},
		"an unknown verb":      {proposal(effect("launch", 0)), kernel.MalformedPlan},
		"a verb of cleanup":    {proposal(effect(kernel.Release, 0)), kernel.MalformedPlan},
		"a second reservation": {proposal(reserve, reserve), kernel.MalformedPlan},
		"negative units":       {proposal(reserve, effect(kernel.Enrol, -1)), kernel.MalformedPlan},
		"a late reservation":   {changed(func(p *kernel.Proposal) { slices.Reverse(p.Plan) }), kernel.MalformedPlan},
		"a short reservation":  {changed(func(p *kernel.Proposal) { p.Budget++ }), kernel.MalformedPlan},
		"no reservation":       {changed(func(p *kernel.Proposal) { p.Plan = p.Plan[1:] }), kernel.MalformedPlan},
		"the wrong undo":       {changed(func(p *kernel.Proposal) { p.Plan[1].Undo = "" }), kernel.MalformedPlan},
		"no owner":             {changed(func(p *kernel.Proposal) { p.Plan[1].Owner = "" }), kernel.MalformedPlan},
		"more than its budget": {proposal(reserve, activate, effect(kernel.Enrol, 1)), kernel.OverBudget},
		"a head yet to come":   {changed(func(p *kernel.Proposal) { p.Expects.Epoch++ }), kernel.UnknownHead},
		"a head that never is": {changed(func(p *kernel.Proposal) { p.Expects.Digest[0]++ }), kernel.UnknownHead},
		"its own approval":     {changed(func(p *kernel.Proposal) { p.Proposer = "board" }), kernel.UntrustedIssuer},
		"an expired proposal":  {changed(func(p *kernel.Proposal) { p.Expires = 0 }), kernel.ProposalExpired},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.proposal)
			r.requireAborted(test.want)
			require.Len(t, r.journal(), 2)
			require.Nil(t, r.journal().First(kernel.AdmittedRecord))
		})
	}
}

func TestAdmitAppliesThePolicy(t *testing.T) {
	p := recruitment()
	p.Observations = []kernel.Observation{{Name: "demand", At: 10}}
	for want, policy := range map[kernel.Reason]transition.Policy{
		"":                        {Observations: []string{"demand"}, MaxAge: 5, MaxBudget: 2},
		kernel.MissingObservation: {Observations: []string{"demand", "supply"}, MaxAge: 5},
		kernel.StaleObservation:   {Observations: []string{"demand"}, MaxAge: 4},
		kernel.PolicyDenied:       {MaxBudget: 1},
	} {
		r := newRig(t, p)
		r.config.Policy, r.now = policy, 15
		r.restart()
		require.Equal(t, want, r.finish().Reason)
	}
}

func TestAdmitNamesTheWinnerIfTheHeadHasMoved(t *testing.T) {
	r := newRig(t, recruitment())
	winner := r.rivalWins()
	r.rivalWins()
	r.requireSuperseded(winner)
	r.requireEffects()
}

func TestEnactUndoesWhatCameBeforeARefusal(t *testing.T) {
	r := newRig(t, recruitment())
	r.says[kernel.Activate] = kernel.Refused
	r.requireAborted(kernel.OwnerDenied)
	r.requireEffects(kernel.Reserve, kernel.Release)
}

func TestEnactBlocksWhileAnOutcomeIsUnknown(t *testing.T) {
	r := newRig(t, recruitment())
	r.untilSent(kernel.Reserve)
	r.serve(r.pending)
	r.pending, r.says[kernel.Reconcile] = nil, kernel.Unknown
	r.until(func() bool { return r.now == 50 })
	require.Equal(t, kernel.Blocked, r.status.Stage)
	r.requireEffects(kernel.Reserve)
	clear(r.says)
	require.Equal(t, kernel.Completed, r.finish().Ending)
	r.requireEffects(wholeLife...)
}

func TestEnactStopsEarly(t *testing.T) {
	reserved := func() *rig {
		r := newRig(t, recruitment())
		r.untilSent(kernel.Reserve)
		r.advance()
		return r
	}
	expired, withdrawn, lost, misled := reserved(), reserved(), reserved(), reserved()

	expired.now = mandateExpiry
	expired.requireAborted(kernel.MandateExpired)

	withdrawn.signal(kernel.RetireSignal, 0)
	withdrawn.requireAborted(kernel.Withdrawn)

	lost.signal(kernel.HeadMoved, 1)
	lost.requireSuperseded(lost.rivalWins())

	for _, r := range []*rig{expired, withdrawn, lost} {
		r.requireEffects(kernel.Reserve, kernel.Release)
	}

	misled.signal(kernel.HeadMoved, 1)
	require.Equal(t, kernel.Completed, misled.finish().Ending, "a notice is only a hint")
}

func TestCommitChecksTheDecisionAndNotTheMandate(t *testing.T) {
	for now, want := range map[kernel.Time]kernel.Reason{decisionExpiry - 1: "", decisionExpiry: kernel.DecisionExpired} {
		r := newRig(t, recruitment())
		r.untilSent(kernel.Activate)
		r.now = now
		require.Equal(t, want, r.finish().Reason)
		r.requireEffects(wholeLife...)
	}
}

func TestCommitNeverAbortsOnceIntended(t *testing.T) {
	r := newRig(t, recruitment())
	r.untilSent(kernel.Swap)
	require.NotNil(t, r.journal().First(kernel.CommitRecord))
	r.now = 2 * decisionExpiry
	r.restart()
	r.signal(kernel.RetireSignal, 0)
	require.Equal(t, kernel.Completed, r.finish().Ending)
}

func TestCommitProvesItsOutcomeAfterManyEpochs(t *testing.T) {
	won, lost := newRig(t, recruitment()), newRig(t, recruitment())
	won.untilSent(kernel.Swap)
	won.serve(won.pending)
	lost.untilSent(kernel.Swap)
	winner := lost.rivalWins()
	for _, r := range []*rig{won, lost} {
		for range 5 {
			r.rivalWins()
		}
		r.restart()
	}
	require.Equal(t, kernel.Completed, won.finish().Ending)
	lost.requireSuperseded(winner)
	lost.requireEffects(wholeLife...)
}

func TestCloseWaitsToBeToldAndThenForAdmittedJobs(t *testing.T) {
	r := newRig(t, recruitment())
	r.until(func() bool { return r.now == 50 })
	require.Equal(t, kernel.Status{Stage: kernel.Holding, Resource: r.config.Grant.Request(1).Operation}, r.status)
	r.says[kernel.Retire] = kernel.NotYet
	r.signal(kernel.RetireSignal, 0)
	r.until(func() bool { return r.now == 100 })
	r.requireEffects(kernel.Reserve, kernel.Activate, kernel.Checkpoint, kernel.Fence)
	clear(r.says)
	require.Empty(t, r.finish().Residual)
	r.requireEffects(wholeLife...)
}

func TestCloseRemovesResourcesFirstAndReleasesTheBudgetLast(t *testing.T) {
	r := newRig(t, proposal(effect(kernel.Reserve, 2), effect(kernel.Activate, 1), effect(kernel.Enrol, 0),
		effect(kernel.Attach, 1), effect(kernel.Announce, 0), effect(kernel.Assign, 0)))
	require.Equal(t, []kernel.OperationID{r.config.Grant.Request(4).Operation}, r.finish().Residual)
	require.Equal(t, []kernel.Op{
		kernel.Checkpoint, kernel.Checkpoint, kernel.Fence, kernel.Fence,
		kernel.Detach, kernel.Retire, kernel.Unassign, kernel.Expel, kernel.Release,
	}, r.effects[6:])
}

func TestCloseUndoesTheLongestPlan(t *testing.T) {
	r := newRig(t, proposal(slices.Repeat([]kernel.Effect{effect(kernel.Enrol, 0)}, transition.MaxEffects)...))
	require.Empty(t, r.finish().Residual)
	require.Len(t, r.effects, 2*transition.MaxEffects)
}

func TestCloseNeverRemovesWhatItCouldNotFence(t *testing.T) {
	r := newRig(t, recruitment())
	r.says[kernel.Fence] = kernel.Refused
	require.Equal(t, []kernel.OperationID{r.config.Grant.Request(1).Operation}, r.finish().Residual)
	r.requireEffects(kernel.Reserve, kernel.Activate, kernel.Checkpoint, kernel.Release)
}

func TestCloseSealsAnOpenIntent(t *testing.T) {
	for _, arrivesFirst := range []bool{false, true} {
		r := newRig(t, recruitment())
		r.untilSent(kernel.Activate)
		delayed := r.pending
		r.says[kernel.Seal] = kernel.Unknown
		r.signal(kernel.RetireSignal, 0)
		r.until(func() bool { return r.now == 50 })
		require.Equal(t, kernel.Blocked, r.status.Stage)
		r.requireEffects(kernel.Reserve)
		clear(r.says)
		want := []kernel.Op{kernel.Reserve, kernel.Release}
		if arrivesFirst {
			r.serve(delayed)
			want = wholeLife
		}
		r.requireAborted(kernel.Withdrawn)
		r.serve(delayed)
		r.requireEffects(want...)
	}
}

func TestEndingIsDecidedByTheFirstCauseJournalled(t *testing.T) {
	r := newRig(t, recruitment())
	r.says[kernel.Activate] = kernel.Refused
	r.untilSent(kernel.Release)
	r.rivalWins()
	r.restart()
	r.signal(kernel.HeadMoved, 1)
	r.requireAborted(kernel.OwnerDenied)
}
