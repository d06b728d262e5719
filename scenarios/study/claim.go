package study

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/yamltree"
)

var (
	statistics = []string{"sum", "mean", "median", "min", "max"}
	relations  = []string{"equals", "at_least", "at_most"}
	symbols    = map[string]string{"equals": "=", "at_least": ">=", "at_most": "<="}
)

const anySeeds = "any"

// A Claim names a statistic of one metric over some runs, and may bound it.
type Claim struct {
	Name      string
	statistic string
	metric    string
	where     selector
	minus     *selector // what replaces parts of where, to select the runs that are subtracted
	bounds    []bound
	anySeeds  bool // it is evaluated whatever the seeds are
}

// evaluates reports whether a claim was made for the seeds that the study has.
func (s *Study) evaluates(c Claim) bool { return c.anySeeds || s.Seeds.equal(s.claimSeeds) }

type bound struct {
	relation string
	limit    *big.Rat
}

func (b bound) admits(value *big.Rat) bool {
	order := value.Cmp(b.limit)
	return order == 0 || order > 0 && b.relation == "at_least" || order < 0 && b.relation == "at_most"
}

// A selector picks runs. An axis that it does not mention is not restricted.
type selector struct {
	axes  map[int][]int // from an axis to the sorted positions of its chosen values
	seeds Seeds         // empty for every seed
}

func (s selector) holdsCell(cell []int) bool {
	for axis, chosen := range s.axes {
		if _, found := slices.BinarySearch(chosen, cell[axis]); !found {
			return false
		}
	}
	return true
}

func (s selector) holdsSeed(seed uint32) bool {
	if s.seeds.Len() == 0 {
		return true
	}
	_, found := s.seeds.position(seed)
	return found
}

// overlaid returns s with the parts that other mentions replaced.
func (s selector) overlaid(other selector) selector {
	result := selector{axes: map[int][]int{}, seeds: s.seeds}
	maps.Copy(result.axes, s.axes)
	maps.Copy(result.axes, other.axes)
	if other.seeds.Len() > 0 {
		result.seeds = other.seeds
	}
	return result
}

// A term is one restriction of a selector, in words.
type term struct {
	axis   string
	values []string
}

func (s *Study) terms(sel selector) []term {
	var terms []term
	for _, axis := range slices.Sorted(maps.Keys(sel.axes)) {
		t := term{axis: s.Axes[axis].Name}
		for _, position := range sel.axes[axis] {
			t.values = append(t.values, s.Axes[axis].Values[position])
		}
		terms = append(terms, t)
	}
	if sel.seeds.Len() > 0 {
		terms = append(terms, term{seedColumn, sel.seeds.parts()})
	}
	return terms
}

// describe says in words what a claim measures.
func (s *Study) describe(c Claim) string {
	phrase := func(sel selector) string {
		var parts []string
		for _, t := range s.terms(sel) {
			parts = append(parts, t.axis+" = "+strings.Join(t.values, " or "))
		}
		return strings.Join(parts, ", ")
	}
	text := c.statistic + " of " + c.metric
	if where := phrase(c.where); where != "" {
		text += " where " + where
	}
	if c.minus != nil {
		text += ", minus the same with " + phrase(*c.minus)
	}
	return text
}

func (c Claim) expectation() string {
	parts := make([]string, len(c.bounds))
	for i, b := range c.bounds {
		parts[i] = symbols[b.relation] + " " + numeral.Exact(b.limit)
	}
	return strings.Join(parts, " and ")
}

func (s *Study) parseClaims(n *node) error {
	items := n.List()
	if len(items) > maxClaims {
		return n.Errorf("%d claims are more than the limit of %d", len(items), maxClaims)
	}
	lines := map[string]int{}
	for _, item := range items {
		claim, err := s.parseClaim(item)
		if err != nil {
			return err
		}
		if first, twice := lines[strings.ToLower(claim.Name)]; twice {
			return item.Errorf("claim %q is given twice; the first is on line %d", claim.Name, first)
		}
		lines[strings.ToLower(claim.Name)] = item.Line
		s.Claims = append(s.Claims, claim)
	}
	return nil
}

