// Package morphtest puts a controller or a policy under the search and studies of a built-in scenario.
//
// Deprecated: Use the package at the module's root.
package morphtest

import (
	"testing"

	"github.com/morphsim/morphsim"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/bundle"
)

// Options say what is under test, as morphsim.Options do.
type Options struct {
	Controller world.Controller
	Policy     world.Policy
	Runs       int
	Seed       uint64
	Dir        string
}

func (o Options) forwarded() morphsim.Options {
	return morphsim.Options{Controller: o.Controller, Policy: o.Policy, Runs: o.Runs, Seed: o.Seed, Dir: o.Dir}
}

// Check is morphsim.Check for the built-in scenario of a name.
func Check(t testing.TB, scenario string, options Options) {
	t.Helper()
	found, err := scenarios.Find(scenario)
	if err != nil {
		t.Fatalf("morphtest: %v", err)
	}
	morphsim.Check(t, found, options.forwarded())
}

// Study is morphsim.Study for a built-in scenario.
func Study(t testing.TB, file string, options Options) *bundle.Bundle {
	t.Helper()
	return morphsim.Study(t, nil, file, options.forwarded())
}
