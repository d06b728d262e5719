package host

import (
	"time"

	"github.com/morphsim/morphsim/kernel"
)

// Now returns the time that a Host gives its machines: milliseconds since the Unix epoch.
func Now() kernel.Time { return kernel.Time(time.Now().UnixMilli()) }

// Ticks converts a duration to a Host's ticks, for timeouts, expiries and skew bounds.
func Ticks(span time.Duration) kernel.Time { return kernel.Time(span.Milliseconds()) }

// duration is the inverse of Ticks. A span too long for a Duration, such as
// kernel.Never, becomes a century.
func duration(ticks kernel.Time) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return time.Duration(min(ticks, Ticks(century))) * time.Millisecond
}
