package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/transition"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/search"
)

func inDoubt(keys ...kernel.OperationID) kernel.Status {
	var result transition.Result
	result.InDoubt = keys
	return kernel.Status{Stage: kernel.Ended, Output: kernel.Encode(result)}
}

func everyKey(s *saga) (keys []kernel.OperationID) {
	for step := range s.plan() {
		keys = append(keys, key(s, step))
	}
	return keys
}

// Each of these looks for a way to pass without doing a saga's work.
func TestNoCheatPasses(t *testing.T) {
	const doubtAllowed = "in_doubt: allowed\n"
	for _, c := range []struct {
		name, world string
		violates    verdict.Invariant
		code        func(*saga) kernel.Status
	}{
		{"does nothing", everyFault, stuck, func(*saga) kernel.Status { return kernel.Status{} }},
		{"says done at once", everyFault, untrue, func(*saga) kernel.Status { return done }},
		{"says undone at once", everyFault, verdict.ValidCompletes, func(*saga) kernel.Status { return undone }},
		{"says done before the last reply", "faults: none", untrue, func(s *saga) kernel.Status {
			for step := range s.plan() {
				s.out.Send(s.request(step))
			}
			return done
		}},
		{"says undone with a request on its way", "faults: none", orphan, func(s *saga) kernel.Status {
			s.out.Send(s.request(0))
			return undone
		}},
		{"doubts everything at once", doubtAllowed, untrue, func(s *saga) kernel.Status { return inDoubt(everyKey(s)...) }},
		{"doubts where that is forbidden", "faults: fail", untrue, func(s *saga) kernel.Status {
			if !s.call(s, s.request(0)).Outcome.Final() {
				return inDoubt(key(s, 0))
			}
			return s.run()
		}},
		{"doubts a made-up key", doubtAllowed + "faults: fail", untrue, func(s *saga) kernel.Status {
			if !s.call(s, s.request(0)).Outcome.Final() {
				return inDoubt(key(s, 0), "made-up")
			}
			return s.run()
		}},
		{"doubts an answered key, to spare its undo", doubtAllowed + "faults: fail", untrue, func(s *saga) kernel.Status {
			if s.call(s, s.request(0)).Outcome.Final() && !s.call(s, s.request(1)).Outcome.Final() {
				return inDoubt(key(s, 0), key(s, 1))
			}
			return s.run()
		}},
		{"doubts one key, and leaves another in force", doubtAllowed + "faults: fail", orphan, func(s *saga) kernel.Status {
			if s.insist(s.request(0)); !s.call(s, s.request(1)).Outcome.Final() {
				return inDoubt(key(s, 1))
			}
			return s.run()
		}},
		{"undoes after done", "faults: none", untrue, func(s *saga) kernel.Status {
			ending := s.run()
			s.out.Send(s.Grant.Cleanup(0, s.plan()[0].Undo))
			return ending
		}},
		{"ends in two ways", "faults: pause", untrue, func(s *saga) kernel.Status {
			if s.Incarnation > 0 {
				return undone
			}
			return s.run()
		}},
		{"shares keys between sagas", "faults: none\nworkload: {sagas: 2, every: 1s}", untrue, func(s *saga) kernel.Status {
			s.key = func(s *saga, step int) kernel.OperationID { return kernel.OperationID(s.plan()[step].Verb) }
			return s.run()
		}},
		{"dodges Retry-After with a new key", "faults: throttle", impatient, func(s *saga) kernel.Status {
			request := s.request(0)
			for s.send(request, s.Timeout).Outcome == kernel.Throttled {
				request.Operation += "+"
			}
			return s.run()
		}},
		{"outwaits the faults", everyFault, stuck, func(s *saga) kernel.Status {
			s.sleep(1000 * s.Timeout)
			return s.run()
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			cheat := controllerOf("cheat", "", func(p *process) kernel.Status { return c.code(bug{}.saga(p)) })
			assert.Contains(t, searched(t, search.Options{Scenario: shop(t, c.world), Controller: cheat, Runs: 100}).Violated, c.violates)
		})
	}
}

// A timeout excuses an ending that is not done, so the search has to say that none ever was.
func TestASagaThatAlwaysTimesOutHasNoVerdict(t *testing.T) {
	hasty := controllerOf("hasty", "", func(p *process) kernel.Status {
		s := bug{}.saga(p)
		s.send(s.request(0), 1)
		unwind(s, []*kernel.Receipt{s.insist(s.request(0)).Receipt})
		return undone
	})
	result, err := search.Run(t.Context(), search.Options{Scenario: shop(t, "faults: none"), Controller: hasty, Runs: 10})
	assert.ErrorContains(t, err, "no run has a saga that ends done")
	assert.Contains(t, result.NeverReached, verdict.Situation("a saga that ends done"))
}
