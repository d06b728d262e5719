//go:build unix

// Command worker makes the searches of `morphsim check` on one core, with one mechanical
// mutant on at a time. It is built with the overlay, and answers trial.Requests.
package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/morphsim/morphsim/internal/mutation"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/mutants/internal/trial"
	"github.com/morphsim/morphsim/verify/search"
)

// mostMemory ends a worker whose mutant allocates without end.
const mostMemory = 4 << 30

// longestRun is more processor time than any run of the unchanged kernel takes.
const longestRun = time.Second

func main() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: mostMemory, Max: mostMemory}); err != nil {
		log.Fatal(err)
	}
	all := scenarios.All()
	for requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); ; {
		var request trial.Request
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		reply, err := answer(all, &request)
		if err = errors.Join(err, replies.Encode(reply)); err != nil {
			log.Fatal(err)
		}
	}
}

func answer(all []*world.Scenario, request *trial.Request) (reply trial.Reply, err error) {
	var among []*world.Scenario
	for _, name := range request.Scenarios {
		scenario, err := world.Find("scenario", name, all, func(s *world.Scenario) string { return s.Name })
		if err != nil {
			return reply, err
		}
		among = append(among, scenario)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	h := hunt{Request: request, ctx: ctx, began: processorTime()}
	go stopAt(ctx, h.began+request.Time, stop)
	switch {
	case len(among) == 0:
		for _, scenario := range all {
			h.reply.Scenarios = append(h.reply.Scenarios, scenario.Name)
		}
	case request.Mutant == 0:
		err = h.survey(among[0])
	default:
		err = h.try(among)
		// Time ran out in a run that was far longer than any of the survey's, so its trace would have differed.
		h.reply.Changed = h.reply.Changed || processorTime()-max(h.began, h.judged) > longestRun
	}
	h.reply.Took = processorTime() - h.began
	if h.reply.Spent = stillRunning(); h.reply.Spent { // check would say so after ten seconds
		h.reply.By = cmp.Or(h.reply.By, "no verdict: a step does not return")
	}
	return h.reply, err
}

// A hunt is one request being answered.
type hunt struct {
	*trial.Request
	// ctx ends once the request's time is spent, even in the middle of a run.
	ctx context.Context
	// began is the processor time at its start, and judged that at the end of the latest run.
	began, judged time.Duration
	reply         trial.Reply
}

func (h *hunt) digests(scenario *world.Scenario) string {
	return filepath.Join(h.Folder, scenario.Name+".digests")
}

func digestOf(run *judge.Run) uint64 {
	digest := run.Trace.Digest()
	return binary.LittleEndian.Uint64(digest[:])
}

func (h *hunt) survey(scenario *world.Scenario) error {
	var digests []byte
	mutation.On, mutation.Differed = 0, make([]int, h.Mutants+1)
	h.search(scenario, h.Time, func(run *judge.Run) { digests = binary.LittleEndian.AppendUint64(digests, digestOf(run)) })
	h.reply.Differed, mutation.Differed = mutation.Differed, nil
	return os.WriteFile(h.digests(scenario), digests, 0o666)
}

// try looks briefly in each scenario, which catches most mutants, and then gives each a share of the time left.
func (h *hunt) try(among []*world.Scenario) error {
	mutation.On = h.Mutant
	for _, scenario := range among {
		if failed, err := h.compare(scenario, 1); failed || err != nil {
			return err
		}
	}
	for i, scenario := range among {
		left := h.Time - (processorTime() - h.began)
		if failed, err := h.compare(scenario, left/time.Duration(len(among)-i)); failed || err != nil {
			return err
		}
	}
	return nil
}

// compare is search, and notes a trace that is not the survey's.
func (h *hunt) compare(scenario *world.Scenario, limit time.Duration) (failed bool, err error) {
	clean, err := os.ReadFile(h.digests(scenario))
	return err == nil && h.search(scenario, limit, func(run *judge.Run) {
		h.judged = processorTime()
		if !h.reply.Changed && len(clean) > 0 {
			h.reply.Changed, clean = digestOf(run) != binary.LittleEndian.Uint64(clean), clean[8:]
		}
	}), err
}

// search makes whole blocks of runs until its time is spent, shows each to watch, and reports whether one failed.
func (h *hunt) search(scenario *world.Scenario, limit time.Duration, watch func(*judge.Run)) bool {
	if h.ctx.Err() != nil {
		return false
	}
	ctx, stop := context.WithCancel(h.ctx)
	defer stop()
	watched, end := *scenario, processorTime()+limit
	watched.Judges = append(slices.Clip(scenario.Judges), judge.Judge{Read: watch})
	result, err := search.Run(ctx, search.Options{
		Scenario: &watched, Seed: h.Seed, Runs: 1 << 30, Jobs: 1, Detect: true, Independent: h.Independent,
		Progress: func(runs, _ int) {
			if runs > 0 && processorTime() >= end {
				stop()
			}
		},
	})
	switch {
	case result != nil && len(result.Violated) > 0:
		h.reply.By = string(result.Violated[0])
	case err != nil && ctx.Err() == nil:
		h.reply.By, _, _ = strings.Cut("no verdict: "+err.Error(), "\n")
	default:
		return false
	}
	h.reply.Scenario = scenario.Name
	return true
}

// stillRunning reports whether a step that never returns has been left behind, and is using the processor.
func stillRunning() bool {
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	for end := processorTime() + time.Second; processorTime() < end; runtime.Gosched() {
		if metrics.Read(runnable); runnable[0].Value.Uint64() == 0 {
			return false
		}
	}
	return true
}

func stopAt(ctx context.Context, end time.Duration, stop func()) {
	for ctx.Err() == nil && processorTime() < end {
		time.Sleep(20 * time.Millisecond)
	}
	stop()
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
