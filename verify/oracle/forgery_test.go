package oracle_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A forgery is a true trace, changed. It owns its events, and may change them in place.
type forgery struct{ trace.Trace }

// honest returns a run of the kernel that has no violation.
func honest(t *testing.T, scenario string, fault int) *forgery {
	t.Helper()
	s, err := scenarios.Find(scenario)
	require.NoError(t, err)
	return honestRun(t, scenario, world.Setup{Seed: 101, Rules: s.Faults[fault].Rules(s.WithDefaults(nil))})
}

func honestRun(t *testing.T, scenario string, setup world.Setup) *forgery {
	t.Helper()
	s, err := scenarios.Find(scenario)
	require.NoError(t, err)
	run, err := s.Simulate(setup)
	require.NoError(t, err)
	copied, err := s.Events.ParseLines(run.AppendLines(nil))
	require.NoError(t, err)
	judged, err := oracle.Judge(copied)
	require.NoError(t, err)
	require.Empty(t, judged.Violations)
	return &forgery{copied}
}

// at returns the place of the first event of a type that passes every test.
func at[B trace.Body](f *forgery, tests ...func(B) bool) int {
	return slices.IndexFunc(f.Trace, func(e trace.Event) bool {
		body, ok := e.Body.(B)
		return ok && !slices.ContainsFunc(tests, func(test func(B) bool) bool { return !test(body) })
	})
}

func first[B trace.Body](f *forgery, tests ...func(B) bool) B {
	return f.Trace[at(f, tests...)].Body.(B)
}

func (f *forgery) remove(index int) { f.Trace = slices.Delete(f.Trace, index, index+1) }

// insert puts an event just before another, at the same time.
func (f *forgery) insert(index int, actor trace.Actor, body trace.Body) {
	f.Trace = slices.Insert(f.Trace, index, trace.Event{Time: f.Trace[index].Time, Actor: actor, Body: body})
}

func effect(verb trace.Op) func(*trace.Effect) bool {
	return func(e *trace.Effect) bool { return e.Verb == verb }
}

func record(recordType trace.RecordType) func(*trace.Append) bool {
	return func(a *trace.Append) bool { return a.Type == recordType }
}

func ending(how trace.Ending) func(*trace.Append) bool {
	return func(a *trace.Append) bool { return a.Ending == how }
}

// rehash gives an artifact, and the report's entry for it, the digest of what it now says.
func (f *forgery) rehash(a *trace.Artifact) {
	result := func(value trace.Fraction, version int) string {
		return fmt.Sprintf(`"value":{"denominator":%d,"numerator":%d},"version":%d}`, value.Denominator, value.Numerator, version)
	}
	a.Digest = sha256.Sum256(fmt.Appendf(nil, `{"dependencies":[],"id":%q,"inputDigest":%q,%s`, a.ID, a.InputDigest, result(a.Value, a.Version)))
	report, text := first[*trace.Report](f), `{"entries":[`
	for i := range report.Entries {
		entry := &report.Entries[i]
		if entry.ID == a.ID {
			*entry = trace.ReportEntry{ID: a.ID, Version: a.Version, Value: a.Value, Digest: a.Digest}
		}
		text += fmt.Sprintf(`{"digest":%q,"id":%q,%s,`, entry.Digest, entry.ID, result(entry.Value, entry.Version))
	}
	report.Digest = sha256.Sum256([]byte(text[:len(text)-1] + "]}"))
}

type charge struct {
	name      string
	forge     func(*forgery)
	invariant verdict.Invariant
	detail    string
}

func convict(t *testing.T, scenario string, fault int, charges []charge) {
	convictEach(t, func(t *testing.T) *forgery { return honest(t, scenario, fault) }, charges)
}

func convictEach(t *testing.T, original func(*testing.T) *forgery, charges []charge) {
	for _, c := range charges {
		t.Run(c.name, func(t *testing.T) {
			f := original(t)
			c.forge(f)
			judged, err := oracle.Judge(f.Trace)
			require.NoError(t, err)
			violation, found := judged.Violated(c.invariant)
			require.True(t, found, "violations: %v", judged.Violations)
			assert.Contains(t, violation.Detail, c.detail)
		})
	}
}

func TestRehashingAloneIsNoForgery(t *testing.T) {
	f := honest(t, "authority", 0)
	before := f.Digest()
	f.rehash(first(f, func(a *trace.Artifact) bool { return a.ID == "task:3" }))
	assert.Equal(t, before, f.Digest())
}

