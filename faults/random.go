package faults

import (
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Random draws a schedule for a world. Each draw decides anew which kinds of fault
// are on, how strongly, and whether they hit everything or one op, because a run
// with a few kinds reaches states that a run with all of them never gets to.
func Random(source sim.Source, surface *Surface) []Rule {
	if surface.Services != nil {
		return randomAmongServices(source.Stream("faults"), surface)
	}
	density := sim.Pick(source.Stream("fault density"), []uint64{8, 4, 3, 2})
	rules := make([]Rule, 0, 32) // on the stack: a rule is large, and a search keeps thousands of lists
	for _, name := range surface.Actions {
		a, _ := actionNamed(name)
		d := draw{stream: source.Stream("fault " + string(name)), surface: surface, action: a}
		if !sim.OneIn(d.stream, density) || name == Bend && len(surface.Bends) == 0 {
			continue
		}
		if name == trace.Skew && sim.OneIn(d.stream, 2) {
			rules = append(rules, d.clocksAtTheBound()...)
			continue
		}
		for range sim.Between(d.stream, 1, 2) {
			rules = append(rules, d.rule())
		}
	}
	return slices.Concat(rules, moreBends(source, surface))
}

// A draw makes the rules of one kind of fault.
type draw struct {
	stream  sim.Stream
	surface *Surface
	action  *action
}

const percent = Certain / 100

func (d draw) rule() Rule {
	r := Rule{Do: d.action.name}
	switch {
	case r.Do == Bend:
		return d.bend()
	case r.Do == Forge: // it ends a transition at once, so a heavy dose would leave nothing to search
		r.What = sim.Pick(d.stream, d.action.points)
		r.Probability = Some(10 * percent)
	case d.action.target == aPoint:
		r.What = sim.Pick(d.stream, d.action.points)
		r.Probability = Some(sim.Pick(d.stream, []Probability{20 * percent, 50 * percent, Certain}))
	case d.action.target == aMessage:
		d.aimAtMessages(&r, []Probability{percent, 3 * percent, 10 * percent})
	case r.Do == trace.Skew || sim.OneIn(d.stream, 3):
		d.aimAtTime(&r)
	default:
		d.aimAtMessages(&r, []Probability{percent / 2, percent, 3 * percent})
	}
	d.drawLength(&r)
	return r
}

// clocksAtTheBound sets every owner's clock as far off as is allowed, from the
// start. An error of one tick in a check of expiry shows nowhere else.
func (d draw) clocksAtTheBound() (rules []Rule) {
	for _, owner := range d.surface.Owners {
		by := sim.Pick(d.stream, []int64{-SkewBound, SkewBound})
		rules = append(rules, Rule{Do: trace.Skew, Who: owner, At: Some[int64](0), By: Some(by)})
	}
	return rules
}

// aimAtMessages hits all messages lightly, or those of one op hard.
func (d draw) aimAtMessages(r *Rule, light []Probability) {
	r.What = sim.Pick(d.stream, []trace.What{"", trace.Request, trace.Reply})
	r.Probability = Some(sim.Pick(d.stream, light))
	if sim.OneIn(d.stream, 2) {
		r.Op = sim.Pick(d.stream, d.surface.Ops)
		r.Probability = Some(sim.Pick(d.stream, []Probability{10 * percent, 30 * percent, 60 * percent}))
	}
}

func (d draw) aimAtTime(r *Rule) {
	victims := d.surface.Owners
	if d.action.target == aCoordinator || r.Do == trace.Skew && sim.OneIn(d.stream, 3) {
		victims = d.surface.Coordinators
	}
	r.Who = sim.Pick(d.stream, victims)
	r.At = Some(sim.Between(d.stream, 0, int64(d.surface.Horizon)))
}

// drawLength gives a fault a length below a timeout, around one, or far beyond.
func (d draw) drawLength(r *Rule) {
	timeout := int64(d.surface.Timeout)
	longest := min(sim.Pick(d.stream, []int64{timeout, 3 * timeout, 16 * timeout}), MaxLength)
	switch {
	case r.Do == trace.Skew:
		r.By = Some(sim.Between[int64](d.stream, -SkewBound, SkewBound))
	case r.Do == Expire:
		r.For = Some(Span{From: 0, To: min(4*timeout, MaxLength)})
	case d.action.lasts || r.Do == trace.Crash || r.Do == trace.Duplicate:
		r.For = Some(Span{From: 1, To: longest})
	}
}
