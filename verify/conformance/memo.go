package conformance

import (
	"encoding/binary"
	"reflect"

	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/internal/refinement"
)

// Runs repeat the same values and steps, so a model makes each value, and asks about each step, once.

// maxMapEntries is the size of the largest map that is remembered. Its entries come in
// any order, and a larger one would seldom have the same key twice.
const maxMapEntries = 8

// variable returns the value of a variable's field.
func (m *model) variable(at int, field reflect.Value) (tla.Value, error) {
	key, keyed := appendKey(binary.AppendUvarint(m.key[:0], uint64(at)), field)
	m.key = key
	if value, known := m.values[string(key)]; keyed && known {
		return value, nil
	}
	value, err := m.valueOf(field)
	if keyed && err == nil {
		m.values[string(key)] = value
	}
	return value, err
}

// appendKey writes a value so that no other of its type has the same bytes, if it can.
func appendKey(key []byte, v reflect.Value) (_ []byte, keyed bool) {
	keyed = true
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		key = append(key, 1)
	case kind == reflect.Bool:
		key = append(key, 0)
	case v.CanInt():
		key = binary.AppendVarint(key, v.Int())
	case v.CanUint():
		key = binary.AppendUvarint(key, v.Uint())
	case kind == reflect.String:
		key = append(binary.AppendUvarint(key, uint64(v.Len())), v.String()...)
	case kind == reflect.Slice, kind == reflect.Array:
		key = binary.AppendUvarint(key, uint64(v.Len()))
		for i := 0; keyed && i < v.Len(); i++ {
			key, keyed = appendKey(key, v.Index(i))
		}
	case kind == reflect.Map && v.Len() <= maxMapEntries:
		key = append(key, byte(v.Len()))
		for entries := v.MapRange(); keyed && entries.Next(); {
			if key, keyed = appendKey(key, entries.Key()); keyed {
				key, keyed = appendKey(key, entries.Value())
			}
		}
	case kind == reflect.Struct:
		for i := 0; keyed && i < v.NumField(); i++ {
			if field := v.Field(i); field.CanInterface() {
				key, keyed = appendKey(key, field)
			}
		}
	default:
		keyed = false
	}
	return key, keyed
}

// ask returns what the spec says of a step.
func (m *model) ask(spec string, from, to tla.State) (refinement.Answer, error) {
	m.key = m.key[:0]
	for i := range from {
		m.key = binary.AppendUvarint(binary.AppendUvarint(m.key, uint64(from[i])), uint64(to[i]))
	}
	if answer, known := m.answers[string(m.key)]; known {
		return answer, nil
	}
	answer, err := refinement.Ask(spec, m.Model, from, to)
	if err == nil {
		m.answers[string(m.key)] = answer
	}
	return answer, err
}
