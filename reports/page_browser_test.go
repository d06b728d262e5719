//go:build browser

package reports

import (
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios"
	"github.com/morphsim/morphsim/scenarios/baseline"
	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/scenarios/world"
	"github.com/morphsim/morphsim/verify/runner"
)

func (p tab) unfold() {
	evaluate[int](p, `document.querySelectorAll("details").forEach(d => d.open = true), 0`)
}

// labels returns the text in each figure that is displayed.
func (p tab) labels() [][]string {
	return evaluate[[][]string](p, `[...document.images].filter(i => i.checkVisibility()).map(i =>
		[...new TextDecoder().decode(Uint8Array.from(atob(i.src.split(",")[1]), c => c.charCodeAt(0))).matchAll(/>([^<]*)<\/text>/g)].map(m => m[1]))`)
}

func TestBrowserOpensOnTheAnswer(t *testing.T) {
	p := open(t, reported(t, "testdata/paper.yaml"))
	assert.Equal(t, []string{"false", "holds", "holds", "named"}, p.visible(".status"))
	assert.Equal(t, []string{"tail", "sweep", "faults", "main", "times"}, p.visible("h4"))
	assert.Less(t, evaluate[float64](p, `document.images[0].getBoundingClientRect().top`), 800.0)
	p.screenshot("answer")

	t.Run("a mean within runs is not summed", func(t *testing.T) {
		p.click("nav a[href='#totals']")
		p.wait("#totals table")
		assert.NotContains(t, p.visible("#totals .table:nth-child(1) td"), "time_to_close")
		assert.Contains(t, p.visible("#totals .table:nth-child(2) td"), "time_to_close")
	})
	t.Run("the tab outlasts a reload", func(t *testing.T) {
		p.click("#metrics summary")
		p.click(".tabs button:nth-child(3)")
		chosen := p.visible(".metric h3")
		p.do(chromedp.Reload())
		assert.Equal(t, chosen, p.visible(".metric h3"))
		assert.Equal(t, chosen, p.visible(".tabs button:nth-child(3)"))
	})
	t.Run("a filter says that it matches nothing", func(t *testing.T) {
		p.click("#cells summary")
		p.do(chromedp.SendKeys(chromedp.CSS("#cells input"), "nonesuch"))
		assert.Equal(t, []string{"No cell on this page matches “nonesuch”."}, p.visible("#cells output"))
	})
	t.Run("a phone shows a false claim's status", func(t *testing.T) {
		p.do(chromedp.EmulateViewport(390, 800))
		assert.True(t, evaluate[bool](p, `[...document.querySelectorAll(".claims tbody tr > *")].every(e => e.getBoundingClientRect().right <= 390)`))
		evaluate[int](p, `document.querySelectorAll("details").forEach(d => d.open = false), 0`)
		p.screenshot("answer-phone")
	})
}

func TestBrowserPrintsEveryMetricAndWholeTables(t *testing.T) {
	p := open(t, reported(t, "testdata/paper.yaml"))
	p.do(chromedp.EmulateViewport(718, 1000)) // A4, less its margins
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	require.NoError(t, err)
	assert.Len(t, p.visible(".metric h3"), evaluate[int](p, `document.querySelectorAll(".tabs button").length`))
	assert.Greater(t, len(p.visible("table")), 20)
	assert.Empty(t, evaluate[[]string](p, `[...document.querySelectorAll("main table")].filter(t => t.getBoundingClientRect().right > innerWidth).map(t => t.tHead.textContent)`))
	p.screenshot("print")
}

func TestBrowserTellsLongNamesApartAndDoesNotCompareOneController(t *testing.T) {
	p := open(t, reportedText(t, `
scenario: mission
seeds: 1..2
controllers: durable
demands: [{name: early-burst-with-forecast, need: 1, forecast: 1}, {name: early-spike-with-forecast, need: 1..2, forecast: 1..2}]
faults: [none, lost_ack, reconciliation_outage, {name: a, rules: []}, {name: b, rules: []}, {name: c, rules: []}]
params: {role_budget: [1, 10, 100], outage_phases: [1, 2]}
`))
	p.unfold()
	figures := p.labels()
	require.Len(t, figures, 3)
	for _, labels := range figures {
		names := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return !strings.Contains(label, "ea") || !strings.ContainsAny(label, "-…") })
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(names))), 2, labels)
	}
	assert.Contains(t, figures[1], "role_budget (log scale)")
	assert.NotRegexp(t, "controller|differences", p.visible("h4"))
	p.screenshot("one-controller")
}

func TestBrowserShowsEveryPartOfALargeStudy(t *testing.T) {
	p := open(t, reportedText(t, `
scenario: mission
seeds: 1..2
traces: none
demands: {name: early, need: 0, forecast: 0}
faults: [none, lost_ack]
params: {phases: 2, revision_phase: 1, role_budget: 10..59, outage_phases: 1..3}
`))
	p.unfold()
	for column, values := range map[int]int{1: 4, 3: 2, 4: 3, 7: 50} {
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(p.visible(fmt.Sprintf("#cells tbody th:nth-child(%d)", column))))), values)
	}
	assert.Subset(t, p.visible(".metric .table:last-child td:first-child"), []string{"fixed", "minimal", "durable", "morphogenesis"})
	undrawn, clean := p.visible("#cells tr.violating:not(:has(a[href^='#run']))"), p.visible("#cells tr:not(.violating) a[href^='#run']")
	assert.NotEmpty(t, p.visible("#cells tr.violating a[href^='#run']"))
	assert.True(t, len(undrawn) == 0 || len(clean) == 0, "%d cells with a violation lack a diagram, and %d clean ones have one", len(undrawn), len(clean))
}

func TestBrowserGivesAReplayCommandThatCanBePasted(t *testing.T) {
	mine := baseline.Durable()
	mine.Name = "mine"
	options := runner.Options{Catalogue: scenarios.Catalogue{Controllers: []world.Controller{mine}}}
	s, err := study.Parse("s.yaml", []byte("{scenario: supersession, seeds: 1, faults: none, controllers: [durable, mine]}"), options.Names())
	require.NoError(t, err)
	b, err := runner.Run(t.Context(), s, filepath.Join(t.TempDir(), "Ann's 100% run"), options)
	require.NoError(t, err)
	for program, flags := range map[string]string{"mine=node 'my file.mjs'": "--exec\nmine=node 'my file.mjs'\n", "": "--recorded\n"} {
		options.Programs = []string{program}
		result, err := Write(t.Context(), b, options)
		require.NoError(t, err)
		p := visit(t, (&url.URL{Scheme: "file", Path: result.Index}).String())
		commands := evaluate[[]string](p, `[...document.querySelectorAll("td .command")].map(c => c.textContent)`)
		for i, want := range []string{"durable/none/1\n", "mine/none/1\n" + flags} {
			words, err := exec.CommandContext(t.Context(), "sh", "-c", `morphsim() { printf '%s\n' "$@"; }; `+commands[i]).Output()
			require.NoError(t, err)
			assert.Equal(t, "replay\n"+b.Dir+"\n"+want, string(words))
		}
	}
}
