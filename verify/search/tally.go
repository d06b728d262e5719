package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A summary is what is kept of a run once its trace is gone.
type summary struct {
	number, events, faults int
	setup                  world.Setup
	verdict                verdict.Verdict
	novelty
	offers []faults.Offer
	// aimed says that the run had rules, and acted that any process did something in it.
	// spared says that an outside program was asked only once.
	repeated, aimed, acted, spared bool
	divergence                     *Divergence
	// seen keeps a violating run of ordinary code, which may not come again.
	seen *observation
	err  error
}

func (o *Options) summarize(ctx context.Context, number int, ordered order, known map[feature]bool, note *note) summary {
	setup, err := ordered.setup()
	if err != nil {
		return summary{number: number, err: err}
	}
	note.write(&setup)
	reached, offers, followed := &novelty{known: known}, new([]faults.Offer), setup
	if followed.Took = reached.took; ordered.listing {
		followed.Offers = offers
	}
	spared := number > firstAudited && number%repeatEvery != 1 && askOnce(&followed)
	var run outcome
	var seen *observation
	if inexact(o.Controller) {
		seen, err = observe(ctx, o.Scenario, followed)
		seen.written.Took, seen.written.Offers = nil, nil
		if run = seen.outcome; len(run.Violations) == 0 {
			seen = nil
		}
	} else {
		run, err = judge(ctx, o.Scenario, followed)
	}
	if spared && err == nil && len(run.Violations) > 0 {
		spared = false
		_, err = judge(ctx, o.Scenario, setup)
	}
	s := summaryOf(number, run)
	s.spared = spared
	if s.setup, s.seen, s.err, s.aimed = setup, seen, err, len(setup.Rules) > 0; err == nil { // or else the run may still be writing
		reached.read(&run)
		s.novelty, s.offers = *reached, *offers
	}
	if s.repeated = number%repeatEvery == 1; s.repeated && err == nil {
		var again outcome
		askOnce(&setup)
		again, s.err = judge(ctx, o.Scenario, setup)
		s.divergence = diverge(number, run.trace, again.trace)
	}
	return s
}

// askOnce spares a setup's outside programs their repetitions, and reports whether it has any.
func askOnce(setup *world.Setup) (has bool) {
	if once := setup.Controller.OpenOnce; once != nil {
		setup.Controller.Open, has = once, true
	}
	if once := setup.Policy.DecideOnce; once != nil {
		setup.Policy.Decide, has = once, true
	}
	return has
}

func summaryOf(number int, run outcome) summary {
	s := summary{number: number, events: len(run.trace), verdict: run.Verdict, acted: slices.ContainsFunc(run.trace, isAct)}
	for _, event := range run.trace {
		if _, struck := event.Body.(*trace.Fault); struck {
			s.faults++
		}
	}
	return s
}

func isAct(event trace.Event) bool {
	switch event.Body.(type) {
	case *trace.Begin, *trace.Calm, *trace.End, *trace.Fault, *trace.Restart, *trace.Replacement:
		return false
	}
	return true
}

// A Divergence is the first difference between two traces of what should be one run.
type Divergence struct {
	Run int `json:"run"`
	// Event counts from 1. First or Second is nil if that trace has ended.
	Event  int          `json:"event"`
	First  *trace.Event `json:"first"`
	Second *trace.Event `json:"second"`
}

func diverge(run int, first, second trace.Trace) *Divergence {
	at, differ := trace.FirstDifference(first, second)
	if !differ {
		return nil
	}
	d := &Divergence{Run: run, Event: at + 1}
	if at < len(first) {
		d.First = &first[at]
	}
	if at < len(second) {
		d.Second = &second[at]
	}
	return d
}

// shrinkStarts is how many violating runs are shrunk, of which the smallest is kept.
const shrinkStarts = 4

