package eval

import (
	"slices"

	"github.com/morphsim/morphsim/tla/internal/syntax"
	"github.com/morphsim/morphsim/tla/internal/value"
)

// An expression's value depends only on the variables and bound names that it reads, and
// most steps change few of them. Values are words, so recent results are cheap to look up.

const (
	// A cache is judged after each trial of that many misses. It grows if it hits
	// at all often, and otherwise rests.
	trialMisses = 256
	restingUses = 64 * trialMisses
	mostEntries = 1 << 14
	mostInputs  = 12
	// cacheWords is what all the caches of one Spec share.
	cacheWords = 1 << 20
)

type cache struct {
	spec    *Spec
	inputs  []*value.Value
	compute valueFunc
	// Each entry is a result, and then the inputs that gave it.
	entries               []value.Value
	size                  uint64
	hits, misses, resting int
}

// isCostly reports whether evaluating an expression takes a loop of its own.
func (c *compiler) isCostly(e *syntax.Expr, sc *scope) bool {
	switch e.Op {
	case "SUBSET", "UNION", `\subseteq`, syntax.Product, syntax.Records, syntax.Functions, syntax.Enabled, "FoldLeft", "SelectSeq", "@@", `\cup`, `\`, `\cap`:
		return true
	case `\in`:
		set := c.open(term{e.Args[1], sc}).expr.Op
		return set == syntax.Functions || set == syntax.Records || set == "SUBSET" || set == "Seq" || set == `\cup`
	case syntax.Name:
		named := c.lookUp(e.Text, sc)
		return named != nil && named.recursive
	default:
		return e.Binds != nil
	}
}

// cached returns compute with a cache, or nil if what it reads cannot be the key of one.
func (c *compiler) cached(read reads, compute valueFunc) valueFunc {
	k := &cache{spec: c.Spec, compute: compute, resting: trialMisses}
	for _, in := range read.inputs {
		k.inputs = append(k.inputs, in.cell)
	}
	if len(k.inputs) > mostInputs || slices.Contains(k.inputs, nil) {
		return nil
	}
	return k.get
}

func (k *cache) get() value.Value {
	if k.resting > 0 {
		if k.resting--; k.resting == 0 && k.size == 0 {
			k.resize(trialMisses)
		}
		return k.compute()
	}
	var hash uint64
	for _, cell := range k.inputs {
		hash = (hash ^ hash>>31 ^ uint64(*cell)) * 0x9e3779b97f4a7c15
	}
	entry := k.entries[int(hash>>40&(k.size-1))*(1+len(k.inputs)):]
	found := entry[0] != 0
	for i, cell := range k.inputs {
		found = found && entry[1+i] == *cell
	}
	if found {
		k.hits++
		return entry[0]
	}
	result := k.compute()
	entry[0] = result
	for i, cell := range k.inputs {
		entry[1+i] = *cell
	}
	if k.misses++; k.misses == trialMisses {
		k.judge()
	}
	return result
}

func (k *cache) judge() {
	if k.hits < trialMisses/16 {
		k.resting = restingUses
	} else if k.hits < 16*trialMisses && k.size < mostEntries {
		k.resize(2 * k.size)
	}
	k.hits, k.misses = 0, 0
}

func (k *cache) resize(size uint64) {
	words := int(size) * (1 + len(k.inputs))
	if more := words - len(k.entries); k.spec.cacheWords+more <= cacheWords {
		// An entry belongs at its old place or that much further, and is harmless at the other.
		k.entries, k.size = append(append(make([]value.Value, 0, words), k.entries...), k.entries...)[:words], size
		k.spec.cacheWords += more
	} else if k.size == 0 {
		k.resting = restingUses
	}
}
