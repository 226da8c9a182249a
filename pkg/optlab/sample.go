package optlab

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Sample is a list of numbers, such as one for each seed. Its statistics are
// NaN if it is empty or holds a NaN.
type Sample []float64

// Sum returns the total.
func (s Sample) Sum() float64 { return floats.Sum(s) }

// Mean returns the average.
func (s Sample) Mean() float64 { return stat.Mean(s, nil) }

// Variance returns the unbiased estimate of the variance.
func (s Sample) Variance() float64 { return stat.Variance(s, nil) }

// Min returns the least value.
func (s Sample) Min() float64 { return s.Quantile(0) }

// Max returns the greatest value.
func (s Sample) Max() float64 { return s.Quantile(1) }

// Median returns the middle value.
func (s Sample) Median() float64 { return s.Quantile(0.5) }

// Quantile returns the value with a share p of the others below it,
// interpolated as NumPy does by default.
func (s Sample) Quantile(p float64) float64 {
	if len(s) == 0 || floats.HasNaN(s) || !(p >= 0 && p <= 1) {
		return math.NaN()
	}
	sorted := slices.Clone(s)
	slices.Sort(sorted)
	below, part := math.Modf(p * float64(len(s)-1))
	if i := int(below); part > 0 {
		return (1-part)*sorted[i] + part*sorted[i+1]
	}
	return sorted[int(below)]
}

// Count returns how many values pass the test.
func (s Sample) Count(test func(x float64) bool) int { return floats.Count(test, s) }

// Map returns f of each value.
func (s Sample) Map(f func(x float64) float64) Sample {
	mapped := make(Sample, len(s))
	for i, x := range s {
		mapped[i] = f(x)
	}
	return mapped
}

// Ints rounds each value, as for [Experiment.RecordAt].
func (s Sample) Ints() []int {
	ints := make([]int, len(s))
	for i, x := range s {
		ints[i] = int(math.Round(x))
	}
	return ints
}

// Draw returns n results of f, such as an estimate from each of n samples.
func Draw(n int, f func() float64) Sample {
	return make(Sample, max(n, 0)).Map(func(float64) float64 { return f() })
}

// LinSpace returns n evenly spaced numbers from first to last.
func LinSpace(first, last float64, n int) Sample {
	if n < 2 {
		return Sample{first}[:max(n, 0)]
	}
	values := floats.Span(make([]float64, n), first, last)
	values[n-1] = last
	return values
}

// LogSpace returns n numbers from first to last, both above 0, each a fixed multiple of the one before.
func LogSpace(first, last float64, n int) Sample {
	values := LinSpace(math.Log10(first), math.Log10(last), n).Map(func(x float64) float64 { return math.Pow(10, x) })
	if n >= 2 {
		values[0], values[n-1] = first, last
	}
	return values
}
