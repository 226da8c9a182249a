package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestVectorKernelsByHand(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		for _, n := range []int{1, 21, longVector + 3} {
			all := func(v float64) []float64 { return slices.Repeat([]float64{v}, n) }
			for name, c := range map[string]struct {
				from, want float64
				apply      func(y []float64)
			}{
				"Axpy":                {1, 7, func(y []float64) { Axpy(y, 2, all(3)) }},
				"Mix":                 {4, 8, func(y []float64) { Mix(y, 0.5, 2, all(3)) }},
				"MixSquare":           {4, 20, func(y []float64) { MixSquare(y, 0.5, 2, all(3)) }},
				"AxpyOverRoot":        {1, 2.5, func(y []float64) { AxpyOverRoot(y, 2, all(3), all(9), 1) }},
				"0/0":                 {1, math.NaN(), func(y []float64) { AxpyOverRoot(y, 2, all(0), all(0), 0) }},
				"subnormal Mix":       {-0x1p-1022, 0, func(y []float64) { Mix(y, 0.9, 0.1, all(0)) }},
				"subnormal MixSquare": {0, 0, func(y []float64) { MixSquare(y, 0.9, 0.1, all(1e-155)) }},
				"least normal Mix":    {0x1p-1021, 0x1p-1022, func(y []float64) { Mix(y, 0.5, 0.1, all(0)) }},
			} {
				y := all(c.from)
				if c.apply(y); slices.Compare(y, all(c.want)) != 0 {
					t.Errorf("%s on %d values: got %v to %v, want %v", name, n, y[0], y[n-1], c.want)
				}
			}
			if got := Dot(all(2), all(3)); got != float64(6*n) {
				t.Errorf("Dot of %d values = %v, want %d", n, got, 6*n)
			}
		}
	})
}

func BenchmarkAdam(b *testing.B) {
	const n = 100_000
	theta, s, r, g := make([]float64, n), make([]float64, n), make([]float64, n), slices.Repeat([]float64{0.3}, n)
	for b.Loop() {
		Mix(s, 0.9, 0.1, g)
		MixSquare(r, 0.999, 0.001, g)
		AxpyOverRoot(theta, -1e-3, s, r, 1e-8)
	}
}
