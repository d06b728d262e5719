package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/morphsim/morphsim/internal/yamltree"
)

// Differences says, a line each, how other differs from s. There is none
// exactly when the two have the same canonical form.
func (s *Study) Differences(other *Study) []string {
	var lines []string
	theirs := other.heading()
	for i, ours := range s.heading() {
		if ours.text != theirs[i].text {
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", ours.key, cmp.Or(ours.text, "(none)"), cmp.Or(theirs[i].text, "(none)")))
		}
	}
	added, _, reordered := compareLists(s.axisNames(), other.axisNames())
	for _, name := range append(s.axisNames(), added...) {
		lines = append(lines, s.axis(name).differences(other.axis(name))...)
	}
	if reordered {
		lines = append(lines, "params: in another order")
	}
	claimNames, claims := s.claimTexts()
	otherNames, otherClaims := other.claimTexts()
	lines = append(lines, listDifferences("claims", claimNames, otherNames)...)
	var widened []string
	for _, name := range claimNames {
		switch after, shared := otherClaims[name]; {
		case !shared || after == claims[name]:
		case after == strings.TrimSuffix(claims[name], "}")+", seeds: "+anySeeds+"}":
			widened = append(widened, name)
		default:
			lines = append(lines, fmt.Sprintf("claim %s: %s -> %s", name, claims[name], after))
		}
	}
	if len(widened) > 0 {
		lines = append(lines, "claims: made for any seeds: "+listFew(widened, len(widened)))
	}
	return lines
}

func (s *Study) claimTexts() (names []string, texts map[string]string) {
	texts = map[string]string{}
	for _, claim := range s.Claims {
		names, texts[claim.Name] = append(names, claim.Name), s.claimYAML(claim)
	}
	return names, texts
}

func (a Axis) differences(other Axis) []string {
	if len(a.Values) == 0 || len(other.Values) == 0 || len(a.Values)+len(other.Values) == 2 && a.Values[0] != other.Values[0] {
		values := func(axis Axis) string {
			if len(axis.Values) == 0 {
				return "(left out)"
			}
			return yamltree.ListChoices(axis.Values)
		}
		return []string{fmt.Sprintf("%s: %s -> %s", a.Name, values(a), values(other))}
	}
	lines := listDifferences(a.Name, a.Values, other.Values)
	for _, value := range a.Values {
		if at, found := other.position(value); found && other.Values[at] == value && a.valueYAML(value) != other.valueYAML(value) {
			lines = append(lines, fmt.Sprintf("%s %s: %s -> %s", a.Name, value, a.valueYAML(value), other.valueYAML(value)))
		}
	}
	return lines
}

func listDifferences(what string, before, after []string) []string {
	var lines []string
	added, removed, reordered := compareLists(before, after)
	if len(removed) > 0 {
		lines = append(lines, fmt.Sprintf("%s: removed %s", what, yamltree.ListChoices(removed)))
	}
	if len(added) > 0 {
		lines = append(lines, fmt.Sprintf("%s: added %s", what, yamltree.ListChoices(added)))
	}
	if reordered {
		lines = append(lines, what+": in another order")
	}
	return lines
}

func compareLists(before, after []string) (added, removed []string, reordered bool) {
	keptBefore, removed := partition(before, after)
	keptAfter, added := partition(after, before)
	return added, removed, !slices.Equal(keptBefore, keptAfter)
}

// partition splits values into those that are among others and those that are not.
func partition(values, others []string) (among, rest []string) {
	others = slices.Sorted(slices.Values(others))
	for _, value := range values {
		if _, found := slices.BinarySearch(others, value); found {
			among = append(among, value)
		} else {
			rest = append(rest, value)
		}
	}
	return among, rest
}
