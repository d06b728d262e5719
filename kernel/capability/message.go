package capability

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// The queries of this package. They need no approval, and are safe to repeat.
const (
	OpSearch  kernel.Op = "search"  // to memory: a Query, for a list of Records
	OpReview  kernel.Op = "review"  // to the reviewer: a Subject, for a Review
	OpRead    kernel.Op = "read"    // to memory: a Reading, for bytes
	OpExamine kernel.Op = "examine" // to the examiner: a Trial, for a Report
	OpAdmit   kernel.Op = "admit"   // to the runtime: a Trial, for a Report
)

// The effects of this package. Each is a work.Invocation with one argument, and needs
// an approval of its own.
const (
	OpGenerate kernel.Op = "generate" // to the generator: a Brief, for a Submission
	OpAuthor   kernel.Op = "author"   // to the author: a Brief, for a Submission
	OpInstall  kernel.Op = "install"  // to the runtime: an Installation
	OpRemember kernel.Op = "remember" // to memory: a Record
)

// A Query asks memory for the records that may serve a need. Memory may list others too.
type Query struct {
	Need kernel.Digest `json:"need"`
	Key  Key           `json:"key"`
}

// A Record is memory's claim that an artifact once met a need. It proves nothing.
type Record struct {
	Key      Key         `json:"key"`
	Artifact Artifact    `json:"artifact"`
	Expires  kernel.Time `json:"expires"`
}

// A Subject is one artifact, as a candidate for one need.
type Subject struct {
	Need     kernel.Digest `json:"need"`
	Artifact Artifact      `json:"artifact"`
}

// A Review lets its subject be read, up to a budget in bytes. It permits nothing else.
type Review struct {
	Subject
	Budget int `json:"budget"`
}

// A Reading asks memory for an artifact's bytes, and at most Budget of them.
type Reading struct {
	Review
	// For is the trial for which they are read.
	For kernel.Op `json:"for"`
}

// A Trial asks for a verdict on some bytes.
type Trial struct {
	Need     kernel.Digest `json:"need"`
	Contract Contract      `json:"contract"`
	Code     []byte        `json:"code"`
}

// A Report is a principal's verdict on the bytes that it tried. It says how many
// cases passed, and never which.
type Report struct {
	Subject
	By     kernel.Principal `json:"by"`
	Cases  int              `json:"cases"`
	Passed int              `json:"passed"`
	Fuel   int64            `json:"fuel"`
	Reason Reason           `json:"reason,omitempty"`
}

// Report returns a verdict on the trial's bytes without its detail, which names a case.
func (t *Trial) Report(by kernel.Principal, verdict Verdict) Report {
	report := Report{
		Subject: Subject{Need: t.Need, Artifact: ArtifactOf(t.Code)},
		By:      by, Cases: verdict.Cases, Passed: verdict.Passed, Fuel: verdict.Fuel,
	}
	if verdict.Refusal != nil {
		report.Reason = verdict.Refusal.Reason
	}
	return report
}

// Digest is what each invocation of an admitted module cites as its admission.
func (r *Report) Digest() kernel.Digest { return kernel.Encode(r).Digest() }

// passes reports whether every case passed.
func (r *Report) passes() bool { return r.Reason == "" && r.Passed == r.Cases }

// A Brief is all that a generator or an author is told.
type Brief struct {
	Need kernel.Digest `json:"need"`
	// Contract fixes both the interface and the problem.
	Contract Contract `json:"contract"`
	// Failures holds the verdict on each earlier submission.
	Failures []Report `json:"failures,omitempty"`
}

// A Submission names a module that its maker has put in memory.
type Submission struct {
	By       kernel.Principal `json:"by"`
	Artifact Artifact         `json:"artifact"`
}

// An Installation makes an admitted artifact the implementation of an operation, in one task.
type Installation struct {
	Subject
	Task      work.TaskID    `json:"task"`
	Operation work.Operation `json:"operation"`
}

// An Argument is what one of this package's effects takes.
type Argument interface{ Brief | Installation | Record }

const argumentType work.Type = "capability"

// ArgumentOf reads the one argument of an effect, from the Input of its request.
func ArgumentOf[T Argument](input kernel.Payload) (argument T, ok bool) {
	invocation, err := kernel.Decode[work.Invocation](input)
	if err != nil || len(invocation.Arguments) != 1 {
		return argument, false
	}
	return work.Decode[T](invocation.Arguments[0].Value, argumentType)
}
