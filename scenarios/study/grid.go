package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/yamltree"
)

// A Run is one point of the grid.
type Run struct {
	Index int // in grid order, from 0
	Cell  int
	// ID is the run's coordinates, such as "durable/burst/lost_ack/124", and then
	// "/name=value" for each param or policy that is not at its default. It does
	// not depend on what else the grid holds.
	ID          string
	Coordinates []string // one value of each axis; shared, so never changed
	Seed        uint32
}

// Cells returns the number of combinations of the axes that the design has.
func (s *Study) Cells() int { return s.cellsIn(selector{}) }

// Runs returns the number of runs: one for each cell and seed.
func (s *Study) Runs() int { return s.Cells() * s.Seeds.Len() }

// Cell returns, for each axis, the position of the cell's value, or -1 for a param that it does not use.
func (s *Study) Cell(cell int) []int {
	positions := make([]int, len(s.Axes))
	for _, f := range slices.Backward(s.factors()) {
		for i, position := range f.row(cell % f.size) {
			positions[f.axes[i]] = position
		}
		cell /= f.size
	}
	return positions
}

func (s *Study) coordinates(cell int) []string {
	coordinates := make([]string, len(s.Axes))
	for i, position := range s.Cell(cell) {
		coordinates[i] = s.Axes[i].at(position)
	}
	return coordinates
}

// A point gives axes their values, by name.
type point map[string]string

func (s *Study) point(coordinates []string) point {
	p := make(point, len(coordinates))
	for i, axis := range s.Axes {
		p[axis.Name] = coordinates[i]
	}
	return p
}

// Run returns the run with an index. To visit many, a Walker is faster.
func (s *Study) Run(index int) Run { return s.NewWalker().Run(index) }

// CellID returns what the ids of a cell's runs have in common: all but the seed.
func (s *Study) CellID(cell int) string {
	before, after := s.idParts(s.coordinates(cell))
	return before + after
}

// A slash in a name would make an id ambiguous.
var idEscaper = strings.NewReplacer("%", "%25", "/", "%2F")

// idParts returns what stands before and after the seed in an id.
func (s *Study) idParts(coordinates []string) (before, after string) {
	var names, settings []string
	defaults := s.defaults(s.point(coordinates))
	for i, axis := range s.Axes {
		if value := idEscaper.Replace(coordinates[i]); !axis.optional() {
			names = append(names, value)
		} else if coordinates[i] != defaults[axis.Name] && coordinates[i] != unused {
			settings = append(settings, "/"+axis.Name+"="+value)
		}
	}
	slices.Sort(settings)
	return strings.Join(names, "/"), strings.Join(settings, "")
}

// A Walker names runs, and remembers the last cell. It serves one goroutine.
type Walker struct {
	study         *Study
	cell          int
	coordinates   []string
	before, after string
}

// NewWalker returns a walker over the study's grid.
func (s *Study) NewWalker() *Walker { return &Walker{study: s, cell: -1} }

// Run returns the run with an index.
func (w *Walker) Run(index int) Run {
	seeds := w.study.Seeds
	if cell := index / seeds.Len(); cell != w.cell {
		w.cell, w.coordinates = cell, w.study.coordinates(cell)
		w.before, w.after = w.study.idParts(w.coordinates)
	}
	seed := seeds.At(index % seeds.Len())
	id := w.before + "/" + strconv.FormatUint(uint64(seed), 10) + w.after
	return Run{Index: index, Cell: w.cell, ID: id, Coordinates: w.coordinates, Seed: seed}
}

// Find returns the run with an id. Settings may come in any order, and may state a default.
func (s *Study) Find(id string) (Run, error) {
	index, err := s.parseID(strings.TrimSpace(id))
	if err != nil {
		return Run{}, fmt.Errorf("no run %q: %w", id, err)
	}
	return s.Run(index), nil
}

