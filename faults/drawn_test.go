package faults

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

func TestSeveralProcessesShareOneDrawOfTimeAndLength(t *testing.T) {
	var rule, again Rule
	for _, field := range []Field{{"do", "down"}, {"who", "a, b"}, {"at", "exponential=100"}, {"for", "min=10 p50=20 p90=1s max=2s"}} {
		require.NoError(t, rule.Set(field.Key, field.Value))
	}
	require.NoError(t, rule.Validate())
	for _, field := range rule.Fields() {
		require.NoError(t, again.Set(field.Key, field.Value))
	}
	assert.Equal(t, rule, again)

	const runs = 8000
	var sum sim.Time
	var lengths []sim.Time
	for seed := range uint32(runs) {
		var departures []Rule
		injector := NewInjector([]Rule{rule}, sim.Seed(seed+1), 1)
		injector.WriteDepartures(&departures)
		timed := injector.Timed()
		require.Len(t, timed, 2)
		injector.Fired(timed[1].Fault)
		require.Equal(t, []sim.Time{timed[0].At, timed[0].For}, []sim.Time{sim.Time(departures[0].At.Value), sim.Time(departures[0].For.Value.To)})
		require.Equal(t, []trace.Actor{"a", "b"}, []trace.Actor{timed[0].Who, departures[0].Who})
		sum, lengths = sum+timed[0].At, append(lengths, timed[0].For)
	}
	slices.Sort(lengths)
	assert.InDelta(t, 100, int(sum/runs), 5)
	assert.InDelta(t, 15, int(lengths[runs/4]), 1)
	assert.InDelta(t, 1500, int(lengths[runs*95/100]), 100)
}

func TestABadDistributionNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"gauss=3": `unknown key "gauss"`, "p50=9 p90=3": "shorter time", "exponential=1.5": "nor a duration", "exponential=900000": "1000000",
	} {
		assert.ErrorContains(t, new(Rule).Set("for", text), cause)
	}
	assert.ErrorContains(t, (&Rule{Do: trace.Crash, Who: "a, a", At: Some(int64(1))}).Validate(), "twice")
}
