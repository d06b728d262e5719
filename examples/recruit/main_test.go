package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
)

const (
	jobs    = "worker: job 1\nworker: job 2\nworker: job 3\n"
	closing = "pool: checkpoint\npool: fence\npool: retire\ncompleted, in 13 journal records\n"
)

// A stopper ends a context when a line is written.
type stopper struct {
	line string
	stop context.CancelFunc
}

func (s stopper) Write(text []byte) (int, error) {
	if string(text) == s.line {
		s.stop()
	}
	return len(text), nil
}

func TestItCarriesOnWhereItWasStoppedAndThenRecruitsAnew(t *testing.T) {
	for line, rest := range map[string]string{
		"pool: activate\n": jobs + closing,
		"worker: job 2\n":  jobs + closing,
		"pool: fence\n":    "pool: retire\ncompleted, in 13 journal records\n",
	} {
		location := "sqlite:" + filepath.Join(t.TempDir(), "recruit.db")
		ctx, stop := context.WithCancel(t.Context())
		require.ErrorIs(t, run(ctx, stopper{line, stop}, location, 0), context.Canceled)
		for _, want := range []string{"carrying out: recruit worker 1\n" + rest, "carrying out: recruit worker 2\npool: activate\n" + jobs + closing} {
			var out strings.Builder
			require.NoError(t, run(t.Context(), &out, location, 0))
			require.Equal(t, want, out.String(), "stopped at %q", line)
		}
	}
}

func TestThePoolRefusesWhatIsForgedExpiredOrSealed(t *testing.T) {
	workers := &pool{answers: new(host.Memory), out: io.Discard}
	refusal := func(grant *kernel.Grant) kernel.Reason {
		reply, err := workers.Apply(t.Context(), grant.Request(0))
		require.NoError(t, err)
		require.Error(t, workers.work(t.Context(), grant, 1, 0))
		return reply.Reason
	}
	grant, err := currentGrant(t.Context(), new(host.Memory))
	require.NoError(t, err)

	altered := *grant
	altered.Proposal.Expires = 0
	require.Equal(t, kernel.WrongPlan, refusal(&altered))
	require.Equal(t, kernel.ProposalExpired, refusal(approve(altered.Proposal)))
	_, err = workers.Seal(t.Context(), grant.Request(0).About(kernel.Seal))
	require.NoError(t, err)
	require.Equal(t, kernel.Sealed, refusal(grant))
}
