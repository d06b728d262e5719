package sim

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTheQueueAgreesWithAStableSort(t *testing.T) {
	type scheduled struct {
		at Time
		to ID
	}
	// Lengths cluster, so that the wheel and the heap often hold the same time.
	lengths := rapid.SampledFrom([]Time{0, 1, 63, 64, wheelTicks / 2, wheelTicks - 1, wheelTicks, wheelTicks + 1, 2 * wheelTicks})
	rapid.Check(t, func(t *rapid.T) {
		now := Time(rapid.IntRange(-3000, 3000).Draw(t, "start"))
		q, added := queue{near: &wheel{from: now}}, ID(0)
		var want []scheduled
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				added++
				at := now + lengths.Draw(t, "length")
				_, e := q.push(at)
				e.to, want = added, append(want, scheduled{at, added})
			},
			"take": func(t *rapid.T) {
				require.Equal(t, len(want) == 0, q.empty())
				if len(want) > 0 {
					slices.SortStableFunc(want, func(a, b scheduled) int { return cmp.Compare(a.at, b.at) })
					var e event
					now = q.takeEarliest(&e)
					require.Equal(t, want[0], scheduled{now, e.to})
					want = want[1:]
				}
			},
		})
	})
}
