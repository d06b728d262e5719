package study

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/internal/yamltree"
	"github.com/morphsim/morphsim/scenarios/world"
)

// offersOf lists a scenario's named axes in grid order.
func offersOf(s *world.Scenario, catalogue Catalogue) []offer {
	controllers := offer{axis: controllerColumn, defaults: namesOf(s.Controllers, func(c world.Controller) string { return c.Name })}
	controllers.choices = controllers.defaults
	if s.Pluggable {
		controllers.choices, controllers.anyName = slices.Concat(controllers.defaults, catalogue.Controllers), catalogue.recorded
	}
	policies := offer{axis: policyColumn}
	if len(s.Policies) > 0 {
		policies.choices = append(namesOf(s.Policies, func(p world.Policy) string { return p.Name }), catalogue.Policies...)
		policies.anyName = catalogue.recorded
	}
	demands := namesOf(s.Demands, func(d world.Demand) string { return d.Name })
	schedules := namesOf(s.Faults, func(f world.NamedFaults) string { return f.Name })
	return []offer{
		controllers,
		policies,
		{axis: demandColumn, choices: demands, defaults: demands, definable: len(demands) > 0},
		{axis: faultColumn, choices: schedules, defaults: schedules, definable: len(schedules) > 0},
		{axis: caseColumn, choices: s.Cases, defaults: s.Cases},
		{axis: breakColumn, choices: breaksOf(s), anyName: s.Promises != nil || catalogue.recorded},
	}
}

// unbroken is the value of the axis break at which every assumption holds.
const unbroken = "none"

func breaksOf(s *world.Scenario) []string {
	if len(s.Assumptions) == 0 && s.Promises == nil {
		return nil
	}
	return append([]string{unbroken}, namesOf(s.Assumptions, world.Assumption.String)...)
}

func paramNames(s *world.Scenario) []string {
	return namesOf(s.Params, func(p world.Param) string { return string(p.Name) })
}

// sets reports whether a param of the study is one of the scenario's.
func (s *Study) sets(param string) bool {
	return slices.Contains(paramNames(s.Scenario), param) && !slices.Contains(s.taken, param)
}

// checkParamValue holds a value of one of the scenario's params to its range.
func checkParamValue(s *world.Scenario, name, value string) error {
	i := slices.Index(paramNames(s), name)
	if i < 0 {
		return nil
	}
	number, err := parseSpan(value)
	if err == nil {
		_, _, err = number.Whole(s.Params[i].Range.From, s.Params[i].Range.To)
	}
	return err
}

// params returns the scenario's params that a point gives.
func (s *Study) params(p point) world.Params {
	params := world.Params{}
	for _, param := range s.Scenario.Params {
		if text, given := p[string(param.Name)]; given && !slices.Contains(s.taken, string(param.Name)) {
			value, err := strconv.ParseInt(text, 10, 64)
			if param.Words != nil {
				value, err = param.Words.Parse(text)
			}
			if err == nil {
				params[param.Name] = value
			}
		}
	}
	return params
}

// defaults returns what the policy and each of the scenario's params would be
// if it alone were left out of a point.
func (s *Study) defaults(p point) point {
	defaults := make(point, len(s.Scenario.Params)+1)
	if !s.axis(breakColumn).IsParam() {
		defaults[breakColumn] = unbroken
	}
	if len(s.Scenario.Policies) > 0 {
		defaults[policyColumn] = s.Scenario.Policies[0].Name
	}
	all := s.Scenario.WithDefaults(s.params(p))
	for _, param := range s.Scenario.Params {
		defaults[string(param.Name)] = param.Format(param.Default(all))
	}
	for _, name := range s.taken {
		delete(defaults, name)
	}
	return defaults
}

