package main

import (
	"context"
	"fmt"

	"github.com/morphsim/morphsim/kernel/host"
	"github.com/morphsim/morphsim/kernel/host/database"
)

// openStore tells a location that can never work from a store that is unavailable.
func openStore(ctx context.Context, location string) (*database.Database, error) {
	store, err := database.Open(ctx, location)
	if err == nil {
		return store, nil
	}
	if err = fmt.Errorf("--store: %w", err); host.IsPermanent(err) {
		return nil, err
	}
	return nil, noVerdict(err)
}
