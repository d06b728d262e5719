// Package work is the protocol by which a task runs a typed graph of work items,
// and changes that work while it runs. It is a pure kernel.Protocol: every
// revision, attempt, approval and result is a record of the task's journal, so a
// task survives a crash at any step.
//
// Whoever starts a task with New must:
//
//  1. Serve Compute at each worker of the Catalogue, Approve at the approver and
//     Advise at the adviser, and run an owner for each operation that is an effect.
//  2. Ask for a change with Change.Signal, and send it again after a restart, until a
//     Report lists it.
//  3. Read the Report in the Output of each Holding status, and end the task with
//     kernel.RetireSignal.
package work
