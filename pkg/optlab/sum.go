package optlab

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/optlab-go/optlab/internal/kernel"
)

// Sum is the mean of so many terms, (1/m) Σ fᵢ(y). The function returns term i
// at y and writes its gradient to grad, which arrives as zeros. Give the
// starting point with [Function.From].
func Sum(name string, terms int, term func(grad, y []float64, i int) float64) Function {
	return newFunction(name, func(f Function) (*objective, error) {
		return termwise(len(f.from), terms, term), nil
	}, atLeastOne("Sum", "terms", terms), given(term != nil, "Sum", "the function"))
}

// Expectation is E F(y, w). The function draws one sample w from rng, returns
// F(y, w) and writes its gradient to grad, which arrives as zeros. Give the
// starting point with [Function.From], and the exact value with [Function.Mean].
func Expectation(name string, sample func(grad, y []float64, rng *rand.Rand) float64) Function {
	return newFunction(name, func(f Function) (*objective, error) {
		source, salt := rand.NewPCG(0, 0), newRand("samples", 0).Uint64()
		rng := rand.New(source)
		return termwise(len(f.from), 0, func(grad, y []float64, i int) float64 {
			seed := kernel.SplitMix(uint64(i) ^ salt)
			source.Seed(seed.Next(), seed.Next())
			return sample(grad, y, rng)
		}), nil
	}, given(sample != nil, "Expectation", "the function"))
}

// FuncGrad is a single function, which also writes its gradient to grad. Give
// the starting point with [Function.From].
func FuncGrad(name string, f func(grad, y []float64) float64) Function {
	return Sum(name, 1, func(grad, y []float64, _ int) float64 { return f(grad, y) }).
		check(given(f != nil, "FuncGrad", "the function"))
}

// Func is a single function, whose gradient comes from central differences, good
// to about ten digits. Give the starting point with [Function.From].
func Func(name string, f func(y []float64) float64) Function {
	return newFunction(name, func(fn Function) (*objective, error) {
		return differenced(len(fn.from), 1, 1, func(y []float64, _ []int) float64 { return f(y) }), nil
	}, given(f != nil, "Func", "the function"))
}

// Curve fits the parameters b of a model to the points (x, y) by least squares,
// one term a point. Give the first guess with [Function.From].
func Curve(name string, x, y []float64, model func(b []float64, x float64) float64) Function {
	x, y = slices.Clone(x), slices.Clone(y)
	return newFunction(name, func(f Function) (*objective, error) {
		o := differenced(len(f.from), len(x), 1e-3, func(b []float64, batch []int) float64 {
			sum := 0.0
			for _, i := range batch {
				r := model(b, x[i]) - y[i]
				sum += r * r / 2
			}
			return sum / float64(len(batch))
		})
		o.residualCount, o.residuals = len(x), func(r, b []float64) {
			for i := range r {
				r[i] = model(b, x[i]) - y[i]
			}
		}
		return o, nil
	},
		given(model != nil, "Curve", "model"), atLeastOne("Curve", "the number of points", len(x)),
		need(len(y) == len(x), "Curve", "the length of y", len(y), "the length of x"),
		allFinite("Curve", "x", x), allFinite("Curve", "y", y))
}

// termwise averages a function that handles one term at a time.
func termwise(dim, terms int, term func(grad, y []float64, i int) float64) *objective {
	one := make([]float64, dim)
	return &objective{
		info: Info{Dim: dim, Terms: terms},
		evaluator: evalFunc(func(grad, y []float64, batch []int) float64 {
			if len(batch) == 1 && grad != nil {
				clear(grad)
				return term(grad, y, batch[0])
			}
			sum := 0.0
			clear(grad)
			for _, i := range batch {
				clear(one)
				sum += term(one, y, i)
				for j := range grad {
					grad[j] += one[j]
				}
			}
			for j := range grad {
				grad[j] /= float64(len(batch))
			}
			return sum / float64(len(batch))
		}),
	}
}

// differenced finds the gradient of a loss by central differences. Each step is
// relative to its parameter, or to the scale if that is larger.
func differenced(dim, terms int, scale float64, loss func(y []float64, batch []int) float64) *objective {
	moved := make([]float64, dim)
	return &objective{
		info: Info{Dim: dim, Terms: terms},
		evaluator: evalFunc(func(grad, y []float64, batch []int) float64 {
			copy(moved, y)
			for j := range grad {
				h := 6e-6 * max(math.Abs(y[j]), scale) // the cube root of the rounding error
				moved[j] = y[j] + h
				above := loss(moved, batch)
				moved[j] = y[j] - h
				grad[j] = (above - loss(moved, batch)) / (y[j] + h - moved[j])
				moved[j] = y[j]
			}
			return loss(y, batch)
		}),
	}
}
