package workgraph

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/sim/trace"
)

// Events lists the kinds of event that this package's worlds record.
var Events = trace.Kinds{
	new(trace.WorkTask), new(trace.WorkChange), new(trace.WorkAdvice), new(trace.WorkRun), new(trace.WorkPlayed), new(trace.WorkLoss), new(trace.WorkReport),
	new(oracle.Answer), new(oracle.Offer), new(oracle.Garbled), new(oracle.Account),
}

// Tell is their story.Teller.
func Tell(event trace.Event) (story.Sentence, bool) {
	switch body := event.Body.(type) {
	case *trace.WorkTask:
		return story.Say("gives %s a budget of %d and up to %d revisions", body.Task, body.Limits.Budget, body.Limits.Revisions), true
	case *trace.WorkChange:
		return story.Say("asks %s for %s: %s", body.Task, body.ID, workChange(body)), true
	case *trace.WorkAdvice:
		return story.Say("advises for %s: the objective %s%s", body.Change, body.Objective, story.Optional("; ", worded(body.Amendments, amendment))).Folding(), true
	case *trace.WorkRun:
		if body.Failure != "" {
			return story.Say("fails at %s: %s", body.Invocation, body.Failure), true
		}
		return story.Say("runs %s: %s", body.Invocation, worded(body.Outputs, workValue)), true
	case *trace.WorkPlayed:
		return story.Say("plays %d frames and %d samples", len(body.Frames), body.Samples), true
	case *trace.WorkLoss:
		return story.Say("loses the %s", body.Resource).In(story.Trouble), true
	case *trace.WorkReport:
		return story.Say("hears that %s has spent %d%s", body.Task, body.Spent, story.Optional(": ", workStates(body.Items))), true
	case *oracle.Answer:
		about := cmp.Or(string(body.Invocation), string(body.Change))
		if body.Refused {
			return story.Say("refuses %s%s", about, story.Optional(", as ", body.Reason)).In(story.Trouble), true
		}
		return story.Say("answers %s with %.200q", about, body.Output).In(story.Trouble), true
	case *oracle.Offer:
		if body.Published {
			return story.Say("in fact answers %s with that grant", body.Invocation).In(story.Trouble), true
		}
		return Tell(trace.Event{Body: &body.Answer})
	case *oracle.Garbled:
		return story.Say("gives %s of %s a literal that is not UTF-8", body.Item, body.Task).In(story.Trouble), true
	case *oracle.Account:
		return story.Say("hears that %s has ended in revision %d, with %d verdicts%s", body.Task, body.Revision, len(body.Verdicts), story.Optional(", as ", body.Error)), true
	case *trace.Append:
		if text := workRecord(body); text != "" {
			return story.Say("journals for %s: %s", strings.TrimPrefix(string(body.Journal), "task/"), text), true
		}
	}
	return story.Sentence{}, false
}

// worded lists the first few of some things.
func worded[T any](things []T, word func(T) string) string {
	const most = 12
	var words []string
	for _, thing := range things[:min(len(things), most)] {
		words = append(words, word(thing))
	}
	if len(things) > most {
		words = append(words, fmt.Sprintf("and %d more", len(things)-most))
	}
	return story.List(words)
}

func itemIDs(ids []trace.WorkItemID) string {
	return worded(ids, func(id trace.WorkItemID) string { return string(id) })
}

// workValue shows a short value, and only the type of a long one.
func workValue(value trace.WorkValue) string {
	if len(value.Data) > 100 || strings.Contains(value.Data, "\n") {
		return "<" + value.Type + ">"
	}
	return story.Data(value.Data)
}

func amendment(a trace.SeatingAmendment) string {
	c := a.Condition
	return fmt.Sprintf("%s %s (%s %v%s)", a.Edit, c.Name, c.Rule, c.Guests, story.Optional(" to table ", c.Table))
}

func workChange(change *trace.WorkChange) string {
	switch change.Way {
	case trace.WayAmendment:
		return fmt.Sprintf("amend %s to %q", change.Item, change.Wish)
	case trace.WayValidation:
		return fmt.Sprintf("validate the answer of %s%s", change.Item, story.Optional(" from ", change.Answer))
	case trace.WayContinuation:
		return fmt.Sprintf("continue without the %s, seen lost at %d", change.Cause.Name, change.Cause.At)
	default:
		text := "redo " + itemIDs(change.Redo)
		if change.Graph != nil {
			text = "take up " + workGraph(change.Graph) + story.Optional("; redo ", itemIDs(change.Redo))
		}
		return text + story.Optional("; retain ", worded(change.Retain, func(r trace.WorkResult) string {
			return string(r.Item) + story.Optional(" from ", r.Invocation)
		}))
	}
}

