package study

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios/world"
)

const formatVersion = 1

var (
	studyKeys = []string{
		"name", "description", "published", "scenario", "seeds", "traces", "controllers", "policies",
		"demands", "faults", "cases", "params", "claims", "claim_seeds", "conformance", "waive", "format",
		"breaks", "together", "hypercube", "skip_unused", "metrics", "tables", "figures",
	}
	// axisKeys gives the key under which a file lists each named axis.
	axisKeys = map[string]string{
		controllerColumn: "controllers", policyColumn: "policies", demandColumn: "demands", faultColumn: "faults", caseColumn: "cases",
		breakColumn: "breaks",
	}
	paramName = regexp.MustCompile(`^` + identifier + `$`)
)

const identifier = `[a-z][a-z0-9_]*`

// Parse reads a study file, which is YAML or JSON, and checks every cell that it
// describes. A fault in the file is an *Error. The file's name serves messages,
// and names a study that does not name itself.
func Parse(file string, data []byte, catalogue Catalogue) (*Study, error) {
	p := parser{file: file, catalogue: catalogue, lines: map[string]map[string]int{}, Study: &Study{Traces: KeepAll}}
	if err := p.parse(file, data); err != nil {
		return nil, inFile(file, err)
	}
	return p.Study, nil
}

type parser struct {
	*Study
	file      string
	catalogue Catalogue
	root      *node
	keys      map[string]*node
	lines     map[string]map[string]int // where each value of each axis stands
}

