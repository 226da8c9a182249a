package chart

import (
	"fmt"
	"math"
	"slices"
)

const (
	levels     = 11
	traceError = 0.0012
)

// contour shades the sets where the field is below each of a rising series of
// levels. The tints add up, so the lowest ground is darkest.
func (c *cleaner) contour(s Series) {
	key := ""
	if s.Grid > 60 { // frames mostly show the same surface, and a sparse sample tells at a small share of the cost
		key = fmt.Sprint(s.Name, s.Grid, c.X, c.Y, c.sample(s.Field, 13))
	}
	if key == "" || c.contours[key] == nil {
		c.contours[key] = nil
		for _, z := range c.sample(s.Field, s.Grid) {
			c.contours[key] = c.terraces(z, s.Grid)
		}
	}
	c.Marks = append(c.Marks, c.contours[key]...)
}

func (c *cleaner) terraces(z []float64, n int) (marks []Mark) {
	sorted := slices.DeleteFunc(slices.Clone(z), func(v float64) bool { return !(math.Abs(v) <= largest) })
	if len(sorted) == 0 {
		return nil
	}
	slices.Sort(sorted)
	z, n = smooth(z, n, sorted[0], sorted[len(sorted)-1])
	last := sorted[0]
	for l := range levels {
		// Levels that enclose these shares of the plot are evenly spaced around a bowl.
		share := math.Pow((float64(l)+1.3)/(levels+0.8), 2)
		if level := sorted[int(share*float64(len(sorted)-1))]; level > last {
			marks, last = append(marks, c.below(z, n, level, Mark{Color: Terrain, Alpha: 0.03, Size: 0.6})), level
		}
	}
	return marks
}

// regions tints where each surface is above 0, in the palette's order, and more deeply where it nears 1.
func (c *cleaner) regions(s Series) {
	for i, z := range c.sample(s.Field, s.Grid) {
		for j := range z {
			z[j] = -z[j]
		}
		z, n := smooth(z, s.Grid, -largest, largest)
		tint := Mark{Color: Palette[i%len(Palette)], Alpha: 0.07}
		outlined := tint
		outlined.Size = 1.2
		c.Marks = append(c.Marks, c.below(z, n, 0, outlined), c.below(z, n, -0.4, tint), c.below(z, n, -0.8, tint))
	}
}

// sample evaluates a field on an n by n grid over the plot.
func (c *cleaner) sample(f Field, n int) [][]float64 {
	xs, ys := make([]float64, n), make([]float64, n)
	for i := range n {
		xs[i], ys[i] = c.X.At(float64(i)/float64(n-1)), c.Y.At(float64(i)/float64(n-1))
	}
	surfaces, err := f(xs, ys)
	if err != nil {
		c.err = err
		return nil
	}
	return surfaces
}

// smooth returns the grid with its values between lo and hi, NaN counting as high, and refined if it is coarse.
func smooth(z []float64, n int, lo, hi float64) ([]float64, int) {
	for i, v := range z {
		if z[i] = min(max(v, lo), hi); math.IsNaN(v) {
			z[i] = hi
		}
	}
	for ; n <= 60; n = 2*n - 1 {
		z = doubled(doubled(z, n, n), n, 2*n-1)
	}
	return z, n
}

// below returns m as the area where z is below the level.
func (c *cleaner) below(z []float64, n int, level float64, m Mark) Mark {
	m.Form, m.Path = Area, true
	for _, ring := range rings(z, n, level) {
		for _, p := range simplified(ring) {
			m.X, m.Y = append(m.X, c.X.At(p[0])), append(m.Y, c.Y.At(p[1]))
		}
		m.X, m.Y = append(m.X, math.NaN()), append(m.Y, math.NaN())
	}
	return m
}

// doubled puts a cubic's midpoint between neighbours in each row, and returns the transpose.
func doubled(z []float64, width, height int) []float64 {
	out := make([]float64, (2*width-1)*height)
	for row := range height {
		v := z[row*width:][:width]
		for i := range v {
			out[2*i*height+row] = v[i]
			switch {
			case i > 0 && i < width-2:
				out[(2*i+1)*height+row] = (9*(v[i]+v[i+1]) - v[i-1] - v[i+2]) / 16
			case i < width-1:
				out[(2*i+1)*height+row] = (v[i] + v[i+1]) / 2
			}
		}
	}
	return out
}

// rings returns the outlines of the set z < level on the unit square, by
// marching squares. All beyond the grid counts as high, so every outline
// closes, and each keeps the set on one side, so holes fill correctly.
func rings(z []float64, n int, level float64) [][][2]float64 {
	type node struct{ col, row int }
	onGrid := func(p node) bool { return p.col >= 0 && p.col < n && p.row >= 0 && p.row < n }
	low := func(p node) bool { return onGrid(p) && z[p.row*n+p.col] < level }
	seen := make([]bool, n*n) // low nodes whose crossing to the left has been passed
	var all [][][2]float64
	for i := range z {
		first := node{i % n, i / n}
		if seen[i] || z[i] >= level || low(node{first.col - 1, first.row}) {
			continue
		}
		// Walk from crossing to crossing. Each lies between the low node in and its high neighbour in+d.
		var ring [][2]float64
		for in, d := first, (node{-1, 0}); ring == nil || in != first || d != (node{-1, 0}); {
			at, t := in.row*n+in.col, 1.0 // beyond the border, where the outline is not seen
			if onGrid(node{in.col + d.col, in.row + d.row}) {
				t = (level - z[at]) / (z[at+d.row*n+d.col] - z[at])
			}
			ring = append(ring, [2]float64{(float64(in.col) + t*float64(d.col)) / float64(n-1), (float64(in.row) + t*float64(d.row)) / float64(n-1)})
			seen[at] = seen[at] || d == node{-1, 0}
			ahead := node{-d.row, d.col}
			next := node{in.col + ahead.col, in.row + ahead.row}
			switch diagonal := (node{next.col + d.col, next.row + d.row}); {
			case low(diagonal):
				in, d = diagonal, node{-ahead.col, -ahead.row}
			case low(next):
				in = next
			default:
				d = ahead
			}
		}
		all = append(all, ring)
	}
	return all
}

// simplified drops the points of a line that change it by less than traceError (Douglas and Peucker).
func simplified(line [][2]float64) [][2]float64 {
	if len(line) < 3 {
		return line
	}
	a, b := line[0], line[len(line)-1]
	dx, dy := b[0]-a[0], b[1]-a[1]
	worst, at := traceError*traceError, 0
	for i, p := range line {
		t := min(max(((p[0]-a[0])*dx+(p[1]-a[1])*dy)/(dx*dx+dy*dy+smallest), 0), 1)
		ex, ey := p[0]-a[0]-t*dx, p[1]-a[1]-t*dy
		if off := ex*ex + ey*ey; off > worst {
			worst, at = off, i
		}
	}
	if at == 0 {
		return [][2]float64{a, b}
	}
	return slices.Concat(simplified(line[:at+1]), simplified(line[at:])[1:])
}
