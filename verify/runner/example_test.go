package runner_test

import (
	"context"
	"fmt"
	"os"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/runner"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Run a study, read its rows and claims, and verify its bundle.
func Example() {
	const file = `
scenario: mission
seeds: 101
controllers: [minimal, durable]
demands: burst
faults: lost_ack
claims: {name: duplicates, sum: duplicate_reservations, equals: 1}`
	ctx, dir := context.Background(), must(os.MkdirTemp("", "bundle"))
	defer func() { _ = os.RemoveAll(dir) }()

	s := must(study.Parse("retry.yaml", []byte(file), runner.Catalogue()))
	b := must(runner.Run(ctx, s, dir, runner.Options{}))
	for row, err := range b.Rows() {
		fmt.Println(row.ID, "violates an invariant:", must(row, err).Violations() > 0)
	}
	for _, claim := range must(b.Summarize()).Claims {
		fmt.Println(claim.Text, claim.Expect, claim.Status)
	}
	fmt.Println("failures:", must(runner.Verify(ctx, dir, runner.Options{})).Failures.Count)
	// Output:
	// minimal/burst/lost_ack/101 violates an invariant: true
	// durable/burst/lost_ack/101 violates an invariant: false
	// sum of duplicate_reservations = 1 holds
	// failures: 0
}
