package work

import (
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// A TaskID names a task, and owns its results.
type TaskID string

// Config is everything that a task is made from. The same Config must be given
// again after a crash.
type Config struct {
	Task TaskID
	Authority
	// Graph is revision 0. Its resources and effects are all that the task may ever have.
	Graph     Graph
	Limits    Limits
	Catalogue Catalogue
	// Acquirer finds what the catalogue lacks. With none, such an item stays in need.
	Acquirer Acquirer

	Adviser kernel.Address
	// Timeout is how long the coordinator waits for any answer before asking again.
	Timeout kernel.Time
}

// Limits bound a task over its whole life.
type Limits struct {
	// Budget is the most that all attempts, in all revisions, may cost.
	Budget int64 `json:"budget"`
	// Revisions is how many may follow revision 0.
	Revisions int `json:"revisions"`
	// Retries is how often an item is tried again after a passing failure.
	Retries int `json:"retries"`
	// MaxAge is how old the observation of a loss may be.
	MaxAge kernel.Time `json:"max_age"`
}

// New returns the coordinator of a task.
func New(config Config) *kernel.Coordinator { return Restarts(config)() }

// Restarts returns New for a simulator, which may restart a task after every write.
// Its coordinators behave as those of New, but each recovers from a copy of what the
// stored records have already added up to. They must not be stepped concurrently.
func Restarts(config Config) func() *kernel.Coordinator {
	memo, inbox := fold.NewMemo(newLedger(), (*ledger).take, (*ledger).clone), new(inbox)
	return func() *kernel.Coordinator {
		return kernel.NewCoordinator(JournalOf(config.Task), &protocol{Config: config, memo: memo, inbox: inbox}, config.Timeout)
	}
}

// JournalOf names the journal of a task.
func JournalOf(task TaskID) kernel.JournalID { return kernel.JournalID("task/" + task) }

// A protocol decides from the journal alone. Its ledger and its changes only spare
// it reading the same records and signals again.
type protocol struct {
	Config
	ledger  ledger
	changes []*Change
	at      fold.Cursor
	memo    *fold.Memo[ledger]
	inbox   *inbox
}

// Next implements kernel.Protocol.
func (p *protocol) Next(view *kernel.View) kernel.Step {
	if err := p.memo.Follow(&p.ledger, &p.at, view.Journal); err != nil {
		return kernel.Fail(fmt.Errorf("the journal of task %s: %w", p.Task, err))
	}
	l := &p.ledger
	switch {
	case l.ended:
		return kernel.End(kernel.Encode(p.report()))
	case l.revision == nil:
		return p.begin()
	case l.attempt != nil && l.attempt.intended:
		return p.enact(view)
	}
	// No change is made while the outcome of an effect is unknown.
	if open := p.asked(view); len(open) > 0 && l.unsettled == 0 {
		return p.consider(view, open[0])
	}
	if l.attempt != nil {
		return p.pursue(view)
	}
	if step, found := p.schedule(view); found {
		return step
	}
	if view.Told(kernel.RetireSignal) {
		return fold.Write(EndRecord, ending{})
	}
	return kernel.Hold("", kernel.Encode(p.report()))
}

func (p *protocol) begin() kernel.Step {
	if refusal := p.Graph.Validate(p.Task); refusal != nil {
		return fold.Write(EndRecord, ending{Refusal: refusal})
	}
	return fold.Write(RevisionRecord, Revision{Format: Format, Graph: &p.Graph})
}
