package faults

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// Bend changes one field of a value that a process offers with sim.Bend.
const Bend trace.Action = "bend"

// A BendPoint is a point at which a world offers values to be bent.
type BendPoint struct {
	Shape *sim.Shape
	// Ops are those that it is offered with, if any.
	Ops []trace.Op
	// Offers is about how many values are offered there in a run. Random schedules
	// take their doses from it, so that a rule strikes about once.
	Offers int
}

// AddBends lists points at which the world can be bent, and Bend among its actions.
// A point that is listed twice is drawn twice as often.
func (s *Surface) AddBends(points ...BendPoint) {
	if s.Bends = slices.Concat(s.Bends, points); !slices.Contains(s.Actions, Bend) {
		s.Actions = append(slices.Clip(s.Actions), Bend)
	}
}

// checkBend reports why no point of the world fits a rule.
func (s *Surface) checkBend(r *Rule) (err error) {
	var whats []trace.What
	var ops []trace.Op
	for _, point := range s.Bends {
		if what := point.Shape.What(); !slices.Contains(whats, what) {
			whats = append(whats, what)
		}
		if r.What != "" && r.What != point.Shape.What() {
			continue
		}
		if ops = append(ops, point.Ops...); r.Op != "" && !slices.Contains(point.Ops, r.Op) {
			continue
		}
		misfit := point.Shape.Check(r.Bending)
		if misfit == nil {
			return nil
		}
		if err == nil || slices.Contains(point.Shape.Fields(), sim.Unplaced(r.Bending.Field)) {
			err = misfit
		}
	}
	if err == nil && r.Op != "" && (r.What == "" || slices.Contains(whats, r.What)) {
		return fmt.Errorf("nothing is bent there for the op %q; valid choices: %s", r.Op, cmp.Or(join(slices.Compact(slices.Sorted(slices.Values(ops)))), "none"))
	}
	return cmp.Or(err, fmt.Errorf("bend cannot strike %q; valid choices for \"what\": %s", r.What, join(whats)))
}

func (r *Rule) validateBending() error {
	switch how := r.Bending.How; {
	case r.Do != Bend && r.Bending != (sim.Bending{}):
		return errors.New("only bend takes \"field\", \"how\" and \"with\"")
	case r.Bending.With != "" && how != sim.Same && how != sim.Another && how != sim.Set:
		return errors.New("\"with\" needs \"how\" to be same, another or set")
	}
	return nil
}

func setWay(r *Rule, text string) error {
	if !slices.Contains(sim.Ways(), sim.Way(text)) {
		return fmt.Errorf("unknown way %q; valid choices: %s", text, join(sim.Ways()))
	}
	r.Bending.How = sim.Way(text)
	return nil
}

// bend strikes one offer, or one of the first of some op, or now and then a few.
func (d draw) bend() Rule {
	point := sim.Pick(d.stream, d.surface.Bends)
	r, offers := Rule{Do: Bend, What: point.Shape.What()}, max(point.Offers, 1)
	if len(point.Ops) > 0 && sim.OneIn(d.stream, 2) {
		r.Op, offers = sim.Pick(d.stream, point.Ops), max(offers/len(point.Ops), min(offers, 2))
	}
	if sim.OneIn(d.stream, 4) {
		r.Probability = Some(2 * Certain / Probability(offers+3))
	} else {
		r.Nth = Some(Exactly(sim.Between(d.stream, 1, offers)))
	}
	return r
}

func moreBends(source sim.Source, surface *Surface) (rules []Rule) {
	if surface.MoreBends <= 0 || len(surface.Bends) == 0 || !surface.Draws(Bend) {
		return nil
	}
	if d := (draw{stream: source.Stream("more bends"), surface: surface}); sim.OneIn(d.stream, 2) {
		for range sim.Between(d.stream, 1, surface.MoreBends) {
			rules = append(rules, d.bend())
		}
	}
	return rules
}

// Bends implements sim.Bender.
func (in *Injector) Bends() bool {
	return in.offers != nil || slices.ContainsFunc(in.rules, func(r liveRule) bool { return r.Do == Bend })
}

// StrikeValue implements sim.Bender.
func (in *Injector) StrikeValue(now sim.Time, point sim.Point, to []sim.Fault) []sim.Fault {
	return in.strike(now, offer{Point: point, ofValue: true}, to)
}

// Choices implements sim.Bender.
func (in *Injector) Choices(fault sim.Fault) sim.Stream { return in.stream(fault.Rule) }
