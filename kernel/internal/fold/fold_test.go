package fold_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// copying returns a memo whose ledger is the records themselves, and its count of those taken in.
func copying() (*fold.Memo[kernel.Journal], *int) {
	taken := new(0)
	return fold.NewMemo(nil, func(l *kernel.Journal, record *kernel.Record) error {
		*l = append(*l, record)
		*taken++
		return nil
	}, func(l *kernel.Journal) kernel.Journal { return slices.Clone(*l) }), taken
}

func grown(journal kernel.Journal, records int) kernel.Journal {
	journal = slices.Clip(journal)
	for range records {
		journal = append(journal, &kernel.Record{})
	}
	return journal
}

func TestALedgerIsItsJournalWhateverCameBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		memo, _ := copying()
		var journal, ledger kernel.Journal
		var at fold.Cursor
		for range 20 {
			lost := rapid.IntRange(0, min(40, len(journal))).Draw(t, "lost")
			journal = grown(journal[:len(journal)-lost], rapid.IntRange(0, 70).Draw(t, "new"))
			if rapid.Bool().Draw(t, "crash") {
				clear(ledger) // what a coordinator does to its own copy reaches no other
				ledger, at = nil, fold.Cursor{}
			}
			require.NoError(t, memo.Follow(&ledger, &at, journal))
			require.True(t, slices.Equal(journal, ledger))
		}
	})
}

func TestRestartsTakeInEachRecordABoundedNumberOfTimes(t *testing.T) {
	const records, behind = 4000, 5
	for staleEvery, most := range map[int]int{records + 1: records, 10: 4 * records} {
		memo, taken := copying()
		journal := grown(nil, records)
		for written := 1; written <= records; written++ {
			loaded := journal[:written]
			if written%staleEvery == 0 {
				loaded = journal[:written-behind]
			}
			require.NoError(t, memo.Follow(new(kernel.Journal), new(fold.Cursor), loaded))
		}
		assert.LessOrEqual(t, *taken, most)
	}
}