// A tally adds up runs in their order, in memory that does not grow with them.
type tally struct {
	options *Options
	rubric  verdict.Rubric
	// sought is the invariant that rests on the broken assumption.
	sought                                  verdict.Invariant
	runs, repeated, inexact, events, faults int
	divergence                              *Divergence
	reached                                 map[verdict.Situation]int
	taken                                   map[action]int
	heldTo                                  map[string]int
	skipped, violating, first               map[verdict.Invariant]int
	aimed, spared                           int
	acted                                   bool
	// details holds what was said of each invariant's first violation.
	details map[verdict.Invariant]string
	// shortest holds, for each invariant, the violating runs that are best to shrink.
	shortest map[verdict.Invariant][]summary
}

func newTally(options *Options) *tally {
	sought, _ := options.Scenario.Judges.RestingOn(string(options.Break))
	return &tally{
		options: options, rubric: rubricOf(options.Scenario), sought: sought, reached: map[verdict.Situation]int{}, shortest: map[verdict.Invariant][]summary{},
		skipped: map[verdict.Invariant]int{}, violating: map[verdict.Invariant]int{}, first: map[verdict.Invariant]int{},
		details: map[verdict.Invariant]string{}, taken: map[action]int{}, heldTo: map[string]int{},
	}
}

func (t *tally) add(run summary) {
	t.runs, t.events, t.faults = t.runs+1, t.events+run.events, t.faults+run.faults
	if t.acted = t.acted || run.acted; run.aimed {
		t.aimed++
	}
	if run.spared {
		t.spared++
	}
	if run.repeated {
		t.repeated++
	}
	if run.divergence != nil && inexact(t.options.Controller) {
		t.inexact++
	} else if run.divergence != nil {
		t.divergence = cmp.Or(t.divergence, run.divergence)
		t.violate(Deterministic, run)
	}
	for _, situation := range run.verdict.Situations {
		t.reached[situation]++
	}
	for i, taken := range run.actions {
		if t.taken[taken]++; i == 0 || run.actions[i-1].spec != taken.spec { // a run is held to one spec after another
			t.heldTo[taken.spec]++
		}
	}
	for _, invariant := range run.verdict.Skipped {
		t.skipped[invariant]++
	}
	for _, v := range run.verdict.Violations {
		t.violate(v.Invariant, run)
		t.details[v.Invariant] = cmp.Or(t.details[v.Invariant], v.Detail)
	}
}

func (t *tally) violate(invariant verdict.Invariant, run summary) {
	t.violating[invariant]++
	t.first[invariant] = cmp.Or(t.first[invariant], run.number)
	t.shortest[invariant] = append(t.shortest[invariant], run)
	shortest := t.shortest[invariant]
	slices.SortStableFunc(shortest, func(a, b summary) int { return cmp.Compare(a.bulk(), b.bulk()) })
	t.shortest[invariant] = shortest[:min(len(shortest), shrinkStarts)]
}

// bulk guesses how hard a run is to follow. A fault weighs as much as a few round trips.
func (s summary) bulk() int { return s.events + 20*s.faults }

// salvage adds the violations among some runs, though one before them, or their own repeat, was cut off.
func (t *tally) salvage(runs []summary) {
	for _, run := range runs {
		if run.err != nil {
			run.repeated, run.divergence = false, nil
		}
		if _, unfinished := run.verdict.Violated(Finishes); !unfinished && (len(run.verdict.Violations) > 0 || run.divergence != nil) {
			t.add(run)
		}
	}
}

// found reports whether the search has what it was looking for.
func (t *tally) found() bool {
	if t.options.Detect {
		return len(t.violating) > 0
	}
	if t.sought != "" && t.divergence == nil {
		return t.violating[t.sought] > 0
	}
	if t.options.Scenario.ShrinkAll && t.divergence == nil && t.runs < DefaultRuns {
		return false // a common violation must not hide a rarer one that does more harm
	}
	return len(t.violating) > 0
}

// enoughAimed is so many runs with rules that some fault fires in any world that lets it.
const enoughAimed = 50

