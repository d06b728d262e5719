package trace

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Check reports a kind whose events would not read back from a stored trace as they
// were recorded. A judge would then see more in a fresh run than in a stored one.
func (k Kinds) Check() error {
	for i, body := range k {
		t := reflect.TypeOf(body)
		if t == nil || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
			return fmt.Errorf("an event is a pointer to a struct, and %T is not", body)
		}
		same := func(other Body) bool { return other.Kind() == body.Kind() && reflect.TypeOf(other) != t }
		if body.Kind() == "" || slices.ContainsFunc(k[:i], same) || slices.ContainsFunc(engineKinds, same) {
			return fmt.Errorf("the event %T needs a kind of its own, and %q is not", body, body.Kind())
		}
		if err := checkFields(t.Elem(), map[string]bool{"t": true, "actor": true, "kind": true}, map[reflect.Type]bool{}); err != nil {
			return fmt.Errorf("the event %T cannot be stored: %w", body, err)
		}
	}
	return nil
}

// checkFields adds a struct's keys to those that are taken, in lower case as encoding/json matches them.
func checkFields(t reflect.Type, taken map[string]bool, seen map[reflect.Type]bool) error {
	for field := range t.Fields() {
		tag := field.Tag.Get("json")
		name, _, _ := strings.Cut(tag, ",")
		key, inner := strings.ToLower(cmp.Or(name, field.Name)), field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		var err error
		switch {
		case field.Anonymous && name == "" && inner.Kind() == reflect.Struct:
			err = checkFields(inner, taken, seen)
		case !field.IsExported() || tag == "-":
			err = errors.New("JSON leaves it out")
		case taken[key]:
			err = fmt.Errorf("its key %q is taken", key)
		default:
			taken[key], err = true, checkValue(field.Type, seen)
		}
		if err != nil {
			return fmt.Errorf("field %s: %w", field.Name, err)
		}
	}
	return nil
}

func checkValue(t reflect.Type, seen map[reflect.Type]bool) error {
	reads := reflect.PointerTo(t)
	if seen[t] || reads.Implements(reflect.TypeFor[json.Unmarshaler]()) || reads.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return nil
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return checkValue(t.Elem(), seen)
	case reflect.Struct:
		return checkFields(t, map[string]bool{}, seen)
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return fmt.Errorf("JSON cannot restore a %s", t)
	default:
		return nil
	}
}
