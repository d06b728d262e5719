package search

import (
	"slices"

	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A feature is the hash of something that a run reached: a step of a spec, a situation,
// or a fault on an operation together with the one before it. It is the same in every process.
type feature uint64

const fnvPrime = 1099511628211

func (f feature) and(texts ...string) feature {
	for _, text := range texts {
		for i := range len(text) {
			f = (f ^ feature(text[i])) * fnvPrime
		}
		f = (f + 1) * fnvPrime
	}
	return f
}

// mostFeatures bounds the memory of a long search. Nothing is new after that many.
const mostFeatures = 1 << 20

// A novelty gathers what one run reached, and no run of an earlier block.
type novelty struct {
	// known is not changed while a block is being made.
	known map[feature]bool
	fresh []sighting
	// actions lists the actions of specs that the run took.
	actions []action
}

// A sighting is a feature, and the index of the event that reached it.
type sighting struct {
	feature
	event int
	at    sim.Time
}

type action struct{ spec, name string }

func (n *novelty) reach(f feature, event int) {
	if !n.known[f] && len(n.known) < mostFeatures {
		n.fresh = append(n.fresh, sighting{feature: f, event: event})
	}
}

func (n *novelty) took(step world.SpecStep) {
	if !slices.ContainsFunc(n.actions, func(a action) bool { return a.name == step.Action && a.spec == step.Spec }) {
		n.actions = append(n.actions, action{step.Spec, step.Action})
	}
	n.reach(feature(step.Class), step.Event)
}

// read adds the situations and the faults of a run that has been judged.
func (n *novelty) read(run *outcome) {
	type strike struct {
		operation trace.OperationID
		feature
	}
	var strikes []strike
	lastFault := 0
	var sent *trace.Send // a fault that a message sets off follows it at once
	for i := range run.trace {
		switch body := run.trace[i].Body.(type) {
		case *trace.Send:
			sent = body
		case *trace.Fault:
			var label trace.Label
			if sent != nil && body.What == "" {
				label = sent.Label
			}
			this := feature(1).and(string(body.Do), string(body.What), sim.Unplaced(body.Field), body.How, string(label.What), string(label.Op))
			n.reach(this, i)
			lastFault = i
			if label.Operation == "" {
				continue
			}
			if at := slices.IndexFunc(strikes, func(s strike) bool { return s.operation == label.Operation }); at < 0 {
				strikes = append(strikes, strike{label.Operation, this})
			} else {
				n.reach(strikes[at].feature*fnvPrime+this, i)
				strikes[at].feature = this
			}
		default:
			sent = nil
		}
	}
	for i, situation := range run.Situations { // no fault is wanted after the run's last
		n.reach(feature(0).and(string(situation)), min(run.ReachedAt[i], lastFault))
	}
	for i := range n.fresh {
		if event := n.fresh[i].event; event >= 0 && event < len(run.trace) {
			n.fresh[i].at = run.trace[event].Time
		}
	}
}
