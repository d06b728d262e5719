package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
	"github.com/morphsim/morphsim/verify/runner"
)

// A skipping lists the invariants that a controller's count of violations says nothing about.
type skipping struct {
	Controller string              `json:"controller"`
	Invariants []verdict.Invariant `json:"invariants"`
}

func (s skipping) String() string {
	return fmt.Sprintf("Not judged for %s, which keeps no such record: %s.",
		s.Controller, listInvariants(s.Invariants, func(i verdict.Invariant) verdict.Invariant { return i }))
}

// skipped asks the oracle, with the first run of each program that is a study's
// controller, what it leaves out. The controller is the slowest axis.
func (f *execFlags) skipped(ctx context.Context, s *study.Study, options runner.Options) (all []skipping, err error) {
	controllers := s.Axes[0].Values
	for _, program := range f.programs {
		at := slices.Index(controllers, program.Name())
		if at < 0 {
			continue
		}
		_, judged, err := runner.Remake(ctx, s, s.Run(s.Runs()/len(controllers)*at), options)
		if err != nil {
			return nil, err
		}
		if len(judged.Skipped) > 0 {
			all = append(all, skipping{program.Name(), judged.Skipped})
		}
	}
	return all, nil
}
