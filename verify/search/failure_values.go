package search

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/sim"
)

// The types of this file read a failure's values from their text, since YAML's own
// rules would take 010 for 8.

// A lineError is a cause with its line.
type lineError struct {
	line  int
	cause string
}

func (e *lineError) Error() string { return e.cause }

// locate finds the line and the plainest words for an error of YAML's, or of these types.
func locate(err error) (*lineError, bool) {
	if own, ok := errors.AsType[*lineError](err); ok {
		return own, true
	}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return nil, false
	}
	cause, _, _ := strings.Cut(load.Message, " in type search.")
	return &lineError{line: max(load.Mark.Line, 1), cause: cause}, true
}

func errorAt(node *yaml.Node, format string, args ...any) error {
	return &lineError{line: node.Line, cause: fmt.Sprintf(format, args...)}
}

// contentOf returns the nodes under one, with what each alias stands for in its place.
func contentOf(node *yaml.Node) []*yaml.Node {
	content := slices.Clone(node.Content)
	for i, item := range content {
		if item.Kind == yaml.AliasNode {
			content[i] = item.Alias
		}
	}
	return content
}

func scalar(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// A word is a built-in name, in any letter case.
type word string

func (w *word) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return errorAt(node, "want one name")
	}
	*w = word(strings.ToLower(strings.TrimSpace(node.Value)))
	return nil
}

// A decimal is a whole number in base ten.
type decimal int64

func (d *decimal) UnmarshalYAML(node *yaml.Node) error {
	n, err := strconv.ParseInt(strings.TrimSpace(node.Value), 10, 64)
	if err != nil {
		return errorAt(node, "%.40q is not a whole number", node.Value)
	}
	*d = decimal(n)
	return nil
}

// A stream is a list of choices, on one line.
type stream []uint64

func (s stream) MarshalYAML() (any, error) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, choice := range s {
		list.Content = append(list.Content, scalar(strconv.FormatUint(choice, 10)))
	}
	return list, nil
}

func (s *stream) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode {
		return errorAt(node, "want a list of choices, such as [0, 2]")
	}
	for _, item := range contentOf(node) {
		choice, err := strconv.ParseUint(strings.TrimSpace(item.Value), 10, 64)
		if err != nil {
			return errorAt(item, "%.40q is not a choice: want a whole number from 0", item.Value)
		}
		*s = append(*s, choice)
	}
	return nil
}

// A rule is a fault in the grammar of study files, on one line.
type rule faults.Rule

func (r rule) MarshalYAML() (any, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	for _, field := range faults.Rule(r).Fields() {
		mapping.Content = append(mapping.Content, scalar(field.Key), scalar(field.Value))
	}
	return mapping, nil
}

func (r *rule) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return errorAt(node, "want a rule, such as {do: drop, what: reply, nth: 1}")
	}
	read, seen := (*faults.Rule)(r), map[string]bool{}
	for pair := range slices.Chunk(contentOf(node), 2) {
		key := strings.ToLower(pair[0].Value)
		if seen[key] {
			return errorAt(pair[0], "the key %q is given twice", key)
		}
		seen[key] = true
		if err := read.Set(key, pair[1].Value); err != nil {
			return errorAt(pair[0], "%v", err)
		}
	}
	if err := read.Validate(); err != nil {
		return errorAt(node, "%v", err)
	}
	return nil
}

// A move is an explicit step, on one line.
type move sim.Move

func (m move) MarshalYAML() (any, error) {
	mapping := &yaml.Node{}
	err := mapping.Encode(sim.Move(m))
	mapping.Style = yaml.FlowStyle
	return mapping, err
}
