package saga

import (
	"context"
	"net/http"
	"testing"

	"github.com/morphsim/morphsim/scenarios/internal/paced"
	"github.com/morphsim/morphsim/scenarios/world"
)

// Func returns a controller that is ordinary code. In a world file, f is called for each
// saga, and again after each crash, on virtual time: docs/ordinary-code.md tells the rest.
func Func(t *testing.T, name string, f func(ctx context.Context, url string, client *http.Client) error) world.Controller {
	return world.Controller{Name: name, Summary: "ordinary Go code, on virtual time", Host: paced.Virtual(t, f)}
}

// InDoubt returns the error with which a Func ends in doubt of some keys.
func InDoubt(keys ...string) error { return paced.Doubt(keys) }

// PlanOf returns the name of the plan that a Func is to carry out, from its context.
func PlanOf(ctx context.Context) string {
	if attempt := paced.AttemptOf(ctx); attempt != nil {
		return attempt.Plan
	}
	return ""
}
