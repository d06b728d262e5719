package study

import (
	"cmp"
	"encoding"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/sim/trace"
)

// A field is one value of an event, under the name that it has in a stored trace.
type field struct {
	name    string
	index   []int // in the body; nil for the actor and the time
	numeric bool
	boolean bool
}

const (
	kindKey    = "kind"
	actorField = "actor"
	timeField  = "t"
	notKey     = "not"
)

// EventFields lists the fields by which a study's metrics can match and pair events of one kind.
func EventFields(body trace.Body) []string {
	return namesOf(fieldsOf(body), func(f field) string { return f.name })
}

func fieldsOf(body trace.Body) []field {
	return appendFields([]field{{name: timeField, numeric: true}, {name: actorField}}, reflect.TypeOf(body).Elem(), "", nil)
}

// appendFields adds the single values of a struct, with dots in the names of nested ones.
func appendFields(fields []field, t reflect.Type, prefix string, index []int) []field {
	const deepest = 4
	for member := range t.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		f, inner := field{name: prefix + cmp.Or(name, member.Name), index: slices.Concat(index, member.Index)}, member.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch zero := reflect.Zero(inner); {
		case name == "-" || !member.IsExported() && !member.Anonymous:
		case inner.Implements(reflect.TypeFor[encoding.TextMarshaler]()) || inner.Kind() == reflect.String:
			fields = append(fields, f)
		case zero.CanInt() || zero.CanUint() || inner.Kind() == reflect.Bool:
			f.boolean = inner.Kind() == reflect.Bool
			f.numeric = !f.boolean
			fields = append(fields, f)
		case inner.Kind() != reflect.Struct || len(index) == deepest:
		case member.Anonymous && name == "":
			fields = appendFields(fields, inner, prefix, f.index)
		default:
			fields = appendFields(fields, inner, f.name+".", f.index)
		}
	}
	return fields
}

// text returns the field as a trace spells it. A digest or a name that is not set is empty.
func (f field) text(event *trace.Event) string {
	if f.index == nil && f.numeric {
		return strconv.FormatInt(int64(event.Time), 10)
	} else if f.index == nil {
		return string(event.Actor)
	}
	value, err := reflect.ValueOf(event.Body).Elem().FieldByIndexErr(f.index)
	if value = reflect.Indirect(value); err != nil || !value.IsValid() {
		return ""
	}
	switch {
	case f.boolean:
		return strconv.FormatBool(value.Bool())
	case f.numeric && value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	case f.numeric:
		return strconv.FormatUint(value.Uint(), 10)
	case value.Kind() == reflect.String:
		return value.String()
	case value.Kind() == reflect.Array && value.IsZero():
		return ""
	}
	marshaler, _ := reflect.TypeAssert[encoding.TextMarshaler](value)
	text, _ := marshaler.MarshalText() // the trace was written with it
	return string(text)
}

// A pattern matches the events of one kind that pass all its conditions.
type pattern struct {
	kind       trace.Kind
	fields     []field // nil if the scenario's code is in another program
	conditions []condition
}

// A condition wants a field to have one of some values, or none of them.
type condition struct {
	field
	negated bool
	values  []string
	spans   [][2]int64 // the values, for a number
}

func (p *pattern) matches(event *trace.Event) bool {
	return event.Body.Kind() == p.kind && !slices.ContainsFunc(p.conditions, func(c condition) bool { return c.among(c.text(event)) == c.negated })
}

func (c condition) among(text string) bool {
	if !c.numeric {
		return slices.ContainsFunc(c.values, func(value string) bool { return strings.EqualFold(value, text) })
	}
	number, err := strconv.ParseInt(text, 10, 64)
	return err == nil && slices.ContainsFunc(c.spans, func(span [2]int64) bool { return span[0] <= number && number <= span[1] })
}

func (s *Study) parsePattern(n *node, what string) (*pattern, error) {
	given := []yamltree.Field{{Key: &node{Text: kindKey}, Value: n}}
	if n.Kind == yaml.MappingNode {
		given = n.Fields
	}
	at := slices.IndexFunc(given, func(f yamltree.Field) bool { return yamltree.Fold(f.Key.Text) == kindKey })
	if at < 0 {
		return nil, n.Errorf("%s needs the kind of an event, as in {kind: seal}; `morphsim list %s` shows the events", what, s.Scenario.Name)
	}
	bodies := s.Scenario.Events.WithCommon()
	kinds := namesOf(bodies, func(body trace.Body) string { return string(body.Kind()) })
	kind, err := given[at].Value.Choice("kind of event", kinds)
	if err != nil {
		return nil, err
	}
	p, body := &pattern{kind: trace.Kind(kind)}, bodies[slices.Index(kinds, kind)]
	if _, opaque := body.(*trace.Opaque); !opaque {
		p.fields = fieldsOf(body)
	}
	for _, f := range slices.Delete(slices.Clone(given), at, at+1) {
		c, err := p.parseCondition(f.Key, f.Value)
		if err != nil {
			return nil, err
		}
		p.conditions = append(p.conditions, c)
	}
	slices.SortFunc(p.conditions, func(a, b condition) int { return strings.Compare(a.name, b.name) })
	return p, nil
}

func (p *pattern) parseField(n *node) (field, error) {
	if p.fields == nil {
		name, err := n.Name("a field")
		return field{name: name}, err
	}
	names := namesOf(p.fields, func(f field) string { return f.name })
	name, err := n.Choice("field of "+string(p.kind), names)
	if err != nil {
		return field{}, err
	}
	return p.fields[slices.Index(names, name)], nil
}

func (p *pattern) parseCondition(key, n *node) (c condition, err error) {
	if c.field, err = p.parseField(key); err != nil {
		return c, err
	}
	if c.negated = n.Kind == yaml.MappingNode; c.negated {
		record, err := n.Record(c.name, notKey)
		if err != nil || record[notKey] == nil {
			return c, cmp.Or(err, n.Errorf("%s takes a value, a list, or {not: ...}", c.name))
		}
		n = record[notKey]
	}
	err = readNames(n, c.name, func(at *node, value string) (err error) {
		if c.boolean {
			var set bool
			set, err = parseBool(at, c.name)
			value = strconv.FormatBool(set)
		} else if c.numeric {
			var span [2]int64
			numbers, err := parseSpan(value)
			if err == nil {
				span[0], span[1], err = numbers.Whole(math.MinInt64, math.MaxInt64)
			}
			if err != nil {
				return at.Errorf("%s: %v", c.name, err)
			}
			c.spans = append(c.spans, span)
		}
		c.values = append(c.values, value)
		return err
	})
	return c, err
}

func parseBool(n *node, what string) (bool, error) {
	word, err := n.Choice("value of "+what, []string{"true", "false", "yes", "no", "on", "off"})
	return word == "true" || word == "yes" || word == "on", err
}

func (p *pattern) yaml() string {
	fields := []string{kindKey + ": " + scalarYAML(string(p.kind))}
	for _, c := range p.conditions {
		values := valuesYAML(c.values)
		if c.negated {
			values = mappingYAML([]string{notKey + ": " + values})
		}
		fields = append(fields, scalarYAML(c.name)+": "+values)
	}
	return mappingYAML(fields)
}
