package host

import (
	"context"
	"slices"
	"sync"

	"github.com/morphsim/morphsim/kernel"
)

// Memory is a Store that lasts as long as its process, and the one that the
// simulator uses. The zero Memory is empty and ready.
type Memory struct {
	mutex    sync.Mutex
	journals map[kernel.JournalID]kernel.Journal
	lineages map[kernel.Scope]kernel.Lineage
}

// Load implements Store.
func (m *Memory) Load(_ context.Context, journal kernel.JournalID) (kernel.Journal, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clip(m.journals[journal]), nil
}

// Append implements Store.
func (m *Memory) Append(_ context.Context, journal kernel.JournalID, revision int, record *kernel.Record) (bool, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	records := m.journals[journal]
	if len(records) != revision {
		return false, nil
	}
	if m.journals == nil {
		m.journals = map[kernel.JournalID]kernel.Journal{}
	}
	m.journals[journal] = append(records, record)
	return true, nil
}

// Swap implements Store.
func (m *Memory) Swap(_ context.Context, head kernel.Head) (bool, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	lineage := m.lineages[head.Scope]
	if latest := lineage.Latest(head.Scope); !head.Follows(&latest) {
		return false, nil
	}
	if m.lineages == nil {
		m.lineages = map[kernel.Scope]kernel.Lineage{}
	}
	m.lineages[head.Scope] = append(lineage, head)
	return true, nil
}

// Lineage implements Store.
func (m *Memory) Lineage(_ context.Context, scope kernel.Scope, from kernel.Epoch) (kernel.Lineage, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	lineage := m.lineages[scope]
	skipped := min(max(from, 1)-1, kernel.Epoch(len(lineage)))
	return slices.Clip(lineage[skipped:]), nil
}
