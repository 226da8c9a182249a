package optlab

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optlab-go/optlab/internal/nn"
)

// A Net describes a network, layer by layer. Its number of inputs comes from the data.
type Net struct {
	layers  []layer
	weights Initializer
	biases  []Bias
	err     error
}

type layer struct {
	nn.Layer
	activation Activation
	weights    *Initializer // nil for the net's
	biases     []Bias
}

// A LayerOption is an [Initializer] or a [Bias] for one layer, in place of the net's.
type LayerOption interface{ applyTo(*layer) error }

func (init Initializer) applyTo(l *layer) error {
	l.weights = &init
	return init.validate()
}

func (b Bias) applyTo(l *layer) error {
	l.biases = append(l.biases, b)
	return cmp.Or(b.init.validate(),
		need(b.kind != gateBias || l.Kind != nn.Dense, "GateBias", "the layer", "dense", "a Gated or LSTM layer"))
}

// NewNet starts a net with no layers, [Glorot] weights and zero biases.
func NewNet() Net { return Net{weights: Glorot} }

// OneHiddenLayer is the lecture's Σₗ rₗ σ((A y(x) + b)ₗ), with no output bias.
// The parameters are A, b and r, in that order. [Data.Encode] supplies y(x).
func OneHiddenLayer(units int, sigma Activation) Net {
	return NewNet().Dense(units, sigma).Dense(1, Identity, NoBias)
}

// Dense adds a layer σ(xW + b).
func (n Net) Dense(units int, sigma Activation, options ...LayerOption) Net {
	return n.add("Dense", nn.Layer{Kind: nn.Dense, Units: units}, sigma, options)
}

// maxLayers is the deepest net allowed.
const maxLayers = 1000

// Stack adds depth dense layers, all alike.
func (n Net) Stack(depth, units int, sigma Activation, options ...LayerOption) Net {
	for range min(depth, maxLayers+1) {
		n = n.Dense(units, sigma, options...)
	}
	return n.check(need(depth >= 0, "Stack", "depth", depth, "0 or more"))
}

// Gated adds a layer h·u: each unit u = σ(xW + b) is multiplied by its own gate h = sigmoid(xV + c).
func (n Net) Gated(units int, sigma Activation, options ...LayerOption) Net {
	return n.add("Gated", nn.Layer{Kind: nn.Gated, Units: units}, sigma, options)
}

// LSTM adds a recurrent first layer, which reads each row as so many time steps
// and outputs its last state h. It equals PyTorch's LSTM, with one bias for each
// gate where that has two.
func (n Net) LSTM(cells, steps int, options ...LayerOption) Net {
	return n.check(atLeastOne("LSTM", "steps", steps)).
		add("LSTM", nn.Layer{Kind: nn.LSTM, Units: cells, Steps: steps}, Tanh, options)
}

func (n Net) add(where string, shape nn.Layer, sigma Activation, options []LayerOption) Net {
	shape.Act = sigma.nn
	l := layer{Layer: shape, activation: sigma}
	for _, option := range options {
		if n = n.check(given(option != nil, where, "an option")); option != nil {
			n = n.check(option.applyTo(&l))
		}
	}
	n.layers = append(slices.Clip(n.layers), l)
	return n.check(cmp.Or(sigma.err,
		need(shape.Units >= 1 && shape.Units <= maxDim, where, "units", shape.Units, fmt.Sprint("1 to ", maxDim)),
		need(len(n.layers) <= maxLayers, where, "the number of layers", len(n.layers), fmt.Sprint("at most ", maxLayers))))
}

// Weights sets the initializer of every layer that has none of its own.
func (n Net) Weights(init Initializer) Net {
	n.weights = init
	return n.check(init.validate())
}

// Biases gives each recipe to the layers that it suits, unless they have their
// own: [ClassPriors] to the output layer, [GateBias] to gates, [NoBias] to all,
// and the others to the hidden layers.
func (n Net) Biases(biases ...Bias) Net {
	n.biases = slices.Clone(biases)
	for _, b := range biases {
		n = n.check(b.init.validate())
	}
	return n
}

// Fit is the problem of minimising the net's mean loss over the data's training rows.
func (n Net) Fit(data Data, loss Loss) Function {
	f := newFunction("", buildNetwork, n.err, loss.err, need(loss.kind != noLoss, "Fit", "the loss", "empty", "one such as Squared"))
	f.fit = &fitting{net: n, data: data, loss: loss}
	return f
}

func (n Net) check(err error) Net {
	n.err = cmp.Or(n.err, err)
	return n
}

// settled returns the layers, each with its own weights and biases.
func (n Net) settled() []layer {
	layers := slices.Clone(n.layers)
	for i := range layers {
		l := &layers[i]
		if l.weights == nil {
			l.weights = &n.weights
		}
		if l.biases == nil {
			l.biases = slices.DeleteFunc(slices.Clone(n.biases), func(b Bias) bool { return !b.suits(l.Kind, i == len(layers)-1) })
		}
		l.NoBias = slices.ContainsFunc(l.biases, func(b Bias) bool { return b.kind == noBias })
	}
	return layers
}
