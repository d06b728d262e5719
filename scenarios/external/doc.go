// Package external runs a controller or a policy that is written in any language.
// The program reads one JSON object a line on its standard input, and answers each
// with one on its standard output. docs/protocol.md is the reference.
//
// This is the one package under scenarios that starts processes and reads a clock.
// The clock only bounds how long an answer may take: it can deny a run its verdict,
// and never changes one. A run has no verdict until the program has given the same
// answers again, in the same process and in another, unless a search spares it that.
package external
