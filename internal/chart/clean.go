package chart

import (
	"cmp"
	"fmt"
	"math"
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

// bounds gathers what the three axes of a plot must show.
type bounds struct{ x, y, z extent }

func newBounds(p Plot) *bounds {
	b := &bounds{extent{Scale: p.X}, extent{Scale: p.Y}, extent{Scale: p.Z}}
	b.x.Log = b.x.Log && b.x.Names == nil
	b.y.Log = b.y.Log && b.y.Names == nil
	return b
}

func (b *bounds) add(s Series) {
	const room = 0.04
	switch s.Kind {
	case Line, Points, Labels:
		n := s.Shown()
		for i := range n {
			if drawable(s.X[i], b.x.Log) && b.x.admits(s.X[i]) {
				b.y.add(s.Y[i])
				if s.Lo != nil && (s.Reach == 0 || s.Hi[i] <= 10*math.Abs(s.Y[i])) {
					b.y.add(s.Lo[i], s.Hi[i])
				}
			}
		}
		rising := s.Kind == Line && !s.Path && ascending(s.X)
		if rising { // a curve that leaves through the top still spans its steps
			n = len(s.X)
		}
		for i := range n {
			if drawable(s.Y[i], b.y.Log) {
				b.x.add(s.X[i])
			}
		}
		if b.y.pad(room, room); !rising || s.Dots {
			b.x.pad(room, room)
		}
	case Bars, Bins:
		b.x.add(s.X...)
		b.y.add(s.Y...)
		b.y.add(0)
		if b.y.pad(0, 0.1); b.y.Log || b.y.lo < 0 {
			b.y.pad(0.12, 0)
		}
		b.x.pad(0.02, 0.02)
	case Heat:
		b.x.add(edges(s.X, b.x.Log)...)
		b.y.add(edges(s.Y, b.y.Log)...)
		b.x.ticks, b.y.ticks = s.X, s.Y
		for i, z := range s.Z {
			if s.Labels == nil || s.Labels[i] == "" {
				b.z.add(z)
			}
		}
	case Contours, Regions, Picture:
		b.x.add(s.X...)
		b.y.add(s.Y...)
	case Arrows:
		if s.T == nil { // those of a replay follow a path, which has set the view
			b.x.add(slices.Concat(s.X, s.U)...)
			b.y.add(slices.Concat(s.Y, s.V)...)
			b.x.pad(room, room)
			b.y.pad(room, room)
		}
	case HRule:
		b.y.add(s.Y...)
		b.y.pad(room, 2*room)
	case Crosses:
		if len(s.X) > 0 {
			b.x.add(s.X...)
			b.y.pad(0, 0.1+0.05*min(s.Y[0], 5))
		}
	case VRule, Zone:
		b.x.add(s.X...)
		b.y.add(s.Y...)
		if s.X != nil {
			b.x.pad(room/2, room/2)
		}
	}
}

// admits reports whether v is inside the range that the caller fixed, if any.
func (e *extent) admits(v float64) bool { return !e.Fixed || e.Min <= v && v <= e.Max }

func ascending(x []float64) bool {
	last := math.Inf(-1)
	for _, v := range x {
		if v < last {
			return false
		}
		if !math.IsNaN(v) {
			last = v
		}
	}
	return true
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
	if s.Quiet || s.Name+s.Detail == "" || slices.ContainsFunc(c.Legend, func(e Entry) bool { return e.Name == s.Name }) {
		return
	}
	c.Legend = append(c.Legend, Entry{s.Name, s.Detail, m.Color, m.Form, m.Dash, m.Symbol})
}

func (c *cleaner) text(x, y float64, text, color string, right, up float64) {
	if text != "" && c.X.holds(x) && c.Y.holds(y) {
		c.Marks = append(c.Marks, Mark{Form: Text, X: []float64{x}, Y: []float64{y}, Texts: []string{text},
			Color: color, Alpha: 1, Anchor: [2]float64{right, up}, Halo: true})
	}
}
