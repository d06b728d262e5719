package study

// The limits of a study. Input past any of them is refused before a run starts.
const (
	maxFileBytes  = 4 << 20
	maxDepth      = 32
	maxAliases    = 10_000
	maxNodes      = 1_000_000 // with every alias expanded
	maxNameLength = 200
	maxAxisValues = 100_000
	maxParams     = 64
	maxRules      = 256 // in one fault
	maxClaims     = 10_000
	maxCells      = 2_000_000
	maxRuns       = 100_000_000
)
