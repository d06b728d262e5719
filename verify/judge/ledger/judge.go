package ledger

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// An Observer adds one scenario's metrics and invariants to those of the ledger.
type Observer interface {
	// Observe sees each event just after the ledger has entered it.
	Observe(event *trace.Event)
	// Score is called once, after the last event. It returns a value for each of
	// the scenario's own metrics, in their order, and may still report violations.
	Score() []verdict.Value
}

var storeOps = verdict.Metric{Name: "store_ops", Kind: verdict.Count, Meaning: "requests sent to the store of journals and heads"}

// restsOn has the promises that package fixture can break.
var restsOn = map[string]verdict.Invariant{
	"owner-checks":       verdict.OwnerAuthority,
	"clock-bound":        verdict.OwnerAuthority,
	"deduplication":      verdict.StableEffect,
	"sealing":            verdict.NoOrphans,
	"fences":             verdict.FenceHolds,
	"conditional-writes": verdict.OneSuccessor,
	"durable-journal":    verdict.IntentFirst,
}

// Judge returns the judge of the transition invariants, and of a scenario's own rubric,
// whose observer reads the same ledger. With nothing of its own, observe may be nil.
func Judge(own verdict.Rubric, observe func(*Ledger) Observer) judge.Judge {
	invariants := append(verdict.Common(), own.Invariants...)
	return judge.Judge{
		Invariants: invariants, Metrics: append(slices.Clip(own.Metrics), judge.Exposed, storeOps),
		Situations: own.Situations, RestsOn: restsOn,
		Skips: func(keeps []trace.Keeping) (skipped []verdict.Invariant) {
			for _, rule := range invariants {
				if !applies(rule.Name, keeps) {
					skipped = append(skipped, rule.Name)
				}
			}
			return skipped
		},
		Read: func(run *judge.Run) {
			l, observer := newLedger(run), Observer(nothingOwn{})
			if observe != nil {
				observer = observe(l)
			}
			for i, event := range run.Events() {
				l.at = i
				l.enter(event)
				observer.Observe(event)
			}
			l.close()
			for i, value := range observer.Score() {
				run.Measure(own.Metrics[i].Name, value)
			}
			run.Measure(judge.Exposed.Name, verdict.Bool(l.Faults > 0))
			run.Measure(storeOps.Name, verdict.Number(l.storeOps))
		},
	}
}

type nothingOwn struct{}

func (nothingOwn) Observe(*trace.Event)   {}
func (nothingOwn) Score() []verdict.Value { return nil }

// applies reports whether a controller keeps the records that an invariant is about.
func applies(invariant verdict.Invariant, keeps []trace.Keeping) bool {
	intents, endings := slices.Contains(keeps, trace.KeepsIntents), slices.Contains(keeps, trace.KeepsEndings)
	switch invariant {
	case soundAdmission:
		return slices.Contains(keeps, trace.KeepsAdmissions)
	case verdict.IntentFirst:
		return intents
	case verdict.LoserStops:
		return intents && endings
	case verdict.LoserSuperseded:
		return endings
	default:
		return true
	}
}
