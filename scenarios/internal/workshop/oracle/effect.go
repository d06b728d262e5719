package oracle

import (
	"fmt"
	"strings"

	workgraph "github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
)

// This file follows the tries at each of a need's effects.

// ownerDenied stands for the reason of a refusal that gives none.
const ownerDenied trace.Reason = "owner_denied"

// tries are those at the effect that a need is waiting for.
type tries struct {
	count int
	// spoiled is why the latest came to nothing, if it has.
	spoiled trace.Reason
	// denied says that the approver said no, which is final.
	denied bool
	// approval is the proposal of the latest.
	approval trace.Digest
	// As of the need's last record: the length of the journal, which numbers the next
	// try, and how often the approver had said no to the task.
	revision, denials int
}

// exhausted reports whether the need may go without its effect.
func (n *need) exhausted() bool {
	return n.denied || n.spoiled != "" && n.count > n.task.retries
}

// pass moves a need past one of its own records.
func (j *observer) pass(n *need, record *trace.Append) {
	n.task.inHand = n
	n.revision, n.denials = record.Revision+1, j.replies.Denials(j.Coordinator(n.task.Coordinator))
}

// approved judges the record of the approver's answer, which has a reason if it gave no grant that holds.
func (j *observer) approved(n *need, record *trace.Append) {
	if n.exhausted() {
		j.Violate(trueRefusal, "%s asks for an approval again, after %d tries and %s", n, n.count, n.spoiled)
	}
	thisTry := func(id trace.WorkInvocationID) bool {
		return strings.HasPrefix(string(id), n.String()+"/") && strings.HasSuffix(string(id), fmt.Sprint("/", n.revision))
	}
	reason := record.Reason
	n.count, n.spoiled, n.approval = n.count+1, reason, record.Proposal
	n.denied = reason == approval.Denied && j.replies.Denials(j.Coordinator(n.task.Coordinator)) > n.denials ||
		reason != "" && j.replies.Refused(reason, thisTry) || reason == ownerDenied && j.replies.Refused("", thisTry)
	if reason != "" && !n.denied && !j.replies.Spoiled(reason, thisTry) {
		j.Violate(trueRefusal, "%s goes without a grant for %s, which is not what the approver answered", n, reason)
	}
	if unfit := j.replies.Unfit(record, thisTry); unfit != "" {
		j.Violate(ownGrant, "%s takes a grant that it must refuse as %s", n, unfit)
	}
	if reason != "" {
		j.Reach(workgraph.Refused(reason))
	}
}

// settle takes in the journalled outcome of a try, which has been held against its owner's.
func (n *need) settle(outcome *trace.Append) {
	if n.spoiled = outcome.Reason; outcome.Type == trace.RecordReceipt {
		n.count = 0
	}
}
