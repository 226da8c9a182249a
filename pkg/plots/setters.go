package plots

import (
	"cmp"
	"strings"

	"github.com/optlab-go/optlab/internal/chart"
)

// Title sets the heading: of the plot, or above all the panels and sliders.
func (c Chart) Title(title string) Chart {
	if c.frames != nil && len(c.frames[0]) == 1 {
		c = c.each(func(p *plot) { p.Title = "" })
	}
	if c.single() {
		return c.each(func(p *plot) { p.Title = title })
	}
	c.title = title
	return c
}

// XLabel names the horizontal axis.
func (c Chart) XLabel(label string) Chart { return c.each(func(p *plot) { p.X.Label = label }) }

// YLabel names the vertical axis.
func (c Chart) YLabel(label string) Chart { return c.each(func(p *plot) { p.Y.Label = label }) }

// Labels names both axes.
func (c Chart) Labels(x, y string) Chart { return c.XLabel(x).YLabel(y) }

// Note adds a line of small print below the plot.
func (c Chart) Note(text string) Chart { return c.each(func(p *plot) { p.note(text) }) }

// LogX makes the horizontal axis logarithmic. Points at or below zero are left out, with a note.
func (c Chart) LogX() Chart { return c.each(func(p *plot) { p.X.Log = true }) }

// LogY makes the vertical axis logarithmic.
func (c Chart) LogY() Chart { return c.each(func(p *plot) { p.Y.Log = true }) }

// LogLog makes both axes logarithmic.
func (c Chart) LogLog() Chart { return c.LogX().LogY() }

// LinearX undoes a logarithmic horizontal axis.
func (c Chart) LinearX() Chart { return c.each(func(p *plot) { p.X.Log = false }) }

// LinearY undoes a logarithmic vertical axis, such as that of [Excess].
func (c Chart) LinearY() Chart { return c.each(func(p *plot) { p.Y.Log = false }) }

// LogColor makes a heat map's colour scale logarithmic.
func (c Chart) LogColor() Chart { return c.each(func(p *plot) { p.Z.Log = true }) }

// XRange fixes the ends of the horizontal axis.
func (c Chart) XRange(lo, hi float64) Chart {
	return c.fix("XRange", lo, hi, func(p *plot) *chart.Scale { return &p.X })
}

// YRange fixes the ends of the vertical axis.
func (c Chart) YRange(lo, hi float64) Chart {
	return c.fix("YRange", lo, hi, func(p *plot) *chart.Scale { return &p.Y })
}

// ColorRange fixes the ends of a heat map's colour scale.
func (c Chart) ColorRange(lo, hi float64) Chart {
	return c.fix("ColorRange", lo, hi, func(p *plot) *chart.Scale { return &p.Z })
}

func (c Chart) fix(setter string, lo, hi float64, scale func(*plot) *chart.Scale) Chart {
	return c.checkRange(setter, lo, hi).each(func(p *plot) {
		s := scale(p)
		s.Fixed, s.Min, s.Max = true, lo, hi
	})
}

func (c Chart) checkRange(where string, lo, hi float64) Chart {
	return c.check(lo < hi && chart.Finite(lo) && chart.Finite(hi), "%s: the range is %v to %v, want two finite numbers, the lower first", where, lo, hi)
}

// EqualAxes makes a unit as long on one axis as on the other, so that angles are true.
func (c Chart) EqualAxes() Chart { return c.each(func(p *plot) { p.Equal = true }) }

// HLine draws a horizontal reference line. The label may be empty.
func (c Chart) HLine(y float64, label string) Chart {
	return c.with(fixed(chart.Series{Kind: chart.HRule, Name: label, Y: []float64{y}}))
}

// VLine draws a vertical reference line.
func (c Chart) VLine(x float64, label string) Chart {
	return c.with(fixed(chart.Series{Kind: chart.VRule, Name: label, X: []float64{x}}))
}

// Shade tints the plot between two values of x.
func (c Chart) Shade(from, to float64, label string) Chart {
	return c.with(fixed(chart.Series{Kind: chart.Zone, Name: label, X: []float64{from, to}}))
}

