package planning

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
	"github.com/morphsim/morphsim/scenarios/fixture"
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
}

// Query implements fixture.Querier.
func (w *workspace) Query(ctx *sim.Context, request *kernel.Request) *kernel.Reply {
	brief, err := kernel.Decode[plan.Brief](request.Input)
	if err != nil || brief.Entry == nil {
		return request.Refuse(kernel.WrongPlan)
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
		w.row, w.attempt, w.frozen = row, brief.Attempt, false
		w.submit(ctx, brief.Entry, yield)
	}
	return answer(request, w.submission)
}

func (w *workspace) submit(ctx *sim.Context, entry *plan.Entry, yield kernel.Digest) {
	row := &w.project.rows[w.row]
	var content plan.Content
	for _, store := range stores {
		kept := slices.IndexFunc(w.admitted, func(part plan.Part) bool { return part.Store == store })
		if slices.Contains(row.Writes, store) {
			content = append(content, plan.Part{Store: store, Digest: mark(store, row.ID, yield)})
		} else if kept >= 0 && !slices.Contains(row.Drops, store) {
			content = append(content, w.admitted[kept])
		}
	}
	stated := plan.Disposition{Source: "changed", Tests: "run", Installation: "not needed"}
	switch row.flaw(w.attempt) {
	case UnstatedTests:
		stated.Tests = ""
	case DisorderedContent:
		content = append(content, plan.Part{Store: "source", Digest: mark("stray")}, plan.Part{Store: "docs", Digest: mark("stray")})
	default:
	}
	w.held, w.submission = content, plan.Submission{Content: content, Disposition: stated, Lesson: mark("lesson", row.ID, w.attempt)}
	ctx.Record(&trace.PlanSubmission{
		Row: trace.RowID(row.ID), Attempt: w.attempt, Entry: trace.Digest(kernel.Encode(entry).Digest()),
		Content: parts(content), Disposition: trace.Disposition(stated), Lesson: trace.Digest(w.submission.Lesson),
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
	result := plan.CheckResult{Check: order.Check, Content: w.held.Digest(), Grade: plan.Passed}
	switch flaw := row.flaw(w.attempt); {
	case order.Check != row.Checks[0]:
	case flaw == FailedCheck:
		result.Grade = plan.Failed
	case flaw == SkippedCheck:
		result.Grade = plan.Skipped
	}
	ctx.Record(&trace.PlanCheck{Row: trace.RowID(row.ID), Attempt: w.attempt, Check: string(order.Check), Grade: string(result.Grade)})
	w.offerEdit(ctx)
	return answer(request, result)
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
