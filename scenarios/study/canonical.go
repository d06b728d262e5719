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
	for _, part := range s.design {
		text = fmt.Appendf(text, "%s: %s\n", part.key, part.text)
	}
	for _, list := range s.analysis() {
		if len(list.items) > 0 {
			text = fmt.Appendf(text, "%ss:\n", list.what)
		}
		for _, item := range list.items {
			text = fmt.Appendf(text, "  - %s\n", item.text)
		}
	}
	return text
}

// A namedList is the metrics, claims, tables or figures, each under its name, as YAML.
type namedList struct {
	what  string
	items []setting
}

// analysis returns the parts of the study on which no trace depends.
func (s *Study) analysis() []namedList {
	metrics, claims, tables, figures := namedList{what: "metric"}, namedList{what: "claim"}, namedList{what: "table"}, namedList{what: "figure"}
	for _, m := range s.ownMetrics {
		metrics.items = append(metrics.items, setting{key: m.name, text: m.yaml})
	}
	for _, c := range s.Claims {
		claims.items = append(claims.items, setting{key: c.Name, text: s.claimYAML(c)})
	}
	for _, e := range s.exhibits {
		if item := (setting{key: e.name, text: e.yaml}); e.form == Table {
			tables.items = append(tables.items, item)
		} else {
			figures.items = append(figures.items, item)
		}
	}
	return []namedList{metrics, claims, tables, figures}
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
	if len(s.Claims)+len(s.exhibits) > 0 && !s.claimSeeds.equal(s.Seeds) {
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
	fields := append([]string{"name: " + scalarYAML(c.Name)}, s.quantityYAML(c.quantity)...)
	for _, b := range c.bounds {
		fields = append(fields, b.relation+": "+numeral.Exact(b.limit))
	}
	if c.confidence != nil {
		fields = append(fields, "confidence: "+numeral.Exact(c.confidence))
	}
	if c.family != "" {
		fields = append(fields, "family: "+scalarYAML(c.family))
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

// valuesYAML writes one value alone, and several as a list.
func valuesYAML(values []string) string {
	if len(values) == 1 {
		return scalarYAML(values[0])
	}
	return listYAML(values)
}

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
