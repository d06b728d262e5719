package study_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
)

var catalogue = study.Catalogue{
	Scenarios: scenarios.All(),
	Metrics: func(*world.Scenario) []study.Metric {
		return []study.Metric{{Name: "cost"}, {Name: "refusal", Text: true}}
	},
}

func parse(t *testing.T, text string) *study.Study {
	t.Helper()
	s, err := study.Parse("s.yaml", []byte(text), catalogue)
	require.NoError(t, err)
	return s
}

const clean = `name: outage
scenario: mission
seeds: 101..103
controllers: [durable]
demands:
  - burst
  - {name: late, forecast: 3..4, need: 4..5}
faults:
  - lost_ack
  - name: lossy
    rules:
      - {do: drop, what: reply, op: activate, probability: $loss}
params:
  role_budget: [12, 16]
  loss: [0, 0.05]
claims:
  - {name: cheap, where: {demand: late, loss: 0.05}, mean: cost, at_most: 1000}
`

func TestAFileAsPeopleSaveItIsTheSameStudy(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		require.NoError(t, err)
		return text
	}
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	want := string(parse(t, clean).YAML())
	for name, text := range map[string]string{
		"canonical":        want,
		"CRLF":             edit("\n", "\r\n"),
		"BOM":              "\ufeff" + clean,
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
		"letter case":      edit("scenario: mission", "Scenario: MISSION", "durable", "Durable", "do: drop", "DO: Drop", "$loss", "$Loss", "role_budget", "Role_Budget", "demand: late", "Demand: LATE", "cost", "Cost"),
		"separators":       edit("lost_ack", "lost-ack", "role_budget", "role budget", "at_most", "at-most"),
		"stray spaces":     edit("\n", "  \n", "101..103", "101 .. 103", "3..4", "3 .. 4", "[durable]", `[ " durable " ]`, "name: outage", "name : outage"),
		"tabs":             edit("\n      ", "\n\t\t\t", "\n    ", "\n\t\t", "\n  ", "\n\t"),
		"tabs and spaces":  edit("\n      ", "\n\t  \t", "\n    ", "\n\t  ", "\n  ", "\n\t"),
		"no-break spaces":  edit(" ", "\u00a0"),
		"params reordered": edit("  role_budget: [12, 16]\n", "", "claims:", "  role_budget: [12, 16]\nclaims:"),
		"one for a list":   edit("[durable]", "durable", "rules:\n      - ", "rules: ", "claims:\n  - ", "claims: "),
		"a list for one":   edit("101..103", "[103, 101..102]", "loss: 0.05", "loss: [0.05]"),
		"other numbers":    edit("0.05", "5e-2", "[12, 16]", "12..16 step 4", "1000", "1_000.0", "[0,", `["0.00",`),
		"document markers": "---\n" + clean + "---\n",
		"aliases":          edit("[0, 0.05]", "[0, &some 0.05]", "loss: 0.05", "<<: {loss: *some}"),
		"JSON": `{"claims": [{"at_most": 1e3, "mean": "cost", "name": "cheap", "where": {"loss": 0.05, "demand": "late"}}],
	"controllers": ["durable"], "demands": ["burst", {"need": "4..5", "forecast": "3..4", "name": "late"}],
	"faults": [{"name": "lost_ack"}, {"name": "lossy", "rules": [{"probability": "$loss", "op": "activate", "what": "reply", "do": "drop"}]}],
	"name": "outage", "params": {"role_budget": [12, 16], "loss": [0, 0.05]}, "scenario": "mission", "seeds": [101, 102, 103]}`,
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want, string(parse(t, text).YAML())) })
	}
}

