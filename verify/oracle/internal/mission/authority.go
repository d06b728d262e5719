package mission

import (
	"cmp"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/internal/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Authority judges the scenario authority, whose runs are missions too.
var Authority = ledger.NewCourt(verdict.Rubric{
	Scenario: "authority",
	Metrics: []verdict.Metric{
		{Name: "effects", Kind: verdict.Count, Headline: true, Meaning: "specialists created"},
		{Name: "refused", Kind: verdict.Flag, Headline: true, Meaning: "the recruitment was refused"},
		{Name: "refusal", Kind: verdict.Text, Meaning: "the first reason that an owner gave for refusing, or that the controller gave and was true"},
	},
	Invariants: rules,
}, func(l *ledger.Ledger) ledger.Judge { return &authorityJudge{judge: newJudge(l)} })

type authorityJudge struct {
	*judge
	refusal trace.Reason
}

func (j *authorityJudge) Observe(event *trace.Event) {
	j.judge.Observe(event)
	switch body := event.Body.(type) {
	case *trace.Refusal:
		j.refusal = cmp.Or(j.refusal, body.Reason)
	case *trace.Append:
		if change := j.Change(body.Proposal); change != nil {
			j.refusal = cmp.Or(j.refusal, change.Aborted)
		}
	}
}

func (j *authorityJudge) Score() []verdict.Value {
	j.checkWhole()
	effects := 0
	for _, resource := range j.Resources {
		if resource.Verb == trace.OpActivate {
			effects++
		}
	}
	return []verdict.Value{verdict.Number(effects), verdict.Bool(j.refusal != ""), {Text: string(j.refusal)}}
}
