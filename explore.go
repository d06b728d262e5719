package morphsim

import (
	"strings"
	"testing"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/verify/explore"
	"github.com/morphsim/morphsim/verify/search"
)

// Bounds say how many faults of each kind one explored run may have.
type Bounds = explore.Bounds

// Explore tries every interleaving of a small scenario within bounds, with its default params.
// It fails the test for a violation, which it saves as [Check] does, and for a search that is not complete.
func Explore(t testing.TB, scenario *Scenario, bounds Bounds, options Options) {
	t.Helper()
	if scenario == nil || options.Policy.Name != "" {
		t.Fatal("morphsim: Explore needs a scenario, and takes no policy")
	}
	catalogue, dir := options.catalogue(t, scenario), options.failures(t, scenario)
	replaySaved(t, dir, catalogue)
	result, trouble := explore.Run(t.Context(), explore.Options{Scenario: catalogue.Scenarios[0], Controller: options.Controller, Bounds: bounds})
	if result == nil {
		stopAt(t, trouble)
		return
	}
	var failure *search.Replay
	if result.Counterexample != nil {
		if failure, trouble = result.Counterexample.Capture(); trouble == nil {
			trouble = failure.Save(dir)
		}
	}
	var text strings.Builder
	findings.Printer{ReplayCommand: goTest(t)}.PrintExploration(&text, result, failure)
	if trouble != nil {
		t.Fatalf("morphsim: %v\n%s", trouble, &text)
	} else if result.Violated != nil || !result.Complete {
		t.Fatalf("\n%s", &text)
	}
	t.Logf("\n%s", &text)
}
