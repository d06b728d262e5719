package morphsim_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`(?:\]\(|src=")([^)"\s]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose is a page without its blocks of code, which hold neither links nor headings.
func prose(page []byte) string { return codeBlock.ReplaceAllString(string(page), "") }

// anchors names a page's headings as GitHub does.
func anchors(page []byte) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(page), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

// brokenLinks lists the links of a page that lead to no file or heading of the tree.
func brokenLinks(t *testing.T, tree fs.FS, name string) (broken []string) {
	page, err := fs.ReadFile(tree, name)
	require.NoError(t, err)
	for _, match := range link.FindAllStringSubmatch(prose(page), -1) {
		if target := match[1]; !strings.Contains(target, "://") && !resolves(tree, name, target) {
			broken = append(broken, target)
		}
	}
	return broken
}

func resolves(tree fs.FS, from, target string) bool {
	file, anchor, _ := strings.Cut(target, "#")
	if file == "" {
		file = path.Base(from)
	}
	file = path.Join(path.Dir(from), file)
	if anchor == "" {
		_, err := fs.Stat(tree, file)
		return err == nil
	}
	page, err := fs.ReadFile(tree, file)
	return err == nil && slices.Contains(anchors(page), anchor)
}

func TestEveryLinkOfTheManualResolves(t *testing.T) {
	tree := os.DirFS(".")
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		pages, err := fs.Glob(tree, pattern)
		require.NoError(t, err)
		require.NotEmpty(t, pages, pattern)
		for _, page := range pages {
			assert.Empty(t, brokenLinks(t, tree, page), page)
		}
	}
}

// matchesIn returns the first group of each match in some files.
func matchesIn(t *testing.T, pattern string, globs ...string) (names []string) {
	for _, glob := range globs {
		files, err := filepath.Glob(glob)
		require.NoError(t, err)
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
				names = append(names, match[1])
			}
		}
	}
	require.NotEmpty(t, names, pattern)
	return names
}

func TestTheKernelsRulesNameEveryMutant(t *testing.T) {
	const page, bugs = "docs/kernel.md", "verify/mutants/bugs"
	var mutants []string
	for _, pattern := range []string{"kernel-*.yaml", "transition-*.yaml"} {
		files, err := fs.Glob(os.DirFS(bugs), pattern)
		require.NoError(t, err)
		for _, file := range files {
			mutants = append(mutants, strings.TrimSuffix(file, ".yaml"))
		}
	}
	assert.ElementsMatch(t, mutants, matchesIn(t, "`((?:kernel|transition)-[a-z0-9-]+)`", page))
}

func TestTheManualNamesOnlyTestsThatExist(t *testing.T) {
	tests := matchesIn(t, `func (Test\w+)`, "kernel/*_test.go", "kernel/*/*_test.go")
	assert.Subset(t, tests, matchesIn(t, "`(Test\\w+)`", "docs/*.md"))
}

// The manual's test runs the README's steps, so this ties the workflow to a command that is known to find the bug.
func TestTheWorkflowForGoRunsTheCommandOfTheReadme(t *testing.T) {
	assert.Equal(t, matchesIn(t, `(?m)^(go test .*?) +# exits 1$`, "README.md"), matchesIn(t, `- run: (.*)`, "examples/github-actions/go-test.yml"))
}

func TestABrokenLinkIsFound(t *testing.T) {
	tree := fstest.MapFS{
		"README.md": {Data: []byte("# What's `new`\n```\n# comment\n[a](code.md)\n```\n")},
		"docs/a.md": {Data: []byte("# A\n[a](#a) [a](../README.md#whats-new) [a](../docs) [a](https://example.com)\n" +
			`[a](b.md) [a](#b) [a](../README.md#comment) <img src="c.svg">`)},
	}
	assert.Empty(t, brokenLinks(t, tree, "README.md"))
	assert.Equal(t, []string{"b.md", "#b", "../README.md#comment", "c.svg"}, brokenLinks(t, tree, "docs/a.md"))
}
