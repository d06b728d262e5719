package cli

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A cost is a command's time on the clock, and on the processors with the programs that it started.
type cost struct{ wall, cpu time.Duration }

// bundleOf runs a study with the program that TestMain has put on the PATH.
func bundleOf(tb testing.TB, arguments ...string) (dir string, took cost) {
	dir, began := tb.TempDir(), time.Now()
	command := exec.CommandContext(tb.Context(), "morphsim", slices.Concat([]string{"run", "--out", dir}, arguments)...)
	output, err := command.CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return dir, cost{time.Since(began), command.ProcessState.UserTime() + command.ProcessState.SystemTime()}
}

// rowsOf returns a bundle's rows by column.
func rowsOf(tb testing.TB, dir string) (rows []map[string]string) {
	file, err := os.Open(filepath.Join(dir, "runs.csv"))
	require.NoError(tb, err)
	lines, err := csv.NewReader(file).ReadAll()
	require.NoError(tb, err)
	require.NoError(tb, file.Close())
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	require.NotEmpty(tb, rows)
	return rows
}

// benchmarkStore runs the mission matrix on a store and in memory, and requires the same rows.
func benchmarkStore(b *testing.B, location string) {
	var stored, inMemory time.Duration
	var runs, operations float64
	for b.Loop() {
		want, fast := bundleOf(b, "mission")
		got, slow := bundleOf(b, "mission", "--store", location)
		rows := rowsOf(b, got)
		require.Equal(b, rowsOf(b, want), rows)
		stored, inMemory, runs = stored+slow.wall, inMemory+fast.wall, runs+float64(len(rows))
		for _, row := range rows {
			count, err := strconv.ParseFloat(row["store_ops"], 64)
			require.NoError(b, err)
			operations += count
		}
	}
	b.ReportMetric(runs/stored.Seconds(), "runs/s")
	b.ReportMetric(operations/runs, "store-ops/run")
	b.ReportMetric(stored.Seconds()/inMemory.Seconds(), "x-memory-time")
}

func BenchmarkSQLite(b *testing.B) {
	benchmarkStore(b, "sqlite:"+filepath.Join(b.TempDir(), "store.db"))
}
