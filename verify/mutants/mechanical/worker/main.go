//go:build unix

// Command worker makes the searches of `morphsim check` on one core, with one mechanical
// mutant on at a time. It is built with the overlay, and answers trial.Requests.
package main

import (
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
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/morphsim/morphsim/internal/mutation"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/internal/supervise"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/mutants/internal/trial"
	"github.com/morphsim/morphsim/verify/search"
)

// mostMemory ends a worker whose mutant allocates without end.
const mostMemory = 4 << 30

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
	h := hunt{Request: request, began: processorTime()}
	switch {
	case len(among) == 0:
		for _, scenario := range all {
			h.reply.Scenarios = append(h.reply.Scenarios, scenario.Name)
		}
	case request.Mutant == 0:
		err = h.survey(among[0])
	default:
		err = h.try(among)
	}
	h.reply.Took = processorTime() - h.began
	return h.reply, err
}

// A hunt is one request being answered.
type hunt struct {
	*trial.Request
	began time.Duration
	reply trial.Reply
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
		if h.search(scenario, 1, func(*judge.Run) {}) {
			return nil
		}
	}
	for i, scenario := range among {
		clean, err := os.ReadFile(h.digests(scenario))
		if err != nil {
			return err
		}
		compare := func(run *judge.Run) {
			if !h.reply.Changed && len(clean) > 0 {
				h.reply.Changed, clean = digestOf(run) != binary.LittleEndian.Uint64(clean), clean[8:]
			}
		}
		left := h.Time - (processorTime() - h.began)
		if left <= 0 || h.search(scenario, left/time.Duration(len(among)-i), compare) {
			break
		}
	}
	return nil
}

// search makes whole blocks of runs until its time is spent, shows each to watch, and reports whether one failed.
func (h *hunt) search(scenario *world.Scenario, limit time.Duration, watch func(*judge.Run)) bool {
	ctx, stop := context.WithCancel(context.Background())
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
	case err != nil:
		h.reply.By, _, _ = strings.Cut("no verdict: "+err.Error(), "\n")
	default:
		return false
	}
	_, h.reply.Spent = errors.AsType[*supervise.Hang](err)
	h.reply.Scenario = scenario.Name
	return true
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
