package oracle

import (
	"cmp"
	"slices"

	workgraph "github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file follows a need to its outcome, and judges true-refusal.

// A need is a journalled one, with all that the services have done for it.
type need struct {
	task      *task
	item      trace.WorkItemID
	operation trace.Op
	contract  trace.Contract
	digest    trace.Digest
	name      trace.OperationID // that of its records in the journal

	listings []listing
	warm     bool
	// absent says that the journal holds a search which found no record.
	absent      bool
	submissions []*trace.ModuleSubmission
	// candidates are the module that a search took, or those submitted, in order.
	candidates               []trace.Module
	reviews                  []*trace.ModuleReview
	examinations, admissions []*trial
	// failures are the failed verdicts in the journal.
	failures []report
	// built has the reason for which admission must refuse each module whose maker has said.
	built   map[trace.Module]trace.Reason
	reading *trace.ModuleReading // the latest
	// author is who the latest submission says it is by. examination and admission are the journal's, of that module.
	author                 trace.Principal
	examination, admission *trial
	searched               trace.Time // when, on the coordinator's clock

	installation *trace.ModuleInstallation
	runtime      trace.Actor
	// causes are the reasons for which the trace so far would justify a refusal.
	causes []trace.Reason
	// due, if set, is the reason for which it must be refused before anything more is done.
	due trace.Reason
	tries
	remembered bool
	refusal    trace.Reason
}

func (n *need) String() string { return string(n.task.Task) + "/" + string(n.item) }

func (n *need) authored() bool { return n.task.Maker == trace.OpAuthor }

func (n *need) justify(reason trace.Reason) { n.causes = append(n.causes, reason) }

// inherit has a need that is raised again, to the letter, take over what was answered for
// it before. A late answer is to the very same question.
func (n *need) inherit(earlier *need) {
	n.listings, n.candidates, n.reviews = slices.Clone(earlier.listings), slices.Clone(earlier.candidates), slices.Clone(earlier.reviews)
	n.examinations, n.admissions, n.causes = slices.Clone(earlier.examinations), slices.Clone(earlier.admissions), slices.Clone(earlier.causes)
}

// journalled takes in a record that an acquirer wrote.
func (j *observer) journalled(n *need, record *trace.Append) {
	switch goesOn := record.Type != "capability_outcome" || record.Reason == ""; {
	case goesOn && n.due == samePrincipal:
		j.Violate(separatePrincipals, "%s goes on with a module in which one principal had two parts", n)
	case goesOn && n.due != "":
		j.Violate(trueRefusal, "%s goes on, and must be refused for %s", n, n.due)
	}
	switch record.Type {
	case "capability_search":
		j.searched(n, data[finding](j, record))
	case "capability_approval":
		j.approved(n, record)
	case "capability_examination":
		j.examined(n, data[report](j, record))
	case "capability_admission":
		j.admitted(n, data[report](j, record))
	case "capability_outcome":
		j.ended(n, record.Reason)
	default:
	}
	j.pass(n, record)
}

func (j *observer) refused(by trace.Actor, refusal *trace.Refusal) {
	t := j.proposer(refusal.Proposal)
	if t == nil {
		return
	}
	t.lastRefused = refusal.Verb
	if n := j.latest(t); refusal.Reason == "not_admitted" && (n == nil || n.admission == nil || n.admission.passed || !n.admission.cleared()) {
		j.Violate(admittedHere, "%s asked %s to install a module that it had not admitted for that need", t.Task, by)
	}
	if j.replies.Misasked(refusal) {
		j.Violate(ownGrant, "%s does not ask for %s as it was approved", t.Task, refusal.Operation)
	}
}

func (j *observer) ended(n *need, refusal trace.Reason) {
	switch n.refusal = refusal; {
	case refusal == "" && n.installation == nil:
		j.Violate(admittedHere, "the journal says that the need of %s is met, and nothing was installed", n)
	case refusal == "" && n.absent && !n.remembered && !n.exhausted():
		j.Violate(oneFreshRecord, "the module that was generated for %s gets no record, and nobody stood in the way", n)
	case refusal == "":
	case n.installation != nil:
		j.Violate(trueRefusal, "the need of %s is refused for %s, and its module stays installed", n, refusal)
	case !j.hasCause(n, refusal):
		j.Violate(trueRefusal, "the need of %s is refused for %s, and the trace shows no such cause", n, refusal)
	default:
		j.Reach(workgraph.Refused(refusal))
	}
}

func (j *observer) hasCause(n *need, refusal trace.Reason) bool {
	switch refusal {
	case "stale_record":
		return slices.ContainsFunc(n.listings, j.allStale)
	case "ambiguous_record":
		return slices.ContainsFunc(n.listings, func(l listing) bool { return len(j.fresh(l, l.at-j.Trust.SkewBound)) > 1 })
	case "no_corrections_left":
		return len(n.failures) == maxSubmissions
	default:
		return refusal == n.due || slices.Contains(n.causes, refusal) || n.exhausted() && n.spoiled == refusal
	}
}

// checkCatalogue holds the runtime's final state against its installations.
func (j *observer) checkCatalogue() {
	if j.catalogue == nil {
		if len(j.tasks) > 0 {
			j.Violate(verdict.TrueRecord, "the trace lacks the final state of the catalogue")
		}
		return
	}
	if !slices.IsSortedFunc(j.catalogue.Installed, func(a, b trace.ModuleInstallation) int {
		return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.Operation, b.Operation))
	}) {
		j.Violate(verdict.TrueRecord, "the catalogue is not listed by task and operation")
	}
	for _, held := range j.catalogue.Installed {
		if find(j.needs, func(n *need) bool { return n.installation != nil && *n.installation == held }) == nil {
			j.Violate(trueRefusal, "the catalogue ends with %s for %s, which no installation put there", held.Module.Digest, held.Task)
		}
	}
	for _, n := range j.needs {
		if n.installation != nil && j.met(n.task, n.operation) == n && !slices.Contains(j.catalogue.Installed, *n.installation) {
			j.Violate(trueRefusal, "the catalogue has lost the module of %s", n)
		}
	}
}
