package cli

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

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

// secretURL matches a PostgreSQL URL that holds a password, to the end of its argument.
var secretURL = regexp.MustCompile(`(?is)postgres\w*://([^@]*(:|%3A).*(@|%40)|.*password).*`)

// withoutPasswords takes such URLs out of a message. One that misses --store, after a
// mistyped flag or an unset variable, is quoted by whatever refuses it.
func withoutPasswords(message string, arguments []string) string {
	for _, argument := range arguments {
		if url := secretURL.FindString(argument); url != "" {
			const shown = "postgres://…"
			quoted := strconv.Quote(url)
			message = strings.NewReplacer(quoted[1:len(quoted)-1], shown, url, shown).Replace(message)
		}
	}
	return message
}
