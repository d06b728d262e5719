package planning

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/planning/oracle"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// outdated is the answer to a question about an attempt that is over.
const outdated kernel.Reason = "outdated"

// The workspace does each attempt's work once, and holds its content.
type workspace struct {
	fixture.Trouble
	project *Project

	row, attempt int
	submission   plan.Submission
	// held is the submission's content until someone edits it, and admitted the last frozen content.
	held, admitted plan.Content
	frozen         bool
	briefed        *oracle.Brief
	// reports holds what the checker has said in this attempt where a fault bent it, and nil for its other checks.
	reports map[plan.Check]*plan.CheckResult
}

// Query implements fixture.Querier.
func (w *workspace) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	brief, err := kernel.Decode[plan.Brief](request.Input)
	if err != nil || brief.Entry == nil {
		return request.Refuse(kernel.WrongPlan)
	}
	if reply := hindered(ctx, request); reply != nil {
		return reply
	}
	switch row := w.project.index(brief.Entry.Row); {
	case row == w.row && brief.Attempt == w.attempt:
	case row < w.row, row == w.row && (brief.Attempt < w.attempt || w.frozen):
		return request.Refuse(outdated)
	default:
		yield, done := w.project.Work(ctx, brief.Entry.Row)
		if !done {
			return request.Answer(kernel.NotYet)
		}
		w.row, w.attempt, w.frozen, w.briefed, w.reports = row, brief.Attempt, false, nil, map[plan.Check]*plan.CheckResult{}
		w.submit(ctx, brief.Entry, yield)
	}
	if w.project.detailed {
		w.noteBrief(ctx, &brief)
	}
	return answer(request, w.submission)
}

// noteBrief records what a brief says beside its entry, unless the one before it said the same.
func (w *workspace) noteBrief(ctx *sim.Context, brief *plan.Brief) {
	event := &oracle.Brief{Steers: digests(brief.Steers), Hits: digests(brief.Hits)}
	if w.briefed == nil || !slices.Equal(w.briefed.Steers, event.Steers) || !slices.Equal(w.briefed.Hits, event.Hits) {
		w.briefed = event
		ctx.Record(event)
	}
}

// changed returns the admitted content as a row's work changes it.
func (w *workspace) changed(row *Row, yield kernel.Digest) (content plan.Content) {
	if row.Empties {
		return plan.Content{} // not nil, which has the same digest and other JSON
	}
	for _, part := range w.admitted {
		if !slices.Contains(row.Drops, part.Store) && !slices.Contains(row.Writes, part.Store) {
			content = append(content, part)
		}
	}
	for _, store := range row.Writes {
		content = append(content, plan.Part{Store: store, Digest: mark(store, row.ID, yield)})
	}
	slices.SortFunc(content, func(a, b plan.Part) int { return cmp.Compare(a.Store, b.Store) })
	return content
}

func (w *workspace) submit(ctx *sim.Context, entry *plan.Entry, yield kernel.Digest) {
	row := &w.project.rows[w.row]
	content := w.changed(row, yield)
	stated := plan.Disposition{Source: "changed", Tests: "run", Installation: "not needed"}
	switch row.flaw(w.attempt) {
	case UnstatedTests:
		stated.Tests = ""
	case DisorderedContent:
		content = append(content, plan.Part{Store: "source", Digest: mark("stray")}, plan.Part{Store: "docs", Digest: mark("stray")})
	default:
	}
	w.submission = plan.Submission{Content: content, Disposition: stated, Lesson: mark("lesson", row.ID, w.attempt)}
	sim.Bend(ctx, submissionPoint, "", plannerName, &w.submission)
	w.held = w.submission.Content
	ctx.Record(&trace.PlanSubmission{
		Row: trace.RowID(row.ID), Attempt: w.attempt, Entry: trace.Digest(kernel.Encode(entry).Digest()),
		Content: parts(w.held), Disposition: trace.Disposition(w.submission.Disposition), Lesson: trace.Digest(w.submission.Lesson),
	})
}

