package saga

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
)

func booksOf(promises kernel.Promises) *books {
	return &books{owner: &Owner{Promises: promises, Effects: []Effect{{Endpoint: Endpoint{Name: "charge"}, Undo: Endpoint{Name: "refund"}}}}}
}

func (b *books) charge(now sim.Time, saga event.Saga, key event.Key) event.Answer {
	if answer, _ := b.begin(now, key); answer.Status != "" {
		return answer
	}
	return b.make(now, stepOf{saga: saga}, key)
}

func charged(id event.EffectID) event.Answer { return event.Answer{Status: event.OK, Effect: id} }

func TestAKeyLivesFromItsFirstSightWhoeverSendsIt(t *testing.T) {
	b := booksOf(kernel.Promises{Deduplication: 100, Lookup: true})
	assert.Equal(t, charged(1), b.charge(10, 1, "k"))
	assert.Equal(t, charged(1), b.charge(109, 2, "k"))
	assert.Equal(t, charged(2), b.charge(110, 1, "k"))
	assert.Equal(t, charged(3), b.charge(110, 1, ""))
	assert.Equal(t, charged(4), b.charge(110, 1, ""))

	assert.Equal(t, []event.EffectID{1, 2}, b.undo("refund", "k", 0).Removed)
	assert.Equal(t, event.Served{Answer: status(event.OK)}, b.undo("refund", "k", 0), "an undo is safe to repeat")
	assert.Equal(t, charged(2), b.charge(209, 1, "k"), "an undone key replays its answer")
	assert.Equal(t, charged(2), b.lookup("k"))
	assert.Equal(t, charged(5), b.charge(210, 1, "k"))
}

func TestAnOwnerThatPromisesNothingUndoesOnlyByID(t *testing.T) {
	b := booksOf(kernel.Promises{})
	assert.Equal(t, charged(1), b.charge(0, 1, "k"))
	assert.Equal(t, charged(2), b.charge(0, 1, "k"))
	sealed, _ := b.seal("k")
	for _, answer := range []event.Answer{b.lookup("k"), sealed, b.undo("refund", "k", 0).Answer} {
		assert.Equal(t, event.Unsupported, answer.Status)
	}
	assert.Equal(t, event.NotFound, b.undo("refund", "", 3).Status)
	assert.Equal(t, event.NotFound, b.undo("release", "", 2).Status)
	assert.Equal(t, []event.EffectID{2}, b.undo("refund", "k", 2).Removed)
}

func TestOnlyASealingOwnerKeepsOutWhatComesAfterItsUndo(t *testing.T) {
	looks, seals := booksOf(kernel.Promises{Lookup: true}), booksOf(kernel.Promises{Sealing: true})
	assert.Equal(t, event.NotFound, looks.undo("refund", "k", 0).Status)
	assert.Equal(t, charged(1), looks.charge(0, 1, "k"))
	assert.Equal(t, event.OK, seals.undo("refund", "k", 0).Status)
	assert.Equal(t, refusal(event.Sealed), seals.charge(0, 1, "k"))

	seals.begin(0, "at work")
	seals.seal("at work")
	assert.Equal(t, refusal(event.Sealed), seals.make(5, stepOf{}, "at work"))
}

func TestOnlyAnOwnerThatKeepsErrorsRepeatsOne(t *testing.T) {
	for keeps, want := range map[bool]event.Answer{false: charged(1), true: status(event.Failed)} {
		b := booksOf(kernel.Promises{Deduplication: kernel.Never, KeepsErrors: keeps})
		b.begin(0, "before")
		assert.Equal(t, status(event.Busy), b.charge(0, 1, "before"))
		b.fail("before")
		assert.Equal(t, want, b.charge(1, 1, "before"))

		b = booksOf(b.owner.Promises)
		b.charge(0, 1, "after")
		b.fail("after")
		assert.Equal(t, want, b.charge(1, 1, "after"))
	}
}

func TestALookupMayMissOnlyAYoungEffect(t *testing.T) {
	b := booksOf(kernel.Promises{Lookup: true, LookupAge: 50})
	b.charge(10, 1, "k")
	assert.True(t, b.mayMiss(59, "k"))
	assert.False(t, b.mayMiss(60, "k"))
}

func TestCapacityRefusesForGoodAndARateLimitForASecond(t *testing.T) {
	b := booksOf(kernel.Promises{})
	b.owner.Effects[0].Capacity, b.owner.RateLimit = faults.Some(1), 2
	b.charge(0, 1, "")
	assert.Equal(t, refusal(event.AtCapacity), b.charge(0, 2, ""))
	b.undo("refund", "", 1)
	assert.Equal(t, refusal(event.AtCapacity), b.charge(0, 2, "new"))
	assert.Equal(t, charged(2), b.charge(0, 3, ""))
	assert.Equal(t, []bool{true, true, false, true}, []bool{b.admit(0), b.admit(1), b.admit(999), b.admit(1000)})
}

func TestADistributionHasItsMeanAndStaysInItsTable(t *testing.T) {
	stream := sim.Seed(1).Stream("test")
	for mean, d := range map[sim.Time]sim.Distribution{1000: sim.Exponential(1000), 300: sim.Uniform(100, 500)} {
		var sum, longest sim.Time
		for range 100_000 {
			drawn := d.Draw(stream)
			sum, longest = sum+drawn, max(longest, drawn)
		}
		assert.InEpsilon(t, int64(mean), int64(sum/100_000), 0.02)
		assert.LessOrEqual(t, longest, d.Longest())
		assert.Equal(t, d[0].Time, d.Draw(sim.Choices{}.Stream("plain")))
	}
}

func TestAVerbIsToldInTheThirdPerson(t *testing.T) {
	for verb, want := range map[string]string{
		"charge": "charges", "attach": "attaches", "notify": "notifies", "pay": "pays", "create_vm": "creates vm for", "createVM": "does createVM for",
	} {
		assert.Equal(t, want, does(verb))
	}
}
