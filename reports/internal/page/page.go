// Package page renders a report as one HTML file that loads nothing else.
// Its views are linked by fragments, so it needs its script only for tabs, filtering and its own path.
// It does no I/O.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"github.com/morphsim/morphsim/reports/internal/diagram"
	"github.com/morphsim/morphsim/reports/internal/table"
)

// A Page is all that index.html shows. Every string in it is plain text.
type Page struct {
	Name, Description string
	Facts             []Fact
	Verdict           string // on the claims
	Warnings          []string
	FalseClaims       []Claim // shown before the others
	Claims            []Claim
	Figures           []Figure // the study's own
	Tables            []Table  // likewise
	Totals            []Table
	Metrics           []Metric
	Constant          string // names the metrics that are the same in every run
	Axes, Columns     []string
	Cells             []Cell
	CellsNote         string
	Limits            []Section
}

// A Fact is a number in the page's heading.
type Fact struct {
	Value, Label string
	Alarming     bool
}

// A Claim is one row of the claims.
type Claim struct{ Name, Status, Value, Interval, Expected, Measure, Remarks, Macro string }

// ManyClaims reports whether the claims that are not false would push the results out of sight.
func (p Page) ManyClaims() bool { return len(p.Claims) > 10 }

// wideColumns is how many columns a sheet of paper holds in its usual type.
const wideColumns = 9

// Wide reports whether the table needs small type on paper.
func (t Table) Wide() bool { return len(t.Columns) > wideColumns }

// A Command replays a run. The bundle's folder goes between its parts.
type Command struct{ Program, Arguments string }

// NeedsModule reports whether the command works only inside its program's Go module.
func (c Command) NeedsModule() bool { return strings.HasPrefix(c.Program, "go run ") }

// A Table is shown under its caption, with links to its files.
type Table struct {
	Stem, Title, Caption string
	table.Layout
}

// A Figure is shown over its caption, with links to its files.
type Figure struct {
	Stem, Title, Caption string
	Wide                 bool
	SVG                  []byte
}

// A Metric has a tab of its own.
type Metric struct {
	Name, Meaning string
	Remarks       []string // what its figures could hide
	Figures       []Figure
	Tables        []Table
}

// A Cell is a row of the page's last table, and a view with some of its runs.
type Cell struct {
	Index     int
	Title     string
	Labels    []string // for each of the page's Axes
	Means     []string // for each of its Columns
	Intervals []string // likewise; the reason where there is none
	Violating bool
	Runs      []Run
	RunsNote  string
	Drawn     *Run // the one of its Runs that has a diagram
}

// A Run is a row of its cell's view and, with a Diagram, a view of its own.
type Run struct {
	Index     int
	ID        string
	Seed      uint32
	Values    []string // for each of the page's Columns
	Violating bool
	Replay    Command
	Diagram   *diagram.Diagram
}

// A Section is a heading with its sentences.
type Section struct {
	Title     string
	Sentences []string
}

var (
	//go:embed *.html
	sources embed.FS
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Render returns the page's HTML.
func Render(p Page) (string, error) {
	templates, err := template.New("page.html").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		"policy": policy,
		"wide":   func(axes, columns []string) bool { return len(axes)+len(columns) > wideColumns },
		"words":  func(name string) []string { return strings.SplitAfter(name, "_") },
		"image": func(svg []byte) template.URL {
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
		},
	}).ParseFS(sources, "*.html")
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = templates.Execute(&out, p)
	return out.String(), err
}

// policy tells the browser to load nothing, and to run only the page's own style and script.
func policy() string {
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; img-src data:; style-src 'sha256-%s'; script-src 'sha256-%s'", hash(style), hash(script))
}
