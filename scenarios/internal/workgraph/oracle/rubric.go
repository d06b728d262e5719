package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A measure is a metric of the last task of a run.
type measure struct {
	verdict.Metric
	of func(*task) verdict.Value
}

func count[N int | int64](name verdict.MetricName, meaning string, of func(*task) N) measure {
	return measure{verdict.Metric{Name: name, Kind: verdict.Count, Meaning: meaning}, func(t *task) verdict.Value { return verdict.Number(of(t)) }}
}

func text(name verdict.MetricName, meaning string, of func(*task) string) measure {
	return measure{verdict.Metric{Name: name, Kind: verdict.Text, Meaning: meaning}, func(t *task) verdict.Value { return verdict.Value{Text: of(t)} }}
}

// Amendment judges the scenario amendment.
var Amendment = judgeOf([]verdict.MetricName{"solves", "changes_made", "changes_refused", "answers_validated"},
	append(Refusals(unboundAdvice, tooManyAmendments, protectedCondition, duplicateCondition, unknownCondition, malformedProblem,
		contradiction, problemEdited, noAnswer, differentProblem, unsatisfiedCondition), noneFeasible),
	count("seatings", "seatings of the final problem", func(t *task) int64 { return t.finalAnswer().Seatings }),
	count("feasible", "seatings that meet every condition of the final problem", func(t *task) int64 { return t.finalAnswer().Feasible }),
	count("familiar", "feasible seatings that keep all acquaintances together", func(t *task) int64 { return t.finalAnswer().Familiar }),
	count("mixed", "feasible seatings that part all acquaintances", func(t *task) int64 { return t.finalAnswer().Mixed }),
	text("seating", "each guest's table in the final answer", func(t *task) string { return strings.Trim(fmt.Sprint(t.finalAnswer().Best), "[]") }),
	count("solves", "searches that the worker made", func(t *task) int { return t.runs[opSolve] }),
	count("answers_validated", "validations that passed", func(t *task) int { return t.validated }),
	count("answers_refused", "validations that did not pass", func(t *task) int { return t.notValidated }),
)

// Continuation judges the scenario continuation.
var Continuation = judgeOf([]verdict.MetricName{"frames", "samples", "new_results", "kept_results"},
	Refusals(staleObservation, unknownResource, nothingChanged),
	count("frames", "frames that the player showed", func(t *task) int { return t.frames }),
	count("frames_after", "frames shown after the first change", func(t *task) int { return min(t.made, 1) * (t.frames - t.before.frames) }),
	count("samples", "audio samples that the sink took", func(t *task) int { return t.samples }),
	count("previews_made", "previews that the worker computed", func(t *task) int { return t.runs[opPreview] }),
	count("previews_kept", "previews from before the last change that stand, with the same bytes", func(t *task) int {
		return t.items(func(item *trace.WorkItem) bool { return item.Operation == opPreview && t.of(item.ID).retained })
	}),
	count("saves", "files that the disk saved", func(t *task) int { return t.runs[opSave] }),
	count("paused", "items paused at the end", func(t *task) int {
		return t.items(func(item *trace.WorkItem) bool { return t.state(item) == trace.ItemPaused })
	}),
	count("approvals", "approvals that the task journalled", func(t *task) int { return t.approvals }),
	count("effects_refused", "requests for an effect that an owner refused", func(t *task) int { return t.effectsRefused }),
)

// Retained judges the scenario retained.
var Retained = judgeOf([]verdict.MetricName{"new_results", "kept_results", "consumptions", "changes_refused"},
	Refusals(recordMismatch, foreignResult, notRetainable, scopeWidened, malformed, tooManyItems, duplicateID, unknownItem, unknownOutput, undeclaredEdge, typeMismatch, cycle),
	count("parent", "the final value of the item parent, or 0", func(t *task) int64 {
		value, _ := decoded[int64](t.output("parent"))
		return value
	}),
)

var shared = []measure{
	count("revision", "the number of the last revision", func(t *task) int { return t.revision }),
	count("changes_made", "changes that were accepted, validations aside", func(t *task) int { return t.made }),
	count("changes_refused", "changes that were refused, validations aside", func(t *task) int { return t.turnedDown }),
	text("last_refusal", "the reason for the last refusal, and what it named", func(t *task) string {
		if t.lastRefusal == nil {
			return ""
		}
		return strings.Join(append([]string{string(t.lastRefusal.Reason)}, t.lastRefusal.Names...), " ")
	}),
	count("new_results", "results made after the first change", func(t *task) int { return t.since.results }),
	count("kept_results", "results from before the last change that stand", func(t *task) int {
		return t.items(func(item *trace.WorkItem) bool { return t.of(item.ID).retained })
	}),
	count("consumptions", "retained values that went into a new result", func(t *task) int { return t.since.consumptions }),
	count("runs_after", "invocations carried out after the first change", func(t *task) int { return t.since.runs }),
	count("spent", "the cost of all attempts", func(t *task) int64 { return t.spent }),
	count("spent_after", "the cost of the attempts after the first change", func(t *task) int64 { return int64(min(t.made, 1)) * (t.spent - t.before.spent) }),
	count("confirmed_results", "final results that equal a full recomputation", func(t *task) int { return t.confirmed }),
}

func judgeOf(headlines []verdict.MetricName, situations []verdict.Situation, own ...measure) judge.Judge {
	measures := slices.Concat(own, shared)
	rubric := verdict.Rubric{
		Invariants: Rules(),
		Situations: slices.Concat(
			ledger.CallSituations(), ScheduleSituations(), RivalSituations(), OfferSituations(), situations,
			Refusals(tooManyRevisions, badOutput), []verdict.Situation{idReused, needUnmet, lieTaken, mostItems, mostPorts, longestLiteral},
		),
	}
	for _, m := range measures {
		m.Headline = slices.Contains(headlines, m.Name)
		rubric.Metrics = append(rubric.Metrics, m.Metric)
	}
	return ledger.Judge(rubric, func(l *ledger.Ledger) ledger.Observer { return scorer{New(l), measures} })
}

type scorer struct {
	*Observer
	measures []measure
}

func (s scorer) Score() []verdict.Value {
	s.Observer.Score()
	values := make([]verdict.Value, len(s.measures))
	if len(s.tasks) == 0 {
		s.Violate(workCompletes, "no task ever started")
		return values
	}
	for i, m := range s.measures {
		values[i] = m.of(s.tasks[len(s.tasks)-1])
	}
	return values
}

func (t *task) items(counts func(*trace.WorkItem) bool) (n int) {
	for i := range t.graph {
		if counts(&t.graph[i]) {
			n++
		}
	}
	return n
}

// output returns the first output that stands for an item, if any does.
func (t *task) output(id trace.WorkItemID) string {
	if done := t.of(id).done; done != nil && len(done.result.Outputs) > 0 {
		return done.result.Outputs[0].Data
	}
	return ""
}

// finalAnswer is the oracle's own, to the problem of the item seating, if that has been solved.
func (t *task) finalAnswer() answer { return t.answers[problemOf(t.graph.item("seating")).Data] }
