// Command morphsim runs, checks and reports deterministic simulations of the built-in scenarios.
package main

import "github.com/morphsim/morphsim/cmd/cli"

func main() { cli.Main() }
