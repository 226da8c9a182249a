package chart

import (
	"image"
	"image/color"
	"math"
	"slices"
)

const (
	maxBoxes    = 625 // a larger heat map is drawn as an image, without tooltips
	maxLabelled = 64  // cells that still have room for their value
	maxPixels   = 160 // along a side of such an image
	shades      = 48
)

// edges returns the borders of the cells with the given centres.
func edges(centres []float64, log bool) []float64 {
	a, n := Axis{Log: log}, len(centres)
	at := func(i int) float64 { return a.warp(centres[i]) }
	if n == 1 {
		return []float64{a.unwarp(at(0) - 0.5), a.unwarp(at(0) + 0.5)}
	}
	out := []float64{a.unwarp(1.5*at(0) - at(1)/2)}
	for i := 1; i < n; i++ {
		out = append(out, a.unwarp(at(i-1)/2+at(i)/2))
	}
	return append(out, a.unwarp(1.5*at(n-1)-at(n-2)/2))
}

// heat colours the cells. A value below the scale, such as the logarithm of a
// zero loss, takes the lowest colour; NaN and labelled cells take none.
func (c *cleaner) heat(s Series) {
	level := make([]float64, len(s.Z)) // from 0 to 1, or NaN
	unit := func(float64) float64 { return math.NaN() }
	if c.Z != nil {
		unit = c.Z.Unit()
	}
	outside := 0
	for i, z := range s.Z {
		switch {
		case math.IsNaN(z) || c.Z == nil || s.Labels != nil && s.Labels[i] != "":
			level[i] = math.NaN()
			continue
		case !drawable(z, c.Z.Log):
			outside++
		}
		level[i] = unit(min(max(z, c.Z.Min), c.Z.Max))
	}
	if outside > 0 {
		c.Notes = append(c.Notes, "Drawn in the nearest colour: "+Count(outside, "value")+" beyond the scale.")
	}
	xs, ys := edges(s.X, c.X.Log), edges(s.Y, c.Y.Log)
	if slices.ContainsFunc(slices.Concat(c.X.tame(xs), c.Y.tame(ys)), math.IsNaN) {
		c.Notes = append(c.Notes, "Not drawn: a heat map with cells that have no place on the axes.")
		return
	}
	if len(s.Z) > maxBoxes {
		c.heatImage(xs, ys, level)
		return
	}
	boxes := Mark{Form: Boxes, Alpha: 1}
	values := Mark{Form: Text, Alpha: 1}
	crosses := Mark{Form: Dots, Symbol: Cross, Color: Grey, Alpha: 1, Size: 9}
	for i, z := range s.Z {
		col, row := i%len(s.X), i/len(s.X)
		if !c.X.holds(s.X[col]) || !c.Y.holds(s.Y[row]) {
			continue
		}
		fill, ink, says := Void, "#fefefe", Number(z, 4)
		switch {
		case math.IsNaN(level[i]):
			crosses.X, crosses.Y = append(crosses.X, s.X[col]), append(crosses.Y, s.Y[row])
			if s.Labels != nil && s.Labels[i] != "" {
				says = s.Labels[i]
				c.enter(Series{Name: says}, crosses)
			}
		case len(s.Z) <= maxLabelled && len(s.X) <= 10:
			if level[i] > 0.6 {
				ink = "#111111"
			}
			values.X, values.Y = append(values.X, s.X[col]), append(values.Y, s.Y[row])
			values.Texts, values.Colors = append(values.Texts, Number(z, 2)), append(values.Colors, ink)
			fallthrough
		default:
			fill = hex(Shade(level[i]))
		}
		boxes.X = append(boxes.X, max(xs[col], c.X.Min), min(xs[col+1], c.X.Max))
		boxes.Y = append(boxes.Y, max(ys[row], c.Y.Min), min(ys[row+1], c.Y.Max))
		boxes.Colors = append(boxes.Colors, fill)
		boxes.Texts = append(boxes.Texts, c.plot.X.says(s.X[col])+", "+c.plot.Y.says(s.Y[row])+": "+says)
	}
	c.Marks = append(c.Marks, boxes, values, crosses)
}

// says names the place v on the scale.
func (s Scale) says(v float64) string {
	value := Number(v, 3)
	if s.Names != nil {
		value = s.Names[int(v)]
	}
	if s.Label == "" {
		return value
	}
	return s.Label + " " + value
}

func (c *cleaner) heatImage(xs, ys, level []float64) {
	colours := color.Palette{color.Transparent}
	for i := range shades {
		colours = append(colours, Shade(float64(i)/(shades-1)))
	}
	columns, rows := len(xs)-1, len(ys)-1
	cell := func(edges []float64, v float64) int {
		i, _ := slices.BinarySearch(edges, v)
		return i - 1
	}
	c.raster(pixels(columns), pixels(rows), colours, func(x, y float64) uint8 {
		col, row := cell(xs, x), cell(ys, y)
		if col < 0 || col >= columns || row < 0 || row >= rows || math.IsNaN(level[row*columns+col]) {
			return 0
		}
		return 1 + uint8(level[row*columns+col]*(shades-1)+0.5)
	})
}

// pixels returns the side of an image that gives n cells the same whole number of pixels each.
func pixels(n int) int { return min(n*max(1, maxPixels/n), 2*maxPixels) }

// raster covers the plot with an image whose pixels are chosen by their centres.
func (c *cleaner) raster(width, height int, colours color.Palette, index func(x, y float64) uint8) {
	img := image.NewPaletted(image.Rect(0, 0, width, height), colours)
	for row := range height {
		y := c.Y.At(1 - (float64(row)+0.5)/float64(height))
		for col := range width {
			img.SetColorIndex(col, row, index(c.X.At((float64(col)+0.5)/float64(width)), y))
		}
	}
	c.Marks = append(c.Marks, Mark{Form: Raster, Alpha: 1, Image: img, X: []float64{c.X.Min, c.X.Max}, Y: []float64{c.Y.Min, c.Y.Max}})
}
