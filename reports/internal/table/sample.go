package table

import (
	"cmp"
	"slices"
)

// A sample keeps a bounded share of some rows: the first with each name, and others spread over all.
type sample struct {
	rows  []keptRow
	names []map[string]bool // for each column, those seen so far
}

type keptRow struct {
	cells []Cell
	index int
	rank  uint64 // lower ones are kept first
}

// mostNames bounds the names of one column that are each sure of a row.
const mostNames = 48

func (s *sample) add(index int, row []Cell, most int) {
	// Multiples of the golden ratio spread evenly, and fall in step with no axis.
	kept := keptRow{cells: slices.Clone(row), index: index, rank: max(1, uint64(index+1)*0x9E3779B97F4A7C15)}
	for column, cell := range row {
		if column == len(s.names) {
			s.names = append(s.names, map[string]bool{})
		}
		if seen := s.names[column]; cell.text != "" && cell.fields == nil && !seen[cell.text] && len(seen) < mostNames {
			seen[cell.text], kept.rank = true, 0
		}
	}
	if s.rows = append(s.rows, kept); len(s.rows) == 2*most {
		s.rows = s.best(most)
	}
}

// best returns at most some rows, in their order.
func (s *sample) best(most int) []keptRow {
	rows := slices.SortedStableFunc(slices.Values(s.rows), func(a, b keptRow) int { return cmp.Compare(a.rank, b.rank) })
	rows = rows[:min(most, len(rows))]
	slices.SortFunc(rows, func(a, b keptRow) int { return a.index - b.index })
	return rows
}
