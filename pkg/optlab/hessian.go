package optlab

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Hessian returns the matrix of second derivatives: in closed form for linear
// problems and quadratics, and otherwise from differences of the gradient, good
// to about eleven digits (eight at a ReLU's kinks).
func (p Point) Hessian() (h *mat.SymDense, err error) {
	defer catch(&err, "Hessian")
	dim := len(p.Theta)
	if dim > maxDense {
		return nil, errorf("the Hessian of %s is %d×%d, past the limit of %d parameters: use Spectrum", p.objective.info.Name, dim, dim, maxDense)
	}
	h = mat.NewSymDense(dim, nil)
	p.objective.denseHessian(h, p.Theta)
	return h, nil
}

func (o *objective) denseHessian(h *mat.SymDense, theta []float64) {
	dim, data := len(theta), h.RawSymmetric().Data
	clear(data)
	if o.hessian != nil {
		o.hessian(data, theta)
		return
	}
	unit := make(Vector, dim)
	for j := range unit {
		unit[j] = 1
		copy(data[j*dim:], o.hessianTimes(unit, theta, max(1, math.Abs(theta[j]))))
		unit[j] = 0
		for i := range j {
			data[i*dim+j] = (data[i*dim+j] + data[j*dim+i]) / 2
		}
	}
}

// hessianTimes returns Hv for a unit vector v, along which θ has the given scale.
func (o *objective) hessianTimes(v Vector, theta []float64, scale float64) Vector {
	// difference is (∇J(θ + to·v) − ∇J(θ + from·v))/(to − from).
	difference := func(from, to float64) Vector {
		var grads [2]Vector
		for i, t := range []float64{from, to} {
			x := Vector(slices.Clone(theta))
			x.Add(t*scale, v)
			grads[i] = o.grad(x)
		}
		grads[1].Mix(1, -1, grads[0])
		grads[1].Scale(1 / ((to - from) * scale))
		return grads[1]
	}
	if o.kinked { // a kink within the step looks like a vast curvature, but lies on one side only
		ahead, behind := difference(0, 1e-7), difference(0, -1e-7)
		if behind.Norm() < ahead.Norm() {
			return behind
		}
		return ahead
	}
	const h = 2e-4
	near := difference(-h, h)
	near.Mix(4.0/3, -1.0/3, difference(-2*h, 2*h)) // Richardson: the h² errors cancel
	return near
}

// A Spectrum is the Hessian's eigenvalues: the curvatures at a point.
type Spectrum struct {
	Values   []float64 // all of them, rising; nil if only the extremes were found
	Min, Max float64   // NaN where the gradient is not finite
}

// Condition returns Max/Min, or +Inf unless every curvature is above 0.
func (s Spectrum) Condition() float64 {
	if s.Min <= 0 {
		return math.Inf(1)
	}
	return s.Max / s.Min
}

// maxWholeSpectrum is the most parameters for which Spectrum finds every eigenvalue.
const maxWholeSpectrum = 400

// Spectrum returns every eigenvalue of the Hessian for up to 400 parameters.
// Past that it returns the extreme two, by Lanczos's method on up to 100
// Hessian-vector products. Max is then accurate; Min may be too high where many
// eigenvalues crowd near it, as they do near 0 in a net.
func (p Point) Spectrum() Spectrum {
	if len(p.Theta) > maxWholeSpectrum {
		return p.extremes(100, 1e-6)
	}
	h := mat.NewSymDense(len(p.Theta), nil)
	p.objective.denseHessian(h, p.Theta)
	return spectrumOf(h)
}

func spectrumOf(h *mat.SymDense) Spectrum {
	var eigen mat.EigenSym
	if !finite(Vector(h.RawSymmetric().Data).Norm()) || !eigen.Factorize(h, false) {
		return Spectrum{Min: math.NaN(), Max: math.NaN()}
	}
	values := eigen.Values(nil)
	return Spectrum{values, values[0], values[len(values)-1]}
}

// extremes projects H on the span of v, Hv, H²v, …, until the extreme eigenvalues there settle.
func (p Point) extremes(products int, tolerance float64) Spectrum {
	dim := len(p.Theta)
	products = min(products, dim, max(10, maxTable/dim))
	scale := max(1, Vector(p.Theta).Norm()/math.Sqrt(float64(dim)))
	projected := mat.NewSymDense(products+1, nil)
	v := gaussianVector(dim, newRand("Lanczos", 0))
	v.Scale(1 / v.Norm())

	var basis []Vector
	var found Spectrum
	for i := range products {
		basis = append(basis, v)
		w := p.objective.hessianTimes(v, p.Theta, scale)
		projected.SetSym(i, i, w.Dot(v))
		orthogonalize(w, basis)
		length := w.Norm()
		projected.SetSym(i, i+1, length)

		size := math.Abs(projected.At(0, 0)) + projected.At(0, 1)
		if exhausted := !(length > 1e-9*size); exhausted || i%5 == 4 || i == products-1 {
			part, before := mat.NewSymDense(i+1, nil), found
			part.CopySym(projected)
			found = spectrumOf(part)
			if change := math.Abs(found.Max-before.Max) + math.Abs(found.Min-before.Min); exhausted || change <= tolerance*(found.Max-found.Min) {
				break
			}
		}
		w.Scale(1 / length)
		v = w
	}
	return Spectrum{Min: found.Min, Max: found.Max}
}
