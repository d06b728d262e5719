package plan_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/plan"
)

func TestAnEntryBindsWhatCameBefore(t *testing.T) {
	r := newRig(t, "a", "gate", "c")
	steer := plan.Steer{Note: sum("note"), Row: "c"}
	r.signals = []kernel.Signal{steer.Signal(), {Type: plan.SteerSignal, Data: "not a steer"}}
	require.Equal(t, plan.Result{Rows: 3, Promotions: 1}, r.finish())

	entries, genesis := records[plan.Entry](r, "plan_entry"), kernel.Genesis(r.plan.Scope)
	hits := []kernel.Digest{sum(1), sum(2)} // the source gave three
	assert.Equal(t, plan.Entry{Row: "a", Accepted: genesis.Ref(), Instructions: sum("instructions"), Hits: hits}, entries[0])
	assert.Equal(t, plan.Entry{
		Row: "c", Steers: []kernel.Digest{steer.Note}, Accepted: r.lineage()[0].Ref(), Checkpoint: entries[2].Checkpoint,
		Lessons: []kernel.Digest{sum("lesson a"), sum("lesson gate")}, Instructions: sum("instructions"), Hits: hits,
	}, entries[2])
	assert.NotContains(t, []kernel.Digest{{}, entries[1].Checkpoint}, entries[2].Checkpoint)
	assert.Equal(t, &entries[2], r.briefs[2].Entry)
}

// steerOn has the user steer as each of some requests is served.
func (r *rig) steerOn(op kernel.Op, steer plan.Steer, most int) {
	r.served = func(request *kernel.Request) bool {
		if request.Op == op && len(r.signals) < most {
			steer.Note = sum(len(r.signals))
			r.signals = append(r.signals, steer.Signal())
		}
		return false
	}
}

func TestASteerThatComesTooLateGoesToTheNextRow(t *testing.T) {
	r := newRig(t, "a", "b")
	r.steerOn(plan.RunCheck, plan.Steer{Row: "a"}, 1)
	r.finish()
	assert.Equal(t, []plan.Steer{{Note: sum(0), Row: "b"}}, records[plan.Steer](r, "plan_steer"))
	assert.Equal(t, []kernel.Digest{sum(0)}, r.briefs[1].Entry.Steers)
}

func TestAMidQueryTriesTheSourcesInOrder(t *testing.T) {
	order := []kernel.Address{"index", "learning", "canon", "memory", "universe", "connector"}
	for at, holder := range order {
		r := newRig(t, "a")
		r.finds = func(source kernel.Address, query plan.Query) bool { return query.Firing > 0 && source == holder }
		r.finish()
		assert.Equal(t, slices.Concat(order[:1], order[:at+1]), r.asked)
		assert.Len(t, r.briefs[0].Hits, 2)
	}
	r := newRig(t, "a")
	r.finds = func(kernel.Address, plan.Query) bool { return false }
	r.finish()
	assert.Equal(t, slices.Concat(order[:1], order, order), r.asked, "with nothing anywhere, it fires again once")
}

func TestOnlyAChangeOfScopeFiresAndNoMoreThanTwice(t *testing.T) {
	for changesScope, firings := range map[bool]int{false: 0, true: 2} {
		r := newRig(t, "a")
		r.grade = func(order plan.CheckOrder, result *plan.CheckResult) {
			if order.Attempt < 5 {
				result.Grade = plan.Failed
			}
		}
		r.steerOn(plan.RunCheck, plan.Steer{Row: "a", ChangesScope: changesScope}, 4)
		r.finish()
		assert.Len(t, r.asked, 1+firings)
		assert.Len(t, r.briefs[4].Steers, 4)
		assert.Equal(t, r.briefs[0].Entry, r.briefs[4].Entry, "entering again gives the same entry")
	}
}

func TestAnyMismatchLeavesTheRowActive(t *testing.T) {
	submitting := func(spoil func(*plan.Submission)) func(*rig) {
		return func(r *rig) {
			r.submit = func(brief plan.Brief, s *plan.Submission) {
				if brief.Attempt == 1 {
					spoil(s)
				}
			}
		}
	}
	checking := func(check plan.Check, spoil func(*rig, *plan.CheckResult)) func(*rig) {
		return func(r *rig) {
			r.grade = func(order plan.CheckOrder, result *plan.CheckResult) {
				if order.Attempt == 1 && order.Check == check {
					spoil(r, result)
				}
			}
		}
	}
	edit := func(r *rig, _ *plan.CheckResult) { r.held = content("edited") }
	for name, c := range map[string]struct {
		arrange func(*rig)
		reason  kernel.Reason
	}{
		"no word on the source":       {submitting(func(s *plan.Submission) { s.Disposition.Source = "" }), plan.NoDisposition},
		"no word on the tests":        {submitting(func(s *plan.Submission) { s.Disposition.Tests = "" }), plan.NoDisposition},
		"no word on the installation": {submitting(func(s *plan.Submission) { s.Disposition.Installation = "" }), plan.NoDisposition},
		"a store twice":               {submitting(func(s *plan.Submission) { s.Content[0].Store = "source" }), plan.MalformedContent},
		"the last check fails":        {checking("test", func(_ *rig, c *plan.CheckResult) { c.Grade = plan.Failed }), plan.CheckFailed},
		"an unknown grade":            {checking("test", func(_ *rig, c *plan.CheckResult) { c.Grade = "flaky" }), plan.CheckFailed},
		"a skip before a pass":        {checking("build", func(_ *rig, c *plan.CheckResult) { c.Grade = plan.Skipped }), plan.CheckSkipped},
		"another check passes":        {checking("build", func(_ *rig, c *plan.CheckResult) { c.Check = "test" }), plan.CheckSkipped},
		"an edit between checks":      {checking("build", edit), plan.ContentChanged},
		"an edit after the checks":    {checking("test", edit), plan.ContentChanged},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "a")
			c.arrange(r)
			r.served = func(request *kernel.Request) bool {
				assert.False(t, len(r.briefs) < 2 && len(r.effects) > 0, "%s took effect in the spoilt attempt", request.Op)
				return false
			}
			assert.Equal(t, plan.Result{Rows: 1}, r.finish())
			assert.Equal(t, []struct{ Reason kernel.Reason }{{c.reason}}, records[struct{ Reason kernel.Reason }](r, "plan_mismatch"))
			assert.Len(t, records[plan.Entry](r, "plan_entry"), 1)
		})
	}
}

