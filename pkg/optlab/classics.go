package optlab

import (
	"math"
	"math/rand/v2"
)

// Rosenbrock is the curved valley (1 − x)² + 100(y − x²)², from (−1.2, 1). Its minimum is 0, at (1, 1).
func Rosenbrock() Function {
	return classic("Rosenbrock", [2]float64{-1.2, 1}, [2]float64{1, 1}, func(x, y float64) (f, dx, dy float64) {
		gap := y - x*x
		return (1-x)*(1-x) + 100*gap*gap, -2*(1-x) - 400*x*gap, 200 * gap
	})
}

// Valley is the straight valley ½(x²/κ + y²), whose condition number is κ, from
// (−10, 1). Its steepest curvature is 1, so gradient descent needs a rate below 2.
func Valley(kappa float64) Function {
	return Quadratic(1/kappa, 1).From(-10, 1).Named("valley").check(positive("Valley", "kappa", kappa))
}

// Saddle is ½(xy − 1)², the smallest deep linear net, from (−1, 1.01). The origin
// is a saddle, with curvatures ±1, and every point of xy = 1 is a minimum.
func Saddle() Function {
	return classic("saddle", [2]float64{-1, 1.01}, [2]float64{1, 1}, func(x, y float64) (f, dx, dy float64) {
		r := x*y - 1
		return r * r / 2, r * y, r * x
	})
}

// Plateau is 1 − exp(−(x² + y²)/2), from (−3.5, 2): a dip at the origin, in a plain that is nearly flat.
func Plateau() Function {
	return classic("plateau", [2]float64{-3.5, 2}, [2]float64{0, 0}, func(x, y float64) (f, dx, dy float64) {
		below := math.Expm1(-(x*x + y*y) / 2)
		return -below, x * (1 + below), y * (1 + below)
	})
}

// Cliff is the bowl ½((x − 1)² + y²) with a steep rise of 20 at x = 0.7, from
// (−2, 1.5). The minimum lies at the foot of the rise.
func Cliff() Function {
	return classic("cliff", [2]float64{-2, 1.5}, [2]float64{0.5, 0}, func(x, y float64) (f, dx, dy float64) {
		rise := 1 / (1 + math.Exp(-50*(x-0.7)))
		return ((x-1)*(x-1)+y*y)/2 + 20*rise, x - 1 + 1000*rise*(1-rise), y
	})
}

// Wells is (x² − 1)² + (y² − 1)² + 0.3x + 0.15y, from (0.3, 1.8): four minima of
// different heights, the lowest near (−1, −1).
func Wells() Function {
	return classic("four wells", [2]float64{0.3, 1.8}, [2]float64{-1, -1}, func(x, y float64) (f, dx, dy float64) {
		a, b := x*x-1, y*y-1
		return a*a + b*b + 0.3*x + 0.15*y, 4*x*a + 0.3, 4*y*b + 0.15
	})
}

// classic is a function of two variables whose lowest minimum is at or near a known point.
func classic(name string, start, nearMinimum [2]float64, at func(x, y float64) (f, dx, dy float64)) Function {
	return newFunction(name, func(Function) (*objective, error) {
		o := termwise(2, 1, func(grad, p []float64, _ int) (f float64) {
			f, grad[0], grad[1] = at(p[0], p[1])
			return f
		})
		o.init = func(theta []float64, _ *rand.Rand) { copy(theta, start[:]) }
		o.solve = func() *solution { return descendFrom(o, nearMinimum[:]) }
		return o, nil
	})
}
