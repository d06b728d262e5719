package runner

import (
	"cmp"
	"slices"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/bundle"
)

// Catalogue is Options.Names, with only some extensions.
func Catalogue(extensions ...Extension) study.Catalogue {
	return Options{Extensions: extensions}.Names()
}

// Names returns what a study that is run with these options may name.
func (o Options) Names() study.Catalogue {
	added := o.catalogue()
	names := study.Catalogue{Scenarios: added.All(), Metrics: metricsOf}
	for _, controller := range added.Controllers {
		names.Controllers = append(names.Controllers, controller.Name)
	}
	for _, policy := range added.Policies {
		names.Policies = append(names.Policies, policy.Name)
	}
	return names
}

// catalogue has the names that extensions supply beside the options' own.
func (o Options) catalogue() scenarios.Catalogue {
	added := o.Catalogue
	for _, e := range o.Extensions {
		for _, name := range e.Controllers {
			added.Controllers = append(slices.Clip(added.Controllers), world.Controller{Name: name, Keeps: e.Keeps})
		}
		for _, name := range e.Policies {
			added.Policies = append(slices.Clip(added.Policies), world.Policy{Name: name})
		}
	}
	return added
}

// A program is code from outside the build, with the names under which it runs. With none, it is in every run.
type program struct {
	name, version string
	runsAs        []string
}

func (p program) serves(run study.Run) bool {
	return len(p.runsAs) == 0 || slices.ContainsFunc(p.runsAs, func(name string) bool { return slices.Contains(run.Coordinates, name) })
}

func (o Options) programs(s *study.Study) (all []program) {
	for _, c := range o.Catalogue.Controllers {
		all = append(all, program{c.Name, c.Version, []string{c.Name}})
	}
	for _, p := range o.Catalogue.Policies {
		all = append(all, program{p.Name, p.Version, []string{p.Name}})
	}
	for _, e := range o.Extensions {
		all = append(all, program{e.Name, e.Version, slices.Concat(e.Controllers, e.Policies)})
	}
	return slices.DeleteFunc(all, func(p program) bool { return len(p.runsAs) > 0 && !slices.ContainsFunc(p.runsAs, s.Uses) })
}

func (o Options) maker(s *study.Study) (bundle.Maker, error) {
	build, err := bundle.ThisBuild()
	maker := bundle.Maker{Build: build, Programs: map[string]string{}}
	for _, p := range o.programs(s) {
		if p.version != "" {
			maker.Programs[p.name] = p.version
		}
	}
	for _, c := range o.catalogue().Controllers {
		if c.Host != nil && s.Uses(c.Name) {
			maker.Inexact = append(maker.Inexact, c.Name)
		}
		skipped := s.Scenario.Judges.Skipped(c.Keeps)
		if len(skipped) > 0 && slices.Contains(s.Axes[0].Values, c.Name) { // the first axis is the controller
			maker.Skipped = append(maker.Skipped, bundle.Skipping{Controller: c.Name, Invariants: skipped})
		}
	}
	slices.SortFunc(maker.Skipped, func(a, b bundle.Skipping) int { return cmp.Compare(a.Controller, b.Controller) })
	return maker, err
}
