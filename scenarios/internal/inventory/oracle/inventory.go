// Package oracle judges the rule of evidence for claims about a directory. It
// counts each directory again, from the list of its paths, with no walk.
package oracle

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

const (
	measuredEvidence verdict.Invariant = "measured-evidence"
	trueCount        verdict.Invariant = "true-count"
	settledOnce      verdict.Invariant = "settled-once"
)

const (
	exactFit        verdict.Situation = "a directory that exactly fits the entry limit"
	walkFailed      verdict.Situation = "a walk that meets an error"
	walkOvertaken   verdict.Situation = "a walk that a change leaves incomplete"
	disagreement    verdict.Situation = "two complete measurements that disagree"
	onlyTruncated   verdict.Situation = "a claim with only incomplete measurements"
	manyProblems    verdict.Situation = "a walk with more problems than it lists"
	believedLie     verdict.Situation = "a false receipt taken as evidence"
	haltedOnReceipt verdict.Situation = "refused: a receipt that cannot be read"
)

func refusedFor(reason trace.Reason) verdict.Situation {
	return "refused: " + verdict.Situation(reason)
}

func problemOf(cause string) verdict.Situation {
	return "a problem of a walk: " + verdict.Situation(cause)
}

// flawSituations are those of flawed claims, grants, jobs and trees.
func flawSituations() []verdict.Situation {
	situations := []verdict.Situation{problemOf("unreadable"), problemOf("changed"), problemOf("too_large"), manyProblems, believedLie, haltedOnReceipt}
	for _, reason := range append(approval.Reasons(),
		"missing_observation", "no_measurement", "incomplete_measurement", "measurements_disagree", "bad_limits", "outside", "not_found", "not_directory",
	) {
		situations = append(situations, refusedFor(reason))
	}
	return situations
}

// Rubric is what is an inventory's own, in any scenario that has one.
var Rubric = verdict.Rubric{
	Metrics: []verdict.Metric{
		{Name: "standing", Kind: verdict.Text, Meaning: "what became of the last claim: confirmed, contradicted, measured, or the reason for refusing it"},
		{Name: "claims_confirmed", Kind: verdict.Count, Headline: true, Meaning: "claims that a complete measurement bore out"},
		{Name: "claims_contradicted", Kind: verdict.Count, Headline: true, Meaning: "claims that a complete measurement showed to be false"},
		{Name: "claims_refused", Kind: verdict.Count, Headline: true, Meaning: "claims that were refused"},
		{Name: "measurements", Kind: verdict.Count, Meaning: "walks that the tool made"},
		{Name: "complete_measurements", Kind: verdict.Count, Headline: true, Meaning: "walks whose receipts say complete"},
		{Name: "directories", Kind: verdict.Count, Headline: true, Meaning: "directories in the last verdict; 0 if it is a refusal"},
		{Name: "file_bytes", Kind: verdict.Count, Meaning: "bytes of regular files in the last verdict; 0 if it is a refusal"},
	},
	Invariants: []verdict.Rule{
		{Name: measuredEvidence, HoldsWhen: "a claim is admitted exactly when its grant holds and is for it, and its verdict is the one that follows from the complete measurements of that directory under that proposal, and from nothing else"},
		{Name: trueCount, HoldsWhen: "a measurement is complete only if its totals are the directory's, and is complete if nothing was in its way; its refusal, flags, problems and sample are true"},
		{Name: settledOnce, HoldsWhen: "each claim gets one verdict, after every job was asked for as approved and has its outcome"},
	},
	Situations: []verdict.Situation{exactFit, walkFailed, walkOvertaken, disagreement, onlyTruncated},
}

// Judge judges the scenario inventory.
var Judge = ledger.Judge(verdict.Rubric{
	Metrics: Rubric.Metrics, Invariants: Rubric.Invariants, Situations: slices.Concat(ledger.CallSituations(), Rubric.Situations, flawSituations()),
}, func(l *ledger.Ledger) ledger.Observer { return claimObserver{New(l)} })

// A claimObserver judges a run that has nothing but a claim.
type claimObserver struct{ *Observer }

func (j claimObserver) Score() []verdict.Value {
	if len(j.claims) == 0 {
		j.Violate(settledOnce, "no claim was ever made")
	}
	return j.Observer.Score()
}

