package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var curves = map[string]struct {
	kernel func(y, x []float64)
	exact  func(float64) float64
}{
	"Exp":     {Exp, math.Exp},
	"Tanh":    {Tanh, math.Tanh},
	"Sigmoid": {Sigmoid, exactSigmoid},
	"Softplus": {func(y, x []float64) { Softplus(y, make([]float64, len(x)), x) },
		func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }},
	"Softplus slope": {func(y, x []float64) { Softplus(make([]float64, len(x)), y, x) }, exactSigmoid},
}

func exactSigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func TestCurvesMatchTheMathPackage(t *testing.T) {
	x := []float64{0, 1e-300, -1e-300, 19, 20, 21, -20, 700, -700, 1000, -1000, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	rng := rand.New(rand.NewPCG(4, 0))
	for range 5000 {
		x = append(x, (2*rng.Float64()-1)*[]float64{1e-9, 0.5, 3, 40, 700}[rng.IntN(5)])
	}
	eachLevel(t, func(t *testing.T) {
		y := make([]float64, len(x))
		mirrored := slices.Clone(x)
		for i := range mirrored {
			mirrored[i] *= -1
		}
		Tanh(y, x)
		Tanh(mirrored, mirrored)
		for i := range y {
			if sum := y[i] + mirrored[i]; sum != 0 && !math.IsNaN(x[i]) {
				t.Errorf("Tanh(%v) + Tanh(%v) = %v", x[i], -x[i], sum)
			}
		}
		for name, c := range curves {
			c.kernel(y, x)
			for i, got := range y {
				want := c.exact(x[i])
				near := !math.IsInf(want, 0) && math.Abs(got-want) <= 1e-15*math.Abs(want)
				if same := got == want || math.IsNaN(got) && math.IsNaN(want); !near && !same {
					t.Errorf("%s(%v) = %v, want %v", name, x[i], got, want)
				}
				if name != "Exp" && name != "Softplus" && math.Abs(got) > 1 {
					t.Errorf("%s(%v) = %v, beyond 1", name, x[i], got)
				}
			}
		}
	})
}

func BenchmarkCurves(b *testing.B) {
	r := trial{Rand: rand.New(rand.NewPCG(5, 0)), n: 1000}
	x, y := r.vec(), r.vec()
	for _, name := range []string{"Exp", "Tanh", "Sigmoid"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				curves[name].kernel(y, x)
			}
		})
	}
}