func TestAnOrdinaryExitRefreshesWhatChangedAndNothingElse(t *testing.T) {
	r := newRig(t, "a", "same")
	r.plan.Base = append(r.plan.Base, plan.Part{Store: "symbols", Digest: sum("symbols")})
	r.submit = func(_ plan.Brief, s *plan.Submission) {
		s.Content = append(content("new"), plan.Part{Store: "tests", Digest: sum("tests")})
	}
	r.decide = nil // nobody is asked
	assert.Equal(t, plan.Result{Rows: 2}, r.finish())
	assert.Equal(t, []plan.Change{
		{Store: "source", Add: sum("new"), Remove: sum("base")}, {Store: "symbols", Remove: sum("symbols")}, {Store: "tests", Add: sum("tests")},
	}, made[plan.Change](r, plan.Refresh))
	assert.Len(t, r.effects, 3+2, "the only other effects are the two freezes")
	assert.Empty(t, r.lineage())
}

func TestEveryRefusalIsOutlasted(t *testing.T) {
	for _, op := range []kernel.Op{plan.Lookup, plan.Work, plan.RunCheck, "approve", plan.Freeze, plan.Refresh, plan.Deposit, plan.Summarise} {
		r, refusals := newRig(t, "gate"), 0
		r.refuse = func(request *kernel.Request) kernel.Reason {
			if request.Op != op || refusals == 3 {
				return ""
			}
			refusals++
			return "store_error"
		}
		assert.Equal(t, plan.Result{Rows: 1, Promotions: 1}, r.finish(), op)
		assert.Len(t, r.effects, 4, op)
		assert.Equal(t, 3*timeout, r.now, "it waits before each new try at %s", op)
	}
}

func TestAStaleWriterLearnsThatThePlanHasGoneOn(t *testing.T) {
	stale := newRig(t, "a")
	stale.refuse = func(request *kernel.Request) kernel.Reason {
		if request.Op != plan.Work {
			return ""
		}
		stale.refuse = func(*kernel.Request) kernel.Reason { return "" }
		stale.finish() // its replacement does the whole plan
		stale.refuse = func(*kernel.Request) kernel.Reason { return "outdated" }
		return "outdated"
	}
	assert.Equal(t, plan.Result{Rows: 1}, stale.finish())
	assert.Len(t, stale.effects, 2)
}

func TestContentWithNoPartHasOneDigest(t *testing.T) {
	assert.Equal(t, plan.Content(nil).Digest(), plan.Content{}.Digest())
}

func TestAPlanThatCannotRunSaysWhy(t *testing.T) {
	for want, spoil := range map[string]func(*plan.Plan){
		"1..256 rows, not 0":        func(p *plan.Plan) { p.Rows = nil },
		"1..256 rows, not 257":      func(p *plan.Plan) { p.Rows = make([]plan.Row, plan.MaxRows+1) },
		"at least one hit":          func(p *plan.Plan) { p.MaxHits = 0 },
		"each store once":           func(p *plan.Plan) { slices.Reverse(p.Base) },
		"two different people":      func(p *plan.Plan) { p.LessonsDecider.Key = p.CandidateDecider.Key },
		"proposes, and so cannot":   func(p *plan.Plan) { p.Proposer = p.LessonsDecider.Name },
		"row 2 needs an id":         func(p *plan.Plan) { p.Rows[1].ID = "a" },
		`row "b" declares no check`: func(p *plan.Plan) { p.Rows[1].Checks = nil },
	} {
		r := newRig(t, "a", "b")
		require.NoError(t, r.plan.Validate())
		spoil(r.plan)
		assert.ErrorContains(t, r.failure(), want)
	}
}

func TestAJournalThatCannotBeReadStopsThePlan(t *testing.T) {
	for want, record := range map[string]*kernel.Record{
		"record 1 (plan_entry): unexpected end":    {Type: "plan_entry", Data: "{"},
		"record 1 (plan_exit): it is out of place": {Type: "plan_exit", Data: "{}"},
	} {
		r := newRig(t, "a")
		r.serve(&kernel.Request{To: kernel.Store, Op: kernel.Append, Journal: plan.JournalOf(r.plan), Record: record})
		assert.ErrorContains(t, r.failure(), want)
	}
}

// failure returns the error with which a coordinator stops once it has its journal.
func (r *rig) failure() error {
	var out kernel.Commands
	machine := r.boot()
	machine.Step(kernel.Input{Kind: kernel.Start}, &out)
	machine.Step(kernel.Input{Kind: kernel.Replied, Reply: r.serve(out.Requests[0])}, &out)
	return out.Err
}
