package plots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
)

// A Chart describes one plot, several side by side, or a slider over either.
// Its setters return a changed copy, and apply to every plot in it.
type Chart struct {
	title   string
	frames  [][]plot // one frame unless there are knobs
	knobs   []chart.Knob
	columns int
	replay  bool
	err     error
}

// A plot is a pair of axes, and the layers that will draw on them.
type plot struct {
	chart.Plot // has no series until it is built
	layers     []layer
	options
	replay bool // set while it is built
}

// options are the settings that layers read.
type options struct {
	clock    clock
	mean     bool
	eachSeed bool
	fit      *[2]float64 // the window of FitSlopes
}

// A layer adds series to a plot. It runs when the chart is drawn, so that it sees every setter.
type layer func(p *plot) error

func newChart(axes chart.Plot, l layer) Chart {
	return Chart{frames: [][]plot{{{Plot: axes, layers: []layer{l}}}}}
}

// fixed is the layer of series that depend on no setting.
func fixed(series ...chart.Series) layer {
	return func(p *plot) error {
		p.add(series...)
		return nil
	}
}

func (p *plot) add(series ...chart.Series) { p.Series = append(p.Series, series...) }

// note adds a line of small print below the plot, once.
func (p *plot) note(text string) {
	if !slices.Contains(p.Notes, text) {
		p.Notes = append(slices.Clip(p.Notes), text)
	}
}

func errorf(format string, args ...any) error { return fmt.Errorf("plots: "+format, args...) }

func failed(format string, args ...any) Chart { return Chart{err: errorf(format, args...)} }

func (c Chart) check(ok bool, format string, args ...any) Chart {
	if !ok && c.err == nil {
		c.err = errorf(format, args...)
	}
	return c
}

// Err returns the chart's first error, or nil if it can be drawn.
func (c Chart) Err() error {
	_, err := c.figure()
	return err
}

// each returns a copy of the chart with every plot changed.
func (c Chart) each(change func(p *plot)) Chart {
	c.frames = slices.Clone(c.frames)
	for i := range c.frames {
		c.frames[i] = slices.Clone(c.frames[i])
		for j := range c.frames[i] {
			change(&c.frames[i][j])
		}
	}
	return c
}

func (c Chart) with(l layer) Chart {
	return c.each(func(p *plot) { p.layers = append(slices.Clip(p.layers), l) })
}

// single reports whether the chart is one plot with no slider.
func (c Chart) single() bool { return len(c.frames) == 1 && len(c.frames[0]) == 1 && c.knobs == nil }

// Add draws other charts on this one's axes. They supply any title and labels
// that it lacks, and an axis is logarithmic if it is so in any of them.
func (c Chart) Add(others ...Chart) Chart {
	for _, other := range others {
		if c.err = cmp.Or(c.err, other.err); c.err != nil || other.frames == nil {
			continue
		}
		if c.frames == nil { // the zero Chart, so that a loop can gather series
			c = other
			continue
		}
		if !other.single() {
			return c.check(false, "Add: the added chart has panels or a slider: add to each plot first, then combine them")
		}
		q := other.frames[0][0]
		c.replay = c.replay || other.replay
		c = c.each(func(p *plot) {
			p.Title, p.X, p.Y, p.Z = cmp.Or(p.Title, q.Title), merged(p.X, q.X), merged(p.Y, q.Y), merged(p.Z, q.Z)
			p.options = options{cmp.Or(p.clock, q.clock), p.mean || q.mean, p.eachSeed || q.eachSeed, p.fit}
			p.Notes, p.Equal = slices.Concat(p.Notes, q.Notes), p.Equal || q.Equal
			p.layers = append(slices.Clip(p.layers), func(p *plot) error {
				defer func(fit *[2]float64) { p.fit = fit }(p.fit)
				p.fit = cmp.Or(q.fit, p.fit)
				return p.run(q.layers)
			})
		})
	}
	return c
}

func merged(a, b chart.Scale) chart.Scale {
	a.Label, a.Log = cmp.Or(a.Label, b.Label), a.Log || b.Log
	if !a.Fixed {
		a.Fixed, a.Min, a.Max = b.Fixed, b.Min, b.Max
	}
	return a
}

func (p *plot) run(layers []layer) error {
	for _, l := range layers {
		if err := l(p); err != nil {
			return err
		}
	}
	return nil
}

// figure runs the layers.
func (c Chart) figure() (chart.Figure, error) {
	f := chart.Figure{Title: c.title, Knobs: c.knobs, Columns: c.columns, Replay: c.replay}
	if c = c.check(c.frames != nil, "the chart is empty: start from one such as plots.Loss or plots.Lines"); c.err != nil {
		return f, c.err
	}
	timed := false
	for _, frame := range c.frames {
		var plots []chart.Plot
		for _, p := range frame {
			for _, s := range []chart.Scale{p.X, p.Y, p.Z} {
				if s.Fixed && s.Log && s.Min <= 0 {
					return f, errorf("a log axis cannot start at %v: give its range a lower end above 0", s.Min)
				}
			}
			p.replay = c.replay
			if err := p.run(p.layers); err != nil {
				return f, err
			}
			p.bin()
			timed = timed || slices.ContainsFunc(p.Series, func(s chart.Series) bool { return s.T != nil })
			plots = append(plots, p.Plot)
		}
		f.Frames = append(f.Frames, plots)
	}
	if c.replay && !timed {
		return f, errorf("Replay: nothing in the chart moves with the steps: use Paths, Trail or a curve of runs, or a Slider")
	}
	return f, nil
}
