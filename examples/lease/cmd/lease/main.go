// Lease is morphsim's command line, with the lease among its scenarios.
package main

import (
	"example.com/lease"

	"github.com/morphsim/morphsim/cmd/cli"
)

func main() { cli.Main(lease.Scenario()) }