// emptiness reports why runs that violated nothing show nothing.
func (t *tally) emptiness() error {
	scenario := t.options.Scenario
	judged := func(rule verdict.Rule) bool {
		return t.skipped[rule.Name] < t.runs && !slices.Contains(scenario.Waived, rule.Name)
	}
	switch {
	case !t.acted:
		return fmt.Errorf("%s: no process sent or recorded anything in any run", scenario.Name)
	case !slices.ContainsFunc(scenario.Rubric().Invariants, judged):
		return fmt.Errorf("%s: each invariant was skipped or waived in every run", scenario.Name)
	case t.faults == 0 && t.aimed >= enoughAimed && scenario.World == "": // a world file may allow none
		return fmt.Errorf("%s: no fault fired in any run: Build must make its world with Setup.NewWorld, and Surface must name what is in it", scenario.Name)
	case scenario.Essential == nil:
		return nil
	}
	setup := scenario.Resolve(world.Setup{Controller: t.options.Controller, Policy: t.options.Policy, Break: t.options.Break})
	for _, situation := range scenario.Essential(&setup) {
		if t.reached[situation] == 0 {
			return fmt.Errorf("%s: no run has %s, so a clean search shows nothing; look for a timeout that is too short, or make more runs", scenario.Name, situation)
		}
	}
	return nil
}

func (t *tally) result() *Result {
	o := t.options
	r := &Result{
		Scenario: o.Scenario.Name, Controller: o.controllerName(), Policy: o.Policy.Name,
		Break: o.Break, Sought: t.sought, Seed: o.Seed, Independent: o.Independent,
		Runs: t.runs, Repeated: t.repeated, Inexact: t.inexact, AskedOnce: t.spared, Events: t.events, Faults: t.faults, Nondeterminism: t.divergence,
		Violated: []verdict.Invariant{}, Situations: []Count{}, NeverReached: []verdict.Situation{},
	}
	for _, rule := range t.rubric.Invariants {
		invariant := rule.Name
		check := Check{Invariant: invariant, Standing: Held, Violating: t.violating[invariant], FirstRun: t.first[invariant], Detail: t.details[invariant]}
		switch {
		case slices.Contains(o.Scenario.Waived, invariant):
			check.Standing = Waived
		case invariant == Deterministic && t.inexact > 0:
			check.Standing = Skipped
		case check.Violating > 0 && invariant == r.Sought && t.divergence == nil:
			check.Standing, r.Violated = Violated, slices.Insert(r.Violated, 0, invariant)
		case check.Violating > 0:
			check.Standing, r.Violated = Violated, append(r.Violated, invariant)
		case t.skipped[invariant] == t.runs-t.violating[NoPanic] && (t.runs == 0 || invariant != Deterministic):
			check.Standing = Skipped
		}
		r.Checks = append(r.Checks, check)
	}
	for _, situation := range t.rubric.Situations {
		r.Situations = append(r.Situations, Count{Situation: situation, Runs: t.reached[situation]})
		if t.reached[situation] == 0 {
			r.NeverReached = append(r.NeverReached, situation)
		}
	}
	for _, spec := range o.Scenario.Specs {
		if spec.Actions != nil && t.skipped[world.Conformance] < t.runs && !slices.Contains(o.Scenario.Waived, world.Conformance) {
			r.Specs = append(r.Specs, SpecCount{spec.Name, t.heldTo[spec.Name]})
		}
	}
	if r.Actions = t.actions(); o.Shards > 1 {
		r.Shard = fmt.Sprintf("%d/%d", o.Shard, o.Shards)
	}
	return r
}

// actions lists every action of each spec that some run was held to.
func (t *tally) actions() (all []ActionCount) {
	for _, spec := range t.options.Scenario.Specs {
		var taken []string
		for a := range t.taken {
			if a.spec == spec.Name {
				taken = append(taken, a.name)
			}
		}
		if len(taken) == 0 {
			continue
		}
		var names []string
		if spec.Actions != nil {
			names = spec.Actions(new(t.options.Scenario.Resolve(t.options.smallest())))
		}
		for _, name := range slices.Concat(names, slices.Sorted(slices.Values(taken))) {
			if count := (ActionCount{Spec: spec.Name, Action: name, Runs: t.taken[action{spec.Name, name}]}); !slices.Contains(all, count) {
				all = append(all, count)
			}
		}
	}
	return all
}

func (o *Options) controllerName() string {
	return o.Scenario.Resolve(world.Setup{Controller: o.Controller}).Controller.Name
}
