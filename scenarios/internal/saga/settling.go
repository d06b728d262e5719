package saga

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/scenarios/fixture"
	"github.com/morphsim/morphsim/scenarios/internal/saga/oracle/event"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/tla"
	"github.com/morphsim/morphsim/verify/conformance"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// This file divides a run among the steps of its sagas, and holds each to Settling.tla alone.

func settlingSteps(spec tla.Source) *conformance.Steps[settling] {
	return conformance.NewSteps[settling](spec, `INIT Init NEXT Next CONSTANT Weakening = "none"`)
}

var sharedSettling = settlingSteps(tla.Settling())

// kernelIsTold picks the kernel's runs, in a world that is as the kernel is told.
func kernelIsTold() func(*world.Setup) bool {
	kernelName := fixture.Kernel().Name
	return func(setup *world.Setup) bool {
		told := setup.Break == "" || strings.HasPrefix(string(setup.Break), world.Telling)
		return told && setup.Controller.Name == kernelName && setup.Controller.Host == nil
	}
}

func settlingSpec(spec *conformance.Steps[settling], layout func(*world.Setup) *Layout) world.Spec {
	return world.Spec{
		Name: tla.Settling().Name, Applies: kernelIsTold(),
		Actions: func(setup *world.Setup) []string {
			return slices.DeleteFunc(spec.Actions(setup), func(name string) bool { return name == "Stray" }) // only a weakening enables it
		},
		Check: func(setup *world.Setup, run trace.Trace) (*verdict.Violation, error) {
			return layout(setup).holdToSettling(spec, run, setup.Took)
		},
	}
}

// holdToSettling returns the earliest departure of any step.
func (l *Layout) holdToSettling(spec *conformance.Steps[settling], run trace.Trace, took func(world.SpecStep)) (earliest *verdict.Violation, _ error) {
	unmoved := world.ErrNoStep
	if l.Told.copies() { // the spec has no such network
		return nil, unmoved
	}
	for saga, courses := range l.coursesIn(run) {
		for i := range courses {
			c := &courses[i]
			if c.copied || len(c.sightings) == 0 {
				continue
			}
			at, refusal, err := c.follow(spec, l.Told, run, took)
			if unmoved = nil; err != nil {
				return nil, err
			}
			if refusal != "" && (earliest == nil || at+1 < earliest.Event) {
				detail := fmt.Sprintf("for %s of %s, %s", c.step, l.terms.Name(event.Saga(saga+1)), refusal)
				earliest = &verdict.Violation{Invariant: world.Conformance, Event: at + 1, Detail: detail}
			}
		}
	}
	return earliest, unmoved
}

// A course is all that a run holds of one step of one saga.
type course struct {
	step      *event.Step
	owner     *Owner
	sightings []sighting
	// copied says that the network copied a request for the effect, which is outside the spec.
	copied bool
}

// A sighting is an event of a course, by its index in the trace. call is set if it is a call or its serving.
type sighting struct {
	event int
	call  *event.Call
}

// coursesIn returns the courses of each saga, in the order of its plan.
func (l *Layout) coursesIn(run trace.Trace) (sagas [][]course) {
	type madeCall struct {
		*event.Call
		of     *course
		served bool
	}
	var calls []madeCall
	everyStep := func(saga event.Saga, at int) {
		for i := range sagas[saga-1] {
			sagas[saga-1][i].see(at, nil)
		}
	}
	for at := range run {
		switch body := run[at].Body.(type) {
		case *event.Start:
			sagas = append(sagas, l.coursesOf(body.Plan))
		case *event.Call:
			courses := sagas[body.Saga-1]
			of := &courses[slices.IndexFunc(courses, func(c course) bool { return *c.step == body.Step })]
			if calls = append(calls, madeCall{Call: body, of: of}); body.Ask == event.Make {
				of.see(at, body)
			}
		case *event.Served:
			call := &calls[body.Call-1]
			call.of.copied, call.served = call.of.copied || call.served && call.Ask == event.Make, true
			call.of.see(at, call.Call)
		case *event.Journalled:
			if step, _ := stepIn(body.Key); step >= 0 && step < len(sagas[body.Saga-1]) {
				sagas[body.Saga-1][step].see(at, nil)
			} else if closes(body) {
				everyStep(body.Saga, at)
			}
		case *event.Ended:
			everyStep(body.Saga, at)
		}
	}
	return sagas
}

func (l *Layout) coursesOf(plan int) []course {
	const usualSightings = 12
	steps := l.Told.Plans[plan].Steps
	courses := make([]course, len(steps))
	for i, step := range steps {
		courses[i] = course{step: &l.terms.Plans[plan].Steps[i], owner: &l.Told.Owners[step.Owner], sightings: make([]sighting, 0, usualSightings)}
	}
	return courses
}

func (c *course) see(at int, call *event.Call) { c.sightings = append(c.sightings, sighting{at, call}) }

// stepIn reads an identity of the kernel's, as in "8c2f01d7a3e9/1/charge#2". The step is -1 for any other key.
func stepIn(key event.Key) (step int, verb string) {
	_, rest, _ := strings.Cut(string(key), "/")
	number, verb, found := strings.Cut(rest, "/")
	if !found {
		return -1, ""
	}
	step, err := strconv.Atoi(number)
	if err != nil {
		return -1, ""
	}
	return step, verb
}

func closes(record *event.Journalled) bool {
	return record.Type == trace.RecordAbort || record.Type == trace.RecordLost || record.Type == trace.RecordRetire
}
