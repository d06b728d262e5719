// Command mutants tests the fault search. It builds morphsim with one plausible
// bug at a time, through the compiler's overlay, and requires `morphsim check` to
// catch it. Run it from the module's root:
//
//	go run ./verify/mutants [-quick] [-out DIR] [PATTERN...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
)

func main() {
	quick := flag.Bool("quick", false, "try only the handful of mutants that are marked quick")
	out := flag.String("out", "out/mutants", "the `folder` in which each mutant's shrunk failure is saved")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	mutants, err := choose(flag.Args(), *quick)
	if err == nil {
		err = huntAll(ctx, os.Stdout, mutants, *out)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "mutants:", err)
		os.Exit(1)
	}
}

// choose returns the mutants that match any of the patterns, or all if there is no pattern.
func choose(patterns []string, quick bool) (chosen []mutant, err error) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		matching, err := load(pattern)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, matching...)
	}
	if chosen = slices.DeleteFunc(chosen, func(m mutant) bool { return quick && !m.Quick }); len(chosen) == 0 {
		return nil, errors.New("none of these mutants is marked quick")
	}
	return chosen, nil
}

// huntAll prints a line for each mutant as soon as it has one.
func huntAll(ctx context.Context, w io.Writer, mutants []mutant, out string) (err error) {
	var l lab
	if l.dir, err = os.MkdirTemp("", "mutants"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(l.dir)) }()
	if err := l.build(ctx, l.original(), nil); err != nil {
		return err
	}
	const row = "%-44s %-13s %-26s %9v %6v\n"
	fmt.Fprintf(w, row, "mutant", "scenario", "caught by", "after run", "faults")
	missed := 0
	for _, m := range mutants {
		c, err := l.hunt(ctx, &m, out)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			missed++
			fmt.Fprintf(w, "%-44s NOT CAUGHT: %v\n", m.Name, err)
		default:
			fmt.Fprintf(w, row, m.Name, m.Scenario, c.invariant, c.run, c.faults)
		}
	}
	if fmt.Fprintf(w, "%d of %d caught\n", len(mutants)-missed, len(mutants)); missed > 0 {
		return fmt.Errorf("%d not caught", missed)
	}
	return nil
}