// Setup returns what the scenario needs to make a run. A controller or policy
// that is not the scenario's own has only its name, and the caller supplies the rest.
func (s *Study) Setup(run Run) (world.Setup, error) {
	p := s.complete(s.point(run.Coordinates))
	setup := world.Setup{
		Controller: named(s.Scenario.Controllers, world.Controller{Name: p[controllerColumn]}, func(c world.Controller) string { return c.Name }),
		Policy:     named(s.Scenario.Policies, world.Policy{Name: p[policyColumn]}, func(p world.Policy) string { return p.Name }),
		Demand:     named(s.Scenario.Demands, world.Demand{Name: p[demandColumn]}, func(d world.Demand) string { return d.Name }),
		Case:       p[caseColumn],
		Params:     s.params(p),
		Seed:       run.Seed,
	}
	if broken := p[breakColumn]; !strings.EqualFold(broken, unbroken) && !s.axis(breakColumn).IsParam() {
		setup.Break = world.Assumption(broken)
	}
	var err error
	if d := s.axis(demandColumn).definitions[p[demandColumn]]; d != nil {
		if setup.Demand, err = d.demand(p); err != nil {
			return setup, err
		}
	}
	if d := s.axis(faultColumn).definitions[p[faultColumn]]; d != nil {
		setup.Rules, err = d.schedule(p)
	} else if builtin := named(s.Scenario.Faults, world.NamedFaults{Name: p[faultColumn]}, func(f world.NamedFaults) string { return f.Name }); builtin.Rules != nil {
		setup.Rules = builtin.Rules(s.Scenario.WithDefaults(setup.Params))
	}
	return setup, err
}

// named returns the one of things that has the name of bare, or else bare.
func named[T any](things []T, bare T, name func(T) string) T {
	if i := slices.IndexFunc(things, func(thing T) bool { return name(thing) == name(bare) }); i >= 0 {
		return things[i]
	}
	return bare
}

func (d *definition) schedule(p point) ([]faults.Rule, error) {
	rules := make([]faults.Rule, len(d.rules))
	for i, rule := range d.rules {
		for _, s := range rule.settings {
			if err := rules[i].Set(s.key, s.at(p)); err != nil {
				return nil, s.fault(p, err)
			}
		}
		if err := rules[i].Validate(); err != nil {
			return nil, yamltree.ErrorAt(rule.line, "%v", err)
		}
	}
	return rules, nil
}

// fault gives an error the setting's line, and the values of the params that it uses.
func (s setting) fault(p point, err error) error {
	var values []string
	for _, name := range s.params() {
		values = append(values, name+" = "+p[name])
	}
	if len(values) > 0 {
		return yamltree.ErrorAt(s.line, "%v (with %s)", err, strings.Join(values, ", "))
	}
	return yamltree.ErrorAt(s.line, "%v", err)
}

// checkCells has the scenario check each world that the study describes, so that
// a bad combination of params is found before hours of other runs. The controller
// and the policy are the slowest axes, and every one faces the same worlds.
func (p *parser) checkCells() error {
	if p.catalogue.recorded {
		return nil
	}
	worlds := p.Cells() / len(p.axis(controllerColumn).Values) / max(len(p.axis(policyColumn).Values), 1)
	for cell := range worlds {
		run := Run{Coordinates: p.coordinates(cell), Seed: p.Seeds.At(0)}
		setup, err := p.Setup(run)
		if err != nil {
			return err
		}
		if err := p.Scenario.Check(setup); err != nil {
			return p.misfit(p.point(run.Coordinates), cell, err)
		}
	}
	return nil
}

// misfit finds the line that is most to blame for what a scenario refuses.
func (p *parser) misfit(at point, cell int, err error) error {
	if rule, ok := errors.AsType[*world.RuleError](err); ok {
		if d := p.axis(faultColumn).definitions[at[faultColumn]]; d != nil {
			return yamltree.ErrorAt(d.rules[rule.Index].line, "%v", rule.Err)
		}
	}
	line := p.root.Line
	if param, ok := errors.AsType[*world.ParamError](err); ok && at[string(param.Name)] != "" {
		line = p.lines[string(param.Name)][at[string(param.Name)]]
	} else if d := p.axis(demandColumn).definitions[at[demandColumn]]; d != nil && !ok {
		line = d.line
	} else if params := p.keys["params"]; params != nil {
		line = params.Line
	}
	return yamltree.ErrorAt(line, "%v (in the cell %s)", err, p.CellID(cell))
}
