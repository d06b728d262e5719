// Package simfs is a simulated file system for inventories: a tree in memory
// whose listings can be shuffled, whose operations can fail, and which can
// change in the middle of a walk. It does no I/O and makes no choice itself.
package simfs

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/kernel/inventory"
)

// A Tree is a file system. The zero value is an empty one.
type Tree struct {
	// Shuffle, if set, reorders each listing, which is otherwise sorted.
	Shuffle func(names []string)
	// Before, if set, runs before each operation. It may change the tree, and
	// its error fails the operation.
	Before func(operation Operation, path string) error

	root node
}

// An Operation is one thing that a walk asks of a file system.
type Operation string

// The operations.
const (
	List Operation = "list" // once before a listing, and again after each name
	Stat Operation = "stat"
	Open Operation = "open"
)

type node struct {
	kind     inventory.Kind
	size     int64
	children map[string]*node
}

// Put makes an entry, and any missing directories above it. It replaces what
// was there; a walk that has the old directory open goes on reading that.
func (t *Tree) Put(name string, kind inventory.Kind, size int64) {
	t.parent(name).children[path.Base(name)] = &node{kind: kind, size: size}
}

// Remove takes an entry away, with everything below it.
func (t *Tree) Remove(name string) { delete(t.parent(name).children, path.Base(name)) }

func (t *Tree) parent(name string) *node {
	current := &t.root
	for {
		if current.children == nil {
			current.children = map[string]*node{}
		}
		element, rest, nested := strings.Cut(name, "/")
		if !nested {
			return current
		}
		if child := current.children[element]; child == nil || child.kind != inventory.KindDirectory {
			current.children[element] = &node{kind: inventory.KindDirectory}
		}
		current, name = current.children[element], rest
	}
}

// Root opens the top of the tree.
func (t *Tree) Root() inventory.Directory { return directory{t, &t.root, "."} }

func (t *Tree) before(operation Operation, path string) error {
	if t.Before == nil {
		return nil
	}
	return t.Before(operation, path)
}

type directory struct {
	tree *Tree
	node *node
	path string
}

func (d directory) Names() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		err := d.tree.before(List, d.path)
		names := slices.Sorted(maps.Keys(d.node.children))
		if d.tree.Shuffle != nil {
			d.tree.Shuffle(names)
		}
		for ; err == nil && len(names) > 0; names = names[1:] {
			if !yield(names[0], nil) {
				return
			}
			err = d.tree.before(List, d.path)
		}
		if err != nil {
			yield("", err)
		}
	}
}

func (d directory) Stat(name string) (inventory.Kind, int64, error) {
	child, err := d.child(Stat, name)
	if err != nil {
		return "", 0, err
	}
	return child.kind, child.size, nil
}

func (d directory) Open(name string) (inventory.Directory, error) {
	child, err := d.child(Open, name)
	if err != nil {
		return nil, err
	}
	if child.kind != inventory.KindDirectory {
		return nil, inventory.ErrNotDirectory
	}
	return directory{d.tree, child, path.Join(d.path, name)}, nil
}

func (d directory) Close() {}

func (d directory) child(operation Operation, name string) (*node, error) {
	if d.tree.Before != nil {
		if err := d.tree.Before(operation, path.Join(d.path, name)); err != nil {
			return nil, err
		}
	}
	child, found := d.node.children[name]
	if !found {
		return nil, inventory.ErrNotFound
	}
	return child, nil
}
