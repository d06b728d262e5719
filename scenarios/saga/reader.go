package saga

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/yamltree"
	engine "github.com/morphsim/morphsim/scenarios/internal/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

type node = yamltree.Node

// A reader makes a world of a file's tree, with one value for each param. It keeps its
// first error and goes on, so a missing or mistaken node reads as a zero value.
type reader struct {
	// given holds the params' values. Any other takes its default.
	given world.Params
	// defaults holds the file's own params, and params and units those that it uses.
	defaults map[string]*node
	params   []world.Param
	units    []*engine.Unit
	// guessed says that a param has had no value, so that values need not fit together.
	guessed bool
	err     error
}

func (r *reader) check(err error) bool {
	r.err = cmp.Or(r.err, err)
	return err == nil
}

func (r *reader) fail(at *node, format string, args ...any) { r.check(at.Errorf(format, args...)) }

// record returns a mapping's values by their keys.
func (r *reader) record(n *node, what string, keys ...string) map[string]*node {
	if n == nil {
		return nil
	}
	record, err := n.Record(what, keys...)
	r.check(err)
	return record
}

func (r *reader) mapping(n *node, what string) []yamltree.Field {
	fields, err := n.Mapping(what)
	r.check(err)
	return fields
}

func (r *reader) scalar(n *node, what string) string {
	text, err := n.Scalar(what)
	r.check(err)
	return text
}

// choice returns the position of the choice that a node spells, or 0 after an error.
func (r *reader) choice(n *node, what string, choices []string) int {
	text, err := n.Choice(what, choices)
	r.check(err)
	return max(slices.Index(choices, text), 0)
}

var (
	plainName = regexp.MustCompile(`^\pL[\pL\pN_-]{0,63}$`)
	paramName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
)

func (r *reader) name(n *node, what string) string {
	text := r.scalar(n, "the name of "+what)
	if !plainName.MatchString(text) {
		r.fail(n, "%.80q cannot name %s: use a letter, and then up to 63 letters, digits, _ and -", text, what)
	}
	return text
}

// value reads a node in a unit. One that is not there is otherwise.
func (r *reader) value(n *node, what string, unit *engine.Unit, otherwise int64) int64 {
	if n == nil {
		return otherwise
	}
	return r.valueOf(r.scalar(n, what), n, what, unit)
}

func (r *reader) duration(n *node, what string) sim.Time {
	return sim.Time(r.value(n, what, engine.Duration, 0))
}

// valueOf reads some text of a node, which may be a $param.
func (r *reader) valueOf(text string, at *node, what string, unit *engine.Unit) int64 {
	if name, refers := strings.CutPrefix(strings.TrimSpace(text), "$"); refers {
		return r.param(yamltree.Fold(name), at, unit)
	}
	value, err := unit.Parse(text)
	if err != nil {
		r.fail(at, "%s: %v", what, err)
		return unit.Example
	}
	return value
}

func (r *reader) param(name string, at *node, unit *engine.Unit) int64 {
	known := slices.IndexFunc(r.params, func(p world.Param) bool { return string(p.Name) == name })
	switch {
	case !paramName.MatchString(name):
		r.fail(at, "%.80q cannot name a param: use a letter, and then letters, digits and _", name)
	case known < 0:
		known, r.params, r.units = len(r.params), append(r.params, r.declare(name, unit)), append(r.units, unit)
	case r.units[known] != unit:
		r.fail(at, "$%s stands for %s here, and elsewhere for %s; use two params", name, unit.What, r.units[known].What)
	}
	if r.err != nil {
		return unit.Example
	}
	param := &r.params[known]
	if value, given := r.given[param.Name]; given {
		return value
	}
	r.guessed = r.guessed || param.Required
	return param.Default(nil)
}

func (r *reader) declare(name string, unit *engine.Unit) world.Param {
	value, stated := unit.Example, r.defaults[name]
	if stated != nil {
		var err error
		if value, err = unit.Parse(r.scalar(stated, name)); err != nil {
			r.fail(stated, "%s: %v", name, err)
		}
	}
	return unit.Param(world.ParamName(name), value, stated == nil)
}
