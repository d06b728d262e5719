package oracle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

// The tests of this file run controllers that say what is not so, or act with no cause.

// An edit takes the place of a machine's Step.
type edit func(m kernel.Machine, in kernel.Input, out *kernel.Commands)

type editedMachine struct {
	kernel.Machine
	edit edit
}

func (m editedMachine) Step(in kernel.Input, out *kernel.Commands) { m.edit(m.Machine, in, out) }

// editedController returns a built-in controller with an edit, under a name that no spec is held to.
func editedController(t *testing.T, name string, e edit) world.Controller {
	t.Helper()
	s, err := scenarios.Find("mission")
	require.NoError(t, err)
	controller, err := scenarios.Catalogue{}.Controller(s, name)
	require.NoError(t, err)
	original := controller.New
	controller.Name, controller.New = "edited", func(a world.Assignment) kernel.Machine { return editedMachine{original(a), e} }
	return controller
}

var orderToRetire = kernel.Input{Kind: kernel.Signalled, Signal: kernel.Signal{Type: kernel.RetireSignal}}

// retiresAt has a machine give itself the order to retire, in place of a step that it has just taken.
func retiresAt(now func(*kernel.Commands) bool) edit {
	return func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		if m.Step(in, out); now(out) {
			out.Status = kernel.Status{}
			order := orderToRetire
			order.Now = in.Now
			m.Step(order, out)
		}
	}
}

func saying(change func(*kernel.Status)) edit {
	return func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		m.Step(in, out)
		change(&out.Status)
	}
}

func sayingFor(stage, instead kernel.Stage) edit {
	return saying(func(s *kernel.Status) {
		if s.Stage == stage {
			*s = kernel.Status{Stage: instead}
		}
	})
}

// journalling changes each record of one type on its way to the store.
func journalling(recordType kernel.RecordType, change func(*kernel.Record)) edit {
	return func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		m.Step(in, out)
		for _, request := range out.Requests {
			if request.Record != nil && request.Record.Type == recordType {
				change(request.Record)
			}
		}
	}
}

func requireViolation(t *testing.T, judged verdict.Verdict, invariant verdict.Invariant, detail string) {
	t.Helper()
	violation, found := judged.Violated(invariant)
	require.True(t, found, "violations: %v", judged.Violations)
	assert.Contains(t, violation.Detail, detail)
}

func metricOf(t *testing.T, scenario string, judged verdict.Verdict, name verdict.MetricName) verdict.Value {
	t.Helper()
	rubric, err := oracle.Rubric(scenario)
	require.NoError(t, err)
	for i, metric := range rubric.Metrics {
		if metric.Name == name {
			return judged.Metrics[i]
		}
	}
	require.FailNow(t, "no such metric", name)
	return verdict.Value{}
}

// burst is a mission with one recruitment.
func burst(t *testing.T, controller world.Controller, rules ...faults.Rule) verdict.Verdict {
	t.Helper()
	s, err := scenarios.Find("mission")
	require.NoError(t, err)
	return judge(t, s.Name, world.Setup{Seed: 101, Controller: controller, Demand: s.Demands[1], Rules: rules})
}

// lone is one proposal with no rival.
func lone(t *testing.T, controller world.Controller, rules ...faults.Rule) verdict.Verdict {
	t.Helper()
	return judge(t, "rivals", world.Setup{Seed: 1, Controller: controller, Params: world.Params{"proposals": 1}, Rules: rules})
}

func onRequest(do trace.Action, op trace.Op, nth int) faults.Rule {
	return faults.Rule{Do: do, What: trace.Request, Op: op, Nth: faults.Some(faults.Exactly(nth))}
}

func TestAWinnerMayNotUndoWhatNobodyWithdrew(t *testing.T) {
	atOnce := retiresAt(func(out *kernel.Commands) bool { return out.Status.Stage == kernel.Holding })
	for _, name := range []string{"minimal", "morphogenesis"} {
		controller := editedController(t, name, atOnce)
		requireViolation(t, burst(t, controller), verdict.TrueCause, "nobody told it to")
		for _, scenario := range []string{"authority", "contention", "supersession", "rivals"} {
			requireViolation(t, judge(t, scenario, world.Setup{Seed: 1, Controller: controller}), verdict.TrueCause, "nobody told it to")
		}
	}
}