func workGraph(graph *trace.WorkGraph) string {
	return worded(graph.Items, func(item trace.WorkItem) string {
		needs := story.Optional(" after ", itemIDs(item.After)) +
			story.Optional(" using ", worded(item.Uses, func(use trace.WorkUse) string { return string(use.Resource) }))
		return fmt.Sprintf("%s (%s%s)", item.ID, item.Operation, needs)
	})
}

func workStates(items []trace.WorkItemReport) string {
	var groups []string
	for _, state := range []trace.WorkState{"retained", trace.ItemDone, trace.ItemFailed, trace.ItemPaused, trace.ItemWaiting, trace.ItemInNeed, trace.ItemUnfunded} {
		var ids []trace.WorkItemID
		for _, item := range items {
			if item.Retained && state == "retained" || !item.Retained && item.State == state {
				ids = append(ids, item.ID)
			}
		}
		if ids != nil {
			groups = append(groups, fmt.Sprintf("%s %s", state, itemIDs(ids)))
		}
	}
	return strings.Join(groups, "; ")
}

// workRecord words a record of a task, or returns nothing for any other.
func workRecord(record *trace.Append) string {
	switch record.Type {
	case trace.RecordWorkRevision:
		return fromData(record, workRevision)
	case trace.RecordWorkVerdict:
		return fromData(record, func(v trace.WorkVerdict) string {
			if v.Refusal == nil {
				return fmt.Sprintf("%s finds the answer from %s valid", v.Change, v.Answer)
			}
			return fmt.Sprintf("%s is refused%s", v.Change, workRefusal(v.Refusal))
		})
	case trace.RecordWorkInvocation:
		return fromData(record, func(i trace.WorkInvocation) string {
			return fmt.Sprintf("%s is %s(%s)%s", i.ID, i.Operation, worded(i.Arguments, workArgument), story.Optional(" without the ", story.List(i.Lost)))
		})
	case trace.RecordWorkApproval:
		return fromData(record, func(a trace.WorkApproval) string { return fmt.Sprint("the approval of ", a.Decision.Proposal) })
	case trace.RecordWorkResult:
		return fromData(record, func(r trace.WorkResult) string { return fmt.Sprintf("%s is done, by %s", r.Item, r.Invocation) })
	case trace.RecordWorkFailure:
		return fromData(record, func(f trace.WorkFailure) string { return fmt.Sprintf("%s has failed: %s", f.Item, f.Reason) })
	case trace.RecordWorkNeed:
		return fromData(record, func(n trace.WorkNeed) string {
			return fmt.Sprintf("%s needs a capability for %s(%s)", n.Item, n.Operation, worded(n.Arguments, workArgument))
		})
	case trace.RecordWorkInstall:
		return fromData(record, func(i trace.WorkInstall) string {
			return fmt.Sprintf("%s is installed at %s, as %s", i.Operation, i.Worker, i.Artifact)
		})
	case trace.RecordWorkEnd:
		return fromData(record, func(v trace.WorkVerdict) string { return "the end" + workRefusal(v.Refusal) })
	default:
		return ""
	}
}

func fromData[T any](record *trace.Append, word func(T) string) string {
	var data T
	if json.Unmarshal([]byte(record.Data), &data) != nil {
		return ""
	}
	return word(data)
}

func workRevision(r trace.WorkRevision) string {
	if r.Change == "" && r.Graph != nil {
		return fmt.Sprintf("revision %d is %s", r.Number, workGraph(r.Graph))
	}
	return fmt.Sprintf("%s (%s) is made in revision %d%s", r.Change, r.Way, r.Number, story.Optional(", and recomputes ", itemIDs(r.Recompute)))
}

func workRefusal(refusal *trace.WorkRefusal) string {
	if refusal == nil {
		return ""
	}
	return fmt.Sprintf(", as %s%s", refusal.Reason, story.Optional(": ", story.List(refusal.Names)))
}

func workArgument(a trace.WorkArgument) string {
	source := string(a.Source.Item)
	if a.Retained {
		source = "retained " + source
	}
	return workValue(a.WorkValue) + story.Optional(" from ", source)
}
