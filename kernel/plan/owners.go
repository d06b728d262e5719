package plan

import "github.com/morphsim/morphsim/kernel"

// The owners that a plan calls, beside the sources of its queries.
const (
	Workspace kernel.Address = "workspace" // does a row's work, and holds its content
	Checker   kernel.Address = "checker"
	Archive   kernel.Address = "archive" // keeps accepted versions, and is never queried
)

// The sources of a query. LiveIndex also holds the live stores.
const (
	LiveIndex kernel.Address = "index"
	Learning  kernel.Address = "learning"
	Canon     kernel.Address = "canon"
	Memory    kernel.Address = "memory"
	Universe  kernel.Address = "universe"
	Connector kernel.Address = "connector"
)

// Sources lists the sources in the order in which a mid-query tries them.
func Sources() []kernel.Address {
	return []kernel.Address{LiveIndex, Learning, Canon, Memory, Universe, Connector}
}

// The queries, with what each takes and gives.
const (
	Lookup   kernel.Op = "lookup" // a Query, to a source, for a list of digests
	Work     kernel.Op = "work"   // a Brief, to the workspace, for a Submission
	RunCheck kernel.Op = "check"  // a CheckOrder, to the checker, for a CheckResult
)

// The effects, with what each takes.
const (
	// Freeze takes a Frozen. The workspace refuses it with ContentChanged unless
	// that is what it holds, and afterwards admits no edit to the row.
	Freeze    kernel.Op = "freeze"
	Refresh   kernel.Op = "refresh"   // a Change, to the live index
	Deposit   kernel.Op = "deposit"   // a Version, to the archive
	Summarise kernel.Op = "summarise" // a Summary, to the archive
)

// The reasons why a row stays active.
const (
	MalformedContent kernel.Reason = "malformed_content"
	NoDisposition    kernel.Reason = "no_disposition"
	CheckFailed      kernel.Reason = "check_failed"
	CheckSkipped     kernel.Reason = "check_skipped"
	ContentChanged   kernel.Reason = "content_changed"
)

// A Query asks a source for at most Limit hits. Firing is 0 at entry.
type Query struct {
	Row    RowID `json:"row"`
	Firing int   `json:"firing"`
	Limit  int   `json:"limit"`
}

// A Brief is all that the workspace is told about one attempt at a row.
type Brief struct {
	Entry   *Entry `json:"entry"`
	Attempt int    `json:"attempt"`
	// Steers and Hits are those that came after the entry.
	Steers []kernel.Digest `json:"steers,omitempty"`
	Hits   []kernel.Digest `json:"hits,omitempty"`
}

// A Disposition states what became of a row's source, tests and installation.
type Disposition struct {
	Source       string `json:"source"`
	Tests        string `json:"tests"`
	Installation string `json:"installation"`
}

// A Submission is the content that an attempt asks to have admitted.
type Submission struct {
	Content     Content     `json:"content"`
	Disposition Disposition `json:"disposition"`
	// Lesson is the digest of what the work taught.
	Lesson kernel.Digest `json:"lesson"`
}

// A CheckOrder asks for one check to be run on whatever the workspace holds.
type CheckOrder struct {
	Row     RowID `json:"row"`
	Attempt int   `json:"attempt"`
	Check   Check `json:"check"`
}

// A Grade is how a check came out.
type Grade string

// The grades. Only Passed counts.
const (
	Passed  Grade = "passed"
	Failed  Grade = "failed"
	Skipped Grade = "skipped"
)

// A CheckResult says how a check came out, and on which content it ran.
type CheckResult struct {
	Check   Check         `json:"check"`
	Content kernel.Digest `json:"content"`
	Grade   Grade         `json:"grade"`
}

// Frozen names the content that a row admits.
type Frozen struct {
	Row     RowID         `json:"row"`
	Content kernel.Digest `json:"content"`
}

// A Version is an accepted candidate, with the head that points to it.
type Version struct {
	Head      kernel.HeadRef `json:"head"`
	Candidate kernel.Digest  `json:"candidate"`
	Bundle    kernel.Digest  `json:"bundle"`
	Content   Content        `json:"content"`
}

// A Summary lists how an accepted version differs from the one before.
type Summary struct {
	Head    kernel.HeadRef `json:"head"`
	Changes []Change       `json:"changes"`
}