func (p *parser) parse(file string, data []byte) (err error) {
	if p.root, err = yamltree.Read(data, "study", "`morphsim init` prints a study to start from"); err != nil {
		return err
	}
	if err := p.checkFormat(); err != nil {
		return err
	}
	if p.keys, err = p.root.Record("a study", studyKeys...); err != nil {
		return err
	}
	if p.keys["name"] == nil {
		p.keys["name"] = &node{Line: p.root.Line, Kind: yaml.ScalarNode, Text: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))}
	}
	for _, step := range []func() error{
		p.parseHeading, p.parseScenario, p.parseNamedAxes, p.declareTogether, p.parseParams, p.checkRequired, p.checkReferences, p.parseDesign,
		p.parseSeeds, p.parseJudging, p.parseMetrics, p.parseExhibits,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	if claims := p.keys["claims"]; claims != nil {
		if err := p.parseClaims(claims); err != nil {
			return err
		}
	}
	// Otherwise the bundle would hold a study.yaml that cannot be read.
	if !p.catalogue.recorded && len(p.YAML()) > maxFileBytes {
		return p.root.Errorf("with its ranges and aliases written out, the study is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	return p.checkCells() // last, since only this takes time
}

// checkFormat comes first, since a later format may have keys that this one lacks.
func (p *parser) checkFormat() error {
	for _, f := range p.root.Fields {
		if yamltree.Fold(f.Key.Text) == "format" {
			_, err := f.Value.Choice("format of study file", []string{strconv.Itoa(formatVersion)})
			return err
		}
	}
	return nil
}

func (p *parser) parseHeading() (err error) {
	if p.Name, err = p.keys["name"].Name("name"); err != nil {
		return err
	}
	if p.Description, err = p.prose("description"); err != nil {
		return err
	}
	if p.Published, err = p.prose("published"); err != nil {
		return err
	}
	if n := p.keys["traces"]; n != nil {
		text, err := n.Scalar("traces")
		if err != nil {
			return err
		}
		if p.Traces, err = ParseKeep(text); err != nil {
			return n.Errorf("%v", err)
		}
	}
	return nil
}

// prose returns an optional text as one line.
func (p *parser) prose(key string) (string, error) {
	n := p.keys[key]
	if n == nil || n.Blank() {
		return "", nil
	}
	text, err := n.Scalar(key)
	return oneLine(text), err
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func (p *parser) parseScenario() error {
	names := namesOf(p.catalogue.Scenarios, func(s *world.Scenario) string { return s.Name })
	if p.keys["scenario"] == nil {
		return p.root.Errorf("the key scenario is missing; valid choices: %s", yamltree.ListChoices(names))
	}
	var err error
	if p.Scenario, err = p.parseWorld(p.keys["scenario"], names); err != nil {
		return err
	}
	if p.Scenario == nil {
		name, err := p.keys["scenario"].Choice("scenario", names)
		if err != nil {
			return err
		}
		p.Scenario = p.catalogue.Scenarios[slices.Index(names, name)]
	}
	p.Metrics = p.catalogue.Metrics(p.Scenario)
	return nil
}

func namesOf[T any](things []T, name func(T) string) []string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = name(thing)
	}
	return names
}

func (p *parser) parseNamedAxes() error {
	for _, offer := range offersOf(p.Scenario, p.catalogue) {
		axis, n := newAxis(offer.axis, false), p.keys[axisKeys[offer.axis]]
		switch {
		case n == nil:
			for _, value := range offer.defaults {
				axis.add(value)
			}
		case len(offer.choices) == 0 && !offer.definable && (offer.axis != breakColumn || !offer.anyName):
			return n.Errorf("the scenario %s has no %s", p.Scenario.Name, axisKeys[offer.axis])
		default:
			if err := p.parseNamedAxis(&axis, n, offer); err != nil {
				return err
			}
		}
		if len(axis.Values) > 0 {
			p.Axes = append(p.Axes, axis)
		}
	}
	return nil
}

func (p *parser) parseNamedAxis(axis *Axis, n *node, offer offer) error {
	items := n.List()
	if len(items) == 0 {
		return n.Errorf("%s is empty; give at least one value, or leave it out for the default; valid choices: %s", axisKeys[axis.Name], yamltree.ListChoices(offer.choices))
	}
	if len(items) > maxAxisValues {
		return n.Errorf("more than the limit of %d values on one axis", maxAxisValues)
	}
	for _, item := range items {
		name, d, err := offer.parseValue(item, filepath.Dir(p.file))
		if err != nil {
			return err
		}
		if first, twice := axis.position(name); twice {
			return item.Errorf("%s %q is given twice; the first is on line %d", axis.Name, name, p.lines[axis.Name][axis.Values[first]])
		}
		p.add(axis, name, item)
		if d != nil {
			axis.definitions[name] = d
		}
	}
	return nil
}

func (p *parser) add(axis *Axis, value string, at *node) {
	if p.lines[axis.Name] == nil {
		p.lines[axis.Name] = map[string]int{}
	}
	p.lines[axis.Name][value] = at.Line
	axis.add(value)
}

func (p *parser) parseParams() error {
	n := p.keys["params"]
	if n == nil {
		return nil
	}
	fields, err := n.Mapping("params")
	if err != nil {
		return err
	}
	if len(fields) > maxParams {
		return n.Errorf("%d params are more than the limit of %d", len(fields), maxParams)
	}
	used := p.usedParams()
	for _, f := range fields {
		axis := newAxis(yamltree.Fold(f.Key.Text), true)
		if err := p.checkParamName(f.Key, used); err != nil {
			return err
		}
		if used[axis.Name] && slices.ContainsFunc(p.Scenario.Params, func(param world.Param) bool { return param.Yields && string(param.Name) == axis.Name }) {
			p.taken = append(p.taken, axis.Name)
		}
		if err := p.readParam(&axis, f.Value); err != nil {
			return err
		}
		p.Axes = append(p.Axes, axis)
		if p.keys["together"] != nil || p.keys["hypercube"] != nil {
			continue // the design decides how many cells there are
		}
		if err := p.checkCellCount(f.Value); err != nil {
			return err
		}
	}
	// Many tools reorder the keys of a mapping, so their order must decide nothing.
	slices.SortFunc(p.Axes[len(p.Axes)-len(fields):], func(a, b Axis) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

func (p *parser) readParam(axis *Axis, n *node) error {
	if axis.words = wordsOf(p.Scenario, axis.Name); axis.words != nil {
		axis.Numeric = false
		return p.readWords(axis, n)
	}
	return readNumbers(n, axis.Name, func(at *node, number string) error {
		if err := checkParamValue(p.Scenario, axis.Name, number); err != nil && p.sets(axis.Name) {
			return at.Errorf("%s: %v", axis.Name, err)
		}
		p.add(axis, number, at)
		return nil
	})
}

// checkParamName takes a param that nothing uses for a misspelling, which would
// otherwise repeat the same runs and look like a flat curve.
func (p *parser) checkParamName(key *node, used map[string]bool) error {
	name, own := yamltree.Fold(key.Text), paramNames(p.Scenario)
	columns := append(namesOf(p.Metrics, func(m Metric) string { return m.Name }), "run", seedColumn, "trace_digest")
	switch {
	case slices.Contains(own, name):
		return nil
	case !paramName.MatchString(name) || len(name) > maxNameLength:
		return key.Errorf("%.80q cannot name a param: use a letter, and then letters, digits and _", key.Text)
	case axisKeys[name] != "" && (name != breakColumn || p.keys["breaks"] != nil) || slices.Contains(columns, name):
		return key.Errorf("%q cannot name a param, since runs.csv has a column of that name", name)
	case !used[name]:
		return key.Errorf("unknown param %q, which no demand or rule uses as $%s; valid choices: %s", key.Text, name, yamltree.ListChoices(own))
	}
	return nil
}

func (p *parser) checkCellCount(at *node) error {
	cells := int64(1)
	for _, f := range p.factors() {
		if cells *= int64(f.size); cells > maxCells {
			return at.Errorf("the grid has more than the limit of %d cells", maxCells)
		}
	}
	return nil
}

func (p *parser) parseSeeds() error {
	at, seeds := p.root, defaultSeeds
	if err := p.checkCellCount(at); err != nil {
		return err
	}
	var err error
	if n := p.keys["seeds"]; n != nil {
		at = n
		if seeds, err = readSeeds(n, "seeds"); err != nil {
			return err
		}
	}
	if err := p.SetSeeds(seeds); err != nil {
		return at.Errorf("%v", err)
	}
	p.claimSeeds = seeds
	if n := p.keys["claim_seeds"]; n != nil {
		p.claimSeeds, err = readSeeds(n, "claim_seeds")
	}
	return err
}
