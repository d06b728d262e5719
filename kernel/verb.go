package kernel

// An Op is what a request asks for. The ops that have a material effect are verbs.
type Op string

// Questions about an identity, which every owner answers.
const (
	Reconcile Op = "reconcile"
	Seal      Op = "seal"
)

// Requests to the store.
const (
	Load        Op = "load"
	Append      Op = "append"
	Swap        Op = "swap"
	ReadLineage Op = "lineage"
)

// The verbs of a transition's plan. The vocabulary is closed: see Undo.
const (
	Reserve  Op = "reserve"  // set budget aside
	Activate Op = "activate" // create a specialist
	Attach   Op = "attach"   // put a team to work
	Enrol    Op = "enrol"    // add a member
	Assign   Op = "assign"   // hand over work
	Announce Op = "announce" // tell the outside world, which cannot be undone
)

// The verbs of cleanup. Each acts on the effect that its request names as Resource.
const (
	Checkpoint Op = "checkpoint"
	Fence      Op = "fence"
	Release    Op = "release"
	Retire     Op = "retire"
	Detach     Op = "detach"
	Expel      Op = "expel"
	Unassign   Op = "unassign"
)

// Undo returns the verb that undoes a transition's verb, or "" if none can.
// known is false for an op outside the vocabulary.
func (o Op) Undo() (undo Op, known bool) {
	switch o {
	case Reserve:
		return Release, true
	case Activate:
		return Retire, true
	case Attach:
		return Detach, true
	case Enrol:
		return Expel, true
	case Assign:
		return Unassign, true
	default:
		return "", o == Announce
	}
}

// Free reports whether an owner may give a verb of its own this name.
func (o Op) Free() bool {
	switch o {
	case "", Reconcile, Seal, Load, Append, Swap, ReadLineage:
		return false
	default:
		return true
	}
}

// RunsJobs reports whether a verb creates a resource on which jobs run, so that
// removing it takes a checkpoint and a fence.
func (o Op) RunsJobs() bool { return o == Activate || o == Attach }
