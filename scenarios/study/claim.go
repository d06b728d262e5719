package study

import (
	"math/big"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/stats"
	"github.com/morphsim/morphsim/internal/yamltree"
)

var (
	relations = []string{"equals", "at_least", "at_most"}
	symbols   = map[string]string{"equals": "=", "at_least": ">=", "at_most": "<="}
)

const anySeeds = "any"

// A Claim names a statistic of one metric over some runs, and may bound it.
type Claim struct {
	Name string
	quantity
	bounds     []bound
	confidence *big.Rat // nil if the value itself is held to the bounds
	family     string   // the claims that share their chance of error
	anySeeds   bool     // it is evaluated whatever the seeds are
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
		if err := s.checkFamily(claim, item); err != nil {
			return err
		}
		s.Claims = append(s.Claims, claim)
	}
	return nil
}

func (s *Study) parseClaim(n *node) (claim Claim, err error) {
	record, err := recordWithQuantity(n, "a claim", slices.Concat([]string{"name", "seeds"}, relations, []string{"within", "confidence", "family"})...)
	if err != nil {
		return claim, err
	}
	if record["name"] == nil {
		return claim, n.Errorf("a claim needs a name")
	}
	if claim.Name, err = record["name"].Name("a claim's name"); err != nil {
		return claim, err
	}
	if claim.quantity, err = s.parseQuantity(n, "a claim", record, quantity{}); err != nil {
		return claim, err
	}
	if seeds := record["seeds"]; seeds != nil {
		if err := claim.parseAnySeeds(seeds); err != nil {
			return claim, err
		}
	}
	if claim.bounds, err = parseBounds(record); err != nil {
		return claim, err
	}
	if margin := record["within"]; margin != nil {
		if err := claim.parseMargin(margin); err != nil {
			return claim, err
		}
	}
	return claim, claim.parseConfidence(record)
}

// parseMargin turns equivalence into two bounds, around equals or else around no difference.
func (c *Claim) parseMargin(n *node) error {
	margin, err := readNumber(n, "within")
	centre := truth(c.relation == stats.Over)
	switch {
	case err != nil:
		return err
	case margin.Sign() <= 0:
		return n.Errorf("within is a margin above 0")
	case len(c.bounds) == 1 && c.bounds[0].relation == "equals":
		centre = c.bounds[0].limit
	case len(c.bounds) > 0 || c.relation == stats.Alone:
		return n.Errorf("within is a margin around equals, or else around no difference in a claim with minus or over; it takes no at_least or at_most")
	}
	c.bounds = []bound{{"at_least", new(big.Rat).Sub(centre, margin)}, {"at_most", new(big.Rat).Add(centre, margin)}}
	return nil
}

func (c *Claim) parseConfidence(record map[string]*node) (err error) {
	n, family := record["confidence"], record["family"]
	if family != nil {
		if c.family, err = family.Name("a family"); err != nil {
			return err
		} else if n == nil || len(c.bounds) == 0 {
			return family.Errorf("a claim of a family needs a confidence and a bound")
		}
	}
	switch {
	case n == nil:
		return nil
	case c.inferable() != "":
		return n.Errorf("%s", c.inferable())
	case len(c.bounds) > 0 && c.bounds[0].relation == "equals":
		return n.Errorf("no interval shows that a value equals another; give a margin with within")
	}
	c.confidence, err = readConfidence(n)
	return err
}

func (c Claim) kin(other Claim) bool {
	return c.family != "" && yamltree.Fold(c.family) == yamltree.Fold(other.family)
}

func (s *Study) checkFamily(c Claim, at *node) error {
	if first := slices.IndexFunc(s.Claims, c.kin); first >= 0 && s.Claims[first].confidence.Cmp(c.confidence) != 0 {
		return at.Errorf("a family has one confidence, and the claim %q has %s", s.Claims[first].Name, numeral.Exact(s.Claims[first].confidence))
	}
	return nil
}

func (c *Claim) parseAnySeeds(n *node) error {
	if text, err := n.Scalar("seeds"); err != nil || yamltree.Fold(text) != anySeeds {
		return n.Errorf("a claim's seeds can only be %s; to select runs, write where: {seed: ...}", anySeeds)
	}
	if c.where.seeds.Len() > 0 || c.against.seeds.Len() > 0 {
		return n.Errorf("a claim for any seeds cannot select runs by their seed")
	}
	c.anySeeds = true
	return nil
}

func parseBounds(record map[string]*node) ([]bound, error) {
	var bounds []bound
	for _, relation := range relations {
		n := record[relation]
		if n == nil {
			continue
		}
		limit, err := readNumber(n, relation)
		if err != nil {
			return nil, err
		}
		if len(bounds) > 0 && (bounds[0].relation == "equals" || bounds[0].limit.Cmp(limit) > 0) {
			return nil, n.Errorf("%s conflicts with %s; give equals alone, or at_least no greater than at_most", relation, bounds[0].relation)
		}
		bounds = append(bounds, bound{relation, limit})
	}
	return bounds, nil
}
