package kernel

import (
	"encoding/hex"
	"strconv"
)

// Time is a moment on some clock, or a span, in the ticks of whoever drives the kernel.
type Time int64

// Never is an expiry that does not come. JSON readers hold it exactly.
const Never Time = 1<<53 - 1

// A Principal is someone who proposes, signs or acts.
type Principal string

// An Address names an owner, or the store.
type Address string

// Store is the address of the store of journals and heads.
const Store Address = "store"

// An Observation is evidence on which a proposal rests.
type Observation struct {
	Name   string `json:"name"`
	Digest Digest `json:"digest"`
	At     Time   `json:"at"`
}

// An Effect is one step of a plan.
type Effect struct {
	Verb  Op      `json:"verb"`
	Owner Address `json:"owner"`
	// OwnerEpoch is the owner's own epoch for which the plan was made.
	OwnerEpoch Epoch `json:"owner_epoch"`
	// Undo is the verb that undoes it. Empty means that it cannot be undone.
	Undo Op `json:"undo,omitempty"`
	// Units is the budget that it reserves or uses.
	Units int64 `json:"units"`
	// Input is the digest of the payload that its request must carry, if any.
	Input Digest `json:"input,omitzero"`
}

// A Proposal asks for a change. With a budget, its plan starts by reserving it.
type Proposal struct {
	Name         string        `json:"name"`
	Proposer     Principal     `json:"proposer"`
	Scope        Scope         `json:"scope"`
	Expects      HeadRef       `json:"expects"`
	Observations []Observation `json:"observations,omitempty"`
	Plan         []Effect      `json:"plan"`
	Budget       int64         `json:"budget"`
	Expires      Time          `json:"expires"`
}

// Digest covers every field of the proposal.
func (p *Proposal) Digest() Digest {
	c := make(canonical, 0, 640).text("morphsim/proposal/1").
		text(p.Name).text(string(p.Proposer)).scope(p.Scope).
		number(int64(p.Expects.Epoch)).digest(p.Expects.Digest).
		number(int64(len(p.Observations)))
	for i := range p.Observations {
		o := &p.Observations[i]
		c = c.text(o.Name).digest(o.Digest).number(int64(o.At))
	}
	c = c.number(int64(len(p.Plan)))
	for i := range p.Plan {
		e := &p.Plan[i]
		c = c.text(string(e.Verb)).text(string(e.Owner)).number(int64(e.OwnerEpoch)).
			text(string(e.Undo)).number(e.Units).digest(e.Input)
	}
	return c.number(p.Budget).number(int64(p.Expires)).sum()
}

// An OperationID is the identity under which an owner is asked for an effect.
// Owners keep identities apart by proposal.
type OperationID string

// Identity derives the identity of a verb on one step of a proposal. It depends
// on nothing else, so it is the same after a crash.
func Identity(proposal Digest, step int, verb Op) OperationID {
	id := append(hex.AppendEncode(make([]byte, 0, 48), proposal[:6]), '/')
	id = append(strconv.AppendInt(id, int64(step), 10), '/')
	return OperationID(append(id, verb...))
}
