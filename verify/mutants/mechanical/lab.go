package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/morphsim/morphsim/internal/mutation"
	"github.com/morphsim/morphsim/verify/mutants/internal/overlay"
	"github.com/morphsim/morphsim/verify/mutants/internal/trial"
)

// A lab holds the one build of all mutants, in a temporary folder.
type lab struct {
	*options
	dir     string
	mutants int
	// surveys holds, for each scenario, how often each mutant would have made a difference in its clean search.
	surveys []survey
}

type survey struct {
	scenario string
	differed []int
}

func (l *lab) program() string { return filepath.Join(l.dir, "worker") }

func (l *lab) testsOf(folder string) string {
	return filepath.Join(l.dir, strings.ReplaceAll(folder, "/", "-")+".test")
}

// prepare builds the programs, and searches each scenario with no mutant on.
func (l *lab) prepare(ctx context.Context, sources map[string]string, fates []fate) error {
	file, err := overlay.Write(l.dir, sources)
	if err != nil {
		return err
	}
	if err := overlay.Compile(ctx, file, l.program(), "./verify/mutants/mechanical/worker", "build"); err != nil {
		return err
	}
	built := map[string]bool{}
	for _, f := range fates {
		if folder := path.Dir(f.file); l.tests && !built[folder] {
			built[folder] = true
			if err := overlay.Compile(ctx, file, l.testsOf(folder), "./"+folder, "test", "-c", "-vet=off"); err != nil {
				return err
			}
			if !l.passes(ctx, folder, 0) {
				return fmt.Errorf("the tests of %s fail with no mutant on", folder)
			}
		}
	}
	names := strings.Split(l.scenarios, ",")
	if l.scenarios == "" {
		err = l.each(ctx, 1, func(w *worker, _ int) error {
			reply, err := w.ask(0, nil)
			names = reply.Scenarios
			return err
		})
	}
	l.surveys = make([]survey, len(names))
	return cmp.Or(err, l.each(ctx, len(names), func(w *worker, i int) error {
		reply, err := w.ask(0, names[i:i+1])
		if l.surveys[i] = (survey{names[i], reply.Differed}); reply.By != "" {
			return fmt.Errorf("%s fails with no mutant on: %s", names[i], reply.By)
		}
		return err
	}))
}

// tryAll fills in each fate, and prints each mutant that is not caught as soon as that is known.
func (l *lab) tryAll(ctx context.Context, fates []fate) error {
	return l.each(ctx, len(fates), func(w *worker, i int) error {
		f := &fates[i]
		f.outcome = unreached
		if among := l.differingIn(f.number); len(among) > 0 {
			reply, err := w.ask(f.number, among)
			if err != nil && !errors.Is(err, errCrashed) {
				return err
			}
			f.settle(reply, err != nil)
		}
		if l.tests && !f.outcome.changesBehaviour() && !l.passes(ctx, path.Dir(f.file), f.number) {
			f.outcome = testsOnly
		}
		if f.outcome != caught && ctx.Err() == nil {
			fmt.Printf("%-10s %s\n", f.outcome, f.mutant)
		}
		return ctx.Err()
	})
}

// differingIn lists the scenarios in which a mutant makes a difference to its own line, the most often first.
// In any other, the search that the survey made is the mutant's too.
func (l *lab) differingIn(mutant int) (names []string) {
	for _, s := range slices.SortedStableFunc(slices.Values(l.surveys), func(a, b survey) int { return cmp.Compare(b.differed[mutant], a.differed[mutant]) }) {
		if s.differed[mutant] > 0 {
			names = append(names, s.scenario)
		}
	}
	return names
}

func (l *lab) passes(ctx context.Context, folder string, mutant int) bool {
	ctx, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	tests := exec.CommandContext(ctx, l.testsOf(folder), "-test.short", "-test.failfast")
	tests.Dir, tests.Env = folder, append(os.Environ(), mutation.Variable+"="+strconv.Itoa(mutant), "RAPID_NOFAILFILE=true", "GOMAXPROCS=1")
	return tests.Run() == nil
}

// each shares some tasks among the workers.
func (l *lab) each(ctx context.Context, tasks int, do func(w *worker, task int) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(l.jobs, tasks) {
		workers.Go(func() {
			w := &worker{lab: l, ctx: ctx}
			defer w.end()
			for task := int(taken.Add(1)) - 1; task < tasks && ctx.Err() == nil; task = int(taken.Add(1)) - 1 {
				if err := do(w, task); err != nil {
					fail(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

// A worker is a process that searches one mutant after another. It starts when it is first asked, and again after a crash.
type worker struct {
	*lab
	ctx      context.Context
	process  *exec.Cmd
	requests io.Writer
	replies  *json.Decoder
	said     strings.Builder
}

var errCrashed = errors.New("the worker crashed")

func (w *worker) ask(mutant int, scenarios []string) (reply trial.Reply, err error) {
	if w.process == nil {
		if err := w.start(); err != nil {
			return reply, err
		}
	}
	request := trial.Request{Mutant: mutant, Mutants: w.mutants, Scenarios: scenarios, Time: w.time, Seed: w.seed, Independent: w.independent, Folder: w.dir}
	if err := json.NewEncoder(w.requests).Encode(request); err != nil {
		return reply, err
	}
	if err = w.replies.Decode(&reply); err != nil || reply.Spent {
		w.end()
	}
	if err == nil {
		return reply, nil
	}
	cause, _, _ := strings.Cut(w.said.String(), "\n")
	if strings.Contains(w.said.String(), "fatal error:") { // the runtime's words, for a stack or a heap without end
		return reply, fmt.Errorf("%w: %s", errCrashed, cause)
	}
	return reply, fmt.Errorf("a worker ended: %s", cause)
}

func (w *worker) start() error {
	process := exec.CommandContext(w.ctx, w.program())
	w.said.Reset()
	process.Stderr = &w.said
	requests, noInput := process.StdinPipe()
	replies, noOutput := process.StdoutPipe()
	if err := cmp.Or(noInput, noOutput, process.Start()); err != nil {
		return err
	}
	w.process, w.requests, w.replies = process, requests, json.NewDecoder(replies)
	return nil
}

func (w *worker) end() {
	if w.process != nil {
		_, _ = w.process.Process.Kill(), w.process.Wait() // it holds nothing, and may have ended already
		w.process = nil
	}
}
