package study

import (
	"slices"
	"strings"
)

// A factor is some axes whose values are chosen together. The cells are the product of the factors.
type factor struct {
	axes []int
	rows [][]int // the positions on each axis; nil for one axis with all its values
	size int
}

// What a cell has for a param that it does not use.
const (
	unusedPosition = -1
	unused         = ""
)

func (f factor) row(i int) []int {
	if f.rows == nil {
		return []int{i}
	}
	return f.rows[i]
}

// factors lists them in the order of their first axes.
func (s *Study) factors() []factor {
	factors := make([]factor, 0, len(s.Axes))
	for i, axis := range s.Axes {
		at := slices.IndexFunc(s.linked, func(f factor) bool { return slices.Contains(f.axes, i) })
		if at < 0 {
			factors = append(factors, factor{axes: []int{i}, size: len(axis.Values)})
		} else if slices.Min(s.linked[at].axes) == i {
			factors = append(factors, s.linked[at])
		}
	}
	return factors
}

func (a Axis) at(position int) string {
	if position == unusedPosition {
		return unused
	}
	return a.Values[position]
}

// Factors returns axes whose full product is the grid, in its order. They are the
// study's Axes, except that those which a design links make one axis of names.
func (s *Study) Factors() (axes []Axis) {
	for _, f := range s.factors() {
		if f.rows == nil {
			axes = append(axes, s.Axes[f.axes[0]])
			continue
		}
		joined := Axis{Name: strings.Join(namesOf(f.axes, func(axis int) string { return s.Axes[axis].Name }), ", ")}
		for _, row := range f.rows {
			var values []string
			for i, position := range row {
				if axis := s.Axes[f.axes[i]]; position != unusedPosition && axis.IsParam() {
					values = append(values, axis.Name+"="+axis.Values[position])
				} else if position != unusedPosition {
					values = append(values, axis.Values[position])
				}
			}
			joined.Values = append(joined.Values, strings.Join(values, ", "))
		}
		axes = append(axes, joined)
	}
	return axes
}

// selected returns the rows of a linked factor that a selector admits.
func (f factor) selected(sel selector) [][]int {
	return slices.DeleteFunc(slices.Clone(f.rows), func(row []int) bool {
		for i, position := range row {
			if !sel.admits(f.axes[i], position) {
				return true
			}
		}
		return false
	})
}

func (f factor) sizeIn(sel selector) int {
	if f.rows != nil {
		return len(f.selected(sel))
	} else if chosen, restricted := sel.axes[f.axes[0]]; restricted {
		return len(chosen)
	}
	return f.size
}

func (s *Study) cellsIn(sel selector) int {
	cells := 1
	for _, f := range s.factors() {
		cells *= f.sizeIn(sel)
	}
	return cells
}

// notePooled marks each axis of which a selector takes in several values.
func (s *Study) notePooled(sel selector, pooled map[int]bool) {
	for _, f := range s.factors() {
		rows := f.selected(sel)
		for i, axis := range f.axes {
			varies := slices.ContainsFunc(rows, func(row []int) bool { return row[i] != rows[0][i] })
			pooled[axis] = pooled[axis] || varies || f.rows == nil && f.sizeIn(sel) > 1
		}
	}
}

// find returns the row that has some positions. A row that does not use a param has any value of it.
func (f factor) find(positions []int) (row int, found bool) {
	if f.rows == nil {
		return positions[f.axes[0]], positions[f.axes[0]] != unusedPosition
	}
	row = slices.IndexFunc(f.rows, func(row []int) bool {
		return slices.EqualFunc(row, f.axes, func(position, axis int) bool { return position == unusedPosition || position == positions[axis] })
	})
	return row, row >= 0
}
