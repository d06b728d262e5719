package tla

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/morphsim/morphsim/tla/internal/syntax"
)

// JarVariable is the environment variable that names tla2tools.jar.
const JarVariable = "TLA2TOOLS_JAR"

// TLC runs the reference checker with one worker, which makes its counts repeatable.
type TLC struct{ java, jar string }

// FindTLC returns the TLC that JarVariable names, or an ErrNoVerdict that says what is missing.
func FindTLC() (TLC, error) {
	jar := os.Getenv(JarVariable)
	if jar == "" {
		return TLC{}, fmt.Errorf("%w: TLC was not run: set %s to the path of tla2tools.jar", ErrNoVerdict, JarVariable)
	}
	jar, pathErr := filepath.Abs(jar)
	_, jarErr := os.Stat(jar)
	java, javaErr := exec.LookPath("java")
	if err := cmp.Or(pathErr, jarErr, javaErr); err != nil {
		return TLC{}, fmt.Errorf("%w: TLC was not run: %w", ErrNoVerdict, err)
	}
	return TLC{java: java, jar: jar}, nil
}

// Check runs TLC on a copy of the files. Modules beside the spec can be extended.
func (t TLC) Check(ctx context.Context, files Files) (Result, error) {
	result, err := t.run(ctx, files)
	if err != nil || result.Violated != someProperty {
		return result, err
	}
	// TLC does not say which temporal property is violated, so each is tried alone.
	isolated, err := syntax.IsolateProperties(files.Config.Name, files.Config.Text)
	if len(isolated) == 1 {
		result.Violated = Verdict(isolated[0].Property)
		return result, nil
	}
	for _, one := range isolated {
		files.Config.Text = one.Text
		if alone, err := t.run(ctx, files); err != nil || alone.Violated == someProperty {
			alone.Violated = Verdict(one.Property)
			return alone, err
		}
	}
	return result, err
}

func (t TLC) run(ctx context.Context, files Files) (Result, error) {
	dir, err := os.MkdirTemp("", "morphsim-tlc-")
	if err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	module := cmp.Or(syntax.ModuleName(files.Spec.Text), "Unnamed")
	library, err := filepath.Abs(filepath.Dir(files.Spec.Name))
	if err = cmp.Or(err,
		os.WriteFile(filepath.Join(dir, module+".tla"), []byte(files.Spec.Text), 0o600),
		os.WriteFile(filepath.Join(dir, module+".cfg"), []byte(files.Config.Text), 0o600),
	); err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	command := exec.CommandContext(ctx, t.java, "-XX:+UseParallelGC", "-Duser.language=en", "-Duser.country=US",
		"-Djava.io.tmpdir="+dir, "-DTLA-Library="+library, "-cp", t.jar, "tlc2.TLC",
		"-tool", "-workers", "1", "-fp", "0", "-lncheck", "final", "-metadir", "states", module)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, fmt.Errorf("%w: TLC was not run: %w", ErrNoVerdict, err)
	}
	return readTLC(files.Spec.Name, string(output), command.ProcessState.ExitCode())
}
