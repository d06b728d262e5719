package value

import "slices"

// A Symmetry is a group of permutations of model values. It is for one goroutine.
type Symmetry struct {
	store *Store
	group []Value // functions, without the identity
	// recent holds results of permute, each at the place that its hash names.
	recent []permuted
	least  []Value
}

type permuted struct{ by, from, to Value }

const recentResults = 1 << 17

// Symmetry returns the group that some permutations generate.
func (s *Store) Symmetry(generators []Value) *Symmetry {
	y := &Symmetry{store: s, recent: make([]permuted, recentResults)}
	var moved []Value
	for _, g := range generators {
		domain, _ := s.Parts(g)
		moved = append(moved, s.Elements(domain)...)
	}
	domain := s.Set(moved...)
	group := []Value{s.Function(domain, s.Elements(domain))}
	known := map[Value]bool{group[0]: true}
	for i := 0; i < len(group); i++ {
		_, images := s.Parts(group[i])
		for _, g := range generators {
			if product := s.Function(domain, y.permuteAll(g, nil, images)); !known[product] {
				known[product], group = true, append(group, product)
			}
		}
	}
	y.group = group[1:]
	return y
}

// Least returns the first in order of the rows that a row is permuted to. It is valid until the next call.
func (y *Symmetry) Least(row []Value) []Value {
	y.least = append(y.least[:0], row...)
	for _, by := range y.group {
		y.store.Spend(1)
		for i, v := range row {
			if image := y.permute(by, v); image != y.least[i] {
				if y.store.Compare(image, y.least[i]) < 0 {
					y.least = y.permuteAll(by, y.least[:i], row[i:])
				}
				break
			}
		}
	}
	return y.least
}

func (y *Symmetry) permuteAll(by Value, into, values []Value) []Value {
	for _, v := range values {
		into = append(into, y.permute(by, v))
	}
	return into
}

func (y *Symmetry) permute(by, v Value) Value {
	s := y.store
	if v.Kind() == Model {
		domain, images := s.Parts(by)
		if at := slices.Index(s.Elements(domain), v); at >= 0 {
			return images[at]
		}
	}
	if v.Kind() < Set {
		return v
	}
	known := &y.recent[hashOf([]Value{by, v})%recentResults]
	if known.by != by || known.from != v {
		*known = permuted{by, v, y.permuteParts(by, v)}
	}
	return known.to
}

func (y *Symmetry) permuteParts(by, v Value) Value {
	s := y.store
	if v.Kind() == Set {
		return s.Set(y.permuteAll(by, make([]Value, 0, shortRow), s.Elements(v))...)
	}
	domain, results := s.Parts(v)
	keys := y.permuteAll(by, make([]Value, 0, shortRow), s.Elements(domain))
	images := y.permuteAll(by, make([]Value, 0, shortRow), results)
	if slices.Equal(keys, s.Elements(domain)) {
		return s.Function(domain, images)
	}
	return s.Pairs(keys, images)
}
