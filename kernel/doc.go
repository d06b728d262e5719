// Package kernel is the core that every protocol shares: signed grants, the
// journal, the effect call under a stable identity, the conditional head swap and
// the receipt. It is pure. It reads no clock, starts no goroutine and does no I/O.
//
// A Protocol is a function from a journal to the next Step. A Coordinator is the
// Machine that takes those steps safely, whatever is lost, repeated or restarted.
// Whoever drives a Machine, be it the simulator, the explorer or package host, must:
//
//  1. Step it with Start, and then with each reply, timeout and signal, one at a time.
//  2. After each step, send every request in Commands and set every timer. A
//     request may be lost, repeated or reordered, but a store acknowledges an append
//     or a swap only once it is durable.
//  3. After a crash, make a new machine and start it. It recovers from its journal.
package kernel
