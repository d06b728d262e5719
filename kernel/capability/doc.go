// Package capability says what a WebAssembly module must do to fill a gap in a
// task, and holds the protocols by which one is found, written and admitted.
//
// It is pure: it runs no module and reads no clock. Package kernel/host/wasm
// runs modules, and the protocols reach it as an owner, by calls.
package capability
