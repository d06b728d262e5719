package work

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold/foldtest"
)

func TestGraphsAreRefusedBesideOnesThatPass(t *testing.T) {
	chain := func(n int) *Graph {
		graph := graphOf(step("0"))
		for i := 1; i < n; i++ {
			graph.Items = append(graph.Items, step(ItemID(fmt.Sprint(i)), ItemID(fmt.Sprint(i-1))))
		}
		return graph
	}
	edited := func(edit func(*Item)) *Graph { return graphOf(step("a"), with(step("b", "a"), edit)) }
	literal := func(data string) *Graph { return edited(func(b *Item) { b.Inputs[0].Literal = &data }) }
	plain := edited(func(*Item) {})
	for _, c := range []struct {
		want      string
		bad, good *Graph
	}{
		{"too_many_items", chain(MaxItems + 1), chain(MaxItems)},
		{"malformed: items", graphOf(), chain(1)},
		{"duplicate_id: a", graphOf(step("a"), step("a")), plain},
		{"cycle: a, b", graphOf(step("a", "b"), step("b", "a"), step("c")), graphOf(step("a", "b"), step("b"))},
		{"cycle: a", graphOf(step("a", "a")), plain},
		{"unknown_item: b, c", graphOf(step("b", "c")), plain},
		{"undeclared_edge: b, a", edited(func(b *Item) { b.After = nil }), plain},
		{"unknown_output: b, a", edited(func(b *Item) { b.Inputs[1].From.Output = "in" }), plain},
		{"type_mismatch: b, a", edited(func(b *Item) { b.Inputs[1].Type = TypeInteger }), plain},
		{"foreign_result: b, a", edited(func(b *Item) { b.Inputs[1].From.Task = "other" }), edited(func(b *Item) { b.Inputs[1].From.Task = "task" })},
		{"malformed: b", edited(func(b *Item) { b.Cost = 0 }), plain},
		{"malformed: b", edited(func(b *Item) { b.Inputs[1].Name = "name" }), plain},
		{"malformed: b", edited(func(b *Item) { b.Inputs[1].From = nil }), plain},
		{"malformed: b", literal("\xff"), literal("ÿ")},
		{"malformed: b", literal(strings.Repeat("x", MaxValueBytes+1)), literal(strings.Repeat("x", MaxValueBytes))},
	} {
		require.Nil(t, c.good.Validate("task"), "the neighbour of %s", c.want)
		r := newRig(t, c.bad).start()
		require.EqualError(t, r.report.Refusal, c.want)
		require.Equal(t, kernel.Ended, r.stage)
		require.False(t, r.report.Complete())
		require.Empty(t, r.invoked)
	}
	r := newRig(t, chain(MaxItems)).start()
	require.True(t, r.report.Complete())
}

func TestArgumentsComeInSlotOrder(t *testing.T) {
	r := newRig(t, graphOf(step("parent", "right", "left"), step("left"), step("right"))).start()
	require.Equal(t, "left right parent", r.ran())
	require.Equal(t, "parent right left", r.result("parent").Outputs[0].Data)
}

func TestFailedAttemptsAreChargedAndBounded(t *testing.T) {
	for _, c := range []struct {
		outcome Outcome
		ran     string
		reason  kernel.Reason
	}{
		{Outcome{Failure: "busy", Passing: true}, "a a c", "busy"},
		{Outcome{Failure: "broken"}, "a c", "broken"},
		{Outcome{}, "a c", BadOutput},
		{Outcome{Outputs: []Value{Integer(1)}}, "a c", BadOutput},
	} {
		r := newRig(t, graphOf(step("a"), step("b", "a"), step("c")))
		r.outcome = func(invocation *Invocation, outcome *Outcome) {
			if invocation.Item == "a" {
				*outcome = c.outcome
			}
		}
		r.start()
		require.Equal(t, c.ran, r.ran())
		require.EqualValues(t, len(r.invoked), r.report.Spent)
		require.Equal(t, ItemReport{ID: "a", State: Failed, Reason: c.reason}, r.report.Item("a"))
		require.Equal(t, Waiting, r.report.Item("b").State)
	}
}

func TestTheBudgetAccumulatesAcrossChanges(t *testing.T) {
	for budget, want := range map[int64]State{3: Unfunded, 4: Done} {
		r := newRig(t, graphOf(with(step("a"), using("disk")), step("b", "a")))
		r.config.Limits.Budget = budget
		require.Empty(t, r.start().ask(r.loss("disk", 0)))
		require.Equal(t, want, r.report.Item("b").State)
		require.Equal(t, budget, r.report.Spent)
	}
}

