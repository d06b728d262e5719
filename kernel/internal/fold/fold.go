// Package fold writes a protocol's records, and keeps its ledger up with them. It takes
// in each record a bounded number of times, however often the coordinator is restarted.
package fold

import (
	"fmt"

	"github.com/morphsim/morphsim/kernel"
)

// A Cursor says how much of a journal a ledger has taken in. The zero Cursor is that
// of a coordinator which has just started.
type Cursor struct {
	read int
	last *kernel.Record
}

func (c Cursor) within(journal kernel.Journal) bool {
	return c.read == 0 || c.read <= len(journal) && journal[c.read-1] == c.last
}

// A Memo outlives a crash, and holds what stored records add up to. A protocol gets
// only copies of that, so whatever else it keeps in its ledger is lost in a crash.
type Memo[L any] struct {
	take  func(*L, *kernel.Record) error
	clone func(*L) L
	// latest is as of the last recovery. A late answer to an old load is behind it,
	// and starts from one of the snapshots, of which the first is empty.
	latest    snapshot[L]
	snapshots []snapshot[L]
}

type snapshot[L any] struct {
	Cursor
	ledger L
}

// snapshotEvery is the number of records from one snapshot to the next.
const snapshotEvery = 32

// NewMemo returns the memo of one journal. A ledger from clone must share with the
// original nothing that take changes.
func NewMemo[L any](empty L, take func(*L, *kernel.Record) error, clone func(*L) L) *Memo[L] {
	return &Memo[L]{take: take, clone: clone, latest: snapshot[L]{ledger: clone(&empty)}, snapshots: []snapshot[L]{{ledger: empty}}}
}

// Follow brings a coordinator's ledger, and its cursor, up to a journal.
func (m *Memo[L]) Follow(ledger *L, at *Cursor, journal kernel.Journal) error {
	if at.read == 0 || !at.within(journal) {
		if err := m.recover(journal); err != nil {
			return err
		}
		*ledger, *at = m.clone(&m.latest.ledger), m.latest.Cursor
	}
	for at.read < len(journal) {
		if err := m.advance(ledger, at, journal); err != nil {
			return err
		}
	}
	return nil
}

func (m *Memo[L]) recover(journal kernel.Journal) error {
	if !m.latest.within(journal) {
		m.rewind(journal)
	}
	for latest := &m.latest; latest.read < len(journal); {
		if err := m.advance(&latest.ledger, &latest.Cursor, journal); err != nil {
			m.rewind(journal)
			return err
		}
		if latest.read%snapshotEvery == 0 {
			m.snapshots = append(m.snapshots, snapshot[L]{latest.Cursor, m.clone(&latest.ledger)})
		}
	}
	return nil
}

// rewind goes back to the last snapshot that a journal bears out.
func (m *Memo[L]) rewind(journal kernel.Journal) {
	last := len(m.snapshots) - 1
	for !m.snapshots[last].within(journal) {
		last--
	}
	m.snapshots = m.snapshots[:last+1]
	m.latest = snapshot[L]{m.snapshots[last].Cursor, m.clone(&m.snapshots[last].ledger)}
}

func (m *Memo[L]) advance(ledger *L, at *Cursor, journal kernel.Journal) error {
	record := journal[at.read]
	if err := m.take(ledger, record); err != nil {
		return fmt.Errorf("record %d (%s): %w", at.read+1, record.Type, err)
	}
	*at = Cursor{read: at.read + 1, last: record}
	return nil
}
