package seating

import "slices"

// contradiction names conditions that cannot hold together, or returns nil. Each
// one named is needed: without it the others would show no contradiction.
func (p Problem) contradiction(conditions []Condition) []string {
	if !p.contradicts(conditions) {
		return nil
	}
	for i := len(conditions) - 1; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(conditions), i, i+1); p.contradicts(rest) {
			conditions = rest
		}
	}
	names := make([]string, len(conditions))
	for i, condition := range conditions {
		names[i] = condition.Name
	}
	return names
}

// contradicts reasons about parties alone, and tries no seating.
func (p Problem) contradicts(conditions []Condition) bool {
	parties := formParties(conditions)
	return parties.mergeTables() || parties.overfill(p) ||
		slices.ContainsFunc(conditions, func(c Condition) bool {
			return c.Rule == Apart && (len(c.Guests) > p.Tables || parties.joinAny(c.Guests))
		})
}

// parties is a union-find over guests and tables. A party is a set of guests who
// must share a table, together with the table that they are pinned to.
type parties [1 + MaxGuests + MaxTables]int

func tableMember(table Table) int { return MaxGuests + int(table) }

func formParties(conditions []Condition) *parties {
	var p parties
	for member := range p {
		p[member] = member
	}
	for _, condition := range conditions {
		if condition.Rule == Apart {
			continue
		}
		anchor := int(condition.Guests[0])
		if condition.Rule == Pin {
			anchor = tableMember(condition.Table)
		}
		for _, guest := range condition.Guests {
			p[p.of(int(guest))] = p.of(anchor)
		}
	}
	return &p
}

func (p *parties) of(member int) int {
	for p[member] != member {
		member = p[member]
	}
	return member
}

// mergeTables reports whether some party is pinned to two tables.
func (p *parties) mergeTables() bool {
	for a := Table(1); a <= MaxTables; a++ {
		for b := Table(1); b < a; b++ {
			if p.of(tableMember(a)) == p.of(tableMember(b)) {
				return true
			}
		}
	}
	return false
}

// overfill reports whether some party has more guests than a table has seats.
func (p *parties) overfill(problem Problem) bool {
	var sizes [len(p)]int
	for guest := 1; guest <= problem.guests(); guest++ {
		sizes[p.of(guest)]++
	}
	return slices.Max(sizes[:]) > problem.Seats
}

// joinAny reports whether two of the guests are in one party.
func (p *parties) joinAny(guests []Guest) bool {
	for i, a := range guests {
		for _, b := range guests[:i] {
			if p.of(int(a)) == p.of(int(b)) {
				return true
			}
		}
	}
	return false
}
