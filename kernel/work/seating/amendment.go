package seating

import "slices"

// MaxAmendments is the most amendments that one piece of advice may hold.
const MaxAmendments = 12

// An Edit is the type of an amendment.
type Edit string

// The edits. None removes a condition, and none reaches a protected one.
const (
	Add     Edit = "add"     // a condition under a new name
	Replace Edit = "replace" // a condition in place of the added one of that name
)

// An Amendment is one typed change to a problem's conditions.
type Amendment struct {
	Edit      Edit      `json:"edit"`
	Condition Condition `json:"condition"`
}

// Amend returns the problem with a new objective and the amendments applied in
// order. It takes all of them or none, and leaves p as it was.
func (p Problem) Amend(objective Objective, amendments []Amendment) (Problem, *Refusal) {
	if len(amendments) > MaxAmendments {
		return Problem{}, refuse(TooManyAmendments)
	}
	p.Objective, p.Added = objective, slices.Clone(p.Added)
	for _, amendment := range amendments {
		if refusal := p.apply(amendment); refusal != nil {
			return Problem{}, refusal
		}
	}
	if refusal := p.Validate(); refusal != nil {
		return Problem{}, refusal
	}
	return p, nil
}

func (p *Problem) apply(amendment Amendment) *Refusal {
	name := amendment.Condition.Name
	if indexOf(p.Protected, name) >= 0 {
		return refuse(ProtectedTouched, name)
	}
	earlier := indexOf(p.Added, name)
	switch {
	case amendment.Edit == Add && earlier >= 0:
		return refuse(DuplicateName, name)
	case amendment.Edit == Add:
		p.Added = append(p.Added, amendment.Condition)
	case amendment.Edit != Replace:
		return refuse(Malformed, name)
	case earlier < 0:
		return refuse(UnknownName, name)
	default:
		p.Added[earlier] = amendment.Condition
	}
	return nil
}
