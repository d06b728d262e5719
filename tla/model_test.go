package tla

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// small returns a spec whose third line is the given one.
func small(line, config string) Files {
	spec := "---- MODULE M ----\nEXTENDS Integers, Sequences VARIABLE x Init == x = 0 Stay == x' = x\n" + line + "\n===="
	return Files{Spec: Source{"M.tla", spec}, Config: Source{"M.cfg", config}}
}

func compileAndCheck(ctx context.Context, files Files, options Options) error {
	model, err := Compile(files)
	if err == nil {
		_, err = model.Check(ctx, options)
	}
	return err
}

func TestBadSpecsAreRefusedWithTheirLine(t *testing.T) {
	doubling := "A0 == x"
	for i := range 40 {
		doubling += fmt.Sprintf(" A%d == A%d + A%d", i+1, i, i)
	}
	for line, message := range map[string]string{
		`I == INSTANCE M`:                                                   "depends on itself",
		`I == INSTANCE Naturals WITH a <- 1`:                                "has no constant or variable a",
		`RECURSIVE F(_)`:                                                    "never defined",
		`F(n) == F(n)`:                                                      "F is not defined",
		`F(G(_)) == G(1) Next == F(LAMBDA a, b : a)`:                        "expected an operator that takes 1",
		`f[n \in 1..2] == f[n - 1] Next == f[2]`:                            "0 is not in the domain",
		`THEOREM TRUE <1>1. TRUE`:                                           "no QED",
		`THEOREM TRUE BY DEF Init ASSUME 1 = 2 Next == Stay`:                "assumption is false",
		`THEOREM TRUE <1> a == 1 <1> QED OBVIOUS ASSUME FALSE Next == Stay`: "assumption is false",
		`INSTANCE TLC Next == x' = RandomElement({1})`:                      "RandomElement is not supported",
		`INSTANCE TLC Next == x' = TLCGet("level")`:                         "TLCGet is not supported",
		`Next == Stay /\ (ENABLED Stay)'`:                                   "ENABLED under a prime",
		`Next == Stay P == \EE y : <>(x = y)`:                               "is not supported",
		`Next == Stay P == Init -+-> Init`:                                  "-+-> is not supported",
		`Next == x' = (1 ]`:                                                 "expected `)`",
		`Next == TRUE /\ TRUE \/ TRUE`:                                      "need parentheses",
		`Next == x' = SUBSET {1} \X {2}`:                                    "need parentheses",
		`Next == y`:                                                         "y is not defined",
		`Next == Stay(1)`:                                                   "takes 0 argument",
		`Next == \E x \in {1} : Stay`:                                       "x is already defined",
		`Next == Cardinality({}) = 0`:                                       "needs EXTENDS FiniteSets",
		`Next == x' = @`:                                                    "@ is not defined",
		`Next == "open`:                                                     "never closed",
		`Next == (* open`:                                                   "never closed",
		`Next == x' ∈ {1}`:                                                  "unexpected character",
		`Next == x' = 99999999999`:                                          "32 bits",
		`Next == Stay \cdot Stay`:                                           `\cdot is not supported`,
		`Next == x' = (1 :> 2)`:                                             ":> needs EXTENDS TLC",
		`Next == \E n : x' = n`:                                             "without a set to range over is not supported",
		`Next == x' = 1.5`:                                                  "decimal number is not supported",
		`I == INSTANCE Other`:                                               "no Other.tla beside the spec",
		`Next == Stay P == <>(x' = 0)`:                                      "no next state",
		`Next == x' \in Nat`:                                                "Nat is an infinite set",
		`Next == \E s \in Seq({1}) : Stay`:                                  "Seq is an infinite set",
		`Next == x' \in SUBSET (1..40)`:                                     "too many to list",
		`Next == x' \in [1..30 -> 1..30]`:                                   "too many to list",
		`Next == TRUE`:                                                      "Next gives no value to x'",
		`Next == x' > 0 /\ Stay`:                                            "x' is read before",
		`Next == x' = 1 \div x`:                                             "undefined",
		`Next == x' = 2147483647 + 1`:                                       "32 bits",
		`Next == x = "a" /\ Stay`:                                           "cannot compare",
		`Next == x \in {"a"} /\ Stay`:                                       "cannot compare",
		`Next == x' = <<1>>[2]`:                                             "not in the domain",
		`Next == x' = Head(<<>>)`:                                           "empty sequence",
		`Next == x' = CHOOSE n \in {1} : n = 2`:                             "no element satisfies",
		`Next == CASE x = 1 -> Stay`:                                        "no arm",
		`Next == x /\ Stay`:                                                 "expected a boolean",
		`Next == Stay ASSUME 1 = 2`:                                         "assumption is false",
		`Next == Stay ASSUME x = 2`:                                         "only constants may",
		`Next == Stay CONSTANT N`:                                           "gives the constant N no value",
		"Next == " + strings.Repeat("(", 1e5):                               "nested more than",
		"Next == 1" + strings.Repeat("+1", 1e4):                             "nested more than",
		doubling + ` Next == x' = A40 /\ A40 = 0`:                           "past the limit",
	} {
		config := "INIT Init NEXT Next"
		if strings.Contains(line, " P ==") {
			config += " PROPERTY P"
		}
		var fault *Error
		if assert.ErrorAs(t, compileAndCheck(t.Context(), small(line, config), Options{}), &fault, "%.60s", line) {
			assert.Contains(t, fault.Message, message, "%.60s", line)
			assert.Equal(t, 3, fault.Pos.Line, "%.60s", line)
		}
	}
}