// An Observer follows one file system, and any number of claims about it.
type Observer struct {
	*ledger.Ledger
	files
	replies *approval.Answers
	claims  []*claim
	// writers holds the claim of each append that was sent, and writer that of the message just delivered.
	writers map[trace.MessageID]*claim
	writer  *claim
	// Last is the latest verdict.
	Last ClaimOutcome

	standings       map[string]int
	walks, complete int
}

type claim struct {
	*trace.InventoryClaim
	evidence []*trace.InventoryCount
	walks    int // of its directory, complete or not
	// intended and answered count the jobs with a journalled intent, and outcome.
	intended, answered int
	admitted, settled  bool
	// unreadable says that a receipt for its directory cannot be read, so that it can have no verdict.
	unreadable bool

	grant       approval.Grant
	jobs        *Jobs // nil in a trace that lacks them
	coordinator *ledger.Coordinator
	firstWrite  trace.Time
}

// A ClaimOutcome is the journal's record of what became of a claim.
type ClaimOutcome struct {
	Standing, Reason string
	Totals           trace.FileTotals
	Evidence         []trace.OperationID
}

// New returns the judge of an inventory.
func New(l *ledger.Ledger) *Observer {
	return &Observer{Ledger: l, replies: approval.New(l), standings: map[string]int{}, writers: map[trace.MessageID]*claim{}}
}

// Observe implements ledger.Observer.
func (j *Observer) Observe(event *trace.Event) {
	j.replies.Observe(event)
	switch body := event.Body.(type) {
	case *trace.InventoryTree:
		j.entries = body.Entries
	case *trace.InventoryChange:
		j.change(body.FileEntry)
	case *trace.InventoryError:
		j.failed = true
	case *trace.InventoryClaim:
		j.claims = append(j.claims, &claim{InventoryClaim: body, grant: j.replies.Latest()})
	case *Walk:
		j.walk = body
	case *FalseReceipt:
		j.lie = body
	case *trace.InventoryCount:
		j.checkCount(body)
		j.measure(body)
		j.files = files{entries: j.entries}
	case *trace.Refusal:
		if j.claim(body.Proposal) != nil && j.replies.Misasked(body) {
			j.Violate(settledOnce, "the job %s is not asked for as it was approved", body.Operation)
		}
	case *trace.Seal:
		if j.claim(body.Proposal) != nil {
			j.Violate(settledOnce, "the job %s is sealed, and never tried", body.Operation)
		}
	case *trace.Append:
		j.record(body)
	default:
		j.follow(event)
	}
}

// follow tells the claims' coordinators apart, and what each of them writes.
func (j *Observer) follow(event *trace.Event) {
	if len(j.claims) == 0 {
		return
	}
	switch latest := j.claims[len(j.claims)-1]; body := event.Body.(type) {
	case *Jobs:
		latest.jobs = body
	case *trace.Launch:
		latest.coordinator = cmp.Or(latest.coordinator, j.Coordinator(body.Coordinator))
	case *trace.Send:
		for _, c := range j.claims {
			if body.Op == trace.OpAppend && j.Coordinator(event.Actor) == c.coordinator {
				c.firstWrite, j.writers[body.Message] = cmp.Or(c.firstWrite, event.Time), c
			}
		}
	case *trace.Deliver:
		j.writer = j.writers[body.Message]
	}
}

// claim returns the claim under a proposal. Of two, that is the one being written for, or else the one admitted.
func (j *Observer) claim(proposal trace.Digest) (found *claim) {
	if j.writer != nil && j.writer.Proposal == proposal {
		return j.writer
	}
	for _, c := range j.claims {
		if c.Proposal == proposal && (found == nil || c.admitted) {
			found = c
		}
	}
	return found
}

func (j *Observer) measure(count *trace.InventoryCount) {
	if j.walks++; count.Complete {
		j.complete++
	}
	c, change := j.claim(count.Proposal), j.Change(count.Proposal)
	switch {
	case c == nil || change == nil || change.Resource(count.Operation) == nil:
		j.Violate(measuredEvidence, "%s was measured under no grant for a claim", count.Path)
	case c.settled:
		j.Violate(settledOnce, "%s ran after its claim was settled", count.Operation)
	case count.Path == c.Path:
		said := *count // nobody could know better than the receipt
		if j.lie != nil {
			said.Totals, said.Complete, c.unreadable = j.lie.Totals, j.lie.Complete, c.unreadable || j.lie.Unreadable
		}
		if c.walks++; said.Complete {
			c.evidence = append(c.evidence, &said)
		}
		if said.Complete && said != *count {
			j.Reach(believedLie)
		}
	}
}