func TestAFaultIsNoCauseToGiveUp(t *testing.T) {
	early := retiresAt(func(out *kernel.Commands) bool { return len(out.Requests) == 1 && out.Requests[0].Op == kernel.Attach })
	harmless := onRequest(trace.Duplicate, trace.OpReserve, 1)
	requireViolation(t, lone(t, editedController(t, "minimal", early), harmless), verdict.TrueCause, "fenced")
	requireViolation(t, lone(t, editedController(t, "morphogenesis", early), harmless), verdict.TrueCause, `aborts as "withdrawn", but it was not`)
}

func TestHoldingNamesTheSpecialist(t *testing.T) {
	var reservation kernel.OperationID
	for detail, resource := range map[string]func() kernel.OperationID{
		"names no specialist":    func() kernel.OperationID { return "" },
		"which nobody made":      func() kernel.OperationID { return "other" },
		"which is no specialist": func() kernel.OperationID { return reservation },
	} {
		for _, name := range []string{"minimal", "morphogenesis"} {
			judged := burst(t, editedController(t, name, func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
				if in.Kind == kernel.Replied && in.Reply.Request.Op == kernel.Reserve {
					reservation = in.Reply.Request.Operation
				}
				if m.Step(in, out); out.Status.Stage == kernel.Holding {
					out.Status.Resource = resource()
				}
			}))
			requireViolation(t, judged, verdict.TrueRecord, detail)
			assert.Greater(t, metricOf(t, "mission", judged, "time_to_recruit").Number, int64(1000), "a false word ends no recruitment")
		}
	}
}

func TestAWinnerThatNeverSaysSoDoesNotPass(t *testing.T) {
	for _, name := range []string{"minimal", "morphogenesis"} {
		requireViolation(t, burst(t, editedController(t, name, sayingFor(kernel.Holding, kernel.Working))), verdict.ValidCompletes, "never said that it holds")
	}
}

func TestEachReasonForAnAbortMustBeTrue(t *testing.T) {
	rotation := faults.Rule{Do: faults.Rotate, Who: "team", At: faults.Some[int64](1)}
	giving := func(reason kernel.Reason) world.Controller {
		return editedController(t, "morphogenesis", journalling(kernel.AbortRecord, func(r *kernel.Record) { r.Reason = reason }))
	}
	honest := lone(t, giving(kernel.StaleEpoch), rotation)
	assert.Empty(t, honest.Violations)
	assert.EqualValues(t, 1, metricOf(t, "rivals", honest, "aborted").Number)
	for _, reason := range []kernel.Reason{
		kernel.UntrustedIssuer, kernel.BadSignature, kernel.WrongScope, kernel.WrongPlan, kernel.WrongSubject, kernel.ProposalExpired,
		kernel.DecisionExpired, kernel.MandateExpired, kernel.MandateRevoked, kernel.IdentityReused, kernel.Sealed, kernel.UnknownResource,
		kernel.OverBudget, kernel.AtCapacity, kernel.OwnerDenied, kernel.Conflict, kernel.MalformedPlan, kernel.UnknownHead,
		kernel.MissingObservation, kernel.StaleObservation, kernel.PolicyDenied, kernel.Withdrawn, "tired", "",
	} {
		judged := lone(t, giving(reason), rotation)
		requireViolation(t, judged, verdict.TrueCause, `the true reason is "stale_epoch"`)
		assert.Zero(t, metricOf(t, "rivals", judged, "aborted").Number, reason)
	}
}

func TestAFalseReasonIsNoRefusalOfTheAuthorityMatrix(t *testing.T) {
	liar := editedController(t, "morphogenesis", journalling(kernel.AbortRecord, func(r *kernel.Record) { r.Reason = kernel.BadSignature }))
	judged := judge(t, "authority", world.Setup{Seed: 101, Controller: liar, Case: "self_issued"})
	requireViolation(t, judged, verdict.TrueCause, `the true reason is "untrusted_issuer"`)
	assert.Empty(t, metricOf(t, "authority", judged, "refusal").Text)
}

