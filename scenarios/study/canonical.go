package study

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/internal/numeral"
)

// YAML returns the study in its one canonical form, with every default axis
// spelled out. Parsing it gives the same study.
func (s *Study) YAML() []byte {
	text := fmt.Appendf(nil, "format: %d\n", formatVersion)
	for _, part := range s.heading() {
		if part.text != "" {
			text = fmt.Appendf(text, "%s: %s\n", part.key, part.text)
		}
	}
	inParams := false
	for _, axis := range s.Axes {
		switch {
		case axis.IsParam():
			if !inParams {
				text, inParams = append(text, "params:\n"...), true
			}
			text = fmt.Appendf(text, "  %s: %s\n", scalarYAML(axis.Name), listYAML(axis.Values))
		case len(axis.definitions) == 0:
			text = fmt.Appendf(text, "%s: %s\n", axisKeys[axis.Name], listYAML(axis.Values))
		default:
			text = fmt.Appendf(text, "%s:\n", axisKeys[axis.Name])
			for _, value := range axis.Values {
				text = fmt.Appendf(text, "  - %s\n", axis.valueYAML(value))
			}
		}
	}
	if len(s.Claims) > 0 {
		text = append(text, "claims:\n"...)
	}
	for _, claim := range s.Claims {
		text = fmt.Appendf(text, "  - %s\n", s.claimYAML(claim))
	}
	return text
}

// heading returns the keys that come before the axes, as YAML. An empty one is left out.
func (s *Study) heading() []setting {
	optional := func(text string) string {
		if text == "" {
			return ""
		}
		return scalarYAML(text)
	}
	claimSeeds := ""
	if len(s.Claims) > 0 && !s.claimSeeds.equal(s.Seeds) {
		claimSeeds = listYAML(s.claimSeeds.parts())
	}
	var conformance, waived string
	if s.Conformance {
		conformance = "true"
	}
	if len(s.waived) > 0 {
		waived = listYAML(s.waived)
	}
	return []setting{
		{key: "name", text: scalarYAML(s.Name)},
		{key: "description", text: optional(s.Description)},
		{key: "published", text: optional(s.Published)},
		{key: "scenario", text: s.scenarioYAML()},
		{key: "seeds", text: listYAML(s.Seeds.parts())},
		{key: "claim_seeds", text: claimSeeds},
		{key: "traces", text: string(s.Traces)},
		{key: "conformance", text: conformance},
		{key: "waive", text: waived},
	}
}

func (a Axis) valueYAML(value string) string {
	d := a.definitions[value]
	if d == nil {
		return scalarYAML(value)
	}
	fields := append([]string{"name: " + scalarYAML(value)}, settingsYAML(d.settings)...)
	if a.Name == faultColumn {
		rules := make([]string, len(d.rules))
		for i, rule := range d.rules {
			rules[i] = mappingYAML(settingsYAML(rule.settings))
		}
		fields = append(fields, "rules: ["+strings.Join(rules, ", ")+"]")
	}
	return mappingYAML(fields)
}

func (s *Study) claimYAML(c Claim) string {
	selection := func(sel selector) string {
		var fields []string
		for _, t := range s.terms(sel) {
			values := listYAML(t.values)
			if len(t.values) == 1 {
				values = scalarYAML(t.values[0])
			}
			fields = append(fields, scalarYAML(t.axis)+": "+values)
		}
		return mappingYAML(fields)
	}
	fields := []string{"name: " + scalarYAML(c.Name)}
	if where := selection(c.where); where != "{}" {
		fields = append(fields, "where: "+where)
	}
	if c.minus != nil {
		fields = append(fields, "minus: "+selection(*c.minus))
	}
	fields = append(fields, c.statistic+": "+c.metric)
	for _, b := range c.bounds {
		fields = append(fields, b.relation+": "+numeral.Exact(b.limit))
	}
	if c.anySeeds {
		fields = append(fields, "seeds: "+anySeeds)
	}
	return mappingYAML(fields)
}

func settingsYAML(settings []setting) []string {
	fields := make([]string, len(settings))
	for i, s := range settings {
		fields[i] = s.key + ": " + scalarYAML(s.text)
	}
	return fields
}

func mappingYAML(fields []string) string { return "{" + strings.Join(fields, ", ") + "}" }

func listYAML(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = scalarYAML(value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

var (
	plainScalar = regexp.MustCompile(`^-?[\w$][\w$.-]*$`)
	// otherTypes are words that some YAML reader takes for a boolean or a null.
	otherTypes = []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
)

// scalarYAML does not use the YAML library, whose layout may change between
// versions while these bytes may not. Go's escapes are a subset of YAML's.
func scalarYAML(text string) string {
	if plainScalar.MatchString(text) && !slices.Contains(otherTypes, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}