func TestABadFileNamesItsLineCauseAndChoices(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"seeds:", "sedes:", `3: unknown key "sedes"; valid choices: name,`},
		{"mission", "misson", `2: unknown scenario "misson"; valid choices: `},
		{"scenario: mission\n", "", `1: the key scenario is missing; valid choices: `},
		{"[durable]", "[durabel]", `4: unknown controller "durabel"; valid choices: fixed, minimal, durable, morphogenesis`},
		{"[durable]", "minimal, durable", `4: unknown controller "minimal, durable" (a list needs brackets`},
		{"[durable]", "[]", `4: controllers is empty`},
		{"[durable]", "", `4: controllers is empty`},
		{"[durable]", "[durable, Durable]", `4: controller "durable" is given twice`},
		{"101..103", "5..1", `3: seeds: the range 5..1 is reversed; write 1..5`},
		{"101..103", "0", `3: seeds: 0 is out of range; valid values: 1..4294967295`},
		{"101..103", "4294967296", `3: seeds: 4294967296 is out of range`},
		{"101..103", "010", `3: seeds: "010" is ambiguous`},
		{"101..103", "1.5", `3: seeds: 1.5 is not a whole number`},
		{"101..103", "1...5", `3: seeds: "1...5" is not a number`},
		{"101..103", "101-103", `3: seeds: "101-103" is not a number`},
		{"101..103", "[1..5, 5]", `3: seeds: seed 5 is given twice`},
		{"101..103", "1..4294967295", `3: seeds: 4294967295 seeds are more than the limit`},
		{"101..103", "1..10000000", `3: 16 cells x 10000000 seeds are 160000000 runs, and the limit is`},
		{"seeds: 101..103", "seeds: 1\nSeeds: 2", `4: key "Seeds" is given twice; the first is on line 3`},
		{"- burst", "- brust", `6: unknown demand "brust"; valid choices: stable, burst, shrinking, false_forecast`},
		{"name: late", "name: Burst", `7: "Burst" is a built-in demand`},
		{"name: late", `name: "a\nb"`, `7: the name of a demand "a\nb" holds a control character`},
		{"need: 4..5", "need: 5..4", `7: need: the range 5..4 is reversed`},
		{"need: 4..5", "need_probability: 0.5", `7: a demand has windows`},
		{"do: drop", "do: dorp", `12: do: unknown fault "dorp"; valid choices: drop`},
		{"op: activate", "op: activte", `12: unknown op "activte"; valid choices: `},
		{"[0, 0.05]", "[0.05, 2]", `12: probability: `},
		{"[0, 0.05]", "[0,05]", `15: loss: "05" is ambiguous`},
		{"[0, 0.05]", "[0.05, 0.050]", `15: loss: 0.05 is given twice`},
		{"[0, 0.05]", "0..0.05", `15: loss: steps of 1 do not reach the end`},
		{"[0, 0.05]", "0..1 step 1e-9", `15: loss: more than the limit of 100000 values`},
		{"probability: $loss", "probability: $loss, nth: $n", `12: unknown param $n`},
		{"role_budget:", "role_bugdet:", `14: unknown param "role_bugdet", which no demand or rule uses as $role_bugdet; valid choices: phases`},
		{"role_budget:", "cost:", `14: "cost" cannot name a param`},
		{"[12, 16]", "12.5", `14: role_budget: 12.5 is not a whole number`},
		{"role_budget: [12, 16]", "phases: 100000000", `14: phases: 100000000 is out of range; valid values: `},
		{"role_budget: [12, 16]", "revision_phase: 8", `14: `},
		{"role_budget: [12, 16]", "role_budget: 1..90000\n  phases: 8..90", `15: the grid has more than the limit`},
		{"demand: late", "demand: stable", `17: the claim selects no run: the study has no demand "stable"; valid choices: burst, late`},
		{"demand: late", "seed: 7", `17: the claim selects no run`},
		{"demand: late", "phases: 8", `17: unknown key "phases"; valid choices: controller, demand, fault, loss, role_budget, seed`},
		{"mean: cost", "mean: refusal", `17: unknown numeric metric "refusal"; valid choices: cost`},
		{"mean: cost", "mean: cost, sum: cost", `17: a claim needs exactly one of`},
		{"at_most: 1000", "at_most: 1, at_least: 2", `17: at_most conflicts with at_least`},
		{"name: outage", "name: outage\nformat: 2\nnovelty: 1", `2: unknown format of study file "2"; valid choices: 1`},
		{"[durable]", "[durable", `5: not valid YAML`},
		{"name: outage", "```yaml", "1: not valid YAML: found character that cannot start any token (while scanning for the next token that starts on line 1); the line is \"```yaml\""},
		{"claims:", "---\nclaims:", `17: a second document starts here`},
		{clean, "# nothing\n", `1: the file is empty`},
		{clean, "a: &a [*a]", `1: nested deeper than the limit`},
		{clean, strings.Repeat("[", 100_000), `1: not valid YAML: exceeded max depth of 32`},
		{clean, strings.Repeat("#\n", 3<<20), `1: the file is larger than the limit of 4 MiB`},
		{clean, aliasBomb(), `more than the limit of 10000 aliases`},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := study.Parse("s.yaml", []byte(strings.Replace(clean, c.old, c.new, 1)), catalogue)
			require.ErrorAs(t, err, new(*study.Error))
			if c.want[0] <= '9' {
				c.want = "s.yaml:" + c.want
			}
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestARangeIsSuggestedOnlyWhereOneMayStand(t *testing.T) {
	_, err := study.Parse("s.yaml", []byte(strings.Replace(clean, "1000", "5/6", 1)), catalogue)
	require.EqualError(t, err, `s.yaml:17: at_most: "5/6" is not a number; write it like 12 or 0.05`)
	_, err = study.Parse("s.yaml", []byte(strings.Replace(clean, "101..103", "1-3", 1)), catalogue)
	assert.ErrorContains(t, err, "a range like 1..4, and a list like [1, 2]")
}

