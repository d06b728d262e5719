package kernel

// A Scope is a tenant's mission. Each scope has one head.
type Scope struct {
	Tenant  string `json:"tenant"`
	Mission string `json:"mission"`
}

// An Epoch counts the successors of a head, or the changes of an owner's authority.
type Epoch int64

// A Head records which proposal won an epoch of a scope.
type Head struct {
	Scope    Scope  `json:"scope"`
	Epoch    Epoch  `json:"epoch"`
	Parent   Digest `json:"parent"`
	Proposal Digest `json:"proposal"`
	Decision Digest `json:"decision"`
}

// Genesis returns a scope's head at epoch 0, which no store holds.
func Genesis(scope Scope) Head { return Head{Scope: scope} }

// Digest returns the digest that a successor names as its parent.
func (h *Head) Digest() Digest {
	return make(canonical, 0, 192).text("morphsim/head/1").
		scope(h.Scope).number(int64(h.Epoch)).digest(h.Parent).digest(h.Proposal).digest(h.Decision).sum()
}

// Ref returns the reference by which a proposal expects this head.
func (h *Head) Ref() HeadRef { return HeadRef{Epoch: h.Epoch, Digest: h.Digest()} }

// Follows reports whether h is a successor of current, which is the condition of a swap.
func (h *Head) Follows(current *Head) bool {
	return h.Scope == current.Scope && h.Epoch == current.Epoch+1 && h.Parent == current.Digest()
}

// A HeadRef names one head exactly.
type HeadRef struct {
	Epoch  Epoch  `json:"epoch"`
	Digest Digest `json:"digest"`
}

// A Lineage is consecutive heads of one scope, oldest first, up to the latest.
type Lineage []Head

// Successor returns the head that was accepted after the one named, if there is one.
func (l Lineage) Successor(of HeadRef) (*Head, bool) {
	for i := range l {
		if l[i].Epoch == of.Epoch+1 && l[i].Parent == of.Digest {
			return &l[i], true
		}
	}
	return nil, false
}

// Latest returns the last head of the lineage, or the scope's genesis if it is empty.
func (l Lineage) Latest(scope Scope) Head {
	if len(l) == 0 {
		return Genesis(scope)
	}
	return l[len(l)-1]
}
