// Package capability says what a WebAssembly module must do to fill a gap in a
// task, and holds the protocols by which one is found, written and admitted.
//
// It is pure: it runs no module and reads no clock. Package kernel/host/wasm
// runs modules, and the protocols reach it as an owner, by calls.
//
// To have a task meet its needs, make a Retrieval or an Authoring its work.Acquirer, and:
//
//  1. Serve OpRead at memory, OpReview at the reviewer, and OpAdmit and work.Compute
//     at the runtime, which keeps a Catalogue and is the owner of OpInstall.
//  2. For a Retrieval, also serve OpSearch at memory, and run owners for OpRemember
//     and OpGenerate. For an Authoring, serve OpExamine and run an owner for OpAuthor.
//  3. Have the generator or the author put its module in memory before it answers.
package capability
