package plan

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// A Store names one of the live stores.
type Store string

// A Part is what one store holds of some content.
type Part struct {
	Store  Store         `json:"store"`
	Digest kernel.Digest `json:"digest"`
}

// Content is one version of the whole work: a part for each store, in order of name.
type Content []Part

// Digest covers every part. Content with none has one digest, whether or not it is nil.
func (c Content) Digest() kernel.Digest {
	if len(c) == 0 {
		c = nil
	}
	return digest("content", c)
}

func (c Content) wellFormed() bool {
	for i, part := range c {
		if part.Digest == (kernel.Digest{}) || i > 0 && c[i-1].Store >= part.Store {
			return false
		}
	}
	return true
}

// of returns a store's part, which is zero if it has none.
func (c Content) of(store Store) kernel.Digest {
	if at := slices.IndexFunc(c, func(part Part) bool { return part.Store == store }); at >= 0 {
		return c[at].Digest
	}
	return kernel.Digest{}
}

// A Change replaces one store's part. Either digest is zero where there is none.
type Change struct {
	Store  Store         `json:"store"`
	Add    kernel.Digest `json:"add,omitzero"`
	Remove kernel.Digest `json:"remove,omitzero"`
}

// changes lists the stores whose parts differ, in order of name.
func changes(before, after Content) []Change {
	var list []Change
	for _, part := range after {
		if old := before.of(part.Store); old != part.Digest {
			list = append(list, Change{Store: part.Store, Add: part.Digest, Remove: old})
		}
	}
	for _, part := range before {
		if after.of(part.Store) == (kernel.Digest{}) {
			list = append(list, Change{Store: part.Store, Remove: part.Digest})
		}
	}
	slices.SortFunc(list, func(a, b Change) int { return cmp.Compare(a.Store, b.Store) })
	return list
}
