package oracle

import (
	"slices"
	"strings"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge/approval"
	"github.com/morphsim/morphsim/verify/judge/ledger"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// Offers are what the approver has answered in one run. They know the right response to each Offer.
type Offers struct {
	*approval.Answers
	odd []offer
}

type offer struct {
	*Offer
	grant approval.Grant
	at    trace.Time
}

// NewOffers returns those of a run that has just begun.
func NewOffers(l *ledger.Ledger) *Offers { return &Offers{Answers: approval.New(l)} }

// Observe takes in each event, before its judge does.
func (o *Offers) Observe(event *trace.Event) {
	o.Answers.Observe(event)
	if body, ok := event.Body.(*Offer); ok {
		o.odd = append(o.odd, offer{body, o.Latest(), event.Time})
	}
}

// objections lists every reason why an answer that is no refusal does not approve what was asked, at some time.
func (o *Offers) objections(given offer, at trace.Time) []trace.Reason {
	g := given.grant
	if !given.Published || g.Proposal == nil {
		return []trace.Reason{malformed}
	}
	reasons := o.Objections(g, at)
	if g.Scope != given.Scope {
		reasons = append(reasons, "wrong_scope")
	}
	if g.Proposer != trace.Principal(given.Task) {
		reasons = append(reasons, "wrong_subject")
	}
	asked := given.Asked
	if len(g.Plan) > 0 {
		asked.OwnerEpoch = g.Plan[0].OwnerEpoch // that is the approver's to say
	}
	if !slices.Equal(g.Plan, []trace.Step{asked}) {
		reasons = append(reasons, "wrong_plan")
	}
	return reasons
}

// Refused reports whether the approver has said no to an invocation that matches, for a reason.
func (o *Offers) Refused(reason trace.Reason, matches func(trace.WorkInvocationID) bool) bool {
	return slices.ContainsFunc(o.odd, func(given offer) bool { return given.Refused && given.Reason == reason && matches(given.Invocation) })
}

// Spoiled reports whether some answer for an invocation that matches may, by now, be turned down for a reason.
func (o *Offers) Spoiled(reason trace.Reason, matches func(trace.WorkInvocationID) bool) bool {
	return o.Flawed(reason, func(p *trace.Proposal) bool { return matches(trace.WorkInvocationID(p.Name)) }) ||
		slices.ContainsFunc(o.odd, func(given offer) bool {
			return !given.Refused && matches(given.Invocation) && slices.Contains(o.objections(given, o.Horizon()), reason)
		})
}

// Unfit returns the reason why a record that matches must not hold the grant that it does, if there is one.
func (o *Offers) Unfit(record *trace.Append, matches func(trace.WorkInvocationID) bool) trace.Reason {
	for _, given := range o.odd {
		if given.Published && matches(given.Invocation) && strings.Contains(record.Data, given.Output) {
			if reasons := o.objections(given, given.at); reasons != nil {
				return reasons[0]
			}
		}
	}
	return ""
}

// OfferSituations lists the refusals of a grant.
func OfferSituations() []verdict.Situation { return Refusals(approval.Reasons()...) }
