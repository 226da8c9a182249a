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
	c.Marks = append(c.Marks, m.pick(inside).Thin(c.X, c.Y, MaxDetail))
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
