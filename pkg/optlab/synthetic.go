package optlab

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/optlab-go/optlab/internal/kernel"
)

// Synthetic makes rows of your own. The function fills x, the inputs of row i,
// and returns its target. All seeds of an experiment share the rows; [Data.Redraw] gives others.
func Synthetic(name string, rows, inputs int, row func(x []float64, i int, rng *rand.Rand) float64) Data {
	return newData(name, func(draw int) (*Examples, error) {
		x, y, rng := kernel.NewTable(rows*inputs), make([]float64, rows), newRand("data", draw)
		for i := range y {
			y[i] = row(x[i*inputs:(i+1)*inputs:(i+1)*inputs], i, rng)
		}
		return newExamples(name, rows, x, y)
	}, checkSize(name, rows, inputs), given(row != nil, "Synthetic", "the function"))
}

// Sine is y = sin 3x at evenly spaced points of [−1, 1].
func Sine(rows int) Data {
	return Synthetic("sin 3x", rows, 1, func(x []float64, i int, _ *rand.Rand) float64 {
		x[0] = -1 + 2*float64(i)/float64(max(rows-1, 1))
		return math.Sin(3 * x[0])
	})
}

// Regression has inputs x ~ N(0, I) and the target Σxⱼ + noise·N(0, 1).
func Regression(rows, inputs int, noise float64) Data {
	return Synthetic("regression data", rows, inputs, func(x []float64, _ int, rng *rand.Rand) float64 {
		y := noise * rng.NormFloat64()
		for j := range x {
			x[j] = rng.NormFloat64()
			y += x[j]
		}
		return y
	}).changed(nonNegative("Regression", "noise", noise))
}

// SparseFeatures has inputs of ±1, some always present and the rest present
// only with probability p, and the target Σxⱼ + 0.1·N(0, 1).
func SparseFeatures(rows, always, rare int, p float64) Data {
	return Synthetic("sparse features", rows, always+rare, func(x []float64, _ int, rng *rand.Rand) float64 {
		y := 0.1 * rng.NormFloat64()
		for j := range x {
			if j < always || rng.Float64() < p {
				x[j] = float64(2*rng.IntN(2) - 1)
			}
			y += x[j]
		}
		return y
	}).changed(need(p >= 0 && p <= 1, "SparseFeatures", "p", p, "0 <= p <= 1")).
		changed(need(min(always, rare) >= 0, "SparseFeatures", "a count", min(always, rare), "0 or more"))
}

// Blobs has one Gaussian cloud for each class, with its centre on the unit circle.
func Blobs(rows, classes int, noise float64) Data {
	return planar("Blobs", rows, classes, noise, func(class int, _ float64) (x, y float64) {
		y, x = math.Sincos(2 * math.Pi * float64(class) / float64(classes))
		return x, y
	})
}

// Moons has two classes, on half circles that hook into each other.
func Moons(rows int, noise float64) Data {
	return planar("Moons", rows, 2, noise, func(class int, along float64) (x, y float64) {
		sin, cos := math.Sincos(math.Pi * along)
		side := float64(1 - 2*class)
		return side * (cos - 0.5), side * (sin - 0.25)
	})
}

// Spirals has one arm for each class, which winds one and a quarter times round the origin.
func Spirals(rows, classes int, noise float64) Data {
	return planar("Spirals", rows, classes, noise, func(class int, along float64) (x, y float64) {
		sin, cos := math.Sincos(2 * math.Pi * (1.25*along + float64(class)/float64(classes)))
		return (0.2 + 1.8*along) * cos, (0.2 + 1.8*along) * sin
	})
}

// planar scatters the classes, in turn, about curves in the plane.
func planar(where string, rows, classes int, noise float64, curve func(class int, along float64) (x, y float64)) Data {
	return Synthetic(strings.ToLower(where), rows, 2, func(x []float64, i int, rng *rand.Rand) float64 {
		x[0], x[1] = curve(i%classes, rng.Float64())
		x[0], x[1] = x[0]+noise*rng.NormFloat64(), x[1]+noise*rng.NormFloat64()
		return float64(i % classes)
	}).Classes().changed(nonNegative(where, "noise", noise)).
		changed(need(classes >= 2 && classes <= rows, where, "the number of classes", classes, "from 2 to the number of rows"))
}

// MemoryTask has sequences whose first value, ±1, is the class. The other steps
// are noise·N(0, 1), so a net must carry the first to the end. See [Net.LSTM].
func MemoryTask(rows, steps int, noise float64) Data {
	return Synthetic("the memory task", rows, steps, func(x []float64, i int, rng *rand.Rand) float64 {
		for t := range x {
			x[t] = noise * rng.NormFloat64()
		}
		x[0] = float64(2*(i%2) - 1)
		return x[0]
	}).Classes().changed(nonNegative("MemoryTask", "noise", noise))
}
