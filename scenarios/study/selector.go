package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/yamltree"
)

// A selector picks runs. An axis that it does not mention is not restricted.
type selector struct {
	axes  map[int][]int // from an axis to the sorted positions of its chosen values
	seeds Seeds         // empty for every seed
}

func (s selector) holdsCell(cell []int) bool {
	for axis := range s.axes {
		if !s.admits(axis, cell[axis]) {
			return false
		}
	}
	return true
}

// admits lets a cell that does not use a param stand for every value of it.
func (s selector) admits(axis, position int) bool {
	chosen, restricted := s.axes[axis]
	_, found := slices.BinarySearch(chosen, position)
	return found || !restricted || position == unusedPosition
}

// overlaid returns s with the parts that other mentions replaced.
func (s selector) overlaid(other selector) selector {
	result := selector{axes: map[int][]int{}, seeds: s.seeds}
	maps.Copy(result.axes, s.axes)
	maps.Copy(result.axes, other.axes)
	if other.seeds.Len() > 0 {
		result.seeds = other.seeds
	}
	return result
}

// A term is one restriction of a selector, in words.
type term struct {
	axis   string
	values []string
}

func (s *Study) terms(sel selector) []term {
	var terms []term
	for _, axis := range slices.Sorted(maps.Keys(sel.axes)) {
		t := term{axis: s.Axes[axis].Name}
		for _, position := range sel.axes[axis] {
			t.values = append(t.values, s.Axes[axis].Values[position])
		}
		terms = append(terms, t)
	}
	if sel.seeds.Len() > 0 {
		terms = append(terms, term{seedColumn, sel.seeds.parts()})
	}
	return terms
}

func (s *Study) phrase(sel selector) string {
	var parts []string
	for _, t := range s.terms(sel) {
		parts = append(parts, t.axis+" = "+strings.Join(t.values, " or "))
	}
	return strings.Join(parts, ", ")
}

func (s *Study) selectorYAML(sel selector) string {
	var fields []string
	for _, t := range s.terms(sel) {
		fields = append(fields, scalarYAML(t.axis)+": "+valuesYAML(t.values))
	}
	return mappingYAML(fields)
}

// parseSelector accepts only values that the grid has.
func (s *Study) parseSelector(n *node, what string) (selector, error) {
	record, err := n.Record(what, append(s.axisNames(), seedColumn)...)
	if err != nil {
		return selector{}, err
	}
	sel := selector{axes: map[int][]int{}}
	for i, axis := range s.Axes {
		if values := record[axis.Name]; values != nil {
			if sel.axes[i], err = axis.parsePositions(values); err != nil {
				return sel, err
			}
		}
	}
	if seeds := record[seedColumn]; seeds != nil {
		if sel.seeds, err = readSeeds(seeds, seedColumn); err != nil {
			return sel, err
		}
		if !s.claimSeeds.covers(sel.seeds) {
			return sel, seeds.Errorf("the claim selects no run for some of the seeds %s; valid choices: %s", sel.seeds, s.claimSeeds)
		}
	}
	return sel, nil
}

func (a Axis) parsePositions(n *node) ([]int, error) {
	var positions []int
	choose := func(at *node, value string) error {
		position, found := a.position(value)
		if !found {
			return at.Errorf("the claim selects no run: the study has no %s %.80q; valid choices: %s", a.Name, value, yamltree.ListChoices(a.Values))
		}
		positions = append(positions, position)
		return nil
	}
	visit := readNames
	if a.Numeric {
		visit = readNumbers
	}
	if err := visit(n, a.Name, choose); err != nil {
		return nil, err
	}
	slices.Sort(positions)
	return slices.Compact(positions), nil
}

// readNames reads a name or a list of names, and calls visit with each name and its node.
func readNames(n *node, what string, visit func(at *node, name string) error) error {
	items, err := n.Values(what)
	if err != nil {
		return err
	}
	for _, item := range items {
		name, err := item.Name(fmt.Sprintf("a value of %s", what))
		if err != nil {
			return err
		}
		if err := visit(item, name); err != nil {
			return err
		}
	}
	return nil
}
