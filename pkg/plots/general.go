package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/chart"
)

// A Number is any type whose slices can be drawn, such as the []int of a run's steps.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// floats copies values, so that a chart does not change with the caller's slice.
func floats[T Number](values []T) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = float64(v)
	}
	return out
}

func indices(n int) []float64 {
	out := make([]float64, n)
	for i := range out {
		out[i] = float64(i)
	}
	return out
}

// label writes a value as a reader would.
func label(v any) string {
	switch v := v.(type) {
	case float64:
		if short := chart.Number(v, 5); short == chart.Number(v, 12) { // a chosen value, such as 0.9999, stays whole
			return short
		}
		return chart.Number(v, 3)
	case float32:
		return chart.Number(float64(v), 3)
	case int:
		return chart.Number(float64(v), 17)
	}
	return fmt.Sprint(v)
}

func labels[T any](values []T) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = label(v)
	}
	return out
}

// Lines joins the points x, y in order. The name goes in the legend, and may be
// empty. A NaN leaves a gap. Use [Chart.Add] for more lines.
func Lines[X, Y Number](name string, x []X, y []Y) Chart {
	return xy("Lines", chart.Series{Kind: chart.Line, Name: name, X: floats(x), Y: floats(y)})
}

// Series is [Lines] against 0, 1, 2…
func Series[Y Number](name string, y []Y) Chart { return Lines(name, indices(len(y)), y) }

// Band is [Lines] with the range from low to high shaded around it.
func Band[X Number](name string, x []X, y, low, high []float64) Chart {
	return xy("Band", chart.Series{Kind: chart.Line, Name: name, X: floats(x), Y: floats(y), Lo: floats(low), Hi: floats(high)}).
		check(len(low) == len(y) && len(high) == len(y), "Band: %q has %d lows and %d highs, want %d like y", name, len(low), len(high), len(y))
}

// Scatter draws a dot at each x, y.
func Scatter[X, Y Number](name string, x []X, y []Y) Chart {
	return xy("Scatter", chart.Series{Kind: chart.Points, Name: name, X: floats(x), Y: floats(y)})
}

// Trail draws a path of your own through the plane, which [Chart.Replay] can play a point at a time.
func Trail(name string, points [][]float64) Chart {
	s := chart.Series{Kind: chart.Line, Name: name, T: indices(len(points)), Path: true}
	for i, p := range points {
		if len(p) != 2 {
			return failed("Trail: point %d of %q has %d coordinates, want 2", i, name, len(p))
		}
		s.X, s.Y = append(s.X, p[0]), append(s.Y, p[1])
	}
	s.Dots = len(points) <= 60
	return xy("Trail", s)
}

// Arrow draws an arrow from x, y to x + dx, y + dy.
func Arrow(name string, x, y, dx, dy float64) Chart {
	u, v := x+dx, y+dy
	return newChart(chart.Plot{}, fixed(chart.Series{Kind: chart.Arrows, Name: name, X: []float64{x}, Y: []float64{y}, U: []float64{u}, V: []float64{v}}))
}

func xy(where string, s chart.Series) Chart {
	return newChart(chart.Plot{}, func(p *plot) error {
		s := s
		if p.fit != nil {
			s.Detail = slopeText(chart.Slope(s.X, s.Y, p.fit[0], p.fit[1]))
		}
		p.add(s)
		return nil
	}).check(len(s.X) == len(s.Y), "%s: %q has %d values of x and %d of y, want as many of each", where, s.Name, len(s.X), len(s.Y))
}

func slopeText(slope float64) string {
	if math.IsNaN(slope) {
		return "no slope"
	}
	return "slope " + strings.Replace(fmt.Sprintf("%.2f", slope), "-", "−", 1)
}

// Function draws f between lo and hi, from 400 samples that are evenly spaced on the axis.
func Function(name string, lo, hi float64, f func(x float64) float64) Chart {
	return newChart(chart.Plot{}, func(p *plot) error {
		s := chart.Series{Kind: chart.Line, Name: name, X: spaced(lo, hi, 400, p.X.Log)}
		for _, x := range s.X {
			s.Y = append(s.Y, f(x))
		}
		p.add(s)
		return nil
	}).checkRange("Function", lo, hi).check(f != nil, "Function: %q has no function", name)
}

// spaced returns n values from lo to hi, evenly spaced on a linear or a logarithmic axis.
func spaced(lo, hi float64, n int, log bool) []float64 {
	axis, out := chart.Axis{Min: lo, Max: hi, Log: log && lo > 0}, make([]float64, n)
	for i := range out {
		out[i] = axis.At(float64(i) / float64(n-1))
	}
	out[0], out[n-1] = lo, hi
	return out
}

