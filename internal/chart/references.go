package chart

import (
	"math"
	"slices"
)

func (c *cleaner) rule(s Series, m Mark) {
	m.Form, m.Size, m.Dash = Stroke, 1.1, []float64{4, 3}
	if s.Kind == HRule {
		m.X, m.Y = c.place([]float64{c.X.Min, c.X.Max}, []float64{s.Y[0], s.Y[0]}, true)
		c.text(c.X.Max, m.Y[0], s.Name, m.Color, -1, 1)
	} else {
		m.X, m.Y = c.place([]float64{s.X[0], s.X[0]}, []float64{c.Y.Min, c.Y.Max}, true)
		side := 1.0
		if c.X.Unit()(m.X[0]) > 0.7 {
			side = -1
		}
		earlier := 0 // labels step down, so that those of near rules stay apart
		for _, other := range c.Marks {
			if other.Form == Stroke && len(other.X) == 2 && other.X[0] == other.X[1] {
				earlier++
			}
		}
		c.text(m.X[0], c.Y.At(0.999-0.07*float64(earlier%4)), s.Name, m.Color, side, -1)
	}
	c.Marks = append(c.Marks, m)
}

func (c *cleaner) zone(s Series, m Mark) {
	span := func(a Axis, ends []float64) (lo, hi float64) {
		if ends == nil {
			return a.Min, a.Max
		}
		return min(max(ends[0], a.Min), a.Max), min(max(ends[1], a.Min), a.Max)
	}
	left, right := span(c.X, s.X)
	bottom, top := span(c.Y, s.Y)
	if math.IsNaN(left + right + bottom + top) {
		c.notFinite++
		return
	}
	m.Form, m.Color, m.Alpha, m.Size = Area, Highlight, 0.17, 0
	m.X, m.Y = []float64{left, right, right, left}, []float64{bottom, bottom, top, top}
	c.Marks = append(c.Marks, m)
	if ux := c.X.Unit(); s.X != nil {
		c.text(c.X.At((ux(left)+ux(right))/2), top, s.Name, Grey, 0, -1)
	} else {
		c.text(right, top, s.Name, Grey, -1, 1)
	}
}

func (c *cleaner) crosses(s Series, m Mark) {
	if len(s.X) == 0 {
		return
	}
	m.Form, m.Symbol, m.Size = Dots, Cross, 10
	m.X, m.Y = c.place(s.X, slices.Repeat([]float64{c.Y.At(0.975 - 0.04*math.Mod(s.Y[0], 6))}, len(s.X)), false)
	c.Marks = append(c.Marks, m)
	m.Color = Grey
	c.enter(Series{Name: "diverged"}, m)
}

// guide draws a reference slope just above the line whose right half is most nearly parallel to it.
func (c *cleaner) guide(s Series, m Mark) {
	if !c.X.Log || !c.Y.Log {
		c.Notes = append(c.Notes, "Not drawn: a reference slope, which needs two log axes.")
		return
	}
	slope, from, to := s.Y[0], c.X.At(0.5), c.X.At(0.96)
	level := math.Log(c.Y.At(0.6)) - slope*math.Log(from) // of ln y − slope·ln x
	best := math.Inf(1)
	for _, other := range c.plot.Series {
		if other.Kind != Line && other.Kind != Points {
			continue
		}
		if miss := math.Abs(Slope(other.X, other.Y, from, to) - slope); miss < best {
			best, level = miss, math.Inf(-1)
			for i, x := range other.X {
				if from <= x && x <= to && drawable(other.Y[i], true) {
					level = max(level, math.Log(other.Y[i])-slope*math.Log(x))
				}
			}
		}
	}
	level += 0.04 * (math.Log(c.Y.Max) - math.Log(c.Y.Min))
	at := func(x float64) float64 { return math.Exp(level + slope*math.Log(x)) }
	m.Form, m.Size, m.Dash = Stroke, 1.1, []float64{4, 3}
	m.X, m.Y = c.place([]float64{from, to}, []float64{at(from), at(to)}, false)
	c.Marks = append(c.Marks, m)
	side := 1.0
	if slope > 0 {
		side = -1
	}
	for _, u := range []float64{0.76, 0.65, 0.55, 0.9} {
		if x := c.X.At(u); c.Y.holds(at(x)) {
			c.text(x, at(x), s.Name, m.Color, side, 1)
			return
		}
	}
}

// Slope fits a line to ln y against ln x, over the drawable points with x
// between from and to. With fewer than two it returns NaN.
func Slope(x, y []float64, from, to float64) float64 {
	var n, meanX, meanY, sxx, sxy float64
	for i := range x {
		if from <= x[i] && x[i] <= to && drawable(x[i], true) && drawable(y[i], true) {
			u, v := math.Log(x[i]), math.Log(y[i])
			n++
			du := u - meanX
			meanX, meanY = meanX+du/n, meanY+(v-meanY)/n
			sxx, sxy = sxx+du*(u-meanX), sxy+du*(v-meanY)
		}
	}
	return sxy / sxx
}
