package saga

import (
	"crypto/ed25519"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// proposals word a world's sagas as transitions, for controllers that are machines.
type proposals struct {
	terms  *kernel.Terms
	plans  [][]kernel.Effect
	stages [][]int
	// ready holds the grants of the first few sagas, for each plan, so that a short run hashes nothing.
	ready [][]*kernel.Grant
}

const issuer kernel.Principal = "world"

// A world file has no authority: its grants are unsigned, and no owner looks at them.
var trust = &kernel.Trust{
	Issuers: []kernel.Issuer{{Name: issuer}}, SkewBound: faults.SkewBound,
	Verify: func(ed25519.PublicKey, kernel.Digest, kernel.Signature) bool { return true },
}

func newProposals(l *Layout) proposals {
	const readySagas = 16
	w := l.Told
	p := proposals{terms: &kernel.Terms{
		Owners: map[kernel.Address]kernel.Promises{}, LongestDelay: kernel.Time(w.Delay), LongestOutage: kernel.Time(w.Outage), Copies: w.copies(),
	}}
	if w.DelayUnstated {
		p.terms.LongestDelay = 0
	}
	for i := range w.Owners {
		p.terms.Owners[kernel.Address(w.Owners[i].Name)] = w.Owners[i].Promises
	}
	for i, plan := range w.Plans {
		p.plans, p.stages, p.ready = append(p.plans, nil), append(p.stages, nil), append(p.ready, nil)
		for _, step := range plan.Steps {
			named := w.Step(step)
			p.plans[i] = append(p.plans[i], kernel.Effect{Verb: kernel.Op(named.Effect), Owner: kernel.Address(named.Owner), Undo: kernel.Op(named.Undo)})
			p.stages[i] = append(p.stages[i], step.Stage)
		}
		for n, name := range l.names[:min(len(l.names), readySagas)] {
			p.ready[i] = append(p.ready[i], p.grant(w, &Saga{Number: event.Saga(n + 1), Name: name, Plan: i}))
		}
	}
	return p
}

func (p *proposals) grant(w *World, saga *Saga) *kernel.Grant {
	if ready := p.ready[saga.Plan]; int(saga.Number) <= len(ready) {
		return ready[saga.Number-1]
	}
	head := kernel.Genesis(kernel.Scope{Tenant: w.Name, Mission: strconv.Itoa(int(saga.Number-1)/w.Rivals + 1)})
	proposal := kernel.Proposal{
		Name: string(saga.Name), Proposer: kernel.Principal(saga.Name), Scope: head.Scope, Expects: head.Ref(), Plan: p.plans[saga.Plan], Expires: kernel.Never,
	}
	return &kernel.Grant{
		Proposal: proposal,
		Decision: kernel.Decision{Issuer: issuer, Proposal: proposal.Digest(), Scope: head.Scope, Expires: kernel.Never},
		Mandate:  kernel.Mandate{Issuer: issuer, Subject: proposal.Proposer, Scope: head.Scope, Expires: kernel.Never},
	}
}

func (l *Layout) assignment(saga *Saga, incarnation int) world.Assignment {
	p := &l.proposals
	return world.Assignment{
		Config: transition.Config{
			Grant: p.grant(l.Told, saga), Trust: trust, Timeout: kernel.Time(l.Timeout), Terms: p.terms, Process: strconv.Itoa(incarnation),
		},
		Coordinator: saga.Name, Incarnation: incarnation, Stages: p.stages[saga.Plan],
	}
}

// copies reports whether the world's network may deliver a request twice.
func (w *World) copies() bool { return slices.Contains(w.Faults, trace.Duplicate) }
