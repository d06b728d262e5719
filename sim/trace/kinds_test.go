package trace_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim/trace"
)

type holding[T any] struct{ Value T }

func (*holding[T]) Kind() trace.Kind { return "holding" }

type secondSend struct{}

func (*secondSend) Kind() trace.Kind { return "send" }

type stamped struct{ Actor string }

func (*stamped) Kind() trace.Kind { return "stamped" }

func TestAKindThatWouldNotReadBackIsRefused(t *testing.T) {
	require.NoError(t, trace.Kinds{new(holding[map[string][]trace.Digest])}.Check())
	for cause, kinds := range map[string]trace.Kinds{
		"pointer to a struct":  {nil},
		`"send" is not`:        {new(secondSend)},
		`"holding" is not`:     {new(holding[int]), new(holding[bool])},
		`key "actor" is taken`: {new(stamped)},
		"JSON leaves it out":   {new(holding[struct{ _ int }])},
		"cannot restore":       {new(holding[[]error])},
	} {
		assert.ErrorContains(t, kinds.Check(), cause)
	}
}

func TestATraceIsHeldToTheListedTypes(t *testing.T) {
	run := trace.Trace{{Body: new(trace.Calm)}, {Body: new(holding[int])}}
	require.NoError(t, trace.Kinds{new(holding[int])}.Hold(run))
	require.ErrorContains(t, trace.Kinds{}.Hold(run), "event 2")
	require.ErrorContains(t, trace.Kinds{new(holding[bool])}.Hold(run), "event 2")
}

func TestAnOpaqueEventIsWrittenAsItWasRead(t *testing.T) {
	const lines = `{"t":1,"actor":"a","kind":"own","z":9007199254740993,"a":{"t":["\""]}}` + "\n" + `{"t":2,"actor":"b","kind":"own"}` + "\n"
	run, err := trace.Kinds{&trace.Opaque{Name: "own"}}.ParseLines([]byte(lines))
	require.NoError(t, err)
	assert.Equal(t, lines, string(run.AppendLines(nil)))
	_, err = trace.Kinds{&trace.Opaque{Name: "other"}}.ParseLines([]byte(lines))
	require.ErrorContains(t, err, "unknown kind")
}
