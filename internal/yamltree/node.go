package yamltree

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Blank reports whether the node is a scalar with no value.
func (n *Node) Blank() bool { return n.Kind == yaml.ScalarNode && n.Text == "" }

// List lets one value stand in place of a list.
func (n *Node) List() []*Node {
	switch {
	case n.Kind == yaml.SequenceNode:
		return n.Items
	case n.Blank():
		return nil
	}
	return []*Node{n}
}

// Values is list for an axis, which may not be empty.
func (n *Node) Values(axis string) ([]*Node, error) {
	items := n.List()
	if len(items) == 0 {
		return nil, n.Errorf("%s is empty; give at least one value, or leave it out for the default", axis)
	}
	return items, nil
}

// Scalar returns the text of a single value, which may stand alone in a list.
func (n *Node) Scalar(what string) (string, error) {
	if n.Kind == yaml.SequenceNode && len(n.Items) == 1 {
		n = n.Items[0]
	}
	switch {
	case n.Kind != yaml.ScalarNode:
		return "", n.Errorf("%s must be a single value, not a list or a mapping", what)
	case n.Text == "":
		return "", n.Errorf("%s has no value", what)
	}
	return n.Text, nil
}

// Name returns a name of the user's own: any short text on one line.
func (n *Node) Name(what string) (string, error) {
	text, err := n.Scalar(what)
	switch {
	case err != nil:
		return "", err
	case utf8.RuneCountInString(text) > MaxNameLength:
		return "", n.Errorf("%s is longer than the limit of %d characters", what, MaxNameLength)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", n.Errorf("%s %q holds a control character", what, text)
	}
	return text, nil
}

// Choice returns the one of choices that the node spells.
func (n *Node) Choice(what string, choices []string) (string, error) {
	text, err := n.Scalar(what)
	if err != nil {
		return "", err
	}
	if i := IndexFolded(choices, text); i >= 0 {
		return choices[i], nil
	}
	hint := ""
	if strings.Contains(text, ",") {
		hint = " (a list needs brackets: [a, b])"
	}
	return "", n.Errorf("unknown %s %.80q%s; valid choices: %s", what, text, hint, ListChoices(choices))
}

// Mapping returns the fields of a mapping. A blank node has none.
func (n *Node) Mapping(what string) ([]Field, error) {
	if n.Kind != yaml.MappingNode && !n.Blank() {
		return nil, n.Errorf("%s must be a mapping, written `key: value` with a space after the colon", what)
	}
	return n.Fields, nil
}

// Record returns the fields of a mapping under their proper keys.
func (n *Node) Record(what string, keys ...string) (map[string]*Node, error) {
	fields, err := n.Mapping(what)
	if err != nil {
		return nil, err
	}
	record := map[string]*Node{}
	for _, f := range fields {
		key, err := f.Key.Choice("key", keys)
		if err != nil {
			return nil, err
		}
		record[key] = f.Value
	}
	return record, nil
}

var separators = strings.NewReplacer("-", "_", " ", "_")

// Fold gives one spelling to words that differ only in letter case, or in
// whether a space, a hyphen or an underscore joins their parts.
func Fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// IndexFolded finds a word, as it is or else folded, or returns -1.
func IndexFolded(words []string, word string) int {
	if i := slices.Index(words, word); i >= 0 {
		return i
	}
	word = Fold(word)
	return slices.IndexFunc(words, func(other string) bool { return Fold(other) == word })
}

// ListChoices words the valid choices for a message.
func ListChoices(choices []string) string {
	const shown = 40
	switch {
	case len(choices) == 0:
		return "(none)"
	case len(choices) > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(choices[:shown], ", "), len(choices)-shown)
	}
	return strings.Join(choices, ", ")
}