// Contours draws the level lines of f over a rectangle, darker where it is lower.
// They spread to fill the plot if other series widen it.
func Contours(xLo, xHi, yLo, yHi float64, f func(x, y float64) float64) Chart {
	return newChart(chart.Plot{}, fixed(chart.Series{Kind: chart.Contours, X: []float64{xLo, xHi}, Y: []float64{yLo, yHi}, Field: sampled(f), Grid: fineGrid})).
		checkRange("Contours", xLo, xHi).checkRange("Contours", yLo, yHi).check(f != nil, "Contours: the function is nil")
}

func sampled(f func(x, y float64) float64) chart.Field {
	return func(xs, ys []float64) ([][]float64, error) {
		z := make([]float64, 0, len(xs)*len(ys))
		for _, y := range ys {
			for _, x := range xs {
				z = append(z, f(x, y))
			}
		}
		return [][]float64{z}, nil
	}
}

// fineGrid is the number of samples along each side of a surface that is cheap to evaluate.
const fineGrid = 160

// Bars draws a bar for each label. Labels may be text or numbers. Bars that are
// added stand beside these, matched by label.
func Bars[L any, Y Number](name string, categories []L, values []Y) Chart {
	names, heights := labels(categories), floats(values)
	return newChart(chart.Plot{}, func(p *plot) error {
		p.add(chart.Series{Kind: chart.Bars, Name: name, X: places(&p.X, names), Y: heights, Labels: names})
		return nil
	}).check(len(names) == len(heights), "Bars: %q has %d labels and %d values, want as many of each", name, len(names), len(heights))
}

// places returns where each name lies on an axis of categories, adding those that it lacks.
func places(s *chart.Scale, names []string) []float64 {
	free := map[string][]int{} // a repeated name takes a new place each time
	for i, name := range s.Names {
		free[name] = append(free[name], i)
	}
	s.Names = slices.Clip(s.Names)
	at := make([]float64, len(names))
	for i, name := range names {
		if known := free[name]; len(known) > 0 {
			at[i], free[name] = float64(known[0]), known[1:]
		} else {
			at[i], s.Names = float64(len(s.Names)), append(s.Names, name)
		}
	}
	return at
}

// Histogram counts values in equal bins, or bins of equal ratio after [Chart.LogX].
// Histograms that are added use the same bins.
func Histogram[T Number](name string, values []T) Chart {
	return newChart(chart.Plot{Y: chart.Scale{Label: "count"}}, fixed(chart.Series{Kind: chart.Bins, Name: name, Z: floats(values)}))
}

// bin counts the values of the plot's histograms, once all of them are known.
func (p *plot) bin() {
	fits := func(v float64) bool { return math.Abs(v) <= 1e300 && (!p.X.Log || v > 0) }
	lo, hi, most, whole := math.Inf(1), math.Inf(-1), 0, !p.X.Log
	for _, s := range p.Series {
		for _, v := range s.Z {
			if s.Kind == chart.Bins && fits(v) {
				lo, hi, most, whole = min(lo, v), max(hi, v), max(most, len(s.Z)), whole && v == math.Trunc(v)
			}
		}
	}
	n := min(max(int(2.5*math.Cbrt(float64(most))), 8), 60)
	switch {
	case p.X.Fixed:
		lo, hi = p.X.Min, p.X.Max
	case most == 0:
		lo, hi = 1, 10
	case whole && hi-lo < 1e6 && math.Abs(hi) < 1e12: // each bin holds as many whole numbers
		width := math.Ceil((hi - lo + 1) / float64(2*n))
		n = int(math.Ceil((hi - lo + 1) / width))
		lo, hi = lo-0.5, lo-0.5+float64(n)*width
	case hi-lo <= 1e-12*math.Abs(hi):
		room := cmp.Or(math.Abs(hi)/2, 1)
		lo, hi, n = lo-room, hi+room, 9
	}
	edges := spaced(lo, hi, n+1, p.X.Log)
	for i, s := range p.Series {
		if s.Kind != chart.Bins {
			continue
		}
		counts, left := make([]float64, n), 0
		for _, v := range s.Z {
			if !fits(v) || v < lo || v > hi {
				left++
				continue
			}
			at, onEdge := slices.BinarySearch(edges, v)
			if !onEdge {
				at--
			}
			counts[min(at, n-1)]++
		}
		if p.Series[i].X, p.Series[i].Y = edges, counts; left > 0 {
			p.note("Not counted: " + chart.Count(left, "value") + " of " + cmp.Or(s.Name, "the histogram") + " with no place on the axis.")
		}
	}
}
