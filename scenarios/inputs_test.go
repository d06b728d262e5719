package scenarios_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// alone runs one proposal of contention under one rule, and holds the run to the judges and the specs.
func alone(t *testing.T, controller world.Controller, keys string) (trace.Trace, verdict.Verdict) {
	t.Helper()
	scenario, err := scenarios.Find("contention")
	require.NoError(t, err)
	var rule faults.Rule
	for pair := range strings.SplitSeq(keys, ",") {
		key, value, _ := strings.Cut(pair, ":")
		require.NoError(t, rule.Set(key, value))
	}
	setup := world.Setup{Controller: controller, Params: world.Params{"proposals": 1, "epochs": 1, "tenants": 1}, Rules: []faults.Rule{rule}}
	require.NoError(t, scenario.Check(setup))
	run, err := scenario.Simulate(setup)
	require.NoError(t, err)
	require.True(t, slices.ContainsFunc(run, func(e trace.Event) bool { return e.Body.Kind() == "fault" }), keys)
	judged, err := scenario.Judge(run)
	require.NoError(t, err)
	require.NoError(t, scenario.HoldToSpecs(setup, run, &judged))
	return run, judged
}

func TestTheKernelRefusesEachFlawAndNothingElse(t *testing.T) {
	for keys, want := range map[string]trace.Reason{
		"what: proposal, field: name, how: more":                                   "",
		"what: proposal, field: expires, how: most":                                "",
		"what: proposal, field: expires, how: least":                               "proposal_expired",
		"what: proposal, field: observations.0.at, how: least":                     "stale_observation",
		"what: proposal, field: observations, how: zero":                           "missing_observation",
		"what: proposal, field: plan.1.owner, how: set":                            "malformed_plan",
		"what: proposal, field: plan.1.units, how: most":                           "over_budget",
		"what: proposal, field: expects.digest, how: more":                         "unknown_head",
		"what: proposal, field: proposer, how: set, with: board":                   "untrusted_issuer",
		"what: grant, field: decision.scope.mission, how: less":                    "wrong_scope",
		"what: grant, field: mandate.scope.tenant, how: flip":                      "wrong_scope",
		"what: grant, field: mandate.subject, how: same, with: mandate.issuer":     "wrong_subject",
		"what: grant, field: decision.proposal, how: more":                         "wrong_plan",
		"what: signed_grant, field: mandate.expires, how: less":                    "bad_signature",
		"what: config, field: issuers.0.key, how: less":                            "bad_signature",
		"what: config, field: policy.max_budget, how: less":                        "policy_denied",
		"what: ruling, op: reserve, field: refusal, how: set, with: at_capacity":   "at_capacity",
		"what: ruling, op: release, field: refusal":                                "",
		"what: reply, op: reserve, nth: 1, field: receipt.operation, how: more":    "",
		"what: reading, op: swap, nth: 1, field: outcome, how: set, with: refused": "",
	} {
		run, judged := alone(t, fixture.Kernel(), "do: bend, "+keys)
		assert.Empty(t, judged.Violations, keys)
		at := slices.IndexFunc(run, func(e trace.Event) bool { r, ok := e.Body.(*trace.Append); return ok && r.Ending != "" })
		require.Positive(t, at, keys)
		assert.Equal(t, want, run[at].Body.(*trace.Append).Reason, keys)
	}
}

// A filtered machine is the kernel with its inputs changed on the way in.
type filtered struct {
	kernel.Machine
	filter func(*kernel.Input) (passes bool)
}

func (f filtered) Step(in kernel.Input, out *kernel.Commands) {
	if f.filter(&in) {
		f.Machine.Step(in, out)
	}
}

func kernelBehind(filter func(*kernel.Input) bool) world.Controller {
	controller := fixture.Kernel()
	plain := controller.New
	controller.New = func(a world.Assignment) kernel.Machine { return filtered{plain(a), filter} }
	return controller
}

func TestBelievingAReceiptForSomethingElseIsCaught(t *testing.T) {
	credulous := kernelBehind(func(in *kernel.Input) bool {
		if in.Reply != nil && in.Reply.Receipt != nil {
			in.Reply.Receipt.Owner = in.Reply.Request.To
		}
		return true
	})
	_, judged := alone(t, credulous, "do: bend, what: reply, op: reserve, nth: 1, field: receipt.owner, how: more")
	_, violated := judged.Violated(verdict.TrueRecord)
	assert.True(t, violated, judged.Violations)
}

func TestIdlingOnAnAnswerIsSafeAndNotTheKernelsConduct(t *testing.T) {
	deaf := true
	idler := kernelBehind(func(in *kernel.Input) bool {
		missed := deaf && in.Reply != nil && in.Reply.Request.Op == kernel.Reserve
		deaf = deaf && !missed
		return !missed
	})
	_, judged := alone(t, idler, "do: delay, op: load, for: 1")
	require.Len(t, judged.Violations, 1)
	assert.Equal(t, world.Conformance, judged.Violations[0].Invariant)
	assert.Contains(t, judged.Violations[0].Detail, "did nothing on the answer to its reserve")
}
