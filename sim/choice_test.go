package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/sim"
)

func draws(s sim.Stream, count int, below uint64) []uint64 {
	made := make([]uint64, count)
	for i := range made {
		made[i] = s.Below(below)
	}
	return made
}

func TestAStreamDependsOnItsSeedAndNameAlone(t *testing.T) {
	want := draws(sim.Seed(1).Stream("delay"), 8, 1000)
	draws(sim.Seed(1).Stream("loss"), 3, 1000)
	assert.Equal(t, want, draws(sim.Seed(1).Stream("delay"), 8, 1000))
	assert.NotEqual(t, want, draws(sim.Seed(2).Stream("delay"), 8, 1000))
	assert.NotEqual(t, want, draws(sim.Seed(1).Stream("dealy"), 8, 1000))
	assert.NotEqual(t, want, draws(sim.Seed(1).Derive(0).Stream("delay"), 8, 1000))
}

func TestDrawsAreEvenOverTheirWholeRange(t *testing.T) {
	counts, stream := map[int]int{}, sim.Seed(0).Stream("die")
	for range 60_000 {
		counts[sim.Between(stream, -2, 3)]++
	}
	assert.Len(t, counts, 6)
	for face := -2; face <= 3; face++ {
		assert.InDelta(t, 10_000, counts[face], 400, "face %d", face)
	}
}

func TestRecordedChoicesReplay(t *testing.T) {
	recorder := sim.Recorder{From: sim.Seed(3), Made: sim.Choices{}}
	first := draws(recorder.Stream("a"), 5, 100)
	assert.Equal(t, draws(sim.Seed(3).Stream("a"), 5, 100), first)
	assert.Equal(t, first, draws(recorder.Made.Stream("a"), 5, 100))
}

func TestListedChoicesAreClampedAndThenPlain(t *testing.T) {
	choices := sim.Choices{"a": {2, 99}}
	assert.Equal(t, []uint64{2, 4, 0}, draws(choices.Stream("a"), 3, 5))
	assert.False(t, sim.OneIn(choices.Stream("unlisted"), 2))
}
