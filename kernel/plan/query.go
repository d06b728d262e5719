package plan

import (
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/internal/fold"
)

// maxFirings is a row's first mid-query and its one refire.
const maxFirings = 2

// A trigger is why a mid-query fires.
type trigger string

const (
	scopeChanged trigger = "scope_changed"
	nothingFound trigger = "nothing_found"
)

// A firing is journalled before its first lookup, so a restart cannot forget it.
type firing struct {
	Row     RowID   `json:"row"`
	Trigger trigger `json:"trigger"`
}

// A finding is what one source gave a mid-query.
type finding struct {
	Source kernel.Address  `json:"source"`
	Hits   []kernel.Digest `json:"hits,omitempty"`
}

// nextFiring returns the mid-query that is due, if one is.
func (r *activeRow) nextFiring() (firing, bool) {
	switch {
	case r.firings >= maxFirings:
		return firing{}, false
	case r.rescoped:
		return firing{Row: r.entry.Row, Trigger: scopeChanged}, true
	}
	return firing{Row: r.entry.Row, Trigger: nothingFound}, !r.found
}

// fallBack tries the next source. The first one with a hit ends the firing.
func (p *protocol) fallBack(view *kernel.View) kernel.Step {
	source := p.ledger.row.untried[0]
	hits, next := p.lookUp(view, source, p.ledger.row.firings)
	if hits == nil {
		return next
	}
	return fold.Write(findingRecord, finding{Source: source, Hits: *hits})
}

// lookUp holds a source to the plan's bound, whatever the source returns.
func (p *protocol) lookUp(view *kernel.View, source kernel.Address, firing int) (*[]kernel.Digest, kernel.Step) {
	hits, next := ask[[]kernel.Digest](view, source, Lookup, Query{Row: p.active().ID, Firing: firing, Limit: p.Plan.MaxHits})
	if hits != nil {
		*hits = (*hits)[:min(len(*hits), p.Plan.MaxHits)]
	}
	return hits, next
}
