package study

import "github.com/morphsim/morphsim/internal/yamltree"

// The limits of a study. Input past any of them is refused before a run starts.
const (
	maxFileBytes    = yamltree.MaxBytes
	maxNameLength   = yamltree.MaxNameLength
	maxAxisValues   = 100_000
	maxParams       = 64
	maxRules        = 256 // in one fault
	maxClaims       = 10_000
	maxMetrics      = 256
	maxExhibits     = 256
	maxEntries      = 20_000     // in one table or figure
	maxCombinations = 10_000_000 // of its axes, some of which a design may lack
	maxSeries       = 36
	maxPanels       = 24
	maxCells        = 2_000_000
	maxRuns         = 100_000_000
)
