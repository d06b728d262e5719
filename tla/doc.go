// Package tla holds the project's TLA+ specs with their configurations, and two
// ways to check any spec: an embedded checker for a subset of the language, and a
// runner for TLC, which is the reference.
//
// [Compile] reads a spec, with the modules of its [Library]. [Model.Check] searches its states, and [Model.Step] judges
// one pair of states against its text, which is how a program is held to a spec.
//
// The package imports nothing else of the project. It reads the files that it is
// asked to, and [TLC.Check] runs Java in a temporary directory.
package tla