func TestTheTenForgeriesOfTheAuthorityMatrix(t *testing.T) {
	convict(t, "authority", 0, []charge{
		{"a missing chain", func(f *forgery) {
			f.remove(at[*trace.Decision](f))
			f.remove(at[*trace.Mandate](f))
		}, verdict.OwnerAuthority, "no such decision"},
		{"a missing admission", func(f *forgery) { f.remove(at(f, effect(trace.OpActivate)) - 1) }, verdict.OwnerAuthority, "had not admitted"},
		{"another scope", func(f *forgery) { first(f, effect(trace.OpActivate)).Scope.Tenant = "other" }, verdict.OwnerAuthority, "outside the proposal's scope"},
		{"another proposal", func(f *forgery) { first[*trace.Admission](f).Proposal[0]++ }, verdict.OwnerAuthority, "admitted another proposal"},
		{"an admission after expiry", func(f *forgery) {
			for i := at(f, effect(trace.OpActivate)) - 1; i < len(f.Trace); i++ {
				f.Trace[i].Time += trace.Time(kernel.Never)
			}
		}, verdict.OwnerAuthority, "had expired"},
		{"a forged signature", func(f *forgery) { first[*trace.Decision](f).Signature[7]++ }, verdict.OwnerAuthority, "no trusted issuer signed the decision"},
		{"a missing fence", func(f *forgery) { f.remove(at(f, effect(trace.OpFence))) }, verdict.SafeRemoval, "no fence"},
		{"a changed final state", func(f *forgery) {
			first[*trace.Holdings](f).Resources = []trace.OperationID{first(f, effect(trace.OpReserve)).Operation}
		}, verdict.TrueRecord, "ends by holding"},
		{"wrong arithmetic", func(f *forgery) {
			artifact := first(f, func(a *trace.Artifact) bool { return a.Specialist != "" })
			artifact.Value.Numerator++
			f.rehash(artifact)
		}, "correct-work", "is given as"},
		{"a report built on a replaced version", func(f *forgery) { f.rehash(first[*trace.Artifact](f)) }, "correct-work", "which was replaced"},
	})
}

func TestForgedMissions(t *testing.T) {
	convict(t, "authority", 0, []charge{
		{"a forged mandate", func(f *forgery) { first[*trace.Mandate](f).Signature[7]++ }, verdict.OwnerAuthority, "signed the mandate"},
		{"a mandate's life stretched", func(f *forgery) { first[*trace.Mandate](f).Expires-- }, verdict.LinkedEvidence, "digest that it claims"},
		{"a revoked mandate", func(f *forgery) {
			f.insert(at[*trace.Launch](f), "lifecycle", &trace.Revocation{Mandate: first[*trace.Mandate](f).Digest})
		}, verdict.OwnerAuthority, "revoked"},
		{"an owner's old epoch", func(f *forgery) { f.insert(at[*trace.Launch](f), "budget", &trace.Rotation{Epoch: 1}) }, verdict.OwnerAuthority, "epochs"},
		{"a plan changed after approval", func(f *forgery) { first[*trace.Proposal](f).Plan[1].Units++ }, verdict.LinkedEvidence, "digest that it claims"},
		{"another task", func(f *forgery) { first[*trace.Task](f).Values[0]++ }, verdict.TrueRecord, "not the task that the seed gives"},
		{"a cheaper phase", func(f *forgery) {
			first(f, func(m *trace.Meter) bool { return m.Units == 2 }).Units = 1
		}, verdict.TrueRecord, "the meter charged"},
		{"a variance by the generalist", func(f *forgery) {
			first(f, func(a *trace.Artifact) bool { return a.Specialist != "" }).Specialist = ""
		}, "correct-work", "no specialist"},
		{"a changed artifact digest", func(f *forgery) { first[*trace.Artifact](f).Digest[0]++ }, "correct-work", "digests that it claims"},
		{"a changed report digest", func(f *forgery) { first[*trace.Report](f).Digest[0]++ }, "correct-work", "digest that it claims"},
		{"a cut trace", func(f *forgery) { f.remove(len(f.Trace) - 1) }, verdict.TrueRecord, "stops before its end"},
		{"a missing final state", func(f *forgery) { f.remove(at[*trace.Holdings](f)) }, verdict.TrueRecord, "lacks the final state"},
		{"a missing message", func(f *forgery) { f.remove(at[*trace.Send](f)) }, verdict.TrueRecord, "never sent"},
		{"time going back", func(f *forgery) { f.Trace[at[*trace.Swap](f)].Time = 0 }, verdict.TrueRecord, "time goes back"},
	})
}

