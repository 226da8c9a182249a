package optlab

import (
	"math"

	"github.com/optlab-go/optlab/internal/kernel"
)

// A Vector is a []float64 with the few whole-vector operations that update
// rules need. A plain loop gives the same numbers, to rounding, more slowly.
// All the vectors in one operation have the same length.
type Vector []float64

// Add sets v ← v + a·x.
func (v Vector) Add(a float64, x []float64) { kernel.Axpy(v, a, x) }

// Mix sets v ← a·v + b·x.
func (v Vector) Mix(a, b float64, x []float64) { kernel.Mix(v, a, b, x) }

// MixSquare sets v ← a·v + b·x⊙x.
func (v Vector) MixSquare(a, b float64, x []float64) { kernel.MixSquare(v, a, b, x) }

// AddOverRoot sets v ← v + a·x/(√r + δ).
func (v Vector) AddOverRoot(a float64, x, r []float64, delta float64) {
	kernel.AxpyOverRoot(v, a, x, r, delta)
}

// Scale sets v ← a·v.
func (v Vector) Scale(a float64) { kernel.Mix(v, a, 0, v) }

// Dot returns v·x.
func (v Vector) Dot(x []float64) float64 { return kernel.Dot(v, x) }

// Norm returns ‖v‖.
func (v Vector) Norm() float64 {
	if squares := kernel.Dot(v, v); squares > 1e-280 && squares < 1e280 {
		return math.Sqrt(squares)
	}
	norm := 0.0
	for _, x := range v { // the squares left the range of float64
		norm = math.Hypot(norm, x)
	}
	return norm
}

func (v Vector) fill(x float64) {
	for i := range v {
		v[i] = x
	}
}
