package optlab

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A recipe turns raw rows into a net's inputs. It is fitted on the training
// rows, and then applied to them, to held-out rows and to new ones alike.
type recipe struct {
	inputs, outputs int
	fill            []float64 // for a missing input: its mean
	shift, scale    []float64 // x ← (x − shift)·scale; nil for no change
	encoding        Encoding
}

func fitRecipe(training *Examples, d Data) (recipe, error) {
	r := recipe{inputs: training.Inputs, outputs: training.Inputs, encoding: d.encoding}
	r.fill = columnMeans(training, func(x float64, _ int) float64 { return x })
	if d.standardize || d.factor != 1 {
		r.shift, r.scale = make([]float64, r.inputs), make([]float64, r.inputs)
		Vector(r.scale).fill(d.factor)
	}
	if d.standardize {
		copy(r.shift, r.fill)
		for j, variance := range columnMeans(training, func(x float64, j int) float64 { return (x - r.fill[j]) * (x - r.fill[j]) }) {
			if sd := math.Sqrt(variance); sd > 1e-12*math.Abs(r.fill[j]) { // a constant input keeps its scale
				r.scale[j] /= sd
			}
		}
	}
	if r.encoding.encode == nil {
		return r, nil
	}
	width := r.encoding.width(r.inputs)
	if width*float64(training.Rows) > maxNumbers {
		return r, errorf("%s turns %d inputs into %.3g features for each of %d rows, past the limit of 2 GiB: use a smaller encoding",
			r.encoding.name, r.inputs, width, training.Rows)
	}
	r.outputs = int(width)
	return r, nil
}

// columnMeans averages f over the values that each column has. An empty column gives 0.
func columnMeans(e *Examples, f func(x float64, j int) float64) []float64 {
	sums, counts := make([]float64, e.Inputs), make([]float64, e.Inputs)
	for row := range slices.Chunk(e.X, e.Inputs) {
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

// apply prepares rows. It changes x only if it is owned, and copies it only if it must.
func (r recipe) apply(x []float64, owned bool) ([]float64, error) {
	if r.scale != nil || floats.HasNaN(x) {
		if !owned {
			x = slices.Clone(x)
		}
		for row := range slices.Chunk(x, r.inputs) {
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
	y := make([]float64, len(x)/r.inputs*r.outputs)
	for i := range len(x) / r.inputs {
		row, features := x[i*r.inputs:(i+1)*r.inputs], y[i*r.outputs:(i+1)*r.outputs]
		if r.encoding.encode(features, row); !finite(Vector(features).Norm()) {
			return nil, errorf("%s cannot encode row %d, counting from 0, which is %v: %s", r.encoding.name, i, row, r.encoding.remedy)
		}
	}
	return y, nil
}
