//go:build browser

package reports

import (
	"context"
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/runner"
)

var screenshots = flag.String("screenshots", "", "the folder in which to keep screenshots")

// A tab shows one report in Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

// open shows a report's index.html, copied away from its other files. The test
// fails if the page logs anything, opens a dialog or asks for another file.
func open(t *testing.T, result Result, flags ...chromedp.ExecAllocatorOption) tab {
	alone := filepath.Join(t.TempDir(), indexFile)
	require.NoError(t, os.WriteFile(alone, []byte(read(t, result.Dir, indexFile)), 0o666))
	return visit(t, (&url.URL{Scheme: "file", Path: alone}).String(), flags...)
}

func visit(t *testing.T, address string, flags ...chromedp.ExecAllocatorOption) tab {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	flags = append(flags, chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], flags...)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	p := tab{T: t, ctx: ctx}
	p.do(chromedp.EmulateViewport(1400, 900))

	var watching sync.WaitGroup
	listening, stop := context.WithCancel(ctx)
	t.Cleanup(func() { stop(); watching.Wait() })
	messages := chromedp.Console(listening)
	watching.Go(func() {
		for message, err := range messages {
			assert.Error(t, err, "the console says: %s", message.Text)
		}
	})
	require.NoError(t, chromedp.Listen(listening, func(event any) {
		switch event := event.(type) {
		case *cdppage.EventJavascriptDialogOpening:
			t.Errorf("a script opened a dialog: %s", event.Message)
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(event.Request.URL, address) {
				assert.Regexp(t, "^data:", event.Request.URL)
			}
		}
	}))
	p.do(chromedp.Navigate(address))
	return p
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	require.NoError(p, chromedp.Do(p.ctx, actions...))
}

func evaluate[T any](p tab, expression string) T {
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	require.NoError(p, err)
	return value
}

func (p tab) click(selector string) { p.do(chromedp.Click(chromedp.CSS(selector))) }

func (p tab) wait(selector string) { p.do(chromedp.WaitVisible(chromedp.CSS(selector))) }

// visible returns the text of each element that matches and is displayed.
func (p tab) visible(selector string) []string {
	return evaluate[[]string](p, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].filter(e => e.checkVisibility()).map(e => e.textContent)`)
}

// screenshot also checks that the view does not scroll sideways.
func (p tab) screenshot(name string) {
	assert.True(p, evaluate[bool](p, `document.documentElement.scrollWidth <= innerWidth`), name)
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
	require.NoError(p, err)
	require.NoError(p, os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o666))
}

func TestBrowserGoesFromACellToItsDiagramAndBack(t *testing.T) {
	p := open(t, reported(t, "mission"))
	assert.Contains(t, p.visible(".verdict")[0], "Every claim holds")
	p.unfold()
	assert.Len(t, p.visible("#cells tbody tr"), 48)
	assert.True(t, evaluate[bool](p, `document.images.length > 0 && [...document.images].every(i => i.naturalWidth > 0)`))
	assert.True(t, evaluate[bool](p, `[...document.querySelectorAll("a[href^='#']")].every(a => document.getElementById(a.hash.slice(1)))`))
	p.click(".tabs button:nth-child(3)")
	assert.Equal(t, p.visible(".tabs button:nth-child(3)"), p.visible(".metric h3"))
	assert.Contains(t, p.visible(".remarks")[0], "Under the demand false_forecast")
	p.screenshot("mission")

	p.do(chromedp.SendKeys(chromedp.CSS("#cells input"), "Minimal shrinking lost"))
	assert.Len(t, p.visible("#cells tbody tr"), 1)
	p.click("#cells tbody tr:not([hidden]) a")
	p.wait("article:target")
	assert.Equal(t, []string{"minimal / shrinking / lost_ack"}, p.visible("h2"))
	assert.Len(t, p.visible(".runs tr"), 32)
	assert.Contains(t, p.visible(".command"), "morphsim replay .. minimal/shrinking/lost_ack/132")
	p.screenshot("mission-cell")

	p.click("article:target .runs a")
	p.wait("article:target .diagram")
	assert.Equal(t, []string{"minimal/shrinking/lost_ack/101"}, p.visible("h2"))
	assert.Len(t, p.visible("li.lost"), 1)
	assert.Len(t, p.visible("path.lost"), 1)
	p.click("article:target .key a.violation")
	assert.NotEmpty(t, p.visible("li.violation"))
	assert.Len(t, p.visible(".findings li"), len(p.visible("li.violation")))
	p.screenshot("mission-run")

	p.click("article:has(:target) .trail a")
	p.wait("#cells")
	assert.Empty(t, p.visible("article"))
	p.do(chromedp.EmulateViewport(390, 800))
	p.screenshot("mission-phone")
}

func TestBrowserMarksACrash(t *testing.T) {
	p := open(t, reported(t, "testdata/random.yaml"))
	p.unfold()
	assert.Len(t, p.visible(".metric figure"), 2)
	assert.True(t, evaluate[bool](p, `[...document.querySelectorAll(".table .scroll")].every(e => e.scrollWidth <= e.clientWidth)`), "a table hides its intervals")
	p.screenshot("sweep")
	p.click("#cells tbody tr:last-child a[href^='#run']")
	p.wait("article:target .diagram")
	p.click("article:target .key a.crash")
	assert.Len(t, p.visible("li.crash"), 1)
	assert.Len(t, p.visible("path.dead"), 1)
	p.screenshot("sweep-run")
}

func TestBrowserDrawsManyLanesOnADarkPage(t *testing.T) {
	s := load(t, "contention")
	seeds, err := study.ParseSeeds("1")
	require.NoError(t, err)
	require.NoError(t, s.SetSeeds(seeds))
	result, err := Write(t.Context(), run(t, s), runner.Options{})
	require.NoError(t, err)
	p := open(t, result, chromedp.Flag("force-dark-mode", true))
	assert.Equal(t, "rgb(22, 25, 29)", evaluate[string](p, `getComputedStyle(document.body).backgroundColor`))
	p.screenshot("contention")
	p.unfold()
	p.click("#cells tbody tr:last-child a[href^='#run']")
	p.wait("article:target .diagram")
	assert.Greater(t, len(p.visible(".lanes text")), 16)
	p.screenshot("contention-run")
}

func TestBrowserShowsHostileNamesAsText(t *testing.T) {
	p := open(t, reported(t, "testdata/hostile.yaml"))
	p.unfold()
	assert.Equal(t, []string{`<script>alert(1)</script> 100% \evil{`}, p.visible("h1"))
	assert.Contains(t, p.visible("#cells tbody th"), "<script>alert(3)</script>")
	assert.Equal(t, []string{"false"}, p.visible(".status")[:1])
	assert.Equal(t, 1, evaluate[int](p, `document.scripts.length`))
	p.screenshot("hostile")
}