func TestABadClaimIsReportedBeforeTheCellsAreChecked(t *testing.T) {
	text := strings.NewReplacer("role_budget: [12, 16]", "revision_phase: 8", "mean: cost", "mean: cots").Replace(clean)
	_, err := study.Parse("s.yaml", []byte(text), catalogue)
	assert.ErrorContains(t, err, `s.yaml:17: unknown numeric metric "cots"`)
}

func aliasBomb() string {
	text := "k0: &k0 [x, x]\n"
	for i := 1; i < 10; i++ {
		text += fmt.Sprintf("k%d: &k%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*k%d,", i-1), 9))
	}
	return text
}

func TestWordsThatYAMLReinterpretsKeepOneMeaning(t *testing.T) {
	s := parse(t, "scenario: mission\nseeds: 1e3\ndemands: [{name: no, need: 1}, {name: off, need: 2}, {name: 010, need: 3}, {name: 'null', need: 4}]")
	assert.Equal(t, "s", s.Name)
	assert.Equal(t, "1000", s.Seeds.String())
	assert.Equal(t, []string{"no", "off", "010", "null"}, parse(t, string(s.YAML())).Axes[1].Values)
}

func TestJSONMayEscapeAnyCharacter(t *testing.T) {
	assert.Equal(t, `é/🎨\ud83c\udfa8`, parse(t, `{"scenario": "mission", "name": "\u00e9\/\ud83c\udfa8\\ud83c\\udfa8"}`).Name)
}

func TestParamsReachDemandsAndRules(t *testing.T) {
	s := parse(t, `
scenario: mission
controllers: durable
demands: {name: moving, need: $start..$revision_phase}
faults: {name: lossy, rules: {do: drop, probability: $loss}}
params: {start: [2, 3], loss: [0.1, 0.25], phases: 10}`)
	setup, err := s.Setup(s.Run(s.Runs() - 1))
	require.NoError(t, err)
	assert.Equal(t, "{do: drop, probability: 0.25}", setup.Rules[0].String())
	assert.Equal(t, faults.Some(faults.Span{From: 3, To: 8}), setup.Demand.Need)
}

func TestDifferencesNameEachChange(t *testing.T) {
	before := parse(t, clean)
	assert.Empty(t, before.Differences(parse(t, clean)))
	after := parse(t, strings.NewReplacer("101..103", "101..104", "[durable]", "[durable, fixed]", "4..5", "4..6",
		"[12, 16]", "[16, 12]\n  phases: 9", "1000", "999").Replace(clean))
	assert.Equal(t, []string{
		"seeds: [101..103] -> [101..104]",
		"controller: added fixed",
		"demand late: {name: late, forecast: 3..4, need: 4..5} -> {name: late, forecast: 3..4, need: 4..6}",
		"role_budget: in another order",
		"phases: (left out) -> 9",
		"claim cheap: {name: cheap, where: {demand: late, loss: 0.05}, mean: cost, at_most: 1000} -> {name: cheap, where: {demand: late, loss: 0.05}, mean: cost, at_most: 999}",
	}, before.Differences(after))
}

// FuzzParse holds that no file crashes the reader, and that a study which is
// accepted survives its canonical form and can find its own runs.
func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Add(strings.Replace(clean, "name: lossy", `name: "=a/b%2F, \"c\" <script> #{}\u2028"`, 1))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := study.Parse("s.yaml", []byte(text), catalogue)
		if err != nil {
			require.ErrorAs(t, err, new(*study.Error))
			return
		}
		again := parse(t, string(s.YAML()))
		require.Equal(t, string(s.YAML()), string(again.YAML()))
		require.Empty(t, s.Differences(again))
		last := s.Run(s.Runs() - 1)
		found, err := s.Find(last.ID)
		require.NoError(t, err)
		require.Equal(t, last, found)
	})
}
