package bundle

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/judge"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// An outline is what a manifest says of a scenario that is not built in: all but its
// code. With it, a program that lacks the scenario can read and report the bundle.
type outline struct {
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
	Program string `json:"program"`
	World   string `json:"world,omitempty"`

	Controllers []string          `json:"controllers"`
	Pluggable   bool              `json:"pluggable,omitempty"`
	Policies    []string          `json:"policies,omitempty"`
	Demands     []string          `json:"demands,omitempty"`
	Cases       []string          `json:"cases,omitempty"`
	Schedules   []scheduleOutline `json:"schedules"`
	Params      []paramOutline    `json:"params,omitempty"`

	Events   []trace.Kind        `json:"events,omitempty"`
	Metrics  []metricOutline     `json:"metrics"`
	Waived   []verdict.Invariant `json:"waived,omitempty"`
	Fixtures []string            `json:"fixtures,omitempty"`
	Caveats  []string            `json:"caveats,omitempty"`
}

type metricOutline struct {
	Name     verdict.MetricName `json:"name"`
	Kind     verdict.Kind       `json:"kind"`
	Meaning  string             `json:"meaning,omitempty"`
	Headline bool               `json:"headline,omitempty"`
	Averaged bool               `json:"averaged,omitempty"`
}

// A scheduleOutline has a named schedule's rules, for the default params.
type scheduleOutline struct {
	Name  string              `json:"name"`
	Rules []map[string]string `json:"rules,omitempty"`
}

// A paramOutline has its numbers as strings, which every JSON reader keeps whole.
type paramOutline struct {
	Name    world.ParamName `json:"name"`
	Least   int64           `json:"least,string"`
	Most    int64           `json:"most,string"`
	Default int64           `json:"default,string"`
	// Derived has each other default that the study meets, by the values of the params before this one.
	Derived map[string]string `json:"derived,omitempty"`
}

// outlineOf returns nil for a built-in scenario.
func outlineOf(s *study.Study) (*outline, error) {
	scenario := s.Scenario
	if scenario.Program == "" {
		return nil, nil
	}
	o := &outline{
		Name: scenario.Name, Summary: scenario.Summary, Program: scenario.Program, World: scenario.World, Pluggable: scenario.Pluggable, Cases: scenario.Cases,
		Controllers: each(scenario.Controllers, func(c world.Controller) string { return c.Name }),
		Policies:    each(scenario.Policies, func(p world.Policy) string { return p.Name }),
		Demands:     each(scenario.Demands, func(d world.Demand) string { return d.Name }),
		Events:      each(scenario.Events, trace.Body.Kind),
		Metrics:     each(scenario.Rubric().Metrics, func(m verdict.Metric) metricOutline { return metricOutline(m) }),
		Waived:      scenario.Waived, Fixtures: scenario.Fixtures, Caveats: scenario.Caveats,
	}
	defaults := scenario.WithDefaults(nil)
	for _, schedule := range scenario.Faults {
		o.Schedules = append(o.Schedules, scheduleOutline{schedule.Name, each(schedule.Rules(defaults), func(rule faults.Rule) map[string]string {
			fields := map[string]string{}
			for _, field := range rule.Fields() {
				fields[field.Key] = field.Value
			}
			return fields
		})})
	}
	o.Params = each(scenario.Params, func(p world.Param) paramOutline {
		return paramOutline{Name: p.Name, Least: p.Range.From, Most: p.Range.To, Default: defaults[p.Name], Derived: map[string]string{}}
	})
	for cell := range s.Cells() {
		setup, err := s.Setup(s.Run(cell * s.Seeds.Len()))
		if err != nil {
			return nil, err
		}
		params := scenario.WithDefaults(setup.Params)
		for i, param := range scenario.Params {
			if value := param.Default(params); value != defaults[param.Name] {
				o.Params[i].Derived[o.valuesBefore(i, params)] = fmt.Sprint(value)
			}
		}
	}
	return o, nil
}

func (o *outline) valuesBefore(param int, params world.Params) string {
	return fmt.Sprint(each(o.Params[:param], func(p paramOutline) int64 { return params[p.Name] }))
}

// scenario returns one that can be named and described. Making or judging a run of it is a *world.ElsewhereError.
func (o *outline) scenario() (*world.Scenario, error) {
	s := &world.Scenario{
		Name: o.Name, Summary: o.Summary, Program: o.Program, Pluggable: o.Pluggable, Cases: o.Cases,
		Controllers: each(o.Controllers, func(name string) world.Controller { return world.Controller{Name: name} }),
		Policies:    each(o.Policies, func(name string) world.Policy { return world.Policy{Name: name} }),
		Demands:     each(o.Demands, func(name string) world.Demand { return world.Demand{Name: name} }),
		Events:      each(o.Events, func(kind trace.Kind) trace.Body { return &trace.Opaque{Name: kind} }),
		Judges:      judge.Panel{{Metrics: each(o.Metrics, func(m metricOutline) verdict.Metric { return verdict.Metric(m) })}},
		Waived:      o.Waived, Fixtures: o.Fixtures, Caveats: o.Caveats,
		Surface: func(*world.Setup) faults.Surface { return faults.Surface{} },
	}
	if len(o.Controllers) == 0 || o.Program == "" {
		return nil, fmt.Errorf("the scenario %.80q has no controller or no program", o.Name)
	}
	for _, schedule := range o.Schedules {
		rules := make([]faults.Rule, len(schedule.Rules))
		for i, fields := range schedule.Rules {
			for key, value := range fields {
				if rules[i].Set(key, value) != nil {
					return nil, fmt.Errorf("the schedule %.80q has a rule that cannot be read", schedule.Name)
				}
			}
		}
		s.Faults = append(s.Faults, world.NamedFaults{Name: schedule.Name, Rules: func(world.Params) []faults.Rule { return slices.Clone(rules) }})
	}
	for i, p := range o.Params {
		s.Params = append(s.Params, world.Param{Name: p.Name, Range: faults.Span{From: p.Least, To: p.Most}, Default: func(params world.Params) int64 {
			if derived, err := strconv.ParseInt(p.Derived[o.valuesBefore(i, params)], 10, 64); err == nil {
				return derived
			}
			return p.Default
		}})
	}
	if o.World != "" { // only its file says how its params are written and its runs told
		described, err := saga.Parse(o.Name, []byte(o.World))
		if err != nil {
			return nil, err
		}
		s.World, s.Params, s.Events, s.Narrator, s.Milliseconds = o.World, described.Params, described.Events, described.Narrator, true
	}
	return s, nil
}

func each[T, U any](things []T, convert func(T) U) (converted []U) {
	for _, thing := range things {
		converted = append(converted, convert(thing))
	}
	return converted
}
