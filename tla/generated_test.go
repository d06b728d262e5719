package tla

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A generator writes specs at random, within what TLC can check.
type generator struct {
	*rand.Rand
	size int // of each variable's range
}

// expand picks one of some forms, and fills each $ in it with a smaller thing of the sort that follows.
// At depth 0 it picks among the leaves, which come first.
func (g generator) expand(depth, leaves int, forms ...string) string {
	if depth <= 0 {
		forms = forms[:leaves]
	}
	parts := strings.Split(forms[g.IntN(len(forms))], "$")
	for i, part := range parts[1:] {
		sort := map[byte]func(int) string{'n': g.number, 'p': g.predicate, 's': g.set, 't': g.temporal, 'a': g.action, 'c': g.constant}[part[0]]
		parts[i+1] = "(" + sort(depth-1) + ")" + part[1:]
	}
	return strings.ReplaceAll(strings.Join(parts, ""), "?", fmt.Sprint("v", g.Uint32()))
}

func (g generator) constant(int) string { return fmt.Sprint(g.IntN(g.size)) }
func (g generator) action(int) string   { return g.expand(0, 3, "A", "B", "C") }

func (g generator) number(depth int) string {
	return g.expand(depth, 4, "x", "y", "$c", "x + y + 1", "$n + $n", "$n * $c", "IF $p THEN $n ELSE $n", "Sum($s)", "Cardinality($s)",
		"Twice(LAMBDA ? : ? + $n, $n)", "(0 :> $n @@ 1 :> $n)[$n % 2]", "LET ? == $n IN ? + ?", "steps[$n % 9]")
}

func (g generator) set(depth int) string {
	return g.expand(depth, 2, "{x, y}", "0..$c", `$s \cup $s`, `$s \ $s`, `{? \in $s : ? < $n}`, `{? + $n : ? \in $s}`)
}

func (g generator) predicate(depth int) string {
	return g.expand(depth, 3, "$n # $n", "$n <= $n", "x # $c", `$p \/ $p`, "$p => $p", `$n \notin $s`, `\E ? \in $s : ? >= $n`)
}

func (g generator) temporal(depth int) string {
	return g.expand(depth, 5, "<>$p", "[]<>$p", "<>[]$p", "$p ~> $p", "<>(x = $c)", "[]($p => $t)", "<>($p /\\ $t)", `$t \/ $t`, `$t /\ $t`, "~$t", "$t => $t")
}

func (g generator) files() Files {
	var spec strings.Builder
	fmt.Fprintf(&spec, `---- MODULE G ----
EXTENDS Integers, FiniteSets, TLC
VARIABLES x, y
N == %d
RECURSIVE Sum(_)
Sum(S) == IF S = {} THEN 0 ELSE LET e == CHOOSE e \in S : TRUE IN e + Sum(S \ {e})
Twice(F(_), e) == F(F(e))
steps[e \in Nat] == IF e = 0 THEN 0 ELSE e + steps[e - 1]
`, g.size)
	for _, name := range []string{"A", "B", "C"} {
		fmt.Fprintln(&spec, name, "==", g.expand(2, 0, `$p /\ x' = $n % N /\ UNCHANGED y`, `$p /\ y' = (y + 1) % N /\ x' = $n % N`,
			`$p /\ \E ? \in $s : x' = (x + ?) % N /\ y' = $n % N`))
	}
	fairness := func() string { return g.expand(1, 0, "WF_<<x, y>>($a)", "SF_<<x, y>>($a)", `WF_x($a \/ $a)`) }
	fmt.Fprintf(&spec, "Spec == x \\in 0..1 /\\ y = 0 /\\ [][A \\/ B \\/ C]_<<x, y>> /\\ %s /\\ %s\n", fairness(), fairness())
	fmt.Fprintf(&spec, "P == %s\n====\n", g.expand(2, 0, "$t", "$t", `$t \/ $t`, `[]<><<$a>>_x \/ $t`, `$t => <>[][$a]_y`,
		"[]<>(ENABLED $a)", fairness(), fairness()+" => $t", `[][$a \/ $p]_x`, `[]($p \/ $p)`))
	return Files{Spec: Source{"G.tla", spec.String()}, Config: Source{"G.cfg", "SPECIFICATION Spec PROPERTY P CHECK_DEADLOCK FALSE"}}
}

func generated(seed uint64, size int) Files {
	return generator{rand.New(rand.NewPCG(seed, 0)), size}.files()
}

func TestResultIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	const wide = `VARIABLE y Start == Init /\ y = 0 Next == \E a, b \in 0..3 : x' = (3 * x + a) % 61 /\ y' = (2 * y + b) % 59 `
	all := []Files{
		small(wide+`Far == <<x, y>> # <<60, 58>>`, "INIT Start NEXT Next INVARIANT Far"),
		small(wide+`Far == [][x' + y' # 117]_x`, "INIT Start NEXT Next PROPERTY Far"),
		small(wide+`Stuck == x + y < 116 /\ Next`, "INIT Start NEXT Stuck"),
		small(wide+`Seen == <<x, y \div 2>> Far == x + y # 118`, "INIT Start NEXT Next VIEW Seen INVARIANT Far"),
		small(wide+`Far == 1 \div (117 - (x + y)) < 2`, "INIT Start NEXT Next INVARIANT Far"),
	}
	for seed := range uint64(20) {
		all = append(all, generated(seed, 40))
	}
	shared := 0
	for _, files := range all {
		var results [2]Result
		var errs [2]error
		for i, workers := range []int{1, 3} {
			model, err := Compile(files)
			require.NoError(t, err, files.Spec.Text)
			results[i], errs[i] = model.Check(t.Context(), Options{Workers: workers})
		}
		assert.Equal(t, results[0], results[1], files.Spec.Text)
		assert.Equal(t, errs[0], errs[1], files.Spec.Text)
		if results[0].Generated > 2*generatedAlone {
			shared++
		}
	}
	assert.Greater(t, shared, 5, "the searches are too small for workers to share")
}
