package conformance

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
)

// runsOfAModel bounds the memory of a compiled spec, which keeps every value that it has seen.
const runsOfAModel = 10_000

// A model is a compiled spec, with the field of the mapping's state for each variable.
type model struct {
	*tla.Model
	fields []int
	runs   int

	values  map[string]tla.Value
	answers map[string]refinement.Answer
	key     []byte
}

func compile[S any](source tla.Source, library tla.Library, config string) (*model, error) {
	compiled, err := tla.Compile(tla.Files{Spec: source, Library: library, Config: tla.Source{Name: "the mapping's Config", Text: config}})
	if err != nil {
		return nil, err
	}
	state, variables := reflect.TypeFor[S](), compiled.Variables()
	if state.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a mapping's state is a struct, and %s is not", state)
	}
	m := &model{Model: compiled, fields: slices.Repeat([]int{-1}, len(variables)), values: map[string]tla.Value{}, answers: map[string]refinement.Answer{}}
	for field := range state.Fields() {
		at := slices.Index(variables, keyOf(field))
		if at < 0 {
			at = slices.IndexFunc(variables, func(name string) bool { return strings.EqualFold(name, keyOf(field)) })
		}
		if field.IsExported() && (at < 0 || m.fields[at] >= 0) {
			return nil, fmt.Errorf("the field %s of %s has no variable of its own among %v", field.Name, state, variables)
		} else if field.IsExported() {
			m.fields[at] = field.Index[0]
		}
	}
	if at := slices.Index(m.fields, -1); at >= 0 {
		return nil, fmt.Errorf("%s has no exported field for the variable %s", state, variables[at])
	}
	return m, nil
}

func keyOf(field reflect.StructField) string {
	return cmp.Or(field.Tag.Get("tla"), strings.ToLower(field.Name[:1])+field.Name[1:])
}

func stateOf[S any](m *model, state *S) (values tla.State, err error) {
	fields := reflect.ValueOf(state).Elem()
	values = make(tla.State, len(m.fields))
	for i, field := range m.fields {
		if values[i], err = m.variable(i, fields.Field(field)); err != nil {
			return nil, fmt.Errorf("the field %s: %w", fields.Type().Field(field).Name, err)
		}
	}
	return values, nil
}

var setType, stringerType = reflect.TypeFor[interface{ isSet() }](), reflect.TypeFor[Stringer]()

func (m *model) valueOf(v reflect.Value) (_ tla.Value, err error) {
	var keys, items []tla.Value
	add := func(to *[]tla.Value, part reflect.Value) {
		value, partErr := m.valueOf(part)
		*to, err = append(*to, value), cmp.Or(err, partErr)
	}
	switch kind := v.Kind(); {
	case v.Type().Implements(stringerType):
		return m.String(v.Interface().(Stringer).TLAString()), nil
	case kind == reflect.Bool:
		return tla.Bool(v.Bool()), nil
	case v.CanInt() && v.Int() == int64(int32(v.Int())):
		return tla.Int(int32(v.Int())), nil
	case v.CanUint() && v.Uint() <= math.MaxInt32:
		return tla.Int(int32(v.Uint())), nil
	case v.CanInt() || v.CanUint():
		return 0, fmt.Errorf("%v is outside the 32 bits of a model's integers", v)
	case v.Type() == reflect.TypeFor[ModelValue]():
		return m.ModelValue(v.String()), nil
	case kind == reflect.String:
		return m.String(v.String()), nil
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range v.Len() {
			add(&items, v.Index(i))
		}
		return orNone(err, func() tla.Value { return m.Tuple(items...) })
	case kind == reflect.Map && v.Type().Implements(setType):
		for element, in := range v.Seq2() {
			if in.Bool() {
				add(&items, element)
			}
		}
		return orNone(err, func() tla.Value { return m.Set(items...) })
	case kind == reflect.Map:
		for key, item := range v.Seq2() {
			add(&keys, key)
			add(&items, item)
		}
	case kind == reflect.Struct:
		for field, item := range v.Fields() {
			if field.IsExported() {
				keys = append(keys, m.String(keyOf(field)))
				add(&items, item)
			}
		}
	default:
		return 0, fmt.Errorf("a %s has no TLA+ form", v.Type())
	}
	return orNone(err, func() tla.Value { return m.Function(keys, items) })
}

func orNone(err error, build func() tla.Value) (tla.Value, error) {
	if err != nil {
		return 0, err
	}
	return build(), nil
}
