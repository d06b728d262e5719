package study

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Metric is a column of results. Its values are whole numbers unless Text is set.
type Metric struct {
	Name string `json:"name"`
	Text bool   `json:"text,omitempty"`
	// Fractional marks text that is a decimal of up to six places. A value's Number then has it in millionths.
	Fractional bool `json:"fractional,omitempty"`
}

// A Value is one run's value of one metric.
type Value struct {
	Number int64
	Text   string
}

const millionths = 1_000_000

func (m Metric) numeric() bool { return !m.Text || m.Fractional }

// unit is the Number that stands for 1.
func (m Metric) unit() int64 {
	if m.Fractional {
		return millionths
	}
	return 1
}

// Format writes a value of the metric for a message.
func (m Metric) Format(value Value) string {
	switch {
	case m.Fractional:
		return value.Text
	case m.Text:
		return strconv.Quote(value.Text)
	}
	return strconv.FormatInt(value.Number, 10)
}

// maxMagnitude keeps the sum of a column over the most runs within 64 bits.
const maxMagnitude = 90_000_000_000

// value rounds a number to what the column holds.
func (m Metric) value(number *big.Rat) (v Value, fits bool) {
	scaled := round(new(big.Rat).Mul(number, big.NewRat(m.unit(), 1))).Num()
	if v.Number = scaled.Int64(); m.Fractional {
		v.Text = numeral.Exact(big.NewRat(v.Number, millionths))
	}
	return v, scaled.CmpAbs(big.NewInt(maxMagnitude*m.unit())) <= 0
}

// ParseFraction reads a value of a Fractional metric, as its Text has it.
func (m Metric) ParseFraction(text string) (Value, error) {
	if number, err := numeral.Parse(text); err == nil {
		if value, fits := m.value(number); fits && value.Text == text {
			return value, nil
		}
	}
	return Value{}, fmt.Errorf("has %.80q for %s, which is not a decimal of up to six places", text, m.Name)
}

// An ownMetric is one that the study defines: a count of events, an expression, or samples of a time.
type ownMetric struct {
	name string
	yaml string // its canonical form

	count *pattern
	value *expression

	from, to       *pattern
	perFrom, perTo *field // nil if a run is one subject
	repeat         bool

	column int // among the study's Metrics; samples have none
}

func (s *Study) own(name string) *ownMetric {
	if i := slices.IndexFunc(s.ownMetrics, func(m *ownMetric) bool { return m.name == name }); i >= 0 {
		return s.ownMetrics[i]
	}
	return nil
}

// Sampled lists the study's metrics that give samples, rather than a column.
func (s *Study) Sampled() (names []string) {
	for _, m := range s.ownMetrics {
		if m.from != nil {
			names = append(names, m.name)
		}
	}
	return names
}

func (s *Study) isFlag(name string) bool {
	if m := s.own(name); m != nil {
		return m.value != nil && m.value.flag
	}
	return slices.ContainsFunc(s.Scenario.Rubric().Metrics, func(m verdict.Metric) bool { return string(m.Name) == name && m.Kind == verdict.Flag })
}

// OwnColumns describes the columns that the study defines. In Metrics they stand just before the last.
func (s *Study) OwnColumns() (columns []verdict.Metric) {
	for _, m := range s.ownMetrics {
		if m.from != nil {
			continue
		}
		_, definition, _ := strings.Cut(m.yaml[:len(m.yaml)-1], ", ")
		column := verdict.Metric{Name: verdict.MetricName(m.name), Kind: verdict.Count, Meaning: definition, Headline: true}
		if s.isFlag(m.name) {
			column.Kind = verdict.Flag
		}
		columns = append(columns, column)
	}
	return columns
}

func (p *parser) parseMetrics() error {
	n := p.keys["metrics"]
	if n == nil {
		return nil
	}
	items := n.List()
	if len(items) > maxMetrics {
		return n.Errorf("%d metrics are more than the limit of %d", len(items), maxMetrics)
	}
	records := make([]map[string]*node, len(items))
	p.Metrics = slices.Clone(p.Metrics)
	for i, item := range items {
		var err error
		if records[i], err = item.Record("a metric", "name", "count", "value", "from", "to", "per", "repeat"); err != nil {
			return err
		} else if records[i]["name"] == nil {
			return item.Errorf("a metric needs a name")
		}
		if p.catalogue.recorded { // a bundle lists these columns with the scenario's
			p.Metrics = slices.DeleteFunc(p.Metrics, func(m Metric) bool { return m.Name == records[i]["name"].Text })
		}
	}
	for i, item := range items {
		m, err := p.parseMetric(item, records[i])
		if err != nil {
			return err
		}
		if p.ownMetrics = append(p.ownMetrics, m); m.from == nil {
			fractional := m.value != nil && !m.value.whole
			m.column = max(len(p.Metrics)-1, 0)
			p.Metrics = slices.Insert(p.Metrics, m.column, Metric{Name: m.name, Text: fractional, Fractional: fractional})
		}
	}
	return nil
}

