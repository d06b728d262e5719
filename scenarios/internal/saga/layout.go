package saga

import (
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Layout is all that the runs of one world share, worked out once.
type Layout struct {
	// Told is the world as controllers are told of it, and Real as it is. They differ where a promise is broken.
	Told, Real *World
	// Timeout is a fitting time to wait for a reply.
	Timeout sim.Time
	Surface faults.Surface

	terms             *event.Terms
	slowest, lifetime sim.Time
	// Rules are in lower case, so these are too.
	actors  []trace.Actor
	ops     [][]faults.SagaStep
	names   []trace.Actor
	numbers map[trace.Actor]event.Saga

	proposals proposals
	timing    *oracle.Timing
}

// Reserved reports whether an owner cannot have a name, in a world whose sagas go by a noun.
func Reserved(owner, noun string) bool {
	owner = strings.ToLower(owner)
	number, numbered := strings.CutPrefix(owner, strings.ToLower(noun)+"-")
	_, err := strconv.Atoi(number)
	return numbered && err == nil || strings.HasSuffix(owner, sim.ReplacementSuffix) ||
		slices.Contains([]string{string(kernel.Store), string(directorName), "sim", longestName, "journal", "ending"}, owner)
}

// NewLayout lays out a world, of which controllers may be told something else.
func NewLayout(told, kept *World) *Layout {
	l := &Layout{Told: told, Real: kept, Timeout: told.timeout(), slowest: kept.Slowest(), lifetime: max(told.lifetime(), kept.lifetime())}
	l.terms = &event.Terms{Noun: told.Noun, Sagas: told.Sagas(), Rivals: told.Rivals, Patience: told.patience(), InDoubt: told.InDoubt, OnDemand: told.OnDemand, Loaded: told.Loaded}
	l.terms.Copies = told.copies()
	for _, plan := range told.Plans {
		named := event.Plan{Name: plan.Name}
		for _, step := range plan.Steps {
			named.Steps = append(named.Steps, told.Step(step))
		}
		l.terms.Plans = append(l.terms.Plans, named)
	}
	l.name()
	l.Surface = l.surface()
	l.proposals, l.timing = newProposals(l), newTiming(l)
	return l
}

func (l *Layout) name() {
	for i := range l.Real.Owners {
		owner := &l.Real.Owners[i]
		ops := make([]faults.SagaStep, len(owner.Effects))
		for j := range ops {
			ops[j] = faults.SagaStep{Effect: trace.Op(strings.ToLower(owner.Effects[j].Name)), Undo: trace.Op(strings.ToLower(owner.Effects[j].Undo.Name))}
		}
		l.actors, l.ops = append(l.actors, trace.Actor(strings.ToLower(owner.Name))), append(l.ops, ops)
	}
	l.names, l.numbers = make([]trace.Actor, l.terms.Sagas), make(map[trace.Actor]event.Saga, l.terms.Sagas)
	for i := range l.names {
		l.names[i] = trace.Actor(strings.ToLower(l.Real.Noun) + "-" + strconv.Itoa(i+1))
		l.numbers[l.names[i]] = event.Saga(i + 1)
	}
}

func (l *Layout) op(ask event.Ask, step Step) trace.Op {
	switch ask {
	case event.Make:
		return l.ops[step.Owner][step.Effect].Effect
	case event.Undo:
		return l.ops[step.Owner][step.Effect].Undo
	case event.Seal:
		return trace.OpSeal
	default:
		return faults.LookupOp
	}
}

func (l *Layout) surface() faults.Surface {
	w := l.Real
	services := &faults.Services{Delay: w.Delay, Outage: w.Outage, Drawn: slices.DeleteFunc(slices.Clone(w.Faults), l.idle)}
	for _, plan := range w.Plans {
		for _, step := range plan.Steps {
			services.Steps = append(services.Steps, l.ops[step.Owner][step.Effect])
		}
	}
	ops := []trace.Op{faults.LookupOp, trace.OpSeal, trace.OpLoad, trace.OpAppend, trace.OpSwap, trace.OpLineage}
	for _, step := range slices.Concat(l.ops...) {
		for _, op := range []trace.Op{step.Effect, step.Undo} {
			if op != "" && !slices.Contains(ops, op) {
				ops = append(ops, op)
			}
		}
	}
	var lastStart sim.Time
	for _, batch := range w.Workload {
		lastStart = max(lastStart, batch.Start+sim.Time(batch.Sagas-1)*batch.Gap.Longest())
	}
	return faults.Surface{
		Coordinators: l.names, Owners: append(slices.Clip(l.actors), trace.Actor(kernel.Store)), Ops: ops,
		Actions: faults.OfServices(), Horizon: lastStart + l.lifetime, Timeout: l.Timeout, Services: services,
	}
}

// idle reports a kind of fault that no owner of the world can suffer.
func (l *Layout) idle(action trace.Action) bool {
	w := l.Real
	switch action {
	case faults.Stale:
		return !slices.ContainsFunc(w.Owners, func(o Owner) bool { return o.LookupAge > 0 })
	case faults.Forget:
		return !slices.ContainsFunc(w.Owners, func(o Owner) bool { return o.Deduplication > 0 && sim.Time(o.Deduplication) <= w.Outage+w.Delay })
	default:
		return false
	}
}