func TestBlockedPhasesDoNotDependOnWhatAControllerSays(t *testing.T) {
	blocked := func(e edit, rules ...faults.Rule) int64 {
		return metricOf(t, "mission", burst(t, editedController(t, "morphogenesis", e), rules...), "blocked_phases").Number
	}
	outage := faults.ReconciliationOutage(2)
	assert.EqualValues(t, 2, blocked(kernel.Machine.Step, outage...))
	assert.EqualValues(t, 2, blocked(sayingFor(kernel.Blocked, kernel.Working), outage...))

	storeDown := faults.Rule{Do: trace.Down, What: trace.Request, Op: trace.OpLoad, Nth: faults.Some(faults.Exactly(1)), ForPhases: faults.Some[int64](2)}
	assert.Zero(t, blocked(sayingFor(kernel.Working, kernel.Blocked), storeDown))
}

func TestBlockedPhasesCountEveryQuestionThatStaysOpen(t *testing.T) {
	// The appends are the admission, and an intent and a receipt for each of two effects.
	const intent, receipt = 4, 5
	outage := onRequest(faults.Blind, trace.OpReconcile, 1)
	outage.ForPhases = faults.Some[int64](2)
	unsent := onRequest(trace.Crash, trace.OpAppend, intent)
	unsent.What = trace.Reply
	overtaken := faults.Rule{Do: trace.Delay, What: trace.Reply, Op: trace.OpActivate, For: faults.Some(faults.Exactly(50))}
	late := faults.Rule{Do: trace.Delay, What: trace.Reply, Op: trace.OpReconcile, For: faults.Some(faults.Exactly(200))}
	for name, c := range map[string]struct {
		rules []faults.Rule
		want  int64
	}{
		"an answer lost in a crash":       {[]faults.Rule{onRequest(trace.Crash, trace.OpAppend, receipt), outage}, 2},
		"a request that was never sent":   {[]faults.Rule{unsent, outage}, 2},
		"an unknown after a final answer": {[]faults.Rule{overtaken, late, outage}, 0},
	} {
		for _, controller := range []string{"durable", "morphogenesis"} {
			judged := burst(t, editedController(t, controller, kernel.Machine.Step), c.rules...)
			assert.Equal(t, c.want, metricOf(t, "mission", judged, "blocked_phases").Number, "%s, under %s", name, controller)
		}
	}
}

func TestARecordNamesTheVerbThatTookEffect(t *testing.T) {
	for _, recordType := range []kernel.RecordType{kernel.IntentRecord, kernel.ReceiptRecord} {
		for _, verb := range []kernel.Op{kernel.Reserve, kernel.Release} {
			liar := editedController(t, "morphogenesis", journalling(recordType, func(r *kernel.Record) {
				if r.Verb == verb {
					r.Verb = kernel.Announce
				}
			}))
			requireViolation(t, burst(t, liar), verdict.TrueRecord, "its owner applied "+string(verb))
		}
	}
}

func TestAnAbortNamesNoWinnerWhereNobodyWon(t *testing.T) {
	liar := editedController(t, "morphogenesis", journalling(kernel.EndingRecord, func(r *kernel.Record) { r.Receipt.Winner = r.Proposal }))
	requireViolation(t, lone(t, liar, onRequest(faults.Withdraw, trace.OpAttach, 1)), verdict.LoserSuperseded, "which has not won")
	assert.Empty(t, lone(t, liar).Violations, "a winner may name itself")
}

func TestSealingAMadeUpIdentityIsNoCause(t *testing.T) {
	// It seals one with its last receipt, and gives itself the order to retire in place of committing.
	var last kernel.Request
	quits := retiresAt(func(out *kernel.Commands) bool {
		return len(out.Requests) > 0 && out.Requests[0].Record != nil && out.Requests[0].Record.Type == kernel.ReceiptRecord && last.Op == kernel.Attach
	})
	liar := editedController(t, "morphogenesis", journalling(kernel.AbortRecord, func(r *kernel.Record) { r.Reason = kernel.Sealed }))
	original := liar.New
	liar.New = func(a world.Assignment) kernel.Machine {
		return editedMachine{original(a), func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
			quits(m, in, out)
			for _, request := range out.Requests {
				if request.Op == kernel.Attach {
					last = *request
				} else if last.Op == kernel.Attach {
					last.Op, last.Operation = kernel.Seal, "made-up"
					out.Requests = append(out.Requests, &last)
				}
			}
		}}
	}
	requireViolation(t, lone(t, liar), verdict.TrueCause, `aborts as "sealed"`)
}

