package world

import (
	"slices"

	"github.com/morphsim/morphsim/faults"
)

// A Demand says in which phases a specialist is needed, and in which one is forecast.
type Demand struct {
	Name, Summary string
	// Forecast and Need are inclusive windows of phases.
	Forecast, Need faults.Optional[faults.Span]
	// More, if set, has further windows of each.
	More *Windows
	// DrawsStart takes the mission's first draw, s, whether or not it is used.
	// FromStart then counts both windows from s.
	DrawsStart, FromStart bool

	// Random replaces the windows: each phase needs a specialist with
	// NeedProbability, and its forecast is wrong with ForecastError.
	Random                         bool
	NeedProbability, ForecastError faults.Probability
}

// Windows lists inclusive ranges of phases.
type Windows struct{ Forecast, Need []faults.Span }

// At says whether a phase lies in a window of the forecast, and in one of the need.
func (d *Demand) At(phase int64) (forecast, need bool) {
	holds := func(window faults.Span) bool { return window.Contains(phase) }
	forecast, need = d.Forecast.Set && holds(d.Forecast.Value), d.Need.Set && holds(d.Need.Value)
	if d.More == nil {
		return forecast, need
	}
	return forecast || slices.ContainsFunc(d.More.Forecast, holds), need || slices.ContainsFunc(d.More.Need, holds)
}
