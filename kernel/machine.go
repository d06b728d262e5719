package kernel

// A Machine is a controller as a pure state machine. The package's comment says
// what its driver must do.
type Machine interface {
	// Step takes one input, and adds to out what must be done about it.
	Step(in Input, out *Commands)
}

// An InputKind says why a machine is being stepped.
type InputKind uint8

// The reasons for a step.
const (
	Start     InputKind = iota // it is new: for the first time, or after a crash
	Replied                    // Reply is set
	TimedOut                   // Timer is set
	Signalled                  // Signal is set
)

// An Input is the cause of one step.
type Input struct {
	Kind InputKind
	// Now is the time on the machine's own clock.
	Now    Time
	Reply  *Reply
	Timer  TimerID
	Signal Signal
}

// A SignalType says what a machine is being told.
type SignalType string

// The signals of a transition. Another protocol may add its own.
const (
	// RetireSignal tells a machine to close what it began.
	RetireSignal SignalType = "retire"
	// HeadMoved is a hint that the scope's head has reached Epoch. It proves nothing.
	HeadMoved SignalType = "head_moved"
)

// A Signal is news from outside. A crash forgets it, so whoever needs it acted on
// sends it again when the machine restarts.
type Signal struct {
	Type  SignalType `json:"type"`
	Epoch Epoch      `json:"epoch,omitempty"`
	Data  Payload    `json:"data,omitempty"`
}

// A TimerID tells apart the timers of one machine.
type TimerID int32

// A Timer sets one timer, in place of any of the same ID, or stops it.
type Timer struct {
	ID    TimerID
	After Time
	Stop  bool
}

// A Stage is where a machine stands.
type Stage string

// The stages of a machine.
const (
	Working Stage = "working"
	Blocked Stage = "blocked" // an owner cannot say what became of an operation
	Holding Stage = "holding" // it has done its part, and waits for a signal
	Ended   Stage = "ended"   // it is done, and takes no more inputs
)

// A Status is what a machine tells whoever started it.
type Status struct {
	Stage Stage `json:"stage"`
	// Resource is the specialist or team whose receipt it holds.
	Resource OperationID `json:"resource,omitempty"`
	// Output is a protocol's own result.
	Output Payload `json:"output,omitempty"`
}

// Commands is the work that one step leaves to its driver.
type Commands struct {
	Requests []*Request
	Timers   []Timer
	// Status has a Stage if the machine's status changed.
	Status Status
	// Err stops everything with no verdict. It is for a machine that cannot go
	// on, such as one whose program has died or whose journal is unreadable.
	Err error
}

// Send asks the driver to send a request.
func (c *Commands) Send(request *Request) { c.Requests = append(c.Requests, request) }

// SetTimer asks the driver to set a timer.
func (c *Commands) SetTimer(id TimerID, after Time) {
	c.Timers = append(c.Timers, Timer{ID: id, After: after})
}

// StopTimer asks the driver to stop a timer.
func (c *Commands) StopTimer(id TimerID) { c.Timers = append(c.Timers, Timer{ID: id, Stop: true}) }

// Reset empties the commands for another step, and keeps their storage.
func (c *Commands) Reset() { *c = Commands{Requests: c.Requests[:0], Timers: c.Timers[:0]} }
