package study

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/internal/yamltree"
)

// A Form is what an exhibit is drawn as.
type Form string

// The forms.
const (
	Table        Form = "table"
	Curves       Form = "curves" // a statistic against an axis
	Distribution Form = "cdf"
)

// An Exhibit is one of the study's own tables or figures, with its values.
// A figure's x is its Rows, and its series are its Columns.
type Exhibit struct {
	Name, Caption         string
	Form                  Form
	Rows, Columns, Panels Dimension
	Measures              []Measure
	// Entries has one for each panel, row, column and measure, the last changing fastest.
	Entries []Entry
	// Pooled names the axes of which one entry takes in several values.
	Pooled     []string
	Confidence float64 // 0 if it has no intervals
	Width      int     // in points; 0 for the default
	LogX, LogY bool
}

// A Dimension is some axes, and the combinations of their values in the author's order. With no axis it has one, which is empty.
type Dimension struct {
	Axes   []Axis
	Titles []string
	// Names has the values as the study has them, and Labels as the author wants them shown.
	Names, Labels [][]string
	Numbers       []float64 // the values, if there is one axis and it is of numbers
}

// A Measure is a statistic of a metric.
type Measure struct {
	Name, Label string
	Text        string // what is measured, in words
	Quantity    string // as in a ClaimResult
	Digits      int    // -1 if the author gave none
}

// An Entry is one value of an exhibit, or one curve of a distribution.
type Entry struct {
	Runs     int
	Value    *big.Rat // nil if it has none
	Interval *Interval
	Samples  *SampleCount
	// Steps holds a distribution's values in order, each with the share of finished ones that are no greater.
	Steps [][2]float64
}

func (a Axis) number(position int) (float64, bool) {
	number, err := parseNumber(a.Values[position])
	if err != nil || !a.Numeric {
		return 0, false
	}
	return approximate(number), true
}

// positions lists the values of an axis that the exhibit selects, in its order.
func (e *exhibit) positions(s *Study, axis int) []int {
	positions := slices.Clone(e.order[axis])
	for position := range s.Axes[axis].Values {
		if !slices.Contains(e.order[axis], position) {
			positions = append(positions, position)
		}
	}
	if e.form == Curves && axis == e.axes[0][0] && s.Axes[axis].Numeric {
		slices.SortStableFunc(positions, func(a, b int) int {
			x, _ := s.Axes[axis].number(a) // names keep their order
			y, _ := s.Axes[axis].number(b)
			return cmp.Compare(x, y)
		})
	}
	return slices.DeleteFunc(positions, func(position int) bool {
		return !slices.ContainsFunc(e.shown, func(v shown) bool { return v.where.admits(axis, position) })
	})
}

// levels lists the combinations along one dimension that the design has.
func (e *exhibit) levels(s *Study, dimension int) [][]int {
	levels := [][]int{nil}
	for _, axis := range e.axes[dimension] {
		var longer [][]int
		positions := e.positions(s, axis)
		for _, level := range levels {
			for _, position := range positions {
				if next := append(slices.Clone(level), position); s.cellsIn(selecting(e.axes[dimension], next)) > 0 {
					longer = append(longer, next)
				}
			}
		}
		levels = longer
	}
	return levels
}

func selecting(axes, positions []int) selector {
	sel := selector{axes: map[int][]int{}}
	for i, position := range positions {
		sel.axes[axes[i]] = []int{position}
	}
	return sel
}

func (e *exhibit) entries(s *Study) (entries []shown) {
	rows, columns, axes := e.levels(s, 0), e.levels(s, 1), slices.Concat(e.axes[2], e.axes[0], e.axes[1])
	for _, panel := range e.levels(s, 2) {
		for _, row := range rows {
			for _, column := range columns {
				for _, v := range e.shown {
					v.where = v.where.narrowed(selecting(axes, slices.Concat(panel, row, column)))
					entries = append(entries, v)
				}
			}
		}
	}
	return entries
}

// narrowed selects the cells that both do.
func (s selector) narrowed(other selector) selector {
	result := s.overlaid(other)
	for axis, positions := range other.axes {
		result.axes[axis] = slices.DeleteFunc(positions, func(position int) bool { return !s.admits(axis, position) })
	}
	return result
}

func (e *exhibit) infers(q quantity) bool { return e.confidence != nil && q.inferable() == "" }

