package saga

import (
	"testing"

	"github.com/morphsim/morphsim/tla"
)

// EditSettling has the scenarios that a test goes on to make held to another text of the spec.
func EditSettling(t *testing.T, spec tla.Source) {
	t.Helper()
	shared := sharedSettling
	sharedSettling = settlingSteps(spec)
	t.Cleanup(func() { sharedSettling = shared })
}
