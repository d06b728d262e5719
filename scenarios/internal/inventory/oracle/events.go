package oracle

import "github.com/morphsim/morphsim/sim/trace"

// The events of this file are only in the traces of searches, and of runs with bends.

// StrayByte stands, in the paths of a trace, for the byte 0xff, which is not UTF-8.
const StrayByte = "%ff"

// Jobs follows a claim, with the digest of each job that its coordinator is given.
type Jobs struct {
	Inputs []trace.Digest `json:"inputs"`
}

// Walk comes before a count, with the rest of what the walk was asked, met and found.
type Walk struct {
	MaxSamples int `json:"max_samples"`
	// Failures are the operations that the file system failed.
	Failures []Failure `json:"failures,omitempty"`
	// Refusal says why there was no walk: bad_limits, outside, not_found or not_directory.
	Refusal       trace.Reason `json:"refusal,omitempty"`
	DepthLimitHit bool         `json:"depth_limit_hit,omitempty"`
	EntryLimitHit bool         `json:"entry_limit_hit,omitempty"`
	ProblemCount  int          `json:"problem_count,omitempty"`
	Problems      []Problem    `json:"problems,omitempty"`
	// Sample and Problems have their paths as the result spells them.
	Sample   []trace.FileEntry `json:"sample,omitempty"`
	LeftOpen int               `json:"left_open,omitempty"`
}

// A Failure is that of a list, a stat or an open.
type Failure struct {
	Operation string `json:"operation"`
	Path      string `json:"path"`
}

// A Problem is a path that could not be measured.
type Problem struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

// FalseReceipt comes before a count, with what its receipt says in place of the truth.
type FalseReceipt struct {
	Totals     trace.FileTotals `json:"totals"`
	Complete   bool             `json:"complete"`
	Unreadable bool             `json:"unreadable,omitempty"`
}

// Kind implements trace.Body.
func (*Jobs) Kind() trace.Kind { return "inventory_jobs" }

// Kind implements trace.Body.
func (*Walk) Kind() trace.Kind { return "inventory_walk" }

// Kind implements trace.Body.
func (*FalseReceipt) Kind() trace.Kind { return "inventory_false_receipt" }
