package seating

import "slices"

// A Seating gives each guest's table, in guest order.
type Seating []Table

// An Answer is what an exhaustive search found.
type Answer struct {
	// Best is the smallest of the seatings that meet the objective best. It is
	// empty if none is feasible.
	Best Seating `json:"best,omitempty"`
	// Seatings counts all that the search visited or ruled out.
	Seatings int64 `json:"seatings"`
	Feasible int64 `json:"feasible"`
	// Familiar and Mixed count the feasible seatings in which every pair of
	// acquaintances, and no pair, shares a table.
	Familiar int64 `json:"familiar"`
	Mixed    int64 `json:"mixed"`
}

// Solve searches every seating of a problem.
func (p Problem) Solve() (Answer, *Refusal) {
	if refusal := p.Validate(); refusal != nil {
		return Answer{}, refusal
	}
	s := search{problem: p, conditions: p.conditions(), free: slices.Repeat([]int{p.Seats}, p.Tables)}
	s.extend(make(Seating, 0, p.guests()))
	return s.answer, nil
}

// Check refuses a seating that does not fill the tables of a valid problem, or
// names the conditions that it breaks. It does not search.
func (p Problem) Check(seating Seating) *Refusal {
	var full Seating
	for table := range Table(p.Tables) {
		full = append(full, slices.Repeat(Seating{table + 1}, p.Seats)...)
	}
	if !slices.Equal(slices.Sorted(slices.Values(seating)), full) {
		return refuse(Unsatisfied, "seats")
	}
	var broken []string
	for _, condition := range p.conditions() {
		if condition.brokenBy(seating) {
			broken = append(broken, condition.Name)
		}
	}
	if broken != nil {
		return refuse(Unsatisfied, broken...)
	}
	return nil
}

// brokenBy judges a seating of the first guests, so it also prunes a search.
func (c Condition) brokenBy(seating Seating) bool {
	var taken uint // the tables of the condition's guests so far, as bits
	for _, guest := range c.Guests {
		if int(guest) > len(seating) {
			continue
		}
		table := seating[guest-1]
		bit := uint(1) << table
		if c.Rule == Pin && table != c.Table || c.Rule == Together && taken&^bit != 0 || c.Rule == Apart && taken&bit != 0 {
			return true
		}
		taken |= bit
	}
	return false
}

// A search seats guests in order and tries tables in order, so that of equally
// good seatings it meets the smallest first.
type search struct {
	problem    Problem
	conditions []Condition
	free       []int // seats left at each table
	answer     Answer
	bestScore  int
}

func (s *search) extend(seating Seating) {
	if slices.ContainsFunc(s.conditions, func(c Condition) bool { return c.brokenBy(seating) }) {
		s.answer.Seatings += s.completions()
		return
	}
	if len(seating) == s.problem.guests() {
		s.rank(seating)
		return
	}
	for table := range s.free {
		if s.free[table] > 0 {
			s.free[table]--
			s.extend(append(seating, Table(table+1)))
			s.free[table]++
		}
	}
}

// completions is the multinomial count of the ways to fill the free seats.
func (s *search) completions() int64 {
	ways, placed := int64(1), int64(0)
	for _, free := range s.free {
		for seat := range int64(free) {
			placed++
			ways = ways * placed / (seat + 1)
		}
	}
	return ways
}

func (s *search) rank(seating Seating) {
	met := 0
	for _, pair := range s.problem.Acquaintances {
		if seating[pair[0]-1] == seating[pair[1]-1] {
			met++
		}
	}
	s.answer.Seatings++
	s.answer.Feasible++
	if met == len(s.problem.Acquaintances) {
		s.answer.Familiar++
	}
	if met == 0 {
		s.answer.Mixed++
	}
	score := met
	if s.problem.Objective == Mixed {
		score = -met
	}
	if s.answer.Best == nil || score > s.bestScore {
		s.answer.Best, s.bestScore = slices.Clone(seating), score
	}
}
