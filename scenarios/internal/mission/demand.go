package mission

import (
	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
)

func window(from, to int64) faults.Optional[faults.Span] {
	return faults.Some(faults.Span{From: from, To: to})
}

func burst() world.Demand {
	return world.Demand{
		Name: "burst", Summary: "a specialist is needed for two phases from 2 or 3, as forecast",
		Forecast: window(0, 1), Need: window(0, 1), DrawsStart: true, FromStart: true,
	}
}

func demands() []world.Demand {
	return []world.Demand{
		{Name: "stable", Summary: "no specialist is needed or forecast", DrawsStart: true},
		burst(),
		{Name: "shrinking", Summary: "a specialist is needed in phases 1 and 2, as forecast", Forecast: window(1, 2), Need: window(1, 2)},
		{Name: "false_forecast", Summary: "a specialist is forecast for phase 2, and never needed", Forecast: window(2, 2), DrawsStart: true},
	}
}

// unfold says for each phase whether a specialist is forecast, and whether one is needed.
func unfold(demand *world.Demand, phases int, inputs *generator, choices sim.Source) (forecast, need []bool) {
	forecast, need = make([]bool, phases), make([]bool, phases)
	if demand.Random {
		needs, errs := choices.Stream("need"), choices.Stream("forecast")
		for phase := range phases {
			need[phase] = demand.NeedProbability.Draw(needs)
			forecast[phase] = need[phase] != demand.ForecastError.Draw(errs)
		}
		return forecast, need
	}
	var origin int64
	if demand.DrawsStart {
		if start := 2 + inputs.below(2); demand.FromStart {
			origin = start
		}
	}
	for phase := range phases {
		forecast[phase], need[phase] = demand.At(int64(phase) - origin)
	}
	return forecast, need
}

// listed returns the phases that are marked.
func listed(marks []bool) []int {
	phases := []int{}
	for phase, marked := range marks {
		if marked {
			phases = append(phases, phase)
		}
	}
	return phases
}
