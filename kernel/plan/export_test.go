package plan

import (
	"testing"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold/foldtest"
)

func CheckClones(t *testing.T, plan *Plan, journal kernel.Journal) {
	foldtest.Clones(t, journal, func() ledger { return newLedger(plan) }, (*ledger).take, (*ledger).clone)
}
