package chart

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// Clean makes a figure safe to draw. It is the one place that deals with NaN,
// infinities, zeros on a logarithmic axis, constant series, huge values and
// too many points. A plot keeps the same axes in every frame, so that what a
// slider changes can be seen.
func Clean(f Figure) (Scene, error) {
	scene := Scene{Title: f.Title, Knobs: f.Knobs, Columns: f.Columns, Replay: f.Replay}
	if n := len(f.Frames[scene.Start()]); scene.Columns == 0 {
		if scene.Columns = min(n, 3); n == 4 {
			scene.Columns = 2
		}
	}
	type place struct {
		index  int
		scales string
	}
	shared := map[place]*bounds{}
	boundsOf := func(i int, p Plot) *bounds {
		at := place{i, fmt.Sprint(p.X, p.Y, p.Z)}
		if shared[at] == nil {
			shared[at] = newBounds(p)
		}
		return shared[at]
	}
	for _, frame := range f.Frames {
		for i, p := range frame {
			b := boundsOf(i, p)
			for _, s := range p.Series {
				b.add(s)
			}
		}
	}
	contours := map[string][]Mark{}
	for _, frame := range f.Frames {
		var panels []Panel
		colours := map[string]int{}
		for i, p := range frame {
			c := cleaner{plot: p, contours: contours, replay: f.Replay, wide: scene.Columns == 1}
			panels = append(panels, c.clean(boundsOf(i, p), slots(p.Series, colours)))
			if c.err != nil {
				return Scene{}, c.err
			}
		}
		scene.Frames = append(scene.Frames, panels)
	}
	return scene, nil
}

// A cleaner turns one plot into a panel.
type cleaner struct {
	Panel
	plot     Plot
	replay   bool
	wide     bool              // it has a row to itself
	contours map[string][]Mark // already traced, for the frames to share

	notFinite, notPositive int // points left out
	err                    error
}

func (c *cleaner) clean(b *bounds, slots []int) Panel {
	p := c.plot
	c.Panel = Panel{Title: p.Title, X: b.x.axis(), Y: b.y.axis(), Bare: p.Bare, Notes: slices.Clone(p.Notes)}
	if p.Equal {
		c.equalise(*b)
	}
	if b.z.seen {
		z := b.z.axis()
		c.Z = &z
	}
	for i, s := range p.Series {
		m := Mark{Name: s.Name, Color: cmp.Or(s.Color, Grey), Alpha: 1, Size: s.Size, Symbol: s.Symbol}
		if s.Under {
			m.Level = Area
		}
		if s.Coloured() && s.Color == "" {
			m.Color, m.Dash = Palette[slots[i]%len(Palette)], dashes[slots[i]/len(Palette)%len(dashes)]
		}
		if s.Dashed {
			m.Dash = dashes[1]
		}
		if s.Faint {
			m.Alpha = 0.35
		}
		c.series(i, s, m)
	}
	slices.SortStableFunc(c.Marks, func(a, b Mark) int { return a.depth() - b.depth() })
	aside := func(e Entry) int { // "start", "diverged" and their like follow the series
		if e.Form == Darts || e.Symbol != Disc {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(c.Legend, func(a, b Entry) int { return aside(a) - aside(b) })
	if c.notFinite > 0 {
		c.Notes = append(c.Notes, "Not drawn: "+Count(c.notFinite, "point")+" with a NaN or infinite value.")
	}
	if c.notPositive > 0 {
		c.Notes = append(c.Notes, "Not drawn: "+Count(c.notPositive, "point")+" at or below zero, which a log axis cannot show.")
	}
	return c.Panel
}

// equalise makes a unit as long on one axis as on the other: by widening one to
// the panel's usual shape if both are free, and otherwise by reshaping the panel.
func (c *cleaner) equalise(b bounds) {
	aspect := func() float64 {
		return (c.X.warp(c.X.Max) - c.X.warp(c.X.Min)) / (c.Y.warp(c.Y.Max) - c.Y.warp(c.Y.Min))
	}
	widened := func(e extent, a Axis, factor float64) Axis {
		e.Fixed, e.Min, e.Max = true, a.At(0.5-factor/2), a.At(0.5+factor/2)
		return e.axis()
	}
	usual := 1.33
	if c.wide {
		usual = 1.65
	}
	switch factor := aspect() / usual; {
	case b.x.Fixed || b.y.Fixed || c.X.Named || c.Y.Named || !(factor > 1e-3 && factor < 1e3):
	case factor > 1:
		c.Y = widened(b.y, c.Y, factor)
	default:
		c.X = widened(b.x, c.X, 1/factor)
	}
	c.Aspect = min(max(aspect(), 0.05), 20)
}

// depth orders the marks, so that nothing is hidden behind a surface.
func (m Mark) depth() int {
	return slices.Index([]Form{Raster, Boxes, Area, Stroke, Dots, Darts, Text}, cmp.Or(m.Level, m.Form))
}

func (c *cleaner) series(i int, s Series, m Mark) {
	switch s.Kind {
	case Line:
		c.line(s, m)
	case Points:
		c.points(s, m)
	case Bars, Bins:
		c.bars(i, s, m)
	case Heat:
		c.heat(s)
	case Contours:
		c.contour(s)
	case Regions:
		c.regions(s)
	case Crosses:
		c.crosses(s, m)
	case Arrows:
		c.arrows(s, m)
	case HRule, VRule:
		c.rule(s, m)
	case Zone:
		c.zone(s, m)
	case Guide:
		c.guide(s, m)
	case Labels:
		for j, label := range s.Labels {
			c.text(s.X[j], s.Y[j], label, cmp.Or(s.Color, Ink), 0, 1+s.Size/18)
		}
	case Picture:
		c.Marks = append(c.Marks, Mark{Form: Raster, X: s.X, Y: s.Y, Image: s.Image, Alpha: 1})
	}
}

// place returns the points x, y fit for the axes, with NaN in both
// coordinates of those that cannot be drawn, and counts them for the notes.
func (c *cleaner) place(x, y []float64, count bool) (px, py []float64) {
	px, py = c.X.tame(x), c.Y.tame(y)
	for i := range px {
		if !math.IsNaN(px[i]) && !math.IsNaN(py[i]) {
			continue
		}
		px[i], py[i] = math.NaN(), math.NaN()
		switch {
		case !count:
		case Finite(x[i]) && Finite(y[i]):
			c.notPositive++
		default:
			c.notFinite++
		}
	}
	return px, py
}

// enter adds a series to the legend, once.
func (c *cleaner) enter(s Series, m Mark) {
	entry := Entry{s.Name, s.Detail, m.Color, m.Form, m.Dash, m.Symbol}
	if !s.Quiet && s.Name+s.Detail != "" && !slices.ContainsFunc(c.Legend, func(e Entry) bool { return reflect.DeepEqual(e, entry) }) {
		c.Legend = append(c.Legend, entry)
	}
}

func (c *cleaner) text(x, y float64, text, color string, right, up float64) {
	if text != "" && c.X.holds(x) && c.Y.holds(y) {
		c.Marks = append(c.Marks, Mark{Form: Text, X: []float64{x}, Y: []float64{y}, Texts: []string{text},
			Color: color, Alpha: 1, Anchor: [2]float64{right, up}, Halo: true})
	}
}
