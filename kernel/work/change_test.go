package work

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work/seating"
)

func dinner() Item {
	problem := seating.Problem{Tables: 2, Seats: 2, Objective: seating.Familiar, Protected: []seating.Condition{
		{Name: "rivals", Rule: seating.Apart, Guests: []seating.Guest{1, 2}},
	}}
	return Item{
		ID: "solve", Operation: "solve", Cost: 1,
		Inputs: []Input{Literal("problem", Encode(TypeProblem, problem))}, Outputs: []Port{{Name: "answer", Type: TypeAnswer}},
	}
}

// pinning reads a wish such as "add 2" as an edit that pins guest 1 to a table.
func pinning(c *Consultation) Advice {
	pin := seating.Amendment{Condition: seating.Condition{Name: "pin", Rule: seating.Pin, Guests: []seating.Guest{1}}}
	if _, err := fmt.Sscan(c.Wish, &pin.Edit, &pin.Condition.Table); err != nil {
		panic(err)
	}
	return c.Advise(seating.Familiar, pin)
}

func TestAdviceIsRefusedBesideAdviceThatPasses(t *testing.T) {
	for want, spoil := range map[string]func(*Advice){
		"":                            func(*Advice) {},
		"unbound_advice: request":     func(a *Advice) { a.Request[0]++ },
		"unbound_advice: problem":     func(a *Advice) { a.Problem[0]++ },
		"nothing_changed":             func(a *Advice) { a.Amendments = nil },
		"protected_condition: rivals": func(a *Advice) { a.Amendments[0].Condition.Name = "rivals" },
		"contradiction: rivals, pin":  func(a *Advice) { a.Amendments[0].Condition.Guests = []seating.Guest{1, 2} },
	} {
		r := newRig(t, graphOf(dinner(), step("other")))
		r.advise = func(c *Consultation) Advice {
			advice := pinning(c)
			spoil(&advice)
			return advice
		}
		require.Equal(t, want, r.start().ask(Change{Way: Amendment, Item: "solve", Wish: "add 2"}))
		require.Equal(t, map[bool]string{true: "solve other solve", false: "solve other"}[want == ""], r.ran())
		require.Equal(t, "type_mismatch: other", r.ask(Change{Way: Amendment, Item: "other"}))
		require.Equal(t, "unknown_item: x", r.ask(Change{Way: Amendment, Item: "x"}))
	}
}

func TestValidationConsumesAnAnswerToTheIdenticalProblem(t *testing.T) {
	r := newRig(t, graphOf(dinner(), step("other")))
	r.advise = pinning
	validate := func(answer InvocationID) string { return r.ask(Change{Way: Validation, Item: "solve", Answer: answer}) }
	first := r.start().result("solve")
	require.Empty(t, validate(""))
	require.Empty(t, validate(first.Invocation))
	require.Equal(t, "no_answer: solve", validate(r.result("other").Invocation))
	require.Equal(t, "no_answer: solve", validate("none"))

	require.Empty(t, r.ask(Change{Way: Amendment, Item: "solve", Wish: "add 1"}))
	require.Equal(t, "different_problem", validate(first.Invocation), "though its seating would do")
	require.Empty(t, r.ask(Change{Way: Amendment, Item: "solve", Wish: "replace 2"}))
	require.Equal(t, "different_problem: pin", validate(first.Invocation))
	require.Empty(t, validate(""))
	require.Equal(t, "solve other solve solve", r.ran())

	r.outcome = func(_ *Invocation, outcome *Outcome) { outcome.Outputs = first.Outputs }
	require.Empty(t, r.ask(Change{Way: Retention, Redo: []ItemID{"solve"}}))
	require.Equal(t, "unsatisfied_condition: pin", validate(""))
}

func media() *Graph {
	return graphOf(with(step("route"), using("sink")), with(step("play", "route"), saving), step("photo"), step("album", "play", "photo"))
}

func TestALossRecomputesOnlyItsBranch(t *testing.T) {
	r := newRig(t, media()).start()
	photo := r.result("photo")
	require.Equal(t, "stale_observation: sink", r.ask(r.loss("sink", 6)))
	require.Equal(t, "stale_observation: sink", r.ask(r.loss("sink", -1)))
	require.Equal(t, "unknown_resource: screen", r.ask(r.loss("screen", 0)))
	require.Empty(t, r.ask(r.loss("sink", 5)))
	require.Equal(t, "nothing_changed: sink", r.ask(r.loss("sink", 0)))

	require.Equal(t, "route play photo album route play album", r.ran())
	require.Equal(t, photo, r.result("photo"))
	require.Equal(t, "album play route -sink photo", r.result("album").Outputs[0].Data)
	arguments := r.invoked[6].Arguments
	require.Equal(t, []bool{false, true}, []bool{arguments[1].Retained, arguments[2].Retained})
	require.Len(t, r.effects, 2)
}

func TestAnEssentialLossPauses(t *testing.T) {
	graph := media()
	graph.Items[0].Uses[0].Essential = true
	r := newRig(t, graph).start()
	require.Empty(t, r.ask(r.loss("sink", 0)))
	require.Equal(t, "route play photo album", r.ran())
	require.Equal(t, []State{Paused, Waiting}, []State{r.report.Item("route").State, r.report.Item("play").State})
}