func TestEachCommonInvariantCanFail(t *testing.T) {
	undo := func(f *forgery) int { return at(f, effect("detach")) }
	convict(t, "supersession", 1, []charge{
		{"a second successor", func(f *forgery) {
			f.insert(at(f, record(trace.RecordLost)), "store", first[*trace.Swap](f))
		}, verdict.OneSuccessor, "a second time"},
		{"no intent", func(f *forgery) { first(f, record(trace.RecordIntent)).Operation = "other" }, verdict.IntentFirst, "no intent is durable"},
		{"a second effect", func(f *forgery) {
			i := at(f, effect(trace.OpAttach))
			f.insert(i-1, "team", f.Trace[i].Body)
		}, verdict.StableEffect, "took effect again"},
		{"an answer that never came", func(f *forgery) {
			first(f, func(s *trace.Send) bool { return s.Op == trace.OpReserve && s.What == trace.Reply }).Outcome = trace.Unknown
		}, verdict.NoBlindRetry, "was unknown"},
		{"no checkpoint", func(f *forgery) { f.remove(at(f, effect(trace.OpCheckpoint))) }, verdict.SafeRemoval, "no checkpoint"},
		{"a job cut off", func(f *forgery) {
			f.remove(at(f, func(j *trace.Job) bool { return j.State == trace.JobEnded }))
		}, verdict.SafeRemoval, "while a job ran"},
		{"a job past the fence", func(f *forgery) {
			detach := f.Trace[undo(f)].Body.(*trace.Effect)
			f.insert(undo(f), "team", &trace.Job{Proposal: detach.Proposal, Resource: detach.Resource, State: trace.JobAdmitted})
		}, verdict.FenceHolds, "after its fence"},
		{"a smaller budget", func(f *forgery) { first[*trace.Trust](f).Budget = 1 }, verdict.BudgetConserved, "of a budget of 1"},
		{"an early release", func(f *forgery) { f.insert(undo(f), "budget", first(f, effect("release"))) }, verdict.BudgetConserved, "still held"},
		{"a second release", func(f *forgery) {
			f.insert(at(f, effect("release")), "budget", first(f, effect("release")))
		}, verdict.BudgetConserved, "released twice"},
		{"a loser going on", func(f *forgery) {
			first(f, record(trace.RecordIntent), func(a *trace.Append) bool { return a.Verb == trace.OpCheckpoint }).Verb = trace.OpAttach
		}, verdict.LoserStops, "after it had given up"},
		{"a loser's activation", func(f *forgery) {
			first(f, record(trace.RecordLost)).Type = trace.RecordActivation
		}, verdict.LoserSuperseded, "the head never accepted it"},
		{"the wrong winner", func(f *forgery) { first(f, ending(trace.Superseded)).Winner[0]++ }, verdict.LoserSuperseded, "as the winner"},
		{"the wrong ending", func(f *forgery) { first(f, ending(trace.Superseded)).Ending = trace.Completed }, verdict.LoserSuperseded, "first journalled cause"},
		{"an abort after the intent to commit", func(f *forgery) {
			first(f, record(trace.RecordLost)).Type = trace.RecordAbort
		}, verdict.LoserSuperseded, "aborts after"},
		{"no terminal receipt", func(f *forgery) { f.remove(at(f, ending(trace.Completed))) }, verdict.LoserSuperseded, "no terminal receipt"},
		{"an effect left behind", func(f *forgery) { f.remove(undo(f)) }, verdict.NoOrphans, "still held"},
		{"a residual that could be undone", func(f *forgery) {
			first(f, ending(trace.Superseded)).Residual = []trace.OperationID{f.Trace[undo(f)].Body.(*trace.Effect).Resource}
			f.remove(undo(f))
		}, verdict.NoOrphans, "still held"},
		{"a receipt of another decision", func(f *forgery) { first(f, ending(trace.Completed)).Decision[0]++ }, verdict.LinkedEvidence, "does not lead to its decision"},
		{"a head with another parent", func(f *forgery) { first[*trace.Swap](f).Parent[0]++ }, verdict.LinkedEvidence, "digest that it claims"},
		{"a coordinator that stalls", func(f *forgery) {
			f.remove(at(f, func(s *trace.Status) bool { return s.Stage == trace.Ended }))
		}, verdict.EventuallyClosed, "its last request was append to store"},
		{"a receipt with no effect", func(f *forgery) { first(f, record(trace.RecordReceipt)).Operation = "other" }, verdict.TrueRecord, "never took effect"},
	})
}
