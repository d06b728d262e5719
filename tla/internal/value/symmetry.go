package value

import (
	"cmp"
	"slices"
)

// A Symmetry is a group of permutations of model values. It is for one goroutine.
type Symmetry struct {
	store *Store
	group []Value // functions
	// recent holds results of permute, each at the place that its hash names.
	recent      []permuted
	least, best []Value
	order       []int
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
	y.group = group
	return y
}

// Least returns the least of the rows that a row is permuted to. It is valid until the next call.
// Unless inOrder is set, small values count first, which leaves few permutations for the large ones.
func (y *Symmetry) Least(row []Value, inOrder bool) []Value {
	s := y.store
	y.least, y.order = append(y.least[:0], row...), y.order[:0]
	for i := range row {
		y.order = append(y.order, i)
	}
	if !inOrder {
		slices.SortStableFunc(y.order, func(a, b int) int { return cmp.Compare(s.Size(row[a]), s.Size(row[b])) })
	}
	left := y.group // those that give the least so far
	for _, i := range y.order {
		s.Spend(len(left))
		best, worse := y.best[:0], Value(0)
		for _, by := range left {
			switch image := y.permute(by, row[i]); {
			case len(best) > 0 && image == y.least[i]:
				best = append(best, by)
			case image == worse:
			case len(best) == 0 || s.Compare(image, y.least[i]) < 0:
				y.least[i], best = image, append(best[:0], by)
			default:
				worse = image
			}
		}
		left, y.best = best, best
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