// ShadeY tints the plot between two values of y.
func (c Chart) ShadeY(from, to float64, label string) Chart {
	return c.with(fixed(chart.Series{Kind: chart.Zone, Name: label, Y: []float64{min(from, to), max(from, to)}}))
}

// Mark puts a labelled star at a point.
func (c Chart) Mark(x, y float64, label string) Chart {
	at := chart.Series{Kind: chart.Labels, X: []float64{x}, Y: []float64{y}, Labels: []string{label}, Style: chart.Style{Size: 11}}
	return c.with(fixed(star(label, x, y, true), at))
}

func star(name string, x, y float64, quiet bool) chart.Series {
	return chart.Series{Kind: chart.Points, Name: name, X: []float64{x}, Y: []float64{y}, Quiet: quiet,
		Style: chart.Style{Color: chart.Ink, Symbol: chart.Star, Size: 11}}
}

// Slope draws a dashed reference line y ∝ x^slope beside the curve that is most
// nearly parallel to it, and makes both axes logarithmic. An empty label shows the slope.
func (c Chart) Slope(slope float64, label string) Chart {
	guide := chart.Series{Kind: chart.Guide, Name: cmp.Or(label, "slope "+chart.Number(slope, 3)), Y: []float64{slope}}
	return c.check(chart.Finite(slope), "Slope: the slope is %v, want a finite number", slope).LogLog().with(fixed(guide))
}

// FitSlopes shows in the legend each curve's log-log slope between two values of
// x, and makes both axes logarithmic. For runs, from and to are steps and the
// slope is that of [optlab.Group.Slope]; functions are not fitted.
func (c Chart) FitSlopes(from, to float64) Chart {
	return c.checkRange("FitSlopes", from, to).LogLog().each(func(p *plot) { p.fit = &[2]float64{from, to} })
}

// restyle changes the series that the chart has so far, but not its reference lines.
func (c Chart) restyle(change func(s *chart.Series)) Chart {
	return c.each(func(p *plot) {
		layers := p.layers
		p.layers = []layer{func(p *plot) error {
			first := len(p.Series)
			err := p.run(layers)
			for i := first; i < len(p.Series); i++ {
				if s := &p.Series[i]; (s.Color == "" || s.Painted) && s.Coloured() {
					change(s)
				}
			}
			return err
		}}
	})
}

// Dashed dashes the lines drawn so far.
func (c Chart) Dashed() Chart { return c.restyle(func(s *chart.Series) { s.Dashed = true }) }

// Dots marks each point of the lines drawn so far, if they have 200 or fewer.
func (c Chart) Dots() Chart { return c.restyle(func(s *chart.Series) { s.Dots = true }) }

// Faint makes what is drawn so far thin and pale, as a background.
func (c Chart) Faint() Chart {
	return c.restyle(func(s *chart.Series) {
		if s.Faint = true; s.Kind == chart.Line {
			s.Size = 1.1
		}
	})
}

// A Color is one of the palette's, or any other written as "#rrggbb".
type Color string

// The palette, in the order in which series take it, and two neutral colours.
// On a dark background each has a lighter twin.
const (
	Blue   Color = "#0072b2"
	Red    Color = "#d55e00"
	Green  Color = "#009e73"
	Pink   Color = "#cc79a7"
	Orange Color = "#e69f00"
	Sky    Color = "#56b4e9"
	Indigo Color = "#4b3c9e"
	Brown  Color = "#8c6d31"
	Grey   Color = chart.Grey
	Black  Color = chart.Ink
)

// Color sets the colour of what is drawn so far. Without it, series of the same
// name share a colour and the others take the palette in order.
func (c Chart) Color(color Color) Chart {
	hex := strings.ToLower(string(color))
	_, ok := chart.RGB(hex)
	return c.check(ok, `Color: %q is no colour: use one such as plots.Blue, or "#rrggbb"`, color).
		restyle(func(s *chart.Series) { s.Color, s.Painted = hex, true })
}
