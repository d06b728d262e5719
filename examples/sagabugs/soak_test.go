//go:build soak

package main

import (
	"testing"

	"github.com/morphsim/morphsim/verify/search"
)

func TestSoakEachBugIsFoundOnTenSeeds(t *testing.T) {
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			for seed := range uint64(10) {
				requireFound(t, b, search.Options{Scenario: shop(t, everyFault), Seed: seed + 1})
			}
		})
	}
}

func TestSoakTheRepairIsClean(t *testing.T) { requireClean(t, 100_000) }