// Exhibits returns the study's own tables and then its figures. It has none until every run was added.
func (t *Tally) Exhibits() (all []Exhibit) {
	s := t.study
	if t.runs != s.Runs() {
		return nil
	}
	for _, e := range s.exhibits {
		result := Exhibit{
			Name: e.name, Caption: e.caption, Form: e.form, Width: int(e.width), LogX: e.logX, LogY: e.logY,
			Rows: e.dimension(s, 0), Columns: e.dimension(s, 1), Panels: e.dimension(s, 2),
		}
		for _, v := range e.shown {
			result.Measures = append(result.Measures, e.measure(s, v))
			if e.infers(v.quantity) {
				result.Confidence = approximate(e.confidence)
			}
		}
		pooled := map[int]bool{}
		for _, v := range e.entries(s) {
			result.Entries = append(result.Entries, t.entry(e, v))
			s.notePooled(v.where, pooled)
		}
		for i, axis := range s.Axes {
			if pooled[i] {
				result.Pooled = append(result.Pooled, e.label(axis.Name, spoken(axis.Name)))
			}
		}
		all = append(all, result)
	}
	return all
}

func (e *exhibit) label(name, otherwise string) string {
	return cmp.Or(e.labels[yamltree.Fold(name)], otherwise)
}

func spoken(name string) string { return strings.ReplaceAll(name, "_", " ") }

func (e *exhibit) dimension(s *Study, which int) (d Dimension) {
	for _, axis := range e.axes[which] {
		name := s.Axes[axis].Name
		d.Axes, d.Titles = append(d.Axes, s.Axes[axis]), append(d.Titles, e.label(name, spoken(name)))
	}
	for _, level := range e.levels(s, which) {
		var names []string
		for i, position := range level {
			axis := s.Axes[e.axes[which][i]]
			names = append(names, axis.Values[position])
			if number, isNumber := axis.number(position); isNumber && len(level) == 1 {
				d.Numbers = append(d.Numbers, number)
			}
		}
		d.Names, d.Labels = append(d.Names, names), append(d.Labels, namesOf(names, func(name string) string { return e.label(name, name) }))
	}
	if len(d.Numbers) < len(d.Names) {
		d.Numbers = nil
	}
	return d
}

func (e *exhibit) measure(s *Study, v shown) Measure {
	m := Measure{Name: v.statistic + " " + v.metric, Label: e.label(v.metric, spoken(v.metric)), Quantity: v.kind(), Digits: int(v.digits)}
	if e.form == Distribution {
		v.statistic = "distribution"
	} else {
		m.Label = v.statistic + " " + m.Label
	}
	if v.relation != stats.Alone {
		others := strings.Join(namesOf(s.terms(v.against), func(t term) string {
			return strings.Join(namesOf(t.values, func(name string) string { return e.label(name, name) }), " or ")
		}), ", ")
		m.Name, m.Label = m.Name+" "+relationKeys[v.relation], m.Label+" "+relationKeys[v.relation]+" "+others
	}
	if m.Label, m.Text = cmp.Or(v.label, m.Label), s.describe(v.quantity); v.unit != "" {
		m.Label += " (" + v.unit + ")"
	}
	if v.scale.Cmp(truth(true)) != 0 {
		times := " times " + numeral.Exact(v.scale)
		m.Quantity, m.Text = m.Quantity+times, m.Text+","+times
	}
	return m
}

func (t *Tally) entry(e *exhibit, v shown) Entry {
	p, scale := t.poolsOf(v.quantity)[0], approximate(v.scale)
	entry := Entry{Runs: int(p.runs), Value: t.value(v.quantity)}
	if entry.Samples, _ = t.samples(v.quantity); entry.Value == nil {
		return entry
	}
	if e.form == Distribution {
		values := stats.Cumulate(p.histograms...)
		for i, value := range values.Values {
			entry.Steps = append(entry.Steps, [2]float64{float64(value) / float64(t.unit(v.quantity)) * scale, float64(values.Through[i]) / float64(p.size)})
		}
	} else if e.infers(v.quantity) {
		level := stats.Level(approximate(e.confidence))
		entry.Interval = intervalOf(t.estimate(v.quantity, entry.Value, level), level)
		entry.Interval.Low, entry.Interval.High = entry.Interval.Low*scale, entry.Interval.High*scale
	}
	entry.Value.Mul(entry.Value, v.scale)
	return entry
}
