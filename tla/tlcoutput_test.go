package tla

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func tlcError(code, text string) string {
	return fmt.Sprintf("@!@!@STARTMSG %s:1 @!@!@\n%s\n@!@!@ENDMSG %[1]s @!@!@\n", code, text)
}

func TestTLCsComplaintIsBadInputUnlessTLCItselfFailed(t *testing.T) {
	for _, c := range []struct {
		output    string
		exitCode  int
		noVerdict bool
	}{
		{tlcError("2233", "The initial predicate Init cannot be a constant."), 151, false},
		{tlcError("2106", "State is not completely specified by the initial predicate"), 255, false},
		{tlcError("1000", "Attempted to compare a number with a string"), 255, false},
		{tlcError("1001", "Java ran out of memory."), 255, true},
		{tlcError("1000", "java.io.IOException: No space left on device, at line 1"), 75, true},
		{"Error: Could not find or load main class tlc2.TLC", 1, true},
		{"", 0, true},
	} {
		_, err := readTLC("M.tla", c.output, c.exitCode)
		require.Error(t, err, c.output)
		assert.Equal(t, c.noVerdict, errors.Is(err, ErrNoVerdict), c.output)
	}
}

func TestPlaceOfAPropertyIsNotReadAsItsName(t *testing.T) {
	const place = "line 8, col 26 to line 8, col 37 of module M"
	result, err := readTLC("M.tla", tlcError(tlcActionProperty, "Action property "+place+" is violated."), 13)
	require.NoError(t, err)
	assert.Equal(t, Verdict(place), result.Violated)
}
