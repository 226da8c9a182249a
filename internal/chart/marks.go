package chart

import (
	"cmp"
	"math"
	"slices"
)

func (c *cleaner) line(s Series, m Mark) {
	m.Form, m.Hover, m.Size = Stroke, !s.Faint, cmp.Or(m.Size, 1.8)
	m.X, m.Y = c.place(s.X, s.Y, !s.Diverged && !s.Quiet && !s.Gaps)
	m.Path = s.Path || !ascending(s.X)
	if m.Path {
		c.keepBearings(m, s)
	}
	if c.replay {
		m.T = s.T
	}
	c.enter(s, m)
	if s.Lo != nil {
		c.band(s, m)
	}
	if s.Diverged {
		m = c.markEnd(m)
	}
	m = m.Thin(c.X, c.Y, MaxDetail)
	// A point between two gaps is no line, and would vanish without a dot.
	var dots []int
	for i := range m.X {
		alone := (i == 0 || math.IsNaN(m.X[i-1])) && (i == len(m.X)-1 || math.IsNaN(m.X[i+1]))
		if !math.IsNaN(m.X[i]) && (alone || s.Dots && len(m.X) <= 200) {
			dots = append(dots, i)
		}
	}
	c.Marks = append(c.Marks, m)
	if dots != nil {
		d := m.pick(dots)
		d.Form, d.Level, d.Size, d.Hover, d.Dash = Dots, Stroke, max(4*m.Size-1.6, 3), false, nil
		c.Marks = append(c.Marks, d)
	}
}

// band shades between Lo and Hi. An edge with no place on the axis runs along the plot's border.
func (c *cleaner) band(s Series, line Mark) {
	var lower, upper Mark
	inside := func(v float64) float64 { return min(max(v, c.Y.Min), c.Y.Max) }
	for i, x := range line.X {
		if math.IsNaN(x) || math.IsNaN(s.Lo[i]) || math.IsNaN(s.Hi[i]) {
			continue
		}
		lower.X, lower.Y = append(lower.X, x), append(lower.Y, inside(s.Lo[i]))
		upper.X, upper.Y = append(upper.X, x), append(upper.Y, inside(s.Hi[i]))
		if line.T != nil {
			lower.T, upper.T = append(lower.T, line.T[i]), append(upper.T, line.T[i])
		}
	}
	slices.Reverse(upper.X)
	slices.Reverse(upper.Y)
	slices.Reverse(upper.T)
	c.Marks = append(c.Marks, Mark{Form: Area, Name: line.Name, Color: line.Color, Alpha: 0.16,
		X: slices.Concat(lower.X, upper.X), Y: slices.Concat(lower.Y, upper.Y), T: slices.Concat(lower.T, upper.T)}.Thin(c.X, c.Y, MaxDetail))
}

// keepBearings moves the points that were pulled in from far away back onto their direction from the plot.
func (c *cleaner) keepBearings(m Mark, s Series) {
	ux, uy := c.X.Unit(), c.Y.Unit()
	for i, x := range m.X {
		if math.IsNaN(x) || x == s.X[i] && m.Y[i] == s.Y[i] {
			continue
		}
		u, v := ux(s.X[i]), uy(s.Y[i])
		if far := max(math.Abs(u), math.Abs(v)) / margin; far > 1 && Finite(far) {
			m.X[i], m.Y[i] = c.X.At(u/far), c.Y.At(v/far)
		}
	}
}

// markEnd puts a cross where a line ends or last leaves the plot, and returns the line up to there.
func (c *cleaner) markEnd(line Mark) Mark {
	last := len(line.X) - 1
	for last >= 0 && (!c.X.holds(line.X[last]) || !c.Y.holds(line.Y[last])) {
		last--
	}
	if last < 0 {
		return line
	}
	m := line.pick([]int{last})
	if next := last + 1; next < len(line.X) && !math.IsNaN(line.X[next]) {
		ux, uy := c.X.Unit(), c.Y.Unit()
		x, y := ux(m.X[0]), uy(m.Y[0])
		dx, dy := ux(line.X[next])-x, uy(line.Y[next])-y
		t := min(untilBorder(x, dx), untilBorder(y, dy))
		m.X[0], m.Y[0] = c.X.At(x+t*dx), c.Y.At(y+t*dy)
	}
	m.Form, m.Symbol, m.Size, m.Hover, m.Dash = Dots, Cross, 11, false, nil
	c.Marks = append(c.Marks, m)
	end := min(last+2, len(line.X))
	line.X, line.Y, line.T = line.X[:end], line.Y[:end], line.T[:min(end, len(line.T))]
	return line
}

