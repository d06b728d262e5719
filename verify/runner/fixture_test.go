package runner_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/scenarios/study"
	"github.com/morphsim/morphsim/verify/bundle"
	"github.com/morphsim/morphsim/verify/runner"
)

// threeBlocks is 260 short runs. Only those of minimal under lost_ack, which
// are 65 to 129, have a violation.
const threeBlocks = `
name: test
scenario: mission
seeds: 1..65
controllers: [minimal, durable]
demands: {name: early, forecast: 0, need: 0}
faults: [none, lost_ack]
params: {phases: 2, revision_phase: 1, role_budget: 9}
claims: {name: safe, where: {controller: durable}, sum: violations, equals: 0}
`

// oneBlock is the same cells with two seeds.
var oneBlock = strings.Replace(threeBlocks, "1..65", "1..2", 1)

func parse(t *testing.T, text string, extensions ...runner.Extension) *study.Study {
	t.Helper()
	s, err := study.Parse("study.yaml", []byte(text), runner.Catalogue(extensions...))
	require.NoError(t, err)
	return s
}

func run(t *testing.T, text string, options runner.Options) *bundle.Bundle {
	t.Helper()
	b, err := runner.Run(t.Context(), parse(t, text, options.Extensions...), filepath.Join(t.TempDir(), "out"), options)
	require.NoError(t, err)
	return b
}

func clone(t *testing.T, dir string) string {
	t.Helper()
	to := t.TempDir()
	require.NoError(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}

func read(t *testing.T, dir, file string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, file))
	require.NoError(t, err)
	return string(data)
}

func write(t *testing.T, dir, file, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
}

func remove(t *testing.T, dir, file string) {
	t.Helper()
	require.NoError(t, os.Remove(filepath.Join(dir, file)))
}

// edit changes the text of a file, through zstd if it is a file of traces.
func edit(t *testing.T, dir, file string, change func(string) string) {
	t.Helper()
	before, packed := read(t, dir, file), strings.HasSuffix(file, ".zst")
	if packed {
		decoder, err := zstd.NewReader(nil)
		require.NoError(t, err)
		defer decoder.Close()
		plain, err := decoder.DecodeAll([]byte(before), nil)
		require.NoError(t, err)
		before = string(plain)
	}
	after := change(before)
	require.NotEqual(t, before, after, "the edit changes nothing")
	if packed {
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
		require.NoError(t, err)
		after = string(encoder.EncodeAll([]byte(after), nil))
	}
	write(t, dir, file, after)
}

func replacing(old, replacement string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, replacement, 1) }
}

// sums returns the SHA-256 of every file but the provenance.
func sums(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && file != "provenance.json" {
			files[file] = fmt.Sprintf("%x", sha256.Sum256([]byte(read(t, dir, file))))
		}
		return err
	}))
	return files
}

// rewriteManifest makes the manifest agree with whatever the folder now holds.
func rewriteManifest(t *testing.T, dir string) {
	t.Helper()
	var manifest map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(read(t, dir, "manifest.json")), &manifest))
	var entries []string
	for file, sum := range sums(t, dir) {
		if file != "manifest.json" {
			entries = append(entries, fmt.Sprintf(`{"path":%q,"size":%d,"sha256":%q}`, file, len(read(t, dir, file)), sum))
		}
	}
	manifest["files"] = []byte("[" + strings.Join(entries, ",") + "]")
	text, err := json.Marshal(manifest)
	require.NoError(t, err)
	write(t, dir, "manifest.json", string(text))
}

// rewriteChecksums is rewriteManifest for a bundle of one block, whose record it rewrites too.
func rewriteChecksums(t *testing.T, dir string) {
	t.Helper()
	var record struct {
		Block    int          `json:"block"`
		RowBytes int          `json:"row_bytes"`
		Fired    bundle.Fired `json:"fired,omitempty"`
		SHA256   string       `json:"sha256"`
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, dir, "blocks.jsonl")), &record))
	_, rows, _ := strings.Cut(read(t, dir, "runs.csv"), "\n")
	record.RowBytes = len(rows)
	record.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(fmt.Sprintln(0, len(rows), record.Fired)+rows+read(t, dir, firstTraces))))
	line, err := json.Marshal(record)
	require.NoError(t, err)
	write(t, dir, "blocks.jsonl", string(line)+"\n")
	rewriteManifest(t, dir)
}

// fromAnotherBuild makes the provenance say that other code wrote the bundle.
func fromAnotherBuild(t *testing.T, dir string) {
	t.Helper()
	var p bundle.Provenance
	require.NoError(t, json.Unmarshal([]byte(read(t, dir, "provenance.json")), &p))
	p.Build = bundle.Build{Executable: "0123456789abcdef"}
	text, err := json.Marshal(p)
	require.NoError(t, err)
	write(t, dir, "provenance.json", string(text))
}
