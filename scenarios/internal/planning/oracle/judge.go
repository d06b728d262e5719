package oracle

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// An Observer follows the one plan of a run.
type Observer struct {
	*ledger.Ledger
	replies *approval.Answers
	plan    *trace.Plan
	planner *ledger.Coordinator
	terms   *Terms // nil in a trace that lacks them
	// unusable says why the planner must halt, if it must, and refusedPlan that it has.
	unusable    verdict.Situation
	refusedPlan bool
	// written is the time of the journal's latest record.
	written trace.Time
	approvals
	// ruledFalsely says that the event before this one bent an owner's ruling.
	ruledFalsely bool
	// rows has one more than the plan, so that there is always one at open.
	rows []row
	open int // the row that is active, or next to be

	said       []steer
	wakes      trace.Time // when the last pause of the planner ends
	live       stores
	checkpoint trace.Digest
	lessons    []trace.Digest
	// As of the last promotion: its content, and how many lessons there were.
	promoted stores
	bundled  int

	lastStamp                                          stamp
	lastGate                                           string
	halted, ended                                      bool
	endedAt                                            trace.Time
	promotions, firings, mismatches, refreshes, copies int
	falseRulings                                       int
}

// A row is all that has happened in one row of the plan.
type row struct {
	trace.PlanRow
	// floor is the epoch of the accepted pointer when the row before it closed.
	floor    trace.Epoch
	entry    *entry
	entrySum trace.Digest
	queries
	// news holds the steers and hits that are journalled after the entry.
	news Brief
	attempt
	mismatches int
	// resumes is the time before which the next attempt may not begin.
	resumes trace.Time
	exited  bool
	gate
}

// New returns the judge of a plan.
func New(l *ledger.Ledger) *Observer {
	return &Observer{Ledger: l, replies: approval.New(l), lastGate: "none"}
}

// Observe implements ledger.Observer.
func (j *Observer) Observe(event *trace.Event) {
	j.replies.Observe(event)
	if plan, ok := event.Body.(*trace.Plan); ok {
		j.begin(plan)
	}
	if j.plan == nil {
		return
	}
	if event.Actor == approver {
		j.observeApprover(event)
	}
	j.observePlan(event)
	fault, isFault := event.Body.(*trace.Fault)
	if isFault && fault.Do == trace.Pause && j.Coordinator(event.Actor) == j.planner {
		j.wakes = max(j.wakes, j.Now()+fault.For)
	}
	j.ruledFalsely = isFault && fault.What == EffectRuling
}

// observePlan takes in what the planner does.
func (j *Observer) observePlan(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.Append:
		if body.Journal == j.plan.Journal && body.Verb == Intrude {
			j.intrusion(body)
		} else if body.Journal == j.plan.Journal {
			j.record(body)
			j.written = j.Now()
		}
	case *Terms:
		j.terms, j.unusable = body, flawIn(j.plan, body.Proposer)
	case *trace.Launch:
		j.planner = cmp.Or(j.planner, j.Coordinator(body.Coordinator))
	case *trace.Status:
		if body.Stage == trace.Ended && j.Coordinator(event.Actor) == j.planner {
			j.stops()
		}
	case *trace.Send:
		if body.To == "archive" && body.What == trace.Request && body.Operation == "" {
			j.Violate(archiveUnread, "%s sent the archive the query %s", event.Actor, body.Op)
		}
	case *trace.Restart, *trace.Replacement:
		if j.Coordinator(event.Actor) == j.planner {
			j.active().heard = 0 // an answer may reach it before the steers do
		}
	default:
		j.observeRow(event)
	}
}

// observeRow takes in what the user and the owners do in a row.
func (j *Observer) observeRow(event *trace.Event) {
	switch body := event.Body.(type) {
	case *trace.PlanSteer:
		j.hear(body)
	case *Brief:
		j.brief(body)
	case *FalseReport:
		j.misreport(body)
	case *trace.PlanLookup:
		j.lookup(event.Actor, body)
	case *trace.PlanSubmission:
		j.submit(body)
	case *trace.PlanEdit:
		j.edit(body)
	case *trace.PlanCheck:
		j.check(body)
	case *trace.PlanFreeze:
		j.active().frozen = body.Row == j.active().ID
	case *trace.PlanRefresh:
		j.refresh(body)
	case *trace.Refusal:
		j.refused(body)
	default:
		j.observeGate(event)
	}
}

