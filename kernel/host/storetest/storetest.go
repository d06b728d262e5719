// Package storetest is the conformance suite of host.Store. The memory store,
// SQLite and PostgreSQL all pass it, and so must a store of your own.
package storetest

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/host"
)

// Clients is how many clients of one store the suite runs at once.
const Clients = 4

// Run tests a kind of store. fresh returns one or more clients of a new, empty
// store. They should share as little as real clients do, such as no connection.
func Run(t *testing.T, fresh func(t *testing.T) []host.Store) {
	for _, promise := range promises {
		t.Run(promise.name, func(t *testing.T) {
			clients := fresh(t)
			promise.check(session{T: t, writer: clients[0], reader: clients[len(clients)-1]})
		})
	}
	t.Run("concurrent histories are linearizable", func(t *testing.T) {
		require.NoError(t, linearizable(t.Context(), fresh(t)))
	})
}

var promises = []struct {
	name  string
	check func(session)
}{
	{"what was never written is empty", func(s session) {
		require.Empty(s, s.load("j"))
		require.Empty(s, s.lineage(scope, 0))
	}},
	{"an append holds only at the journal's revision", func(s session) {
		for revision := range 12 {
			for _, wrong := range []int{-1, revision - 1, revision + 1, math.MaxInt, math.MinInt} {
				require.False(s, s.append("j", wrong, numbered(-1)), "at %d with %d records", wrong, revision)
			}
			require.True(s, s.append("j", revision, numbered(revision)))
			require.False(s, s.append("j", revision, numbered(revision)), "a repeat of the same record")
		}
		journal := s.load("j")
		require.Len(s, journal, 12)
		for revision, record := range journal {
			require.Equal(s, numbered(revision), record)
		}
	}},
	{"every field of a record is kept", func(s session) {
		want := kernel.Journal{FullRecord(), {Type: kernel.AdmittedRecord}}
		for revision, record := range want {
			require.True(s, s.append("j", revision, record))
		}
		require.Equal(s, want, s.load("j"))
	}},
	{"a caller may extend what it has read", func(s session) {
		for revision := range 3 {
			require.True(s, s.append("j", revision, numbered(revision)))
		}
		read := s.load("j")
		require.True(s, s.append("j", 3, numbered(3)))
		require.Len(s, append(read, numbered(-1)), 4)
		require.Equal(s, numbered(3), s.load("j")[3])
	}},
	{"a swap holds only for a successor of the latest head", func(s session) {
		latest := kernel.Genesis(scope)
		for epoch := range 3 {
			next := successor(latest, epoch)
			orphan, early, late, elsewhere := next, next, next, next
			orphan.Parent[0]++
			early.Epoch--
			late.Epoch++
			elsewhere.Scope.Mission = "another"
			for _, wrong := range []kernel.Head{orphan, early, late, elsewhere, latest} {
				require.False(s, s.swap(wrong), "%+v", wrong)
			}
			require.True(s, s.swap(next))
			require.False(s, s.swap(next), "the winner's own repeat")
			require.False(s, s.swap(successor(latest, -1)), "a rival")
			latest = next
		}
		require.Len(s, s.lineage(scope, 0), 3)
	}},
	{"the whole lineage is kept, and read from any epoch", func(s session) {
		var want kernel.Lineage
		for epoch := range 12 {
			want = append(want, successor(want.Latest(scope), epoch))
			require.True(s, s.swap(want[epoch]))
		}
		for from, skipped := range map[kernel.Epoch]int{math.MinInt64: 0, 0: 0, 1: 0, 2: 1, 12: 11} {
			require.Equal(s, want[skipped:], s.lineage(scope, from), "from %d", from)
		}
		require.Empty(s, s.lineage(scope, 13))
		require.Empty(s, s.lineage(scope, math.MaxInt64))
	}},
	{"names are exact text", func(s session) {
		names := []string{"", "a", "A", "a ", "a/", "/a", "%", "_", "1", "01", "\u00e9", "e\u0301", `'); DROP TABLE x; --`, `\`, "$1"}
		heads := func(name string, n int) []kernel.Head {
			return []kernel.Head{
				successor(kernel.Genesis(kernel.Scope{Tenant: name, Mission: "m"}), n),
				successor(kernel.Genesis(kernel.Scope{Tenant: "t", Mission: name}), n),
			}
		}
		for n, name := range names {
			require.True(s, s.append(kernel.JournalID(name), 0, numbered(n)), "%q", name)
			for _, head := range heads(name, n) {
				require.True(s, s.swap(head), "%q", name)
			}
		}
		for n, name := range names {
			require.Equal(s, kernel.Journal{numbered(n)}, s.load(kernel.JournalID(name)))
			for _, head := range heads(name, n) {
				require.Equal(s, kernel.Lineage{head}, s.lineage(head.Scope, 0))
			}
		}
	}},
}

var scope = kernel.Scope{Tenant: "tenant", Mission: "mission"}

// FullRecord returns a record with every field set, and text that is awkward to store.
func FullRecord() *kernel.Record {
	digest := func(text string) kernel.Digest { return kernel.DigestOf([]byte(text)) }
	return &kernel.Record{
		Type: kernel.EndingRecord, Proposal: digest("proposal"), Operation: "0a1b/1/activate", Verb: kernel.Activate,
		Reason: kernel.Sealed, Winner: digest("winner"), Data: `{ "b": 9007199254740993, "a": "<é\u0000>" }` + "\r\n",
		Receipt: &kernel.Receipt{
			Proposal: digest("its proposal"), Decision: digest("decision"), Owner: "lifecycle", Operation: "0a1b/0/reserve",
			Verb: kernel.Reserve, Result: `[1.0, 1e3]`, Ending: kernel.Superseded, Winner: digest("its winner"),
			Reason: kernel.Withdrawn, Residual: []kernel.OperationID{"0a1b/2/announce", "\x00"},
		},
	}
}

func numbered(n int) *kernel.Record {
	return &kernel.Record{Type: kernel.IntentRecord, Data: kernel.Encode(n)}
}

func successor(of kernel.Head, n int) kernel.Head {
	return kernel.Head{
		Scope: of.Scope, Epoch: of.Epoch + 1, Parent: of.Digest(),
		Proposal: kernel.DigestOf(fmt.Append(nil, "proposal", n)), Decision: kernel.DigestOf(fmt.Append(nil, "decision", n)),
	}
}

// A session writes through one client and reads through another, and fails its test on any error.
type session struct {
	*testing.T
	writer, reader host.Store
}

func (s session) load(id kernel.JournalID) kernel.Journal {
	journal, err := s.reader.Load(s.Context(), id)
	require.NoError(s, err)
	return journal
}

func (s session) append(id kernel.JournalID, revision int, record *kernel.Record) bool {
	held, err := s.writer.Append(s.Context(), id, revision, record)
	require.NoError(s, err)
	return held
}

func (s session) swap(head kernel.Head) bool {
	held, err := s.writer.Swap(s.Context(), head)
	require.NoError(s, err)
	return held
}

func (s session) lineage(scope kernel.Scope, from kernel.Epoch) kernel.Lineage {
	lineage, err := s.reader.Lineage(s.Context(), scope, from)
	require.NoError(s, err)
	return lineage
}
