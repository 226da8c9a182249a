package check

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func viaHelper(x float64) float64 { return helper(x) }
func helper(x float64) float64 {
	return optlab.FitSlope([]float64{1, 2}, []float64{1, math.Pow(2, 3*x)}).Value
}

func TestFunction(t *testing.T) {
	triples := func(mine func(float64) float64) Outcome {
		return Function(mine, func(rng *rand.Rand) Outcome {
			x := 1 + rng.Float64()
			return Number("It", mine(x), 3*x, 1e-9).Hint("squared", x*x)
		})
	}
	wantPass(t, "right", triples(func(x float64) float64 { return x + x + x }))
	wantMiss(t, "a constant", triples(func(float64) float64 { return 4.5 }))
	wantMiss(t, "NaN", triples(func(float64) float64 { return math.NaN() }))
	wantMiss(t, "a hint", triples(func(x float64) float64 { return x * x }), "squared")
	wantMiss(t, "sign", triples(func(x float64) float64 { return -3 * x }), flippedSign)
	wantMiss(t, "borrowed, two calls deep", triples(viaHelper), borrowing)
	wantMiss(t, "no function", Function(3, nil))
}

func TestChecksThatCannotBeMadeDoNotPass(t *testing.T) {
	for name, o := range map[string]Outcome{
		"zero":         {},
		"no numbers":   Numbers("It", nil, nil, 1),
		"too few":      Numbers("It", []float64{1}, []float64{1, 2}, 1),
		"NaN expected": Number("It", math.NaN(), math.NaN(), 1),
		"no values":    Meets("It", Below(1)),
		"NaN value":    Meets("It", Below(1), math.NaN()),
		"first misses": Meets("It", Below(1), 2).And(Meets("It", Below(1), 0)),
		"next misses":  Meets("It", Below(1), 0).And(Meets("It", Below(1), 2)),
	} {
		wantMiss(t, name, o)
	}
}
