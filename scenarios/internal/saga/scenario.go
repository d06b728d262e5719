package saga

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Source is a world file that has been read.
type Source struct {
	// Text is the file on one line, with all that it takes from others.
	Text   string
	Params []world.Param
	// World makes the world of some values of the params. With none it does not fail.
	World func(world.Params) (*World, error)

	mutex   sync.RWMutex
	layouts map[string]*Layout
}

// maxLayouts bounds the memory of a sweep, which needs only those of the cells in hand.
const maxLayouts = 16

// Layout returns what the runs of a resolved setup share.
func (s *Source) Layout(setup *world.Setup) (*Layout, error) {
	key := make([]byte, 0, 64)
	for i := range s.Params {
		key = binary.BigEndian.AppendUint64(key, uint64(setup.Params[s.Params[i].Name]))
	}
	key = append(key, setup.Break...)
	s.mutex.RLock()
	layout := s.layouts[string(key)]
	s.mutex.RUnlock()
	if layout != nil {
		return layout, nil
	}
	layout, err := s.layOut(setup)
	if err != nil {
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.layouts == nil || len(s.layouts) == maxLayouts {
		s.layouts = map[string]*Layout{}
	}
	s.layouts[string(key)] = layout
	return layout, nil
}

func (s *Source) layOut(setup *world.Setup) (*Layout, error) {
	told, err := s.World(setup.Params)
	if err != nil {
		return nil, err
	}
	kept := told
	if change, tells := strings.CutPrefix(string(setup.Break), world.Telling); change != "" {
		if kept, err = told.changed(change); err != nil {
			return nil, err
		}
		if tells {
			told = kept
		}
	}
	return NewLayout(told, kept), nil
}

// Scenario returns the world as a scenario, whose sagas a cast plays.
func (s *Source) Scenario(cast Cast) *world.Scenario {
	plain, _ := s.World(nil)
	plainLayout := sync.OnceValue(func() *Layout { return NewLayout(plain, plain) })
	// Validate refuses a setup that has no layout. Until then, the plain one answers for it.
	layout := func(setup *world.Setup) *Layout {
		if l, err := s.Layout(setup); err == nil {
			return l
		}
		return plainLayout()
	}
	return &world.Scenario{
		Name: plain.Name, Summary: cmp.Or(plain.Description, plain.summary()), World: s.Text, Params: s.Params,
		Controllers: []world.Controller{baseline.Textbook(), baseline.Durable(), fixture.Kernel()}, Pluggable: true,
		Faults:   schedules(),
		Fixtures: []string{"The owners, the store and the network are simulated, and keep exactly the promises that the world file gives them."},
		Caveats:  []string{"The results hold for real services only as far as the world file is true of them."},
		Events:   event.Kinds, Narrator: Narrator, Milliseconds: true, ShrinkAll: true,
		Judges: judge.Panel{oracle.Judge(plain.Races, plain.Discipline)},
		Specs:  []world.Spec{settlingSpec(sharedSettling, layout), timingSpec(layout)},
		Essential: func(setup *world.Setup) []verdict.Situation {
			if !layout(setup).Real.completable() {
				return nil
			}
			return []verdict.Situation{oracle.SomethingDone}
		},
		Promises: func(setup *world.Setup) []world.Promise { return layout(setup).Told.promises() },
		Surface:  func(setup *world.Setup) faults.Surface { return layout(setup).Surface },
		Validate: func(setup *world.Setup) error {
			_, err := s.Layout(setup)
			return err
		},
		Build: func(setup *world.Setup) (*sim.World, error) {
			l, err := s.Layout(setup)
			if err != nil {
				return nil, err
			}
			return l.Build(setup, cast), nil
		},
	}
}

// completable reports whether any saga of the workload has a plan with room for each of its steps.
func (w *World) completable() bool {
	soldOut := func(step Step) bool { return w.Owners[step.Owner].Effects[step.Effect].Capacity == faults.Some(0) }
	return slices.ContainsFunc(w.Workload, func(b Batch) bool { return b.Sagas > 0 && !slices.ContainsFunc(w.Plans[b.Plan].Steps, soldOut) })
}

func (w *World) summary() string {
	var steps []string
	for _, step := range w.Plans[0].Steps {
		steps = append(steps, w.Step(step).String())
	}
	if len(w.Plans) > 1 || len(steps) > 4 {
		return fmt.Sprintf("sagas of up to %d steps, from a world file", w.longestPlan())
	}
	return "a saga from a world file: " + strings.Join(steps, ", ")
}
