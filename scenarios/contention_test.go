package scenarios_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

func TestWithNoFaultsEachEpochOfEachTenantHasOneWinner(t *testing.T) {
	contention := named(t, "contention")
	for _, controller := range contention.Controllers {
		for proposals := int64(1); proposals <= 8; proposals++ {
			got := play(t, contention, world.Setup{Controller: controller, Seed: uint32(proposals), Params: world.Params{"proposals": proposals}})
			assert.Empty(t, got.violations, controller.Name)
			assert.Equal(t, 2*3*proposals, got.metrics["transitions"])
			assert.EqualValues(t, 2*3, got.metrics["accepted_successors"])
			assert.Equal(t, proposals > 1, got.metrics["loser_effects"] > 0)
			assert.Zero(t, got.metrics["effects_left_over"])
		}
	}
}

// A baseline that broke under faults would flatter the kernel.
func TestDurableSurvivesRandomFaults(t *testing.T) {
	contention := named(t, "contention")
	for seed := range uint32(400) {
		setup := contention.Resolve(world.Setup{Controller: contention.Controllers[1], Seed: seed + 1, Params: world.Params{"tenants": 1, "epochs": 2}})
		surface := contention.Surface(&setup)
		setup.Rules = faults.Random(sim.Seed(seed), &surface)
		assert.Empty(t, play(t, contention, setup).violations, "seed %d", seed+1)
	}
}

func TestMinimalLeavesEffectsBehindWhenMessagesAreLost(t *testing.T) {
	contention := named(t, "contention")
	got := play(t, contention, world.Setup{Controller: contention.Controllers[0], Seed: 1, Rules: contention.Faults[1].Rules(nil)})
	assert.Positive(t, got.metrics["duplicate_effects"])
	assert.Positive(t, got.metrics["effects_left_over"])
}
