package sim

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/morphsim/morphsim/sim/trace"
)

// A Bendable is a point at which values of one type are offered to Bend.
type Bendable[T any] struct {
	*Shape
	allows func(before, after *T) bool
}

// NewBendable declares a point, which rules name by their key what. Every exported
// field can be bent, at any depth, through pointers, lists and maps. Left alone, and
// shared with the original, are fields tagged `json:"-"`, floats, interfaces,
// functions, and what lies more than twice inside its own type.
func NewBendable[T any](what trace.What) Bendable[T] {
	return Bendable[T]{Shape: newShape(Shape{what: what}, reflect.TypeFor[T]())}
}

// Except returns the point with some fields kept out, and all that is in them. They
// are named without positions. A name that the type lacks is a programmer's error.
func (b Bendable[T]) Except(fields ...string) Bendable[T] {
	for _, name := range fields {
		b.mustHave(name)
	}
	shape := *b.Shape
	shape.except = slices.Concat(shape.except, fields)
	return Bendable[T]{newShape(shape, reflect.TypeFor[T]()), b.allows}
}

// Values returns the point with values that a field of text or a number can be Set
// to, such as the words of a closed vocabulary, or the numbers around a limit.
func (b Bendable[T]) Values(field string, values ...string) Bendable[T] {
	shape := *b.Shape
	shape.values = slices.Clone(shape.values)
	for _, text := range values {
		if !parsed(b.mustHave(field).typ, text).IsValid() {
			panic(fmt.Sprintf("sim: the %s of a %s cannot be set to %q", field, b.what, text))
		}
		shape.values = append(shape.values, Bending{Field: field, How: Set, With: text})
	}
	return Bendable[T]{&shape, b.allows}
}

// Where returns the point with only the bends that a function allows, in place of any
// function before. It keeps out the lies that nobody could see through, which are broken
// assumptions. It is cheap enough to call for each run.
func (b Bendable[T]) Where(allows func(before, after *T) bool) Bendable[T] {
	return Bendable[T]{b.Shape, allows}
}

// A Shape is the fields that can be bent at one point.
type Shape struct {
	what   trace.What
	except []string
	values []Bending
	root   *field
	fields []*field // outer ones first
}

// A field is one part of a type. The elements of a list have the list's name.
type field struct {
	name, last string // the path without positions, and its last part
	typ        reflect.Type
	index      int // in its struct
	inner      []*field
	element    bool // of a list or a map
	whole      bool // nothing in it is kept out
}

