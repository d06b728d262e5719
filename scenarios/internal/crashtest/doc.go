// Package crashtest has only tests. They kill and race real coordinator processes
// on real databases, and have the oracle judge the record.
//
// A coordinator is the test's own binary, which runs the kernel under host.Host and
// writes to the database by itself. The test holds the fixture owners, which it calls
// through a pipe. The record of journals and heads is what the test reads from the
// database, never what a coordinator says that it wrote.
package crashtest
