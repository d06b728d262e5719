package plan

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// SteerSignal carries a [Steer].
const SteerSignal kernel.SignalType = "steer"

// A Steer is a word from the user about a row. It never changes the plan.
type Steer struct {
	// Note is the digest of what the user said. A note is recorded once.
	Note kernel.Digest `json:"note"`
	// Row is the row that it is about. Once that row has been submitted, or if the
	// plan has no such row, the steer is linked to the next row that can take it.
	Row          RowID `json:"row"`
	ChangesScope bool  `json:"changes_scope,omitempty"`
}

// Signal returns the signal that tells a plan's coordinator of the steer.
func (s Steer) Signal() kernel.Signal {
	return kernel.Signal{Type: SteerSignal, Data: kernel.Encode(s)}
}

// nextSteer returns a steer that has been heard and not recorded, linked to its row.
func (p *protocol) nextSteer() (Steer, bool) {
	for _, steer := range p.inbox.steers {
		if !p.ledger.noted[steer.Note] {
			steer.Row = p.Plan.Rows[max(p.Plan.index(steer.Row), p.ledger.index)].ID
			return steer, true
		}
	}
	return Steer{}, false
}

// An Entry is all that a row starts from. It is journalled whole, so entering
// again returns the same entry.
type Entry struct {
	Row      RowID           `json:"row"`
	Steers   []kernel.Digest `json:"steers,omitempty"`
	Accepted kernel.HeadRef  `json:"accepted"`
	// Checkpoint is the last verified one. The first row has none.
	Checkpoint   kernel.Digest   `json:"checkpoint,omitzero"`
	Lessons      []kernel.Digest `json:"lessons,omitempty"`
	Instructions kernel.Digest   `json:"instructions"`
	Hits         []kernel.Digest `json:"hits,omitempty"`
}

// enter makes the next row active.
func (p *protocol) enter(view *kernel.View) kernel.Step {
	l, row := &p.ledger, p.active().ID
	// The Input keeps a late answer that was meant for an earlier row from counting.
	read := &kernel.Request{To: kernel.Store, Op: kernel.ReadLineage, Scope: p.Plan.Scope, From: l.accepted, Input: kernel.Encode(row)}
	reply, answered := view.Answer(read)
	if !answered {
		return kernel.Ask(read)
	}
	accepted := reply.Lineage.Latest(p.Plan.Scope)
	if reply.Outcome != kernel.Applied || accepted.Epoch < l.accepted {
		return kernel.Reload() // it would read as a scope with no head yet
	}
	hits, next := p.lookUp(view, LiveIndex, 0)
	if hits == nil {
		return next
	}
	entry := Entry{
		Row: row, Accepted: accepted.Ref(), Checkpoint: l.checkpoint, Lessons: l.lessons,
		Instructions: p.Plan.Instructions, Hits: *hits,
	}
	for _, steer := range l.steers {
		if steer.Row == row {
			entry.Steers = append(entry.Steers, steer.Note)
		}
	}
	return fold.Write(entryRecord, entry)
}
