package optlab

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optlab-go/optlab/internal/kernel"
)

// A recipe turns raw rows into a net's inputs. It is fitted on the training
// rows, and then applied to them, to held-out rows and to new ones alike.
// Categories are made one-hot before it is applied.
type recipe struct {
	origin          origin // with the training rows' categories
	inputs, outputs int
	fill            []float64 // for a missing input: its mean
	shift, scale    []float64 // x ← (x − shift)·scale; nil for no change
	encoding        Encoding
	target          targetScale
}

func (r *recipe) fit(training *Examples, d Data) error {
	var deviations []float64
	if r.fill = columnMeans(training.X, training.Inputs, func(x float64, _ int) float64 { return x }); d.standardize {
		deviations = columnDeviations(training.X, r.fill)
	}
	if d.standardize && !finite(floats.Sum(r.fill)+floats.Sum(deviations)) {
		return errorf("%s has inputs too large to standardize: divide them by a power of ten", d.name)
	}
	if d.standardize || d.factor != 1 {
		r.shift, r.scale = make([]float64, len(r.fill)), make([]float64, len(r.fill))
		Vector(r.scale).fill(d.factor)
	}
	if d.standardize {
		copy(r.shift, r.fill)
		floats.Div(r.scale, deviations)
		at := 0
		for _, f := range r.origin.Features {
			if n := inputsOf(f); f.Categories != nil {
				clear(r.shift[at : at+n])
				Vector(r.scale[at : at+n]).fill(d.factor)
			}
			at += inputsOf(f)
		}
	}
	if d.scaleTarget && training.Classes == nil {
		r.target.mean = columnMeans(training.Y, training.Targets, func(y float64, _ int) float64 { return y })
		r.target.deviation = columnDeviations(training.Y, r.target.mean)
	}
	if r.outputs = len(r.fill); r.encoding.encode == nil {
		return nil
	}
	width := r.encoding.width(len(r.fill))
	if width*float64(training.Rows) > maxNumbers {
		return errorf("%s turns %d inputs into %.3g features for each of %d rows, past the limit of 2 GiB: use a smaller encoding",
			r.encoding.name, len(r.fill), width, training.Rows)
	}
	r.outputs = int(width)
	return nil
}

// columnMeans averages f over the values that each column has. An empty column gives 0.
func columnMeans(rows []float64, width int, f func(x float64, j int) float64) []float64 {
	sums, counts := make([]float64, width), make([]float64, width)
	for row := range slices.Chunk(rows, width) {
		for j, x := range row {
			if !math.IsNaN(x) {
				sums[j] += f(x, j)
				counts[j]++
			}
		}
	}
	for j := range sums {
		sums[j] /= max(counts[j], 1)
	}
	return sums
}

// columnDeviations returns each column's standard deviation, or 1 if it is constant.
func columnDeviations(rows, means []float64) []float64 {
	deviations := columnMeans(rows, len(means), func(x float64, j int) float64 { return (x - means[j]) * (x - means[j]) })
	for j, variance := range deviations {
		if deviations[j] = math.Sqrt(variance); !(deviations[j] > 1e-12*math.Abs(means[j])) {
			deviations[j] = 1
		}
	}
	return deviations
}

// apply prepares rows. It changes x only if it is owned, and copies it only if it must.
func (r recipe) apply(x []float64, owned bool) ([]float64, error) {
	width := len(r.fill)
	if r.scale != nil || floats.HasNaN(x) {
		if !owned {
			x = append(kernel.NewTable(len(x))[:0], x...)
		}
		for row := range slices.Chunk(x, width) {
			for j := range row {
				if math.IsNaN(row[j]) {
					row[j] = r.fill[j]
				}
				if r.scale != nil {
					row[j] = (row[j] - r.shift[j]) * r.scale[j]
				}
			}
		}
	}
	if r.encoding.encode == nil {
		return x, nil
	}
	y := make([]float64, len(x)/width*r.outputs)
	for i := range len(x) / width {
		row, features := x[i*width:(i+1)*width], y[i*r.outputs:(i+1)*r.outputs]
		if r.encoding.encode(features, row); !finite(Vector(features).Norm()) {
			return nil, errorf("%s cannot encode row %d, counting from 0, which is %v: %s", r.encoding.name, i, row, r.encoding.remedy)
		}
	}
	return y, nil
}

// A targetScale standardizes targets. The zero value leaves them as they are.
type targetScale struct{ mean, deviation []float64 }

func (t targetScale) apply(y []float64) []float64 {
	if t.mean == nil {
		return y
	}
	scaled := make([]float64, len(y))
	for i := range y {
		scaled[i] = (y[i] - t.mean[i%len(t.mean)]) / t.deviation[i%len(t.mean)]
	}
	return scaled
}

func (t targetScale) undo(y []float64) {
	for i := 0; i < len(y) && t.mean != nil; i++ {
		y[i] = y[i]*t.deviation[i%len(t.mean)] + t.mean[i%len(t.mean)]
	}
}