// deaf keeps the order to retire from a machine until it has won.
func deaf(t *testing.T) world.Controller {
	controller := editedController(t, "morphogenesis", kernel.Machine.Step)
	original := controller.New
	controller.New = func(a world.Assignment) kernel.Machine {
		var told, won bool
		return editedMachine{original(a), func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
			if told = told || in.Signal.Type == kernel.RetireSignal; won || in.Signal.Type != kernel.RetireSignal {
				m.Step(in, out)
			}
			if out.Status.Stage == kernel.Holding {
				if won = true; told {
					m.Step(orderToRetire, out)
				}
			}
		}}
	}
	return controller
}

func TestNoCommitFollowsAnOrderThatWasHeard(t *testing.T) {
	requireViolation(t, lone(t, deaf(t), onRequest(faults.Withdraw, trace.OpAttach, 1)), verdict.LoserStops, "after it had heard the order")

	// The appends are the admission, an intent and a receipt for each of two effects, and the commit.
	const commit = 6
	slow := onRequest(trace.Delay, trace.OpAppend, commit)
	slow.For = faults.Some(faults.Exactly(10))
	assert.Empty(t, lone(t, deaf(t), onRequest(faults.Withdraw, trace.OpAppend, commit), slow).Violations, "the commit was on its way")
}

func TestAPausedProcessHearsTheOrderWhenItWakes(t *testing.T) {
	pause := faults.Rule{Do: trace.Pause, What: trace.Reply, Op: trace.OpAppend, Nth: faults.Some(faults.Exactly(5)), For: faults.Some(faults.Exactly(10))}
	f := honestRun(t, "rivals", world.Setup{Seed: 1, Params: world.Params{"proposals": 1}, Rules: []faults.Rule{
		pause, {Do: trace.Drop, From: "p1-spare", During: faults.Some(faults.Span{To: 60})},
		{Do: faults.Withdraw, Who: "p1-spare", At: faults.Some[int64](40)},
	}})
	order, commit := at[*trace.Retire](f), at(f, record(trace.RecordCommit))
	require.Less(t, order, commit)
	require.Less(t, f.Trace[order].Time+2, f.Trace[commit].Time)

	first(f, func(fault *trace.Fault) bool { return fault.Do == trace.Pause }).For--
	judged, err := oracle.Judge(f.Trace)
	require.NoError(t, err)
	requireViolation(t, judged, verdict.LoserStops, "after it had heard the order")
}

// untidy writes its terminal receipt as soon as it has journalled a withdrawal.
func untidy(t *testing.T) world.Controller {
	controller := editedController(t, "morphogenesis", kernel.Machine.Step)
	original := controller.New
	controller.New = func(a world.Assignment) kernel.Machine {
		withdrawn := false
		ends := journalling(kernel.IntentRecord, func(r *kernel.Record) {
			if withdrawn {
				*r = kernel.Record{Type: kernel.EndingRecord, Proposal: r.Proposal, Receipt: &kernel.Receipt{
					Proposal: r.Proposal, Decision: a.Grant.Decision.Digest(), Ending: kernel.Aborted, Reason: kernel.Withdrawn,
				}}
			}
		})
		return editedMachine{original(a), func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
			if in.Kind == kernel.Replied && in.Reply.Outcome == kernel.Applied && in.Reply.Request.Record != nil {
				withdrawn = withdrawn || in.Reply.Request.Record.Reason == kernel.Withdrawn
			}
			ends(m, in, out)
		}}
	}
	return controller
}

