package optlab

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/optlab-go/optlab/internal/kernel"
)

// Quadratic is ½θᵀHθ, where H has these eigenvalues, from θ = (1, …, 1). H is
// diagonal unless the function is rotated. Its minimum is 0, at the origin.
func Quadratic(eigenvalues ...float64) Function {
	eigenvalues = slices.Clone(eigenvalues)
	f := newFunction("quadratic", func(f Function) (*objective, error) {
		dim, axes := len(eigenvalues), []float64(nil)
		if f.rotation != nil {
			axes = f.rotation()
		}
		form := func(grad, theta, scratch []float64) float64 {
			return quadraticForm(grad, theta, eigenvalues, axes, scratch)
		}
		scratch := make([]float64, dim)
		o := &objective{
			info:      Info{Dim: dim, Terms: 1},
			evaluator: evalFunc(func(grad, theta []float64, _ []int) float64 { return form(grad, theta, scratch) }),
			init:      func(theta []float64, _ *rand.Rand) { Vector(theta).fill(1) },
			hessian: func(h, _ []float64) {
				unit := make([]float64, dim)
				for j := range unit {
					unit[j] = 1
					form(h[j*dim:(j+1)*dim], unit, scratch)
					unit[j] = 0
				}
			},
		}
		if slices.Min(eigenvalues)+f.l2 >= 0 {
			o.solve = func() *solution { return &solution{theta: make([]float64, dim)} }
		}
		return o, nil
	}, cmp.Or(atLeastOne("Quadratic", "the number of eigenvalues", len(eigenvalues)), allFinite("Quadratic", "eigenvalues", eigenvalues)))
	f.axes = len(eigenvalues)
	return f
}

// quadraticForm is ½ Σ λⱼ(qⱼ·θ)², where qⱼ is row j of axes, or coordinate j if that is nil.
func quadraticForm(grad, theta, eigenvalues, axes, along []float64) float64 {
	if axes == nil {
		along = theta
	} else {
		kernel.MatVec(along, axes, theta)
		clear(grad)
	}
	sum := 0.0
	for j, lambda := range eigenvalues {
		slope := lambda * along[j]
		sum += slope * along[j]
		if grad != nil && axes == nil {
			grad[j] = slope
		} else if grad != nil {
			Vector(grad).Add(slope, axes[j*len(theta):])
		}
	}
	return sum / 2
}

// Rotate turns the first two axes of a [Quadratic] or [Valley] anticlockwise,
// by an angle in radians. The starting point stays where it is.
func (f Function) Rotate(angle float64) Function {
	dim := f.axes
	return f.check(need(finite(angle), "Rotate", "angle", angle, "a finite number")).rotated("Rotate", func(axes []float64) {
		for j := range dim {
			axes[j*dim+j] = 1
		}
		sin, cos := math.Sincos(angle)
		axes[0], axes[1], axes[dim], axes[dim+1] = cos, sin, -sin, cos
	})
}

// RotateRandomly gives a [Quadratic] random orthogonal axes, the same for every seed.
func (f Function) RotateRandomly() Function {
	dim := f.axes
	return f.rotated("RotateRandomly", func(axes []float64) { Orthogonal.fill(axes, dim, dim, newRand("rotation", 0)) })
}

func (f Function) rotated(setter string, fill func(axes []float64)) Function {
	dim := f.axes
	if dim < 2 || dim > maxDense {
		return f.check(errorf("%s is for a Quadratic with 2 to %d eigenvalues, which %s is not", setter, maxDense, cmp.Or(f.name, "this problem")))
	}
	f.rotation = sync.OnceValue(func() []float64 {
		axes := make([]float64, dim*dim)
		fill(axes)
		return axes
	})
	return f
}
