package syntax

import (
	"embed"
	"strings"
)

// library holds the built-in modules, as far as they are written in TLA+.
//
//go:embed library
var library embed.FS

// native holds the operators of built-in modules that the evaluator has itself, each with
// the arity of its parameters.
var native = map[string]map[string][]int{
	"Naturals": {
		"Nat": {}, "+": {0, 0}, "-": {0, 0}, "*": {0, 0}, "^": {0, 0}, "%": {0, 0}, `\div`: {0, 0}, "..": {0, 0},
		"<": {0, 0}, ">": {0, 0}, "<=": {0, 0}, ">=": {0, 0},
	},
	"Integers":   {"Int": {}, string(Negate): {0}},
	"FiniteSets": {"Cardinality": {0}, "IsFiniteSet": {0}},
	"Sequences": {
		"Seq": {0}, "Len": {0}, "Head": {0}, "Tail": {0}, "Append": {0, 0}, `\o`: {0, 0}, "SubSeq": {0, 0, 0}, "SelectSeq": {0, 1},
	},
	"TLC": {
		":>": {0, 0}, "@@": {0, 0}, "Assert": {0, 0}, "ToString": {0},
		"TLCGet": {0}, "TLCSet": {0, 0}, "RandomElement": {0}, "JavaTime": {}, "Any": {},
	},
	nativeFolds: {"SetToSeq": {0}, "FoldLeft": {2, 0, 0}},
}

// nativeFolds has the two operators of SequencesExt on which the other built-in folds rest.
const nativeFolds = "NativeFolds"

// standardModules are built in whatever files there are, as they are in TLC. A file takes
// the place of any other built-in module.
var standardModules = setOf("Naturals Integers FiniteSets Sequences TLC Bags " + nativeFolds)

// proofModules holds the modules that only proofs need, each with what it extends.
var proofModules = map[string]string{
	"TLAPS": "", "NaturalsInduction": "Integers", "WellFoundedInduction": "Integers",
	"FunctionTheorems": "Integers, Functions", "SequenceTheorems": "Integers, Sequences, Functions",
	"FiniteSetTheorems": "Integers, FiniteSets, Sequences, Functions", "BagsTheorems": "Bags",
	"FiniteSetsExtTheorems": "FiniteSetsExt", "SequencesExtTheorems": "SequencesExt", "FoldsTheorems": "Folds",
}

// builtIn returns the text of a built-in module.
func builtIn(name string) (text string, found bool) {
	if written, err := library.ReadFile("library/" + name + ".tla"); err == nil {
		return string(written), true
	}
	extends, forProofs := proofModules[name]
	if name == "Integers" {
		extends = "Naturals"
	}
	if extends != "" {
		extends = "EXTENDS " + extends
	}
	return "---- MODULE " + name + " ---- " + extends + " ====", forProofs || native[name] != nil
}

// moduleOf returns the built-in module that has a native operator, or "".
func moduleOf(operator string) string {
	for module, operators := range native {
		if operators[operator] != nil {
			return strings.Replace(module, nativeFolds, "SequencesExt", 1)
		}
	}
	return ""
}

// ofTheLanguage holds the infix operators that need no module.
var ofTheLanguage = setOf(`=> <=> ~> /\ \/ = # \in \notin \subseteq \cup \cap \ \X -+-> \cdot`)
