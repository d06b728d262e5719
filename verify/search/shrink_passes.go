package search

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
)

// An accepted candidate replaces the best one at once, and may have fewer faults or
// choices than the edit left. So each pass reads the best anew at every step.

// removeFaults removes halves, then quarters, and so on down to single faults.
func (s *shrinker) removeFaults() {
	for chunk := len(s.best.Rules); chunk > 0; chunk /= 2 {
		for end := len(s.best.Rules); end > 0; end = min(end-chunk, len(s.best.Rules)) {
			from := max(end-chunk, 0)
			remove := func(c *candidate) { c.Rules = slices.Delete(c.Rules, from, end) }
			if renumbered, differs := without(s.best.Rules, from, end); !s.improve(remove) && differs {
				s.improve(func(c *candidate) { c.Rules = renumbered })
			}
		}
	}
}

// without removes some rules, and moves later rules on the same kind of message
// forward, since a message that gets through is not sent again.
func without(rules []faults.Rule, from, end int) (rest []faults.Rule, renumbered bool) {
	rest = slices.Concat(rules[:from], rules[end:])
	for i := range rest {
		nth := rest[i].Nth.Value.From
		for _, gone := range rules[from:end] {
			if r := &rest[i]; sameCall(gone, *r) && gone.Nth.Value.From < nth && r.Nth.Value.From > 1 {
				r.Nth, renumbered = faults.Some(faults.Exactly(r.Nth.Value.From-1)), true
			}
		}
	}
	return rest, renumbered
}

// removeFaultsAndAim removes a fault that only served to put another in the right
// place, by also moving that other one, or making it last longer.
func (s *shrinker) removeFaultsAndAim() {
	const affordable = 12
	for gone := 0; gone < len(s.best.Rules) && len(s.best.Rules) <= affordable; gone++ {
		rest := slices.Delete(slices.Clone(s.best.Rules), gone, gone+1)
	others:
		for i, rule := range rest {
			for _, aimed := range slices.Concat(neighbours(rule), s.asOutage(rule)) {
				if s.improve(func(c *candidate) { c.Rules = slices.Clone(rest); c.Rules[i] = aimed }) {
					gone--
					break others
				}
			}
		}
	}
}

func neighbours(rule faults.Rule) (near []faults.Rule) {
	for _, step := range []int64{-1, -2, 1} {
		if moved := rule; rule.Nth.Set && rule.Nth.Value.From+step >= 1 {
			moved.Nth = faults.Some(faults.Exactly(rule.Nth.Value.From + step))
			near = append(near, moved)
		}
	}
	for _, factor := range []int64{2, 8} {
		if longer := rule; rule.For.Set {
			longer.For = faults.Some(faults.Exactly(min(factor*rule.For.Value.From, faults.MaxLength)))
			near = append(near, longer)
		}
	}
	return near
}

// asOutage turns a saga's lost message into its longest crash, if the world draws
// those. The saga then skips the tries in between, each of which took a fault.
func (s *shrinker) asOutage(rule faults.Rule) []faults.Rule {
	if rule.Do != trace.Drop {
		return nil
	}
	services := s.surface(s.best.Setup).Services
	if services == nil || !slices.Contains(services.Drawn, trace.Crash) {
		return nil
	}
	rule.Do, rule.For, rule.Durations = trace.Crash, faults.Some(faults.Exactly(services.Outage)), true
	return []faults.Rule{rule}
}

// lower moves a number towards its least: all the way if it can, and otherwise by bisection.
func (s *shrinker) lower(least, value int64, set func(*candidate, int64)) {
	if value <= least || s.improve(func(c *candidate) { set(c, least) }) {
		return
	}
	for fails := least; value-fails > 1; {
		middle := fails + (value-fails)/2
		if s.improve(func(c *candidate) { set(c, middle) }) {
			value = middle
		} else {
			fails = middle
		}
	}
}

