// Command sagabugs is morphsim with a catalogue of classic saga bugs as controllers.
// saga.go is a saga that is right in shop.yaml, and each bug of bugs.go replaces one part of it.
//
//	go run ./examples/sagabugs check examples/sagabugs/shop.yaml --controller stale-lookup
//	go run ./examples/sagabugs check examples/sagabugs/shop.yaml --controller repaired
package main

import (
	"github.com/morphsim/morphsim/cmd/cli"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/world"
)

func main() {
	controllers := []world.Controller{repaired}
	for _, b := range bugs {
		controllers = append(controllers, b.controller())
	}
	cli.MainWith(scenarios.Catalogue{Controllers: controllers})
}