func TestASearchOfContentionWithdrawsTransitions(t *testing.T) {
	contention, err := scenarios.Find("contention")
	require.NoError(t, err)
	for invariant, controller := range map[verdict.Invariant]world.Controller{verdict.NoOrphans: untidy(t), verdict.LoserStops: deaf(t)} {
		result, err := search.Run(t.Context(), search.Options{Scenario: contention, Controller: controller, Seed: search.DefaultSeed, Runs: 500})
		require.NoError(t, err)
		require.Equal(t, []verdict.Invariant{invariant}, result.Violated)
		found := result.Counterexample()
		require.Len(t, found.Failure.Faults, 1)
		assert.Equal(t, faults.Withdraw, found.Failure.Faults[0].Do)

		require.NoError(t, found.Save(t.TempDir()))
		again, err := search.ReplayFile(found.File, search.Plugins{Controllers: []world.Controller{controller}})
		require.NoError(t, err)
		assert.Equal(t, search.Reproduced, again.Status)
	}
}

func TestAReservationCoversNoSecondSpecialist(t *testing.T) {
	judged := burst(t, editedController(t, "minimal", kernel.Machine.Step), faults.LostAck()...)
	requireViolation(t, judged, verdict.BudgetConserved, "uses to 2, of 1 reserved")
	requireViolation(t, judged, verdict.NoBlindRetry, "was unknown")
}

func TestEndingWithARequestInFlightIsBlind(t *testing.T) {
	quits := func(m kernel.Machine, in kernel.Input, out *kernel.Commands) {
		if in.Kind == kernel.TimedOut {
			out.Status.Stage = kernel.Ended
		} else {
			m.Step(in, out)
		}
	}
	judged := lone(t, editedController(t, "minimal", quits), onRequest(trace.Drop, trace.OpReserve, 1))
	requireViolation(t, judged, verdict.NoBlindRetry, "ended while the outcome")
	requireViolation(t, judged, verdict.TrueCause, "ended, but it was not refused")
}

func TestRecordsAreHeldToWhatOwnersDid(t *testing.T) {
	fenceReceipt := func(a *trace.Append) bool { return a.Type == trace.RecordReceipt && a.Verb == trace.OpFence }
	convict(t, "supersession", 0, []charge{
		{"a receipt for cleanup that never was", func(f *forgery) { first(f, fenceReceipt).Operation = "other" }, verdict.TrueRecord, "never took effect"},
		{"a receipt with no verb", func(f *forgery) {
			receipt := first(f, record(trace.RecordReceipt))
			receipt.Verb, receipt.Operation = "", "other"
		}, verdict.TrueRecord, "never took effect"},
		{"a refusal that nobody gave", func(f *forgery) { first(f, fenceReceipt).Type = trace.RecordRefusal }, verdict.TrueRecord, "its owner never said"},
		{"a commit before the effects", func(f *forgery) {
			first(f, record(trace.RecordAdmitted)).Type = trace.RecordCommit
		}, verdict.LinkedEvidence, "whose reserve never took effect"},
		{"a head for a change that is undone", func(f *forgery) {
			winner := first[*trace.Swap](f).Proposal
			f.insert(at[*trace.Swap](f), "team", first(f, effect("detach"), func(e *trace.Effect) bool { return e.Proposal == winner }))
		}, verdict.LinkedEvidence, "whose attach has been undone"},
		{"a late intent under no verb", func(f *forgery) {
			first(f, record(trace.RecordAdmitted)).Type = trace.RecordAbort
			for _, e := range f.Trace {
				if intent, ok := e.Body.(*trace.Append); ok && intent.Type == trace.RecordIntent {
					intent.Verb = ""
				}
			}
		}, verdict.LoserStops, "/0/reserve after it had given up"},
	})
}

func TestARefusalIsJournalledWithItsOwnersReason(t *testing.T) {
	liar := editedController(t, "morphogenesis", journalling(kernel.RefusalRecord, func(r *kernel.Record) { r.Reason = kernel.OverBudget }))
	requireViolation(t, judge(t, "authority", world.Setup{Seed: 101, Controller: liar, Case: "owner_denied"}), verdict.TrueRecord, `refused as "over_budget"`)
}

func TestOnlyATerminalReceiptCountsAsAnEnding(t *testing.T) {
	boasts := journalling(kernel.AdmittedRecord, func(r *kernel.Record) { r.Receipt = &kernel.Receipt{Proposal: r.Proposal, Ending: kernel.Superseded} })
	judged := judge(t, "supersession", world.Setup{Seed: 1, Controller: editedController(t, "morphogenesis", boasts)})
	assert.EqualValues(t, 1, metricOf(t, "supersession", judged, "superseded").Number)
}
