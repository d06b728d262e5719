package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/verify/mutants/internal/overlay"
)

const subject = `package main

import "cmp"

func one(n int) int { return n % 2 }

func f(n int) (sum int) {
	if n >= 2 && n != 4 {
		sum++
		sum++
	}
	return cmp.Or(sum, one(n))
}
`

const driver = `package main

import (
	"fmt"

	"github.com/morphsim/morphsim/internal/mutation"
)

func main() {
	for mutation.On = 0; mutation.On <= %d; mutation.On++ {
		fmt.Println(f(0), f(1), f(2), f(3), f(4))
	}
}
`

func TestEachMutantDoesWhatItsNameSays(t *testing.T) {
	t.Chdir("../../..")
	source, mutants, err := rewrite("f.go", subject, nil)
	require.NoError(t, err)
	assert.Equal(t, strings.Count(subject, "\n"), strings.Count(source, "\n"))
	file, err := overlay.Write(t.TempDir(), map[string]string{"subject/f.go": source, "subject/main.go": fmt.Sprintf(driver, len(mutants))})
	require.NoError(t, err)
	program := filepath.Join(t.TempDir(), "subject.exe")
	require.NoError(t, overlay.Compile(t.Context(), file, program, "./subject", "build"))
	output, err := exec.CommandContext(t.Context(), program).Output()
	require.NoError(t, err)
	results := strings.Split(strings.TrimSpace(string(output)), "\n")
	for i, m := range mutants {
		results[i+1] += "  " + m.String()
	}
	assert.Equal(t, []string{
		"0 1 2 2 0",
		"2 2 2 2 2  f.go:8: make true `n >= 2 && n != 4`",
		"0 1 0 1 0  f.go:8: make false `n >= 2 && n != 4`",
		"2 2 2 2 0  f.go:8: make true `n >= 2`",
		"2 2 0 1 0  f.go:8: negate `n >= 2`",
		"0 1 0 2 0  f.go:8: shift: equal sides change the answer `n >= 2`",
		"0 2 2 2 0  f.go:8: shift: adjacent sides change the answer `n >= 2`",
		"0 1 2 2 2  f.go:8: make true `n != 4`",
		"0 1 0 1 2  f.go:8: negate `n != 4`",
		"0 1 1 1 0  f.go:9: drop `sum++`",
		"0 1 1 1 0  f.go:10: drop `sum++`",
		"0 0 2 2 0  f.go:12: drop `one(n)`",
	}, results)
}

func TestTheKernelCompilesWithEveryMutantInIt(t *testing.T) {
	t.Chdir("../../..")
	sources, mutants, err := rewriteMachines()
	require.NoError(t, err)
	assert.Greater(t, len(mutants), 1000)
	assert.Contains(t, sources, "kernel/work/seating/search.go")
	file, err := overlay.Write(t.TempDir(), sources)
	require.NoError(t, err)
	output, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", file,
		"./kernel/transition", "./kernel/plan", "./kernel/inventory", "./kernel/capability", "./kernel/work/...").CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestOnlyMutantsThatChangeBehaviourCountAndTooFewCaughtFails(t *testing.T) {
	var fates []fate
	for i, each := range []outcome{caught, caught, caught, survived, testsOnly, silent, unreached} {
		fates = append(fates, fate{mutant: mutant{file: "kernel/a.go", change: drop, code: fmt.Sprint(min(i, 2) + i/4)}, outcome: each})
	}
	o := &options{least: 60, out: filepath.Join(t.TempDir(), "fates.tsv")}
	var printed strings.Builder
	require.NoError(t, report(&printed, o, fates))
	assert.Regexp(t, `total +3 +1 +1 +1 +1 +60%`, printed.String())
	o.least++
	require.ErrorContains(t, report(&printed, o, fates), "60% were caught")

	settled, err := caughtIn(o.out)
	require.NoError(t, err)
	assert.True(t, settled[fates[0].identity()])
	assert.False(t, settled[fates[2].identity()], "a twin of it survived")
	_, err = caughtIn(o.out + "x")
	require.ErrorIs(t, err, os.ErrNotExist)
}