func newShape(s Shape, t reflect.Type) *Shape {
	s.fields, s.root = nil, &field{typ: t}
	if pointee(t).Kind() != reflect.Struct {
		s.root.name, s.root.last = "value", "value"
	}
	s.describe(s.root, nil)
	return &s
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// describe adds a field and what is in it, unless it is left alone.
func (s *Shape) describe(f *field, outer []reflect.Type) bool {
	t := pointee(f.typ)
	again := slices.Index(outer, t)
	if classOf(t) == unbent || slices.Contains(s.except, f.name) || again >= 0 && slices.Contains(outer[again+1:], t) {
		return false
	}
	f.whole = !slices.ContainsFunc(s.except, func(name string) bool { return within(name, f.name) })
	if f.last != "" || f.element {
		s.fields = append(s.fields, f)
	}
	var inner []*field
	switch classOf(t) {
	case aRecord:
		inner = members(f.name, t)
	case aList:
		inner = []*field{{name: f.name, typ: t.Elem(), element: true}}
	default:
	}
	for _, in := range inner {
		if s.describe(in, append(outer, t)) {
			f.inner = append(f.inner, in)
		}
	}
	return true
}

func members(of string, t reflect.Type) (fields []*field) {
	for member := range t.Fields() {
		tag, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if tag == "" && (!member.Anonymous || pointee(member.Type).Kind() != reflect.Struct) {
			tag = snakeCase(member.Name)
		}
		if tag = strings.ToLower(tag); member.IsExported() && tag != "-" {
			fields = append(fields, &field{name: joined(of, tag), last: tag, typ: member.Type, index: member.Index[0]})
		}
	}
	return fields
}

func snakeCase(name string) string {
	var text strings.Builder
	before := 'A'
	for _, letter := range name {
		if unicode.IsUpper(letter) && unicode.IsLower(before) {
			text.WriteByte('_')
		}
		text.WriteRune(letter)
		before = letter
	}
	return text.String()
}

func joined(outer, inner string) string { return strings.Trim(outer+"."+inner, ".") }

func within(name, outer string) bool { return strings.HasPrefix(name+".", outer+".") }

// Unplaced returns the path of a field without its positions: "plan.units" for "plan.2.units".
func Unplaced(path string) string {
	if !strings.ContainsAny(path, "0123456789") {
		return path
	}
	return strings.Join(slices.DeleteFunc(strings.Split(path, "."), func(part string) bool {
		_, err := strconv.ParseUint(part, 10, 31)
		return err == nil
	}), ".")
}

func (s *Shape) mustHave(name string) *field {
	for _, f := range slices.Backward(s.fields) {
		if f.name == name {
			return f
		}
	}
	panic(fmt.Sprintf("sim: a %s has no field %q to bend", s.what, name))
}

// What returns the name of the point.
func (s *Shape) What() trace.What { return s.what }

// Fields lists the fields that can be bent, without positions.
func (s *Shape) Fields() []string {
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	return slices.Compact(names)
}

// A place is a field where it lies in one value.
type place struct {
	field *field
	path  string
	steps []int // from the root: which inner field of a struct, or which element
	value reflect.Value
}

func (s *Shape) places(value reflect.Value) []place {
	return place{field: s.root, path: s.root.name, value: value}.appendTo(nil)
}

func (p place) appendTo(places []place) []place {
	if p.field.last != "" || p.field.element {
		places = append(places, p)
	}
	v := reflect.Indirect(p.value)
	if !v.IsValid() {
		return places
	}
	for i, f := range p.field.inner {
		if !f.element {
			places = place{f, joined(p.path, f.last), append(slices.Clip(p.steps), i), v.Field(f.index)}.appendTo(places)
			continue
		}
		for i, element := range elements(v) {
			places = place{f, joined(p.path, strconv.Itoa(i)), append(slices.Clip(p.steps), i), element}.appendTo(places)
		}
	}
	return places
}

// elements lists those of a list, or those of a map in the order of its keys.
func elements(v reflect.Value) (list []reflect.Value) {
	if v.Kind() == reflect.Map {
		for _, key := range sortedKeys(v) {
			list = append(list, v.MapIndex(key))
		}
		return list
	}
	for i := range v.Len() {
		list = append(list, v.Index(i))
	}
	return list
}

func sortedKeys(v reflect.Value) []reflect.Value {
	return slices.SortedFunc(slices.Values(v.MapKeys()), func(a, b reflect.Value) int {
		return cmp.Compare(fmt.Sprintf("%#v", a), fmt.Sprintf("%#v", b))
	})
}

// rebuilt returns a deep copy of a value, with a change, if any, made at the end of some steps.
func (f *field) rebuilt(v reflect.Value, steps []int, c *change) reflect.Value {
	if c != nil && len(steps) == 0 {
		return f.rebuilt(c.to, nil, nil)
	}
	made := reflect.New(v.Type()).Elem()
	made.Set(v)
	switch inner := reflect.Indirect(made); {
	case c == nil && v.IsZero():
	case v.Kind() == reflect.Pointer:
		made.Set(f.rebuilt(inner, steps, c).Addr())
	case classOf(v.Type()) == aRecord:
		for i, in := range f.inner {
			inner.Field(in.index).Set(in.rebuiltAt(i, v.Field(in.index), steps, c))
		}
	case len(f.inner) > 0:
		f.inner[0].rebuildElements(made, steps, c)
	case v.Kind() == reflect.Slice:
		made.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
	}
	return made
}

func (f *field) rebuiltAt(position int, v reflect.Value, steps []int, c *change) reflect.Value {
	if c != nil && steps[0] == position {
		return f.rebuilt(v, steps[1:], c)
	}
	return f.rebuilt(v, nil, nil)
}

func (f *field) rebuildElements(list reflect.Value, steps []int, c *change) {
	items, at, how := elements(list), -1, Way("")
	for i := range items {
		items[i] = f.rebuiltAt(i, items[i], steps, c)
	}
	if c != nil && len(steps) == 1 {
		at, how = steps[0], c.How
	}
	if list.Kind() == reflect.Map {
		keys := sortedKeys(list)
		list.Set(reflect.MakeMap(list.Type()))
		for i, key := range keys {
			if i != at || how != Omit {
				list.SetMapIndex(key, items[i])
			}
		}
		return
	}
	switch how {
	case Omit:
		items = slices.Delete(items, at, at+1)
	case Repeat:
		items = slices.Insert(items, at, f.rebuilt(items[at], nil, nil))
	case Swap:
		items[at-1], items[at] = items[at], items[at-1]
	default:
	}
	if list.Kind() == reflect.Slice {
		list.Set(reflect.MakeSlice(list.Type(), len(items), len(items)))
	}
	for i, item := range items {
		list.Index(i).Set(item)
	}
}
