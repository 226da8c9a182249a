// Package nn evaluates feed-forward and recurrent networks, and their
// gradients, on whole batches. A network's parameters are one flat vector,
// theta, and every matrix is row-major with one example per row.
package nn

import (
	"errors"
	"fmt"
	"math"
)

// Kind says what a layer computes.
type Kind int

const (
	// Dense is Act(x*W + b).
	Dense Kind = iota
	// Gated is sigmoid(gate) * Act(unit), where x*W + b holds the gates and then the units.
	Gated
	// LSTM reads its input as Steps time steps, and outputs the last h. Its
	// gates are in the order i, f, g, o. It must be the first layer, and ignores Act.
	LSTM
)

// A Layer describes one layer of a model.
type Layer struct {
	Kind   Kind
	Units  int
	Act    Activation
	NoBias bool
	Steps  int // for an LSTM
}

// Role says what a block of parameters is for.
type Role int

// A layer's blocks come in this order. Only an LSTM has Recurrent weights.
const (
	Weights Role = iota
	Recurrent
	Bias
)

// A Block is a row-major matrix within theta. Weights have a row per input,
// and a bias is one row.
type Block struct {
	Layer              int
	Role               Role
	Offset, Rows, Cols int
}

// A Model is the shape of a network. It is immutable, and holds no parameters.
type Model struct {
	layers    []layer
	blocks    []Block
	dim       int
	work      int  // multiplications in one example's forward pass
	floats    int  // scratch space that one example needs, roughly
	blockRows int  // how many examples go through the net together
	serial    bool // some activation is a user's function
}

// layer is a Layer with its sizes worked out. All kinds are built around one
// affine map from fanIn to fanOut values.
type layer struct {
	Layer
	inputs             int
	fanIn, fanOut      int
	weights, bias, end int // offsets in theta
}

// maxFloats limits one example's scratch space to 1 GiB.
const maxFloats = 1 << 27

// NewModel checks the layers and lays out their parameters.
func NewModel(inputs int, layers []Layer) (*Model, error) {
	if inputs < 1 {
		return nil, fmt.Errorf("the net has %d inputs, want at least 1", inputs)
	}
	if len(layers) == 0 {
		return nil, errors.New("the net has no layers, want at least 1")
	}
	m := &Model{floats: inputs}
	for i, l := range layers {
		if err := m.add(l, inputs); err != nil {
			return nil, fmt.Errorf("layer %d: %w", i+1, err)
		}
		inputs = l.Units
	}
	// A block should fit the cache, yet reuse each weight often, within a bound on memory.
	const cached, usual, most = 1 << 14, 1 << 19, 1 << 22 // float64 values
	m.blockRows = min(max(cached/m.floats&^7, 128), 512, usual/m.floats)
	m.blockRows = max(m.blockRows, min(8, most/m.floats), 1)
	return m, nil
}

func (m *Model) add(spec Layer, inputs int) error {
	if spec.Units < 1 {
		return fmt.Errorf("it has %d units, want at least 1", spec.Units)
	}
	l := layer{Layer: spec, inputs: inputs, fanIn: inputs, fanOut: spec.Units, weights: m.dim}
	steps, recurrent := 1, 0
	switch l.Kind {
	case Dense:
	case Gated:
		l.fanOut = 2 * l.Units
	case LSTM:
		if len(m.layers) > 0 {
			return errors.New("an LSTM reads the sequence itself, so make it the first layer")
		}
		if l.Steps < 1 || inputs%l.Steps != 0 {
			return fmt.Errorf("the LSTM has %d time steps, want a number that divides the %d inputs", l.Steps, inputs)
		}
		steps, recurrent = l.Steps, l.Units
		l.fanIn, l.fanOut = inputs/steps+recurrent, 4*l.Units
	default:
		return fmt.Errorf("its kind is %d, want Dense, Gated or LSTM", l.Kind)
	}
	if l.Units > math.MaxInt32 || float64(m.dim)+(float64(l.fanIn)+1)*float64(l.fanOut) > math.MaxInt32 {
		return fmt.Errorf("with %d units the net has over %d parameters; use fewer units", l.Units, math.MaxInt32)
	}
	if floats := float64(m.floats) + 2*float64(steps)*float64(l.fanOut); floats > maxFloats {
		return fmt.Errorf("one example would need %.3g GiB on its way through the net, past the limit of 1; use fewer units or time steps", floats/maxFloats)
	}
	m.addBlock(Weights, l.fanIn-recurrent, l.fanOut)
	if recurrent > 0 {
		m.addBlock(Recurrent, recurrent, l.fanOut)
	}
	l.bias = m.dim
	if !l.NoBias {
		m.addBlock(Bias, 1, l.fanOut)
	}
	l.end = m.dim
	m.layers = append(m.layers, l)
	m.work += steps * l.fanIn * l.fanOut
	m.floats += 2 * steps * l.fanOut
	m.serial = m.serial || l.Act.serial
	return nil
}

func (m *Model) addBlock(role Role, rows, cols int) {
	m.blocks = append(m.blocks, Block{Layer: len(m.layers), Role: role, Offset: m.dim, Rows: rows, Cols: cols})
	m.dim += rows * cols
}

// Dim returns the number of parameters.
func (m *Model) Dim() int { return m.dim }

// Inputs returns the width of an example.
func (m *Model) Inputs() int { return m.layers[0].inputs }

// Outputs returns the width of the last layer.
func (m *Model) Outputs() int { return m.layers[len(m.layers)-1].Units }

// Blocks returns the parts of theta, in order.
func (m *Model) Blocks() []Block { return append([]Block(nil), m.blocks...) }

// Predict writes the model's outputs for the rows of x into out. It is safe
// for concurrent use.
func (m *Model) Predict(out, theta, x []float64) {
	p := newPass(m)
	inputs, rows, block := m.Inputs(), len(x)/m.Inputs(), m.blockRows
	for lo := 0; lo < rows; lo += block {
		n := min(block, rows-lo)
		copy(out[lo*m.Outputs():][:n*m.Outputs()], p.forward(theta, x[lo*inputs:][:n*inputs], n))
	}
}

// row returns row i of a matrix of the given width.
func row(matrix []float64, i, width int) []float64 {
	return matrix[i*width : (i+1)*width : (i+1)*width]
}

// resize gives buf length n, with any contents, and returns it.
func resize(buf *[]float64, n int) []float64 {
	if len(*buf) != n {
		if cap(*buf) < n {
			*buf = make([]float64, n)
		}
		*buf = (*buf)[:n]
	}
	return *buf
}
