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
	if ours, theirs := mappingYAML(settingsYAML(s.design)), mappingYAML(settingsYAML(other.design)); ours != theirs {
		lines = append(lines, fmt.Sprintf("design: %.200s -> %.200s", ours, theirs))
	}
	otherLists := other.analysis()
	for i, list := range s.analysis() {
		lines = append(lines, list.differences(otherLists[i])...)
	}
	return lines
}

// RunDifferences is Differences without what leaves every trace and verdict as it
// is: the description, and the metrics, claims, tables and figures.
func (s *Study) RunDifferences(other *Study) []string {
	bare := func(s Study) *Study {
		s.Description, s.Published, s.ownMetrics, s.Claims, s.exhibits = "", "", nil, nil, nil
		return &s
	}
	return bare(*s).Differences(bare(*other))
}

// MetricDifferences is Differences for the studies' own metrics alone.
func (s *Study) MetricDifferences(other *Study) []string {
	return s.analysis()[0].differences(other.analysis()[0])
}

func (l namedList) differences(other namedList) []string {
	name, texts := func(item setting) string { return item.key }, map[string]string{}
	for _, item := range other.items {
		texts[item.key] = item.text
	}
	lines := listDifferences(l.what+"s", namesOf(l.items, name), namesOf(other.items, name))
	var widened []string
	for _, item := range l.items {
		switch after, shared := texts[item.key]; {
		case !shared || after == item.text:
		case after == strings.TrimSuffix(item.text, "}")+", seeds: "+anySeeds+"}":
			widened = append(widened, item.key)
		default:
			lines = append(lines, fmt.Sprintf("%s %s: %s -> %s", l.what, item.key, item.text, after))
		}
	}
	if len(widened) > 0 {
		lines = append(lines, "claims: made for any seeds: "+listFew(widened, len(widened)))
	}
	return lines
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