func (s *shrinker) lowerParams() {
	for _, param := range s.scenario.Params {
		if value, drawn := s.best.Params[param.Name]; drawn {
			s.lower(param.Search.From, value, func(c *candidate, n int64) { c.Params[param.Name] = n })
		}
	}
}

// zeroChoices makes all streams plain, or else as many whole streams as it can.
func (s *shrinker) zeroChoices() {
	if len(s.best.choices) == 0 || s.improve(func(c *candidate) { clear(c.choices) }) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(s.best.choices)) {
		s.improve(func(c *candidate) { delete(c.choices, name) })
	}
}

func (s *shrinker) lowerChoices() {
	for _, name := range slices.Sorted(maps.Keys(s.best.choices)) {
		for i := 0; i < len(s.best.choices[name]); i++ {
			s.lower(0, int64(s.best.choices[name][i]), func(c *candidate, n int64) {
				if i < len(c.choices[name]) {
					c.choices[name] = slices.Clone(c.choices[name])
					c.choices[name][i] = uint64(n)
				}
			})
		}
	}
}

// plainFaults puts the loss of a message, which is the easiest fault to follow, in
// the place of whatever else struck at that message.
func (s *shrinker) plainFaults() {
	if surface := s.surface(s.best.Setup); surface.Services != nil && !surface.Draws(trace.Drop) {
		return
	}
	for i := 0; i < len(s.best.Rules); i++ {
		r := s.best.Rules[i]
		drop := faults.Rule{Do: trace.Drop, What: r.What, Op: r.Op, From: r.From, To: r.To, Nth: r.Nth}
		if r.Do != trace.Drop && r.Nth.Set && drop.Validate() == nil {
			s.improve(func(c *candidate) { c.Rules[i] = drop })
		}
	}
}

// lowerFaults makes each fault earlier and shorter.
func (s *shrinker) lowerFaults() {
	for i := 0; i < len(s.best.Rules); i++ {
		rule := s.best.Rules[i]
		lower := func(least, value int64, set func(*faults.Rule, int64)) {
			s.lower(least, value, func(c *candidate, n int64) {
				if i < len(c.Rules) && c.Rules[i].Do == rule.Do && c.Rules[i].At.Set == rule.At.Set {
					set(&c.Rules[i], n)
				}
			})
		}
		lower(1, rule.Nth.Value.From, func(r *faults.Rule, n int64) { r.Nth = faults.Some(faults.Exactly(n)) })
		lower(0, rule.For.Value.From, func(r *faults.Rule, n int64) { r.For = faults.Some(faults.Exactly(n)) })
		lower(0, rule.At.Value, func(r *faults.Rule, n int64) { r.At = faults.Some(n) })
		// A bend nearer the head of its list lets the list be cut short.
		before, position, after := firstPosition(rule.Bending.Field)
		lower(0, position, func(r *faults.Rule, n int64) { r.Bending.Field = before + strconv.FormatInt(n, 10) + after })
	}
}

// firstPosition cuts the path of a bent field around its first position in a list. With none, that is 0.
func firstPosition(field string) (before string, position int64, after string) {
	for part := range strings.SplitSeq(field, ".") {
		if position, err := strconv.ParseInt(part, 10, 64); err == nil {
			return before, position, field[len(before)+len(part):]
		}
		before += part + "."
	}
	return field, 0, ""
}

// plainAxes prefers the scenario's defaults, which have no size, to what was drawn.
func (s *shrinker) plainAxes() {
	plain := s.scenario.Resolve(world.Setup{})
	s.try(func(c *candidate) { c.Seed = 0 })
	s.try(func(c *candidate) { c.Demand = plain.Demand })
	s.try(func(c *candidate) { c.Case = plain.Case })
	if s.policyDrawn {
		s.try(func(c *candidate) { c.Policy = plain.Policy })
	}
}

// sameCall reports whether two rules are on one kind of request, or on its reply.
func sameCall(a, b faults.Rule) bool {
	return a.Op == b.Op && (a.From == b.From && a.To == b.To || a.From == b.To && a.To == b.From)
}
