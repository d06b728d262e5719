package oracle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const soundAdmission verdict.Invariant = "sound-admission"

func policyOf(f *forgery) *trace.AdmissionPolicy { return &first[*trace.Launch](f).Policy }

func TestForgedAdmissionsOfATransition(t *testing.T) {
	convict(t, "contention", 0, []charge{
		{"a stale observation", func(f *forgery) { policyOf(f).MaxAge = -faults.SkewBound }, soundAdmission, "ticks old"},
		{"a missing observation", func(f *forgery) { policyOf(f).Observations = []string{"weather"} }, soundAdmission, `lacks the observation "weather"`},
		{"a budget over the limit", func(f *forgery) { policyOf(f).MaxBudget = -1 }, soundAdmission, "its budget is"},
		{"a forged mandate", func(f *forgery) { first[*trace.Mandate](f).Signature[7]++ }, soundAdmission, "signed the mandate"},
		{"no admission", func(f *forgery) { first(f, record(trace.RecordAdmitted)).Type = "note" }, soundAdmission, "no admission"},
	})
}

// alone runs one proposal under one fault, for each controller that journals admissions.
func alone(t *testing.T, rule faults.Rule, check func(*testing.T, *forgery)) {
	t.Helper()
	s, err := scenarios.Find("contention")
	require.NoError(t, err)
	for _, controller := range s.Controllers[1:] {
		t.Run(controller.Name, func(t *testing.T) {
			check(t, honestRun(t, s.Name, world.Setup{
				Seed: 1, Controller: controller, Params: world.Params{"proposals": 1, "epochs": 1, "tenants": 1}, Rules: []faults.Rule{rule},
			}))
		})
	}
}

func abortsUnadmitted(reason trace.Reason) func(*testing.T, *forgery) {
	return func(t *testing.T, f *forgery) {
		assert.Equal(t, -1, at(f, record(trace.RecordAdmitted)))
		assert.Equal(t, reason, first(f, ending(trace.Aborted)).Reason)
	}
}

func TestAForgedGrantIsNotAdmitted(t *testing.T) {
	for _, what := range []trace.What{faults.Decision, faults.Mandate} {
		alone(t, faults.Rule{Do: faults.Forge, What: what}, abortsUnadmitted("bad_signature"))
	}
}

func TestAStaleObservationIsNotAdmitted(t *testing.T) {
	outage := faults.Rule{Do: trace.Down, Who: "store", At: faults.Some[int64](0), For: faults.Some(faults.Exactly[int64](200))}
	alone(t, outage, abortsUnadmitted("stale_observation"))
}

func TestAnAgeIsJudgedAtSendingAndWithinTheBoundOnClocks(t *testing.T) {
	slow := faults.Rule{
		Do: trace.Delay, What: trace.Request, Op: trace.OpAppend, Nth: faults.Some(faults.Exactly[int64](1)), For: faults.Some(faults.Exactly[int64](10)),
	}
	alone(t, slow, func(t *testing.T, f *forgery) {
		sent := f.Trace[at(f, func(s *trace.Send) bool { return s.Op == trace.OpAppend })].Time
		for limit, stale := range map[trace.Time]bool{sent - faults.SkewBound: false, sent - faults.SkewBound - 1: true} {
			policyOf(f).MaxAge = limit
			judged, err := oracle.Judge(f.Trace)
			require.NoError(t, err)
			_, violated := judged.Violated(soundAdmission)
			assert.Equal(t, stale, violated, "sent at %d, with a limit of %d", sent, limit)
		}
	})
}
