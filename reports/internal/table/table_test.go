package table

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/internal/stats"
)

func TestAHalfIsShownAsAnExactOneIs(t *testing.T) {
	assert.Equal(t, []string{"0.3", "0.2", "−3", "0.1"}, []string{Show(0.25, 1), Show(0.15, 1), Show(-2.5, 0), Show(0.149, 1)})
}

func TestOneTableInEveryFormat(t *testing.T) {
	var csv strings.Builder
	table := New("t", "A\ncaption_", []Column{{Title: "name"}, {Title: "runs", Kind: Numbers, Minor: true}, {Title: "mean", Kind: Estimates}}, &csv)
	table.Add(Name(`=1,"a"|`), Number(1536), Estimate(stats.Estimate{Mean: -1.0 / 3, Low: -1, High: 0.25}))
	table.Add(Name("[b]"), Decimal("-0.05"), Estimate(stats.Estimate{Mean: 2, Low: 2, High: 2, Absence: stats.Constant}))
	require.NoError(t, table.Flush())

	assert.Equal(t, `name,runs,mean,low,high,no_interval
"'=1,""a""|",1536,-0.333333,-1,0.25,
[b],-0.05,2,,,constant
`, csv.String())
	assert.Equal(t, `A caption\_

| name     |  runs |  mean |    95% interval |
| -------- | ----: | ----: | --------------: |
| =1,"a"\| | 1,536 | −0.33 | \[−1.00, 0.25\] |
| \[b\]    | −0.05 |  2.00 |        constant |
`, table.Markdown())
	assert.Equal(t, `% A caption_
\begin{tabular}{@{}lrr@{}}
\toprule
name & mean & 95\% interval \\
\midrule
=1,\mbox{\usefont{OT1}{cmtt}{m}{n}\char34}a\mbox{\usefont{OT1}{cmtt}{m}{n}\char34}\textbar{} & \ensuremath{-}0.33 & {[}\ensuremath{-}1.00, 0.25{]} \\
{[}b{]} & 2.00 & constant \\
\bottomrule
\end{tabular}%
`, table.LaTeX())
}

func TestOnlyCSVGrowsWithTheRows(t *testing.T) {
	var csv strings.Builder
	table := New("t", "", []Column{{Title: "n", Kind: Numbers}}, &csv)
	for n := range rowsShown + 5 {
		table.Add(Number(n))
	}
	require.NoError(t, table.Flush())
	assert.Equal(t, 1+rowsShown+5, strings.Count(csv.String(), "\n"))
	assert.Len(t, table.shown.best(rowsShown), rowsShown)
	assert.Contains(t, table.Markdown(), "1,000 of 1,005 rows, spread over the table")
	assert.Contains(t, table.LaTeX(), "1,000 of 1,005 rows, spread over the table")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestFlushReportsAFailedWrite(t *testing.T) {
	assert.EqualError(t, New("t", "", []Column{{Title: "n"}}, fullDisk{}).Flush(), "no space")
}

func TestRoundingNeverReadsAsNeverOrAlways(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0", 1234567: "1,234,567", -999: "−999", 9.5: "9.50", 12.001: "12.00",
		0.0004: "0.0004", 0.9996: "0.9996", -0.001: "−0.001", 1.0 / 3: "0.33",
	} {
		assert.Equal(t, want, Round(value))
	}
	assert.Equal(t, "0.00", Show(-0.001, 2))
}
