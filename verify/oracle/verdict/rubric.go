package verdict

// A Rubric is what the oracle measures and checks in the runs of one scenario.
type Rubric struct {
	Scenario string
	Metrics  []Metric
	// Invariants are in order of gravity.
	Invariants []Rule
	// Situations are the rare ones that a search of the scenario should reach.
	Situations []Situation
}

// A MetricName is the heading of a column of runs.csv.
type MetricName string

// A Metric is one measurement of a run.
type Metric struct {
	Name    MetricName
	Kind    Kind
	Meaning string
	// Headline marks the metrics that a summary shows.
	Headline bool
	// Averaged marks a metric that is a mean within each run, whose sum over runs means nothing.
	Averaged bool
}

// A Kind says what a metric's values are.
type Kind string

// The kinds of metric.
const (
	Flag  Kind = "flag" // 0 or 1
	Count Kind = "count"
	Ticks Kind = "ticks" // a span of virtual time
	Text  Kind = "text"
)

// A Situation is a rare turn of events, named by a short phrase.
type Situation string

// An Invariant is the name of something that must hold in every run.
type Invariant string

// A Rule is an invariant with its meaning.
type Rule struct {
	Name      Invariant
	HoldsWhen string
}

// The invariants that the ledger judges.
const (
	OwnerAuthority   Invariant = "owner-authority"
	OneSuccessor     Invariant = "one-successor"
	IntentFirst      Invariant = "intent-first"
	StableEffect     Invariant = "stable-effect"
	NoBlindRetry     Invariant = "no-blind-retry"
	SafeRemoval      Invariant = "safe-removal"
	FenceHolds       Invariant = "fence-holds"
	BudgetConserved  Invariant = "budget-conserved"
	LoserStops       Invariant = "loser-stops"
	LoserSuperseded  Invariant = "loser-superseded"
	NoOrphans        Invariant = "no-orphans"
	TrueCause        Invariant = "true-cause"
	LinkedEvidence   Invariant = "linked-evidence"
	EventuallyClosed Invariant = "eventually-closed"
	ValidCompletes   Invariant = "valid-completes"
	TrueRecord       Invariant = "true-record"
)

// Common returns the invariants that the ledger judges, gravest first.
func Common() []Rule {
	return []Rule{
		{OwnerAuthority, "every effect other than cleanup had a valid grant, in its scope, at the true time of use"},
		{OneSuccessor, "a head has at most one accepted successor"},
		{IntentFirst, "every effect follows a durable intent"},
		{StableEffect, "a planned step has at most one material effect"},
		{NoBlindRetry, "nothing advances, or is tried under a new identity, while an outcome is unknown"},
		{SafeRemoval, "removal follows a checkpoint, a fence and the end of every admitted job"},
		{FenceHolds, "no job is admitted after its fence"},
		{BudgetConserved, "reservations stay within the budget and cover each effect, and each is released once, after removal"},
		{LoserStops, "once a loss or an abort is journalled, no new effect is intended; nor is a commit, once the order to retire is heard"},
		{LoserSuperseded, "each transition has one true ending; a loser has no activation receipt and never moves the head"},
		{NoOrphans, "every effect of an ended transition is undone or listed as residual, and none comes later"},
		{TrueCause, "a winner closes only when told to retire, any other transition only for a cause that arose, and an abort's reason is true"},
		{LinkedEvidence, "every head and terminal receipt leads back, by matching digests, to its decision and proposal"},
		{EventuallyClosed, "once faults stop, every coordinator ends within a bound"},
		{ValidCompletes, "with no faults, a valid proposal that no owner turns down wins and says so, or loses to a rival"},
		{TrueRecord, "the trace is whole, and what anyone reports in it agrees with what the owners did"},
	}
}
