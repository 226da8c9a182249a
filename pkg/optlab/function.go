package optlab

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// A Function describes a cost J(θ) and where to start on it. It is the
// library's [Problem]: every constructor of a problem returns one.
type Function struct {
	name  string
	build func(Function) (*objective, error) // the part that differs from kind to kind

	from    []float64
	edits   []func(theta []float64, rng *rand.Rand)
	minimum *solution // as given by the user
	mean    func(theta []float64) float64
	l2      float64

	axes     int              // of a quadratic
	rotation func() []float64 // its axes as rows; nil for the coordinate axes
	fit      *fitting         // of a model fitted to data
	solved   *lazySolution    // shared by the copies that have the same minimum
	err      error
}

type lazySolution struct {
	once sync.Once
	*solution
}

func newFunction(name string, build func(Function) (*objective, error), errs ...error) Function {
	return Function{name: name, build: build, solved: new(lazySolution), err: cmp.Or(errs...)}
}

// Named sets the name shown in titles and errors.
func (f Function) Named(name string) Function {
	f.name = name
	return f
}

// From sets the starting point. For a function of your own, it also says how
// many parameters there are. A net's go layer by layer: the weights, a row for
// each input, and then the biases.
func (f Function) From(theta ...float64) Function {
	f.from = append([]float64{}, theta...)
	return f.check(allFinite("From", "theta", theta))
}

// Jitter adds a random draw, different for each seed, to the starting point.
func (f Function) Jitter(noise Initializer) Function {
	f.edits = append(slices.Clip(f.edits), func(theta []float64, rng *rand.Rand) {
		draw := make([]float64, len(theta))
		noise.fill(draw, len(theta), 1, rng)
		Vector(theta).Add(1, draw)
	})
	return f.check(noise.validate())
}

// Minimum gives min J, so that runs have an [Excess].
func (f Function) Minimum(value float64) Function {
	f.minimum = &solution{value: value}
	return f.check(need(finite(value), "Minimum", "value", value, "a finite number"))
}

// Mean gives the exact value of an [Expectation]. Without it, the recorded loss is an estimate.
func (f Function) Mean(mean func(theta []float64) float64) Function {
	f.mean = mean
	return f.check(given(mean != nil, "Mean", "the function"))
}

// L2 adds ½λ‖θ‖² to the cost, biases included.
func (f Function) L2(lambda float64) Function {
	f.l2, f.solved = lambda, new(lazySolution)
	return f.check(nonNegative("L2", "lambda", lambda))
}

func (f Function) check(err error) Function {
	f.err = cmp.Or(f.err, err)
	return f
}

// Start implements [Problem].
func (f Function) Start() (Objective, error) {
	if f.build == nil {
		return nil, errorf("the Function is empty: make one with a constructor such as Sum")
	}
	if f.err != nil {
		return nil, f.err
	}
	o, err := f.build(f)
	if err != nil {
		return nil, err
	}
	o.info.Name = cmp.Or(f.name, o.info.Name)
	if f.from != nil && len(f.from) != o.info.Dim {
		return nil, errorf("%s: From has %d numbers, want %d, one for each parameter", o.info.Name, len(f.from), o.info.Dim)
	}
	if o.mean = f.mean; f.mean != nil && o.info.Terms > 0 {
		return nil, errorf("%s: Mean is for an Expectation, and the mean of a sum is already exact: drop it", o.info.Name)
	}
	if f.l2 > 0 {
		penalize(o, f.l2)
	}
	if solve := o.solve; f.minimum != nil {
		o.solve, o.solveCost, o.quadratic = func() *solution { return f.minimum }, 0, false
	} else if solve != nil {
		o.solve = func() *solution {
			f.solved.once.Do(func() { f.solved.solution = solve() })
			return f.solved.solution
		}
	}
	usual := o.init
	o.init = func(theta []float64, rng *rand.Rand) {
		if copy(theta, f.from); f.from == nil && usual != nil {
			usual(theta, rng)
		}
		for _, edit := range f.edits {
			edit(theta, rng)
		}
	}
	return o, nil
}

// penalize adds ½λ‖θ‖² to every form of the objective.
func penalize(o *objective, lambda float64) {
	plain := *o
	penalty := func(theta Vector) float64 { return lambda / 2 * theta.Dot(theta) }
	o.evaluator = evalFunc(func(grad, theta []float64, batch []int) float64 {
		loss := plain.Eval(grad, theta, batch)
		if grad != nil {
			Vector(grad).Add(lambda, theta)
		}
		return loss + penalty(theta)
	})
	if plain.mean != nil {
		o.mean = func(theta []float64) float64 { return plain.mean(theta) + penalty(theta) }
	}
	if plain.hessian != nil {
		o.hessian = func(h, theta []float64) {
			plain.hessian(h, theta)
			for j := range theta {
				h[j*len(theta)+j] += lambda
			}
		}
	}
	if plain.residuals != nil {
		o.residualCount += o.info.Dim
		o.residuals = func(r, theta []float64) {
			plain.residuals(r[:plain.residualCount], theta)
			for j, x := range theta {
				r[plain.residualCount+j] = math.Sqrt(lambda*float64(plain.info.Terms)) * x
			}
		}
	}
}
