package study

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios/world"
)

// An exhibit is a table or a figure as the study file gives it. A figure's x is its rows, and its series its columns.
type exhibit struct {
	name, caption string
	form          Form
	axes          [3][]int // of the rows, the columns and the panels
	shown         []shown
	labels        map[string]string // by folded name
	order         map[int][]int     // from an axis to the positions that come first
	confidence    *big.Rat          // nil for no intervals
	width         int64             // in points; 0 for the default
	logX, logY    bool
	yaml          string
}

// A shown is one quantity of an exhibit, and how it is written.
type shown struct {
	quantity
	label, unit string
	digits      int64    // -1 if it is not given
	scale       *big.Rat // what the value is multiplied by
}

var (
	exhibitName   = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,59}$`)
	dimensionKeys = map[string][]string{"tables": {"rows", "columns"}, "figures": {"x", "series", "panels"}}
	shownKeys     = []string{"label", "unit", "digits", "scale"}
	lengthText    = regexp.MustCompile(`^([\d.]+)\s*(pt|mm|cm|in)?$`)
	pointsIn      = map[string]*big.Rat{"": big.NewRat(1, 1), "pt": big.NewRat(1, 1), "mm": big.NewRat(720, 254), "cm": big.NewRat(7200, 254), "in": big.NewRat(72, 1)}
)

const (
	cdfKey       = "cdf"
	noConfidence = "none"
)

func (p *parser) parseExhibits() error {
	for _, key := range []string{"tables", "figures"} {
		if p.keys[key] == nil {
			continue
		}
		first := len(p.exhibits)
		for _, item := range p.keys[key].List() {
			if len(p.exhibits) == maxExhibits {
				return item.Errorf("more than the limit of %d tables and figures", maxExhibits)
			}
			e, err := p.parseExhibit(item, key)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(p.exhibits[first:], func(other *exhibit) bool { return strings.EqualFold(other.name, e.name) }) {
				return item.Errorf("%s: the name %q is given twice", key, e.name)
			}
			p.exhibits = append(p.exhibits, e)
		}
	}
	return nil
}

func (s *Study) parseExhibit(n *node, key string) (*exhibit, error) {
	what, own := "a table", []string{"values"}
	e := &exhibit{form: Table, labels: map[string]string{}, order: map[int][]int{}, confidence: big.NewRat(95, 100)}
	if key == "figures" {
		what, own, e.form = "a figure", []string{cdfKey, "log"}, Curves
	}
	record, err := recordWithQuantity(n, what, slices.Concat([]string{"name", "caption"}, dimensionKeys[key], own, shownKeys, []string{"labels", "order", "width", "confidence"})...)
	if err != nil {
		return nil, err
	}
	if record["name"] == nil || !exhibitName.MatchString(record["name"].Text) {
		return nil, n.Errorf("%s needs a name for its files: up to 60 ASCII letters, digits, _ and -", what)
	}
	e.name = record["name"].Text
	if err := s.parseDimensions(e, record, dimensionKeys[key]); err != nil {
		return nil, err
	}
	if err := s.parseContent(e, n, what, record); err != nil {
		return nil, err
	}
	for _, part := range []struct {
		key   string
		parse func(*exhibit, *node) error
	}{
		{"caption", parseCaption}, {"labels", s.parseLabels}, {"order", s.parseOrder}, {"width", parseWidth}, {"confidence", parseLevel}, {"log", s.parseLog},
	} {
		if record[part.key] != nil {
			if err := part.parse(e, record[part.key]); err != nil {
				return nil, err
			}
		}
	}
	e.yaml = s.exhibitYAML(e, dimensionKeys[key])
	return e, s.checkSize(e, n)
}

func (s *Study) parseDimensions(e *exhibit, record map[string]*node, keys []string) error {
	for d, key := range keys {
		if record[key] == nil {
			continue
		}
		err := readNames(record[key], key, func(at *node, written string) error {
			name, err := at.Choice("axis", s.axisNames())
			if err != nil && slices.ContainsFunc(s.Scenario.Params, func(p world.Param) bool { return yamltree.IndexFolded([]string{string(p.Name)}, written) == 0 }) {
				return at.Errorf("%s is no axis of this study: list its values under params", written)
			}
			axis := slices.Index(s.axisNames(), name)
			if err == nil && slices.Contains(slices.Concat(e.axes[:]...), axis) {
				return at.Errorf("the axis %s is used twice", name)
			}
			e.axes[d] = append(e.axes[d], axis)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// parseContent reads what is shown: one quantity, a distribution, or a table's list of values.
func (s *Study) parseContent(e *exhibit, n *node, what string, record map[string]*node) (err error) {
	common := shown{digits: -1, scale: truth(true)}
	if err := common.parseStyle(record); err != nil {
		return err
	}
	cdf, values := record[cdfKey], record["values"]
	switch {
	case cdf == nil && values == nil:
		if e.form == Curves && len(e.axes[0]) != 1 {
			return n.Errorf("a figure needs cdf, or else one axis as x")
		}
		common.quantity, err = s.parseQuantity(n, what, record, quantity{})
		e.shown = []shown{common}
		return err
	case len(statisticsIn(record)) > 0:
		return n.Errorf("%s that has cdf or values takes no statistic beside it", what)
	}
	if common.quantity, err = s.parseSelections(record, quantity{}); err != nil {
		return err
	}
	if cdf != nil {
		if record["x"] != nil || record["minus"] != nil || record["over"] != nil {
			return n.Errorf("a cdf has its metric as x, and takes no x, minus or over")
		}
		common.statistic = "max" // which has the tally keep every value
		common.metric, err = cdf.Choice("numeric metric", s.numericMetrics())
		e.form, e.shown = Distribution, []shown{common}
		return err
	}
	items, err := values.Values("values")
	for _, item := range items {
		one := common
		record, err := recordWithQuantity(item, "a value", shownKeys...)
		if err == nil {
			one.quantity, err = s.parseQuantity(item, "a value", record, common.quantity)
		}
		if err == nil {
			err = one.parseStyle(record)
		}
		if err != nil {
			return err
		}
		e.shown = append(e.shown, one)
	}
	return err
}

func (v *shown) parseStyle(record map[string]*node) (err error) {
	if n := record["label"]; n != nil {
		v.label, err = n.Name("a label")
	}
	if n := record["unit"]; n != nil && err == nil {
		v.unit, err = n.Name("a unit")
	}
	if n := record["digits"]; n != nil && err == nil {
		v.digits, err = readWhole(n, "digits", 0, 6)
	}
	if n := record["scale"]; n != nil && err == nil {
		if v.scale, err = readNumber(n, "scale"); err == nil && v.scale.Sign() <= 0 {
			err = n.Errorf("scale is a factor above 0, such as 100 or 0.001")
		}
	}
	return err
}

func parseCaption(e *exhibit, n *node) (err error) {
	e.caption, err = n.Scalar("caption")
	e.caption = oneLine(e.caption)
	return err
}

// parseLabels refuses a name that the study lacks, since a slip would leave the old word in a paper.
func (s *Study) parseLabels(e *exhibit, n *node) error {
	fields, err := n.Mapping("labels")
	known := append(s.axisNames(), s.numericMetrics()...)
	for _, axis := range s.Axes {
		known = append(known, axis.Values...)
	}
	for _, f := range fields {
		name, err := f.Key.Choice("name to label", known)
		if err == nil {
			e.labels[yamltree.Fold(name)], err = f.Value.Name("a label")
		}
		if err != nil {
			return err
		}
	}
	return err
}

func (s *Study) parseOrder(e *exhibit, n *node) error {
	record, err := n.Record("order", s.axisNames()...)
	for i, axis := range s.Axes {
		if record[axis.Name] == nil {
			continue
		}
		for _, item := range record[axis.Name].List() {
			positions, err := axis.parsePositions(item)
			if err != nil {
				return err
			}
			e.order[i] = append(e.order[i], slices.DeleteFunc(positions, func(p int) bool { return slices.Contains(e.order[i], p) })...)
		}
	}
	return err
}

func parseWidth(e *exhibit, n *node) error {
	const narrowest, widest = 120, 1000
	if parts := lengthText.FindStringSubmatch(strings.ToLower(n.Text)); parts != nil {
		if length, err := parseNumber(parts[1]); err == nil {
			if points := approximate(round(length.Mul(length, pointsIn[parts[2]]))); narrowest <= points && points <= widest {
				e.width = int64(points)
				return nil
			}
		}
	}
	return n.Errorf("width is a length from %dpt to %dpt, such as 240pt, 8.5cm or 7in", narrowest, widest)
}

func parseLevel(e *exhibit, n *node) (err error) {
	if e.confidence = nil; yamltree.Fold(n.Text) != noConfidence {
		e.confidence, err = readConfidence(n)
	}
	return err
}

func (s *Study) parseLog(e *exhibit, n *node) error {
	return readNames(n, "log", func(at *node, _ string) error {
		side, err := at.Choice("side of log", []string{"x", "y"})
		e.logX, e.logY = e.logX || side == "x", e.logY || side == "y"
		switch {
		case side == "y" && e.form == Distribution:
			return at.Errorf("a cdf can only have log: x")
		case side == "x" && e.form == Curves:
			for _, level := range e.levels(s, 0) {
				if x, isNumber := s.Axes[e.axes[0][0]].number(level[0]); !isNumber || x <= 0 {
					return at.Errorf("log: x needs numbers above 0, and x has %s", s.Axes[e.axes[0][0]].Values[level[0]])
				}
			}
		}
		return err
	})
}

func (s *Study) checkSize(e *exhibit, n *node) error {
	entries := len(e.shown)
	for _, axis := range slices.Concat(e.axes[:]...) {
		if entries *= len(e.positions(s, axis)); entries > maxCombinations {
			return n.Errorf("%s has more than the limit of %d combinations of its axes; narrow it with where", e.name, maxCombinations)
		}
	}
	rows, columns, panels := len(e.levels(s, 0)), len(e.levels(s, 1)), len(e.levels(s, 2))
	switch {
	case rows*columns*panels*len(e.shown) > maxEntries:
		return n.Errorf("%s has more than the limit of %d values; narrow it with where", e.name, maxEntries)
	case e.form != Table && (columns > maxSeries || panels > maxPanels):
		return n.Errorf("a figure has at most %d series and %d panels, and %s has %d and %d; narrow it with where", maxSeries, maxPanels, e.name, columns, panels)
	}
	return nil
}
