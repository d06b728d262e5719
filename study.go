package morphsim

import (
	"reflect"
	"testing"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// Study runs a study file, or a study that comes with a scenario, and fails the test for each
// claim that is false. The study may name the scenario, the controller and the policy that are
// given. For a built-in scenario, that may be nil. Study replaces any bundle in Options.Dir.
func Study(t testing.TB, scenario *Scenario, file string, options Options) *bundle.Bundle {
	t.Helper()
	making := runner.Options{Catalogue: options.catalogue(t, scenario), Force: true}
	s, err := study.Load(file, making.Names())
	stopAt(t, err)
	if scenario != nil && s.Scenario.Name != scenario.Name {
		t.Fatalf("morphsim: %s is a study of %s, and not of %s", file, s.Scenario.Name, scenario.Name)
	}
	for _, name := range []string{options.Controller.Name, options.Policy.Name} {
		if name != "" && !s.Uses(name) {
			t.Fatalf("morphsim: %s lists %s under neither controllers nor policies", file, name)
		}
	}
	if scenario != nil && isPlainWorld(scenario) {
		s.Scenario.Program = "" // the bundle then carries the world, and any morphsim can judge its traces
	}
	if options.Dir == "" {
		options.Dir = t.TempDir()
	}
	b, err := runner.Run(t.Context(), s, options.Dir, making)
	stopAt(t, err)
	summary, err := b.Summarize()
	stopAt(t, err)
	for _, claim := range summary.Claims {
		if claim.Status == study.False {
			t.Errorf("the claim %s is false: %s is %s, not %s", claim.Name, claim.Text, claim.Figure(), claim.Expect)
		}
	}
	return b
}

// isPlainWorld reports whether a scenario is a world file, judged as the file says and by nothing else.
func isPlainWorld(scenario *Scenario) bool {
	if scenario.World == "" || len(scenario.Judges) != 1 || len(scenario.Waived) > 0 {
		return false
	}
	written, err := saga.Parse(scenario.Name, []byte(scenario.World))
	return err == nil && written.Name == scenario.Name && reflect.DeepEqual(written.Rubric(), scenario.Rubric())
}
