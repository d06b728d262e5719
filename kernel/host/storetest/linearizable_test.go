package storetest

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
)

func TestMemoryConforms(t *testing.T) {
	Run(t, func(*testing.T) []host.Store { return []host.Store{new(host.Memory)} })
}

// lastWriteWins tells a swap that lost that it held. Its first readers all wait
// for each other, so one does lose.
type lastWriteWins struct {
	host.Store
	first    sync.Once
	together *sync.WaitGroup
}

func (s *lastWriteWins) Swap(ctx context.Context, head kernel.Head) (bool, error) {
	s.first.Do(func() { s.together.Done(); s.together.Wait() })
	_, err := s.Store.Swap(ctx, head)
	return true, err
}

// laggingReplica reads a journal without its last record.
type laggingReplica struct{ host.Store }

func (s laggingReplica) Load(ctx context.Context, id kernel.JournalID) (kernel.Journal, error) {
	journal, err := s.Store.Load(ctx, id)
	return journal[:max(len(journal)-1, 0)], err
}

// refusing is safe, and of no use.
type refusing struct{ host.Store }

func (refusing) Swap(context.Context, kernel.Head) (bool, error) { return false, nil }

func TestBrokenStoresAreNotLinearizable(t *testing.T) {
	var racers []host.Store
	shared, together := new(host.Memory), new(sync.WaitGroup)
	together.Add(Clients)
	for range Clients {
		racers = append(racers, &lastWriteWins{Store: shared, together: together})
	}
	for name, clients := range map[string][]host.Store{
		"every swap holds":       racers,
		"no swap holds":          {refusing{new(host.Memory)}},
		"reads are stale":        {laggingReplica{new(host.Memory)}},
		"clients share no state": {new(host.Memory), new(host.Memory)},
	} {
		require.ErrorIs(t, linearizable(t.Context(), clients), errNotLinearizable, name)
	}
}
