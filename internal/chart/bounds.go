package chart

import (
	"math"
	"slices"
)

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
		} else {
			b.y.pad(room, 2*room)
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