// untilBorder returns how much of the move d keeps u between 0 and 1.
func untilBorder(u, d float64) float64 {
	switch {
	case u+d > 1:
		return (1 - u) / d
	case u+d < 0:
		return -u / d
	}
	return 1
}

func (c *cleaner) points(s Series, m Mark) {
	m.Form, m.Hover, m.Dash = Dots, true, nil
	m.X, m.Y = c.place(s.X, s.Y, !s.Quiet)
	if c.replay {
		m.T = s.T
	}
	var inside []int
	for i := range m.X {
		if c.X.holds(m.X[i]) && c.Y.holds(m.Y[i]) {
			inside = append(inside, i)
		}
	}
	switch {
	case m.Size > 0:
	case len(inside) > 1000:
		m.Size, m.Alpha = 3.5, 0.7*m.Alpha
	case len(inside) > 60:
		m.Size, m.Alpha = 5, 0.8*m.Alpha
	default:
		m.Size = 7
	}
	c.enter(s, m)
	if m = m.pick(inside); len(inside) > maxDots {
		m = m.pick(m.onePerCell(c.X, c.Y, maxDots))
		c.Notes = append(c.Notes, "Thinned where they crowd: "+Count(len(m.X), "point")+" of "+Number(float64(len(inside)), 9)+" are drawn.")
	}
	c.Marks = append(c.Marks, m)
}

// bars draws a histogram's bins, or bars that stand beside those of the plot's other series.
func (c *cleaner) bars(index int, s Series, m Mark) {
	var peers, rank, total int
	for i, other := range c.plot.Series {
		if other.Kind == s.Kind {
			peers, total = peers+1, total+len(other.Y)
			if i < index {
				rank++
			}
		}
	}
	if m.Form, m.Dash = Boxes, nil; s.Kind == Bins && peers > 1 { // outlined, so that each shows through the others
		outline := Mark{Form: Stroke, Name: m.Name, Color: m.Color, Alpha: m.Alpha, Size: 1.5}
		for i, y := range s.Y {
			outline.X, outline.Y = append(outline.X, s.X[i], s.X[i+1]), append(outline.Y, max(y, c.Y.Min), max(y, c.Y.Min))
		}
		outline.X, outline.Y = c.place(outline.X, outline.Y, false)
		c.Marks = append(c.Marks, outline)
		m.Alpha *= 0.22
	}
	base := min(max(0, c.Y.Min), c.Y.Max)
	width := 0.72 / float64(peers)
	for i, y := range s.Y {
		var left, right float64
		var tip string
		if s.Kind == Bins {
			left, right = s.X[i], s.X[i+1]
			tip = Number(left, 3) + " to " + Number(right, 3)
			if y == 0 || !drawable(left, c.X.Log) {
				continue
			}
		} else {
			left = s.X[i] - 0.36 + float64(rank)*width
			right, tip = left+0.94*width, s.Labels[i]
		}
		top := base
		if _, py := c.place([]float64{c.X.Min}, []float64{y}, true); !math.IsNaN(py[0]) {
			top = min(max(y, c.Y.Min), c.Y.Max)
		}
		m.X = append(m.X, min(max(left, c.X.Min), c.X.Max), min(max(right, c.X.Min), c.X.Max))
		m.Y, m.Texts = append(m.Y, base, top), append(m.Texts, tip+": "+Number(y, 4))
		if up := 1.0; s.Kind == Bars && total <= 12 {
			if top < base {
				up = -1
			}
			c.text((left+right)/2, top, Number(y, 3), Ink, 0, up)
		}
	}
	c.enter(s, m)
	c.Marks = append(c.Marks, m)
}

// arrows keeps every arrow for a replay, which shows one at a time.
func (c *cleaner) arrows(s Series, m Mark) {
	m.Form, m.Size = Darts, cmp.Or(m.Size, 1.8)
	x, y := c.place(s.X, s.Y, false)
	u, v := c.place(s.U, s.V, false)
	for i := range x {
		if c.X.holds(x[i]) && c.Y.holds(y[i]) && !math.IsNaN(u[i]) {
			m.X, m.Y = append(m.X, x[i], u[i]), append(m.Y, y[i], v[i])
			if s.T != nil {
				m.T = append(m.T, s.T[i], s.T[i])
			}
		}
	}
	c.enter(s, m)
	c.Marks = append(c.Marks, m)
}
