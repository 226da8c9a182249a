package plots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
)

// Limits on what one chart holds.
const (
	MaxFrames = 400 // positions of a slider, or pairs of positions of two
	MaxPanels = 24
)

// Panels puts charts side by side, wrapping after three, or on a narrow screen.
func Panels(charts ...Chart) Chart {
	out := Chart{frames: [][]plot{nil}}
	for i, c := range charts {
		if out.err = cmp.Or(out.err, c.err); out.err != nil {
			return out
		}
		if len(c.frames) != 1 || c.knobs != nil {
			return failed("Panels: chart %d is empty or has a slider: to slide panels, call Panels inside the slider's function", i+1)
		}
		out.frames[0], out.replay = append(out.frames[0], c.frames[0]...), out.replay || c.replay
	}
	n := len(out.frames[0])
	return out.check(n >= 1 && n <= MaxPanels, "Panels: there are %d plots, want 1 to %d", n, MaxPanels)
}

// Columns sets how many panels stand in a row.
func (c Chart) Columns(n int) Chart {
	c.columns = n
	return c.check(n >= 1 && n <= 4, "Columns: n is %d, want 1 to 4", n)
}

// Slider draws a chart for each value of a setting, and lets the reader move or
// play through them. The values may be of any type. The axes stay still, wide
// enough for every frame. It starts in the middle, which is also the picture
// shown where scripts do not run; see [Chart.StartAt].
func Slider[T any](name string, values []T, draw func(value T) Chart) Chart {
	if draw == nil {
		return failed("Slider: the function is nil")
	}
	return slide([]chart.Knob{knob(name, values)}, func(i int) Chart { return draw(values[i]) })
}

// Slider2 is [Slider] for two settings, with a frame for every pair of values.
func Slider2[A, B any](nameA string, as []A, nameB string, bs []B, draw func(a A, b B) Chart) Chart {
	if draw == nil {
		return failed("Slider2: the function is nil")
	}
	return slide([]chart.Knob{knob(nameA, as), knob(nameB, bs)}, func(i int) Chart { return draw(as[i/len(bs)], bs[i%len(bs)]) })
}

func knob[T any](name string, values []T) chart.Knob {
	k := chart.Knob{Name: name, Values: labels(values), Start: (len(values) - 1) / 2}
	if numbers, ok := any(values).([]float64); ok { // 0.999 and 0.9999 must not both read 1
		for digits := 4; digits < 17 && len(slices.Compact(slices.Clone(k.Values))) < len(slices.Compact(slices.Clone(numbers))); digits++ {
			for i, v := range numbers {
				k.Values[i] = chart.Number(v, digits)
			}
		}
	}
	return k
}

func slide(knobs []chart.Knob, draw func(frame int) Chart) Chart {
	n := 1
	for _, k := range knobs {
		n *= len(k.Values)
	}
	if n < 1 || n > MaxFrames {
		return failed("Slider: there are %d frames, want 1 to %d: give it fewer values", n, MaxFrames)
	}
	out := Chart{knobs: knobs}
	for i := range n {
		c := draw(i)
		if c = c.check(len(c.frames) == 1 && c.knobs == nil, "Slider: the chart is empty or has a slider of its own: use Slider2 for two settings"); c.err != nil {
			return Chart{err: fmt.Errorf("%w (in frame %d of the slider)", c.err, i+1)}
		}
		out.frames = append(out.frames, c.frames[0])
		out.title, out.columns, out.replay = cmp.Or(out.title, c.title), c.columns, c.replay
	}
	return out
}

// StartAt puts each slider at a position, counted from 0; −1 is the last.
func (c Chart) StartAt(positions ...int) Chart {
	if len(positions) != len(c.knobs) {
		return c.check(false, "StartAt: there are %d positions, want %d: one for each slider", len(positions), len(c.knobs))
	}
	c.knobs = slices.Clone(c.knobs)
	for i, at := range positions {
		n := len(c.knobs[i].Values)
		c = c.check(-n <= at && at < n, "StartAt: %q has no position %d, only 0 to %d", c.knobs[i].Name, at, n-1)
		c.knobs[i].Start = (at + n) % n
	}
	return c
}

// Replay adds a play button and a slider through the steps. Paths and curves of
// runs grow as it moves, in every panel, and momentum rules show their arrows.
func (c Chart) Replay() Chart {
	c.replay = true
	return c
}
