package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/oracle/verdict"
)

// A Status is what has become of a saved failure.
type Status string

// The outcomes of a replay.
const (
	// Reproduced is a run that violates something, be it another invariant than the saved one.
	Reproduced Status = "reproduced"
	// Fixed is a run that suffers every saved fault, and violates nothing.
	Fixed Status = "fixed"
	// Stale is a failure that no longer applies: it cannot be run, or not as it was saved.
	Stale Status = "stale"
	// Unavailable is a failure whose scenario, controller or policy is another program's.
	Unavailable Status = "unavailable"
	// Unfinished is a run that has no verdict. It comes with an ErrNoVerdict.
	Unfinished Status = "unfinished"
)

// A Replay is a failure made again.
type Replay struct {
	// Failure is nil for a file of another version.
	Failure *Failure `json:"-"`
	// Scenario is the one that made the run, if one did.
	Scenario *world.Scenario `json:"-"`
	// File is where the failure is saved, if it is.
	File   string `json:"file,omitempty"`
	Status Status `json:"status"`
	// Causes says why it is stale, unavailable or unfinished.
	Causes     []string            `json:"causes,omitempty"`
	Violations []verdict.Violation `json:"violations"`
	Waived     []verdict.Invariant `json:"waived,omitempty"`
	// Repeats is set for a failure of ordinary code.
	Repeats *Repeats    `json:"repeats,omitempty"`
	Trace   trace.Trace `json:"-"`
}

// ErrNoVerdict marks an error of a saved failure's run, as against one of its file.
var ErrNoVerdict = errors.New("the run has no verdict")

func stale(f *Failure, cause error) *Replay {
	status := Stale
	if _, isLacking := errors.AsType[lacking](cause); isLacking {
		status = Unavailable
	}
	return &Replay{Failure: f, Status: status, Causes: []string{cause.Error()}, Violations: []verdict.Violation{}}
}

// Save saves the failure into a folder, and sets File.
func (r *Replay) Save(dir string) (err error) {
	r.File, err = r.Failure.save(dir)
	return err
}

// replayed describes a run that violated something, or had no verdict.
func (f *Failure) replayed(scenario *world.Scenario, run outcome) *Replay {
	if found, unfinished := run.Violated(Finishes); unfinished {
		return &Replay{Failure: f, Scenario: scenario, Status: Unfinished, Trace: run.trace, Causes: []string{found.Detail}, Violations: []verdict.Violation{}}
	}
	return &Replay{Failure: f, Scenario: scenario, Status: Reproduced, Trace: run.trace, Violations: run.Violations, Waived: run.Waived}
}

// Replay makes the failure's run again. Its error is an ErrNoVerdict, and comes with an Unfinished replay.
func (f *Failure) Replay(plugins Plugins) (*Replay, error) {
	catalogue := scenarios.Catalogue(plugins)
	replay, err := f.replay(catalogue)
	if replay.Status != Reproduced && f.elsewhere(catalogue) {
		// A built-in scenario of the same name may lack what made it fail, so it cannot call it fixed.
		return stale(f, lacking{fmt.Errorf("the program that makes it again is: %s", f.Program)}), nil
	}
	return replay, err
}

func (f *Failure) replay(catalogue scenarios.Catalogue) (*Replay, error) {
	scenario, setup, err := f.setup(catalogue)
	if err != nil {
		return stale(f, err), nil
	}
	if setup.Choices = f.Choices; f.DrawnFrom.Set {
		setup.Choices = f.DrawnFrom.Value
	}
	replay, err := f.try(scenario, setup)
	if !inexact(setup.Controller) {
		return replay, err
	}
	var deadline time.Time
	if setup.Controller.TimesOut { // each try takes real time
		deadline = time.Now().Add(DefaultShrinkTime)
	}
	// It is fixed only if no try fails, and stale only if none goes as saved.
	for i := 1; i < tries && err == nil && replay.Status != Reproduced && !passed(deadline); i++ {
		var again *Replay
		if again, err = f.try(scenario, setup); again.Status != Stale {
			replay = again
		}
	}
	if replay.Status == Reproduced {
		replay.Repeats = repeat(context.Background(), scenario, setup, replay.Violations[max(0, slices.IndexFunc(replay.Violations, f.isSaved))].Invariant, deadline)
	}
	return replay, err
}

func (f *Failure) isSaved(v verdict.Violation) bool { return v.Invariant == f.Violates }