func (p *parser) parseMetric(n *node, record map[string]*node) (m *ownMetric, err error) {
	m = new(ownMetric)
	if m.name, err = p.parseMetricName(record["name"]); err != nil {
		return nil, err
	}
	fields := []string{"name: " + scalarYAML(m.name)}
	switch {
	case record["count"] != nil && len(record) == 2:
		if m.count, err = p.parsePattern(record["count"], "count"); err != nil {
			return nil, err
		}
		fields = append(fields, "count: "+m.count.yaml())
	case record["value"] != nil && len(record) == 2:
		source, err := record["value"].Scalar("value")
		if err != nil {
			return nil, err
		}
		source = strings.Join(strings.Fields(source), " ")
		compiled, err := p.compile(source)
		if err != nil {
			return nil, record["value"].Errorf("the value of %s: %v", m.name, err)
		}
		m.value, fields = &compiled, append(fields, "value: "+scalarYAML(source))
	case record["from"] != nil && record["to"] != nil && record["count"] == nil && record["value"] == nil:
		if err := p.parseSampled(m, record); err != nil {
			return nil, err
		}
		fields = append(fields, m.sampledYAML()...)
	default:
		return nil, n.Errorf("a metric has exactly one of: count; value; from and to, perhaps with per and repeat")
	}
	m.yaml = mappingYAML(fields)
	return m, nil
}

func (p *parser) parseMetricName(n *node) (string, error) {
	text, err := n.Name("a metric's name")
	name := yamltree.Fold(text)
	taken := slices.Concat(namesOf(p.Metrics, func(m Metric) string { return m.Name }), p.Sampled(), p.axisNames(), []string{"run", seedColumn, "trace_digest"})
	switch {
	case err != nil:
		return "", err
	case !paramName.MatchString(name):
		return "", n.Errorf("%.80q cannot name a metric: use a letter, and then letters, digits and _", text)
	case yamltree.IndexFolded(taken, name) >= 0:
		return "", n.Errorf("%q cannot name a metric, since a column or another metric has that name", name)
	}
	return name, nil
}

func (s *Study) parseSampled(m *ownMetric, record map[string]*node) (err error) {
	if m.from, err = s.parsePattern(record["from"], "from"); err != nil {
		return err
	}
	if m.to, err = s.parsePattern(record["to"], "to"); err != nil {
		return err
	}
	if n := record["repeat"]; n != nil {
		if m.repeat, err = parseBool(n, "repeat"); err != nil {
			return err
		}
	}
	per := record["per"]
	if per == nil {
		return nil
	}
	ends := map[string]*node{"from": per, "to": per}
	if per.Kind == yaml.MappingNode {
		if ends, err = per.Record("per", "from", "to"); err != nil {
			return err
		} else if len(ends) != 2 {
			return per.Errorf("per is a field of both events, or one of each, as in {from: coordinator, to: actor}")
		}
	}
	m.perFrom, m.perTo = new(field), new(field)
	if *m.perFrom, err = m.from.parseField(ends["from"]); err != nil {
		return err
	}
	*m.perTo, err = m.to.parseField(ends["to"])
	return err
}

func (m *ownMetric) sampledYAML() []string {
	fields := []string{"from: " + m.from.yaml(), "to: " + m.to.yaml()}
	switch {
	case m.perFrom == nil:
	case m.perFrom.name == m.perTo.name:
		fields = append(fields, "per: "+scalarYAML(m.perFrom.name))
	default:
		fields = append(fields, "per: "+mappingYAML([]string{"from: " + scalarYAML(m.perFrom.name), "to: " + scalarYAML(m.perTo.name)}))
	}
	if m.repeat {
		fields = append(fields, "repeat: true")
	}
	return fields
}
