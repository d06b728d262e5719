package runner

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
)

// WithStore keeps every run's journals and heads in a real store, such as
// database.Database.Namespace gives. A run's namespace is "run/", a random word
// and its id, so it starts empty whatever has used the store before or uses it now.
// The store is no part of a result, and a bundle says nothing of it.
func WithStore(namespace func(name string) host.Store) Extension {
	return Extension{Open: amendment(func(ctx context.Context, run study.Run, setup *world.Setup) {
		setup.Store = &boundStore{ctx: ctx, store: namespace(fmt.Sprintf("run/%s/%.150s", rand.Text(), run.ID))}
	}).open}
}

// A boundStore ends a call when the study is interrupted or the store stays silent.
// A simulation has no context of its own to do that with.
type boundStore struct {
	ctx   context.Context
	store host.Store
}

func (s *boundStore) limit() (context.Context, context.CancelFunc) {
	return context.WithTimeout(s.ctx, host.DefaultCallLimit)
}

func (s *boundStore) Load(_ context.Context, journal kernel.JournalID) (kernel.Journal, error) {
	ctx, cancel := s.limit()
	defer cancel()
	return s.store.Load(ctx, journal)
}

func (s *boundStore) Append(_ context.Context, journal kernel.JournalID, revision int, record *kernel.Record) (bool, error) {
	ctx, cancel := s.limit()
	defer cancel()
	return s.store.Append(ctx, journal, revision, record)
}

func (s *boundStore) Swap(_ context.Context, head kernel.Head) (bool, error) {
	ctx, cancel := s.limit()
	defer cancel()
	return s.store.Swap(ctx, head)
}

func (s *boundStore) Lineage(_ context.Context, scope kernel.Scope, from kernel.Epoch) (kernel.Lineage, error) {
	ctx, cancel := s.limit()
	defer cancel()
	return s.store.Lineage(ctx, scope, from)
}
