package search

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// errFormat is the error of a failure file of another version.
var errFormat = errors.New("another version of the failure format")

const howToGetOne = "`morphsim check` writes failure files"

// ReadFailure reads a failure file. Its errors name the file and the line.
func ReadFailure(path string) (*Failure, error) {
	data, err := yamltree.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := parseFailure(data)
	if errors.Is(err, errFormat) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, yamltree.InFile(path, err)
}

func parseFailure(data []byte) (*Failure, error) {
	root, err := yamltree.Read(data, "failure", howToGetOne)
	if err != nil {
		return nil, err
	}
	// The version comes first, since another one may have keys that this one lacks.
	var version int64
	at := slices.IndexFunc(root.Fields, func(f yamltree.Field) bool { return yamltree.Fold(f.Key.Text) == "format" })
	if at < 0 {
		return nil, root.Errorf(`not a failure file: it has no "format"; %s`, howToGetOne)
	} else if err := whole(&version, 0, math.MaxInt64)(root.Fields[at].Value); err != nil {
		return nil, err
	} else if version != format {
		return nil, fmt.Errorf("%w: the file is of version %d, and this build reads %d", errFormat, version, format)
	}
	f := &Failure{Params: world.Params{}, Choices: sim.Choices{}}
	err = record("a failure", []key{
		{"format", whole(&version, format, format)},
		{"violates", word(&f.Violates)}, {"detail", text(&f.Detail)}, {"program", text(&f.Program)},
		{"scenario", word(&f.Scenario)}, {"controller", text(&f.Controller)}, {"policy", text(&f.Policy)},
		{"demand", word(&f.Demand)}, {"case", word(&f.Case)}, {"break", word(&f.Break)},
		{"waive", list(&f.Waived, word[verdict.Invariant])},
		{"drawn_from", seed(&f.DrawnFrom)}, {"fixed_fixture", truth(&f.FixedFixture)}, {"seed", whole(&f.Seed, 0, math.MaxUint32)},
		{"params", mapping(f.Params, "params", func(n *int64) reader { return whole(n, math.MinInt64, math.MaxInt64) })},
		{"choices", mapping(f.Choices, "choices", func(stream *[]uint64) reader { return list(stream, choice) })},
		{"faults", list(&f.Faults, rule)}, {"moves", list(&f.Moves, move)}, {"world", carried(&f.World)},
	})(root)
	if err == nil && (f.Violates == "" || f.Scenario == "" || f.Controller == "") {
		err = root.Errorf(`a failure needs "violates", "scenario" and "controller"`)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// A reader stores the value of a node.
type reader func(*yamltree.Node) error

type key struct {
	name string
	read reader
}

func record(what string, keys []key) reader {
	return func(n *yamltree.Node) error {
		names := make([]string, len(keys))
		for i, k := range keys {
			names[i] = k.name
		}
		given, err := n.Record(what, names...)
		for _, k := range keys {
			if value := given[k.name]; value != nil && !value.Blank() {
				err = cmp.Or(err, k.read(value))
			}
		}
		return err
	}
}

func mapping[M ~map[K]V, K ~string, V any](into M, what string, element func(*V) reader) reader {
	return func(n *yamltree.Node) error {
		fields, err := n.Mapping(what)
		for _, f := range fields {
			var value V
			err = cmp.Or(err, element(&value)(f.Value))
			into[K(f.Key.Text)] = value
		}
		return err
	}
}

func list[T any](into *[]T, element func(*T) reader) reader {
	return func(n *yamltree.Node) (err error) {
		for _, item := range n.List() {
			var value T
			err = cmp.Or(err, element(&value)(item))
			*into = append(*into, value)
		}
		return err
	}
}

func scalar(set func(string) error) reader {
	return func(n *yamltree.Node) error {
		if n.Kind != yaml.ScalarNode {
			return n.Errorf("want a single value, not a list or a mapping")
		}
		if err := set(n.Text); err != nil {
			return n.Errorf("%v", err)
		}
		return nil
	}
}

func text[T ~string](into *T) reader {
	return scalar(func(text string) error { *into = T(text); return nil })
}

// word reads a name in any letter case, as the catalogue looks it up.
func word[T ~string](into *T) reader {
	return scalar(func(text string) error { *into = T(strings.ToLower(text)); return nil })
}

// carried reads a world, so that a mistake in it is one in the file.
func carried(into *string) reader {
	return func(n *yamltree.Node) error {
		*into = n.Flow()
		_, err := saga.Parse("", []byte(*into))
		if mistake, ok := errors.AsType[*yamltree.Error](err); ok {
			return n.Errorf("world: %s", mistake.Cause)
		}
		return err
	}
}

func truth(into *bool) reader {
	return func(n *yamltree.Node) error {
		word, err := n.Choice("value", []string{"true", "false", "yes", "no", "on", "off"})
		*into = word == "true" || word == "yes" || word == "on"
		return err
	}
}

func whole[T ~int | ~int32 | ~int64 | ~uint32](into *T, least, most int64) reader {
	return scalar(func(text string) error {
		n, err := numeral.Whole(text, least, most)
		*into = T(n)
		return err
	})
}

func seed(into *faults.Optional[sim.Seed]) reader {
	return func(n *yamltree.Node) error {
		into.Set = true
		return choice((*uint64)(&into.Value))(n)
	}
}

func choice(into *uint64) reader {
	return scalar(func(text string) (err error) {
		if *into, err = numeral.Whole[uint64](text, 0, math.MaxUint64); err != nil {
			return fmt.Errorf("%.40q is not a choice: want a whole number from 0", text)
		}
		return nil
	})
}

func rule(into *faults.Rule) reader {
	return func(n *yamltree.Node) error {
		if n.Kind != yaml.MappingNode {
			return n.Errorf("want a rule, such as {do: drop, what: reply, nth: 1}")
		}
		for _, f := range n.Fields {
			if err := scalar(func(text string) error { return into.Set(f.Key.Text, text) })(f.Value); err != nil {
				return err
			}
		}
		if err := into.Validate(); err != nil {
			return n.Errorf("%v", err)
		}
		return nil
	}
}

func move(m *sim.Move) reader {
	return record("a move", []key{
		{"do", text(&m.Do)}, {"what", text(&m.What)}, {"op", text(&m.Op)}, {"operation", text(&m.Operation)}, {"outcome", text(&m.Outcome)},
		{"from", text(&m.From)}, {"to", text(&m.To)}, {"timer", whole(&m.Timer, math.MinInt32, math.MaxInt32)},
		{"skip", whole(&m.Skip, 0, math.MaxInt32)}, {"until", whole(&m.Until, math.MinInt64, math.MaxInt64)},
	})
}