func (s *Study) parseClaim(n *node) (claim Claim, err error) {
	record, err := n.Record("a claim", slices.Concat([]string{"name", "where", "minus", "seeds"}, statistics, relations)...)
	if err != nil {
		return claim, err
	}
	if record["name"] == nil {
		return claim, n.Errorf("a claim needs a name")
	}
	if claim.Name, err = record["name"].Name("a claim's name"); err != nil {
		return claim, err
	}
	if claim.statistic, claim.metric, err = s.parseStatistic(n, record); err != nil {
		return claim, err
	}
	if where := record["where"]; where != nil {
		if claim.where, err = s.parseSelector(where, "where"); err != nil {
			return claim, err
		}
	}
	if minus := record["minus"]; minus != nil {
		subtracted, err := s.parseSelector(minus, "minus")
		if err != nil {
			return claim, err
		}
		if len(minus.Fields) == 0 {
			return claim, minus.Errorf("minus is empty; name what to compare with, as in {controller: durable}")
		}
		claim.minus = &subtracted
	}
	if seeds := record["seeds"]; seeds != nil {
		if err := claim.parseAnySeeds(seeds); err != nil {
			return claim, err
		}
	}
	claim.bounds, err = parseBounds(record)
	return claim, err
}

func (c *Claim) parseAnySeeds(n *node) error {
	if text, err := n.Scalar("seeds"); err != nil || yamltree.Fold(text) != anySeeds {
		return n.Errorf("a claim's seeds can only be %s; to select runs, write where: {seed: ...}", anySeeds)
	}
	if c.where.seeds.Len() > 0 || c.minus != nil && c.minus.seeds.Len() > 0 {
		return n.Errorf("a claim for any seeds cannot select runs by their seed")
	}
	c.anySeeds = true
	return nil
}

func (s *Study) parseStatistic(n *node, record map[string]*node) (statistic, metric string, err error) {
	given := slices.DeleteFunc(slices.Clone(statistics), func(key string) bool { return record[key] == nil })
	if len(given) != 1 {
		return "", "", n.Errorf("a claim needs exactly one of: %s", yamltree.ListChoices(statistics))
	}
	var numeric []string
	for _, m := range s.Metrics {
		if !m.Text {
			numeric = append(numeric, m.Name)
		}
	}
	metric, err = record[given[0]].Choice("numeric metric", numeric)
	return given[0], metric, err
}

func parseBounds(record map[string]*node) ([]bound, error) {
	var bounds []bound
	for _, relation := range relations {
		n := record[relation]
		if n == nil {
			continue
		}
		text, err := n.Scalar(relation)
		if err != nil {
			return nil, err
		}
		limit, err := parseNumber(text)
		if err != nil {
			return nil, n.Errorf("%s: %v", relation, err)
		}
		if len(bounds) > 0 && (bounds[0].relation == "equals" || bounds[0].limit.Cmp(limit) > 0) {
			return nil, n.Errorf("%s conflicts with %s; give equals alone, or at_least no greater than at_most", relation, bounds[0].relation)
		}
		bounds = append(bounds, bound{relation, limit})
	}
	return bounds, nil
}

// parseSelector accepts only values that the grid has. The grid is a full
// product, so a selector that passes always selects a run.
func (s *Study) parseSelector(n *node, what string) (selector, error) {
	record, err := n.Record(what, append(s.axisNames(), seedColumn)...)
	if err != nil {
		return selector{}, err
	}
	sel := selector{axes: map[int][]int{}}
	for i, axis := range s.Axes {
		if values := record[axis.Name]; values != nil {
			if sel.axes[i], err = axis.parsePositions(values); err != nil {
				return sel, err
			}
		}
	}
	if seeds := record[seedColumn]; seeds != nil {
		if sel.seeds, err = readSeeds(seeds, seedColumn); err != nil {
			return sel, err
		}
		if !s.claimSeeds.covers(sel.seeds) {
			return sel, seeds.Errorf("the claim selects no run for some of the seeds %s; valid choices: %s", sel.seeds, s.claimSeeds)
		}
	}
	return sel, nil
}

func (a Axis) parsePositions(n *node) ([]int, error) {
	var positions []int
	choose := func(at *node, value string) error {
		position, found := a.position(value)
		if !found {
			return at.Errorf("the claim selects no run: the study has no %s %.80q; valid choices: %s", a.Name, value, yamltree.ListChoices(a.Values))
		}
		positions = append(positions, position)
		return nil
	}
	visit := readNames
	if a.Numeric {
		visit = readNumbers
	}
	if err := visit(n, a.Name, choose); err != nil {
		return nil, err
	}
	slices.Sort(positions)
	return slices.Compact(positions), nil
}

// readNames reads a name or a list of names, and calls visit with each name and its node.
func readNames(n *node, what string, visit func(at *node, name string) error) error {
	items, err := n.Values(what)
	if err != nil {
		return err
	}
	for _, item := range items {
		name, err := item.Name(fmt.Sprintf("a value of %s", what))
		if err != nil {
			return err
		}
		if err := visit(item, name); err != nil {
			return err
		}
	}
	return nil
}
