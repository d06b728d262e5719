package saga

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file has what differs when a real program plays the sagas: a run is a batch of them, each of
// which begins when the program asks for one, and has a schedule of its own.

// AtOnce is the param that gives the most sagas in a batch, and LongestFault the one that caps delays and outages.
const (
	AtOnce       world.ParamName = "live_at_once"
	LongestFault world.ParamName = "live_longest"
	// FirstTurn is the param that says how many sagas came before the batch, whose sagas take the plans in turn.
	FirstTurn world.ParamName = "live_turn"
	// Blames is the param that is 1 where load is no excuse for a saga that gives up.
	Blames    world.ParamName = "live_blames"
	MaxAtOnce                 = 1000
	MaxTurn                   = 1 << 30
)

// Wanted is news for the director: the program asks for a saga.
type Wanted struct{ wiring }

// Died is news that the program was killed for another saga's crash.
type Died struct{ wiring }

// Director is where news goes that is of no one saga.
var Director = &Attempt{Lasting: true}

// Live returns the source of the same world, for a real program. Shorter faults than
// the file allows keep every promise of it, and its patience stays.
func (s *Source) Live() (*Source, error) {
	if plain, _ := s.World(nil); plain.Races {
		return nil, errors.New("the world has rivals, and a live program knows of no heads")
	}
	longest := Duration.Param(LongestFault, int64(5*trace.Second), false)
	longest.Search = faults.Span{From: longest.Range.To, To: longest.Range.To} // so that shrinking leaves it as it is given
	params := append(slices.Clip(s.Params),
		world.Param{Name: AtOnce, Summary: "the most sagas in a batch", Range: faults.Span{From: 1, To: MaxAtOnce}, Default: world.Constant(1)},
		world.Param{Name: FirstTurn, Summary: "the turn of the batch's first saga", Range: faults.Span{To: 2 * MaxTurn}, Default: world.Constant(0)},
		world.Param{Name: Blames, Summary: "1 if valid-completes is judged", Range: faults.Span{To: 1}, Default: world.Constant(0)},
		longest)
	return &Source{Text: s.Text, Params: params, World: func(given world.Params) (*World, error) {
		written, err := s.World(given)
		if err != nil {
			return nil, err
		}
		w := *written
		if longest := sim.Time(given[LongestFault]); longest > 0 {
			w.Delay, w.Outage = min(w.Delay, max(longest, 2*w.Slowest())), min(w.Outage, longest)
		}
		w.Patience, w.Timeout, w.OnDemand, w.Loaded = written.patience(), 0, true, given[Blames] == 0
		var plans []int
		for _, batch := range written.Workload {
			if !slices.Contains(plans, batch.Plan) {
				plans = append(plans, batch.Plan)
			}
		}
		w.Workload = nil
		for turn := range max(given[AtOnce], 1) {
			w.Workload = append(w.Workload, Batch{Plan: plans[(given[FirstTurn]+turn)%int64(len(plans))], Sagas: 1})
		}
		return &w, nil
	}}, nil
}

// keptCrashes says which of the crashes that are drawn for a batch it keeps, since each strikes every saga and costs
// a start of the program. Some are early, for a slow program's small batch, and some fall in the thick of a large one.
var keptCrashes = []int{1, 2, 5, 15, 45}

// EachAlone draws for each saga of a surface what a world of that one saga might suffer. Only
// the first one's faults may strike an owner as a whole.
func EachAlone(source sim.Source, surface *faults.Surface) (rules []faults.Rule) {
	seeds, crashes := source.Stream("schedules"), 0
	for i, name := range surface.Coordinators {
		for _, rule := range faults.Random(sim.Seed(seeds.Below(1<<63)), surface) {
			switch {
			case rule.Do == trace.Pause || rule.Do == trace.Skew || rule.At.Set:
				continue
			case rule.Do == trace.Down || rule.Do == faults.Error || rule.Do == faults.Blind:
				if i > 0 {
					continue
				}
			case rule.Do == trace.Crash:
				if crashes++; !slices.Contains(keptCrashes, crashes) {
					continue
				}
				rule.Nth, rule.Probability = faults.Some(faults.Exactly(max(rule.Nth.Value.From, 1))), faults.Optional[faults.Probability]{}
			}
			if rule.What == trace.Request {
				rule.From = name
			} else {
				rule.To = name
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

// Alone returns a batch's run as that of the one saga which a violation names, with
// the faults that struck it. setup has one exact rule for each fault that fired.
func Alone(setup world.Setup, run trace.Trace, violation verdict.Violation) (world.Setup, bool) {
	var terms *event.Terms
	names := map[event.Saga]trace.Actor{}
	for _, e := range run {
		switch body := e.Body.(type) {
		case *event.Terms:
			terms = body
		case *event.Start:
			names[body.Saga] = body.Process
		}
	}
	if terms == nil {
		return setup, false
	}
	named := regexp.MustCompile(regexp.QuoteMeta(terms.Noun) + ` (\d+)`).FindStringSubmatch(violation.Detail)
	if named == nil {
		return setup, false
	}
	number, _ := strconv.Atoi(named[1]) // one too large names no saga
	accused, first := names[event.Saga(number)], names[1]
	rules := crashesOf(accused, run)
	for _, rule := range setup.Rules {
		if ends := []trace.Actor{rule.From, rule.To, rule.Who}; slices.Contains(ends, accused) && rule.Do != trace.Crash {
			rules = append(rules, rule)
		}
	}
	for i := range rules {
		for _, end := range []*trace.Actor{&rules[i].From, &rules[i].To, &rules[i].Who} {
			if *end == accused {
				*end = first
			}
		}
	}
	setup.Rules, setup.Params = rules, maps.Clone(setup.Params)
	setup.Params[AtOnce] = 1
	setup.Params[FirstTurn] += int64(number - 1)
	return setup, accused != ""
}

// crashesOf ties each crash of a process, whoever it was meant for, to the reply to its last request before it.
func crashesOf(process trace.Actor, run trace.Trace) (rules []faults.Rule) {
	var last faults.Rule
	sent := map[string]int{}
	for _, e := range run {
		switch body := e.Body.(type) {
		case *trace.Send:
			if e.Actor == process {
				call := fmt.Sprint(body.To, body.Op)
				sent[call]++
				last = faults.Rule{Do: trace.Crash, What: trace.Reply, Op: body.Op, From: body.To, To: process, Nth: faults.Some(faults.Exactly(sent[call]))}
			}
		case *trace.Fault:
			if e.Actor == process && body.Do == trace.Crash && last.Do != "" {
				rules = append(rules, last)
			}
		}
	}
	return rules
}
