package study

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// An Error is a fault in a study file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

// A node is YAML with its aliases expanded and its scalars left as typed, so
// that `no` stays a name and `0.1` stays exact.
type node struct {
	line   int
	kind   yaml.Kind
	text   string
	items  []*node
	fields []field
}

type field struct{ key, value *node }

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Cause: fmt.Sprintf(format, args...)}
}

func (n *node) errorf(format string, args ...any) error { return errorAt(n.line, format, args...) }

// readTree reads the one document of a study file.
func readTree(data []byte) (*node, error) {
	if len(data) > maxFileBytes {
		return nil, &Error{Line: 1, Cause: fmt.Sprintf("the file is larger than the limit of %d MiB", maxFileBytes>>20)}
	}
	text, err := PlainText(data)
	if err != nil {
		return nil, &Error{Line: 1, Cause: err.Error()}
	}
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxDepth))))
	if err != nil {
		return nil, err
	}
	var root *node
	var expansion expander
	for {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, syntaxError(err, text)
		}
		next, err := expansion.expand(&document, 0)
		switch {
		case err != nil:
			return nil, err
		case next.blank():
		case root != nil:
			return nil, next.errorf("a second document starts here; a file holds one study")
		default:
			root = next
		}
	}
	if root == nil {
		return nil, &Error{Line: 1, Cause: "the file is empty; `morphsim init` prints a study to start from"}
	}
	return root, nil
}

func syntaxError(err error, text []byte) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{Line: 1, Cause: err.Error()}
	}
	cause := load.Message
	if load.ContextMsg != "" && load.ContextMark.Line > 0 {
		cause += fmt.Sprintf(" (%s that starts on line %d)", load.ContextMsg, load.ContextMark.Line)
	}
	if load.Stage == yaml.ReaderStage {
		cause += "; save the file as UTF-8 text"
	} else if line := lineOf(text, load.Mark.Line); len(line) > 0 {
		cause += fmt.Sprintf("; the line is %.80q", line)
	}
	return &Error{Line: max(load.Mark.Line, 1), Cause: "not valid YAML: " + cause}
}

// An expander counts what it has built, since a few aliases can stand for billions of values.
type expander struct{ nodes, aliases, textBytes int }

func (e *expander) expand(source *yaml.Node, depth int) (*node, error) {
	n := &node{line: source.Line, kind: source.Kind}
	e.nodes++
	e.textBytes += len(source.Value)
	switch {
	case depth > maxDepth:
		return nil, n.errorf("nested deeper than the limit of %d, or an alias refers to itself", maxDepth)
	case e.nodes > maxNodes || e.textBytes > 2*maxFileBytes:
		return nil, n.errorf("more than the limit of %d values or %d MiB of text, with aliases expanded", maxNodes, 2*maxFileBytes>>20)
	case source.Kind == yaml.AliasNode:
		if e.aliases++; e.aliases > maxAliases {
			return nil, n.errorf("more than the limit of %d aliases", maxAliases)
		}
		return e.expand(source.Alias, depth+1)
	case source.Kind == yaml.DocumentNode:
		return e.expand(source.Content[0], depth)
	case source.Kind == yaml.ScalarNode:
		if source.ShortTag() != "!!null" {
			n.text = strings.TrimSpace(source.Value)
		}
		return n, nil
	}
	for _, child := range source.Content {
		item, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	if source.Kind == yaml.MappingNode {
		return n, n.pairFields()
	}
	return n, nil
}

// pairFields turns alternating keys and values into fields, and applies `<<` merges.
func (n *node) pairFields() error {
	var merged []field
	lines := map[string]int{}
	for pair := range slices.Chunk(n.items, 2) {
		key, value := pair[0], pair[1]
		if key.text == "<<" {
			for _, source := range value.list() {
				if source.kind != yaml.MappingNode {
					return source.errorf("<< merges mappings only")
				}
				merged = append(merged, source.fields...)
			}
			continue
		}
		if first, twice := lines[fold(key.text)]; twice {
			return key.errorf("key %q is given twice; the first is on line %d", key.text, first)
		}
		lines[fold(key.text)] = key.line
		n.fields = append(n.fields, field{key, value})
	}
	for _, f := range merged {
		if _, overridden := lines[fold(f.key.text)]; !overridden {
			lines[fold(f.key.text)] = f.key.line
			n.fields = append(n.fields, f)
		}
	}
	n.items = nil
	return nil
}

func (n *node) blank() bool { return n.kind == yaml.ScalarNode && n.text == "" }

// list lets one value stand in place of a list.
func (n *node) list() []*node {
	switch {
	case n.kind == yaml.SequenceNode:
		return n.items
	case n.blank():
		return nil
	}
	return []*node{n}
}

// values is list for an axis, which may not be empty.
func (n *node) values(axis string) ([]*node, error) {
	items := n.list()
	if len(items) == 0 {
		return nil, n.errorf("%s is empty; give at least one value, or leave it out for the default", axis)
	}
	return items, nil
}

// scalar returns the text of a single value, which may stand alone in a list.
func (n *node) scalar(what string) (string, error) {
	if n.kind == yaml.SequenceNode && len(n.items) == 1 {
		n = n.items[0]
	}
	switch {
	case n.kind != yaml.ScalarNode:
		return "", n.errorf("%s must be a single value, not a list or a mapping", what)
	case n.text == "":
		return "", n.errorf("%s has no value", what)
	}
	return n.text, nil
}

// name returns a name of the user's own: any short text on one line.
func (n *node) name(what string) (string, error) {
	text, err := n.scalar(what)
	switch {
	case err != nil:
		return "", err
	case utf8.RuneCountInString(text) > maxNameLength:
		return "", n.errorf("%s is longer than the limit of %d characters", what, maxNameLength)
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", n.errorf("%s %q holds a control character", what, text)
	}
	return text, nil
}

// choice returns the one of choices that the node spells.
func (n *node) choice(what string, choices []string) (string, error) {
	text, err := n.scalar(what)
	if err != nil {
		return "", err
	}
	if i := indexFolded(choices, text); i >= 0 {
		return choices[i], nil
	}
	hint := ""
	if strings.Contains(text, ",") {
		hint = " (a list needs brackets: [a, b])"
	}
	return "", n.errorf("unknown %s %.80q%s; valid choices: %s", what, text, hint, listChoices(choices))
}

func (n *node) mapping(what string) ([]field, error) {
	if n.kind != yaml.MappingNode && !n.blank() {
		return nil, n.errorf("%s must be a mapping, written `key: value` with a space after the colon", what)
	}
	return n.fields, nil
}

// record returns the fields of a mapping under their proper keys.
func (n *node) record(what string, keys ...string) (map[string]*node, error) {
	fields, err := n.mapping(what)
	if err != nil {
		return nil, err
	}
	record := map[string]*node{}
	for _, f := range fields {
		key, err := f.key.choice("key", keys)
		if err != nil {
			return nil, err
		}
		record[key] = f.value
	}
	return record, nil
}

var separators = strings.NewReplacer("-", "_", " ", "_")

// fold gives one spelling to words that differ only in letter case, or in
// whether a space, a hyphen or an underscore joins their parts.
func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

func indexFolded(words []string, word string) int {
	if i := slices.Index(words, word); i >= 0 {
		return i
	}
	word = fold(word)
	return slices.IndexFunc(words, func(other string) bool { return fold(other) == word })
}

func listChoices(choices []string) string {
	const shown = 40
	switch {
	case len(choices) == 0:
		return "(none)"
	case len(choices) > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(choices[:shown], ", "), len(choices)-shown)
	}
	return strings.Join(choices, ", ")
}
