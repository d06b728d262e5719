package capability

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
)

// MaxCorrections is how often an author may submit again after a failed verdict.
const MaxCorrections = 3

// Authoring meets a need with a module that one principal writes, a second
// examines, and a third, the runtime's owner, admits.
type Authoring struct {
	Site
	Author, Examiner kernel.Address
}

// Acquire implements work.Acquirer.
func (a *Authoring) Acquire(view *kernel.View, need *work.Need) (*work.Acquisition, kernel.Step) {
	return a.acquire(view, need, a.author)
}

func (a *Authoring) author(c *cursor) pending {
	var failures []Report
	for len(failures) <= MaxCorrections {
		report, step := a.round(c, failures)
		if step != nil {
			return step
		}
		if !report.passes() {
			failures = append(failures, report)
			continue
		}
		if step := c.install(report.Artifact); step != nil {
			return step
		}
		return c.succeed(report)
	}
	return c.refuse(NoCorrections)
}

// round takes one submission as far as it gets, and returns the last verdict on it.
func (a *Authoring) round(c *cursor, failures []Report) (Report, pending) {
	submission, step := c.requestModule(a.Author, OpAuthor, failures)
	if step != nil {
		return Report{}, step
	}
	review, step := c.review(submission.Artifact)
	if step != nil {
		return Report{}, step
	}
	examination, step := recall(c, ExaminationRecord, func() (Report, pending) {
		return c.try(a.Examiner, OpExamine, review, examinationCases)
	})
	switch {
	case step != nil:
		return Report{}, step
	case examination.By == submission.By:
		return Report{}, c.refuse(SamePrincipal)
	case !examination.passes():
		return examination, nil
	}
	admission, step := c.admit(review)
	if step == nil && (admission.By == submission.By || admission.By == examination.By) {
		step = c.refuse(SamePrincipal)
	}
	return admission, step
}
