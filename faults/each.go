package faults

import (
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// An Offer is one moment of a run at which a fault could have struck: the nth time that its point came.
type Offer struct {
	offer offer
	nth   int64
}

// WriteOffers makes the injector append to list each moment at which it is asked for a fault.
func (in *Injector) WriteOffers(list *[]Offer) { in.offers, in.seen = list, map[offer]int64{} }

// Each returns an exact rule for each kind of fault that the world draws, and that fits
// an offer. A fault on a message or a point lasts half a timeout, and also three; one on a
// process lasts three. A bend strikes each field, in a way that is left to chance.
func (s *Surface) Each(at Offer) (rules []Rule) {
	for i := range actions {
		a := &actions[i]
		if !s.Draws(a.name) || !a.fits(&at.offer) {
			continue
		}
		r := Rule{Do: a.name, What: at.offer.What, Op: at.offer.Op, From: at.offer.From, To: at.offer.To, Nth: Some(Exactly(at.nth))}
		vary := func(change func(*Rule)) {
			rules = append(rules, r)
			change(&rules[len(rules)-1])
		}
		switch onProcess := a.target == aCoordinator || a.target == anOwner; {
		case onProcess && !s.aim(&r, a):
		case a.name == Bend:
			for _, field := range s.fieldsAt(r.What, r.Op) {
				vary(func(r *Rule) { r.Bending.Field = field })
			}
		case a.name == trace.Skew:
			for _, by := range []int64{-SkewBound, SkewBound} {
				vary(func(r *Rule) { r.By = Some(by) })
			}
		case a.name == Hold:
			for _, until := range []sim.Event{"", UntilNext, UntilUndo, UntilEnding} {
				vary(func(r *Rule) { r.Until = until })
			}
		case a.lasts && onProcess:
			vary(s.lasting(3 * s.Timeout))
		case a.lasts || a.name == trace.Duplicate:
			vary(s.lasting(s.Timeout / 2))
			vary(s.lasting(3 * s.Timeout))
		default:
			rules = append(rules, r)
		}
	}
	return rules
}

// aim reports whether either end of a rule's message is a process that it can strike. Among services,
// the clocks that are skewed are the sagas'.
func (s *Surface) aim(r *Rule, a *action) bool {
	victims := s.Owners
	if a.target == aCoordinator || a.name == trace.Skew && s.Services != nil {
		victims = s.Coordinators
	}
	for _, r.Who = range []trace.Actor{r.From, r.To} {
		if slices.Contains(victims, original(r.Who)) {
			return true
		}
	}
	return false
}

func (s *Surface) lasting(length sim.Time) func(*Rule) {
	return func(r *Rule) {
		if r.Durations = s.Services != nil; !r.Durations {
			length = min(length, MaxLength)
		}
		r.For = Some(Exactly(max(length, 1)))
	}
}

// fieldsAt lists the fields that can be bent at a point, which those that only hold others cannot.
func (s *Surface) fieldsAt(what trace.What, op trace.Op) (fields []string) {
	for _, point := range s.Bends {
		if point.Shape.What() != what || op != "" && !slices.Contains(point.Ops, op) {
			continue
		}
		for _, field := range point.Shape.Fields() {
			if point.Shape.Check(sim.Bending{Field: field}) == nil {
				fields = append(fields, field)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(fields)))
}
