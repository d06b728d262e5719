package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/external"
	"github.com/morphsim/morphsim/scenarios/saga"
)

// execFlags are the only way to start a program: no file can.
type execFlags struct {
	given    []string
	timeout  time.Duration
	programs []*external.Program
}

// addExec adds the flags to a command whose RunE is set, and ends the programs with it.
func (f *execFlags) addExec(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.given, "exec", nil, "run a program as a controller or a policy, as `NAME=COMMAND`; may be repeated")
	cmd.Flags().DurationVar(&f.timeout, "exec-timeout", external.DefaultTimeout, "the time `D` that such a program may take over one answer")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer func() {
			for _, program := range f.programs {
				program.Close()
			}
		}()
		return run(cmd, args)
	}
}

func (f *execFlags) configs(catalogue scenarios.Catalogue) (configs []external.Config, err error) {
	if len(f.given) > 0 && f.timeout <= 0 {
		return nil, errors.New("--exec-timeout must be more than 0")
	}
	for _, text := range f.given {
		name, command, _ := strings.Cut(text, "=")
		name = strings.TrimSpace(name)
		if strings.TrimSpace(command) == "" {
			return nil, errors.New("--exec takes NAME=COMMAND, as in --exec 'mine=node mine.mjs'")
		}
		if err := catalogue.CheckName(name); err != nil {
			return nil, fmt.Errorf("--exec: %w", err)
		}
		if slices.ContainsFunc(configs, func(c external.Config) bool { return c.Name == name }) {
			return nil, fmt.Errorf("--exec: the name %q is given twice", name)
		}
		configs = append(configs, external.Config{Name: name, Command: command, Timeout: f.timeout})
	}
	return configs, nil
}

// start starts the programs, and returns the catalogue with each in the roles that it declares.
func (f *execFlags) start(cmd *cobra.Command) (scenarios.Catalogue, error) {
	catalogue := catalogueOf(cmd)
	configs, err := f.configs(catalogue)
	if err != nil {
		return catalogue, err
	}
	for _, config := range configs {
		program, err := external.Start(cmd.Context(), config)
		if err != nil {
			return catalogue, noVerdict(err)
		}
		f.programs = append(f.programs, program)
		if controller, declared := program.Controller(); declared {
			catalogue.Controllers = slices.Insert(slices.Clip(catalogue.Controllers), 0, controller)
		}
		if policy, declared := program.Policy(); declared {
			catalogue.Policies = slices.Insert(slices.Clip(catalogue.Policies), 0, policy)
		}
	}
	return catalogue, nil
}

// idle returns the name of a program if some were started and none of them is used.
// The result would be about built-in code alone, and be taken for one about the program.
func (f *execFlags) idle(used func(name string) bool) (name string, isIdle bool) {
	if len(f.programs) == 0 || slices.ContainsFunc(f.programs, func(p *external.Program) bool { return used(p.Name()) }) {
		return "", false
	}
	return f.programs[0].Name(), true
}

// missing returns advice for each name that is neither built in nor a started program's.
func (f *execFlags) missing(names ...string) (advice []string) {
	for _, name := range names {
		if scenarios.CheckName(name) == nil && !slices.ContainsFunc(f.programs, func(p *external.Program) bool { return p.Name() == name }) {
			advice = append(advice, execAdvice(name))
		}
	}
	return advice
}

func execAdvice(name string) string {
	if name == saga.LiveName {
		return "if live saved it, add --run COMMAND"
	}
	return fmt.Sprintf("if %s is a program, add --exec '%[1]s=COMMAND'; if it is in Go, use the test or the program that has it", name)
}

// arguments returns the flags as another command would need them.
func (f *execFlags) arguments() (words []string) {
	for _, text := range f.given {
		words = append(words, "--exec", text)
	}
	if len(words) > 0 && f.timeout != external.DefaultTimeout {
		words = append(words, "--exec-timeout", f.timeout.String())
	}
	return words
}
