package workshop

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/kernel/capability"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

func TestADraftHasExactlyItsFlaw(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := draft{
			contract: capability.Contract{Name: capability.Affine, A: rapid.Uint8().Draw(t, "a"), B: rapid.Uint8().Draw(t, "b")},
			flaw:     flaw(rapid.IntRange(0, int(flaws)-1).Draw(t, "flaw")), input: rapid.Int32Range(0, 255).Draw(t, "input"),
		}
		passes := map[flaw]int{
			flawless: 256, mostPages: 256, longest: 256, wrongOnOne: 255,
			trapsOnOne: int(d.input), spinsOnOne: int(d.input), recursesOnOne: int(d.input),
		}[d.flaw]
		plain := d.assemble()
		d.mirrored = true
		require.NotEqual(t, plain, d.assemble())
		require.Len(t, d.assemble(), len(plain))
		for _, code := range [][]byte{plain, d.assemble()} {
			verdict := host().Admit(code, d.contract)
			require.Equal(t, passes, verdict.Passed)
			require.EqualValues(t, refusals[d.flaw], tracedReason(verdict.Refusal))
		}
	})
}

func TestADraftOfVarianceHasExactlyItsFlaw(t *testing.T) {
	for flaw := range flaws {
		d := draft{contract: capability.Contract{Name: capability.Variance}, flaw: flaw, input: 63, mirrored: flaw%2 == 1}
		assert.EqualValues(t, refusals[flaw], tracedReason(host().Admit(d.assemble(), d.contract).Refusal), "flaw %d", flaw)
	}
}

func simulate(t testing.TB, scenario *world.Scenario, setup world.Setup, fault string) trace.Trace {
	named, err := world.Find("fault", fault, scenario.Faults, func(f world.NamedFaults) string { return f.Name })
	require.NoError(t, err)
	setup.Rules = named.Rules(nil)
	require.NoError(t, scenario.Check(setup))
	run, err := scenario.Simulate(setup)
	require.NoError(t, err)
	return run
}

func all[B trace.Body](run trace.Trace) (bodies []B) {
	for _, event := range run {
		if body, ok := event.Body.(B); ok {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// outcomes lists the reason for which each need was refused, which is empty if it was met.
func outcomes(run trace.Trace) (reasons []trace.Reason) {
	for _, record := range all[*trace.Append](run) {
		if record.Type == trace.RecordType(capability.OutcomeRecord) {
			reasons = append(reasons, record.Reason)
		}
	}
	return reasons
}

func TestEachFaultIsRefusedForItsOwnReason(t *testing.T) {
	for fault, want := range map[string][]trace.Reason{
		"none": {"", ""}, "lossy": {"", ""}, "crashing": {"", ""},
		"corrupt_memory": {"wrong_digest", "wrong_digest"}, "truncated_memory": {"wrong_length", "wrong_length"},
		"swapped_bytes": {"wrong_digest", "wrong_digest"}, "one_wrong_input": {"wrong_answer", "wrong_answer"},
		"short_review": {"over_byte_budget", "over_byte_budget"}, "wrong_review": {"wrong_review", "wrong_review"},
		"duplicate_memory": {"", "ambiguous_record"}, "stale_memory": {"", "stale_record"}, "wrong_code": {"", "wrong_answer"},
	} {
		assert.Equal(t, want, outcomes(simulate(t, Capability(), world.Setup{Seed: 1}, fault)), fault)
	}
}

func TestEachCaseOfAuthoringEndsAsItShould(t *testing.T) {
	refused := map[string]trace.Reason{
		"never_right": "no_corrections_left", installDenied: "policy_denied",
		"author_examines": "same_principal", "author_admits": "same_principal", "examiner_admits": "same_principal",
	}
	for _, name := range Authoring().Cases {
		assert.Equal(t, []trace.Reason{refused[name]}, outcomes(simulate(t, Authoring(), world.Setup{Seed: 1, Case: name}, "none")), name)
	}
}

func TestEachSeedGivesTheExaminerOtherCases(t *testing.T) {
	cases := func(seed uint32) []int64 {
		return all[*trace.ModuleTrial](simulate(t, Authoring(), world.Setup{Seed: seed}, "none"))[0].Inputs
	}
	assert.Len(t, cases(1), 16)
	assert.NotEqual(t, cases(1), cases(2))
}

func TestTheLargestWorldEndsBeforeItsCalm(t *testing.T) {
	run := simulate(t, Capability(), world.Setup{Params: world.Params{tasks: 16, factor: 255, offset: 255, input: 255}}, "none")
	calls := all[*trace.ModuleCall](run[:slices.IndexFunc(run, func(e trace.Event) bool { return e.Body.Kind() == "calm" })])
	require.Len(t, calls, 16)
	assert.Equal(t, int64((255*255+255)%256), calls[15].Output)
	assert.Len(t, all[*trace.ModuleSubmission](run), 1)

	cold := simulate(t, Capability(), world.Setup{Params: world.Params{tasks: 1}}, "none")
	assert.LessOrEqual(t, len(all[*trace.Send](cold)), MessagesPerNeed)
}

// admitted makes one run of a study, and counts the admissions that it really ran.
func admitted(t testing.TB, seed int) int {
	return len(all[*trace.ModuleTrial](simulate(t, Capability(), world.Setup{Seed: uint32(seed)}, "none")))
}

func TestAModuleIsCompiledOnceThoughAdmittedAnewInEachRun(t *testing.T) {
	admitted(t, 0)
	before := host().Compilations()
	for seed := 1; seed <= 20; seed++ {
		assert.Equal(t, 2, admitted(t, seed))
	}
	assert.Equal(t, before, host().Compilations())
}

// BenchmarkStudy reports the admissions of each run, and the compilations of them all.
func BenchmarkStudy(b *testing.B) {
	before, runs, admissions := host().Compilations(), 0, 0
	for ; b.Loop(); runs++ {
		admissions += admitted(b, runs)
	}
	b.ReportMetric(float64(admissions)/float64(runs), "admissions/run")
	b.ReportMetric(float64(host().Compilations()-before), "compilations")
}
