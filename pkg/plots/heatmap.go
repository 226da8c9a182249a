package plots

import (
	"image"
	"image/color"
	"math"
	"reflect"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
)

// HeatMap colours a cell for each x and y, by z[row][column]: z has a row for each
// y. Evenly spaced numbers keep their places, and evenly multiplied ones get a
// logarithmic axis. Any other x or y, such as text, are categories at 0, 1, 2…
// A NaN cell is crossed out. The name labels the colour scale.
func HeatMap[X, Y any](name string, x []X, y []Y, z [][]float64) Chart {
	if len(x) == 0 || len(y) == 0 || len(z) != len(y) {
		return failed("HeatMap: %q has %d values of x, %d of y and %d rows, want a row for each y, and at least one cell", name, len(x), len(y), len(z))
	}
	for i, row := range z {
		if len(row) != len(x) {
			return failed("HeatMap: row %d of %q has %d values, want %d like x", i, name, len(row), len(x))
		}
	}
	return heatMap(name, newSide(x), newSide(y), slices.Concat(z...), nil)
}

// A side is one axis of a heat map.
type side struct {
	at    []float64 // nil for categories
	names []string
	log   bool
}

func newSide[T any](values []T) side {
	s := side{names: labels(values)}
	var at, logs []float64
	for _, v := range values {
		if number := reflect.ValueOf(v); number.CanFloat() || number.CanInt() || number.CanUint() {
			x := number.Convert(reflect.TypeFor[float64]()).Float()
			at, logs = append(at, x), append(logs, math.Log(x))
		}
	}
	if len(at) == len(values) && (even(at) || even(logs)) {
		s.at, s.log = at, !even(at)
	}
	return s
}

// even reports whether values rise in steps that are equal, to the eye.
func even(values []float64) bool {
	n := len(values)
	step := (values[n-1] - values[0]) / float64(n-1)
	for i := 1; i < n; i++ {
		if !(math.Abs(values[i]-values[i-1]-step) < 0.1*step) {
			return false
		}
	}
	return n > 1
}

func (s side) on(scale *chart.Scale) []float64 {
	if s.at == nil {
		return places(scale, s.names)
	}
	return s.at
}

func heatMap(name string, x, y side, z []float64, instead []string) Chart {
	axes := chart.Plot{X: chart.Scale{Log: x.log}, Y: chart.Scale{Log: y.log}, Z: chart.Scale{Label: name}}
	return newChart(axes, func(p *plot) error {
		p.add(chart.Series{Kind: chart.Heat, Name: name, X: x.on(&p.X), Y: y.on(&p.Y), Z: z, Labels: instead})
		return nil
	})
}

const maxImages = 400

// Images draws a grid of grey pictures, each given row by row and width pixels
// wide, such as the digits or a layer's incoming weights. Larger values are
// darker, on one scale for all. If some are negative, they are red and the positive blue.
func Images(width int, images [][]float64, captions ...string) Chart {
	switch {
	case len(images) == 0 || len(images) > maxImages:
		return failed("Images: there are %d images, want 1 to %d", len(images), maxImages)
	case width < 1 || len(images[0]) == 0 || len(images[0])%width != 0:
		return failed("Images: an image of %d values cannot be %d wide", len(images[0]), width)
	case captions != nil && len(captions) != len(images):
		return failed("Images: there are %d captions, want none or %d", len(captions), len(images))
	}
	size, signed := 0.0, false
	for i, pixels := range images {
		if len(pixels) != len(images[0]) {
			return failed("Images: image %d has %d values, want %d like the first", i, len(pixels), len(images[0]))
		}
		for _, v := range pixels {
			if chart.Finite(v) {
				size, signed = max(size, math.Abs(v)), signed || v < 0
			}
		}
	}
	height, gap := len(images[0])/width, 1+width/10
	columns := min(len(images), max(10, int(math.Sqrt(2*float64(len(images))))))
	stepX, stepY, above := width+gap, height+gap, 0
	if captions != nil {
		above = 1 + columns*stepX/40
		stepY += above
	}
	rows := (len(images) + columns - 1) / columns
	img := image.NewPaletted(image.Rect(0, 0, max(columns, 6)*stepX, rows*stepY), inks(signed))
	text := chart.Series{Kind: chart.Labels, Labels: slices.Clone(captions)}
	for i, pixels := range images {
		left, top := i%columns*stepX, i/columns*stepY+above
		for j, v := range pixels {
			if chart.Finite(v) {
				img.SetColorIndex(left+j%width, top+j/width, uint8(1+inkSteps+math.Round(inkSteps*(v/max(size, 1e-300)))))
			}
		}
		text.X, text.Y = append(text.X, float64(left)+float64(width)/2), append(text.Y, float64(img.Rect.Dy()-top))
	}
	w, h := float64(img.Rect.Dx()), float64(img.Rect.Dy())
	picture := chart.Series{Kind: chart.Picture, X: []float64{0, w}, Y: []float64{0, h}, Image: img}
	return newChart(chart.Plot{Bare: true, Equal: true}, fixed(picture, text)).XRange(0, w).YRange(0, h)
}

const inkSteps = 16

// inks returns a transparent colour, then the shades from the most negative value to the most positive.
func inks(signed bool) color.Palette {
	palette := color.Palette{color.Transparent}
	for i := -inkSteps; i <= inkSteps; i++ {
		full := Black
		if signed && i < 0 {
			full = Red
		} else if signed {
			full = Blue
		}
		ink, _ := chart.RGB(string(full))
		mix := func(c uint8) uint8 { return uint8(243 + (int(c)-243)*max(i, -i)/inkSteps) }
		palette = append(palette, color.NRGBA{mix(ink.R), mix(ink.G), mix(ink.B), 255})
	}
	return palette
}
