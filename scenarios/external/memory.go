package external

import (
	"crypto/sha256"
	"sync"
)

// A history names all the messages that one machine has been given. Its next answer may depend on nothing else.
type history [sha256.Size]byte

func (h history) and(message []byte) history {
	digest := sha256.Sum256(message)
	return sha256.Sum256(append(h[:], digest[:]...))
}

// A memory holds values under keys up to some total size, and then starts afresh. It is safe for concurrent use.
type memory[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]V
	bytes  int
}

const maxMemoryBytes = 32 << 20

func (m *memory[K, V]) recall(key K) (V, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	value, known := m.values[key]
	return value, known
}

func (m *memory[K, V]) keep(key K, value V, bytes int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.bytes += bytes; m.values == nil || m.bytes > maxMemoryBytes {
		m.values, m.bytes = map[K]V{}, bytes
	}
	m.values[key] = value
}
