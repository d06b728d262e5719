package sim

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A class is a family of types that are bent alike.
type class uint8

const (
	unbent class = iota
	aTruth
	aNumber
	aText
	someBytes
	aRecord
	aList
)

func classOf(t reflect.Type) class {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return aTruth
	case reflect.Int <= kind && kind <= reflect.Uint64:
		return aNumber
	case kind == reflect.String:
		return aText
	case kind == reflect.Struct:
		return aRecord
	case (kind == reflect.Slice || kind == reflect.Array) && t.Elem() == reflect.TypeFor[byte]():
		return someBytes
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map && classOf(t.Key()) != unbent:
		return aList
	}
	return unbent
}

// furthestBack is how many different earlier values Another can reach, among the latest lookBack offers of a type.
const furthestBack, lookBack = 8, 64

// ways lists those that can apply to a field.
func (s *Shape) ways(f *field) (ways []Way) {
	switch classOf(pointee(f.typ)) {
	case aTruth:
		ways = []Way{Flip}
	case aNumber:
		ways = []Way{More, Less, Most, Least, Flip}
	case aText, someBytes:
		ways = []Way{More, Less, Flip}
	default:
	}
	if f.element {
		switch pointee(s.fields[slices.Index(s.fields, f)-1].typ).Kind() {
		case reflect.Slice:
			ways = append(ways, Omit, Repeat, Swap)
		case reflect.Map:
			ways = append(ways, Omit)
		default:
			ways = append(ways, Swap)
		}
	}
	// A nil in a list is no message that a peer could send, and would only make its reader panic.
	if f.whole && (!f.element || f.typ.Kind() != reflect.Pointer) {
		ways = append(ways, Zero)
	}
	if f.whole {
		ways = append(ways, Another)
	}
	if f.whole && len(s.siblings(f)) > 0 {
		ways = append(ways, Same)
	}
	if len(s.listed(f)) > 0 {
		ways = append(ways, Set)
	}
	return ways
}

// siblings names the fields of f's type. One in a list is its own sibling.
func (s *Shape) siblings(f *field) (names []string) {
	inList := slices.ContainsFunc(s.fields, func(outer *field) bool { return outer.element && within(f.name, outer.name) })
	for _, other := range s.fields {
		if other.typ == f.typ && (other != f || inList) {
			names = append(names, other.name)
		}
	}
	return names
}

func (s *Shape) listed(f *field) (values []string) {
	for _, listed := range s.values {
		if listed.Field == f.name && parsed(f.typ, listed.With).IsValid() {
			values = append(values, listed.With)
		}
	}
	return values
}

// Check reports why a rule's bending could never fire at this point.
func (s *Shape) Check(b Bending) error {
	fields := slices.DeleteFunc(slices.Clone(s.fields), func(f *field) bool { return b.Field != "" && f.name != b.Field && !s.placed(f, b.Field) })
	if len(fields) == 0 {
		return fmt.Errorf("a %s has no field %q; valid choices: %s", s.what, b.Field, strings.Join(s.Fields(), ", "))
	}
	var ways, withs []string
	for _, f := range fields {
		for _, way := range s.ways(f) {
			if ways = append(ways, string(way)); way == b.How || b.How == "" {
				choices, fits := s.withs(f, b)
				if withs = append(withs, choices...); fits {
					return nil
				}
			}
		}
	}
	subject := strings.TrimSpace(string(s.what) + " " + b.Field)
	if !slices.Contains(ways, string(b.How)) {
		return fmt.Errorf("%s cannot be bent by %q; valid choices for \"how\": %s", subject, b.How, eachOnce(ways))
	}
	return fmt.Errorf("%s cannot be bent by %s with %q; valid choices for \"with\": %s", subject, b.How, b.With, eachOnce(withs))
}

// withs lists what a field can be bent with in one way, and reports whether b asks for one of those, or for none.
func (s *Shape) withs(f *field, b Bending) (choices []string, fits bool) {
	switch b.How {
	case Same:
		choices = s.siblings(f)
		fits = slices.ContainsFunc(s.fields, func(other *field) bool { return other.typ == f.typ && s.placed(other, b.With) })
	case Set:
		choices = s.listed(f)
	case Another:
		for back := range furthestBack {
			choices = append(choices, strconv.Itoa(back+1))
		}
	default:
	}
	return choices, fits || b.With == "" || slices.ContainsFunc(choices, func(with string) bool { return strings.EqualFold(with, b.With) })
}

// placed reports whether a path names f with a position in each list that it lies in.
func (s *Shape) placed(f *field, path string) bool {
	at := s.root
	if at.name != "" {
		at = &field{inner: []*field{at}}
	}
	for part := range strings.SplitSeq(path, ".") {
		if at = at.step(part); at == nil {
			return false
		}
	}
	return at == f
}

func (f *field) step(part string) *field {
	position, err := strconv.ParseUint(part, 10, 31)
	for _, in := range f.inner {
		switch {
		case in.element && err == nil && strconv.FormatUint(position, 10) == part, in.last == part && part != "":
			return in
		case in.last == "" && !in.element && in.step(part) != nil: // an embedded struct
			return in.step(part)
		}
	}
	return nil
}

func eachOnce(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}

// A change is a Bending worked out for one value.
type change struct {
	Bending
	at place
	to reflect.Value
}