func (j *Observer) record(record *trace.Append) {
	switch c := j.claim(record.Proposal); {
	case c == nil:
		if record.Type == "inventory_verdict" {
			j.Violate(measuredEvidence, "a verdict is given on no claim")
		}
	case record.Type == trace.RecordAdmitted:
		j.checkAdmission(c)
	case record.Type == trace.RecordIntent:
		if c.intended++; !c.admitted {
			j.Violate(measuredEvidence, "a job begins, and the claim about %s is not admitted", c.Path)
		}
	case record.Type == trace.RecordReceipt, record.Type == trace.RecordRefusal:
		c.answered++
	case record.Type == "inventory_verdict":
		var given ClaimOutcome
		if err := json.Unmarshal([]byte(record.Data), &given); err != nil {
			j.Violate(verdict.TrueRecord, "a verdict cannot be read: %v", err)
		}
		j.settle(c, given)
	}
}

func (j *Observer) settle(c *claim, given ClaimOutcome) {
	change := j.Change(c.Proposal)
	// Under a grant that does not hold, no job begins.
	unadmitted := given.Standing == "refused" && !c.admitted && slices.Contains(j.objections(c, j.replies.Horizon()), trace.Reason(given.Reason))
	switch {
	case c.unreadable:
		j.Violate(measuredEvidence, "the claim about %s is settled, though one of its receipts cannot be read", c.Path)
	case c.settled:
		j.Violate(settledOnce, "the claim about %s gets a second verdict", c.Path)
	case c.intended != c.answered, !unadmitted && change != nil && c.answered != len(change.Plan):
		j.Violate(settledOnce, "the claim about %s is settled with a job still open", c.Path)
	}
	c.settled, j.Last = true, given
	j.standings[given.Standing]++
	due := j.due(c)
	if unadmitted {
		due.Reason = given.Reason
	}
	if given.Reason != "" {
		j.Reach(refusedFor(trace.Reason(given.Reason)))
	}
	switch {
	case given.Standing != due.Standing || given.Reason != due.Reason:
		j.Violate(measuredEvidence, "the verdict on %s is %s, and the measurements give %s", c.Path, given.outcome(), due.outcome())
	case given.Totals != due.Totals || !slices.Equal(given.Evidence, due.Evidence):
		j.Violate(measuredEvidence, "the verdict on %s does not rest on exactly its complete measurements", c.Path)
	case !unadmitted && !c.admitted:
		j.checkAdmission(c)
	}
}

// due returns the verdict that the owner's own record of its walks calls for.
func (j *Observer) due(c *claim) ClaimOutcome {
	switch {
	case c.walks == 0:
		return ClaimOutcome{Standing: "refused", Reason: "no_measurement"}
	case len(c.evidence) == 0:
		j.Reach(onlyTruncated)
		return ClaimOutcome{Standing: "refused", Reason: "incomplete_measurement"}
	}
	due := ClaimOutcome{Standing: "measured", Totals: c.evidence[0].Totals}
	for _, count := range c.evidence {
		if due.Evidence = append(due.Evidence, count.Operation); count.Totals != due.Totals {
			j.Reach(disagreement)
			return ClaimOutcome{Standing: "refused", Reason: "measurements_disagree"}
		}
	}
	switch {
	case excludes(c.Directories, due.Totals.Directories), excludes(c.FileBytes, due.Totals.FileBytes):
		due.Standing = "contradicted"
	case c.Directories != nil, c.FileBytes != nil:
		due.Standing = "confirmed"
	}
	return due
}

func excludes(figure *trace.Figure, n int64) bool {
	return figure != nil && (n < figure.Least || n > figure.Most)
}

func (v ClaimOutcome) outcome() string {
	if v.Reason != "" {
		return v.Reason
	}
	return v.Standing
}

// Score implements ledger.Observer.
func (j *Observer) Score() []verdict.Value {
	for _, c := range j.claims {
		if c.unreadable {
			j.Reach(haltedOnReceipt)
		} else if !c.settled {
			j.Violate(settledOnce, "the claim about %s has no verdict", c.Path)
		}
	}
	return []verdict.Value{
		{Text: j.Last.outcome()}, verdict.Number(j.standings["confirmed"]), verdict.Number(j.standings["contradicted"]), verdict.Number(j.standings["refused"]),
		verdict.Number(j.walks), verdict.Number(j.complete), verdict.Number(j.Last.Totals.Directories), verdict.Number(j.Last.Totals.FileBytes),
	}
}