func (s *Study) parseID(id string) (index int, err error) {
	var shape []string
	for _, axis := range s.Axes {
		if !axis.optional() {
			shape = append(shape, axis.Name)
		}
	}
	malformed := fmt.Errorf("an id is %s/seed and then any /name=value, such as %s", strings.Join(shape, "/"), s.Run(s.Runs()-1).ID)
	parts := strings.Split(id, "/")
	if len(parts) <= len(shape) {
		return 0, malformed
	}
	given := point{}
	for i, name := range shape {
		given[name] = unescape(parts[i])
	}
	for _, setting := range parts[len(shape)+1:] {
		name, value, ok := strings.Cut(setting, "=")
		if _, twice := given[yamltree.Fold(name)]; !ok || twice {
			return 0, malformed
		}
		if number, err := parseNumber(value); err == nil && yamltree.Fold(name) != policyColumn {
			value = numeral.Exact(number)
		}
		given[yamltree.Fold(name)] = s.axis(yamltree.Fold(name)).spelled(unescape(value))
	}
	cell, err := s.locate(given)
	if err != nil {
		return 0, err
	}
	seed, err := strconv.ParseUint(parts[len(shape)], 10, 32)
	position, found := s.Seeds.position(uint32(seed))
	if err != nil || !found {
		return 0, fmt.Errorf("the study has no seed %q; valid choices: %s", parts[len(shape)], yamltree.ListChoices(s.Seeds.parts()))
	}
	return cell*s.Seeds.Len() + position, nil
}

// unescape also accepts a name as the study file has it, with a bare percent sign.
func unescape(part string) string {
	if name, err := url.PathUnescape(part); err == nil {
		return name
	}
	return part
}

// complete adds the defaults of whatever a point leaves out.
func (s *Study) complete(given point) point {
	full := s.defaults(given)
	maps.Copy(full, given)
	return full
}

// locate returns the cell that means the same as a point.
func (s *Study) locate(given point) (cell int, err error) {
	wanted := s.complete(given)
	positions := make([]int, len(s.Axes))
	var lacking error // which is no error where the cell does not use the param
	for i, axis := range s.Axes {
		position, found := axis.position(wanted[axis.Name])
		if positions[i] = position; wanted[axis.Name] == unused {
			positions[i] = unusedPosition
			lacking = cmp.Or(lacking, fmt.Errorf("it lacks /%s=VALUE; valid choices: %s", axis.Name, yamltree.ListChoices(axis.Values)))
		} else if !found {
			return 0, fmt.Errorf("the study has no %s %q; valid choices: %s", axis.Name, wanted[axis.Name], yamltree.ListChoices(axis.Values))
		}
	}
	for _, f := range s.factors() {
		row, found := f.find(positions)
		if !found {
			return 0, cmp.Or(lacking, errors.New("the design has no cell with those values together"))
		}
		cell = cell*f.size + row
	}
	actual := s.complete(s.point(s.coordinates(cell)))
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if yamltree.Fold(wanted[name]) != yamltree.Fold(actual[name]) {
			return 0, fmt.Errorf("the study has no run with %s=%s", name, wanted[name])
		}
	}
	return cell, nil
}

// Counterparts returns a function from a run of s to the index of the run of
// other that it is to be compared with. That is the run with the same id, except
// that a param or policy which neither study sweeps may differ: changing its
// one value changes every run, rather than replacing them all.
func (s *Study) Counterparts(other *Study) func(Run) (index int, found bool) {
	lastCell, otherCell, cellFound := -1, 0, false
	return func(run Run) (int, bool) {
		if run.Cell != lastCell {
			given := s.point(run.Coordinates)
			for _, axis := range slices.Concat(s.Axes, other.Axes) {
				theirs := other.axis(axis.Name).Values
				if axis.optional() && len(s.axis(axis.Name).Values) <= 1 && len(theirs) <= 1 {
					delete(given, axis.Name)
					if len(theirs) == 1 {
						given[axis.Name] = theirs[0]
					}
				}
			}
			cell, err := other.locate(given)
			lastCell, otherCell, cellFound = run.Cell, cell, err == nil && s.Scenario.Name == other.Scenario.Name
		}
		position, seedFound := other.Seeds.position(run.Seed)
		return otherCell*other.Seeds.Len() + position, cellFound && seedFound
	}
}
