package study

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/internal/yamltree"
)

const (
	finishedCount   = "finished"
	unfinishedCount = "unfinished"
	percentileKey   = "pNN"
)

var (
	statistics   = []string{"sum", "mean", "median", "min", "max", percentileKey, finishedCount, unfinishedCount}
	percentile   = regexp.MustCompile(`^p([1-9]\d?(\.\d{0,3}[1-9])?|100)$`)
	relationKeys = map[stats.Relation]string{stats.Minus: "minus", stats.Over: "over"}
)

// A quantity is a statistic of one metric over some runs, perhaps set against the same over others.
type quantity struct {
	statistic, metric string
	where             selector
	relation          stats.Relation
	against           selector // what replaces parts of where, to select the other runs
}

func (q quantity) others() selector { return q.where.overlaid(q.against) }

// fraction says where among the values a median or a percentile lies.
func (q quantity) fraction() (f stats.Fraction, isQuantile bool) {
	if q.statistic == "median" {
		return stats.Whole / 2, true
	}
	percent, isQuantile := new(big.Rat).SetString(strings.TrimPrefix(q.statistic, "p"))
	if !isQuantile {
		return 0, false
	}
	return stats.Fraction(percent.Mul(percent, big.NewRat(int64(stats.Whole)/100, 1)).Num().Int64()), true
}

func (q quantity) countsSamples() bool {
	return q.statistic == finishedCount || q.statistic == unfinishedCount
}

// extreme reports whether the statistic is an end of the values, for which no interval can be given.
func (q quantity) extreme() bool {
	return q.statistic == "min" || q.statistic == "max" || q.statistic == "p100"
}

// inferable says why the quantity can have no interval, if it cannot.
func (q quantity) inferable() string {
	switch {
	case q.extreme():
		return "the " + q.statistic + " of some runs has no interval; use a percentile, such as p99"
	case q.against.seeds.Len() > 0:
		return "an interval pairs runs by their seed, so " + relationKeys[q.relation] + " cannot select other seeds"
	}
	return ""
}

// recordWithQuantity is Record for a mapping that has some keys and those of a quantity.
func recordWithQuantity(n *node, what string, keys ...string) (map[string]*node, error) {
	keys = slices.Concat(keys, []string{"where", "minus", "over"}, statistics)
	for _, f := range n.Fields {
		if key := strings.ToLower(f.Key.Text); percentile.MatchString(key) {
			keys = append(keys, key)
		}
	}
	return n.Record(what, keys...)
}

func statisticsIn(record map[string]*node) (given []string) {
	for key := range record {
		if key != percentileKey && slices.Contains(statistics, key) || percentile.MatchString(key) {
			given = append(given, key)
		}
	}
	return given
}

// parseQuantity fills in what a record says, over what q already has.
func (s *Study) parseQuantity(n *node, what string, record map[string]*node, q quantity) (_ quantity, err error) {
	given := statisticsIn(record)
	if len(given) != 1 {
		return q, n.Errorf("%s needs exactly one of: %s, where NN is a percentage such as 95 or 99.9", what, yamltree.ListChoices(statistics))
	}
	if q.statistic = given[0]; q.countsSamples() {
		q.metric, err = record[q.statistic].Choice("metric of samples", s.Sampled())
	} else {
		q.metric, err = record[q.statistic].Choice("numeric metric", s.numericMetrics())
	}
	if err != nil {
		return q, err
	}
	return s.parseSelections(record, q)
}

func (s *Study) numericMetrics() (names []string) {
	for _, m := range s.Metrics {
		if m.numeric() {
			names = append(names, m.Name)
		}
	}
	return append(names, s.Sampled()...)
}

func (s *Study) parseSelections(record map[string]*node, q quantity) (_ quantity, err error) {
	if n := record["where"]; n != nil {
		where, err := s.parseSelector(n, "where")
		if q.where = q.where.overlaid(where); err != nil {
			return q, err
		} else if s.cellsIn(q.where) == 0 {
			return q, n.Errorf("where selects no run: the design has no cell with those values together")
		}
	}
	n, relation := record["minus"], stats.Minus
	if over := record["over"]; over != nil && n != nil {
		return q, over.Errorf("give minus or over, not both")
	} else if over != nil {
		n, relation = over, stats.Over
	} else if n == nil {
		return q, nil
	}
	key := relationKeys[relation]
	q.relation = relation
	q.against, err = s.parseSelector(n, key)
	switch {
	case err != nil:
	case len(n.Fields) == 0:
		err = n.Errorf("%s is empty; name what to compare with, as in {controller: durable}", key)
	case s.cellsIn(q.others()) == 0:
		err = n.Errorf("%s selects no run: the design has no cell with those values together", key)
	}
	return q, err
}

// describe says in words what a quantity measures.
func (s *Study) describe(q quantity) string {
	text := q.statistic + " of " + q.metric
	if where := s.phrase(q.where); where != "" {
		text += " where " + where
	}
	if q.relation != stats.Alone {
		text += ", " + relationKeys[q.relation] + " the same with " + s.phrase(q.against)
	}
	return text
}

func (s *Study) quantityYAML(q quantity) (fields []string) {
	if where := s.selectorYAML(q.where); where != "{}" {
		fields = append(fields, "where: "+where)
	}
	if q.relation != stats.Alone {
		fields = append(fields, relationKeys[q.relation]+": "+s.selectorYAML(q.against))
	}
	return append(fields, q.statistic+": "+q.metric)
}

func readNumber(n *node, what string) (*big.Rat, error) {
	text, err := n.Scalar(what)
	if err != nil {
		return nil, err
	}
	number, err := parseNumber(text)
	if err != nil {
		return nil, n.Errorf("%s: %v", what, err)
	}
	return number, nil
}

func readWhole(n *node, what string, least, most int64) (int64, error) {
	text, err := n.Scalar(what)
	if err != nil {
		return 0, err
	}
	whole, err := numeral.Whole(text, least, most)
	if err != nil {
		return 0, n.Errorf("%s: %v", what, err)
	}
	return whole, nil
}

// readConfidence takes 0.95 or 95%.
func readConfidence(n *node) (*big.Rat, error) {
	text, err := n.Scalar("confidence")
	digits, percent := strings.CutSuffix(text, "%")
	level, numberErr := parseNumber(strings.TrimSpace(digits))
	if numberErr == nil && percent {
		level.Quo(level, big.NewRat(100, 1))
	}
	if numberErr != nil || level.Cmp(big.NewRat(1, 2)) < 0 || level.Cmp(big.NewRat(9999, 10000)) > 0 {
		return nil, cmp.Or(err, n.Errorf("confidence is from 0.5 to 0.9999, such as 0.95, and %.80q is not", text))
	}
	return level, nil
}

func approximate(number *big.Rat) float64 {
	value, _ := number.Float64() // the nearest is wanted
	return value
}
