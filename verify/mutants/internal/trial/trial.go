// Package trial holds the messages between the command for mechanical mutants and its
// workers. Each is a line of JSON.
package trial

import "time"

// A Request asks for the searches of one mutant, or for a survey.
type Request struct {
	// Mutant is 0 for a survey, which searches one scenario with no mutant on, and
	// leaves the digest of each of its runs in Folder.
	Mutant int
	// Mutants is how many the build holds.
	Mutants int
	// Scenarios share Time, which is processor time. With none, the reply lists them all.
	Scenarios   []string
	Time        time.Duration
	Seed        uint64
	Independent bool
	Folder      string
}

// A Reply is what the searches of a request found.
type Reply struct {
	Scenarios []string
	// Differed answers a survey. It is mutation.Differed.
	Differed []int
	// By is the invariant that was violated in Scenario, or why its search had no verdict.
	By, Scenario string
	// Changed says that some run had another trace than it had in the survey.
	Changed bool
	Took    time.Duration
	// Spent says that the worker has ended, since a step is still running in it.
	Spent bool
}
