//go:build postgres

package crashtest

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/pgtest"
	"github.com/morphsim/morphsim/sim/trace"
)

func TestPostgresWithSIGKILLBeforeAndAfterEveryWrite(t *testing.T) {
	server := pgtest.Start(t)
	killEverywhere(t, func(*testing.T) string { return server.URL() })
}

// Both processes make their effects, and are let go at the same swap together. The
// server crashes just before that, or ever longer after: in the swaps, and in the closing.
func TestPostgresRestartsWhileTwoProcessesRaceForOneHead(t *testing.T) {
	server := pgtest.Start(t)
	const before = -1
	for _, lag := range []time.Duration{before, 0, 200 * time.Microsecond, time.Millisecond, 5 * time.Millisecond, 50 * time.Millisecond} {
		t.Run(fmt.Sprint(lag), func(t *testing.T) {
			r := newTrial(t, server.URL(), "first", "second")
			r.orders.Timeout = host.Ticks(200 * time.Millisecond)
			var atSwap []*arrival
			var raced bool
			var failures int
			r.atWrite = func(a *arrival) bool {
				if a.Moment == failedWrite {
					failures++
				}
				if raced || a.Op != kernel.Swap {
					a.release()
					return false
				}
				atSwap = append(atSwap, a)
				if raced = a.who != atSwap[0].who; !raced {
					return false
				}
				if lag == before {
					server.Crash()
				}
				for _, waiting := range atSwap {
					waiting.release()
				}
				time.Sleep(lag)
				server.Crash()
				server.Restart()
				return false
			}
			record, judged := r.run()
			assert.Empty(t, judged.Violations)
			assert.Empty(t, judged.Skipped)
			assert.ElementsMatch(t, []fate{madeAndUndone(trace.Completed), madeAndUndone(trace.Superseded)}, slices.Collect(maps.Values(fatesOf(record))))
			assert.True(t, raced)
			if lag == before {
				assert.GreaterOrEqual(t, failures, 2, "both swaps met a server that was down")
			}
		})
	}
}
