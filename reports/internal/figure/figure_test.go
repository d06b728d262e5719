package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/morphsim/morphsim/internal/stats"
)

func flat(values ...float64) []stats.Estimate {
	estimates := make([]stats.Estimate, len(values))
	for i, value := range values {
		estimates[i] = stats.Estimate{Mean: value, Low: value, High: value}
	}
	return estimates
}

func named(name string) []Figure {
	return []Figure{
		Sweep{Parameter: name, Metric: "m", X: []float64{1, 2}, Series: []string{name}, Panels: []Panel{{Title: []string{name}, Curves: [][]stats.Estimate{flat(3, 3)}}}},
		Matrix{Title: "m", Axes: []string{"demand"}, Columns: []string{name}, Rows: []MatrixRow{{Labels: []string{name}, Values: []float64{3}}},
			Show: func(value float64) string { return strconv.Itoa(int(value)) }},
	}
}

// texts parses SVG strictly, and returns what its text elements say.
func texts(t *testing.T, figure Figure) (found []string) {
	svg, err := SVG(figure)
	require.NoError(t, err)
	require.NotContains(t, string(svg), "NaN")
	decoder := xml.NewDecoder(bytes.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		}
		require.NoError(t, err)
		switch token := token.(type) {
		case xml.StartElement:
			require.Contains(t, []string{"svg", "g", "path", "text"}, token.Name.Local)
		case xml.CharData:
			found = append(found, string(token))
		}
	}
}

func TestHostileNamesStayText(t *testing.T) {
	for _, name := range []string{"</text><script>", `a&b "c" ]]>`, `(\) $x^2$`, "café Ω 日本 😀"} {
		for _, figure := range named(name) {
			assert.Contains(t, texts(t, figure), name)
			_, err := PDF(figure)
			assert.NoError(t, err)
		}
	}
	assert.Contains(t, texts(t, named("a\x00\uffffb")[0]), "a  b")
}

func TestEachStringOfAnSVGStatesItsWidth(t *testing.T) {
	svg, err := SVG(named("a wide name")[1])
	require.NoError(t, err)
	assert.Equal(t, bytes.Count(svg, []byte("<text ")), bytes.Count(svg, []byte(" textLength=")))
	assert.Regexp(t, `textLength="`+strconv.FormatFloat(widthOf("demand", smallSize).Points(), 'f', 2, 64)+`"[^>]*>demand<`, string(svg))
}

func TestPDFIsReproducibleAndSmall(t *testing.T) {
	for _, figure := range named("café") {
		first, err := PDF(figure)
		require.NoError(t, err)
		second, err := PDF(figure)
		require.NoError(t, err)
		assert.Equal(t, first, second)
		assert.Contains(t, string(first), "/CreationDate (D:1970")
		assert.Contains(t, string(first), "/ModDate (D:1970")
		assert.Contains(t, string(first), "/FontFile2")
		assert.Less(t, len(first), 40_000)
	}
}

func TestLongNamesKeepBothEnds(t *testing.T) {
	fitted := fit("begin"+strings.Repeat("x", 200)+"end", smallSize, 60)
	assert.Regexp(t, "^beginx*…x*end$", fitted)
	assert.LessOrEqual(t, widthOf(fitted, smallSize).Points(), 60.0)
}

func TestNamesThatDifferInTheMiddleStayApart(t *testing.T) {
	names := []string{"early-burst-with-forecast", "early-spike-with-forecast"}
	require.Equal(t, fit(names[0], smallSize, 40), fit(names[1], smallSize, 40))
	fitted := fitAll(names, smallSize, 40)
	assert.Contains(t, fitted[0], "burst")
	assert.Contains(t, fitted[1], "spike")
	assert.LessOrEqual(t, widthOf(fitted[0], smallSize).Points(), 40.0)
}

func TestTicksAreRoundAndSpanTheData(t *testing.T) {
	for span, want := range map[[2]float64]string{
		{0, 1}: "0.0 0.2 0.4 0.6 0.8 1.0", {0, 0.3}: "0.0 0.1 0.2 0.3", {7.2, 8}: "7.2 7.4 7.6 7.8 8.0", {-30, 2600}: "−1,000 0 1,000 2,000 3,000",
	} {
		var labels []string
		for _, tick := range roundTicks(span[0], span[1]) {
			labels = append(labels, tick.Label)
		}
		assert.Equal(t, want, strings.Join(labels, " "))
	}
}

func TestAPointWithNoRoomForAMarkerKeepsItsBar(t *testing.T) {
	paths := func(middle stats.Estimate) int {
		estimates := flat(0, 0, 1)
		estimates[1] = middle
		svg, err := SVG(Sweep{X: []float64{0, 1, 100}, Series: []string{"s"}, Panels: []Panel{{Curves: [][]stats.Estimate{estimates}}}})
		require.NoError(t, err)
		return bytes.Count(svg, []byte("<path "))
	}
	assert.Equal(t, paths(flat(0.5)[0])+3, paths(stats.Estimate{Mean: 0.5, Low: 0.3, High: 0.7}))
}

func TestOnlyACrowdedSweepIsLogarithmic(t *testing.T) {
	assert.True(t, Sweep{X: []float64{1, 10, 100, 1000}}.logarithmic())
	assert.True(t, Sweep{X: []float64{1, 10, 100}}.logarithmic())
	assert.True(t, Sweep{X: []float64{2, 8, 32}}.logarithmic())
	assert.False(t, Sweep{X: []float64{1, 10, 20, 30}}.logarithmic())
	assert.False(t, Sweep{X: []float64{0, 10, 100, 1000}}.logarithmic())
	assert.False(t, Sweep{X: []float64{1, 2, 3, 4}}.logarithmic())
}