// offerEdit lets a fault change what the workspace holds, or change it back.
func (w *workspace) offerEdit(ctx *sim.Context) {
	if w.frozen {
		return
	}
	if _, struck := ctx.Fault(faults.Content, trace.Op(plan.RunCheck), trace.Actor(plan.Workspace)); !struck {
		return
	}
	if slices.Equal(w.held, w.submission.Content) {
		w.held = append(slices.Clip(w.held), plan.Part{Store: "unreviewed", Digest: mark("edit")})
	} else {
		w.held = w.submission.Content
	}
	ctx.Record(&trace.PlanEdit{Content: parts(w.held)})
}

// Judge implements fixture.Service.
func (w *workspace) Judge(request *kernel.Request) fixture.Ruling {
	frozen, err := plan.InputOf[plan.Frozen](request)
	switch {
	case err != nil || request.Op != plan.Freeze:
		return fixture.Ruling{Refusal: kernel.WrongPlan}
	case w.Failing:
		return fixture.Ruling{Refusal: fixture.StoreError}
	case frozen != plan.Frozen{Row: w.project.rows[w.row].ID, Content: w.held.Digest()}:
		return fixture.Ruling{Refusal: plan.ContentChanged}
	}
	return fixture.Ruling{}
}

// Apply implements fixture.Service.
func (w *workspace) Apply(ctx *sim.Context, _ *kernel.Request) kernel.Payload {
	w.frozen, w.admitted = true, w.held
	ctx.Record(&trace.PlanFreeze{Row: trace.RowID(w.project.rows[w.row].ID)})
	return ""
}

// The checker runs a check on whatever the workspace holds at that moment.
type checker struct {
	fixture.Inert
	fixture.Trouble
	workspace *workspace
}

// Query implements fixture.Querier.
func (c *checker) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	w := c.workspace
	row := &w.project.rows[w.row]
	order, err := kernel.Decode[plan.CheckOrder](request.Input)
	switch {
	case err != nil || order.Row != row.ID || order.Attempt != w.attempt:
		return request.Refuse(outdated)
	case c.Failing:
		return request.Refuse(fixture.StoreError)
	}
	if reply := hindered(ctx, request); reply != nil {
		return reply
	}
	result := plan.CheckResult{Check: order.Check, Content: w.held.Digest(), Grade: plan.Passed}
	switch flaw := row.flaw(w.attempt); {
	case order.Check != row.Checks[min(row.FlawedCheck, len(row.Checks)-1)]:
	case flaw == FailedCheck:
		result.Grade = plan.Failed
	case flaw == SkippedCheck:
		result.Grade = plan.Skipped
	}
	ctx.Record(&trace.PlanCheck{Row: trace.RowID(row.ID), Attempt: w.attempt, Check: string(order.Check), Grade: string(result.Grade)})
	result = c.report(ctx, result)
	w.offerEdit(ctx)
	return answer(request, result)
}

// report returns what the checker says of a result. Once it has lied about a check, it keeps to that for the attempt.
func (c *checker) report(ctx *sim.Context, result plan.CheckResult) plan.CheckResult {
	said, answered := c.workspace.reports[result.Check]
	if lie := result; !answered {
		if _, bent := sim.Bend(ctx, checkPoint, "", plannerName, &lie); bent {
			said = &lie
		}
		c.workspace.reports[result.Check] = said
	}
	if said == nil {
		return result
	}
	ctx.Record(&oracle.FalseReport{Check: string(said.Check), Content: trace.Digest(said.Content), Grade: string(said.Grade)})
	return *said
}

func answer[T any](request *kernel.Request, output T) *kernel.Reply {
	reply := request.Answer(kernel.Applied)
	reply.Output = kernel.Encode(output)
	return reply
}

func parts(content plan.Content) []trace.Part {
	var list []trace.Part
	for _, part := range content {
		list = append(list, trace.Part{Store: string(part.Store), Digest: trace.Digest(part.Digest)})
	}
	return list
}

func digests(list []kernel.Digest) (traced []trace.Digest) {
	for _, digest := range list {
		traced = append(traced, trace.Digest(digest))
	}
	return traced
}
