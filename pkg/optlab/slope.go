package optlab

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Slope is a straight line fitted on log-log axes: y ≈ Scale·x^Value. Every
// number in it is NaN if there were not two points to fit, or one was not finite.
type Slope struct {
	Value     float64
	Scale     float64
	Low, High float64 // a 95% interval for Value, by resampling the seeds; with one seed, both are Value

	// Geometric says that y ≈ c·Factor^x fits clearly better. Then there is no
	// true slope: Value depends on the window.
	Geometric bool
	Factor    float64
}

func (s Slope) String() string {
	switch {
	case s.Geometric:
		return fmt.Sprintf("geometric, ×%.6g a step", s.Factor)
	case s.High-s.Low >= 0.005:
		return fmt.Sprintf("%.2f (%.2f to %.2f)", s.Value, s.Low, s.High)
	}
	return fmt.Sprintf("%.2f", s.Value)
}

// FitSlope fits ln y to ln x by least squares. Points with x or y not above 0 are left out.
func FitSlope(x, y []float64) Slope {
	var xs, logX, logY []float64
	for i := range min(len(x), len(y)) {
		if x[i] > 0 && !(y[i] <= 0) {
			xs, logX, logY = append(xs, x[i]), append(logX, math.Log(x[i])), append(logY, math.Log(y[i]))
		}
	}
	if nan := math.NaN(); len(xs) < 2 || len(x) != len(y) {
		return Slope{Value: nan, Scale: nan, Low: nan, High: nan, Factor: nan}
	}
	a, power := stat.LinearRegression(logX, logY, nil, false)
	b, growth := stat.LinearRegression(xs, logY, nil, false)
	powerMisfit, geometricMisfit := 1-stat.RSquared(logX, logY, nil, a, power), 1-stat.RSquared(xs, logY, nil, b, growth)
	return Slope{
		Value: power, Scale: math.Exp(a), Low: power, High: power, Factor: math.Exp(growth),
		Geometric: len(xs) >= 4 && geometricMisfit < min(powerMisfit/4, 0.05) && math.Abs(logY[0]-logY[len(xs)-1]) > 1,
	}
}

// roundingFloor is where the excess of a problem with numbers near 1 is mostly rounding error.
const roundingFloor = 1e-25

// Slope fits the mean of q over the seeds to the step k, for from ≤ k ≤ to. It
// uses ten recorded steps a decade, so that each decade weighs the same, and
// leaves out values below 1e-25.
func (g Group) Slope(q Quantity, from, to int) Slope {
	k, rows := g.aligned(q)
	rows = slices.DeleteFunc(rows, func(row []float64) bool { return len(row) < len(k) })
	columns := tenADecade(k, from, to)
	x, mean := make([]float64, len(columns)), make([]float64, len(columns))
	fit := func(pick func(i int) int) Slope {
		clear(mean)
		for i := range rows {
			row := rows[pick(i)]
			for j, column := range columns {
				x[j], mean[j] = float64(k[column]), mean[j]+row[column]/float64(len(rows))
			}
		}
		for j := range mean {
			if mean[j] < roundingFloor {
				mean[j] = 0
			}
		}
		return FitSlope(x, mean)
	}
	slope := fit(func(i int) int { return i })
	if len(rows) > 1 {
		rng, resampled := newRand("bootstrap", 0), make(Sample, 200)
		for i := range resampled {
			resampled[i] = fit(func(int) int { return rng.IntN(len(rows)) }).Value
		}
		slope.Low, slope.High = resampled.Quantile(0.025), resampled.Quantile(0.975)
	}
	return slope
}

// tenADecade returns the positions in k of the first step at or after each of from·10^(i/10), up to to.
func tenADecade(k []int, from, to int) []int {
	var columns []int
	for i := 0.0; ; i++ {
		target := math.Round(float64(max(from, 1)) * math.Pow(10, i/10))
		column, _ := slices.BinarySearch(k, int(target))
		if column == len(k) || k[column] > to {
			return slices.Compact(columns)
		}
		columns = append(columns, column)
	}
}
