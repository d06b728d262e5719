package world

import "github.com/morphsim/morphsim/faults"

// A Demand says in which phases a specialist is needed, and in which one is forecast.
type Demand struct {
	Name, Summary string
	// Forecast and Need are inclusive windows of phases.
	Forecast, Need faults.Optional[faults.Span]
	// DrawsStart takes the mission's first draw, s, whether or not it is used.
	// FromStart then counts both windows from s.
	DrawsStart, FromStart bool

	// Random replaces the windows: each phase needs a specialist with
	// NeedProbability, and its forecast is wrong with ForecastError.
	Random                         bool
	NeedProbability, ForecastError faults.Probability
}
