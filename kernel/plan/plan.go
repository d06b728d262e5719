package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
)

// MaxRows is the length of the longest plan.
const MaxRows = 256

// A RowID names a row within its plan.
type RowID string

// A Check names an acceptance check.
type Check string

// A Row is one delta: a bounded change with its own acceptance checks.
type Row struct {
	ID     RowID   `json:"id"`
	Checks []Check `json:"checks"`
	// Gate says that the row yields a candidate for promotion.
	Gate bool `json:"gate,omitempty"`
}

// A Plan is a queue of rows. Nobody changes one once it is in use.
type Plan struct {
	Name     string           `json:"name"`
	Proposer kernel.Principal `json:"proposer"`
	// Scope is the scope whose head points to the accepted version.
	Scope kernel.Scope `json:"scope"`
	Rows  []Row        `json:"rows"`
	// Instructions is the digest of the standing instructions.
	Instructions kernel.Digest `json:"instructions"`
	// Base is the content that the live stores hold before the first row.
	Base Content `json:"base"`
	// MaxHits bounds every query.
	MaxHits int `json:"max_hits"`
	// CandidateDecider and LessonsDecider are the two people who decide at a gate.
	CandidateDecider kernel.Issuer `json:"candidate_decider"`
	LessonsDecider   kernel.Issuer `json:"lessons_decider"`
}

// Digest covers every field of the plan.
func (p *Plan) Digest() kernel.Digest { return digest("plan", p) }

// Validate reports the first reason why a plan cannot run.
func (p *Plan) Validate() error {
	first, second := p.CandidateDecider, p.LessonsDecider
	switch {
	case len(p.Rows) == 0 || len(p.Rows) > MaxRows:
		return fmt.Errorf("a plan has 1..%d rows, not %d", MaxRows, len(p.Rows))
	case p.MaxHits < 1:
		return errors.New("a query must be allowed at least one hit")
	case !p.Base.wellFormed():
		return errors.New("the base content must name each store once, in order")
	case first.Name == second.Name || first.Key.Equal(second.Key):
		return errors.New("the two decisions need two different people")
	case first.Name == p.Proposer || second.Name == p.Proposer:
		return fmt.Errorf("%q proposes, and so cannot decide", p.Proposer)
	}
	for i, row := range p.Rows {
		switch {
		case row.ID == "" || p.index(row.ID) != i:
			return fmt.Errorf("row %d needs an id of its own, not %q", i+1, row.ID)
		case len(row.Checks) == 0:
			return fmt.Errorf("row %q declares no check", row.ID)
		}
	}
	return nil
}

func (p *Plan) index(id RowID) int {
	return slices.IndexFunc(p.Rows, func(row Row) bool { return row.ID == id })
}

// digest is the SHA-256 of a tag and a value's JSON.
func digest[T any](tag string, value T) kernel.Digest {
	return kernel.DigestOf([]byte("morphsim/plan/" + tag + "/1\n" + string(kernel.Encode(value))))
}