func (f *Failure) try(scenario *world.Scenario, setup world.Setup) (*Replay, error) {
	var fired []faults.Rule
	made := sim.Choices{}
	setup.Departures, setup.Choices = &fired, sim.Recorder{From: setup.Choices, Made: made}
	run, err := judge(context.Background(), scenario, setup)
	if errors.Is(err, sim.ErrNoSuchMove) {
		return stale(f, err), nil
	} else if err != nil {
		run.Violations = []verdict.Violation{unfinished(run, err)}
		return f.replayed(scenario, run), fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	replay := f.replayed(scenario, run)
	if len(run.Violations) > 0 {
		return replay, nil
	}
	if replay.Status = Fixed; !f.DrawnFrom.Set {
		replay.Causes = slices.Concat(f.unfired(fired), f.unmade(made))
	}
	if _, known := f.rule(scenario); !known || slices.Contains(run.Skipped, f.Violates) || slices.Contains(run.Waived, f.Violates) {
		replay.Causes = append(replay.Causes, fmt.Sprintf("the invariant %q is not checked in this run", f.Violates))
	}
	if len(replay.Causes) > 0 {
		replay.Status = Stale
	}
	return replay, nil
}

// unfired names the saved faults that did not fire. A rule that a person has
// widened, by leaving out keys or giving ranges, counts if any fault fits it.
func (f *Failure) unfired(fired []faults.Rule) (causes []string) {
	for _, saved := range f.Faults {
		// A fired rule's nth counts messages of its exact description, and a wider rule's does not.
		exact := saved.Nth.Set && saved.What != "" && saved.Op != "" && saved.From != "" && saved.To != ""
		fits := func(r faults.Rule) bool {
			return r.Do == saved.Do && r.Who == saved.Who && r.At == saved.At &&
				blankOr(saved.What, r.What) && blankOr(saved.Op, r.Op) && blankOr(saved.From, r.From) && blankOr(saved.To, r.To) &&
				blankOr(saved.Bending.How, r.Bending.How) && blankOr(sim.Unplaced(saved.Bending.Field), sim.Unplaced(r.Bending.Field)) &&
				(!exact || saved.Nth.Value.Contains(r.Nth.Value.From))
		}
		if !slices.ContainsFunc(fired, fits) {
			causes = append(causes, fmt.Sprintf("the fault %s never fired", saved))
		}
	}
	return causes
}

func blankOr[T ~string](saved, fired T) bool { return saved == "" || saved == fired }

// unmade names the saved choices that the world no longer offers.
func (f *Failure) unmade(made sim.Choices) (causes []string) {
	for _, name := range slices.Sorted(maps.Keys(f.Choices)) {
		saved, drawn := f.Choices[name], made[name]
		if common := min(len(saved), len(drawn)); len(drawn) == 0 || !slices.Equal(saved[:common], drawn[:common]) {
			causes = append(causes, fmt.Sprintf("the choices %q are no longer offered as saved", name))
		}
	}
	return causes
}

// ReplayFile reads a failure and makes its run again. A file of another version is stale.
func ReplayFile(path string, plugins Plugins) (*Replay, error) {
	f, err := ReadFailure(path)
	var replay *Replay
	switch {
	case errors.Is(err, errFormat):
		replay, err = stale(nil, errors.Unwrap(err)), nil
	case err != nil:
		return nil, err
	default:
		if replay, err = f.Replay(plugins); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	replay.File = path
	return replay, err
}

// ReplayCorpus replays every .yaml and .yml file in and under a folder, in the order of their paths.
// It stops at one that is unfinished, which is then the last that it returns with the error.
func ReplayCorpus(dir string, plugins Plugins) ([]*Replay, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	replays := []*Replay{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(name))
		hidden := strings.HasPrefix(filepath.Base(name), ".")
		if err != nil || entry.IsDir() || hidden || extension != ".yaml" && extension != ".yml" {
			return err
		}
		replay, err := ReplayFile(filepath.Join(dir, filepath.FromSlash(name)), plugins)
		if replay == nil {
			return err
		}
		if err == nil && replay.Status != Reproduced {
			replay.Trace = nil // nobody reads it, and a corpus may be large
		}
		replays = append(replays, replay)
		return err
	})
	if err != nil && !errors.Is(err, ErrNoVerdict) {
		return nil, err
	}
	return replays, err
}
