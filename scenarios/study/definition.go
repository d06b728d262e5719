package study

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/internal/numeral"
	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/sim/trace"
)

// An offer is what a scenario allows on one named axis.
type offer struct {
	axis      string
	choices   []string
	defaults  []string // the axis when a file leaves it out; with none, the study has no such axis
	definable bool     // a file may define values of its own
	anyName   bool
}

// A definition is a demand, a fault or one rule of the user's own. Its values
// may refer to params, so it becomes a thing of the world anew in each cell.
type definition struct {
	line     int
	settings []setting
	rules    []*definition
}

type setting struct {
	key, text string
	line      int
}

var (
	reference  = regexp.MustCompile(`\$` + identifier)
	demandKeys = []string{"forecast", "need", "need_probability", "forecast_error", csvKey}
)

// parseValue reads one value of a named axis. The definition is nil for a built-in one.
func (o offer) parseValue(n *node, folder string) (name string, d *definition, err error) {
	if n.Kind != yaml.MappingNode || !o.definable {
		name, err = o.parseName(n)
		return name, nil, err
	}
	keys := demandKeys
	if o.axis == faultColumn {
		keys = []string{"rules"}
	}
	record, err := n.Record("a "+o.axis, append([]string{"name"}, keys...)...)
	if err != nil {
		return "", nil, err
	}
	if record["name"] == nil {
		return "", nil, n.Errorf("a %s of your own needs a name", o.axis)
	}
	if name, err = record["name"].Name("the name of a " + o.axis); err != nil {
		return "", nil, err
	}
	if builtin := yamltree.IndexFolded(o.choices, name); builtin >= 0 && len(record) == 1 {
		return o.choices[builtin], nil, nil
	} else if builtin >= 0 {
		return "", nil, record["name"].Errorf("%q is a built-in %s; give yours another name", name, o.axis)
	}
	if len(record) == 1 {
		return "", nil, n.Errorf("unknown %s %q; define it with %s, or use one of the valid choices: %s", o.axis, name, yamltree.ListChoices(keys), yamltree.ListChoices(o.choices))
	}
	if o.axis == faultColumn {
		d, err = parseRules(record["rules"])
		return name, d, err
	}
	if record[csvKey] != nil {
		if err := readDemandFile(record, folder); err != nil {
			return "", nil, err
		}
		delete(record, csvKey)
	}
	d, err = parseDefinition(n, record, keys)
	return name, d, err
}

func (o offer) parseName(n *node) (string, error) {
	if o.anyName {
		return n.Name("a " + o.axis)
	}
	return n.Choice(o.axis, o.choices)
}

func parseRules(n *node) (*definition, error) {
	items := n.List()
	switch {
	case n.Blank():
		return nil, n.Errorf("rules is empty; give at least one rule, or [] for a fault that does nothing")
	case len(items) > maxRules:
		return nil, n.Errorf("%d rules are more than the limit of %d in one fault", len(items), maxRules)
	}
	fault := &definition{line: n.Line}
	for _, item := range items {
		record, err := item.Record("a rule", faults.Keys()...)
		if err != nil {
			return nil, err
		}
		rule, err := parseDefinition(item, record, faults.Keys())
		if err != nil {
			return nil, err
		}
		fault.rules = append(fault.rules, rule)
	}
	return fault, nil
}

// parseDefinition keeps the settings in the order of keys, each in one spelling.
func parseDefinition(n *node, record map[string]*node, keys []string) (*definition, error) {
	d := &definition{line: n.Line}
	for _, key := range keys {
		value := record[key]
		if value == nil {
			continue
		}
		if value.Blank() && (key == "forecast" || key == "need") {
			d.settings = append(d.settings, setting{key, noWindow, value.Line})
			continue
		}
		text, err := settingText(key, value)
		if err != nil {
			return nil, err
		}
		d.settings = append(d.settings, setting{key, text, value.Line})
	}
	return d, nil
}

const listSeparator = ", "

// settingText spells a value on one line: a list of windows or processes with commas, and a distribution as faults.Drawn has it.
func settingText(key string, n *node) (string, error) {
	items, prefixes, separator := []*node{n}, []string{""}, listSeparator
	if listed := key == "who" || key == "need" || key == "forecast"; listed && len(n.Items) > 1 {
		items, prefixes = n.Items, make([]string, len(n.Items))
	} else if (key == "at" || key == "for") && len(n.Fields) > 0 {
		items, prefixes, separator = nil, nil, " "
		for _, f := range slices.SortedFunc(slices.Values(n.Fields), func(a, b yamltree.Field) int { return strings.Compare(a.Key.Text, b.Key.Text) }) {
			items, prefixes = append(items, f.Value), append(prefixes, strings.ToLower(f.Key.Text)+"=")
		}
	}
	var parts []string
	for i, item := range items {
		text, err := item.Scalar(key)
		if err != nil {
			return "", err
		}
		for part := range strings.SplitSeq(text, listSeparator) {
			if part, err = canonicalSetting(part); err != nil {
				return "", item.Errorf("%s: %v", key, err)
			}
			parts = append(parts, prefixes[i]+part)
		}
	}
	return strings.Join(parts, separator), nil
}

// canonicalSetting spells a word in lower case, and each end of a range as the rest of a study does.
func canonicalSetting(text string) (string, error) {
	parts := strings.Split(strings.ToLower(text), "..")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
		if strings.IndexAny(parts[i], "+-.0123456789") != 0 || i > 0 && strings.HasPrefix(part, ".") {
			continue
		}
		number, err := parseNumber(part)
		if length, notDuration := trace.ParseDuration(part); err != nil && notDuration == nil {
			parts[i] = length.Duration()
			continue
		} else if err != nil {
			return "", err
		}
		parts[i] = numeral.Exact(number)
	}
	return strings.Join(parts, ".."), nil
}

// allSettings returns the definition's own settings and those of its rules.
func (d *definition) allSettings() []setting {
	settings := slices.Clone(d.settings)
	for _, rule := range d.rules {
		settings = append(settings, rule.settings...)
	}
	return settings
}

// params returns the names that the setting refers to.
func (s setting) params() []string {
	names := reference.FindAllString(s.text, -1)
	for i, name := range names {
		names[i] = name[1:]
	}
	return names
}

// at returns the setting's value in one cell.
func (s setting) at(p point) string {
	if !strings.Contains(s.text, "$") {
		return s.text
	}
	return reference.ReplaceAllStringFunc(s.text, func(name string) string { return p[name[1:]] })
}

// settings returns every setting of every definition, in grid order.
func (s *Study) settings() []setting {
	var settings []setting
	for _, axis := range s.Axes {
		for _, value := range axis.Values {
			if d := axis.definitions[value]; d != nil {
				settings = append(settings, d.allSettings()...)
			}
		}
	}
	return settings
}

func (s *Study) usedParams() map[string]bool {
	used := map[string]bool{}
	for _, setting := range s.settings() {
		for _, name := range setting.params() {
			used[name] = true
		}
	}
	return used
}

// checkReferences allows a param of the study, or one of the scenario at its default.
func (p *parser) checkReferences() error {
	known := paramNames(p.Scenario)
	for _, axis := range p.Axes {
		if axis.IsParam() && !slices.Contains(known, axis.Name) {
			known = append(known, axis.Name)
		}
	}
	for _, s := range p.settings() {
		for _, name := range s.params() {
			if !slices.Contains(known, name) {
				return yamltree.ErrorAt(s.line, "unknown param $%s; add it under params, or use one of the valid choices: %s", name, yamltree.ListChoices(known))
			}
		}
	}
	return nil
}
