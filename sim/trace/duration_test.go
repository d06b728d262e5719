package trace_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/sim/trace"
)

func TestADurationReadsBackAsItIsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0s", "250ms": "250ms", "1.5s": "1.5s", "10s": "10s", "90 S": "1m30s", "1h 30m": "1h30m", "2 days": "48h", "010m": "10m", "3600001ms": "1h0.001s",
	} {
		length, err := trace.ParseDuration(text)
		require.NoError(t, err)
		assert.Equal(t, want, length.Duration())
		again, err := trace.ParseDuration(want)
		require.NoError(t, err)
		assert.Equal(t, length, again)
	}
	for _, text := range []string{"", "30", "-1s", "1,5s", "1w", "0.1ms", "9999d"} {
		_, err := trace.ParseDuration(text)
		assert.Error(t, err, text)
	}
}
