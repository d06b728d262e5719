package faults_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/faults"
)

// parse reads "key: value, key: value".
func parse(text string) (faults.Rule, error) {
	var rule faults.Rule
	for pair := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(pair, ":")
		if err := rule.Set(key, value); err != nil {
			return rule, err
		}
	}
	return rule, rule.Validate()
}

func TestARuleAsTypedMeansTheSameAsACleanOne(t *testing.T) {
	rule, err := parse(" DO : Delay , Nth: 010 .. 12, probability: .50, for: 3..3")
	require.NoError(t, err)
	assert.Equal(t, "{do: delay, nth: 10..12, probability: 0.5, for: 3}", rule.String())
}

func TestABadRuleNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"what: reply":                           `needs "do"`,
		"do: mislay":                            `unknown fault "mislay"; valid choices: drop,`,
		"do: drop, chance: 1":                   `unknown key "chance"`,
		"do: drop, op:":                         "op has no value",
		"do: drop, nth: 0":                      "valid values: 1..",
		"do: drop, nth: 1.5":                    "not a whole number",
		"do: drop, nth: 5..1":                   "reversed; write 1..5",
		"do: drop, probability: 1.5":            "above 1",
		"do: drop, probability: 5%":             "not a probability",
		"do: drop, probability: 0.0000000001":   "more than 9 decimal places",
		"do: drop, what: job":                   `cannot strike "job"`,
		"do: expire, what: reply, for: 1":       `cannot strike "reply"`,
		"do: drop, at: 3":                       "does not strike a process",
		"do: drop, for: 3":                      "has no length",
		"do: delay":                             "needs a length",
		"do: delay, for: 1000001":               "valid values: 0..1000000",
		"do: delay, for: 1, for_phases: 1":      "not both",
		"do: crash":                             "needs a moment",
		"do: crash, at: 3":                      `needs "who"`,
		"do: crash, at: 3, who: client, nth: 1": "no key that matches",
		"do: skew, at: 3, who: owner":           `needs "by"`,
		"do: skew, at: 3, who: owner, by: 5":    "from -4 to 4",
	} {
		_, err := parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestANameThatTheWorldLacksIsRefused(t *testing.T) {
	surface := pingSurface
	surface.Actions = faults.Common()
	for text, want := range map[string]string{
		"do: drop, op: pong":                   `unknown op "pong"; valid choices: ping`,
		"do: drop, to: onwer":                  `unknown process "onwer"`,
		"do: crash, at: 1, who: owner":         `crash cannot strike "owner"; valid choices: client`,
		"do: down, at: 1, who: client, for: 1": `down cannot strike "client"`,
		"do: prolong, for: 1":                  "does not apply to this scenario",
	} {
		rule, err := parse(text)
		require.NoError(t, err, text)
		assert.ErrorContains(t, surface.Check(rule), want, text)
	}
}

func TestTheManualCoversTheGrammarWithValidExamples(t *testing.T) {
	manual, err := os.ReadFile("../docs/faults.md")
	require.NoError(t, err)
	for _, key := range faults.Keys() {
		assert.Contains(t, string(manual), "`"+key+"`")
	}
	for _, action := range faults.Actions() {
		assert.Contains(t, string(manual), "| `"+action+"` |")
	}
	examples := strings.Split(strings.ReplaceAll(string(manual), "$loss", "0.1"), "- {")[1:]
	require.NotEmpty(t, examples)
	for _, example := range examples {
		text, _, _ := strings.Cut(example, "}")
		_, err := parse(text)
		assert.NoError(t, err, text)
	}
}
