package figure

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/morphsim/morphsim/reports/internal/table"
)

// roundTicks returns about five ticks, a round step apart, that span low to high.
func roundTicks(low, high float64) plot.ConstantTicks {
	const mostSteps = 5
	exponent := int(math.Floor(math.Log10((high - low) / mostSteps)))
	multiple := 10.0
	for _, candidate := range []float64{5, 2, 1} {
		if candidate*math.Pow10(exponent)*mostSteps >= high-low {
			multiple = candidate
		}
	}
	if multiple == 10 {
		multiple, exponent = 1, exponent+1
	}
	step := multiple * math.Pow10(exponent)
	const slack = 1e-9 // keeps 0.3/0.1 from counting as less than 3
	var ticks plot.ConstantTicks
	for n := math.Floor(low/step + slack); n <= math.Ceil(high/step-slack); n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: table.Show(n*step, max(0, -exponent))})
	}
	return ticks
}

// parameterTicks marks the values that were run, and labels those that have room.
// A dense sweep gets round ticks instead.
func (s Sweep) parameterTicks(axis plot.Axis, width vg.Length) plot.ConstantTicks {
	const mostMarked = 16
	var ticks plot.ConstantTicks
	switch {
	case s.Names != nil:
		for i, name := range fitAll(s.Names, smallSize, width/vg.Length(len(s.Names))) {
			ticks = append(ticks, plot.Tick{Value: s.X[i], Label: name})
		}
		return ticks
	case len(s.X) <= mostMarked && !s.cumulative():
		for _, x := range s.X {
			ticks = append(ticks, tickAt(x))
		}
	case s.logarithmic():
		ticks = logTicks(axis.Min, axis.Max)
	default:
		ticks = roundTicks(axis.Min, axis.Max)
	}
	return spaced(ticks, axis, width)
}

// logTicks returns powers of ten that span low to high, with 2 and 5 between them if they are few.
func logTicks(low, high float64) (ticks plot.ConstantTicks) {
	multiples := []float64{1}
	if high/low <= 100 {
		multiples = []float64{1, 2, 5}
	}
	for exponent := int(math.Floor(math.Log10(low))) - 1; ; exponent++ {
		for _, multiple := range multiples {
			value, _ := strconv.ParseFloat(fmt.Sprintf("%ve%d", multiple, exponent), 64) // which is the nearest, as a product is not
			if value <= low {
				ticks = nil
			}
			if ticks = append(ticks, tickAt(value)); value >= high && len(ticks) > 1 {
				return ticks
			}
		}
	}
}

func tickAt(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: table.ShowDecimal(strconv.FormatFloat(value, 'f', -1, 64))}
}

// spaced drops ticks off the axis, and each label that would touch the one before it.
func spaced(ticks plot.ConstantTicks, axis plot.Axis, width vg.Length) plot.ConstantTicks {
	var kept plot.ConstantTicks
	taken := vg.Length(math.Inf(-1))
	for _, tick := range ticks {
		if tick.Value < axis.Min || tick.Value > axis.Max {
			continue
		}
		at, half := width*vg.Length(axis.Norm(tick.Value)), widthOf(tick.Label, smallSize)/2
		if at-half < taken+3 {
			tick.Label = ""
		} else {
			taken = at + half
		}
		kept = append(kept, tick)
	}
	return kept
}

// rules are faint level lines behind the curves.
type rules plot.ConstantTicks

func (r rules) Plot(canvas draw.Canvas, p *plot.Plot) {
	_, toY := p.Transforms(&canvas)
	for _, tick := range r {
		y := toY(tick.Value)
		canvas.StrokeLine2(draw.LineStyle{Color: grey(222), Width: 0.4}, canvas.Min.X, y, canvas.Max.X, y)
	}
}
