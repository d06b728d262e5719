package study

import (
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/scenarios/world"
)

// A Derived is a param that the study leaves out, and whose default follows params that it sets.
type Derived struct {
	Name string   `json:"name"`
	From []string `json:"from"` // axes, in grid order
	// Values has one value for each combination of those axes, the last fastest.
	Values []string `json:"values"`
}

// Derived returns the params that change along with the study's, in the scenario's order.
func (s *Study) Derived() []Derived {
	given := slices.DeleteFunc(slices.Clone(s.Axes), func(a Axis) bool { return !a.IsParam() || !s.sets(a.Name) })
	follows := map[world.ParamName][]Axis{}
	for _, axis := range given {
		for name := range s.movedBy(axis, given) {
			follows[name] = append(follows[name], axis)
		}
	}
	var all []Derived
	for _, param := range s.Scenario.Params {
		from := follows[param.Name]
		if len(from) == 0 || len(s.axis(string(param.Name)).Values) > 0 {
			continue
		}
		d := Derived{Name: string(param.Name), From: namesOf(from, func(a Axis) string { return a.Name })}
		part, at := Study{Axes: from}, firstPoint(given)
		if part.Cells() > s.Cells() && part.Cells() > maxAxisValues {
			continue // a design samples so large a space that its values would say nothing
		}
		for cell := range part.Cells() {
			for i, value := range part.coordinates(cell) {
				at[from[i].Name] = value
			}
			d.Values = append(d.Values, strconv.FormatInt(s.Scenario.WithDefaults(s.params(at))[param.Name], 10))
		}
		all = append(all, d)
	}
	return all
}

// movedBy finds the params that some value of an axis moves from where they would be without it.
func (s *Study) movedBy(axis Axis, given []Axis) map[world.ParamName]bool {
	at := firstPoint(given)
	delete(at, axis.Name)
	without, moved := s.Scenario.WithDefaults(s.params(at)), map[world.ParamName]bool{}
	for _, at[axis.Name] = range axis.Values {
		for name, value := range s.Scenario.WithDefaults(s.params(at)) {
			if value != without[name] {
				moved[name] = true
			}
		}
	}
	return moved
}

func firstPoint(axes []Axis) point {
	at := point{}
	for _, axis := range axes {
		at[axis.Name] = axis.Values[0]
	}
	return at
}
