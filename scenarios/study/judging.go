package study

import (
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/story"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// parseJudging reads what the study's runs are held to, beyond or short of the scenario's invariants.
func (p *parser) parseJudging() (err error) {
	if n := p.keys["conformance"]; n != nil {
		if p.Conformance, err = parseBool(n, "conformance"); err != nil {
			return err
		}
		if p.Conformance && !p.catalogue.recorded && len(p.heldToSpecs()) == 0 {
			return n.Errorf("no spec of the scenario %s describes the runs of %s", p.Scenario.Name, story.List(p.axis(controllerColumn).Values))
		}
	}
	n := p.keys["waive"]
	if n == nil {
		return nil
	}
	invariants := namesOf(p.Scenario.Rubric().Invariants, func(rule verdict.Rule) string { return string(rule.Name) })
	for _, item := range n.List() {
		name, err := item.Choice("invariant", append(invariants, namesOf(p.Scenario.Waived, func(i verdict.Invariant) string { return string(i) })...))
		if err != nil {
			return err
		}
		p.waived = append(p.waived, name)
		p.Scenario = p.Scenario.Waiving(verdict.Invariant(name))
	}
	slices.Sort(p.waived)
	p.waived = slices.Compact(p.waived)
	return nil
}

// heldToSpecs lists the controllers that have a cell which one of the scenario's specs describes.
func (s *Study) heldToSpecs() (held []string) {
	controllers := s.axis(controllerColumn).Values
	each := s.Cells() / len(controllers)
	for i, controller := range controllers {
		for cell := i * each; cell < (i+1)*each; cell++ {
			setup, err := s.Setup(Run{Coordinates: s.coordinates(cell)})
			setup = s.Scenario.Resolve(setup)
			if err == nil && slices.ContainsFunc(s.Scenario.Specs, func(spec world.Spec) bool { return spec.Describes(&setup) }) {
				held = append(held, controller)
				break
			}
		}
	}
	return held
}

// Standards says, a sentence each, what the column of violations counts beyond or short of the scenario's invariants.
func (s *Study) Standards() (sentences []string) {
	if waived := s.Scenario.Waived; len(waived) > 0 {
		sentences = append(sentences, fmt.Sprintf("Waived, and so judged in no run: %s.", story.List(waived)))
	}
	if s.Conformance && !slices.Contains(s.Scenario.Waived, world.Conformance) {
		sentences = append(sentences, "A step that a TLA+ spec does not allow counts as a violation"+story.Optional(", in the runs of ", story.List(s.heldToSpecs()))+".")
	}
	return sentences
}
