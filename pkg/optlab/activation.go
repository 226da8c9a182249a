package optlab

import "github.com/optlab-go/optlab/internal/nn"

// An Activation is the function σ that a layer applies to each unit.
type Activation struct {
	nn     nn.Activation
	linear bool
	kinked bool
	slope  float64 // of a LeakyReLU
	custom bool    // made by ActivationFunc
	err    error
}

var (
	// Identity is z. An output layer usually has it, as the losses apply their own softmax or sigmoid.
	Identity = Activation{nn: nn.Identity, linear: true}
	// Sigmoid is 1/(1 + e⁻ᶻ).
	Sigmoid = Activation{nn: nn.Sigmoid}
	// Tanh is tanh z.
	Tanh = Activation{nn: nn.Tanh}
	// ReLU is max(0, z). Its slope at 0 is 0, as in PyTorch.
	ReLU = Activation{nn: nn.ReLU, kinked: true}
	// Softplus is ln(1 + eᶻ).
	Softplus = Activation{nn: nn.Softplus}
)

// LeakyReLU is z above 0, and slope·z elsewhere. PyTorch's default slope is 0.01.
func LeakyReLU(slope float64) Activation {
	return Activation{nn: nn.LeakyReLU(slope), kinked: true, slope: slope, err: nonNegative("LeakyReLU", "slope", slope)}
}

// ActivationFunc is your own σ, which returns its value and its derivative at z.
func ActivationFunc(name string, f func(z float64) (value, slope float64)) Activation {
	return Activation{nn: nn.NewActivation(name, f), kinked: true, custom: true, err: given(f != nil, "ActivationFunc", "the function")}
}

// At returns σ(z) and σ′(z).
func (a Activation) At(z float64) (value, slope float64) { return a.nn.At(z) }

func (a Activation) String() string { return a.nn.Name }