// changes lists those of one place that make a difference, and that a rule allows.
func (b *bender) changes(at place, want Bending) (changes []change) {
	for _, way := range b.shape.ways(at.field) {
		if want.How != "" && want.How != way {
			continue
		}
		add := func(with string, to reflect.Value) {
			wanted := want.With == "" || strings.EqualFold(want.With, with) || way == Same && want.With == Unplaced(with)
			if wanted && to.IsValid() && (way == Omit || way == Repeat || way == Swap || !equal(to, at.value)) {
				changes = append(changes, change{Bending{Field: at.path, How: way, With: with}, at, to})
			}
		}
		b.offer(at, way, add)
	}
	return changes
}

func (b *bender) offer(at place, way Way, add func(with string, to reflect.Value)) {
	switch way {
	case Omit, Repeat:
		add("", at.value)
	case Swap:
		last := len(at.steps) - 1
		before := append(slices.Clone(at.steps[:last]), at.steps[last]-1)
		if slices.ContainsFunc(b.places, func(p place) bool { return slices.Equal(p.steps, before) && !equal(p.value, at.value) }) {
			add("", at.value)
		}
	case Zero:
		add("", reflect.Zero(at.field.typ))
	case Same:
		for _, other := range b.places {
			if other.field.typ == at.field.typ && !other.value.IsZero() {
				add(other.path, other.value)
			}
		}
	case Another:
		for i, other := range b.others(at) {
			add(strconv.Itoa(i+1), other)
		}
	case Set:
		for _, text := range b.shape.listed(at.field) {
			add(text, parsed(at.field.typ, text))
		}
	default:
		add("", nudged(at.value, way))
	}
}

// others lists the different values that a field had in earlier offers, the latest first.
func (b *bender) others(at place) (others []reflect.Value) {
	looked := 0
	for _, earlier := range slices.Backward(b.earlier) {
		if earlier.Type() != b.shape.root.typ {
			continue
		}
		if looked++; looked > lookBack {
			break
		}
		for _, v := range b.shape.root.valuesOf(at.field, earlier, nil) {
			known := func(other reflect.Value) bool { return equal(v, other) }
			if v.IsZero() || known(at.value) || slices.ContainsFunc(others, known) {
				continue
			}
			if others = append(others, v); len(others) == furthestBack {
				return others
			}
		}
	}
	return others
}

// valuesOf appends what an inner field holds in a value of f.
func (f *field) valuesOf(wanted *field, v reflect.Value, to []reflect.Value) []reflect.Value {
	if f == wanted {
		return append(to, v)
	}
	if v = reflect.Indirect(v); !v.IsValid() || f.name != "" && !within(wanted.name, f.name) {
		return to
	}
	for _, in := range f.inner {
		if !in.element {
			to = in.valuesOf(wanted, v.Field(in.index), to)
			continue
		}
		for _, element := range elements(v) {
			to = in.valuesOf(wanted, element, to)
		}
	}
	return to
}

// equal takes an empty list for a nil one.
func equal(a, b reflect.Value) bool {
	if kind := a.Kind(); (kind == reflect.Slice || kind == reflect.Map) && a.Len()+b.Len() == 0 {
		return true
	}
	return reflect.DeepEqual(a.Interface(), b.Interface())
}

// parsed returns the text or number that some text spells, or no value.
func parsed(t reflect.Type, text string) reflect.Value {
	v := reflect.New(t).Elem()
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case t.Kind() == reflect.String && text != "" && text == strings.TrimSpace(text):
		v.SetString(text)
	case err == nil && v.CanInt() && !v.OverflowInt(n):
		v.SetInt(n)
	case err == nil && v.CanUint() && n >= 0 && !v.OverflowUint(uint64(n)):
		v.SetUint(uint64(n))
	default:
		return reflect.Value{}
	}
	return v
}

// nudged returns a leaf changed in a way that needs no other value, or no value. Numbers wrap around.
func nudged(v reflect.Value, way Way) reflect.Value {
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return reflect.Value{}
		}
		return nudged(v.Elem(), way).Addr()
	}
	made := reflect.New(v.Type()).Elem()
	made.Set(v)
	switch {
	case v.Kind() == reflect.Bool:
		made.SetBool(!v.Bool())
	case v.CanInt():
		most := int64(1)<<(v.Type().Bits()-1) - 1
		made.SetInt(map[Way]int64{More: v.Int() + 1, Less: v.Int() - 1, Most: most, Least: -most - 1, Flip: -v.Int()}[way])
	case v.CanUint():
		made.SetUint(map[Way]uint64{More: v.Uint() + 1, Less: v.Uint() - 1, Most: 1<<64 - 1, Flip: v.Uint() ^ 1}[way])
	case v.Kind() == reflect.String:
		made.SetString(nudgedText(v.String(), way))
	case v.Kind() == reflect.Slice:
		made.SetBytes(nudgedBytes(slices.Clone(v.Bytes()), way))
	case v.Len() > 0 && way == Flip:
		made.Bytes()[0] ^= 1
	case v.Len() > 0:
		made.Bytes()[v.Len()-1] += map[Way]byte{More: 1, Less: 255}[way]
	}
	return made
}

// nudgedText keeps text valid UTF-8, so that a trace can hold it.
func nudgedText(text string, way Way) string {
	first, width := utf8.DecodeRuneInString(text)
	_, lastWidth := utf8.DecodeLastRuneInString(text)
	switch {
	case way == More:
		return text + "x"
	case way == Less:
		return text[:len(text)-lastWidth]
	case text == "":
		return text
	}
	return string(first^1) + text[width:]
}

func nudgedBytes(data []byte, way Way) []byte {
	switch {
	case way == More:
		return append(data, 0)
	case len(data) == 0:
	case way == Less:
		return data[:len(data)-1]
	default:
		data[0] ^= 1
	}
	return data
}
