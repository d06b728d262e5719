// Package morphtest puts a controller or a policy that is written in Go under
// morphsim's fault search and studies, from an ordinary test in any module.
//
// A controller is a world.Controller whose New makes a kernel.Machine, and a
// policy is a world.Policy with one function. Runs are made on several goroutines,
// so neither may share state between machines or calls. docs/controllers.md is the tutorial.
package morphtest

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
	"github.com/morphsim/morphsim/verify/search"
)

// Options say what is under test. With a Policy alone, the kernel carries it out.
type Options struct {
	Controller world.Controller
	Policy     world.Policy

	// Runs and Seed replace search.DefaultRuns and search.DefaultSeed in Check, if they are not 0.
	Runs int
	Seed uint64
	// Dir is where Check keeps failures, by default testdata/failures/TEST/SCENARIO,
	// and where Study writes its bundle, by default a temporary folder.
	Dir string
}

// plugins returns what was supplied, or says what it lacks.
func (o *Options) plugins() (plugins search.Plugins, err error) {
	if c := o.Controller; c.New != nil || c.Open != nil {
		plugins.Controllers, err = []world.Controller{c}, scenarios.CheckName(c.Name)
	} else if c.Name != "" {
		return plugins, fmt.Errorf("the controller %s has no New", c.Name)
	}
	if p := o.Policy; p.Decide != nil {
		plugins.Policies, err = []world.Policy{p}, cmp.Or(err, scenarios.CheckName(p.Name))
	} else if p.Name != "" {
		return plugins, fmt.Errorf("the policy %s has no Decide", p.Name)
	}
	return plugins, err
}

// Study runs a study file, which may name the controller and the policy, and
// fails the test for each claim that is false. It replaces any bundle in Dir.
func Study(t testing.TB, file string, options Options) *bundle.Bundle {
	t.Helper()
	plugins, err := options.plugins()
	stopAt(t, err)
	var extensions []runner.Extension
	for _, controller := range plugins.Controllers {
		extensions = append(extensions, runner.WithController(controller, ""))
	}
	for _, policy := range plugins.Policies {
		extensions = append(extensions, runner.WithPolicy(policy, ""))
	}
	s, err := study.Load(file, runner.Catalogue(extensions...))
	stopAt(t, err)
	for _, name := range []string{options.Controller.Name, options.Policy.Name} {
		if name != "" && !s.Uses(name) {
			t.Fatalf("morphtest: %s lists %s under neither controllers nor policies", file, name)
		}
	}
	if options.Dir == "" {
		options.Dir = t.TempDir()
	}
	b, err := runner.Run(t.Context(), s, options.Dir, runner.Options{Extensions: extensions, Force: true})
	stopAt(t, err)
	summary, err := b.Summarize()
	stopAt(t, err)
	for _, claim := range summary.Claims {
		if claim.Status == study.False {
			t.Errorf("the claim %s is false: %s is %s, not %s", claim.Name, claim.Text, study.Decimal(claim.Value), claim.Expect)
		}
	}
	return b
}

func stopAt(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("morphtest: %v", err)
	}
}
