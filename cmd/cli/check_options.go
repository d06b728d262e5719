package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios/saga"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/search"
)

const (
	defaultScenario = "contention"
	allScenarios    = "all"
)

// prepare returns the searches that the command line asks for, with their programs started.
func (c *check) prepare(cmd *cobra.Command, args []string) ([]search.Options, error) {
	if err := c.validate(cmd); err != nil {
		return nil, err
	}
	if err := c.plugIn(cmd); err != nil {
		return nil, err
	}
	return c.searches(args)
}

// validate refuses, before a long search, what would fail at its end.
func (c *check) validate(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case c.runs < 1 && given("runs"):
		return errors.New("--runs must be at least 1")
	case c.time <= 0 && given("time"):
		return errors.New("--time must be more than 0")
	}
	var err error
	if given("shard") {
		c.part, err = bundle.ParseShard(c.shard)
	}
	return cmp.Or(err, c.jobs.validate(cmd), c.out.validate())
}

// plugIn starts the programs of --exec, and refuses a check that would test none of them.
func (c *check) plugIn(cmd *cobra.Command) (err error) {
	if c.catalogue, err = c.start(cmd); err != nil {
		return err
	}
	c.printer.Program, c.printer.ReplayFlags = cmd.Root().Name(), c.arguments()
	named := func(name string) bool { return name == c.controller || name == c.policy }
	if program, idle := c.idle(named); idle && !cmd.Flags().Changed("corpus") {
		return fmt.Errorf("nothing would test the program %s: add --controller %[1]s or --policy %[1]s", program)
	}
	return nil
}

// searches returns the searches asked for. "all" leaves out the scenarios that lack
// the controller, policy or assumption, and shares the time among the rest.
func (c *check) searches(args []string) ([]search.Options, error) {
	name := defaultScenario
	if len(args) > 0 {
		name = args[0]
	} else if own := c.catalogue.Scenarios; len(own) > 0 {
		name = own[0].Name
	}
	among := c.catalogue.All()
	if name != allScenarios {
		scenario, err := c.catalogue.Scenario(name)
		if err != nil && saga.IsPath(name) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%w, FILE.yaml, %s", err, allScenarios)
		}
		if scenario.World != "" { // its saved failures are tried in the world as it stands
			c.catalogue.Scenarios = append([]*world.Scenario{scenario}, c.catalogue.Scenarios...)
		}
		among = []*world.Scenario{scenario}
	}
	among, err := waiving(among, c.waive)
	if err != nil {
		return nil, err
	}
	var searches []search.Options
	var refusal error
	for _, scenario := range among {
		if options, err := c.options(scenario); err == nil {
			searches = append(searches, options)
		} else if refusal == nil || scenario.Name == defaultScenario {
			refusal = fmt.Errorf("%s: %w", scenario.Name, err)
		}
	}
	if len(searches) == 0 {
		return nil, refusal
	}
	if c.time > 0 {
		for i := range searches {
			searches[i].Time = max(c.time/time.Duration(len(searches)), 1)
		}
	}
	return searches, nil
}

func (c *check) options(scenario *world.Scenario) (options search.Options, err error) {
	options = search.Options{Scenario: scenario, Break: world.Assumption(c.broken), Seed: uint64(c.seed), Runs: c.runs, Time: c.time, Jobs: c.jobs.count, Independent: c.independent}
	options.Shard, options.Shards = c.part.Part()
	if c.controller != "" {
		if options.Controller, err = c.catalogue.Controller(scenario, c.controller); err != nil {
			return options, err
		}
	}
	if c.policy != "" {
		if options.Policy, err = c.catalogue.Policy(scenario, c.policy); err != nil {
			return options, err
		}
	}
	err = options.Validate()
	return options, err
}
