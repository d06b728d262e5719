package inventory

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/inventory/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

func firstOf[B trace.Body](run trace.Trace) B {
	body, _ := run[slices.IndexFunc(run, func(event trace.Event) bool { _, is := event.Body.(B); return is })].Body.(B)
	return body
}

// In each run the scout's truncated walk has a receipt that calls it complete.
func TestForgedWalksAndAdmissions(t *testing.T) {
	lie := faults.Rule{Do: faults.Bend, What: "inventory_receipt", Nth: faults.Some(faults.Exactly(1)), Bending: sim.Bending{Field: "complete"}}
	walk := firstOf[*oracle.Walk]
	for detail, forge := range map[string]func(trace.Trace){
		"does not close":                  func(run trace.Trace) { walk(run).LeftOpen = 1 },
		"refused as not_found, which":     func(run trace.Trace) { walk(run).Refusal = "not_found" },
		"should be refused as bad_limits": func(run trace.Trace) { walk(run).MaxSamples = 1001 },
		"complete exactly when":           func(run trace.Trace) { walk(run).DepthLimitHit = false },
		"which limits it hit":             func(run trace.Trace) { walk(run).EntryLimitHit = true },
		"too few of its entries":          func(run trace.Trace) { walk(run).MaxSamples = 1 },
		"name the first entries":          func(run trace.Trace) { slices.Reverse(walk(run).Sample) },
		"too few of its problems":         func(run trace.Trace) { walk(run).Failures = []oracle.Failure{{Operation: "stat", Path: "ws/0"}} },
		"count the first entries":         func(run trace.Trace) { firstOf[*trace.InventoryCount](run).Totals.FileBytes++ },
		"refused as wrong_plan":           func(run trace.Trace) { firstOf[*oracle.Jobs](run).Inputs[2][0]++ },
		"refused as missing_observation":  func(run trace.Trace) { firstOf[*trace.InventoryClaim](run).FileBytes = nil },
		"measurements give confirmed":     func(run trace.Trace) { firstOf[*oracle.FalseReceipt](run).Complete = false },
		"receipts cannot be read":         func(run trace.Trace) { firstOf[*oracle.FalseReceipt](run).Unreadable = true },
	} {
		run, err := Scenario().Simulate(world.Setup{Rules: []faults.Rule{lie}})
		require.NoError(t, err)
		v, err := Scenario().Judge(run)
		require.NoError(t, err)
		require.Empty(t, v.Violations)
		forge(run)
		v, err = Scenario().Judge(run)
		require.NoError(t, err)
		if assert.Len(t, v.Violations, 1, detail) {
			assert.Contains(t, v.Violations[0].Detail, detail)
		}
	}
}
