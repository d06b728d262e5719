package tla

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/tla/internal/value"
)

func TestGrowthEndsAtALimitThatNamesTheVariable(t *testing.T) {
	for _, c := range []struct{ start, next, message string }{
		{"<<>>", "Append(y, 1)", `memory limit of 1 MiB was reached at depth \d+, where the variable y has grown from 0 to \d+ elements`},
		{"{}", `y \cup {x}`, `memory limit of 1 MiB .* y has grown from 0 to`},
		{"0", "{y}", `limit of 1000 values within each other was reached at depth 1002, where the variable y has grown from 0 to 1000 `},
		{"0", "<<y, y>>", `within each other .* y has grown`},
		{"0", "y", `state limit of 2000 was reached at depth 2001, where the variable x has gone from 0 to 1999`},
		{`{<<n>> : n \in 1..99999}`, "y", `memory limit of 1 MiB was reached before the first step`},
	} {
		files := small(`VARIABLE y Start == Init /\ y = `+c.start+` Next == x' = x + 1 /\ y' = `+c.next, "INIT Start NEXT Next")
		err := compileAndCheck(t.Context(), files, Options{MaxStates: 2000, MaxMemory: 1 << 20})
		require.ErrorIs(t, err, ErrNoVerdict, c.next)
		assert.Regexp(t, c.message, err.Error())
	}
}

func TestStepsAreKeptWithinTheMemoryLimit(t *testing.T) {
	files := small(`Next == x' \in 1..1000 Ends == <>(x = 1)`, "INIT Init NEXT Next PROPERTY Ends")
	assert.ErrorContains(t, compileAndCheck(t.Context(), files, Options{MaxMemory: 1 << 20}), "memory limit")
}

// endless holds formulas that take ages for one state, each in a loop of its own.
var endless = []string{
	`Stay /\ \A a, b, c, d \in 1..9999 : a > 0`,
	`(\E a \in 1..999999 : x..999999 = {}) /\ Stay`,
	`x..99999 \subseteq {a \in Nat : x..99999 \subseteq Nat} /\ Stay`,
	strings.Repeat(`(TRUE \/ TRUE) /\ `, 60) + "FALSE",
	`(\E a, b, c, d \in 1..9999 : TRUE) /\ x' \in {}`,
}

func TestOneEvaluationIsBoundedAndCanBeInterrupted(t *testing.T) {
	for _, next := range endless {
		model, err := Compile(small("Next == "+next, "INIT Init NEXT Next"))
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		_, err = model.Check(ctx, Options{Visit: func(State) { cancel() }})
		require.ErrorIs(t, err, context.Canceled, next)

		model.spec.Store.Renew()
		model.spec.Store.Spend(value.MaxWork - 1_000_000)
		func() {
			defer recoverLimit(&err)
			model.spec.Next.From(State{Int(0)}, func([]Value) {})
		}()
		require.ErrorIs(t, err, ErrNoVerdict, next)
		assert.ErrorContains(t, err, "elements tried for one state", next)
	}
}

func TestConjunctionOfManyInstancesStaysWithinTheStack(t *testing.T) {
	err := compileAndCheck(t.Context(), small(`Next == \A a, b \in 1..999 : Stay`, "INIT Init NEXT Next"), Options{})
	assert.ErrorContains(t, err, `instances of \A`)
}

func TestValueThatIsTooLongToWriteIsCutShort(t *testing.T) {
	files := small(`VARIABLE y Start == Init /\ y = 0 Next == x' = x + 1 /\ y' = <<y, y>> Low == x < 60`, "INIT Start NEXT Next INVARIANT Low")
	steps := check(t, files).Counterexample
	require.Len(t, steps, 61)
	assert.Equal(t, "<<<<0, 0>>, <<0, 0>>>>", steps[2].State["y"])
	assert.Contains(t, steps[60].State["y"], ", ...>>")
}

func TestRecursionWithoutEndIsNoVerdict(t *testing.T) {
	err := compileAndCheck(t.Context(), small(`RECURSIVE F(_) F(n) == F(n) Next == x' = F(x)`, "INIT Init NEXT Next"), Options{})
	require.ErrorIs(t, err, ErrNoVerdict)
	assert.ErrorContains(t, err, "calls within each other, at M.tla:3")
}
