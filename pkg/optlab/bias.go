package optlab

import (
	"math"
	"math/rand/v2"

	"github.com/optlab-go/optlab/internal/nn"
)

// A Bias says how a layer's biases start. By default they are zero.
type Bias struct {
	kind biasKind
	init Initializer
}

type biasKind int

const (
	unitBias biasKind = iota // of ordinary units
	gateBias
	priorBias
	noBias
)

var (
	// NoBias leaves a layer without biases.
	NoBias = Bias{noBias, AllEqual(0)}
	// ClassPriors starts an output layer at the training rows' class frequencies
	// c, by solving softmax(b) = c with b = ln c; for one output, b is the log of the odds.
	ClassPriors = Bias{priorBias, AllEqual(0)}
)

// ConstantBias starts every unit's bias at b. The lecture suggests 0.1 before a ReLU.
func ConstantBias(b float64) Bias { return Bias{unitBias, AllEqual(b)} }

// BiasFrom draws the biases, or takes them from [Given].
func BiasFrom(init Initializer) Bias { return Bias{unitBias, init} }

// GateBias starts the bias of a gated layer's gates, or of an LSTM's forget
// gates, at b. The lecture suggests 1, which opens a gate to 0.73.
func GateBias(b float64) Bias { return Bias{gateBias, AllEqual(b)} }

// suits reports whether Net.Biases gives this bias to a layer.
func (b Bias) suits(kind nn.Kind, last bool) bool {
	switch b.kind {
	case gateBias:
		return kind != nn.Dense
	case priorBias:
		return last
	case noBias:
		return true
	}
	return !last
}

func (b Bias) fill(biases []float64, l layer, data *Examples, rng *rand.Rand) {
	switch {
	case b.kind == priorBias:
		logShares := make([]float64, len(data.Classes))
		for _, class := range data.Y {
			logShares[int(class)]++
		}
		for c, count := range logShares {
			logShares[c] = math.Log(max(count, 0.5) / float64(data.Rows)) // a class may be missing from the training rows
		}
		if copy(biases, logShares); len(biases) == 1 {
			biases[0] = logShares[1] - logShares[0]
		}
		return
	case b.kind == gateBias && l.Kind == nn.LSTM:
		biases = biases[l.Units : 2*l.Units]
	case b.kind == gateBias:
		biases = biases[:l.Units]
	}
	b.init.fill(biases, 1, len(biases), rng)
}
