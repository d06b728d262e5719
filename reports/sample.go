package reports

import (
	"math/bits"
	"slices"

	"github.com/morphsim/morphsim/verify/bundle"
)

// The bounds on what index.html holds, whatever the size of the study.
const (
	mostCells          = 400 // spread over the grid
	mostViolatingCells = 40  // beyond those, for each controller
	mostRuns           = 3200
	mostRunsOfCell     = 32
	mostDiagrams       = 48
)

// A sample picks the cells and runs that the page shows, as they stream past.
type sample struct {
	settings   int          // the cells of one controller
	shown      map[int]bool // those of them that are shown
	runsOfCell int
	exposed    int   // the position of fault_exposed, or -1
	violating  []int // for each controller, how many more cells may be taken only for a violation
	cells      []*sampledCell
	current    sampledCell
}

// A sampledCell holds a cell's first runs, and its most telling one: the first
// with a violation, or else the first in which a fault fired, or else the first.
type sampledCell struct {
	*cell
	runs    []bundle.Row
	telling bundle.Row
}

func (r *report) newSample() *sample {
	controllers := len(r.grid[controllerAxis].Values)
	s := &sample{settings: r.grid.stride(controllerAxis), exposed: r.exposed}
	s.shown = r.grid[controllerAxis+1:].spread(min(s.settings, max(1, mostCells/controllers)))
	s.runsOfCell = min(mostRunsOfCell, max(1, mostRuns/(len(s.shown)*controllers)))
	s.violating = slices.Repeat([]int{mostViolatingCells}, controllers)
	return s
}

// spread picks some cells. Between them they have every value of each axis that has no more values than that.
func (g grid) spread(count int) map[int]bool {
	cells, longest := 1, 1
	for _, axis := range g {
		cells, longest = cells*len(axis.Values), max(longest, len(axis.Values))
	}
	picked, diagonal := map[int]bool{}, min(longest, count)
	for step := range diagonal {
		cell := 0
		for _, axis := range g {
			if values := len(axis.Values); values <= diagonal {
				cell = cell*values + step%values
			} else {
				cell = cell*values + step*(values-1)/max(diagonal-1, 1)
			}
		}
		picked[cell] = true
	}
	// Multiples of the golden ratio spread evenly, and fall in step with no axis.
	for turn := uint64(0); len(picked) < count; turn += 0x9E3779B97F4A7C15 {
		cell, _ := bits.Mul64(turn, uint64(cells))
		picked[int(cell)] = true
	}
	return picked
}

func (s *sample) interest(row bundle.Row) int {
	switch {
	case row.Violations() > 0:
		return 2
	case s.exposed >= 0 && row.Values[s.exposed].Number > 0:
		return 1
	}
	return 0
}

func (s *sample) addRun(row bundle.Row) {
	c := &s.current
	if len(c.runs) == 0 || s.interest(row) > s.interest(c.telling) {
		c.telling = row
	}
	if len(c.runs) < s.runsOfCell {
		c.runs = append(c.runs, row)
	}
}

// addCell ends the cell whose runs were last added.
func (s *sample) addCell(finished *cell) {
	c := s.current
	c.cell, s.current = finished, sampledCell{}
	if room := &s.violating[c.index/s.settings]; !s.shown[c.index%s.settings] {
		if c.telling.Violations() == 0 || *room == 0 {
			return
		}
		*room--
	}
	if c.telling.Index > c.runs[len(c.runs)-1].Index {
		c.runs = append(c.runs, c.telling)
	}
	s.cells = append(s.cells, &c)
}

// evenly reports whether the item at index is among some, spread evenly over all.
func evenly(index, some, all int) bool { return index*some%all < some }

// diagrammed returns the runs to draw. No clean cell gets one while a cell with a violation lacks it.
func (s *sample) diagrammed() []bundle.Row {
	var violating, others []bundle.Row
	for _, c := range s.cells {
		if c.telling.Violations() > 0 {
			violating = append(violating, c.telling)
		} else {
			others = append(others, c.telling)
		}
	}
	rows := spread(violating, mostDiagrams)
	return append(rows, spread(others, mostDiagrams-len(rows))...)
}

func spread(rows []bundle.Row, most int) []bundle.Row {
	var chosen []bundle.Row
	for i, row := range rows {
		if evenly(i, most, len(rows)) {
			chosen = append(chosen, row)
		}
	}
	return chosen
}
