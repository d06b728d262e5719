package inventory

// Totals count the entries under a directory, not the directory itself.
type Totals struct {
	Entries     int64 `json:"entries"`
	Files       int64 `json:"files"`
	Directories int64 `json:"directories"`
	Symlinks    int64 `json:"symlinks"`
	Others      int64 `json:"others"`
	FileBytes   int64 `json:"file_bytes"` // the lengths of the regular files
}

// A Result is what a walk found. Unless it is complete, its totals cover only
// a part of the directory.
type Result struct {
	Totals
	DepthLimitHit bool      `json:"depth_limit_hit"` // a directory at the last level is not empty
	EntryLimitHit bool      `json:"entry_limit_hit"` // there is an entry beyond the limit
	Complete      bool      `json:"complete"`        // no limit was hit, and there was no problem
	ProblemCount  int64     `json:"problem_count"`
	Problems      []Problem `json:"problems"` // the first 100, in path order
	Sample        []Entry   `json:"sample"`   // the first entries, in path order
}

// An Entry is one counted path, relative to the measured directory and escaped by [Escape].
type Entry struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	Size int64  `json:"size"` // zero unless it is a file
}

// A Problem is a path that could not be measured.
type Problem struct {
	Path   string `json:"path"`
	Cause  Cause  `json:"cause"`
	Detail string `json:"detail"`
}

// A Cause is the kind of a [Problem].
type Cause string

// The causes of problems.
const (
	CauseUnreadable Cause = "unreadable" // the file system refused or failed
	CauseChanged    Cause = "changed"    // it vanished, or stopped being a directory, during the walk
	CauseTooLarge   Cause = "too_large"  // its size would take the total past what JSON holds exactly
)

const (
	maxProblems  = 100
	maxFileBytes = 1<<53 - 1
)
