package oracle

import (
	"cmp"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Authority judges the scenario authority, whose runs are missions too.
var Authority = ledger.Judge(verdict.Rubric{
	Metrics: []verdict.Metric{
		{Name: "effects", Kind: verdict.Count, Headline: true, Meaning: "specialists created"},
		{Name: "refused", Kind: verdict.Flag, Headline: true, Meaning: "the recruitment was refused"},
		{Name: "refusal", Kind: verdict.Text, Meaning: "the first reason that an owner gave for refusing, or that the controller gave and was true"},
	},
	Invariants: rules,
}, func(l *ledger.Ledger) ledger.Observer { return &authorityObserver{observer: newObserver(l)} })

type authorityObserver struct {
	*observer
	refusal trace.Reason
}

func (j *authorityObserver) Observe(event *trace.Event) {
	j.observer.Observe(event)
	switch body := event.Body.(type) {
	case *trace.Refusal:
		j.refusal = cmp.Or(j.refusal, body.Reason)
	case *trace.Append:
		if change := j.Change(body.Proposal); change != nil {
			j.refusal = cmp.Or(j.refusal, change.Aborted)
		}
	}
}

func (j *authorityObserver) Score() []verdict.Value {
	j.checkWhole()
	effects := 0
	for _, resource := range j.Resources {
		if resource.Verb == trace.OpActivate {
			effects++
		}
	}
	return []verdict.Value{verdict.Number(effects), verdict.Bool(j.refusal != ""), {Text: string(j.refusal)}}
}
