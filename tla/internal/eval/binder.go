package eval

import (
	"fmt"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// A binder runs the names of a quantifier or a constructor through their sets.
type binder struct {
	c      *compiler
	ranges []boundRange
}

type boundRange struct {
	at       *syntax.Expr
	elements func() []value.Value
	element  *value.Value
	parts    []*value.Value // where a tuple is taken apart
}

func (c *compiler) binder(binds []syntax.Bind, sc *scope) (*binder, *scope) {
	b, inner := &binder{c: c}, sc
	for _, bind := range binds {
		r := boundRange{at: bind.Set, elements: c.elements(bind.Set, sc)}
		for _, name := range bind.Names {
			inner, r.element = c.bind(name.Text, inner)
			if bind.IsTuple {
				r.parts = append(r.parts, r.element)
			}
		}
		if bind.IsTuple {
			_, r.element = c.bind("", nil)
		}
		b.ranges = append(b.ranges, r)
	}
	return b, inner
}

// any tries each binding until found is true, and leaves the names so bound.
// As in TLC, the first name changes fastest.
func (b *binder) any(found func() bool) bool { return b.search(len(b.ranges)-1, found) }

func (b *binder) search(index int, found func() bool) bool {
	r := &b.ranges[index]
	for _, element := range r.elements() {
		b.c.Store.Spend(1)
		b.assign(r, element)
		if index == 0 && found() || index > 0 && b.search(index-1, found) {
			return true
		}
	}
	return false
}

func (b *binder) assign(r *boundRange, element value.Value) {
	*r.element = element
	if r.parts == nil {
		return
	}
	items, isSequence := b.c.Store.Items(element)
	if !isSequence || len(items) != len(r.parts) {
		b.c.mismatch(fmt.Sprintf("a tuple of %d", len(r.parts)), element, r.at)
	}
	for i, part := range r.parts {
		*part = items[i]
	}
}

// bound returns the present element of each range.
func (b *binder) bound() []value.Value {
	elements := make([]value.Value, len(b.ranges))
	for i, r := range b.ranges {
		elements[i] = *r.element
	}
	return elements
}

// all returns every binding, in the order of any.
func (b *binder) all() [][]value.Value {
	var bindings [][]value.Value
	b.any(func() bool {
		bindings = append(bindings, b.bound())
		limitSize(float64(len(bindings)), b.ranges[0].at)
		return false
	})
	return bindings
}

// restore binds the names as they were in one result of all.
func (b *binder) restore(binding []value.Value) {
	for i, element := range binding {
		b.assign(&b.ranges[i], element)
	}
}
