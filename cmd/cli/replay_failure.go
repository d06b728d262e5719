package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/morphsim/morphsim/reports/findings"
	"github.com/morphsim/morphsim/sim/trace"
	"github.com/morphsim/morphsim/verify/search"
)

// replayFile is the form of the replay command that takes a saved failure.
func (f *replayFlags) replayFile(cmd *cobra.Command, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return missingRun(cmd, path)
	}
	if f.recorded {
		return errors.New("--recorded is for a run of a bundle: a saved failure holds no trace")
	}
	if filepath.Ext(path) == liveTracesEnding {
		return replayLiveTraces(cmd, path)
	}
	replay, trouble := f.makeAgain(cmd, path)
	if replay == nil {
		return trouble
	}
	if replay.Status == search.Unavailable && replay.Failure != nil && replay.Failure.Program == "" {
		replay.Causes = append(replay.Causes, f.missing(replay.Failure.Controller, replay.Failure.Policy)...)
	}
	result := struct {
		*search.Replay
		Trace trace.Trace `json:"trace,omitempty"`
	}{replay, replay.Trace}
	if err := printResult(cmd, result, func(w io.Writer) { findings.PrintReplay(w, replay) }); err != nil {
		return err
	}
	switch replay.Status {
	case search.Reproduced:
		return errFinding
	case search.Stale, search.Unavailable, search.Unfinished:
		return noVerdict(trouble)
	default:
		return nil
	}
}

// replayError tells a run that gave no verdict from a file that could not be read.
func replayError(err error) error {
	if errors.Is(err, search.ErrNoVerdict) {
		return noVerdict(err)
	}
	return err
}

func (f *replayFlags) makeAgain(cmd *cobra.Command, path string) (*search.Replay, error) {
	if f.live.Command != "" {
		return replayLive(cmd, path, f.live)
	}
	catalogue, err := f.start(cmd)
	if err != nil {
		return nil, err
	}
	return search.ReplayFile(path, search.Plugins(catalogue))
}
