package nn

import (
	"fmt"

	"github.com/optlab-go/optlab/internal/kernel"
)

// An Activation is a function applied to each unit. The zero value is Identity.
type Activation struct {
	Name string

	// Most slopes follow from the value. Such an activation has value and back.
	value func(y, z []float64)
	back  func(d, y []float64)
	// The others work out the slope along with the value.
	withSlope func(y, slope, z []float64)
	// serial marks a user's function, which may not be safe for concurrent use.
	serial bool
}

// The built-in activations. At 0, ReLU has slope 0.
var (
	Identity = Activation{Name: "identity"}
	Sigmoid  = Activation{Name: "sigmoid", value: kernel.Sigmoid, back: kernel.SigmoidBack}
	Tanh     = Activation{Name: "tanh", value: kernel.Tanh, back: kernel.TanhBack}
	ReLU     = Activation{Name: "ReLU", value: kernel.ReLU, back: kernel.ReLUBack}
	Softplus = Activation{Name: "softplus", withSlope: kernel.Softplus}
)

// LeakyReLU is z where z > 0, and slope*z elsewhere.
func LeakyReLU(slope float64) Activation {
	return Activation{Name: fmt.Sprintf("leaky ReLU %g", slope), withSlope: func(y, slopes, z []float64) {
		either := [2]float64{slope, 1} // a look-up, since a branch on the sign is unpredictable
		for i, v := range z {
			side := 0
			if v > 0 {
				side = 1
			}
			y[i], slopes[i] = either[side]*v, either[side]
		}
	}}
}

// NewActivation makes an activation of f. One Evaluator never calls f from two
// goroutines at once.
func NewActivation(name string, f func(z float64) (value, slope float64)) Activation {
	return Activation{Name: name, serial: true, withSlope: func(y, slope, z []float64) {
		for i, v := range z {
			y[i], slope[i] = f(v)
		}
	}}
}

// At returns the activation's value and slope at z.
func (a Activation) At(z float64) (value, slope float64) {
	y, kept, d := []float64{z}, []float64{0}, []float64{1}
	a.forward(y, kept)
	a.backward(d, y, kept)
	return y[0], d[0]
}

// forward applies the activation to y in place. It may keep notes for backward
// in slope, which is as long as y.
func (a *Activation) forward(y, slope []float64) {
	switch {
	case a.value != nil:
		a.value(y, y)
	case a.withSlope != nil:
		a.withSlope(y, slope, y)
	}
}

// backward multiplies d by the slopes, given what forward left in y and slope.
func (a *Activation) backward(d, y, slope []float64) {
	switch {
	case a.back != nil:
		a.back(d, y)
	case a.withSlope != nil:
		kernel.Times(d, d, slope)
	}
}
