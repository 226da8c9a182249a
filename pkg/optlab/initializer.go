package optlab

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// An Initializer draws a layer's first weights.
type Initializer struct {
	// draw fills a matrix with a row for each input and a column for each output.
	draw     func(w []float64, in, out int, unit func() float64, rng *rand.Rand)
	gain     float64
	gaussian bool
	count    int // of given values; 0 for any number
	err      error
}

var (
	// Glorot draws from U(±√(6/(m+n))) for m inputs and n outputs, a variance
	// of 2/(m+n) (Glorot and Bengio 2010). It is PyTorch's xavier_uniform_.
	Glorot = withVariance(func(in, out int) float64 { return 2 / float64(in+out) })
	// He draws from U(±√(6/m)) for m inputs, a variance of 2/m, which suits
	// ReLUs (He and others 2015). It is PyTorch's kaiming_uniform_.
	He = withVariance(func(in, _ int) float64 { return 2 / float64(in) })
	// Orthogonal draws a matrix with orthonormal rows or columns, whichever are
	// fewer (Saxe, McClelland and Ganguli 2014).
	Orthogonal = InitFunc(orthogonal)
)

// GlorotBound returns √(6/(m+n)), the bound of [Glorot] for m inputs and n outputs.
func GlorotBound(m, n int) float64 { return math.Sqrt(6 / float64(m+n)) }

// Uniform draws from U(±bound).
func Uniform(bound float64) Initializer {
	return withVariance(func(int, int) float64 { return bound * bound / 3 }).check(nonNegative("Uniform", "bound", bound))
}

// Gaussian draws from N(0, sd²).
func Gaussian(sd float64) Initializer {
	return withVariance(func(int, int) float64 { return sd * sd }).Normal().check(nonNegative("Gaussian", "sd", sd))
}

// WithVariance draws uniformly, with a variance that depends on a layer's numbers of inputs and outputs.
func WithVariance(variance func(in, out int) float64) Initializer {
	return withVariance(variance).check(given(variance != nil, "WithVariance", "the function"))
}

// AllEqual sets every weight to one value.
func AllEqual(value float64) Initializer {
	return InitFunc(func(w []float64, _, _ int, _ *rand.Rand) { Vector(w).fill(value) }).
		check(need(finite(value), "AllEqual", "value", value, "a finite number"))
}

// Given sets a layer's weights to these values, a row for each input: the transpose of PyTorch's matrix.
func Given(values ...float64) Initializer {
	values = slices.Clone(values)
	init := InitFunc(func(w []float64, _, _ int, _ *rand.Rand) { copy(w, values) })
	init.count = len(values)
	return init.check(cmp.Or(atLeastOne("Given", "the number of values", len(values)), allFinite("Given", "values", values)))
}

// InitFunc is your own rule. The weight from input i to output j is w[i*out+j].
func InitFunc(fill func(w []float64, in, out int, rng *rand.Rand)) Initializer {
	draw := func(w []float64, in, out int, _ func() float64, rng *rand.Rand) { fill(w, in, out, rng) }
	return Initializer{draw: draw, gain: 1, err: given(fill != nil, "InitFunc", "the function")}
}

func withVariance(variance func(in, out int) float64) Initializer {
	return Initializer{gain: 1, draw: func(w []float64, in, out int, unit func() float64, _ *rand.Rand) {
		sd := math.Sqrt(variance(in, out))
		for i := range w {
			w[i] = sd * unit()
		}
	}}
}

// Gain multiplies the weights, and so their standard deviation.
func (init Initializer) Gain(gain float64) Initializer {
	init.gain *= gain
	return init.check(nonNegative("Gain", "gain", gain))
}

// Normal turns a uniform draw into a Gaussian one of the same variance.
func (init Initializer) Normal() Initializer {
	init.gaussian = true
	return init
}

// Draw returns the weights of a layer with so many inputs and outputs, a row for each input.
func (init Initializer) Draw(in, out int, rng *rand.Rand) (w Sample, err error) {
	defer catch(&err, "Draw")
	err = cmp.Or(init.validate(), given(rng != nil, "Draw", "rng"),
		need(in >= 1 && out >= 1 && in <= maxDim/out, "Draw", "the size", fmt.Sprintf("%d×%d", in, out), fmt.Sprintf("1 to %d weights", maxDim)))
	if err = cmp.Or(err, init.fits(in*out)); err != nil {
		return nil, err
	}
	w = make(Sample, in*out)
	init.fill(w, in, out, rng)
	return w, nil
}

func (init Initializer) fill(w []float64, in, out int, rng *rand.Rand) {
	unit := rng.NormFloat64
	if !init.gaussian {
		unit = func() float64 { return math.Sqrt(3) * (2*rng.Float64() - 1) }
	}
	init.draw(w, in, out, unit, rng)
	for i := range w {
		w[i] *= init.gain
	}
}

func (init Initializer) check(err error) Initializer {
	init.err = cmp.Or(init.err, err)
	return init
}

func (init Initializer) validate() error {
	return cmp.Or(init.err, need(init.draw != nil, "the Initializer", "its rule", "missing", "one such as Glorot"))
}

func (init Initializer) fits(count int) error {
	return need(init.count == 0 || init.count == count, "Given", "the number of values", init.count, fmt.Sprint(count))
}

// orthogonal applies Gram-Schmidt to Gaussian vectors.
func orthogonal(w []float64, in, out int, rng *rand.Rand) {
	vectors := make([]Vector, min(in, out))
	for i := range vectors {
		v := gaussianVector(max(in, out), rng)
		orthogonalize(v, vectors[:i])
		v.Scale(1 / v.Norm())
		vectors[i] = v
		for j, x := range v {
			if in <= out {
				w[i*out+j] = x
			} else {
				w[j*out+i] = x
			}
		}
	}
}

// orthogonalize removes from v its parts along an orthonormal basis, twice for accuracy.
func orthogonalize(v Vector, basis []Vector) {
	for range 2 {
		for _, u := range basis {
			v.Add(-v.Dot(u), u)
		}
	}
}

func gaussianVector(n int, rng *rand.Rand) Vector {
	v := make(Vector, n)
	for i := range v {
		v[i] = rng.NormFloat64()
	}
	return v
}
