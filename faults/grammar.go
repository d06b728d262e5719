package faults

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

// A Field is one key of a rule with its value, as a file holds it.
type Field struct{ Key, Value string }

// A key reads and writes one field of a rule. get returns "" if it is not set.
type key struct {
	name string
	set  func(r *Rule, text string) error
	get  func(r *Rule) string
}

var (
	anyTime    = Span{From: 0, To: 1 << 40}
	anyOrdinal = Span{From: 1, To: math.MaxInt32}
	anyPhase   = Span{From: 0, To: 1_000_000}
)

var keys = []key{
	{name: "do", set: setAction, get: func(r *Rule) string { return string(r.Do) }},
	nameKey("who", func(r *Rule) *trace.Actor { return &r.Who }),
	orDrawn(inTime(wholeKey("at", anyTime, func(r *Rule) *Optional[int64] { return &r.At }), anyTime), func(r *Rule) *Drawn { return &r.AtDrawn }),
	nameKey("what", func(r *Rule) *trace.What { return &r.What }),
	nameKey("op", func(r *Rule) *trace.Op { return &r.Op }),
	nameKey("from", func(r *Rule) *trace.Actor { return &r.From }),
	nameKey("to", func(r *Rule) *trace.Actor { return &r.To }),
	inTime(spanKey("during", anyTime, func(r *Rule) *Optional[Span] { return &r.During }), anyTime),
	spanKey("phases", anyPhase, func(r *Rule) *Optional[Span] { return &r.Phases }),
	spanKey("nth", anyOrdinal, func(r *Rule) *Optional[Span] { return &r.Nth }),
	optionalKey("probability", ParseProbability, Probability.String, func(r *Rule) *Optional[Probability] { return &r.Probability }),
	{name: "until", set: setUntil, get: func(r *Rule) string { return string(r.Until) }},
	orDrawn(inTime(spanKey("for", anyTime, func(r *Rule) *Optional[Span] { return &r.For }), Span{From: 0, To: MaxLength}), func(r *Rule) *Drawn { return &r.ForDrawn }),
	wholeKey("for_phases", anyPhase, func(r *Rule) *Optional[int64] { return &r.ForPhases }),
	wholeKey("by", Span{From: -SkewBound, To: SkewBound}, func(r *Rule) *Optional[int64] { return &r.By }),
	nameKey("field", func(r *Rule) *string { return &r.Bending.Field }),
	{name: "how", set: setWay, get: func(r *Rule) string { return string(r.Bending.How) }},
	nameKey("with", func(r *Rule) *string { return &r.Bending.With }),
}

// Keys lists the keys of a rule, in the order in which they are written.
func Keys() []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return names
}

// Set reads one key of a rule, in any letter case. Call Validate once all are set.
func (r *Rule) Set(name, value string) error {
	name, value = strings.ToLower(strings.TrimSpace(name)), strings.ToLower(strings.TrimSpace(value))
	at := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
	if at < 0 {
		return fmt.Errorf("unknown key %q in a rule; valid keys: %s", name, join(Keys()))
	}
	if value == "" {
		return fmt.Errorf("%s has no value", name)
	}
	if err := keys[at].set(r, value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Fields returns the keys that are set, such that Set makes the same rule of them.
func (r Rule) Fields() []Field {
	var fields []Field
	for _, k := range keys {
		if value := k.get(&r); value != "" {
			fields = append(fields, Field{Key: k.name, Value: value})
		}
	}
	return fields
}

// String returns the rule as a study file would hold it.
func (r Rule) String() string {
	var pairs []string
	for _, field := range r.Fields() {
		if strings.Contains(field.Value, ",") {
			field.Value = strconv.Quote(field.Value)
		}
		pairs = append(pairs, field.Key+": "+field.Value)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func setAction(r *Rule, text string) error {
	if _, ok := actionNamed(trace.Action(text)); !ok {
		return fmt.Errorf("unknown fault %q; valid choices: %s", text, join(Actions()))
	}
	r.Do = trace.Action(text)
	return nil
}

func setUntil(r *Rule, text string) error {
	if !slices.Contains(holdEnds, sim.Event(text)) {
		return fmt.Errorf("unknown event %q; valid choices: %s", text, join(holdEnds))
	}
	r.Until = sim.Event(text)
	return nil
}

var holdEnds = []sim.Event{UntilNext, UntilUndo, UntilEnding}

// inTime lets a key of ticks be written in durations too. Bare ticks are held to limits.
func inTime(ticks key, limits Span) key {
	set := func(r *Rule, text string) error {
		if !strings.HasSuffix(text, "s") && !strings.HasSuffix(text, "m") && !strings.HasSuffix(text, "h") && !strings.HasSuffix(text, "d") {
			if _, err := parseSpan(text, limits); err != nil {
				return err
			}
			return ticks.set(r, text)
		}
		ends := strings.Split(text, "..")
		for i, end := range ends {
			length, err := trace.ParseDuration(end)
			if err != nil {
				return err
			}
			ends[i] = strconv.FormatInt(int64(length), 10)
		}
		r.Durations = true
		return ticks.set(r, strings.Join(ends, ".."))
	}
	get := func(r *Rule) string {
		text := ticks.get(r)
		if !r.Durations || text == "" {
			return text
		}
		ends := strings.Split(text, "..")
		for i, end := range ends {
			length, _ := strconv.ParseInt(end, 10, 64) // it was just written
			ends[i] = trace.Time(length).Duration()
		}
		return strings.Join(ends, "..")
	}
	return key{name: ticks.name, set: set, get: get}
}

func nameKey[T ~string](name string, field func(*Rule) *T) key {
	return key{
		name: name,
		set:  func(r *Rule, text string) error { *field(r) = T(text); return nil },
		get:  func(r *Rule) string { return string(*field(r)) },
	}
}

func spanKey(name string, limits Span, field func(*Rule) *Optional[Span]) key {
	return optionalKey(name, func(text string) (Span, error) { return parseSpan(text, limits) }, Span.String, field)
}

func wholeKey(name string, limits Span, field func(*Rule) *Optional[int64]) key {
	format := func(n int64) string { return strconv.FormatInt(n, 10) }
	return optionalKey(name, func(text string) (int64, error) { return numeral.Whole(text, limits.From, limits.To) }, format, field)
}

func optionalKey[T comparable](name string, parse func(string) (T, error), format func(T) string, field func(*Rule) *Optional[T]) key {
	return key{
		name: name,
		set: func(r *Rule, text string) error {
			value, err := parse(text)
			*field(r) = Optional[T]{Value: value, Set: err == nil}
			return err
		},
		get: func(r *Rule) string {
			if !field(r).Set {
				return ""
			}
			return format(field(r).Value)
		},
	}
}
