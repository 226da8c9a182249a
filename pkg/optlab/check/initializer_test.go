package check

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// drawing makes an initializer from one weight's formula, for m inputs and n outputs.
func drawing(weight func(m, n float64, rng *rand.Rand) float64) func([]float64, int, int, *rand.Rand) {
	return func(w []float64, in, out int, rng *rand.Rand) {
		for i := range w {
			w[i] = weight(float64(in), float64(out), rng)
		}
	}
}

func bounded(bound func(m, n float64) float64) func([]float64, int, int, *rand.Rand) {
	return drawing(func(m, n float64, rng *rand.Rand) float64 { return bound(m, n) * (2*rng.Float64() - 1) })
}

func TestInitializers(t *testing.T) {
	glorot := func(m, n float64) float64 { return math.Sqrt(6 / (m + n)) }
	gaussian := drawing(func(m, n float64, rng *rand.Rand) float64 { return math.Sqrt(2/(m+n)) * rng.NormFloat64() })
	forSeeds(t, 3, func(t *testing.T) {
		wantPass(t, "uniform", Initializer(bounded(glorot), optlab.Glorot))
		wantPass(t, "Gaussian", Initializer(gaussian, optlab.Glorot.Normal()))
		wantPass(t, "size and sign", Initializer(drawing(func(m, _ float64, rng *rand.Rand) float64 {
			return math.Copysign(rng.Float64(), rng.NormFloat64()) * math.Sqrt(3) * math.Sqrt(2/m)
		}), optlab.He))

		wantMiss(t, "fan-out", Initializer(bounded(func(_, n float64) float64 { return math.Sqrt(6 / n) }), optlab.He), swappedFans)
		for _, a := range []struct {
			mine func([]float64, int, int, *rand.Rand)
			mistake
		}{
			{bounded(func(m, n float64) float64 { return 2 / (m + n) }), varianceAsBound},
			{bounded(func(m, n float64) float64 { return math.Sqrt(2 / (m + n)) }), spreadAsBound},
			{bounded(func(m, n float64) float64 { return 6 / (m + n) }), noBoundRoot},
			{bounded(func(m, n float64) float64 { return math.Sqrt(float64(6 / int(m+n))) }), allZero},
			{drawing(func(m, n float64, rng *rand.Rand) float64 { return glorot(m, n) * rng.Float64() }), oneSided},
			{drawing(func(m, n float64, rng *rand.Rand) float64 { return glorot(m, n) * (rng.Float64() - 0.5) }), halfWidth},
			{drawing(func(m, n float64, _ *rand.Rand) float64 { return glorot(m, n) }), repeated},
			{drawing(func(m, n float64, _ *rand.Rand) float64 { return glorot(m, n) * (2*rand.Float64() - 1) }), otherGenerator},
			{gaussian, otherShape},
		} {
			wantMiss(t, "Glorot", Initializer(a.mine, optlab.Glorot), a.mistake)
		}
		wantMiss(t, "brackets", Initializer(bounded(func(m, n float64) float64 { return math.Sqrt(6/m + n) }), optlab.Glorot))
		wantMiss(t, "built in", Initializer(func(w []float64, in, out int, rng *rand.Rand) {
			copy(w, optlab.Must(optlab.Glorot.Draw(in, out, rng)))
		}, optlab.Glorot), borrowing)
	})
}
