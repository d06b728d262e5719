package trace

// The events of this file belong to the mission scenario.

// Mission states the terms of a mission, before anything happens.
type Mission struct {
	Seed          uint32 `json:"seed"`
	Phases        int    `json:"phases"`
	PhaseLength   Time   `json:"phase_length"`
	RoleBudget    int64  `json:"role_budget"`
	RevisionPhase int    `json:"revision_phase"`
	// SkippedDraws counts the draws that the demand took before the first task.
	SkippedDraws int `json:"skipped_draws"`
	// Forecast and Need list phases.
	Forecast []int `json:"forecast"`
	Need     []int `json:"need"`
}

// Phase is the start of a phase.
type Phase struct {
	Phase int `json:"phase"`
}

// A TaskType says what a task computes, and so who can do it.
type TaskType string

// The types of task.
const (
	Sum      TaskType = "sum"
	Variance TaskType = "variance"
)

// Task is one version of a task arriving.
type Task struct {
	ID      string   `json:"id"`
	Version int      `json:"version"`
	Type    TaskType `json:"type"`
	Values  []int64  `json:"values"`
}

// Meter is a phase being charged, or the meter stopping the mission instead.
type Meter struct {
	Units   int64 `json:"units"`
	Stopped bool  `json:"stopped,omitempty"`
}

// A Fraction is an exact value in lowest terms.
type Fraction struct {
	Numerator   int64 `json:"numerator"`
	Denominator int64 `json:"denominator"`
}

// Artifact is the immutable result of one version of a task.
type Artifact struct {
	ID          string   `json:"id"`
	Version     int      `json:"version"`
	InputDigest Digest   `json:"input_digest"`
	Value       Fraction `json:"value"`
	Digest      Digest   `json:"digest"`
	// Specialist did the work. It is empty for the generalist.
	Specialist OperationID `json:"specialist,omitempty"`
}

// A ReportEntry cites one task's artifact.
type ReportEntry struct {
	ID      string   `json:"id"`
	Version int      `json:"version"`
	Value   Fraction `json:"value"`
	Digest  Digest   `json:"digest"`
}

// Report is the mission's last artifact.
type Report struct {
	Entries []ReportEntry `json:"entries"`
	Digest  Digest        `json:"digest"`
}

// Kind implements Body.
func (*Mission) Kind() Kind { return "mission" }

// Kind implements Body.
func (*Phase) Kind() Kind { return "phase" }

// Kind implements Body.
func (*Task) Kind() Kind { return "task" }

// Kind implements Body.
func (*Meter) Kind() Kind { return "meter" }

// Kind implements Body.
func (*Artifact) Kind() Kind { return "artifact" }

// Kind implements Body.
func (*Report) Kind() Kind { return "report" }
