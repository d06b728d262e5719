// Package inventory measures a directory, and admits a claim about one only on
// a complete measurement.
//
// [Measure] is the bounded, read-only walk. It reaches a file system only
// through [Directory], which kernel/host/workspace implements for a real one
// and package simfs for a simulated one.
//
// [New] is the protocol that settles a [Claim]. It has each measurement made by
// an owner, under a grant and after a recorded intent, and weighs the receipts.
// The package itself does no I/O.
package inventory