func TestBadConfigurationsAreRefusedWithTheirLine(t *testing.T) {
	for line, message := range map[string]string{
		"INVARIANT Missing":           "no definition of Missing",
		"CONSTANT N <- M":             "no constant N",
		"CONSTANT Init <- Missing":    "no definition of Missing",
		"POSTCONDITION Init":          "POSTCONDITION is not supported",
		"SYMMETRY Init PROPERTY Ends": "SYMMETRY can hide a violation of the liveness property Ends",
		"VIEW Init PROPERTY Moves":    "VIEW with a liveness property of steps is not supported",
		"VIEW Init PROPERTY Fair":     "VIEW with a liveness property of steps is not supported",
		"CONSTANT N = 1":              "no constant N",
		"INVARIENT Init":              "expected a keyword",
		"NEXT Stay":                   "given twice",
	} {
		_, err := Compile(small("Fair == WF_x(Stay) Ends == <>Init Moves == []<><<Stay>>_x", "INIT Init NEXT Stay\n"+line))
		assert.ErrorContains(t, err, "M.cfg:2:")
		assert.ErrorContains(t, err, message)
	}
	_, err := Compile(small("", ""))
	assert.ErrorContains(t, err, "needs either SPECIFICATION")
}

func TestFilesAsEditorsSaveThemGiveTheSameResult(t *testing.T) {
	clean, err := ReadFiles("Supersession.tla", "")
	require.NoError(t, err)
	utf16, utf8 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(), unicode.UTF8BOM.NewEncoder()
	spec, err := utf16.String(strings.ReplaceAll(clean.Spec.Text, "\n", "\r\n"))
	require.NoError(t, err)
	config, err := utf8.String(strings.ReplaceAll(clean.Config.Text, "\n", "\r\n"))
	require.NoError(t, err)
	stem := filepath.Join(t.TempDir(), "saved")
	require.NoError(t, os.WriteFile(stem+".tla", []byte(spec), 0o600))
	require.NoError(t, os.WriteFile(stem+".cfg", []byte(config), 0o600))
	saved, err := ReadFiles(stem+".tla", "")
	require.NoError(t, err)
	assert.Equal(t, check(t, clean), check(t, saved))
	assert.Equal(t, clean.digest(), saved.digest())
}

func TestLivenessCounterexampleIsAFairLoop(t *testing.T) {
	files, err := ReadFiles("testdata/agreement/Lock.tla", "testdata/agreement/Lock-weak.cfg")
	require.NoError(t, err)
	result := check(t, files)
	loop := result.Counterexample[result.Loop-1:]
	someoneInside := false
	for _, step := range loop {
		assert.NotEmpty(t, step.Action, "a step that Next does not allow")
		assert.Contains(t, step.State["at"], `c1 :> "waiting"`)
		someoneInside = someoneInside || strings.Contains(step.State["at"], "inside")
	}
	assert.True(t, someoneInside, "Enter(c1) is always enabled, so the loop is not weakly fair")
	assert.Greater(t, len(loop), 2, "whoever is inside must leave and ask again")
}

func ExampleModel_Step() {
	model, err := Compile(small(`Add(n) == x' = x + n  Next == \E n \in 1..2 : Add(n)`, "INIT Init NEXT Next"))
	if err != nil {
		panic(err)
	}
	fmt.Println(model.Step(State{Int(5)}, State{Int(7)}))
	fmt.Println(model.Step(State{Int(5)}, State{Int(8)}))
	// Output:
	// Add(2) true <nil>
	//  false <nil>
}

// FuzzCompile requires that any text is compiled, or refused at a line that it has.
func FuzzCompile(f *testing.F) {
	for _, folder := range folders {
		for _, c := range configurationsOf(f, folder) {
			f.Add(c.Files.Spec.Text, c.Files.Config.Text)
		}
	}
	f.Fuzz(func(t *testing.T, spec, config string) {
		_, err := Compile(Files{Spec: Source{"spec", spec}, Config: Source{"config", config}})
		if err == nil || errors.Is(err, ErrNoVerdict) {
			return
		}
		var fault *Error
		require.ErrorAs(t, err, &fault)
		text := map[string]string{"spec": spec, "config": config}[fault.Pos.File]
		assert.Positive(t, fault.Pos.Line)
		assert.LessOrEqual(t, fault.Pos.Line, 1+strings.Count(text, "\n"))
	})
}

func TestActionsAreAllTheNamesThatAStepCanHave(t *testing.T) {
	model, err := Compile(small(`Up == x' = x + 1  Some == Up \/ x' = 0  All == Some \/ Stay  Next == All \/ \E n \in 1..2 : x' = n`, "INIT Init NEXT Next"))
	require.NoError(t, err)
	assert.Equal(t, []string{"Up", "Some", "Stay", "Next"}, model.Actions())
}
