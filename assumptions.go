package morphsim

import (
	"errors"
	"strings"
	"testing"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/verify/assumptions"
)

// Assumptions finds which promises a controller relies on, and by what margin. It breaks
// one at a time, searches, and logs the answer as Markdown. A promise that is needed fails
// no test, and its shrunk failure is in the result.
//
// It fails the test if the answer is not whole, or if the controller fails with every promise
// kept. It then saves that failure as [Check] does, and says which stronger promise would mend it.
func Assumptions(t testing.TB, scenario *Scenario, options Options) *assumptions.Result {
	t.Helper()
	if scenario == nil {
		t.Fatal("morphsim: Assumptions needs a scenario")
	}
	catalogue, dir := options.catalogue(t, scenario), options.failures(t, scenario)
	s := options.search(t, catalogue)
	replaySaved(t, dir, catalogue)
	result, trouble := assumptions.Run(t.Context(), assumptions.Options{
		Scenario: s.Scenario, Controller: s.Controller, Policy: s.Policy, Seed: s.Seed, Runs: s.Runs, Notes: dir,
	})
	removeIfEmpty(dir, options.Dir)
	if result == nil {
		stopAt(t, trouble)
		return nil
	}
	if result.AsWritten.Failure != nil { // it is then the only one
		trouble = errors.Join(trouble, result.Save(dir))
	}
	var text strings.Builder
	findings.Printer{ReplayCommand: goTest(t)}.PrintAssumptions(&text, result)
	if trouble != nil {
		t.Fatalf("morphsim: %v\n%s", trouble, &text)
	} else if result.AsWritten.Invariant != "" {
		t.Fatalf("\n%s", &text)
	}
	t.Logf("\n%s", &text)
	return result
}
