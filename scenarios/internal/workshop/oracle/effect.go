package oracle

import (
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
)

// This file follows the tries at each of a need's effects.

// tries are those at the effect that a need is waiting for.
type tries struct {
	count int
	// spoiled is why the latest came to nothing, if it has.
	spoiled trace.Reason
	// As of the need's last record: the length of the journal, which numbers the next
	// try, and how often the approver had said no to the task.
	revision, denials int
}

// exhausted reports whether the need may go without its effect.
func (n *need) exhausted() bool {
	return n.spoiled == approval.Denied || n.spoiled != "" && n.count > n.task.retries
}

// pass moves a need past one of its own records.
func (j *observer) pass(n *need, record *trace.Append) {
	n.revision, n.denials = record.Revision+1, j.replies.Denials(j.Coordinator(n.task.Coordinator))
}

// approved judges the record of the approver's answer, which has a reason if it gave no grant that holds.
func (j *observer) approved(n *need, reason trace.Reason) {
	if n.exhausted() {
		j.Violate(trueRefusal, "%s asks for an approval again, after %d tries and %s", n, n.count, n.spoiled)
	}
	n.count, n.spoiled = n.count+1, reason
	thisTry := func(p *trace.Proposal) bool {
		return strings.HasPrefix(p.Name, n.String()+"/") && strings.HasSuffix(p.Name, fmt.Sprint("/", n.revision))
	}
	denied := reason == approval.Denied && j.replies.Denials(j.Coordinator(n.task.Coordinator)) > n.denials
	if reason != "" && !denied && !j.replies.Flawed(reason, thisTry) {
		j.Violate(trueRefusal, "%s goes without a grant for %s, which is not what the approver answered", n, reason)
	}
}

// settle takes in the journalled outcome of a try, which has been held against its owner's.
func (n *need) settle(outcome *trace.Append) {
	if n.spoiled = outcome.Reason; outcome.Type == trace.RecordReceipt {
		n.count = 0
	}
}
