package sim

import (
	"reflect"
	"slices"

	"github.com/morphsim/morphsim/sim/trace"
)

// Bend offers the adversary a value to make wrong in one field. Offer it before it is
// signed or sent, so that what goes out is well signed and wrong. If a rule fires,
// *value becomes a deep copy with that field changed, the fault is in the trace, and
// Bend says what it did. In a run with no such rule it costs one test.
//
// Declare each point once, and list it in the scenario's faults.Surface:
//
//	var answers = sim.NewBendable[Answer]("answer").
//		Except("signature", "items.id").
//		Values("outcome", "applied", "refused")
//
//	surface.AddBends(faults.BendPoint{Shape: answers.Shape, Ops: ops, Offers: 20})
//
//	if bent, ok := sim.Bend(ctx, answers, op, asker, &answer); ok && bent.In("items") { ... }
//
// A rule matches op and subject by its keys op and to. Either may be empty, if it
// always is at that point. These offers are counted apart from messages and from those
// of Context.Fault, so a point may share its name with one of them, and moves none of
// their rules. No fault fires before time 0 or after the calm.
//
// The world keeps a shallow copy of each value, to draw Another's from.
func Bend[T any](ctx *Context, point Bendable[T], op trace.Op, subject trace.Actor, value *T) (Bending, bool) {
	w := ctx.world
	if w.bender == nil || w.calm || !ctx.Alive() {
		return Bending{}, false
	}
	before, offer := new(*value), Point{From: w.slots[ctx.self].name, To: subject, What: point.what, Op: op}
	offered, earlier := reflect.ValueOf(before).Elem(), w.offered
	if w.offered = append(w.offered, offered); !w.armed() {
		return Bending{}, false
	}
	strikes := w.bender.StrikeValue(w.now, offer, nil)
	if len(strikes) == 0 {
		return Bending{}, false
	}
	var after *T
	allows := point.allows
	bending, bent := w.bend(offer, strikes, &bender{shape: point.Shape, value: offered, earlier: earlier, accepts: func(bent reflect.Value) bool {
		after, _ = reflect.TypeAssert[*T](bent.Addr())
		return allows == nil || allows(before, after)
	}})
	if bent {
		*value = *after
	}
	return bending, bent
}

// A Bending is one change to one field. In a rule, what is left empty is drawn.
type Bending struct {
	// Field is a path of JSON names and of positions from 0, such as "plan.2.units".
	// A rule may leave the positions out. A value that is no struct is named "value".
	Field string
	How   Way
	// With is the other field for Same, the value for Set, and for Another how many
	// different values to go back, from 1.
	With string
}

// In reports whether the field is the one named, without positions, or lies inside it.
func (b Bending) In(field string) bool { return within(Unplaced(b.Field), field) }

// A Way is how a field is bent.
type Way string

// The ways of bending. One that would leave the field as it is does not fire.
const (
	Zero    Way = "zero"    // 0, empty or nil
	More    Way = "more"    // a number or a digest is one more, and text or bytes one longer
	Less    Way = "less"    // one less, or one shorter
	Most    Way = "most"    // the greatest number of its type
	Least   Way = "least"   // the least
	Flip    Way = "flip"    // a truth value, a number's sign, or a bit of the first byte
	Omit    Way = "omit"    // an element of a list or a map is left out
	Repeat  Way = "repeat"  // an element of a list comes twice
	Swap    Way = "swap"    // it changes places with the one before
	Same    Way = "same"    // the value of another field of its type, anywhere in the value
	Another Way = "another" // what this field held in a value of this type that was offered earlier
	Set     Way = "set"     // one of the values that the point lists for it
)

// Ways lists every way of bending.
func Ways() []Way {
	return []Way{Zero, More, Less, Most, Least, Flip, Omit, Repeat, Swap, Same, Another, Set}
}

// A Bender is an Adversary that can also bend values.
type Bender interface {
	// Bends reports whether it may in this run.
	Bends() bool
	// StrikeValue appends the faults that an offer of a value sets off. The first that can change it fires.
	StrikeValue(now Time, point Point, to []Fault) []Fault
	// Choices returns the stream from which to draw what a fault leaves open.
	Choices(fault Fault) Stream
}

// bend fires the first fault that can change the value.
func (w *World) bend(point Point, strikes []Fault, b *bender) (Bending, bool) {
	for _, fault := range strikes {
		b.places, b.stream = b.shape.places(b.value), w.bender.Choices(fault)
		chosen, ok := b.choose(fault.Bending)
		if fault.Bending = chosen; !ok || !w.allows(point, "", &fault) {
			continue
		}
		w.record(point.From, &trace.Fault{Do: fault.Do, What: point.What, Field: chosen.Field, How: string(chosen.How), With: chosen.With})
		w.options.Adversary.Fired(fault)
		return chosen, true
	}
	return Bending{}, false
}

// A bender chooses one change to one value.
type bender struct {
	shape   *Shape
	value   reflect.Value
	earlier []reflect.Value
	// accepts is shown bent copies until it takes one.
	accepts func(bent reflect.Value) bool

	places []place
	stream Stream
}

// choose draws a field, then a position, then a way, so that a long list is no likelier than a short one.
func (b *bender) choose(want Bending) (Bending, bool) {
	open := slices.DeleteFunc(slices.Clone(b.places), func(p place) bool {
		return want.Field != "" && want.Field != p.field.name && want.Field != p.path
	})
	// A list's elements have its name, and are meant only by a way that does not apply to the list itself.
	if len(open) > 1 && open[0].path == want.Field && slices.Contains(b.shape.ways(open[0].field), want.How) {
		open = open[:1]
	}
	for len(open) > 0 {
		at := b.position(drawGroup(b, open, func(p place) *field { return p.field }))
		for changes := b.changes(at, want); len(changes) > 0; {
			alike := drawGroup(b, changes, func(c change) Way { return c.How })
			chosen := alike[b.below(len(alike))]
			if b.accepts(b.shape.root.rebuilt(b.value, at.steps, &chosen)) {
				return chosen.Bending, true
			}
			changes = slices.DeleteFunc(changes, func(c change) bool { return c.Bending == chosen.Bending })
		}
		open = slices.DeleteFunc(open, func(p place) bool { return p.path == at.path })
	}
	return Bending{}, false
}

// position favours the ends of a list.
func (b *bender) position(among []place) place {
	if len(among) > 3 && OneIn(b.stream, 2) {
		return among[b.below(2)*(len(among)-1)]
	}
	return among[b.below(len(among))]
}

// below draws nothing where there is no choice, so an exact rule depends on no stream.
func (b *bender) below(n int) int {
	if n == 1 {
		return 0
	}
	return Between(b.stream, 0, n-1)
}

// drawGroup draws one of the keys that some items have, and returns the items that have it.
func drawGroup[T any, K comparable](b *bender, items []T, key func(T) K) []T {
	var keys []K
	for _, item := range items {
		if !slices.Contains(keys, key(item)) {
			keys = append(keys, key(item))
		}
	}
	drawn := keys[b.below(len(keys))]
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return key(item) != drawn })
}
