// Package oracle judges sagas by what their owners hold, and not by how they got there.
// It needs no journal and no key, and any number of a saga's calls may be in flight.
package oracle

import (
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// The invariants that only sagas have.
const (
	TrueEnding      verdict.Invariant = "true-ending"
	HeedsThrottling verdict.Invariant = "heeds-throttling"
)

// outcomes are the invariants of every world, those that do harm first.
var outcomes = []verdict.Rule{
	{Name: verdict.StableEffect, HoldsWhen: "at no moment is a step in force twice"},
	{Name: verdict.NoOrphans, HoldsWhen: "after undone or in_doubt, nothing that can be undone is in force and no effect comes later, but under the keys listed as in doubt"},
	{Name: TrueEnding, HoldsWhen: "after done every step is in force, in_doubt is allowed and each of its keys met an error, a crash or silence, and no saga has two endings that differ"},
	{Name: verdict.OneSuccessor, HoldsWhen: "of the rivals for one head, at most one ends done"},
	{Name: verdict.EventuallyClosed, HoldsWhen: "each saga ends within the world's patience, once the faults have stopped"},
	{Name: verdict.ValidCompletes, HoldsWhen: "with no fault, refusal, throttling, timeout or lost race, a saga ends done"},
	{Name: HeedsThrottling, HoldsWhen: "a process that is throttled waits as long as it was told before it repeats that call"},
}

// Discipline lists the rules about how a saga goes about its work, which a world may ask for.
var Discipline = []verdict.Rule{
	{Name: verdict.IntentFirst, HoldsWhen: "each request for an effect follows a durable intent that names its key"},
	{Name: verdict.NoBlindRetry, HoldsWhen: "no step is asked for under a new key, or under none, while an earlier request for it has no answer that settles it"},
}

// The metrics of a run, each a total over its sagas.
const (
	sagas      verdict.MetricName = "sagas"
	done       verdict.MetricName = "done"
	undone     verdict.MetricName = "undone"
	inDoubt    verdict.MetricName = "in_doubt"
	unended    verdict.MetricName = "unended"
	duplicates verdict.MetricName = "duplicates"
	orphans    verdict.MetricName = "orphans"
	requests   verdict.MetricName = "requests"
	timeToEnd  verdict.MetricName = "time_to_end"
	medianTime verdict.MetricName = "time_to_end_p50"
	tailTime   verdict.MetricName = "time_to_end_p99"
)

var metrics = []verdict.Metric{
	{Name: sagas, Kind: verdict.Count, Meaning: "sagas that began"},
	{Name: done, Kind: verdict.Count, Meaning: "sagas that ended done", Headline: true},
	{Name: undone, Kind: verdict.Count, Meaning: "sagas that ended undone"},
	{Name: inDoubt, Kind: verdict.Count, Meaning: "sagas that ended in doubt", Headline: true},
	{Name: unended, Kind: verdict.Count, Meaning: "sagas that never ended"},
	{Name: duplicates, Kind: verdict.Count, Meaning: "effects made while their step was in force", Headline: true},
	{Name: orphans, Kind: verdict.Count, Meaning: "effects left in force by an ending that is not done, or made after one", Headline: true},
	{Name: requests, Kind: verdict.Count, Meaning: "calls to owners", Headline: true},
	{Name: timeToEnd, Kind: verdict.Ticks, Meaning: "milliseconds from start to ending, of the slowest saga that ended", Headline: true},
	{Name: medianTime, Kind: verdict.Ticks, Meaning: "the same of the median saga"},
	{Name: tailTime, Kind: verdict.Ticks, Meaning: "the same at the 99th percentile"},
}

// SomethingDone tells code that works from code that always gives up, which does no harm either.
const SomethingDone verdict.Situation = "a saga that ends done"

const (
	errorAfterEffect verdict.Situation = "an error after the effect"
	afterItsUndo     verdict.Situation = "a request that lands after its undo or seal"
	afterTheEnding   verdict.Situation = "a request that lands after its saga's ending"
	somethingUndone  verdict.Situation = "an effect that is undone"
)

// Judge returns the judge of a world, which has rivals or not, and asks for some rules of Discipline.
func Judge(rivals bool, discipline []verdict.Invariant) judge.Judge {
	rules := slices.DeleteFunc(slices.Concat(outcomes, Discipline), func(rule verdict.Rule) bool {
		return rule.Name == verdict.OneSuccessor && !rivals || slices.Contains(Discipline, rule) && !slices.Contains(discipline, rule.Name)
	})
	skips := func(keeps []trace.Keeping) []verdict.Invariant {
		if slices.Contains(discipline, verdict.IntentFirst) && !slices.Contains(keeps, trace.KeepsIntents) {
			return []verdict.Invariant{verdict.IntentFirst}
		}
		return nil
	}
	return judge.Judge{
		Invariants: rules, Metrics: metrics, Skips: skips,
		Situations: []verdict.Situation{SomethingDone, errorAfterEffect, somethingUndone, afterItsUndo, afterTheEnding},
		Read: func(run *judge.Run) {
			r := reader{
				Run:          run,
				intentFirst:  slices.Contains(discipline, verdict.IntentFirst) && skips(run.Begin.Keeps) == nil,
				noBlindRetry: slices.Contains(discipline, verdict.NoBlindRetry),
			}
			r.read()
		},
	}
}
