package lease_test

import (
	"testing"

	"example.com/lease"

	"github.com/morphsim/morphsim"
)

func TestUnderRandomFaults(t *testing.T) {
	morphsim.Check(t, lease.Scenario(), morphsim.Options{})
}

func TestInEveryOrder(t *testing.T) {
	morphsim.Explore(t, lease.Scenario(), morphsim.Bounds{Losses: 1, EarlyTimeouts: 1}, morphsim.Options{})
}

func TestClaims(t *testing.T) {
	morphsim.Study(t, lease.Scenario(), "lease", morphsim.Options{})
}
