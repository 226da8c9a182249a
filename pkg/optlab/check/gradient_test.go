package check

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// fitLine is the mean of ½(y₀x + y₁ − x²)² over four points. spoil edits its gradient.
func fitLine(spoil func(grad []float64)) optlab.Function {
	return optlab.FuncGrad("a line", func(grad, y []float64) (loss float64) {
		for _, x := range []float64{-1, 0.5, 2, 3} {
			e := y[0]*x + y[1] - x*x
			grad[0], grad[1], loss = grad[0]+e*x/4, grad[1]+e/4, loss+e*e/8
		}
		spoil(grad)
		return loss
	}).From(0, 0)
}

func TestWrongGradients(t *testing.T) {
	times := func(c float64) optlab.Function { return fitLine(func(g []float64) { optlab.Vector(g).Scale(c) }) }
	forSeeds(t, 10, func(t *testing.T) {
		wantMiss(t, "sign", Gradient(times(-1)), flippedSign)
		wantMiss(t, "sum", Gradient(times(4)), "it is 4 times too large, as when "+sumNotMean)
		wantMiss(t, "no half", Gradient(times(2)), "a constant factor: yours is 2 times what it should be.")
		wantMiss(t, "one left out", Gradient(fitLine(func(g []float64) { g[1] = 0 })), neverWritten)
		wantMiss(t, "slightly off", Gradient(fitLine(func(g []float64) { g[1] *= 1.001 })))
		wantMiss(t, "NaN", Gradient(fitLine(func(g []float64) { g[0] = math.NaN() })))
		wantMiss(t, "constant", Gradient(optlab.FuncGrad("flat", func(_, _ []float64) float64 { return 1 }).From(1)))
		if o := Gradient(fitLine(func(g []float64) { g[1] += 0.1 })); !strings.Contains(o.detail, "Wrong coordinates: 1.") {
			t.Errorf("got %v", o)
		}
	})
}

func TestRightGradients(t *testing.T) {
	problems := map[string]optlab.Problem{
		"line":       fitLine(func([]float64) {}),
		"Rosenbrock": optlab.Rosenbrock(),
		"cliff":      optlab.Cliff(),
		"plateau":    optlab.Plateau(),
		"ReLU net":   optlab.NewNet().Dense(30, optlab.ReLU).Dense(3, optlab.Identity).Fit(optlab.Iris(), optlab.CrossEntropy),
		"hinge":      optlab.NewNet().Dense(1, optlab.Identity).Fit(optlab.Moons(20, 0.1), optlab.Hinge),
		"kink": optlab.FuncGrad("kink", func(grad, y []float64) float64 {
			grad[0] = math.Copysign(1, y[0])
			return math.Abs(y[0])
		}).From(0),
		"expectation": optlab.Expectation("noisy", func(grad, y []float64, rng *rand.Rand) float64 {
			grad[0] = y[0] - rng.NormFloat64()
			return grad[0] * grad[0] / 2
		}).From(5),
	}
	forSeeds(t, 20, func(t *testing.T) {
		for name, p := range problems {
			wantPass(t, name, Gradient(p))
		}
	})
}
