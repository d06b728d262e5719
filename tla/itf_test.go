package tla

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCounterexampleIsWrittenAsITF(t *testing.T) {
	files := small(`CONSTANT m Start == x = [a |-> {-1}, b |-> <<TRUE, "say \"é\"">>, c |-> [k \in {m} |-> {}]] Ends == <>(x = m)`,
		"CONSTANT m = m INIT Start NEXT Stay PROPERTY Ends")
	text, err := check(t, files).ITF("M.tla")
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"#meta": {"format": "ITF", "source": "M.tla", "description": "M.tla violates Ends"}, "vars": ["x"], "loop": 0,
		"states": [{"#meta": {"index": 0, "action": "Init"},
			"x": {"a": {"#set": [{"#bigint": "-1"}]}, "b": [true, "say \"é\""], "c": {"#map": [["m", {"#set": []}]]}}}]}`, string(text))
}

func TestITFTakesTLCsIntervalsAndNoValueThatIsCutShort(t *testing.T) {
	of := func(value string) Result {
		return Result{Counterexample: []Step{{State: map[string]string{"x": value}}}}
	}
	interval, err := of("-1..1").ITF("")
	require.NoError(t, err)
	listed, err := of("{-1, 0, 1}").ITF("")
	require.NoError(t, err)
	assert.Equal(t, listed, interval)
	_, err = of("{1, ...}").ITF("")
	assert.ErrorContains(t, err, "too large")
}

func TestAliasIsWhatACounterexampleShows(t *testing.T) {
	files := small(`Tick == x' = x + 1 Early == x < 1 Shown == [time |-> x]`, "INIT Init NEXT Tick INVARIANT Early ALIAS Shown")
	assert.Equal(t, []Step{{"Init", map[string]string{"time": "0"}}, {"Tick", map[string]string{"time": "1"}}}, check(t, files).Counterexample)
}
