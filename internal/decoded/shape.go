package decoded

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
)

// A detacher turns a shallow copy into a deep one. It is nil for a type of which they are the same.
type detacher func(reflect.Value)

// A shape says how to copy the decoded values of a type.
type shape struct {
	// plain is false if a copy might differ from a second decoding, so that none is remembered.
	plain  bool
	detach detacher
}

var shapes sync.Map // of reflect.Type to shape

func shapeOf(t reflect.Type) shape {
	known, found := shapes.Load(t)
	if !found {
		known, _ = shapes.LoadOrStore(t, shapeWithin(nil, t))
	}
	return known.(shape)
}

// decodesItself reports whether decoding runs a type's own code. An array of bytes, such as a digest, is taken to be only parsed.
func decodesItself(t reflect.Type) bool {
	pointer, bytes := reflect.PointerTo(t), t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Uint8
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || !bytes && pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func shapeWithin(outer []reflect.Type, t reflect.Type) shape {
	if slices.Contains(outer, t) || decodesItself(t) {
		return shape{}
	}
	outer = append(outer, t)
	switch t.Kind() {
	case reflect.Interface:
		return shape{}
	case reflect.Struct:
		return structShape(outer, t)
	case reflect.Array:
		element := shapeWithin(outer, t.Elem())
		return shape{element.plain, element.detach.each()}
	case reflect.Pointer:
		element := shapeWithin(outer, t.Elem())
		return shape{element.plain, element.detach.inPointer}
	case reflect.Slice:
		element := shapeWithin(outer, t.Elem())
		return shape{element.plain, element.detach.each().inSlice}
	case reflect.Map:
		element := shapeWithin(outer, t.Elem())
		return shape{element.plain && shapeWithin(outer, t.Key()).plain, element.detach.inMap}
	default:
		return shape{plain: true}
	}
}

func structShape(outer []reflect.Type, t reflect.Type) shape {
	type field struct {
		index  int
		detach detacher
	}
	var fields []field
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() || f.Anonymous { // decoding leaves the others zero
			inner := shapeWithin(outer, f.Type)
			if !inner.plain {
				return shape{}
			} else if inner.detach != nil {
				fields = append(fields, field{i, inner.detach})
			}
		}
	}
	if fields == nil {
		return shape{plain: true}
	}
	return shape{true, func(v reflect.Value) {
		for _, f := range fields {
			f.detach(v.Field(f.index))
		}
	}}
}

func (d detacher) apply(v reflect.Value) {
	if d != nil {
		d(v)
	}
}

func (d detacher) each() detacher {
	if d == nil {
		return nil
	}
	return func(list reflect.Value) {
		for i := range list.Len() {
			d(list.Index(i))
		}
	}
}

func (d detacher) inPointer(v reflect.Value) {
	if !v.IsNil() {
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		d.apply(own.Elem())
		v.Set(own)
	}
}

func (d detacher) inSlice(v reflect.Value) {
	if v.Cap() > 0 {
		own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(own, v)
		d.apply(own)
		v.Set(own)
	}
}

func (d detacher) inMap(v reflect.Value) {
	if v.IsNil() {
		return
	}
	own, element := reflect.MakeMapWithSize(v.Type(), v.Len()), reflect.New(v.Type().Elem()).Elem()
	for entries := v.MapRange(); entries.Next(); {
		element.SetIterValue(entries)
		d.apply(element)
		own.SetMapIndex(entries.Key(), element)
	}
	v.Set(own)
}
