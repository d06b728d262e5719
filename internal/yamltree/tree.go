// Package yamltree is the one reader of the YAML files that people write: studies,
// worlds and saved failures. It reads a file as it was saved or pasted, within
// limits, and leaves each scalar as typed, with its line for a message.
package yamltree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// The limits of a file.
const (
	MaxBytes      = 4 << 20
	MaxNameLength = 200
	maxDepth      = 32
	maxAliases    = 10_000
	maxNodes      = 1_000_000 // with every alias expanded
)

// An Error is a fault in a file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

// A Node is YAML with its aliases expanded and its scalars left as typed, so
// that `no` stays a name and `0.1` stays exact.
type Node struct {
	Line int
	Kind yaml.Kind
	Text string
	// Quoted marks text that is in quotes, and without them would be a number, a truth value or nothing.
	Quoted bool
	Items  []*Node
	Fields []Field
}

// A Field is one key of a mapping, with its value.
type Field struct{ Key, Value *Node }

// ErrorAt returns an Error that has no file yet.
func ErrorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Errorf returns an Error at the node's line.
func (n *Node) Errorf(format string, args ...any) error { return ErrorAt(n.Line, format, args...) }

// Read reads the one document of a file, which holds a thing such as a study. Hint says how to get one.
func Read(data []byte, thing, hint string) (*Node, error) {
	if len(data) > MaxBytes {
		return nil, &Error{Line: 1, Cause: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxBytes>>20)}
	}
	text, err := PlainText(data)
	if err != nil {
		return nil, &Error{Line: 1, Cause: err.Error()}
	}
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxDepth))))
	if err != nil {
		return nil, err
	}
	var root *Node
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
		case next.Blank():
		case root != nil:
			return nil, next.Errorf("a second document starts here; a file holds one %s", thing)
		default:
			root = next
		}
	}
	if root == nil {
		return nil, &Error{Line: 1, Cause: "the file is empty; " + hint}
	}
	return root, root.checkKind(thing)
}

// checkKind tells a world from the other files that a command may be given in its place.
func (n *Node) checkKind(wanted string) error {
	has := func(key string) bool {
		return slices.ContainsFunc(n.Fields, func(f Field) bool { return Fold(f.Key.Text) == key })
	}
	switch {
	case has("owners") == has("scenario"), has("owners") == (wanted == "world"):
		return nil
	case has("owners"):
		return n.Errorf("this is a world file, and no %s; `morphsim check` searches it, and a study names it as its scenario", wanted)
	case has("violates"):
		return n.Errorf("this is a saved failure, and no world file; `morphsim replay` makes its run again")
	}
	return n.Errorf("this is a study, and no world file; `morphsim run` runs it")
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

func (e *expander) expand(source *yaml.Node, depth int) (*Node, error) {
	n := &Node{Line: source.Line, Kind: source.Kind}
	e.nodes++
	e.textBytes += len(source.Value)
	switch {
	case depth > maxDepth:
		return nil, n.Errorf("nested deeper than the limit of %d, or an alias refers to itself", maxDepth)
	case e.nodes > maxNodes || e.textBytes > 2*MaxBytes:
		return nil, n.Errorf("more than the limit of %d values or %d MiB of text, with aliases expanded", maxNodes, 2*MaxBytes>>20)
	case source.Kind == yaml.AliasNode:
		if e.aliases++; e.aliases > maxAliases {
			return nil, n.Errorf("more than the limit of %d aliases", maxAliases)
		}
		return e.expand(source.Alias, depth+1)
	case source.Kind == yaml.DocumentNode:
		return e.expand(source.Content[0], depth)
	case source.Kind == yaml.ScalarNode:
		if source.ShortTag() != "!!null" {
			n.Text = strings.TrimSpace(source.Value)
			n.Quoted = source.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && (n.Text == "" || json.Valid([]byte(n.Text)))
		}
		return n, nil
	}
	for _, child := range source.Content {
		item, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.Items = append(n.Items, item)
	}
	if source.Kind == yaml.MappingNode {
		return n, n.pairFields()
	}
	return n, nil
}

// pairFields turns alternating keys and values into fields, and applies `<<` merges.
func (n *Node) pairFields() error {
	var merged []Field
	lines := map[string]int{}
	for pair := range slices.Chunk(n.Items, 2) {
		key, value := pair[0], pair[1]
		if key.Text == "<<" {
			for _, source := range value.List() {
				if source.Kind != yaml.MappingNode {
					return source.Errorf("<< merges mappings only")
				}
				merged = append(merged, source.Fields...)
			}
			continue
		}
		if first, twice := lines[Fold(key.Text)]; twice {
			return key.Errorf("key %q is given twice; the first is on line %d", key.Text, first)
		}
		lines[Fold(key.Text)] = key.Line
		n.Fields = append(n.Fields, Field{key, value})
	}
	for _, f := range merged {
		if _, overridden := lines[Fold(f.Key.Text)]; !overridden {
			lines[Fold(f.Key.Text)] = f.Key.Line
			n.Fields = append(n.Fields, f)
		}
	}
	n.Items = nil
	return nil
}

// InFile gives an Error the name of its file. Any other error stays as it is.
func InFile(file string, err error) error {
	if located, ok := errors.AsType[*Error](err); ok && located.File == "" {
		located.File = file
	}
	return err
}

// ReadFile reads one byte more than MaxBytes at most, which is enough for Read to refuse the file.
func ReadFile(name string) ([]byte, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	return data, errors.Join(err, f.Close())
}