func TestAnObservationRenewsNoApproval(t *testing.T) {
	r := newRig(t, media())
	var first *kernel.Proposal
	r.propose = func(p *kernel.Proposal) {
		if first == nil {
			first = p
		}
		*p = *first
	}
	require.Empty(t, r.start().ask(r.loss("sink", 0)))
	require.Equal(t, kernel.WrongPlan, r.report.Item("play").Reason)
	require.Len(t, r.effects, 1)
}

func TestALossSealsTheEffectInFlightAndOtherChangesWaitForIt(t *testing.T) {
	r := newRig(t, media())
	r.intercept = func(request *kernel.Request) *kernel.Reply {
		if request.Op == "save" && len(r.effects) == 0 {
			return request.Answer(kernel.NotYet)
		}
		return nil
	}
	records := len(r.start().journal())
	r.signal((&Change{ID: "redo", Way: Retention, Cause: kernel.Observation{Name: "edit"}, Redo: []ItemID{"photo"}}).Signal())
	require.Len(t, r.journal(), records)

	require.Empty(t, r.ask(r.loss("sink", 0)))
	require.Equal(t, kernel.Sealed, r.journal()[records].Reason)
	require.Equal(t, "route route play photo album", r.ran())
}

func family() *Graph { return graphOf(step("left"), step("right"), step("parent", "left", "right")) }

func TestARetainedResultIsBoundToItsRecord(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*Result)
	}{
		{"", func(*Result) {}},
		{"foreign_result: right", func(r *Result) { r.Task = "other" }},
		{"record_mismatch: right", func(r *Result) { r.Revision++ }},
		{"record_mismatch: right", func(r *Result) { r.Invocation += "0" }},
		{"record_mismatch: right", func(r *Result) { r.Result[0]++ }},
		{"record_mismatch: right", func(r *Result) { r.Admission[0]++ }},
		{"record_mismatch: right", func(r *Result) { r.Artifact[0]++ }},
		{"record_mismatch: right", func(r *Result) { r.Outputs = []Value{{Type: text, Data: "wrong"}} }},
	} {
		r := newRig(t, family()).start()
		claim := r.result("right")
		c.spoil(&claim)
		require.Equal(t, c.want, r.ask(Change{Way: Retention, Redo: []ItemID{"left"}, Retain: []Result{claim}}))
		require.Equal(t, map[bool]string{true: "left right parent left parent", false: "left right parent"}[c.want == ""], r.ran())
		require.Equal(t, "parent left right", r.result("parent").Outputs[0].Data)
		require.Zero(t, r.report.Revision)
	}
}

func TestRevisionsAreRefusedBesideOneThatPasses(t *testing.T) {
	base := func(items ...Item) *Graph {
		return graphOf(append([]Item{with(step("a"), using("disk")), with(step("save"), saving)}, items...)...)
	}
	unprotected := with(dinner(), func(i *Item) { i.Inputs[0] = Literal("problem", Encode(TypeProblem, seating.Problem{})) })
	r := newRig(t, base(dinner()))
	r.config.Limits.Revisions = 1
	r.start()
	for _, c := range []struct {
		want   string
		change Change
	}{
		{"nothing_changed", Change{Graph: base(dinner())}},
		{"unknown_item: b", Change{Redo: []ItemID{"b"}}},
		{"not_retainable: a", Change{Redo: []ItemID{"a"}, Retain: []Result{r.result("a")}}},
		{"cycle: b", Change{Graph: base(dinner(), step("b", "b"))}},
		{"scope_widened: b", Change{Graph: base(dinner(), with(step("b"), using("network")))}},
		{"scope_widened: b", Change{Graph: base(dinner(), with(step("b"), func(b *Item) { b.Effect = true }))}},
		{"scope_widened: b", Change{Graph: base(dinner(), with(step("b"), func(b *Item) { b.Operation = "save" }))}},
		{"problem_edited: solve", Change{Graph: base(unprotected)}},
		{"problem_edited: solve", Change{Graph: base()}},
		{"", Change{Graph: base(dinner(), with(step("b"), using("disk")), with(step("c"), saving))}},
		{"too_many_revisions", Change{Graph: base(dinner())}},
	} {
		c.change.Way = Retention
		require.Equal(t, c.want, r.ask(c.change))
	}
	require.Equal(t, "a save solve b c", r.ran())
}

func TestEachRevisionCitesTheOneBeforeAndItsCause(t *testing.T) {
	r := newRig(t, media()).start()
	change := r.loss("sink", 1)
	require.Empty(t, r.ask(change))
	journal := r.journal()
	require.Equal(t, Revision{
		Format: Format, Number: 1, Parent: journal[0].Data.Digest(), Cause: change.Cause, Change: "change-0",
		Way: Continuation, Lost: "sink", Recompute: []ItemID{"route", "play", "album"},
	}, decoded[Revision](t, journal[1:].First(RevisionRecord).Data))
}

func TestAMalformedChangeIsRefusedOnce(t *testing.T) {
	for payload, want := range map[kernel.Payload]string{
		`{`:                           "malformed: cause",
		`{"id":"a","way":"retained"}`: "malformed: cause",
		`{"id":"a","way":"other","cause":{"name":"x"}}`: "malformed: way",
	} {
		r := newRig(t, family()).start()
		r.signal(kernel.Signal{Type: ChangeSignal, Data: payload})
		require.Len(t, r.start().report.Verdicts, 1)
		require.EqualError(t, r.report.Verdicts[0].Refusal, want)
	}
}
