// Package plan is the protocol that takes a queue of rows through one contract:
// entry, a bounded mid-query, a verified exit and, at a gate, promotion by two
// people's decisions. It is a pure kernel.Protocol, with one stage to a file.
//
// A plan has one journal. Each fact that must not be torn is one record of it, each
// change to a store is an effect under a grant, and the accepted version is the
// head of the plan's scope.
package plan