func TestAnEffectNeedsItsOwnCurrentApproval(t *testing.T) {
	for want, spoil := range map[kernel.Reason]func(*kernel.Proposal){
		"":                     func(p *kernel.Proposal) { p.Plan[0].OwnerEpoch, p.Expires = 3, 101 },
		kernel.ProposalExpired: func(p *kernel.Proposal) { p.Expires = 100 },
		kernel.WrongPlan:       func(p *kernel.Proposal) { p.Plan[0].Input[0]++ },
		kernel.WrongScope:      func(p *kernel.Proposal) { p.Scope.Tenant = "b" },
		kernel.WrongSubject:    func(p *kernel.Proposal) { p.Proposer = "other" },
	} {
		r := newRig(t, graphOf(with(step("save"), saving)))
		r.propose = spoil
		require.Equal(t, want, r.start().report.Item("save").Reason)
		require.Equal(t, want == "", len(r.effects) == 1)
	}
}

func TestADeniedApprovalIsNotAskedForAgain(t *testing.T) {
	r := newRig(t, graphOf(with(step("save"), saving)))
	r.intercept = func(request *kernel.Request) *kernel.Reply {
		if request.Op == Approve {
			return request.Refuse(kernel.PolicyDenied)
		}
		return nil
	}
	require.Equal(t, kernel.PolicyDenied, r.start().report.Item("save").Reason)
	require.EqualValues(t, 1, r.report.Spent)
}

type acquirer func(*Need) Acquisition

func (a acquirer) Acquire(_ *kernel.View, need *Need) (*Acquisition, kernel.Step) {
	acquired := a(need)
	return &acquired, kernel.Step{}
}

func TestAMissingImplementationIsANeed(t *testing.T) {
	graph := graphOf(step("a"), with(step("b", "a"), func(b *Item) { b.Operation = "new" }), step("c", "b"))
	r := newRig(t, graph).start()
	require.Equal(t, InNeed, r.report.Item("b").State)
	require.EqualValues(t, 1, r.report.Spent)

	found := Implementation{Worker: "runtime", Artifact: kernel.Digest{7}}
	r.config.Acquirer = acquirer(func(need *Need) Acquisition {
		require.Equal(t, graph.Digest(), need.Graph)
		require.Equal(t, r.result("a").Provenance, *need.Arguments[1].Source)
		return Acquisition{Implementation: found}
	})
	require.Equal(t, "a b c", r.start().ran())
	require.Equal(t, found.Artifact, r.result("b").Artifact)

	r = newRig(t, graph)
	r.config.Acquirer = acquirer(func(*Need) Acquisition { return Acquisition{Refusal: "corrupt"} })
	require.Equal(t, ItemReport{ID: "b", State: Failed, Reason: "corrupt"}, r.start().report.Item("b"))
}

func TestACrashAfterAnyRequestChangesNothing(t *testing.T) {
	run := func(crashAt int) *rig {
		r := newRig(t, graphOf(dinner(), with(step("a"), using("sink")), step("b"), with(step("save", "a", "b"), saving)))
		r.crashAt, r.advise = crashAt, pinning
		r.start()
		require.Empty(t, r.ask(r.loss("sink", 0)))
		require.Empty(t, r.ask(Change{Way: Amendment, Item: "solve", Wish: "add 2"}))
		require.Empty(t, r.ask(Change{Way: Validation, Item: "solve"}))
		require.Empty(t, r.ask(Change{Way: Retention, Redo: []ItemID{"b"}, Retain: []Result{r.result("a")}}))
		r.signal(kernel.Signal{Type: kernel.RetireSignal})
		require.Equal(t, kernel.Ended, r.stage)
		return r
	}
	whole := run(0)
	require.Equal(t, "solve a b save a save solve b save", whole.ran())
	for crashAt := 1; crashAt <= whole.requests; crashAt++ {
		r := run(crashAt)
		require.Equal(t, whole.journal(), r.journal(), "after request %d", crashAt)
		require.Equal(t, whole.invoked, r.invoked)
	}
	journal, err := whole.store.Load(t.Context(), JournalOf("task"))
	require.NoError(t, err)
	foldtest.Clones(t, journal, newLedger, (*ledger).take, (*ledger).clone)
}

func TestAnUnreadableJournalStopsTheTask(t *testing.T) {
	for want, record := range map[string]kernel.Record{
		"record 1 (work_revision): it has format 2, and this build reads format 1":  {Type: RevisionRecord, Data: `{"format":2}`},
		"record 1 (work_revision): unexpected end of JSON input":                    {Type: RevisionRecord, Data: `{`},
		"record 1 (work_result): it does not follow from the records before it":     {Type: ResultRecord, Data: `{}`},
		"record 1 (work_invocation): it does not follow from the records before it": {Type: InvocationRecord, Data: `{}`},
	} {
		r := newRig(t, graphOf(step("a")))
		_, err := r.store.Append(context.Background(), JournalOf("task"), 0, &record)
		require.NoError(t, err)
		require.EqualError(t, r.start().err, "the journal of task task: "+want)
	}
}
