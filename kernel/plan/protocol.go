package plan

import (
	"encoding/hex"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// Config is everything that a plan's coordinator is made from. The same Config
// must be given again after a crash.
type Config struct {
	Plan  *Plan
	Trust *kernel.Trust
	// Approver grants each effect, as it does for a task of package work.
	Approver kernel.Address
	// Timeout is how long the coordinator waits for any answer before asking again,
	// and the least time between two attempts at anything that was refused.
	Timeout kernel.Time
}

// New returns the coordinator of a plan. It ends with a [Result] as its output, or
// fails at once if the plan does not pass Validate.
func New(config Config) *kernel.Coordinator { return Restarts(config)() }

// Restarts returns New for a simulator, which may restart a plan after every write.
// Its coordinators behave as those of New, but each recovers from a copy of what the
// stored records have already added up to. They must not be stepped concurrently.
func Restarts(config Config) func() *kernel.Coordinator {
	journal, invalid := JournalOf(config.Plan), config.Plan.Validate()
	memo := fold.NewMemo(newLedger(config.Plan), (*ledger).take, (*ledger).clone)
	return func() *kernel.Coordinator {
		return kernel.NewCoordinator(journal, &protocol{Config: config, invalid: invalid, memo: memo}, config.Timeout)
	}
}

// JournalOf names the journal of a plan by the plan's digest, so that no other
// plan can continue from it. The digest's tag is the version of the records.
func JournalOf(plan *Plan) kernel.JournalID {
	sum := plan.Digest()
	return kernel.JournalID("plan-" + hex.EncodeToString(sum[:]))
}

// A Result is how a plan ended.
type Result struct {
	// Rows counts the verified rows, and Promotions the gates that promoted.
	Rows       int `json:"rows"`
	Promotions int `json:"promotions"`
	// Halted is the stamp of the gate that did not promote, if there was one.
	Halted *Stamp `json:"halted,omitempty"`
}

// A protocol's ledger and inbox only spare it from reading the same records and signals again.
type protocol struct {
	Config
	invalid error
	ledger  ledger
	inbox   inbox
	at      fold.Cursor
	memo    *fold.Memo[ledger]
}

// Next implements kernel.Protocol. The journal alone says which stage it is in.
func (p *protocol) Next(view *kernel.View) kernel.Step {
	l := &p.ledger
	if p.invalid != nil {
		return kernel.Fail(p.invalid)
	}
	if err := p.memo.Follow(l, &p.at, view.Journal); err != nil {
		return kernel.Fail(fmt.Errorf("plan %q: %w", p.Plan.Name, err))
	}
	p.inbox.follow(view.Signals())
	switch {
	case l.ended:
		return kernel.End(kernel.Encode(l.result))
	case l.index == len(p.Plan.Rows) || l.result.Halted != nil:
		return fold.Write(resultRecord, l.result)
	case l.row.exited:
		return p.gate(view)
	case l.row.submission != nil:
		return p.exit(view)
	}
	if steer, pending := p.nextSteer(); pending {
		return fold.Write(steerRecord, steer)
	}
	switch {
	case l.row.entry == nil:
		return p.enter(view)
	case len(l.row.untried) > 0:
		return p.fallBack(view)
	}
	if firing, due := l.row.nextFiring(); due {
		return fold.Write(firingRecord, firing)
	}
	return p.work(view)
}

// active returns the row that is active, or next to be.
func (p *protocol) active() *Row { return &p.Plan.Rows[p.ledger.index] }

// ask puts a query to an owner, and returns the answer or else the step towards it.
// A refusal, or an answer that cannot be read, is asked for again after a timeout,
// unless the journal then shows that the question is out of date.
func ask[Answer, Question any](view *kernel.View, to kernel.Address, op kernel.Op, question Question) (*Answer, kernel.Step) {
	request := &kernel.Request{To: to, Op: op, Input: kernel.Encode(question)}
	reply, answered := view.Answer(request)
	if !answered {
		return nil, kernel.Ask(request)
	}
	answer, err := kernel.Decode[Answer](reply.Output)
	if reply.Outcome != kernel.Applied || err != nil {
		return nil, kernel.Reload()
	}
	return &answer, kernel.Step{}
}
