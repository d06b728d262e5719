//go:build node

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// This file runs the manual's commands as they are written, each page in one shell
// and in a copy of the checkout. A command must exit 0, unless its comment says
// "exits N" or its quoted output names a violated invariant. A plain or text
// block after a sh block quotes that block's last command, with "…" for lines left out.

const (
	checkout = "../.."
	// placeholder is what a reader replaces with a path.
	placeholder = "/path/to/the/checkout"
)

// notRun has the start of each command that is left out, with the reason.
var notRun = map[string]string{
	"make test":                           "CI runs it",
	"make evidence":                       "make test-evidence runs it",
	"tar -xzf morphsim-artifact":          "make test-artifact runs it",
	"make -C morphsim-artifact":           "make test-artifact runs it",
	"examples/slurm/submit.sh":            "make test-slurm runs it",
	"morphsim check all --time":           "it takes as long as it is told to",
	"clang ":                              "it needs clang",
	"rustc ":                              "it needs Rust",
	"morphsim capability examine":         "it needs what clang builds",
	"morphsim model Lock.tla":             "the spec is the reader's",
	"TLA2TOOLS_JAR=":                      "it needs TLC",
	"morphsim inventory data --workspace": "the folder is the reader's",
}

// A manualCommand is one command of a page, with the output that the page quotes for it.
type manualCommand struct {
	text, quoted string
}

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	shellCommand = regexp.MustCompile(`(?m)^.*<<'END'\n(?s:.*?)^END$|^(?:.*\\\n)*.+$`)
	finding      = regexp.MustCompile(`(?m)^\S+ is violated`)
	statedExit   = regexp.MustCompile(`#.*\bexits (\d)`)
)

func commandsOf(page string) (commands []manualCommand) {
	previous := ""
	for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		switch language, body := block[1], block[2]; {
		case language == "sh":
			for _, text := range shellCommand.FindAllString(body, -1) {
				commands = append(commands, manualCommand{text: text})
			}
		case language == "console":
			for _, exchange := range strings.Split("\n"+body, "\n$ ")[1:] {
				text, quoted, _ := strings.Cut(exchange, "\n")
				commands = append(commands, manualCommand{text, quoted})
			}
		case previous == "sh" && (language == "" || language == "text"):
			commands[len(commands)-1].quoted = body
		}
		previous = block[1]
	}
	return commands
}

// excuse returns the entry of notRun that leaves the command out, or "".
func (c manualCommand) excuse() string {
	for start := range notRun {
		if strings.HasPrefix(c.text, start) {
			return start
		}
	}
	return ""
}

func (c manualCommand) exitCode() string {
	if stated := statedExit.FindStringSubmatch(c.text); stated != nil {
		return stated[1]
	}
	if finding.MatchString(c.quoted) {
		return "1"
	}
	return "0"
}

// prints reports whether an output has the quoted lines, whole and in order.
func (c manualCommand) prints(output string) bool {
	quoted := regexp.QuoteMeta(strings.TrimSuffix(c.quoted, "\n"))
	return c.quoted == "" || regexp.MustCompile(`(?m)^`+strings.ReplaceAll(quoted, "…\n", `(?:.*\n)*`)+`$`).MatchString(output)
}

// departures runs commands in one shell, and describes each that does not go as its page says.
func departures(t *testing.T, dir string, commands []manualCommand) (found []string) {
	results := t.TempDir()
	var script strings.Builder
	for i, c := range commands {
		fmt.Fprintf(&script, "{ %s\n} >\"$RESULTS/%d.out\" 2>&1; printf $? >\"$RESULTS/%[2]d.exit\"\n", strings.ReplaceAll(c.text, placeholder, `"$CHECKOUT"`), i)
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", script.String())
	shell.Dir, shell.Env = dir, append(shell.Environ(), "PWD="+dir, "CHECKOUT="+dir, "RESULTS="+results, "TMPDIR="+t.TempDir())
	complaints, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", complaints)
	for i, c := range commands {
		read := func(extension string) string {
			text, err := os.ReadFile(filepath.Join(results, fmt.Sprint(i, extension)))
			require.NoError(t, err, c.text)
			return string(text)
		}
		if output, code := read(".out"), read(".exit"); code != c.exitCode() {
			found = append(found, fmt.Sprintf("%s\nexits %s, not %s:\n%s", c.text, code, c.exitCode(), output))
		} else if !c.prints(output) {
			found = append(found, fmt.Sprintf("%s\nprints\n%s\nand the page quotes\n%s", c.text, output, c.quoted))
		}
	}
	return found
}

// copyOfCheckout leaves out what git and make keep there.
func copyOfCheckout(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "checkout")
	require.NoError(t, os.Mkdir(dir, 0o755))
	entries, err := os.ReadDir(checkout)
	require.NoError(t, err)
	for _, entry := range entries {
		if !slices.Contains([]string{".git", "bin", "out", "dist"}, entry.Name()) {
			output, err := exec.CommandContext(t.Context(), "cp", "-R", filepath.Join(checkout, entry.Name()), dir).CombinedOutput()
			require.NoError(t, err, "%s", output)
		}
	}
	return dir
}

func TestNodeManualRunsAsWritten(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		matches, err := filepath.Glob(filepath.Join(checkout, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, matches, pattern)
		pages = append(pages, matches...)
	}
	excused := map[string]bool{}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		commands := slices.DeleteFunc(commandsOf(string(text)), func(c manualCommand) bool {
			excused[c.excuse()] = true
			return c.excuse() != ""
		})
		if len(commands) == 0 {
			continue
		}
		t.Run(strings.TrimPrefix(filepath.ToSlash(page), checkout+"/"), func(t *testing.T) {
			t.Parallel()
			// Every page takes it that the reader has done what the README begins with.
			installed := []manualCommand{{text: "make build"}, {text: `export PATH="$PWD/bin:$PATH"`}}
			for _, departure := range departures(t, copyOfCheckout(t), append(installed, commands...)) {
				t.Error(departure)
			}
		})
	}
	for start, reason := range notRun {
		assert.True(t, excused[start], "the manual has no command %q, which is left out because %s", start, reason)
	}
}

func TestNodeManualThatIsWrongFails(t *testing.T) {
	for page, wrong := range map[string]bool{
		"```sh\nN=3\ncat <<'END'\na\n\nEND\nseq \\\n $N\n```\n```\n1\n…\n3\n```": false,
		"```sh\nfalse # exits 1\n```":                          false,
		"```console\n$ echo a\na\n$ echo b\nb\n```":            false,
		"```sh\nfalse\ntrue\n```":                              true,
		"```sh\ntrue # exits 1\n```":                           true,
		"```sh\nseq 3\n```\n```text\n1\n3\n```":                true,
		"```sh\necho 12\n```\n```\n1\n```":                     true,
		"```console\n$ echo a\nb\n$ echo b\nb\n```":            true,
		"```console\n$ echo x is violated\nx is violated\n```": true,
	} {
		commands := commandsOf(page)
		require.NotEmpty(t, commands, page)
		assert.Equal(t, wrong, len(departures(t, t.TempDir(), commands)) > 0, page)
	}
}
