package faults

import (
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// An Injector plays a list of valid rules against one run. It is a sim.Adversary.
type Injector struct {
	rules       []liveRule
	source      sim.Source
	phaseLength sim.Time

	// What follows is kept only while departures or offers are being written down.
	departures *[]Rule
	offers     *[]Offer
	seen       map[offer]int64
	point      offer
}

// An offer is a point that has come. Offers of values are counted apart from the rest.
type offer struct {
	sim.Point
	ofValue bool
}

// class returns aMessage, aPoint or aValue.
func (o *offer) class() target {
	switch {
	case o.ofValue:
		return aValue
	case o.What == trace.Request || o.What == trace.Reply || o.What == trace.Notice:
		return aMessage
	}
	return aPoint
}

// class returns that of the offers that an action strikes.
func (a *action) class() target {
	if a.target == aPoint || a.target == aValue {
		return a.target
	}
	return aMessage
}

// fits reports whether an action can strike an offer.
func (a *action) fits(o *offer) bool {
	return a.class() == o.class() && (a.target != aPoint || slices.Contains(a.points, o.What))
}

type liveRule struct {
	*Rule
	action  *action
	class   target // its action's
	matches int64
	stream  sim.Stream
	at      Optional[int64] // as drawn for this run
	lengths sim.Distribution
}

// NewInjector returns the adversary for some rules. Each rule draws from a stream
// of its own. Phase 0 starts at time 0.
func NewInjector(rules []Rule, source sim.Source, phaseLength sim.Time) *Injector {
	in := &Injector{rules: make([]liveRule, len(rules)), source: source, phaseLength: phaseLength}
	for i := range rules {
		a, ok := actionNamed(rules[i].Do)
		if !ok {
			panic("faults: a rule was not validated: " + rules[i].String())
		}
		in.rules[i] = liveRule{Rule: &rules[i], action: a, class: a.class(), at: rules[i].At, lengths: rules[i].ForDrawn.mustTable()}
		if times := rules[i].AtDrawn.mustTable(); times != nil {
			in.rules[i].at = Some(int64(times.Draw(in.stream(i))))
		}
	}
	return in
}

// WriteDepartures makes the injector append to list one exact rule for each fault
// that fires. Played in place of the original rules, these make the same run.
func (in *Injector) WriteDepartures(list *[]Rule) {
	in.departures, in.seen = list, map[offer]int64{}
}

// Timed implements sim.Adversary.
func (in *Injector) Timed() []sim.TimedFault {
	var timed []sim.TimedFault
	for i := range in.rules {
		if at := in.rules[i].at; at.Set {
			if fault, ok := in.fault(i, sim.Time(at.Value)); ok {
				for _, fault.Who = range in.rules[i].victims() {
					timed = append(timed, sim.TimedFault{At: sim.Time(at.Value), Fault: fault})
				}
			}
		}
	}
	return timed
}

// Strike implements sim.Adversary.
func (in *Injector) Strike(now sim.Time, point sim.Point, to []sim.Fault) []sim.Fault {
	return in.strike(now, offer{Point: point}, to)
}

func (in *Injector) strike(now sim.Time, point offer, to []sim.Fault) []sim.Fault {
	if in.seen != nil {
		in.seen[point]++
		in.point = point
	}
	if in.offers != nil {
		*in.offers = append(*in.offers, Offer{point, in.seen[point]})
	}
	class := point.class()
	for i := range in.rules {
		r := &in.rules[i]
		if r.class != class || r.At.Set || !in.matches(r, now, &point.Point) || class == aPoint && !r.action.fits(&point) {
			continue
		}
		r.matches++
		if r.Nth.Set && !r.Nth.Value.Contains(r.matches) {
			continue
		}
		if r.Probability.Set && !r.Probability.Value.Draw(in.stream(i)) {
			continue
		}
		if fault, ok := in.fault(i, now); ok && r.Who == "" {
			to = append(to, fault)
		} else if ok {
			for _, fault.Who = range r.victims() {
				to = append(to, fault)
			}
		}
	}
	return to
}

func (in *Injector) matches(r *liveRule, now sim.Time, point *sim.Point) bool {
	return (r.What == "" || r.What == point.What) &&
		(r.Op == "" || r.Op == point.Op) &&
		(r.From == "" || r.From == point.From) &&
		(r.To == "" || r.To == point.To) &&
		(!r.During.Set || r.During.Value.Contains(int64(now))) &&
		(!r.Phases.Set || r.Phases.Value.Contains(int64(now/in.phaseLength)))
}

// fault makes a rule's fault. A condition that would last no time is no fault.
func (in *Injector) fault(index int, now sim.Time) (sim.Fault, bool) {
	r := &in.rules[index]
	fault := sim.Fault{Do: r.Do, Who: r.Who, Volatile: r.action.target == aCoordinator, Until: r.Until, Bending: r.Bending, Rule: index}
	switch span := r.For.Value; {
	case r.By.Set:
		fault.For = sim.Time(r.By.Value)
	case r.ForPhases.Set:
		end := (now/in.phaseLength + sim.Time(r.ForPhases.Value)) * in.phaseLength
		fault.For = max(end-now, 0)
	case r.lengths != nil:
		fault.For = r.lengths.Draw(in.stream(index))
	case span.From == span.To:
		fault.For = sim.Time(span.From)
	default:
		fault.For = sim.Time(sim.Between(in.stream(index), span.From, span.To))
	}
	return fault, fault.For > 0 || !r.action.lasts || r.Do == Expire
}

func (in *Injector) stream(index int) sim.Stream {
	r := &in.rules[index]
	if r.stream == nil {
		r.stream = in.source.Stream("rule " + strconv.Itoa(index))
	}
	return r.stream
}

// Fired implements sim.Adversary.
func (in *Injector) Fired(fault sim.Fault) {
	if in.departures == nil {
		return
	}
	r := in.rules[fault.Rule]
	exact := Rule{Do: r.Do, Who: r.Who, At: r.at, By: r.By, Until: r.Until, Bending: fault.Bending}
	if r.Who != "" {
		exact.Who = fault.Who
	}
	if !r.At.Set {
		exact.What, exact.Op, exact.From, exact.To = in.point.What, in.point.Op, in.point.From, in.point.To
		exact.Nth = Some(Exactly(in.seen[in.point]))
	}
	if !r.By.Set && (r.action.lasts || fault.For != 0) && r.Do != Forget { // its length is the key's, and no rule can give one
		exact.For = Some(Exactly(fault.For))
	}
	exact.Durations = (r.Durations || fault.For > MaxLength || r.Do == Hold) && (exact.For.Set || exact.At.Set)
	*in.departures = append(*in.departures, exact)
}
