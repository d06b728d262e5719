package capability

import "github.com/morphsim/morphsim/kernel"

// This file holds the stages that every acquirer takes, from a candidate to its installation.

// requestModule has a module made. It is an effect, so no retry or crash makes two.
func (c *cursor) requestModule(maker kernel.Address, verb kernel.Op, failures []Report) (Submission, pending) {
	brief := Brief{Need: c.digest, Contract: c.contract, Failures: failures}
	result, reason, step := enact(c, maker, verb, brief)
	switch {
	case step != nil:
		return Submission{}, step
	case reason != "":
		return Submission{}, c.refuse(reason)
	}
	return answer[Submission](c, result)
}

// review gets leave to read exactly this artifact, and all of it.
func (c *cursor) review(artifact Artifact) (Review, pending) {
	return recall(c, ReviewRecord, func() (Review, pending) {
		subject := Subject{Need: c.digest, Artifact: artifact}
		review, step := ask[Review](c, c.Reviewer, OpReview, kernel.Encode(subject))
		switch {
		case step != nil:
		case review.Subject != subject:
			step = c.refuse(WrongReview)
		case artifact.Length > review.Budget:
			step = c.refuse(OverByteBudget)
		}
		return review, step
	})
}

// read returns the reviewed bytes. They are never journalled, so each trial reads them anew.
func (c *cursor) read(review Review, trial kernel.Op) ([]byte, pending) {
	code, step := ask[[]byte](c, c.Memory, OpRead, kernel.Encode(Reading{Review: review, For: trial}))
	switch {
	case step != nil:
	case len(code) != review.Artifact.Length:
		step = c.refuse(WrongLength)
	case kernel.DigestOf(code) != review.Artifact.Digest:
		step = c.refuse(WrongDigest)
	}
	return code, step
}

// try reads the reviewed bytes, and returns a judge's report on exactly those.
func (c *cursor) try(judge kernel.Address, trial kernel.Op, review Review, cases int) (Report, pending) {
	code, step := c.read(review, trial)
	if step != nil {
		return Report{}, step
	}
	report, step := ask[Report](c, judge, trial, kernel.Encode(Trial{Need: c.digest, Contract: c.contract, Code: code}))
	if step == nil && (report.Subject != review.Subject || report.Cases != cases) {
		step = c.refuse(WrongReport)
	}
	if report.Reason == "" && !report.passes() {
		report.Reason = WrongAnswer // a failure always has a reason
	}
	return report, step
}

func (c *cursor) admit(review Review) (Report, pending) {
	return recall(c, AdmissionRecord, func() (Report, pending) { return c.try(c.Runtime, OpAdmit, review, admissionCases) })
}

// install is the one step that changes the catalogue. No review or report permits it.
func (c *cursor) install(artifact Artifact) pending {
	installation := Installation{Subject: Subject{Need: c.digest, Artifact: artifact}, Task: c.need.Task, Operation: c.need.Operation}
	_, reason, step := enact(c, c.Runtime, OpInstall, installation)
	if reason != "" {
		return c.refuse(reason)
	}
	return step
}
