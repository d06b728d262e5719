// Package foldtest tests what package fold assumes of a ledger.
package foldtest

import (
	"reflect"
	"testing"

	"github.com/morphsim/morphsim/kernel"
)

// Clones copies a ledger after each record of a journal. The copy must go on as the
// original would have, and leave the original as it was.
func Clones[L any](t *testing.T, journal kernel.Journal, empty func() L, take func(*L, *kernel.Record) error, clone func(*L) L) {
	t.Helper()
	after := func(ledger L, records kernel.Journal) L {
		for _, record := range records {
			if err := take(&ledger, record); err != nil {
				t.Fatal(err)
			}
		}
		return ledger
	}
	whole := after(empty(), journal)
	for read := range journal {
		original := after(empty(), journal[:read])
		if !reflect.DeepEqual(after(clone(&original), journal[read:]), whole) {
			t.Fatalf("a copy made after %d records ends as another ledger", read)
		}
		if !reflect.DeepEqual(original, after(empty(), journal[:read])) {
			t.Fatalf("a copy made after %d records changes its original", read)
		}
	}
}
