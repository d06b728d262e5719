package world

// A Promise is one thing that a world file says of an owner, or one of its bounds, whose
// Owner is "longest". Its values are written as in the file.
type Promise struct {
	Owner, Name, Value string
	// Weakest and Strongest are the ends of its range. A bound has none.
	Weakest, Strongest string
}

// Key names the promise, as in "payments.deduplication".
func (p Promise) Key() string { return p.Owner + "." + p.Name }

// Broken returns the Setup.Break under which the owner really keeps another value,
// while controllers are still told what the file says.
func (p Promise) Broken(value string) Assumption { return Assumption(p.Key() + "=" + value) }

// Changed returns the Setup.Break under which controllers are told of that value too.
func (p Promise) Changed(value string) Assumption { return Telling + p.Broken(value) }

// Telling starts a Setup.Break that controllers are told of.
const Telling = "+"
