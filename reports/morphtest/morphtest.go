// Package morphtest puts a controller or a policy under the search and studies of a built-in scenario.
//
// Deprecated: Use the package at the module's root.
package morphtest

import (
	"testing"

	"github.com/morphsim/morphsim"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/verify/bundle"
)

// Options say what is under test.
type Options = morphsim.Options

// Check is morphsim.Check for the built-in scenario of a name.
func Check(t testing.TB, scenario string, options Options) {
	t.Helper()
	found, err := scenarios.Find(scenario)
	if err != nil {
		t.Fatalf("morphtest: %v", err)
	}
	morphsim.Check(t, found, options)
}

// Study is morphsim.Study for a built-in scenario.
func Study(t testing.TB, file string, options Options) *bundle.Bundle {
	t.Helper()
	return morphsim.Study(t, nil, file, options)
}
