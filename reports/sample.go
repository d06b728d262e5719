package reports

import (
	"github.com/morphsim/morphsim/verify/bundle"
)

// The bounds on what index.html holds, whatever the size of the study.
const (
	mostCells          = 400 // spread evenly over the grid
	mostViolatingCells = 40  // beyond those
	mostRuns           = 3200
	mostRunsOfCell     = 32
	mostDiagrams       = 48
)

// A sample picks the cells and runs that the page shows, as they stream past.
type sample struct {
	settings, shownSettings int // the cells of one controller, and how many of them are shown
	runsOfCell              int
	exposed                 int // the position of fault_exposed, or -1
	violating               int // cells taken only for a violation
	cells                   []*sampledCell
	current                 sampledCell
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
	s.shownSettings = min(s.settings, max(1, mostCells/controllers))
	s.runsOfCell = min(mostRunsOfCell, max(1, mostRuns/(s.shownSettings*controllers)))
	return s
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
	if !evenly(c.index%s.settings, s.shownSettings, s.settings) {
		if c.telling.Violations() == 0 || s.violating == mostViolatingCells {
			return
		}
		s.violating++
	}
	if c.telling.Index > c.runs[len(c.runs)-1].Index {
		c.runs = append(c.runs, c.telling)
	}
	s.cells = append(s.cells, &c)
}

// evenly reports whether the item at index is among some, spread evenly over all.
func evenly(index, some, all int) bool { return index*some%all < some }

// diagrammed returns the runs to draw. Violations get half the room, or more if the rest leave it.
func (s *sample) diagrammed() []bundle.Row {
	var violating, others []bundle.Row
	for _, c := range s.cells {
		if c.telling.Violations() > 0 {
			violating = append(violating, c.telling)
		} else {
			others = append(others, c.telling)
		}
	}
	rows := spread(violating, max(mostDiagrams/2, mostDiagrams-len(others)))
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
