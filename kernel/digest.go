package kernel

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// A Digest is a SHA-256 sum, written as "sha256:" and 64 hexadecimal digits.
type Digest [32]byte

const digestPrefix = "sha256:"

// DigestOf returns the digest of some bytes.
func DigestOf(content []byte) Digest { return sha256.Sum256(content) }

// String returns the written form.
func (d Digest) String() string { return digestPrefix + hex.EncodeToString(d[:]) }

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) {
	return hex.AppendEncode(append(make([]byte, 0, len(digestPrefix)+2*len(d)), digestPrefix...), d[:]), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Digest) UnmarshalText(text []byte) error {
	digits, ok := bytes.CutPrefix(text, []byte(digestPrefix))
	sum, err := hex.AppendDecode(make([]byte, 0, len(d)), digits)
	if !ok || err != nil || len(sum) != len(d) {
		return fmt.Errorf("%q is not a digest", text)
	}
	*d = Digest(sum)
	return nil
}

// A canonical is the byte form that a record's digest covers: a tag, then its
// fields in order. A number is a zigzag varint, text follows its length, and a list
// its count, so no two records share a form.
type canonical []byte

func (c canonical) number(n int64) canonical   { return binary.AppendVarint(c, n) }
func (c canonical) text(text string) canonical { return append(c.number(int64(len(text))), text...) }
func (c canonical) digest(d Digest) canonical  { return append(c, d[:]...) }
func (c canonical) scope(s Scope) canonical    { return c.text(s.Tenant).text(s.Mission) }
func (c canonical) sum() Digest                { return sha256.Sum256(c) }