func (j *Observer) begin(plan *trace.Plan) {
	if j.plan != nil {
		j.Violate(verdict.TrueRecord, "the trace holds a second plan")
		return
	}
	j.plan, j.rows, j.live, j.promoted = plan, make([]row, len(plan.Rows)+1), storesOf(plan.Base), storesOf(plan.Base)
	for i := range plan.Rows {
		j.rows[i].PlanRow = plan.Rows[i]
	}
	j.Delegate(plan.Scope)
}

func (j *Observer) record(record *trace.Append) {
	if j.checkUsable(record); j.ended {
		j.Violate(oneActiveRow, "the journal takes a %s record after the plan's result", record.Type)
	}
	switch record.Type {
	case "plan_steer":
		read(j, record, j.link)
	case "plan_entry":
		read(j, record, func(e *entry) { j.enter(e, sha256.Sum256([]byte(record.Data))) })
	case "plan_firing":
		read(j, record, j.fire)
	case "plan_finding":
		read(j, record, j.find)
	case "plan_submission":
		j.checkNoQueryDue()
		j.checkNoSteerDue()
		j.checkBriefed()
	case "plan_mismatch":
		read(j, record, j.mismatch)
	case "plan_approval":
		read(j, record, j.approved)
	case "plan_exit":
		read(j, record, j.exit)
	case "plan_offer":
		read(j, record, j.offer)
	case "plan_ruling":
		read(j, record, j.count)
	case "plan_stamp":
		read(j, record, j.stamp)
	case "plan_result":
		read(j, record, j.end)
	default:
	}
}

func read[T any](j *Observer, record *trace.Append, judge func(*T)) {
	data := new(T)
	if err := json.Unmarshal([]byte(record.Data), data); err != nil {
		j.Violate(verdict.TrueRecord, "a %s record cannot be read: %v", record.Type, err)
		return
	}
	judge(data)
}

// digest recomputes a digest of the plan protocol, after the form in docs/plans.md.
func digest[T any](tag string, value T) trace.Digest {
	text, _ := json.Marshal(value) // each is a struct of texts, numbers and digests
	return sha256.Sum256(append([]byte("morphsim/plan/"+tag+"/1\n"), text...))
}

func (j *Observer) active() *row { return &j.rows[j.open] }

func (j *Observer) index(id trace.RowID) int {
	return slices.IndexFunc(j.plan.Rows, func(r trace.PlanRow) bool { return r.ID == id })
}

func (j *Observer) advance() {
	if j.open < len(j.plan.Rows) {
		j.open++
		j.active().floor = j.pointer().Epoch
	}
}

type result struct {
	Rows, Promotions int
	Halted           *stamp
}

func (j *Observer) end(told *result) {
	j.ended, j.endedAt = true, j.Now()
	if !j.halted && j.open < len(j.plan.Rows) {
		j.Violate(planAdvances, "the plan gave up at %s", j.active().ID)
	}
	if told.Rows != len(j.lessons) || told.Promotions != j.promotions || (told.Halted != nil) != j.halted || j.halted && *told.Halted != j.lastStamp {
		j.Violate(verdict.TrueRecord, "the result gives %d rows and %d promotions, and there were %d and %d", told.Rows, told.Promotions, len(j.lessons), j.promotions)
	}
	if told.Rows == maxRows {
		j.Reach(longestPlan)
	}
}

// Score implements ledger.Observer.
func (j *Observer) Score() []verdict.Value {
	switch {
	case j.plan == nil:
		j.Violate(verdict.TrueRecord, "the trace holds no plan")
	case j.refusedPlan:
	case !j.ended && j.active().awaitsAKey():
		j.Reach(deciderUnheard)
	case !j.ended:
		j.endedAt = j.Now()
		j.Violate(planAdvances, "the plan stands at %s, %s", cmp.Or(j.active().ID, "its end"), j.active().waitsFor())
	}
	return []verdict.Value{
		verdict.Number(len(j.lessons)), verdict.Number(j.promotions), {Text: j.lastGate}, verdict.Number(j.firings), verdict.Number(j.mismatches),
		verdict.Number(j.refreshes), verdict.Number(j.copies), verdict.Number(j.falseRulings), verdict.Number(j.endedAt),
	}
}

func (r *row) waitsFor() string {
	switch {
	case r.entry == nil:
		return "which it has not entered"
	case !r.exited:
		return "which has no verified exit"
	}
	return "whose gate has no stamp"
}
