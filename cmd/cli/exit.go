package cli

import (
	"context"
	"errors"
)

// An exitCode is one of the four outcomes that every command shares.
type exitCode int

const (
	exitHolds     exitCode = 0 // it finished, and what was asked holds
	exitFinding   exitCode = 1 // a violation, a false claim, a refusal, a bundle that does not verify
	exitBadInput  exitCode = 2 // bad usage or input; nothing was written
	exitNoVerdict exitCode = 3 // interrupted, cut short, or something needed is unavailable
)

// An exitError gives an error its exit code. A nil cause prints nothing.
type exitError struct {
	code  exitCode
	cause error
}

func (e exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e exitError) Unwrap() error { return e.cause }

// errFinding ends a command whose finding is already on standard output.
var errFinding = exitError{code: exitFinding}

// noVerdict marks an error as the absence of an answer, not as the user's mistake.
func noVerdict(cause error) error { return exitError{code: exitNoVerdict, cause: cause} }

// exitCodeOf treats an unmarked error as bad input, which covers cobra's own.
func exitCodeOf(err error) exitCode {
	if err == nil {
		return exitHolds
	}
	if marked, ok := errors.AsType[exitError](err); ok {
		return marked.code
	}
	if errors.Is(err, context.Canceled) {
		return exitNoVerdict
	}
	return exitBadInput
}
